//! Drift as records, each with the command that settles it, and the settling itself.

use std::borrow::Cow;

use crate::error::{Error, Result};
use crate::rules::{Anchors, Audit, Authority, Class, Drift, Rule, Rules};
use crate::tools::{Answer, Call, Record};

/// How each anchor within `path` has fared.
pub fn drifts(call: &Call, path: &str) -> Result<Vec<Drift>> {
    let (rules, stored) = super::load(call)?;
    Ok(Audit::new(super::checkout(call)?, &rules, &stored, path)?.drifts)
}

/// Stamps anchors anew on a person's word: all that need no review, or all of the rules `ids`.
/// Gives a record for each that had failed.
pub fn accept(call: &Call, path: &str, ids: &[String]) -> Result<Vec<Record>> {
    let (rules, stored) = super::load(call)?;
    let is_known = |id: &&String| {
        rules.get(id).is_some()
            || stored
                .iter()
                .any(|anchor| anchor.rule.eq_ignore_ascii_case(id))
    };
    if let Some(id) = ids.iter().find(|id| !is_known(id)) {
        let remedy = format!(
            "give rule IDs, such as {}",
            rules
                .nearest(id)
                .first()
                .map_or("PMP-IO-001", String::as_str)
        );
        return Err(Error::argument(
            "--accept",
            format!("there is no rule `{id}`"),
            remedy,
        ));
    }
    Ok(settle(
        call,
        path,
        if ids.is_empty() {
            Authority::Accept
        } else {
            Authority::AcceptRules(ids)
        },
    )?
    .0)
}

/// What was settled, and what is left.
pub(super) fn settle(
    call: &Call,
    path: &str,
    authority: Authority,
) -> Result<(Vec<Record>, Answer)> {
    let checkout = super::checkout(call)?;
    let mut tx = call.transaction()?;
    let rules = Rules::load(&tx)?;
    let mut audit = Audit::new(checkout, &rules, &*Anchors::load(&tx)?, path)?;
    let settled = audit.settle(&mut tx, checkout, authority)?;
    tx.commit()?;
    audit
        .drifts
        .retain(|drift| !authority.settles(&rules, drift));
    let record = |drift: &Drift| match (&drift.current, drift.class) {
        (None, class) => drift_record("dropped", drift, format!("was {class}")),
        (Some(now), Class::Evolved) => drift_record(
            "healed",
            drift,
            format!("{} -> {}", drift.anchor.code_hash, now.code_hash),
        ),
        (Some(_), class) => drift_record("stamped", drift, format!("was {class}")),
    };
    Ok((settled.iter().map(record).collect(), unsettled(&audit)))
}

pub(super) fn unsettled(audit: &Audit) -> Answer {
    let mut answer: Answer = failing(audit.rules, &audit.drifts).collect();
    answer.extend(audit.orphans.iter().map(|(rule, node)| orphan(rule, node)));
    let failed = !answer.records.is_empty();
    answer.failed_if(failed)
}

pub(super) fn orphan(rule: &Rule, node: &str) -> Record {
    let remedy =
        "if it names one symbol, run `spectackle check --accept`, else correct the rule's heading";
    Record::Gap {
        kind: "orphan".into(),
        subject: rule.id.clone(),
        text: format!("{node} has no anchor; {remedy}"),
    }
}

/// A record for each anchor that fails the gate: what happened, the rule, and what settles it.
pub(super) fn failing<'a>(
    rules: &'a Rules,
    drifts: &'a [Drift],
) -> impl Iterator<Item = Record> + 'a {
    drifts
        .iter()
        .filter(|drift| !drift.class.passes())
        .map(|drift| {
            let rule = rules.get(&drift.anchor.rule);
            let successor = drift
                .successor
                .as_ref()
                .map(|id| format!(", likely renamed to {id}"))
                .unwrap_or_default();
            let sentence = rule
                .map(|rule| format!(" \"{}\"", rule.text))
                .unwrap_or_default();
            drift_record(
                drift.class.name(),
                drift,
                format!(
                    "{}{successor}.{sentence} {}",
                    drift.class.meaning(),
                    remedy(rules, rule, drift)
                ),
            )
        })
}

fn remedy(rules: &Rules, rule: Option<&Rule>, drift: &Drift) -> String {
    let id = quoted(&drift.anchor.rule);
    match rule.filter(|_| !drift.is_obsolete(rules)) {
        None => format!("To drop the anchor, run `spectackle check --accept {id}`"),
        Some(_) if Authority::Accept.settles(rules, drift) => {
            "If the code keeps the rule, run `spectackle check --accept`".into()
        }
        Some(_) if drift.current.is_some() => {
            format!("If the code keeps the rule, run `spectackle check --accept {id}`")
        }
        Some(rule) => {
            let others = rule
                .applies
                .iter()
                .map(String::as_str)
                .filter(|node| *node != drift.anchor.node);
            let nodes: Vec<&str> = others
                .chain([drift.successor.as_deref().unwrap_or("NODE")])
                .collect();
            let opening = if drift.class == Class::Pending {
                "Write the code, or run"
            } else {
                "Run"
            };
            format!(
                "{opening} `spectackle rule edit {id} --applies {}`, or `spectackle rule retire {id}`",
                quoted(&nodes.join(","))
            )
        }
    }
}

/// `word` as one argument of a shell command.
pub(super) fn quoted(word: &str) -> Cow<'_, str> {
    let is_plain = word
        .chars()
        .all(|c| c.is_alphanumeric() || "-_.,:/@~".contains(c));
    if is_plain {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}

fn drift_record(class: &str, drift: &Drift, text: String) -> Record {
    let place = drift.place().clone();
    let node = drift.current.as_ref().unwrap_or(&drift.anchor).node.clone();
    Record::Drift {
        class: class.into(),
        rule: drift.anchor.rule.clone(),
        node,
        file: place.file,
        start: place.start,
        end: place.end,
        text,
    }
}

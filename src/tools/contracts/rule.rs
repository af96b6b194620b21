//! The `rule` tool: adds, edits and retires a rule.

use super::lint::flaw_record;
use super::{anchor_record, context_folder, rule_record, shared_context, show};
use crate::error::{Error, Result};
use crate::rules::ears::Slots;
use crate::rules::{self, Anchor, Anchors, Edit, NewRule, Pattern, Rule, Rules, lint};
use crate::tools::lifecycle::desk;
use crate::tools::{Access, Answer, Call, Param, Record, TOPICS, Tool};
use crate::workspace::paths::shown;
use crate::workspace::write::Transaction;

pub(super) const TOOL: Tool = Tool {
    name: "rule",
    description: "Add, edit or retire an EARS rule. Composes `[WHERE feature,] [WHILE state,] [WHEN trigger, | IF condition, THEN] the system SHALL response`. An edit keeps what it omits.",
    params: &[
        Param::choice("op", &["add", "edit", "retire"], "")
            .required()
            .positional(),
        Param::text("id", "").positional(),
        Param::text("dir", "folder it binds"),
        Param::text("pattern", "U E S N O C"),
        Param::text("system", ""),
        Param::text("response", ""),
        Param::text("trigger", ""),
        Param::text("state", ""),
        Param::text("condition", ""),
        Param::text("feature", ""),
        Param::text("stem", "ID prefix"),
        Param::text("rationale", ""),
        Param::list("applies", "node IDs to anchor"),
        Param::text("item", ""),
    ],
    access: Access::Writes,
    destructive: true,
    paged: false,
    run,
};

/// A step's result, or the answer that ends the call without a write.
type Step<T> = Result<Result<T, Answer>>;

fn run(call: &Call) -> Result<Answer> {
    let op = call.args.require("op")?;
    refuse_unused(call, op)?;
    let graph = call.graph()?;
    let nodes = call.args.list("applies");
    let anchors = rules::anchors_for(super::checkout(call)?, &nodes)?;
    let item = item(call)?;
    let mut tx = call.transaction()?;
    let rules = Rules::load(&tx)?;
    let written = if op == "add" {
        add(call, &mut tx, &rules, anchors, &item)?
    } else {
        let id = call.args.require("id")?.trim();
        let Some(rule) = rules.get(id) else {
            return show::not_found(&tx, &rules, id);
        };
        if op == "retire" {
            rules::retire(&mut tx, rule, &item)?;
            tx.commit()?;
            return Ok(Record::ok(format_args!("retired {}", rule.id)).into());
        }
        edit(
            call,
            &mut tx,
            rule,
            call.args.has("applies").then_some(anchors),
            &item,
        )?
    };
    let id = match written {
        Ok(id) => id,
        Err(answer) => return Ok(answer.failed_if(true)),
    };
    let (rules, anchors) = (Rules::load(&tx)?, Anchors::load(&tx)?);
    let rule = rules
        .get(&id)
        .ok_or_else(|| Error::internal("the written rule cannot be read back"))?;
    let mut answer = Answer::from(rule_record(rule));
    answer.extend(anchors.of_rule(&id).map(anchor_record));
    for anchor in anchors.of_rule(&id).filter(|anchor| anchor.is_pending()) {
        let nearest = graph.nearest(&anchor.node).join(" ");
        let hint = if nearest.is_empty() {
            nearest
        } else {
            format!("; the nearest are {nearest}")
        };
        answer.push(Record::warning(
            "PENDING",
            &anchor.node,
            format!("no such symbol yet, so `check` fails until it exists{hint}"),
        ));
    }
    answer.extend(flaws(&id, &rule.text));
    // Last, since a call that meets a damaged index is run again.
    tx.commit()?;
    Ok(answer)
}

/// An argument that the operation would ignore is a misunderstanding, and is said to be one.
fn refuse_unused(call: &Call, op: &str) -> Result<()> {
    let is_used = |name: &str| match op {
        "add" => name != "id",
        "edit" => !["dir", "stem"].contains(&name),
        _ => ["op", "id", "item"].contains(&name),
    };
    let is_given = |name| call.args.text(name).is_some() || !call.args.list(name).is_empty();
    let remedy = match op {
        "add" => "give `stem`, and the number is chosen for you",
        "edit" => "to move or rename a rule, retire it and add another",
        _ => "leave it out",
    };
    match TOOL
        .params
        .iter()
        .find(|param| is_given(param.name) && !is_used(param.name))
    {
        Some(param) => Err(Error::argument(
            param.name,
            format!("op={op} does not take it"),
            remedy,
        )),
        None => Ok(()),
    }
}

/// The whole ID of the work item that the call names, if it names one.
fn item(call: &Call) -> Result<String> {
    let whole = |given: &str| Ok(desk::board(call)?.resolve(given.trim())?.id.clone());
    call.args.text("item").map_or(Ok(String::new()), whole)
}

fn given_sentence(call: &Call) -> Result<(Slots, Option<Pattern>)> {
    let pattern = call.args.text("pattern").map(Pattern::named).transpose()?;
    Ok((Slots::new(|slot| call.args.text(slot)), pattern))
}

fn flaws(subject: &str, sentence: &str) -> Vec<Record> {
    let record = |flaw| flaw_record(subject, flaw);
    lint::sentence(sentence).into_iter().map(record).collect()
}

fn compose(slots: &Slots, pattern: Option<Pattern>, subject: &str) -> Step<String> {
    Ok(match slots.compose(pattern)? {
        Ok(sentence) if lint::sentence(&sentence).iter().any(lint::Flaw::is_error) => {
            Err(flaws(subject, &sentence)
                .into_iter()
                .chain(Record::lines(&sentence))
                .collect())
        }
        Ok(sentence) => Ok(sentence),
        Err(needs) => Err(needs
            .iter()
            .map(|need| Record::Need {
                slot: need.slot.into(),
                question: need.question.into(),
            })
            .collect()),
    })
}

fn add(
    call: &Call,
    tx: &mut Transaction,
    rules: &Rules,
    anchors: Vec<Anchor>,
    item: &str,
) -> Step<String> {
    let dir = match call.args.text("dir") {
        Some(_) => context_folder(call)?,
        None => {
            let placed = anchors.iter().filter(|anchor| !anchor.is_pending());
            let files: Vec<&str> = placed.map(|anchor| anchor.place.file.as_str()).collect();
            shared_context(tx.contexts(), &files).to_owned()
        }
    };
    let given_stem = call
        .args
        .text("stem")
        .map(|stem| stem.trim().trim_end_matches('-').to_ascii_uppercase());
    let stem = given_stem
        .as_deref()
        .or_else(|| rules::default_stem(rules, &dir));
    let (slots, pattern) = given_sentence(call)?;
    let (text, stem) = match (compose(&slots, pattern, "")?, stem) {
        (Ok(text), Some(stem)) => (text, stem),
        (composed, _) => {
            let mut answer = composed.err().unwrap_or_default();
            let question = format!(
                "What should the IDs of the rules in {} start with, such as PMP-IO?",
                shown(&dir)
            );
            answer.extend(stem.is_none().then(|| Record::Need {
                slot: "stem".into(),
                question,
            }));
            return Ok(Err(answer));
        }
    };
    let rationale = call.args.text("rationale").unwrap_or_default();
    let rule = NewRule {
        dir: &dir,
        stem,
        text: &text,
        rationale,
        anchors,
        item,
    };
    rules::add(tx, rule, &|stem, next| rule_number(call, stem, next)).map(Ok)
}

/// The number for a new rule, once every topic has had its say.
pub fn rule_number(call: &Call, stem: &str, next: u64) -> Result<u64> {
    TOPICS
        .iter()
        .try_fold(next, |next, topic| topic.rule_number(call, stem, next))
}

fn edit(
    call: &Call,
    tx: &mut Transaction,
    rule: &Rule,
    anchors: Option<Vec<Anchor>>,
    item: &str,
) -> Step<String> {
    let (slots, pattern) = given_sentence(call)?;
    let rationale = call
        .args
        .has("rationale")
        .then(|| call.args.text("rationale").unwrap_or_default());
    let text = if slots.is_empty() && pattern.is_none() {
        None
    } else {
        let earlier = Slots::parse(&rule.text)
            .map(|(_, slots)| slots)
            .unwrap_or_default();
        match compose(&slots.inherit(earlier, pattern), pattern, &rule.id)? {
            Ok(text) => Some(text),
            refused => return Ok(refused),
        }
    };
    if text.is_none() && rationale.is_none() && anchors.is_none() {
        return Err(Error::argument(
            "op",
            "nothing to change",
            "give a slot, `rationale` or `applies`",
        ));
    }
    // The rule's code may be in a language that this build does not index.
    let stored = Anchors::load(tx)?;
    let keep_unindexed =
        |anchor: Anchor| match stored.of_rule(&rule.id).find(|old| old.node == anchor.node) {
            Some(old) if anchor.is_pending() => old.clone(),
            _ => anchor,
        };
    let anchors = anchors.map(|anchors| anchors.into_iter().map(keep_unindexed).collect());
    rules::edit(
        tx,
        rule,
        Edit {
            text: text.as_deref(),
            rationale,
            anchors,
            item,
        },
    )?;
    Ok(Ok(rule.id.clone()))
}

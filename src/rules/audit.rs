//! The state of a workspace's anchors, and the re-stamping that settles them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::anchors::{Anchor, Anchors, Restamp};
use super::cascade::Rules;
use super::drift::{Class, Drift, classify};
use super::node;
use super::source::{Checkout, Sources};
use super::spec::{self, Rule};
use super::splice::{self, Revision};
use crate::error::Result;
use crate::workspace::journal::Event;
use crate::workspace::paths;
use crate::workspace::write::Transaction;

/// The anchors of the rules and the code within one folder.
pub struct Audit<'a> {
    pub rules: &'a Rules,
    pub drifts: Vec<Drift>,
    /// Nodes that a rule's heading names and that have no anchor.
    pub orphans: Vec<(&'a Rule, &'a str)>,
}

/// Who settles anchors, and so which.
#[derive(Clone, Copy)]
pub enum Authority<'a> {
    /// The `check` tool: changes to the code under a rule that reads as before.
    Heal,
    /// A person: those, and the first stamp of a rule that was written by hand.
    Accept,
    /// A person who has looked at these rules: all that can be settled about them.
    AcceptRules(&'a [String]),
}

impl Authority<'_> {
    /// Whether this authority may settle `drift`, and it can be settled without a new node.
    pub fn settles(self, rules: &Rules, drift: &Drift) -> bool {
        let has_remedy =
            drift.class != Class::Ok && drift.current.is_some() || drift.is_obsolete(rules);
        let reads_as_before = rules
            .get(&drift.anchor.rule)
            .is_some_and(|rule| rule.has_hash(&drift.anchor.rule_hash));
        let is_routine = drift.class <= Class::Evolved && reads_as_before;
        has_remedy
            && self.takes_in(&drift.anchor.rule)
            && (is_routine || matches!(self, Self::AcceptRules(_)))
    }

    fn takes_in(self, rule: &str) -> bool {
        match self {
            Self::AcceptRules(ids) => ids.iter().any(|id| id.eq_ignore_ascii_case(rule)),
            _ => true,
        }
    }
}

impl<'a> Audit<'a> {
    pub fn new(
        checkout: Checkout,
        rules: &'a Rules,
        anchors: &Anchors,
        within: &str,
    ) -> Result<Self> {
        let lies_within = |rule: &Rule| within.is_empty() || paths::is_within(&rule.file(), within);
        let concerned = anchors.iter().filter(|anchor| {
            paths::is_within(&anchor.place.file, within)
                || rules.get(&anchor.rule).is_some_and(lies_within)
        });
        let drifts = classify(checkout, rules, concerned)?;

        let mut by_rule: FxHashMap<&str, Vec<&Anchor>> = FxHashMap::default();
        for anchor in anchors.iter() {
            if let Some(rule) = rules.get(&anchor.rule) {
                by_rule.entry(&rule.id).or_default().push(anchor);
            }
        }
        let orphans = rules
            .all()
            .filter(|rule| lies_within(rule))
            .flat_map(|rule| {
                let own = by_rule.remove(rule.id.as_str()).unwrap_or_default();
                orphans(rule, own).map(move |node| (rule, node))
            });
        Ok(Self {
            rules,
            drifts,
            orphans: orphans.collect(),
        })
    }

    /// Stages the new stamps that `authority` may give, and returns what they settle, but for
    /// mere moves. The audit must have been made through `tx`.
    pub fn settle(
        &self,
        tx: &mut Transaction,
        checkout: Checkout,
        authority: Authority,
    ) -> Result<Vec<Drift>> {
        let mut settled: Vec<Drift> = self
            .drifts
            .iter()
            .filter(|drift| authority.settles(self.rules, drift))
            .cloned()
            .collect();
        if !matches!(authority, Authority::Heal) {
            let mut sources = Sources::new(checkout.workspace);
            for &(rule, node) in self
                .orphans
                .iter()
                .filter(|(rule, _)| authority.takes_in(&rule.id))
            {
                // A node that is unknown or ambiguous stays an orphan, and is reported as one.
                let found = node::anchor_for(checkout.graph, &mut sources, node).ok();
                let of_rule = |anchor| Anchor {
                    rule: rule.id.clone(),
                    rule_hash: rule.hash(),
                    ..anchor
                };
                settled.extend(
                    found
                        .filter(|anchor| !anchor.is_pending())
                        .map(|now| Drift {
                            class: Class::Bound,
                            anchor: of_rule(Anchor::pending(node)),
                            current: Some(of_rule(now)),
                            successor: None,
                        }),
                );
            }
        }
        let mut restamp = Restamp::default();
        for drift in &settled {
            match &drift.current {
                Some(current) => restamp.set(&drift.anchor.node, current.clone()),
                None => restamp.remove(&drift.anchor),
            }
        }
        restamp.stage(tx)?;
        self.rename_in_headings(tx, &settled)?;
        settled.retain(|drift| drift.class != Class::Moved);
        for drift in &settled {
            let dir = self
                .rules
                .get(&drift.anchor.rule)
                .map_or("", |rule| &rule.dir);
            tx.record(dir, event(drift))?;
        }
        Ok(settled)
    }

    /// Keeps each heading's nodes in step with the rows whose ID has changed.
    fn rename_in_headings(&self, tx: &mut Transaction, settled: &[Drift]) -> Result<()> {
        let mut headings: FxHashMap<&str, Vec<String>> = FxHashMap::default();
        for (old, new) in settled
            .iter()
            .filter_map(|drift| Some((&drift.anchor, drift.current.as_ref()?)))
        {
            if let Some(rule) = self.rules.get(&old.rule).filter(|_| old.node != new.node) {
                let applies = headings
                    .entry(&rule.id)
                    .or_insert_with(|| rule.applies.clone());
                let listed = rule.applies.iter().position(|node| *node == old.node);
                if let Some(index) = listed.or_else(|| {
                    rule.applies
                        .iter()
                        .position(|node| node::base(node) == node::base(&old.node))
                }) {
                    applies[index].clone_from(&new.node);
                }
            }
        }
        for spec in self.rules.specs() {
            let counted = spec
                .rules
                .iter()
                .filter(|rule| headings.contains_key(rule.id.as_str()) && self.rules.counts(rule));
            let revisions: Vec<_> = counted
                .map(|rule| {
                    (
                        rule,
                        Revision {
                            applies: Some(&headings[rule.id.as_str()]),
                            ..Revision::default()
                        },
                    )
                })
                .collect();
            if !revisions.is_empty() {
                let path = spec::path(&spec.dir);
                let text = tx.text(&path)?.unwrap_or_default();
                tx.write(path, splice::revise_rules(&text, revisions))?;
            }
        }
        Ok(())
    }
}

/// The nodes in the heading of `rule` that none of its `anchors` stands for.
pub fn orphans<'a, 'b>(
    rule: &'a Rule,
    anchors: impl IntoIterator<Item = &'b Anchor>,
) -> impl Iterator<Item = &'a str> {
    let listed: FxHashSet<&str> = rule.applies.iter().map(String::as_str).collect();
    let nodes = anchors.into_iter().map(|anchor| anchor.node.as_str());
    let (exact, others): (FxHashSet<_>, FxHashSet<_>) =
        nodes.partition(|node| listed.contains(node));
    // A row may have a newer suffix than the heading, as the Go implementation left them.
    let bases: FxHashSet<&str> = others.into_iter().map(node::base).collect();
    let nodes = rule.applies.iter().map(String::as_str);
    nodes.filter(move |node| !exact.contains(node) && !bases.contains(node::base(node)))
}

fn event(drift: &Drift) -> Event {
    Event::new("drift")
        .with("rule", &*drift.anchor.rule)
        .with(
            "node",
            &*drift.current.as_ref().unwrap_or(&drift.anchor).node,
        )
        .with(
            "cls",
            if drift.class == Class::Evolved {
                "healed"
            } else {
                drift.class.name()
            },
        )
        .with("oh", &*drift.anchor.code_hash)
        .with(
            "nh",
            drift.current.as_ref().map(|anchor| &*anchor.code_hash),
        )
}

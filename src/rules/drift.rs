//! Compares each anchor with the code and the wording as they are now.

use std::fmt;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::anchors::{Anchor, Place};
use super::cascade::Rules;
use super::node;
use super::source::{Checkout, Sources};
use super::spec::Rule;
use super::trace::{Trace, successor, trace};
use super::verified::Verified;
use crate::error::Result;
use crate::graph::{Graph, Lookup};

/// For how many symbols that are gone a new name is looked for. Each search reads a whole file.
const MAX_SUCCESSORS: usize = 100;

/// How an anchor has fared, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    Ok,
    Moved,
    Bound,
    Evolved,
    Tightened,
    Diverged,
    Crossfile,
    Pending,
    Gone,
    Unresolvable,
    Stale,
}

impl Class {
    /// Each class with its name and its meaning, in the order of the variants.
    pub const ALL: [(Self, &'static str, &'static str); 11] = [
        (Self::Ok, "ok", "nothing changed"),
        (Self::Moved, "moved", "only the place or the ID changed"),
        (
            Self::Bound,
            "bound",
            "the symbol that the rule waited for now exists",
        ),
        (Self::Evolved, "evolved", "the code changed under the rule"),
        (Self::Tightened, "tightened", "the rule was reworded"),
        (
            Self::Diverged,
            "diverged",
            "both the code and the rule changed",
        ),
        (
            Self::Crossfile,
            "crossfile",
            "the symbol is now in another file, with other code",
        ),
        (
            Self::Pending,
            "pending",
            "the rule waits for a symbol that does not exist yet",
        ),
        (Self::Gone, "gone", "the symbol is gone"),
        (
            Self::Unresolvable,
            "unresolvable",
            "the anchor names no node ID",
        ),
        (Self::Stale, "stale", "the anchor's rule no longer exists"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn meaning(self) -> &'static str {
        Self::ALL[self as usize].2
    }

    /// Whether the gate lets it through.
    pub fn passes(self) -> bool {
        self <= Self::Moved
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Clone, Debug)]
pub struct Drift {
    pub class: Class,
    /// As stored.
    pub anchor: Anchor,
    /// The anchor that would confirm the present code and wording, if the code was found.
    pub current: Option<Anchor>,
    /// What a symbol that is gone has likely become.
    pub successor: Option<String>,
}

impl Drift {
    /// Whether the anchor has lost its rule, or has lost both its code and its place in the heading.
    pub fn is_obsolete(&self, rules: &Rules) -> bool {
        let is_listed = |rule: &Rule| {
            rule.applies
                .iter()
                .any(|node| node::base(node) == node::base(&self.anchor.node))
        };
        self.current.is_none() && !rules.get(&self.anchor.rule).is_some_and(is_listed)
    }

    /// Where the code is, or last was.
    pub fn place(&self) -> &Place {
        &self.current.as_ref().unwrap_or(&self.anchor).place
    }
}

/// Classifies `anchors`, in their order. Of two rows for one rule and node, the better counts.
pub fn classify<'a>(
    checkout: Checkout,
    rules: &Rules,
    anchors: impl IntoIterator<Item = &'a Anchor>,
) -> Result<Vec<Drift>> {
    let Checkout { workspace, graph } = checkout;
    let mut numbered: Vec<(usize, &Anchor)> = anchors.into_iter().enumerate().collect();
    numbered.sort_by_key(|(_, anchor)| &anchor.place.file);
    let verified = &Verified::load(checkout);
    let by_file = numbered
        .par_chunk_by(|a, b| a.1.place.file == b.1.place.file)
        .flat_map_iter(|anchors| {
            let mut sources = Sources::new(workspace);
            anchors.iter().map(move |&(position, anchor)| {
                let proof = verified.prove(&mut sources, anchor)?;
                Ok((
                    position,
                    proof,
                    judge(graph, rules, &mut sources, anchor, proof.is_some())?,
                ))
            })
        });
    let mut judged: Vec<_> = by_file.collect::<Result<_>>()?;
    judged.sort_by_key(|(position, ..)| *position);
    verified.store(judged.iter().filter_map(|(_, proof, _)| *proof));
    let mut drifts: Vec<Drift> = Vec::new();
    let mut by_key = FxHashMap::default();
    for (.., drift) in judged {
        let index = *by_key
            .entry((drift.anchor.rule.clone(), drift.anchor.node.clone()))
            .or_insert(drifts.len());
        match drifts.get_mut(index) {
            Some(other) if drift.class < other.class => *other = drift,
            Some(_) => {}
            None => drifts.push(drift),
        }
    }
    let mut sources = Sources::new(workspace);
    let gone = drifts.iter_mut().filter(|drift| drift.class == Class::Gone);
    for drift in gone.take(MAX_SUCCESSORS) {
        drift.successor = successor(graph, &mut sources, &drift.anchor)?;
    }
    Ok(drifts)
}

fn judge(
    graph: &Graph,
    rules: &Rules,
    sources: &mut Sources,
    anchor: &Anchor,
    untouched: bool,
) -> Result<Drift> {
    let verdict = |class, current| {
        Ok(Drift {
            class,
            anchor: anchor.clone(),
            current,
            successor: None,
        })
    };
    let Some(rule) = rules.get(&anchor.rule) else {
        return verdict(Class::Stale, None);
    };
    if !node::is_well_formed(graph, &anchor.node) {
        return verdict(Class::Unresolvable, None);
    }
    let confirmed = |now| {
        Some(Anchor {
            rule: anchor.rule.clone(),
            rule_hash: rule.hash(),
            ..now
        })
    };
    if anchor.is_pending() {
        return match graph.lookup(&anchor.node) {
            Lookup::One(symbol) => verdict(Class::Bound, confirmed(sources.stamp(&symbol)?)),
            _ => verdict(Class::Pending, None),
        };
    }
    let traced = if untouched {
        Trace::Same {
            now: anchor.clone(),
            moved: false,
        }
    } else {
        trace(graph, sources, anchor)?
    };
    match (traced, rule.has_hash(&anchor.rule_hash)) {
        (Trace::Lost, _) => verdict(Class::Gone, None),
        (Trace::ChangedElsewhere(now), _) => verdict(Class::Crossfile, confirmed(now)),
        (Trace::Same { now, moved }, true) => {
            verdict(if moved { Class::Moved } else { Class::Ok }, confirmed(now))
        }
        (Trace::Same { now, .. }, false) => verdict(Class::Tightened, confirmed(now)),
        (Trace::Changed(now), true) => verdict(Class::Evolved, confirmed(now)),
        (Trace::Changed(now), false) => verdict(Class::Diverged, confirmed(now)),
    }
}

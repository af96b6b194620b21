//! The EARS grammar: its patterns, and the slots of a sentence.

mod compose;
mod parse;

use std::fmt;

pub use self::compose::Need;
use crate::error::{Error, Result};
use crate::workspace::text::one_line;

/// The shape of a rule's sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Ubiquitous,
    Event,
    State,
    Unwanted,
    Optional,
    Complex,
    /// The sentence fits none of the six.
    Unknown,
}

const PATTERNS: [(Pattern, &str, &str); 6] = [
    (Pattern::Ubiquitous, "U", "ubiquitous"),
    (Pattern::Event, "E", "event"),
    (Pattern::State, "S", "state"),
    (Pattern::Unwanted, "N", "unwanted"),
    (Pattern::Optional, "O", "optional"),
    (Pattern::Complex, "C", "complex"),
];

impl Pattern {
    /// The pattern of this letter or name, in any case.
    pub fn named(name: &str) -> Result<Self> {
        let found = PATTERNS.iter().find(|(_, letter, word)| {
            [letter, word]
                .iter()
                .any(|known| known.eq_ignore_ascii_case(name.trim()))
        });
        found.map(|row| row.0).ok_or_else(|| {
            Error::argument(
                "pattern",
                format!("`{name}` is no EARS pattern"),
                "use U (always), E (WHEN), S (WHILE), N (IF), O (WHERE) or C (several)",
            )
        })
    }

    pub fn letter(self) -> &'static str {
        PATTERNS
            .iter()
            .find(|row| row.0 == self)
            .map_or("?", |row| row.1)
    }

    pub fn of(sentence: &str) -> Self {
        Slots::parse(sentence).map_or(Self::Unknown, |(pattern, _)| pattern)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.letter())
    }
}

/// A condition that can open a sentence.
struct Clause {
    slot: &'static str,
    keyword: &'static str,
    pattern: Pattern,
    question: &'static str,
}

/// In the order in which a sentence holds them.
const CLAUSES: [Clause; 4] = [
    Clause {
        slot: "feature",
        keyword: "WHERE ",
        pattern: Pattern::Optional,
        question: "Which optional feature must be present?",
    },
    Clause {
        slot: "state",
        keyword: "WHILE ",
        pattern: Pattern::State,
        question: "During which state does the rule hold?",
    },
    Clause {
        slot: "trigger",
        keyword: "WHEN ",
        pattern: Pattern::Event,
        question: "Which event sets the response off?",
    },
    Clause {
        slot: "condition",
        keyword: "IF ",
        pattern: Pattern::Unwanted,
        question: "Which unwanted condition is answered?",
    },
];
const FEATURE: usize = 0;
const STATE: usize = 1;
const TRIGGER: usize = 2;
const CONDITION: usize = 3;

/// The parts of a sentence; an empty one is absent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Slots {
    system: String,
    response: String,
    clauses: [String; 4],
    /// Set where a parsed sentence has `a` or `an`, so that editing another slot keeps it.
    article: Option<&'static str>,
}

impl Slots {
    /// Fills each slot with what `given` returns for its name, less what the sentence supplies.
    pub fn new<'a>(given: impl Fn(&str) -> Option<&'a str>) -> Self {
        let slot = |name| one_line(given(name).unwrap_or_default());
        let (system, response) = (slot("system"), slot("response"));
        let system = system
            .strip_prefix("the ")
            .or(system.strip_prefix("The "))
            .unwrap_or(&system);
        Self {
            system: system.to_owned(),
            response: response
                .strip_suffix('.')
                .unwrap_or(&response)
                .trim_end()
                .to_owned(),
            clauses: CLAUSES.each_ref().map(|clause| {
                let text = slot(clause.slot);
                let led = text
                    .split_at_checked(clause.keyword.len())
                    .filter(|(lead, _)| lead.eq_ignore_ascii_case(clause.keyword));
                led.map_or(text.as_str(), |(_, rest)| rest)
                    .trim_end_matches([',', ' '])
                    .to_owned()
            }),
            article: None,
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Takes the slots that are empty here from `earlier`, as far as `pattern` holds them.
    pub fn inherit(mut self, earlier: Self, pattern: Option<Pattern>) -> Self {
        if self.system.is_empty() {
            (self.system, self.article) = (earlier.system, earlier.article);
        }
        if self.response.is_empty() {
            self.response = earlier.response;
        }
        // A sentence has a trigger or a condition, so a new one replaces either.
        let has_cause = self.has(TRIGGER) || self.has(CONDITION);
        for (index, text) in earlier.clauses.into_iter().enumerate() {
            let is_replaced = self.has(index) || index >= TRIGGER && has_cause;
            if !is_replaced && pattern.is_none_or(|pattern| holds(pattern, index)) {
                self.clauses[index] = text;
            }
        }
        self
    }

    fn has(&self, clause: usize) -> bool {
        !self.clauses[clause].is_empty()
    }

    fn filled(&self) -> impl Iterator<Item = usize> {
        (0..CLAUSES.len()).filter(|&clause| self.has(clause))
    }
}

fn holds(pattern: Pattern, clause: usize) -> bool {
    pattern == Pattern::Complex || pattern == CLAUSES[clause].pattern
}

#[cfg(test)]
mod tests;

//! Makes a sentence of slots, or says which it still needs.

use super::{CLAUSES, CONDITION, Clause, Pattern, STATE, Slots, TRIGGER, holds};
use crate::error::{Error, Result};

/// A slot that is still empty, and the question that fills it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Need {
    pub slot: &'static str,
    pub question: &'static str,
}

impl Slots {
    /// The sentence, or the slots that it still needs. Without a pattern, the slots choose it.
    pub fn compose(&self, pattern: Option<Pattern>) -> Result<Result<String, Vec<Need>>> {
        let filled: Vec<usize> = self.filled().collect();
        let pattern = pattern.unwrap_or(match filled[..] {
            [] => Pattern::Ubiquitous,
            [only] => CLAUSES[only].pattern,
            _ => Pattern::Complex,
        });
        if let Some(&extra) = filled.iter().find(|&&clause| !holds(pattern, clause)) {
            let Clause {
                slot,
                pattern: fitting,
                ..
            } = CLAUSES[extra];
            let remedy = format!("leave it out, or use pattern {fitting} or C");
            return Err(Error::argument(
                slot,
                format!("pattern {pattern} has no `{slot}`"),
                remedy,
            ));
        }
        if self.has(TRIGGER) && self.has(CONDITION) {
            return Err(Error::argument(
                "condition",
                "a sentence holds a `trigger` or a `condition`, not both",
                "make one of them the `state`, or write two rules",
            ));
        }
        let needs = self.needs(pattern);
        if !needs.is_empty() {
            return Ok(Err(needs));
        }
        let opening: String = filled
            .iter()
            .map(|&clause| format!("{}{}, ", CLAUSES[clause].keyword, self.clauses[clause]))
            .collect();
        let then = if self.has(CONDITION) { "THEN " } else { "" };
        let article = if filled.is_empty() {
            "The"
        } else {
            self.article.unwrap_or("the")
        };
        Ok(Ok(format!(
            "{opening}{then}{article} {} SHALL {}.",
            self.system, self.response
        )))
    }

    fn needs(&self, pattern: Pattern) -> Vec<Need> {
        let missing: Vec<usize> = match pattern {
            Pattern::Complex => {
                let open = [TRIGGER, STATE].into_iter().filter(|&clause| {
                    !(self.has(clause) || clause == TRIGGER && self.has(CONDITION))
                });
                open.take(2_usize.saturating_sub(self.filled().count()))
                    .collect()
            }
            _ => (0..CLAUSES.len())
                .filter(|&clause| holds(pattern, clause) && !self.has(clause))
                .collect(),
        };
        let core = [
            (
                &self.system,
                Need {
                    slot: "system",
                    question: "Which component must behave so?",
                },
            ),
            (
                &self.response,
                Need {
                    slot: "response",
                    question: "What must it do, in terms that a test can check?",
                },
            ),
        ];
        let clauses = missing.into_iter().map(|clause| Need {
            slot: CLAUSES[clause].slot,
            question: CLAUSES[clause].question,
        });
        clauses
            .chain(
                core.into_iter()
                    .filter(|(text, _)| text.is_empty())
                    .map(|(_, need)| need),
            )
            .collect()
    }
}

//! Takes a sentence apart into its pattern and its slots.

use super::{CLAUSES, CONDITION, Clause, FEATURE, Pattern, STATE, Slots, TRIGGER};
use crate::workspace::text::one_line;

impl Slots {
    /// Takes a sentence apart. Keywords count only in capitals.
    pub fn parse(sentence: &str) -> Option<(Pattern, Self)> {
        let sentence = one_line(sentence);
        let (head, response) = sentence.rsplit_once(" SHALL ")?;
        let mut slots = Self {
            response: response.strip_suffix('.').unwrap_or(response).to_owned(),
            ..Self::default()
        };
        if let Some(system) = head.strip_prefix("The ") {
            slots.system = system.to_owned();
            return Some((Pattern::Ubiquitous, slots));
        }
        let opens = |clause: &Clause| {
            usize::from(head.starts_with(clause.keyword))
                + head
                    .split(", ")
                    .skip(1)
                    .filter(|part| part.starts_with(clause.keyword))
                    .count()
        };
        if CLAUSES.iter().map(opens).sum::<usize>() >= 2
            && let Some(slots) = slots.clone().with_clauses(head)
        {
            return Some((Pattern::Complex, slots));
        }
        let clause = CLAUSES
            .iter()
            .position(|clause| head.starts_with(clause.keyword))?;
        let joint = if clause == CONDITION { ", THEN " } else { ", " };
        slots.clauses[clause] = slots
            .take_system(&head[CLAUSES[clause].keyword.len()..], joint)?
            .to_owned();
        // WHERE with WHILE alone reads as O, yet both stay open to an edit.
        if let Some((feature, state)) = slots.clauses[FEATURE].clone().split_once(", WHILE ") {
            (slots.clauses[FEATURE], slots.clauses[STATE]) = (feature.to_owned(), state.to_owned());
        }
        Some((CLAUSES[clause].pattern, slots))
    }

    /// Reads `[WHERE …,] [WHILE …,] WHEN-or-IF …, [THEN] the system`.
    fn with_clauses(mut self, head: &str) -> Option<Self> {
        let mut rest = self
            .take_system(head, ", THEN ")
            .or_else(|| self.take_system(head, ", "))?;
        for clause in [FEATURE, STATE] {
            if let Some(text) = rest.strip_prefix(CLAUSES[clause].keyword) {
                let starts_later_clause = |at: &usize| {
                    CLAUSES[clause + 1..]
                        .iter()
                        .any(|later| text[at + 2..].starts_with(later.keyword))
                };
                let end = text
                    .match_indices(", ")
                    .map(|(at, _)| at)
                    .find(starts_later_clause)?;
                self.clauses[clause] = text[..end].to_owned();
                rest = &text[end + 2..];
            }
        }
        let cause = [TRIGGER, CONDITION]
            .into_iter()
            .find(|&clause| rest.starts_with(CLAUSES[clause].keyword))?;
        self.clauses[cause] = rest[CLAUSES[cause].keyword.len()..].to_owned();
        Some(self)
    }

    /// Takes the system from after the last `joint` and article, and returns what stands before.
    fn take_system<'a>(&mut self, head: &'a str, joint: &str) -> Option<&'a str> {
        head.rmatch_indices(joint)
            .filter(|(at, _)| *at > 0)
            .find_map(|(at, _)| {
                let (article, system) = head[at + joint.len()..].split_once(' ')?;
                let article = ["the", "a", "an"]
                    .into_iter()
                    .find(|known| *known == article)?;
                (self.system, self.article) = (
                    system.to_owned(),
                    Some(article).filter(|article| *article != "the"),
                );
                Some(&head[..at])
            })
    }
}

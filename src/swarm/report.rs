//! An agent's own account of its work.

use crate::error::Result;
use crate::work::{Item, Ledger};
use crate::workspace::journal::Event;

/// What an agent says of its work. None of it is checked or run.
#[derive(Debug, Clone, Default)]
pub struct Report<'a> {
    pub note: &'a str,
    pub files: Vec<&'a str>,
    pub commands: Vec<&'a str>,
    pub tests: Vec<&'a str>,
    pub model: &'a str,
    pub tokens_in: usize,
    pub tokens_out: usize,
}

impl Report<'_> {
    /// Journals the evidence and the token counts, as far as there are any.
    pub fn record(&self, ledger: &mut Ledger, item: &Item) -> Result<()> {
        let lists = [
            ("files", &self.files),
            ("cmds", &self.commands),
            ("tests", &self.tests),
        ];
        if lists.iter().any(|(_, list)| !list.is_empty()) {
            let add = |event: Event, (key, list): (&str, &Vec<&str>)| event.with(key, list.clone());
            ledger.record(item, lists.into_iter().fold(Event::new("evidence"), add))?;
        }
        if self.tokens_in > 0 || self.tokens_out > 0 {
            let event = Event::new("usage").with("model", self.model);
            ledger.record(
                item,
                event
                    .with("tin", self.tokens_in)
                    .with("tout", self.tokens_out),
            )?;
        }
        Ok(())
    }
}

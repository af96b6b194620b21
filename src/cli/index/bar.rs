//! The progress bar of an index.

use indicatif::{ProgressBar, ProgressStyle};

use crate::index::{Phase, Progress};

/// Draws on standard error, if that is a terminal.
pub(super) struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        Self(ProgressBar::no_length())
    }
}

impl Progress for Bar {
    fn begin(&self, phase: Phase, steps: u64) {
        let template = match phase {
            Phase::Walk => "looking for source files",
            Phase::Wait => "waiting for another process that is indexing",
            Phase::Parse => "parsing {bar:40} {decimal_bytes} of {decimal_total_bytes}",
            Phase::Keys => "linking",
            Phase::Link => "linking {bar:40} {human_pos} of {human_len} files",
            Phase::Save => "saving",
        };
        self.0.set_style(
            ProgressStyle::with_template(template).expect("the templates are well formed"),
        );
        self.0.update(|state| {
            state.set_pos(0);
            state.set_len(steps);
        });
        self.0.force_draw();
    }

    fn advance(&self, steps: u64) {
        self.0.inc(steps);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

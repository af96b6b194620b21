//! Work items, from draft to archive.

pub mod brief;
pub mod budget;
mod check;
mod commands;
mod compact;
mod decide;
pub mod desk;
mod draft;
pub mod exchange;
mod find;
mod grill;
mod knowledge;
mod r#move;
pub mod pack;
mod prompts;
pub mod records;
mod research;
mod show;
mod state;
pub mod targets;

use super::{Answer, Call, Prompt, Reach, Record, Search, Tool, Topic};
use crate::error::Result;

static TOOLS: [Tool; 9] = [
    draft::TOOL,
    r#move::TOOL,
    research::TOOL,
    grill::TOOL,
    decide::TOOL,
    compact::TOOL,
    state::TOOL,
    knowledge::TOOL,
    commands::TOOL,
];

/// Work items, from draft to archive.
pub struct Lifecycle;

impl Topic for Lifecycle {
    fn tools(&self) -> &'static [Tool] {
        &TOOLS
    }

    fn claims(&self, call: &Call, id: &str) -> Result<bool> {
        show::is_item(call, id)
    }

    fn get(&self, call: &Call, ids: &[&str]) -> Result<Answer> {
        show::items(call, ids)
    }

    fn find(&self, call: &Call, search: &Search) -> Result<Vec<Record>> {
        find::matches(call, search)
    }

    fn follow(&self, call: &Call, reach: &Reach) -> Result<Vec<Record>> {
        show::items_on(call, reach)
    }

    fn check(&self, call: &Call, path: &str) -> Result<Answer> {
        check::findings(call, path)
    }

    fn state(&self, call: &Call, path: &str) -> Result<Vec<Record>> {
        Ok(state::health(call, path))
    }

    fn instructions(&self) -> &'static str {
        "For a change: 1 `research` (or `find scope=rejection`) shows impact, rules and what failed before. \
         2 `draft kind=proposal` with targets. 3 `grill` it and close the gaps. 4 `decide op=ask` if a person \
         must choose. 5 Only on their approval `move to=approved`, then draft tasks whose bodies leave nothing \
         to explore. 6 Implement. 7 `check` until ok, `move to=done`. 8 `move to=archived` with the outcome as \
         note. Any forward jump is one move. Reject with a note that says why. Item IDs take any unique prefix. \
         Never edit .spectackle files."
    }

    fn prompts(&self) -> &'static [Prompt] {
        &prompts::PROMPTS
    }
}

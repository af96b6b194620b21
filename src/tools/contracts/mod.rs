//! Rules, their anchors, and the check.

mod check;
mod context;
mod diff;
mod drift;
mod find;
mod lint;
mod rule;
mod show;

use std::sync::Arc;

pub use check::border_warnings;
pub use context::{context_folder, shared_context};
pub use drift::{accept, drifts};
pub use find::match_limit;
pub use lint::lint;
pub use rule::rule_number;

use super::{Answer, Call, Reach, Record, Search, Tool, Topic};
use crate::error::Result;
use crate::rules::{Anchor, Anchors, Checkout, Rule, Rules};

static TOOLS: [Tool; 2] = [check::TOOL, rule::TOOL];

/// Rules, their anchors, and the check.
pub struct Contracts;

impl Topic for Contracts {
    fn tools(&self) -> &'static [Tool] {
        &TOOLS
    }

    fn claims(&self, call: &Call, id: &str) -> Result<bool> {
        Ok(id.starts_with(diff::PREFIX)
            || id.starts_with(show::SECTION_PREFIX)
            || show::is_rule(call, id)?)
    }

    fn get(&self, call: &Call, ids: &[&str]) -> Result<Answer> {
        let mut answer = Answer::default();
        for id in ids {
            answer.append(match id.strip_prefix(diff::PREFIX) {
                Some(revision) => diff::answer(call, revision)?,
                None if id.starts_with(show::SECTION_PREFIX) => show::section(call, id)?,
                None => show::rule(call, id)?,
            });
        }
        Ok(answer)
    }

    fn find(&self, call: &Call, search: &Search) -> Result<Vec<Record>> {
        find::matches(call, search)
    }

    fn follow(&self, call: &Call, reach: &Reach) -> Result<Vec<Record>> {
        show::binding(call, reach)
    }

    fn check(&self, call: &Call, path: &str) -> Result<Answer> {
        check::findings(call, path)
    }

    fn state(&self, call: &Call, path: &str) -> Result<Vec<Record>> {
        check::state(call, path)
    }

    fn instructions(&self) -> &'static str {
        "`r` records are binding rules: keep them true. Change them only with `rule`. After editing, run `check` until it says ok; `d tightened` and `d diverged` need a person."
    }
}

fn checkout<'a>(call: &'a Call) -> Result<Checkout<'a>> {
    Ok(Checkout {
        workspace: call.workspace(),
        graph: call.graph()?,
    })
}

/// The rules and the anchors of one moment.
fn load(call: &Call) -> Result<(Rules, Arc<Anchors>)> {
    let files = call.files()?;
    Ok((Rules::load(&files)?, Anchors::load(&files)?))
}

pub fn rule_record(rule: &Rule) -> Record {
    Record::Rule {
        id: rule.id.clone(),
        pattern: rule.pattern.to_string(),
        dir: rule.dir.clone(),
        text: rule.text.clone(),
    }
}

fn anchor_record(anchor: &Anchor) -> Record {
    let Anchor {
        rule,
        node,
        place,
        code_hash,
        ..
    } = anchor.clone();
    Record::Anchor {
        rule,
        node,
        file: place.file,
        start: place.start,
        end: place.end,
        hash: code_hash,
    }
}

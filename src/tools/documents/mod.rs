//! Plan cards and skills.

mod card;
mod find;
mod show;
mod skills;
mod ties;

use super::{Answer, Call, Pack, Reach, Record, Search, Severity, Tool, Topic};
use crate::documents::{Card, FOLDER, Plan, handle, lint, skill};
use crate::error::Result;
use crate::rules::Checkout;
use crate::workspace::files::Snapshot;
use crate::workspace::paths::is_within;

static TOOLS: [Tool; 1] = [card::TOOL];

/// Plan cards and skills.
pub struct Documents;

impl Topic for Documents {
    fn tools(&self) -> &'static [Tool] {
        &TOOLS
    }

    fn claims(&self, call: &Call, id: &str) -> Result<bool> {
        if id.starts_with(skill::PREFIX) || id.starts_with(show::LOG_PREFIX) {
            return Ok(true);
        }
        let handle = handle_named(id);
        if !handle::is_valid(&handle) {
            return Ok(false);
        }
        let plan = plan(call)?;
        let is_path = || handle::of_path(id).is_none() && call.workspace().root().join(id).exists();
        let is_missed = handle == id && plan.has_type_of(id) && plan.files().next().is_some();
        Ok((plan.get(&handle).is_some() || is_missed) && !is_path())
    }

    fn get(&self, call: &Call, ids: &[&str]) -> Result<Answer> {
        let (mut answer, mut handles) = (Answer::default(), Vec::new());
        for id in ids {
            match (
                id.strip_prefix(skill::PREFIX),
                id.strip_prefix(show::LOG_PREFIX),
            ) {
                (Some(name), _) => answer.append(skills::show(call, name)?),
                (_, Some(card)) => answer.append(show::log(call, &handle_named(card))?),
                _ => handles.push(handle_named(id)),
            }
        }
        if !handles.is_empty() {
            answer.append(show::cards(call, &handles)?);
        }
        Ok(answer)
    }

    fn find(&self, call: &Call, search: &Search) -> Result<Vec<Record>> {
        find::matches(call, search)
    }

    fn follow(&self, call: &Call, reach: &Reach) -> Result<Vec<Record>> {
        ties::follow(call, reach)
    }

    fn check(&self, call: &Call, path: &str) -> Result<Answer> {
        let plan = plan(call)?;
        let mut answer = findings(
            call,
            &plan,
            plan.files().filter(|card| is_within(&card.path, path)),
        )?;
        answer.extend(skills::warnings(call, path)?);
        Ok(answer)
    }

    fn pack(&self, call: &Call, pack: &Pack) -> Result<Vec<Record>> {
        skills::pack(call, pack)
    }

    fn instructions(&self) -> &'static str {
        "`get` also takes a plan card's HANDLE, log:HANDLE and skill:NAME."
    }
}

/// The handle that a caller means by a handle in any case, or by a card's path.
fn handle_named(id: &str) -> String {
    handle::of_path(id)
        .unwrap_or(id)
        .trim()
        .to_ascii_uppercase()
}

/// Documents have their own folders, so reading them takes no search for contexts.
fn files(call: &Call) -> Result<Snapshot> {
    Snapshot::open(call.workspace().root(), &[])
}

fn plan(call: &Call) -> Result<Plan> {
    if !call.workspace().root().join(FOLDER).is_dir() {
        return Ok(Plan::default());
    }
    Ok(Plan::load(&files(call)?))
}

/// A card as a node. Its signature says what it is, as in `db/sql-table built: Tickets`.
fn card_record(card: &Card) -> Record {
    let part = |lead: &str, key| {
        if card.field(key).is_empty() {
            String::new()
        } else {
            format!("{lead}{}", card.field(key))
        }
    };
    let sig = [
        card.type_name(),
        part("/", "kind"),
        part(" ", "status"),
        part(": ", "name"),
    ]
    .concat();
    node_record(
        &card.handle,
        "card",
        &card.path,
        card.text.trim_end().lines().count(),
        sig,
    )
}

fn node_record(id: &str, kind: &str, file: &str, lines: usize, sig: String) -> Record {
    Record::Node {
        id: id.into(),
        kind: kind.into(),
        file: file.into(),
        start: 1,
        end: lines as u32,
        sig,
    }
}

/// The edge that a link on `line` of `card` makes.
fn link_record(card: &Card, target: &str, line: usize) -> Record {
    Record::Edge {
        src: card.handle.clone(),
        kind: "link".into(),
        dst: target.into(),
        file: card.path.clone(),
        line: line as u32,
        why: String::new(),
    }
}

fn not_found(plan: &Plan, handle: &str) -> Answer {
    Answer::not_found(handle, plan.nearest(handle))
}

fn findings<'a>(call: &Call, plan: &Plan, cards: impl Iterator<Item = &'a Card>) -> Result<Answer> {
    let mut answer = Answer::default();
    for card in cards {
        let mut found = lint::card(plan, card);
        if !card.code.is_empty() {
            found.extend(lint::code_links(
                Checkout {
                    workspace: call.workspace(),
                    graph: call.graph()?,
                },
                card,
            ));
        }
        for lint::Finding { error, fails } in found {
            let severity = if fails {
                Severity::Error
            } else {
                Severity::Warning
            };
            answer.append(
                Answer::from(Record::finding(
                    error.code,
                    severity,
                    &error.subject,
                    error.message(),
                ))
                .failed_if(fails),
            );
        }
    }
    Ok(answer)
}

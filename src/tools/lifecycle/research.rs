//! The `research` tool: all that the workspace already knows about a question.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde_json::json;

use super::pack::{self, Subject};
use super::records::{event_record, item_record};
use super::targets::Target;
use super::{budget, decide, desk, grill};
use crate::error::{Error, Result};
use crate::rules::node;
use crate::tools::{Access, Answer, Call, Param, Record, Tool};
use crate::work::recall;
use crate::work::target::Footprint;
use crate::work::{Item, State};

pub(super) const TOOL: Tool = Tool {
    name: "research",
    description: "Start here: impact, rules, rejections, history, docs, gaps and open questions on a topic.",
    params: &[
        Param::text("q", "").positional(),
        Param::list("targets", ""),
        Param::number("depth", ""),
    ],
    access: Access::Reads,
    destructive: false,
    paged: true,
    run,
};

/// How many symbols stand in for targets that were not given.
const GUESSED_TARGETS: usize = 3;
/// How many words of the question are tried as names.
const GUESSED_WORDS: usize = 12;
const MATCHES: usize = 5;

fn search(call: &Call, query: &str, scope: &str, limit: usize) -> Result<Vec<Record>> {
    let mut records = call
        .run("find", &json!({"q": query, "scope": scope, "k": limit}))?
        .records;
    records.retain(|record| !matches!(record, Record::Ok { .. }));
    Ok(records)
}

/// The symbols that the question names. Plain words are everywhere in a large tree, so they count
/// only if no word that looks like code is a name; failing both, the best matches for all of it.
fn guess_targets(call: &Call, query: &str) -> Result<Vec<String>> {
    let ids = |query: &str| {
        let nodes = search(call, query, "code", GUESSED_TARGETS)?.into_iter();
        Ok::<_, Error>(nodes.filter_map(|record| match record {
            Record::Node { id, .. } => Some(id),
            _ => None,
        }))
    };
    let words = query.split(|c: char| !c.is_alphanumeric() && c != '_');
    let words = words.filter(|word| word.len() > 3).take(GUESSED_WORDS);
    let looks_like_code = |word: &&str| {
        // A sentence starts with a capital anyway.
        let mut telling = word
            .chars()
            .skip(usize::from(query.starts_with(word) && query != *word));
        word.contains('_') || telling.any(char::is_uppercase)
    };
    let (code, plain): (Vec<_>, Vec<_>) = words.partition(looks_like_code);
    for (words, each) in [(code, GUESSED_TARGETS), (plain, 1)] {
        let mut named = Vec::new();
        for word in words {
            let exact = ids(word)?.filter(|id| node::name(id).eq_ignore_ascii_case(word));
            named.extend(exact.take(each).enumerate());
        }
        // Each word gets its best match before any gets a second.
        named.sort_by_key(|(rank, _)| *rank);
        let mut seen = FxHashSet::default();
        let distinct = named
            .into_iter()
            .map(|(_, id)| id)
            .filter(|id| seen.insert(id.clone()));
        let targets: Vec<_> = distinct.take(GUESSED_TARGETS).collect();
        if !targets.is_empty() {
            return Ok(targets);
        }
    }
    Ok(ids(query)?.collect())
}

fn run(call: &Call) -> Result<Answer> {
    let query = call.args.text("q").unwrap_or_default().trim();
    let mut targets: Vec<_> = Target::from_argument(call, "targets")?
        .into_iter()
        .map(|target| target.name)
        .collect();
    let mut answer = Answer::default();
    if targets.is_empty() {
        targets = guess_targets(call, call.args.require("q")?)?;
        answer.push(Record::ok(match &targets[..] {
            [] => "no symbol matches the question; name targets to see their impact".to_owned(),
            guessed => format!("targets guessed from the question: {}", guessed.join(" ")),
        }));
    }
    let board = desk::board(call)?;
    let depth = call.args.number("depth").unwrap_or(pack::DEPTH);
    let subject = Subject {
        text: query,
        targets: &targets,
        depth,
        ..Subject::default()
    };
    let (sections, reach) =
        pack::sections(call, &board, &subject, call.first_page_bytes() * 2 / 3)?;
    answer.append(sections);

    let words = if query.is_empty() {
        reach
            .targets
            .iter()
            .map(|symbol| symbol.name.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    } else {
        query.to_owned()
    };
    let footprint = Footprint::new(reach.symbols(), &reach.paths);
    let mut archived: Vec<_> = board
        .closings()
        .filter(|closing| closing.state == State::Archived)
        .collect();
    archived.retain(|closing| closing.targets.iter().any(|target| footprint.meets(target)));
    archived.sort_by_key(|closing| std::cmp::Reverse(&closing.time));
    let newest = archived.iter().take(MATCHES);
    let mut history: Vec<_> = newest
        .map(|closing| event_record(&board, &closing.event))
        .collect();
    let mut docs = Vec::new();
    let mut related: Vec<Arc<Item>> = Vec::new();
    if !words.is_empty() {
        related.extend(recall::items_like(&board, &words).take(4 * MATCHES));
        for scope in ["rule", "spec", "card"] {
            docs.extend(search(call, &words, scope, MATCHES)?);
        }
    }
    for item in related
        .iter()
        .filter(|item| item.state != State::Rejected && !item.is_open_decision())
        .take(MATCHES)
    {
        let ending = board
            .history(&item.id)
            .iter()
            .rfind(|event| matches!(event.kind(), "archive" | "decide"));
        history.extend((!item.state.is_closed()).then(|| item_record(&board, item)));
        history.extend(ending.map(|event| event_record(&board, event)));
    }
    let mut shown: FxHashSet<Record> = answer.records.iter().cloned().collect();
    for (name, mut records) in [("history", history), ("docs", docs)] {
        records.retain(|record| shown.insert(record.clone()));
        answer.section(name, records);
    }
    answer.section(
        "gaps",
        grill::uncovered(call, &reach.targets[..reach.targets.len().min(MATCHES)])?,
    );
    let mut open: Vec<_> = board
        .open()
        .filter(|item| item.is_open_decision())
        .collect();
    open.sort_by_key(|adr| !related.contains(adr));
    let questions = open
        .iter()
        .map(|adr| decide::question_record(&board, adr))
        .collect();
    answer.section(
        "questions",
        budget::fit(questions, call.first_page_bytes() / 8, "decide op=ls"),
    );
    Ok(answer)
}

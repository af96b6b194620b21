//! The `grill` tool: what an item lacks before somebody can safely act on it.

use sha2::{Digest, Sha256};

use super::pack::{self, Subject};
use super::records::event_record;
use super::{budget, decide, desk, targets};
use crate::error::Result;
use crate::graph::Symbol;
use crate::rules::Rules;
use crate::tools::{Access, Answer, Call, Param, Reach, Record, Tool};
use crate::work::{Board, Item, Kind, target};
use crate::workspace::journal::{self, Event};

pub(super) const TOOL: Tool = Tool {
    name: "grill",
    description: "Critique an item: unknown targets, missing rules and tests, thin briefs, similar rejections.",
    params: &[Param::text("id", "").required().positional()],
    access: Access::Writes,
    destructive: false,
    paged: false,
    run,
};

/// A body with fewer words cannot spare an implementer the exploring.
const THIN_WORDS: usize = 20;

fn gap(kind: &str, subject: &str, text: impl Into<String>) -> Record {
    Record::Gap {
        kind: kind.into(),
        subject: subject.into(),
        text: text.into(),
    }
}

/// Whether a rule names the code, or covers it from a context below the root.
fn is_bound(rules: &Rules, symbols: &[Symbol]) -> bool {
    let is_named = |id: &String| {
        symbols
            .iter()
            .any(|symbol| target::same_node(id, &symbol.id))
    };
    let files = symbols.iter().map(|symbol| symbol.file.as_str());
    rules.all().any(|rule| rule.applies.iter().any(is_named))
        || rules
            .for_paths(files)
            .iter()
            .any(|rule| rule.applies.is_empty() && !rule.dir.is_empty())
}

/// What the code that goes by `name` lacks.
fn gaps_of(call: &Call, rules: &Rules, name: &str, symbols: &[Symbol]) -> Result<Vec<Record>> {
    let tests = call.graph()?.tests_of(symbols);
    let may_be_tested = symbols.iter().any(|symbol| symbol.is_test)
        || !tests.found.is_empty()
        || !tests.is_complete;
    let mut gaps = Vec::new();
    if !symbols.is_empty() && !is_bound(rules, symbols) {
        gaps.push(gap(
            "norule",
            name,
            "no rule binds it; add one with `rule op=add applies=…`",
        ));
    }
    if !symbols.is_empty() && !may_be_tested {
        gaps.push(gap("notest", name, "no test reaches it"));
    }
    Ok(gaps)
}

/// A gap for each of `symbols` that no rule binds, and for each that no test reaches.
pub(super) fn uncovered(call: &Call, symbols: &[Symbol]) -> Result<Vec<Record>> {
    let rules = Rules::load(&call.files()?)?;
    let gaps = symbols
        .iter()
        .map(|symbol| gaps_of(call, &rules, &symbol.id, std::slice::from_ref(symbol)));
    Ok(gaps.collect::<Result<Vec<_>>>()?.concat())
}

fn target_gaps(call: &Call, item: &Item) -> Result<Vec<Record>> {
    let rules = Rules::load(&call.files()?)?;
    let mut gaps = Vec::new();
    for name in &item.targets {
        let impact = targets::impact(call, std::slice::from_ref(name), 0)?;
        if impact.unknown.is_empty() {
            gaps.extend(gaps_of(call, &rules, name, &impact.reach.targets)?);
        } else if let Record::NotFound { nearest, .. } = targets::not_found(call, name)? {
            let hint = nearest
                .first()
                .map(|id| format!(", or a slip for {id}"))
                .unwrap_or_default();
            gaps.push(gap(
                "unknown",
                name,
                format!("it is not in the code: yet to be written{hint}"),
            ));
        }
    }
    Ok(gaps)
}

fn thin_briefs(board: &Board, item: &Item) -> Vec<Record> {
    let children = board
        .children(&item.id)
        .map(|child| &**child)
        .filter(|child| child.state.is_pending());
    let mut gaps = Vec::new();
    for brief in [item]
        .into_iter()
        .chain(children)
        .filter(|brief| brief.kind != Kind::Adr)
    {
        let (id, words) = (
            board.short(&brief.id),
            brief.body.split_whitespace().count(),
        );
        let least = if matches!(brief.kind, Kind::Task | Kind::Bug) {
            THIN_WORDS
        } else {
            1
        };
        if words < least {
            gaps.push(gap(
                "thin",
                id,
                format!(
                    "its body has {words} words; name the files, the change and how to verify it"
                ),
            ));
        }
        if brief.targets.is_empty() && brief.kind != Kind::Research {
            gaps.push(gap(
                "notarget",
                id,
                "it has no targets, so it gets no impact, rules or lease",
            ));
        }
    }
    gaps
}

/// Identifies the text that was grilled.
fn content_hash(item: &Item) -> String {
    let start = Sha256::new().chain_update(&item.body);
    let digest = item.targets.iter().fold(start, |digest, target| {
        digest.chain_update([0]).chain_update(target)
    });
    digest
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

fn run(call: &Call) -> Result<Answer> {
    desk::will_need_graph(call)?;
    let board = desk::board(call)?;
    let item = board.resolve(call.args.require("id")?)?;
    let gaps = [target_gaps(call, &item)?, thin_briefs(&board, &item)].concat();
    let reach = match &item.targets[..] {
        [] => Reach::default(),
        targets => targets::impact(call, targets, pack::DEPTH)?.reach,
    };
    let text = format!("{} {}", item.title, item.gist());
    let subject = Subject {
        text: &text,
        targets: &item.targets,
        ..Subject::default()
    };
    let past = pack::rejections(&board, &subject, &reach)
        .into_iter()
        .map(|event| event_record(&board, event));
    let awaited = item
        .needs
        .iter()
        .filter_map(|id| board.open_item(id))
        .filter(|adr| adr.is_open_decision());
    let questions: Vec<_> = awaited
        .map(|adr| decide::question_record(&board, adr))
        .collect();

    let open = gaps.len() + questions.len();
    let stamp = format!("{} open={open}", &journal::now()[..10]);
    let keys = gaps.iter().filter_map(|record| match record {
        Record::Gap { kind, subject, .. } => Some(format!("{kind}:{subject}")),
        _ => None,
    });
    let event = Event::new("grill")
        .with("gr", stamp.as_str())
        .with("hash", content_hash(&item));
    let mut ledger = desk::ledger(call)?;
    if ledger
        .board()
        .item(&item.id)
        .is_some_and(|now| content_hash(&now) != content_hash(&item))
    {
        return Err(ledger.refusal("STATE", &item, "it was revised meanwhile", "grill it again"));
    }
    ledger.amend(&item.id, |item| item.grilled.clone_from(&stamp))?;
    ledger.record(
        &item,
        event
            .with("open", open)
            .with("keys", keys.collect::<Vec<_>>()),
    )?;

    let room = budget::room(call);
    let mut answer = desk::outcome(&desk::commit(call, ledger)?, [&item.id]);
    answer.section(
        "gaps",
        budget::fit(gaps, room / 2, "close these, and grill again"),
    );
    answer.section(
        "rejections",
        budget::fit(past.collect(), room / 4, "find scope=rejection"),
    );
    answer.section(
        "questions",
        budget::fit(questions, room / 8, "decide op=ls"),
    );
    answer.push(Record::ok(format_args!("grilled {stamp}")));
    Ok(answer)
}

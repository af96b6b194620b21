//! Skills in `get`, in packs and in `check`, and the proposal of a new one.

use rustc_hash::FxHashSet;
use serde_json::json;

use super::node_record;
use crate::documents::skill::{PREFIX, PROPOSALS};
use crate::documents::stack::{Reason, Stack};
use crate::documents::{Card, Library, Patch, Skill};
use crate::error::{Error, Result};
use crate::tools::lifecycle::{budget, desk};
use crate::tools::{Answer, Call, Detail, Pack, Record};
use crate::work::{Answers, Board, Question, State};
use crate::workspace::paths::is_within;
use crate::workspace::text::{nearest, one_line};

const DESCRIPTION_CHARS: usize = 200;
const MAX_NAME_CHARS: usize = 64;

/// Every skill, and the decisions on those that were proposed.
pub(super) struct Shelf {
    pub library: Library,
    board: Option<Board>,
}

impl Shelf {
    pub fn load(call: &Call) -> Result<Self> {
        let mut library = Library::load(&super::files(call)?, &call.workspace().config().skills);
        // Proposals stay with their decisions, in the main checkout.
        library.add_proposals(&desk::at_home(call, super::files)?);
        let board = library
            .iter()
            .any(Skill::is_proposal)
            .then(|| desk::board(call))
            .transpose()?;
        Ok(Self { library, board })
    }

    /// Why a skill reaches no brief, if it does not.
    fn hindrance(&self, skill: &Skill) -> Option<&'static str> {
        let adr = self
            .board
            .as_ref()
            .and_then(|board| board.item(skill.decision()));
        match adr.as_ref().map(|adr| (adr.state, adr.decision.as_str())) {
            _ if !skill.is_proposal() => None,
            Some((State::Rejected, _) | (_, "no")) => Some("declined"),
            Some((_, "yes")) => None,
            _ => Some("provisional"),
        }
    }

    pub fn record(&self, skill: &Skill) -> Record {
        let mark = self
            .hindrance(skill)
            .map(|why| format!("{why}: "))
            .unwrap_or_default();
        let sig = mark
            + &skill
                .description
                .chars()
                .take(DESCRIPTION_CHARS)
                .collect::<String>();
        node_record(
            &format!("{PREFIX}{}", skill.name),
            "skill",
            &skill.path,
            skill.line_count,
            sig,
        )
    }
}

pub(super) fn show(call: &Call, name: &str) -> Result<Answer> {
    let shelf = Shelf::load(call)?;
    let Some(skill) = shelf.library.get(name) else {
        let known = shelf
            .library
            .iter()
            .map(|skill| format!("{PREFIX}{}", skill.name));
        let id = format!("{PREFIX}{name}");
        return Ok(Answer::not_found(&id, nearest(&id, known)));
    };
    let body = Record::lines(&skill.body).filter(|_| call.detail() != Detail::None);
    let fault = skill.broken.iter().map(Record::warning_of);
    Ok([shelf.record(skill)]
        .into_iter()
        .chain(body)
        .chain(fault)
        .collect())
}

/// `#skills`: the pinned ones whole, then as many others as fit, each whole if that fits too.
pub(super) fn pack(call: &Call, pack: &Pack) -> Result<Vec<Record>> {
    let shelf = Shelf::load(call)?;
    if shelf.library.iter().next().is_none() {
        return Ok(Vec::new());
    }
    let graph = call.graph()?;
    let of_symbols = pack.reach.symbols().map(|symbol| symbol.file.as_str());
    let files = of_symbols.chain(
        pack.reach
            .paths
            .iter()
            .flat_map(|path| graph.files_within(path)),
    );
    let mut seen = FxHashSet::default();
    let languages = files
        .filter_map(|file| Some(graph.file(graph.file_id(file)?).language))
        .filter(|language| seen.insert(*language));
    let stack = Stack {
        settings: &call.workspace().config().skills,
        role: pack.role,
        languages: &languages
            .map(|language| graph.languages().get(language).name.as_str())
            .collect::<Vec<_>>(),
        known_languages: &graph
            .languages()
            .iter()
            .map(|(_, language)| language.name.as_str())
            .collect::<Vec<_>>(),
    };
    let chosen = stack.choose(
        shelf
            .library
            .iter()
            .filter(|skill| shelf.hindrance(skill).is_none()),
    );

    let mut room = pack.room.saturating_sub(budget::CUT_BYTES);
    let mut fits = |size: usize| room.checked_sub(size).map(|left| room = left).is_some();
    let listed = chosen
        .iter()
        .take_while(|(reason, skill)| *reason == Reason::Pinned || fits(shelf.record(skill).size()))
        .count();
    let mut records = Vec::new();
    for (reason, skill) in &chosen[..listed] {
        records.push(shelf.record(skill));
        if *reason == Reason::Pinned
            || fits(Record::lines(&skill.body).map(|line| line.size()).sum())
        {
            records.extend(Record::lines(&skill.body));
        }
    }
    records.extend(
        (listed < chosen.len()).then(|| budget::more(chosen.len() - listed, "find scope=skill")),
    );
    let mut answer = Answer::default();
    answer.section("skills", records);
    Ok(answer.records)
}

/// Skills that cannot be read, and settings that name no skill.
pub(super) fn warnings(call: &Call, path: &str) -> Result<Vec<Record>> {
    let settings = &call.workspace().config().skills;
    let mut library = Library::load(&super::files(call)?, settings);
    library.add_proposals(&super::files(call)?);
    let broken = library
        .iter()
        .filter_map(|skill| skill.broken.as_ref())
        .chain(&library.unreadable);
    let mut records: Vec<Record> = broken
        .filter(|error| is_within(&error.subject, path))
        .map(Record::warning_of)
        .collect();
    let pinned = settings
        .pin
        .iter()
        .chain(&settings.universal)
        .chain(settings.roles.values().flat_map(|role| &role.pin));
    for entry in pinned.filter(|entry| {
        path.is_empty()
            && !library
                .iter()
                .any(|skill| crate::documents::stack::names(entry, skill))
    }) {
        records.push(Record::warning(
            "SKILL",
            crate::workspace::CONFIG_FILE,
            format!("`{entry}` names no skill; see `find --scope skill`"),
        ));
    }
    Ok(records)
}

/// Writes a provisional skill, and opens the decision that approves it.
pub(super) fn propose(call: &Call) -> Result<Answer> {
    let name = call
        .args
        .require("id")?
        .trim()
        .trim_start_matches(PREFIX)
        .to_ascii_lowercase();
    let is_plain = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    if !is_plain
        || name.len() > MAX_NAME_CHARS
        || !name.starts_with(|c: char| c.is_ascii_alphanumeric())
        || ["skill", "readme"].contains(&name.as_str())
    {
        return Err(Error::argument(
            "id",
            format!("`{name}` cannot name a skill"),
            "use letters, digits and dashes, as in cuda-streams",
        ));
    }
    let (description, body) = (
        one_line(call.args.require("name")?),
        call.args.require("body")?,
    );
    let mut library = Library::load(&super::files(call)?, &call.workspace().config().skills);
    let mut ledger = desk::ledger(call)?;
    library.add_proposals(ledger.transaction());
    let shelf = Shelf {
        library,
        board: Some(Board::load(ledger.transaction())?),
    };
    if let Some(taken) = shelf
        .library
        .get(&name)
        .filter(|skill| shelf.hindrance(skill) != Some("declined"))
    {
        return Err(Error::refusal(
            "SKILL",
            format!("{} has this name", taken.path),
            "choose another: no skill is ever altered",
        )
        .about(name));
    }
    let sources = desk::ids(call, ledger.board(), "to")?;
    let learnt = if sources.is_empty() {
        String::new()
    } else {
        format!(" Learnt from {}.", sources.join(", "))
    };
    let adr = ledger.ask(&Question {
        text: format!("Approve the skill {name}?"),
        context: format!("{description} Read it with `get {PREFIX}{name}`.{learnt}"),
        answers: Answers::YesOrNo,
        item: None,
    })?;

    let path = format!("{PROPOSALS}/{name}.md");
    let fields = json!({"description": description, "role": call.args.text("role"), "sources": Some(sources).filter(|ids| !ids.is_empty()), "decision": adr.id});
    let patch = Patch {
        fields: fields.as_object().cloned().unwrap_or_default(),
        body: Some(body.to_owned()),
    };
    let text = patch.apply(&Card::parse(&path, ""))?;
    let node = node_record(
        &format!("{PREFIX}{name}"),
        "skill",
        &path,
        text.lines().count(),
        format!("provisional: {description}"),
    );
    ledger.transaction().allow(PROPOSALS);
    ledger.transaction().write(&path, text)?;
    let mut answer = Answer::from(node);
    answer.append(desk::outcome(&desk::commit(call, ledger)?, [&adr.id]));
    answer.push(Record::Need {
        slot: "decision".into(),
        question: format!(
            "a person answers with `decide op=answer id={} choose=yes`",
            adr.id
        ),
    });
    Ok(answer)
}

//! Decisions: a question becomes an ADR, and its answer may free a blocked item.

use std::sync::Arc;

use super::id::Kind;
use super::item::Item;
use super::ledger::Ledger;
use super::state::{Actor, State};
use crate::error::{Error, Result};
use crate::workspace::journal::Event;
use crate::workspace::text::one_line;

/// The answers to an escalation, and the state to which each leads.
const OUTCOMES: [(&str, State); 3] = [
    ("rescope", State::Draft),
    ("reject", State::Rejected),
    ("override-once", State::Active),
];
const YES_OR_NO: [&str; 2] = ["yes", "no"];

/// What form an answer takes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Answers {
    OneOf(Vec<String>),
    YesOrNo,
    #[default]
    Text,
}

/// Something that a person has to decide.
#[derive(Debug, Clone, Default)]
pub struct Question {
    pub text: String,
    pub context: String,
    pub answers: Answers,
    /// The item that waits for the answer, if any.
    pub item: Option<String>,
}

impl Answers {
    /// What the body of an ADR offers.
    pub fn of(adr: &Item) -> Self {
        let values = |key: &'static str| {
            adr.body
                .lines()
                .filter_map(move |line| line.strip_prefix(key))
        };
        if values("kind: ").next().map(str::trim) == Some("confirm") {
            return Self::YesOrNo;
        }
        let listed = values("option: ").chain(values("options: ").flat_map(|list| list.split(',')));
        let options: Vec<_> = listed.map(|option| option.trim().to_owned()).collect();
        if options.is_empty() {
            Self::Text
        } else {
            Self::OneOf(options)
        }
    }

    /// The answers to choose from; none if any text will do.
    pub fn options(&self) -> Vec<&str> {
        match self {
            Self::OneOf(options) => options.iter().map(String::as_str).collect(),
            Self::YesOrNo => YES_OR_NO.to_vec(),
            Self::Text => Vec::new(),
        }
    }

    /// The lines that state these answers in the body of an ADR.
    pub(super) fn lines(&self) -> String {
        let kind = match self {
            Self::OneOf(_) => "radio",
            Self::YesOrNo => "confirm",
            Self::Text => "text",
        };
        let line = |body: String, option: &&str| format!("{body}\noption: {}", one_line(option));
        self.options().iter().fold(format!("kind: {kind}"), line)
    }

    /// `choice` as the question spells it.
    pub fn accept<'c>(&'c self, choice: &'c str) -> Result<&'c str> {
        let (options, choice) = (self.options(), choice.trim());
        if options.is_empty() && !choice.is_empty() {
            return Ok(choice);
        }
        let exact = options.iter().find(|option| **option == choice);
        let loose = || {
            options
                .iter()
                .find(|option| option.to_lowercase() == choice.to_lowercase())
        };
        exact
            .or_else(loose)
            .copied()
            .ok_or_else(|| match options[..] {
                [] => Error::argument("choose", "missing", "give the answer"),
                _ => Error::refusal(
                    "CHOICE",
                    format!("`{choice}` is not an option"),
                    format!("choose {}", options.join(" | ")),
                )
                .about("choose"),
            })
    }
}

/// The ways out for a blocked item. It gets one override in its life.
pub(super) fn outcomes(blocked: &Item) -> Vec<&'static str> {
    let open = OUTCOMES
        .iter()
        .filter(|(_, to)| *to != State::Active || !blocked.overridden);
    open.map(|(name, _)| *name).collect()
}

impl Item {
    /// Whether this is a question that nobody has answered yet.
    pub fn is_open_decision(&self) -> bool {
        self.kind == Kind::Adr && self.state.is_pending() && self.decision.is_empty()
    }

    /// Whether this is the question of how a blocked item goes on.
    pub fn is_escalation(&self) -> bool {
        let is_outcome = |option: &&str| OUTCOMES.iter().any(|(name, _)| name == option);
        let answers = Answers::of(self);
        let listed = answers.options().len() > 1 && answers.options().iter().all(is_outcome);
        self.kind == Kind::Adr && (listed || self.body.contains("=rescope|reject"))
    }
}

impl Ledger {
    /// Opens an ADR. Once it is answered, its `decision` holds the choice.
    pub fn ask(&mut self, question: &Question) -> Result<Arc<Item>> {
        let waiting = question
            .item
            .as_deref()
            .map(|id| self.board.resolve(id))
            .transpose()?;
        let adr = self.open_adr(question, waiting.as_deref(), "")?;
        if let Some(waiting) = waiting {
            self.amend(&waiting.id, |item| item.needs.push(adr.id.clone()))?;
        }
        Ok(adr)
    }

    fn open_adr(
        &mut self,
        question: &Question,
        waiting: Option<&Item>,
        parent: &str,
    ) -> Result<Arc<Item>> {
        let dir = waiting.map_or("", |item| &item.dir);
        let mut adr = Item::new(Kind::Adr, &question.text, dir);
        adr.context.clone_from(&question.context);
        adr.status = "proposed".into();
        adr.parent = parent.to_owned();
        adr.body = question.answers.lines();
        if let Some(waiting) = waiting {
            adr.body += &format!("\nblocks: {}", waiting.id);
        }
        let adr = self.create(adr)?;
        self.transit(&adr, State::Submitted, Actor::Caller, "")
    }

    /// Blocks `item`, and opens the question that frees it.
    pub(super) fn escalate(&mut self, mut item: Item, why: &str, note: &str) -> Result<Arc<Item>> {
        let options = outcomes(&item).into_iter().map(str::to_owned).collect();
        let question = Question {
            text: format!("{} {why}: how does it go on?", self.board.short(&item.id)),
            context: format!("{}\n{note}", item.title),
            answers: Answers::OneOf(options),
            item: None,
        };
        let adr = self.open_adr(&question, Some(&item), &item.id)?;
        item.needs.push(adr.id.clone());
        let blocked = self.transit(&item, State::Blocked, Actor::Server, note)?;
        let event = Event::new("escalate")
            .with("note", adr.id.as_str())
            .with("rnd", item.rounds);
        self.record(&item, event.with("nd", item.needs.clone()))?;
        Ok(blocked)
    }

    /// The blocked item that `adr` was opened to free.
    pub(super) fn blocked_by(&self, adr: &Item) -> Option<Arc<Item>> {
        let frees =
            |item: &&Arc<Item>| item.state == State::Blocked && item.needs.contains(&adr.id);
        if !adr.is_open_decision() || !adr.is_escalation() {
            return None;
        }
        self.board.open().find(frees).cloned()
    }

    /// Answers an ADR, or the escalation of a blocked item. Returns the items that changed.
    pub fn answer(&mut self, id: &str, choice: &str, consequences: &str) -> Result<Vec<Arc<Item>>> {
        let named = self.board.resolve(id)?;
        let (adr, blocked) = if named.state == State::Blocked {
            let mut needs = named.needs.iter().filter_map(|need| self.board.item(need));
            (
                needs.find(|need| self.blocked_by(need).is_some()),
                Some(named),
            )
        } else if named.is_open_decision() {
            (Some(named.clone()), self.blocked_by(&named))
        } else {
            let cause = match named.kind {
                Kind::Adr if !named.decision.is_empty() => {
                    format!("it is already decided: {}", named.decision)
                }
                kind => format!("this {} {kind} is no open question", named.state),
            };
            return Err(self.refusal("STATE", &named, cause, "`decide op=ls` lists the open ones"));
        };
        let answers = match (&blocked, &adr) {
            (Some(blocked), _) => {
                Answers::OneOf(outcomes(blocked).into_iter().map(str::to_owned).collect())
            }
            (None, adr) => adr.as_deref().map(Answers::of).unwrap_or_default(),
        };
        let choice = answers.accept(choice)?;
        let decided = adr
            .map(|adr| self.decide(&adr, choice, consequences))
            .transpose()?;
        let freed = blocked
            .map(|item| self.unblock(&item, choice, consequences))
            .transpose()?;
        Ok(decided.into_iter().chain(freed).collect())
    }

    fn decide(&mut self, adr: &Item, choice: &str, consequences: &str) -> Result<Arc<Item>> {
        let mut adr = adr.clone();
        adr.decision = choice.to_owned();
        adr.status = "accepted".into();
        adr.body += &format!("\nchoice: {}", one_line(choice));
        if !consequences.trim().is_empty() {
            adr.consequences += &format!("\n{consequences}");
        }
        self.record(&adr, Event::new("decide").with("note", choice))?;
        self.transit(&adr, State::Done, Actor::Caller, "")
    }

    fn unblock(&mut self, item: &Item, choice: &str, consequences: &str) -> Result<Arc<Item>> {
        let outcome = OUTCOMES.iter().find(|(name, _)| *name == choice);
        let to = outcome.map_or(State::Draft, |(_, to)| *to);
        let mut item = item.clone();
        match to {
            State::Draft => (item.rounds, item.retries) = (0, 0),
            State::Active => item.overridden = true,
            _ => {}
        }
        let event = Event::new("decide")
            .with("note", choice)
            .with("to", to.name());
        self.record(&item, event.with("ov", to == State::Active))?;
        let note = match consequences.trim() {
            "" => format!("decided after it was blocked: {choice}"),
            reasons => reasons.to_owned(),
        };
        self.transit(&item, to, Actor::Decision, &note)
    }
}

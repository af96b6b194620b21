//! The records that show the fleet, for `swarm`, `state` and `work op=status`. Nothing here writes.

use rustc_hash::FxHashMap;

use super::{lease, site};
use crate::error::Result;
use crate::swarm::view::{self, Lane};
use crate::swarm::worktree::Worktree;
use crate::swarm::{Coord, Lease, News, Progress, schedule};
use crate::tools::lifecycle::records::item_record;
use crate::tools::lifecycle::{budget, desk};
use crate::tools::{Answer, Call, Record};
use crate::work::needs::Dependencies;
use crate::work::{Board, Item};
use crate::workspace::paths::is_within;

/// How many items of a lane, a path or a list of alerts an overview shows.
pub(super) const PER_LANE: usize = 8;

pub(super) fn news_record(news: News) -> Record {
    let News {
        seq,
        agent,
        event,
        subject,
        text,
    } = news;
    Record::News {
        seq,
        agent,
        event,
        subject,
        text,
    }
}

pub(super) fn worktree_record(board: &Board, worktree: &Worktree) -> Record {
    let root = worktree.root();
    Record::Worktree {
        item: board.short(&worktree.item).to_owned(),
        state: if root.exists() {
            worktree.phase.name()
        } else {
            "missing"
        }
        .to_owned(),
        root: root.display().to_string(),
    }
}

/// `p ITEM AGENT PERCENT running|paused NOTE`
pub(super) fn progress_record(board: &Board, item: &Item, progress: &Progress) -> Record {
    let (percent, pace) = (
        format!("{}%", progress.percent),
        if progress.paused { "paused" } else { "running" },
    );
    Record::other(
        "p",
        [board.short(&item.id), &item.agent, &percent, pace],
        &progress.note,
    )
}

pub(super) fn stale_record(board: &Board, item: &Item, age: u64) -> Record {
    let text = format!(
        "{} has been silent for {age}s; `work op=recover` frees it",
        item.agent
    );
    Record::warning("STALE", board.short(&item.id), text)
}

pub(super) fn or_absent(records: Vec<Record>) -> Vec<Record> {
    if records.is_empty() {
        vec![Record::ok("absent")]
    } else {
        records
    }
}

fn first_of(mut records: Vec<Record>, limit: usize, what: &str) -> Vec<Record> {
    let rest = records.split_off(limit.min(records.len())).len();
    records.extend((rest > 0).then(|| budget::more(rest, what)));
    records
}

/// The items and the live state, read once.
pub(super) struct View {
    board: Board,
    pub coord: Option<Coord>,
    picks: FxHashMap<String, Progress>,
    leases: Vec<Lease>,
    worktrees: Vec<Worktree>,
}

impl View {
    pub fn load(call: &Call) -> Result<Self> {
        let home = site::home(call);
        let coord = Coord::existing(&home)?;
        if let Some((coord, agent)) = coord.as_ref().zip(call.agent()) {
            coord.beat(agent)?;
        }
        Ok(Self {
            board: desk::board(call)?,
            picks: coord
                .as_ref()
                .map(Coord::picks)
                .transpose()?
                .unwrap_or_default(),
            leases: coord.as_ref().map_or(Ok(Vec::new()), Coord::leases)?,
            coord,
            worktrees: Worktree::all(&home.root),
        })
    }

    /// An item, with its progress and what finishing it unlocks.
    fn item(&self, dependencies: &Dependencies, item: &Item) -> Vec<Record> {
        let board = &self.board;
        let mut records = vec![item_record(board, item)];
        if !item.agent.is_empty() {
            records.push(progress_record(
                board,
                item,
                &self.picks.get(&item.id).cloned().unwrap_or_default(),
            ));
        }
        let unlocked: Vec<_> = dependencies
            .unlocked_by(&item.id)
            .into_iter()
            .map(|item| &item.id)
            .collect();
        if item.state.is_pending() && !unlocked.is_empty() {
            records.push(Record::other(
                "unlocks",
                [board.short(&item.id)],
                board.list(&unlocked),
            ));
        }
        records
    }

    /// `lane NAME COUNT`, each followed by up to `limit` of its items within the folder `path`.
    pub fn lanes(&self, path: &str, limit: usize) -> Vec<Record> {
        let dependencies = Dependencies::new(&self.board);
        let mut records = Vec::new();
        for (lane, mut items) in view::lanes(&self.board, &dependencies, &self.picks) {
            items.retain(|item| is_within(&item.dir, path));
            if !items.is_empty() {
                records.push(Record::other(
                    "lane",
                    [lane.name(), &items.len().to_string()],
                    "",
                ));
            }
            for item in items.into_iter().take(limit) {
                records.extend(self.item(&dependencies, item));
                if lane == Lane::Waiting {
                    let obstacles = self.board.list(&dependencies.obstacles(item));
                    records.push(Record::other(
                        "waits",
                        [self.board.short(&item.id)],
                        obstacles,
                    ));
                }
            }
        }
        records
    }

    /// The longest chain of unfinished items, if there is a chain.
    pub fn critical_path(&self) -> Vec<Record> {
        let path =
            Some(Dependencies::new(&self.board).critical_path()).filter(|path| path.len() > 1);
        let records = path
            .into_iter()
            .flatten()
            .map(|item| item_record(&self.board, item));
        first_of(records.collect(), PER_LANE, "items on the path")
    }

    /// The agents under `alive N` and `stale N`. One without a name shows while it holds something.
    pub fn agents(&self, call: &Call) -> Result<Vec<Record>> {
        let Some(coord) = &self.coord else {
            return Ok(Vec::new());
        };
        let (ttl, leases) = (call.workspace().config().swarm.agent_ttl, &self.leases);
        let picked = self.board.open().filter(|item| !item.agent.is_empty());
        let picked: FxHashMap<_, _> = picked.map(|item| (&item.agent, &item.id)).collect();
        let (mut alive, mut stale) = (Vec::new(), Vec::new());
        for agent in coord.agents()? {
            let worktree = self
                .worktrees
                .iter()
                .find(|worktree| worktree.agent == agent.name);
            let leased = leases
                .iter()
                .rfind(|lease| lease.agent == agent.name)
                .map(|lease| &lease.item);
            let item = worktree
                .map(|worktree| &worktree.item)
                .or(picked.get(&agent.name).copied())
                .or(leased);
            if item.is_some() || !agent.name.starts_with(site::UNNAMED) {
                (if agent.age < ttl {
                    &mut alive
                } else {
                    &mut stale
                })
                .push(Record::Agent {
                    item: item.map_or("", |id| self.board.short(id)).to_owned(),
                    worktree: worktree
                        .map(|worktree| worktree.root().display().to_string())
                        .unwrap_or_default(),
                    name: agent.name,
                    age: agent.age,
                });
            }
        }
        let groups = [("alive", alive), ("stale", stale)]
            .into_iter()
            .filter(|(_, agents)| !agents.is_empty());
        Ok(groups
            .flat_map(|(name, agents)| {
                [vec![Record::other(name, [agents.len()], "")], agents].concat()
            })
            .collect())
    }

    pub fn leases(&self) -> Vec<Record> {
        self.leases
            .iter()
            .map(|lease| lease::record(&self.board, lease))
            .collect()
    }

    pub fn worktrees(&self) -> Vec<Record> {
        self.worktrees
            .iter()
            .map(|worktree| worktree_record(&self.board, worktree))
            .collect()
    }

    pub fn alerts(&self, call: &Call) -> Result<Vec<Record>> {
        let (board, ttl) = (&self.board, call.workspace().config().swarm.agent_ttl);
        let mut alerts: Vec<_> = view::alerts(board, &Dependencies::new(board))
            .iter()
            .map(Record::warning_of)
            .collect();
        for (item, _) in schedule::stale_picks(board, self.coord.as_ref(), ttl)? {
            // The limit and not the age, so that the pages of a result still fit a second later.
            alerts.push(stale_record(board, &item, ttl));
        }
        for worktree in self
            .worktrees
            .iter()
            .filter(|worktree| worktree.agent.is_empty())
        {
            let text =
                "its worktree has no agent; `work op=start` goes on in it, and op=abort removes it";
            alerts.push(Record::warning(
                "WORKTREE",
                board.short(&worktree.item),
                text,
            ));
        }
        Ok(first_of(alerts, 2 * PER_LANE, "alerts"))
    }

    /// `tok MODEL in=N out=N reports=N`
    pub fn tokens(&self) -> Vec<Record> {
        let record = |(model, usage): (&str, view::Usage)| {
            let counts = [
                ("in", usage.tokens_in),
                ("out", usage.tokens_out),
                ("reports", usage.reports),
            ];
            let counts = counts.map(|(name, count)| format!("{name}={count}"));
            Record::other(
                "tok",
                [model.replace(' ', "_")].into_iter().chain(counts),
                "",
            )
        };
        view::usage(&self.board).into_iter().map(record).collect()
    }
}

/// This topic's sections of `state`.
pub(super) fn state(call: &Call, path: &str) -> Vec<Record> {
    let mut answer = Answer::default();
    let mut fill = || {
        let view = View::load(call)?;
        answer.section("items", or_absent(view.lanes(path, PER_LANE)));
        answer.section(
            "swarm",
            or_absent([view.agents(call)?, view.leases(), view.worktrees()].concat()),
        );
        answer.section("critical", view.critical_path());
        answer.section("alerts", view.alerts(call)?);
        answer.section("tokens", view.tokens());
        Ok::<_, crate::error::Error>(())
    };
    if let Err(error) = fill() {
        answer.section("swarm", vec![error.into()]);
    }
    answer.records
}

/// One item's standing, or else that of all that the caller holds, with the open worktrees.
pub(super) fn status(call: &Call) -> Result<Answer> {
    let view = View::load(call)?;
    let (board, agent) = (&view.board, site::agent(call));
    let named = desk::named_item(call, board)?;
    let held = board
        .open()
        .filter(|item| Some(&item.agent) == agent.as_ref())
        .cloned();
    let items: Vec<_> = named
        .clone()
        .map_or_else(|| held.collect(), |item| vec![item]);
    let dependencies = Dependencies::new(board);
    let mut answer: Answer = items
        .iter()
        .flat_map(|item| view.item(&dependencies, item))
        .collect();
    for worktree in view
        .worktrees
        .iter()
        .filter(|open| named.as_ref().is_none_or(|item| item.id == open.item))
    {
        answer.push(worktree_record(board, worktree));
    }
    let leases = view
        .leases
        .iter()
        .filter(|lease| items.iter().any(|item| item.id == lease.item));
    answer.extend(leases.map(|lease| lease::record(board, lease)));
    if answer.records.is_empty() {
        answer.push(Record::ok(format_args!(
            "you hold nothing; {} items are ready",
            dependencies.queue().len()
        )));
    }
    Ok(answer)
}

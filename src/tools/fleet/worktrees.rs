//! The worktree operations of `work`: `start`, `submit` and `abort`.

use std::path::Path;
use std::sync::Arc;

use super::work::{report, require_holder, subject};
use super::{queue, siblings, site, views};
use crate::error::{Error, Result};
use crate::swarm::worktree::{Failure, Phase, Submission, Submitted, Worktree};
use crate::swarm::{Coord, schedule};
use crate::tools::lifecycle::desk;
use crate::tools::lifecycle::records::item_record;
use crate::tools::{Answer, Call, Record};
use crate::work::{Board, Item, Kind, Ledger, State, id};
use crate::workspace::disk::Held;
use crate::workspace::journal::Event;

/// How many files a message names.
const NAMED_FILES: usize = 8;

fn some_of(files: &[String]) -> String {
    let more = if files.len() > NAMED_FILES {
        ", …"
    } else {
        ""
    };
    files[..files.len().min(NAMED_FILES)].join(", ") + more
}

pub(super) fn start(call: &Call) -> Result<Answer> {
    let (agent, main) = (site::require_agent(call)?, call.workspace());
    if site::home(call).root != main.root() {
        let remedy = "start from the main checkout, or work here after `work op=pick`";
        return Err(
            Error::refusal("WORKTREE", "this is itself a linked worktree", remedy).about("work"),
        );
    }
    // Whatever git would refuse is refused before an item is taken.
    Worktree::plan(main, &id::mint(Kind::Task))?;
    let admit = |ledger: &Ledger, item: &Item| {
        let mut others = Worktree::all(main.root())
            .into_iter()
            .filter(|open| open.item != item.id);
        others
            .find(|open| open.agent == agent)
            .map_or(Ok(()), |open| {
                let cause = format!(
                    "{agent} already works in the worktree of {}",
                    ledger.board().short(&open.item)
                );
                Err(ledger.refusal(
                    "WORKTREE",
                    item,
                    cause,
                    "submit or abort that one, or use another agent name",
                ))
            })
    };
    let mut taken = match queue::take(call, &agent, admit)? {
        Ok(taken) => taken,
        Err(answer) => return Ok(answer),
    };
    let known = Worktree::of(main.root(), &taken.item.id);
    let mut worktree = known.map_or_else(|| Worktree::plan(main, &taken.item.id), Ok)?;
    let _held = worktree.lock()?;
    if worktree.open(&agent, &|root| site::contexts_at(call, root))? {
        let mut ledger = desk::ledger(call)?;
        ledger.record(&taken.item, Event::new("start"))?;
        desk::commit(call, ledger)?;
    }
    taken
        .records
        .insert(0, views::worktree_record(&taken.board, &worktree));
    taken.answer(call)
}

/// The item that a call is about, with its worktree under lock if it has one.
struct Site {
    agent: String,
    board: Board,
    item: Arc<Item>,
    worktree: Option<(Worktree, Held)>,
}

impl Site {
    fn of(call: &Call) -> Result<Self> {
        let (agent, board) = (site::require_agent(call)?, desk::board(call)?);
        let item = subject(call, &board, &agent)?;
        let lock = |mut worktree: Worktree| worktree.lock().map(|held| (worktree, held));
        let worktree = Worktree::of(call.workspace().root(), &item.id)
            .map(lock)
            .transpose()?;
        let owner = worktree
            .as_ref()
            .map(|(worktree, _)| &worktree.agent)
            .filter(|owner| !owner.is_empty());
        require_holder(call, &board, &item, owner.unwrap_or(&item.agent), &agent)?;
        Ok(Self {
            agent,
            board,
            item,
            worktree,
        })
    }
}

fn no_worktree(board: &Board, item: &Item) -> Error {
    Error::refusal(
        "WORKTREE",
        "it has no worktree",
        "open one with `work op=start`",
    )
    .about(board.short(&item.id))
}

/// Removes a worktree. Says so if its branch stays.
fn close(call: &Call, worktree: Worktree) -> Result<Option<Record>> {
    call.service.close(&worktree.root());
    // Windows keeps a folder for as long as a shell or an editor is in it.
    let kept = worktree.close().map_err(|error| Error {
        remedy: "leave that folder in every program, then make this call again".into(),
        ..error
    })?;
    Ok(kept.map(|branch| {
        Record::warning(
            "BRANCH",
            branch,
            "it holds commits that have not landed, and is kept; `work op=start` goes on from them",
        )
    }))
}

/// Counts a failed gate as a round, so that an agent cannot try for ever.
fn failed_gate(call: &Call, item: &Item, failure: &Failure) -> Result<Answer> {
    let note = format!("`{}` failed: {}", failure.command, failure.status);
    let mut ledger = desk::ledger(call)?;
    let now = ledger.board().resolve(&item.id)?;
    if matches!(now.state, State::Active | State::Done) {
        ledger.count_round(&now, &note)?;
    }
    let refusal = ledger.refusal(
        "GATE",
        item,
        note,
        "fix that in the worktree, then submit again",
    );
    let mut answer = Answer::from(refusal);
    answer.extend(Record::lines(&failure.output));
    answer.append(desk::outcome(&desk::commit(call, ledger)?, [&item.id]));
    Ok(answer)
}

pub(super) fn submit(call: &Call) -> Result<Answer> {
    let Site {
        agent,
        board,
        item,
        worktree,
    } = Site::of(call)?;
    let has_landed = item.state.is_finished()
        && board
            .history(&item.id)
            .iter()
            .any(|event| event.kind() == "submit");
    let finish = |board: &Board, worktree: Option<Worktree>| {
        schedule::let_go(&Coord::open(&site::home(call))?, board, &item.id)?;
        Ok::<_, Error>(
            worktree
                .map(|worktree| close(call, worktree))
                .transpose()?
                .flatten(),
        )
    };
    let (mut worktree, _held) = match worktree {
        Some(open) if open.0.is_usable() => open,
        rest if has_landed
            && rest
                .as_ref()
                .is_none_or(|rest| rest.0.phase == Phase::Closing) =>
        {
            let (worktree, _held) = rest.unzip();
            let records = [item_record(&board, &item), Record::ok("it has landed")];
            return Ok(records
                .into_iter()
                .chain(finish(&board, worktree)?)
                .collect());
        }
        _ => return Err(no_worktree(&board, &item)),
    };
    let submission = Submission {
        main: call.workspace(),
        agent: &agent,
        item: &item,
        report: &report(call),
        contexts: &|root: &Path| site::contexts_at(call, root),
    };
    match submission.run(&mut worktree)? {
        Submitted::Failed(failure) => failed_gate(call, &item, &failure),
        Submitted::Conflict(files) => {
            let remedy = "settle it in the worktree (one without markers by `git add` or `git rm`), then submit again";
            let records = files.iter().map(|file| {
                Error::refusal("CONFLICT", "both sides changed it", remedy)
                    .about(file)
                    .into()
            });
            Ok(records
                .chain([views::worktree_record(&board, &worktree)])
                .collect::<Answer>()
                .failed_if(true))
        }
        Submitted::Landed {
            commit,
            mut receipt,
            left_over,
        } => {
            siblings::announce(call, &mut receipt);
            let mut answer = desk::outcome(&receipt, [&item.id]);
            answer.push(Record::ok(format_args!("landed {commit:.12}")));
            if left_over.is_empty() {
                // The work has landed, and a failure to tidy up must not hide that.
                let closed = finish(&receipt.board, Some(worktree));
                answer.extend(closed.unwrap_or_else(|error| Some(Record::warning_of(&error))));
            } else {
                let text = format!(
                    "it is kept, since {} changed after the commit; submit again, or abort with force=true",
                    some_of(&left_over)
                );
                answer.push(Record::warning("WORKTREE", worktree.root().display(), text));
            }
            answer.section("unlocks", queue::unlocked(&receipt.board, &item.id));
            Ok(answer)
        }
    }
}

pub(super) fn abort(call: &Call) -> Result<Answer> {
    let Site {
        board,
        item,
        worktree,
        ..
    } = Site::of(call)?;
    let kept_branch = match worktree {
        None if item.agent.is_empty() => return Err(no_worktree(&board, &item)),
        None => None,
        Some((mut worktree, _held)) => {
            if !call.args.flag("force") {
                let contexts = |root: &Path| site::contexts_at(call, root);
                worktree.repair(&contexts)?;
                let unsaved = worktree.unsaved(&contexts)?;
                if !unsaved.is_empty() {
                    let cause = format!("its worktree has uncommitted work: {}", some_of(&unsaved));
                    let remedy =
                        "submit it, keep it with `work op=release`, or discard it with force=true";
                    return Err(
                        Error::refusal("WORKTREE", cause, remedy).about(board.short(&item.id))
                    );
                }
            }
            close(call, worktree)?
        }
    };
    let (report, mut ledger) = (report(call), desk::ledger(call)?);
    if ledger.board().state(&item.id) == Some(State::Active) {
        ledger.requeue(&item.id, false, report.note)?;
    }
    schedule::let_go(&Coord::open(&site::home(call))?, ledger.board(), &item.id)?;
    report.record(&mut ledger, &item)?;
    ledger.record(&item, Event::new("abort"))?;
    let mut answer = desk::outcome(&desk::commit(call, ledger)?, [&item.id]);
    answer.extend(kept_branch);
    Ok(answer)
}

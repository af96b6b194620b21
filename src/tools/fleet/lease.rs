//! The `lease` tool: claims on paths, nodes and items.

use super::site;
use crate::error::{Error, Result};
use crate::graph::{Lookup, Symbol};
use crate::swarm::{Coord, Lease, News, Scope};
use crate::tools::lifecycle::desk;
use crate::tools::lifecycle::targets::{self, Target};
use crate::tools::{Access, Answer, Call, Param, Record, Tool};
use crate::work::{Board, Item, id, target};

pub(super) const TOOL: Tool = Tool {
    name: "lease",
    description: "Claim paths, nodes or an item with its targets. A conflict names the holder.",
    params: &[
        Param::choice("op", &["claim", "release", "ls"], "")
            .required()
            .positional(),
        Param::list("paths", "").positional(),
        Param::text("item", ""),
        Param::number("ttl", "seconds"),
    ],
    access: Access::Mixed,
    destructive: false,
    paged: false,
    run,
};

/// How far from a claim another agent's lease is worth a warning.
const NEAR_DEPTH: usize = 3;
/// How many files of a leased folder are followed for that.
const MAX_FILES: usize = 200;

/// What a stored target covers.
fn scope_of(call: &Call, name: &str) -> Result<Vec<Scope>> {
    if !target::is_node(name) {
        return Ok(vec![Scope::Path(target::path_of(name).to_owned())]);
    }
    let node = |symbol: Symbol| Scope::Node {
        id: symbol.id,
        file: Some(symbol.file),
    };
    Ok(match call.graph()?.lookup(name) {
        Lookup::One(symbol) => vec![node(symbol)],
        Lookup::Many(twins) => twins.into_iter().map(node).collect(),
        Lookup::None => vec![Scope::Node {
            id: name.to_owned(),
            file: None,
        }],
    })
}

/// What the targets of `item` cover.
pub(super) fn scopes_of(call: &Call, item: &Item) -> Result<Vec<Scope>> {
    let scopes = item.targets.iter().map(|name| scope_of(call, name));
    Ok(scopes.collect::<Result<Vec<_>>>()?.concat())
}

pub(super) fn record(board: &Board, lease: &Lease) -> Record {
    Record::Lease {
        path: board.short(lease.scope.key()).to_owned(),
        agent: lease.agent.clone(),
        item: board.short(&lease.item).to_owned(),
        left: lease.left,
    }
}

fn holder(board: &Board, lease: &Lease) -> String {
    match board.short(&lease.item) {
        "" => lease.agent.clone(),
        item => format!("{} for {item}", lease.agent),
    }
}

pub(super) fn conflict(board: &Board, lease: &Lease) -> Error {
    let cause = format!("held by {}, {}s left", holder(board, lease), lease.left);
    Error::refusal("LEASE", cause, "take other work meanwhile")
        .about(board.short(lease.scope.key()))
}

pub(super) fn conflicts(board: &Board, leases: &[Lease]) -> Answer {
    let records: Answer = leases
        .iter()
        .map(|lease| conflict(board, lease).into())
        .collect();
    records.failed_if(true)
}

/// The leases that `agent` just took, and a warning for each of another's within their radius.
pub(super) fn granted(
    call: &Call,
    board: &Board,
    coord: &Coord,
    agent: &str,
    scopes: &[Scope],
) -> Result<Vec<Record>> {
    let (own, mut others): (Vec<_>, Vec<_>) = coord
        .leases()?
        .into_iter()
        .partition(|lease| lease.agent == agent);
    let mut records: Vec<_> = own
        .iter()
        .filter(|lease| scopes.contains(&lease.scope))
        .map(|lease| record(board, lease))
        .collect();
    records.extend(site::fleeting_name(call, agent));
    others.retain(|lease| !matches!(lease.scope, Scope::Item(_)));
    let mut code = Vec::new();
    for scope in scopes.iter().filter(|_| !others.is_empty()) {
        match scope {
            Scope::Path(path) => code.extend(
                call.graph()?
                    .files_within(path)
                    .take(MAX_FILES)
                    .map(str::to_owned),
            ),
            Scope::Node { id, .. } => code.push(id.clone()),
            Scope::Item(_) => {}
        }
    }
    if code.is_empty() {
        return Ok(records);
    }
    let radius = targets::impact(call, &code, NEAR_DEPTH)?.reach.radius;
    for lease in others {
        if let Some(symbol) = radius
            .iter()
            .find(|symbol| target::covers(lease.scope.key(), &symbol.id, &symbol.file))
        {
            let text = format!(
                "{} is within the impact radius of this claim, and held by {}",
                symbol.id,
                holder(board, &lease)
            );
            records.push(Record::warning("NEAR", lease.scope.key(), text));
        }
    }
    Ok(records)
}

/// What `paths` names, which may be items too.
fn named_scopes(call: &Call, board: &Board) -> Result<Vec<Scope>> {
    let scope = |given: &str| match board.matching(given)[..] {
        [item] if id::is_prefix(given) => Ok(vec![Scope::Item(item.to_owned())]),
        _ => scope_of(call, &Target::resolve(call, given)?.name),
    };
    let scopes = call.args.list("paths").into_iter().map(scope);
    Ok(scopes.collect::<Result<Vec<_>>>()?.concat())
}

fn claim(call: &Call, board: &Board, item: Option<&Item>) -> Result<Answer> {
    let agent = site::require_agent(call)?;
    let mut scopes = named_scopes(call, board)?;
    match item {
        Some(item) if scopes.is_empty() => scopes = scopes_of(call, item)?,
        None if scopes.is_empty() => {
            return Err(Error::argument(
                "paths",
                "nothing to claim",
                "give paths, nodes or an `item`",
            ));
        }
        _ => {}
    }
    scopes.extend(item.map(|item| Scope::Item(item.id.clone())));
    let ttl = call.args.number("ttl").filter(|ttl| *ttl > 0);
    let ttl = ttl.map_or(call.workspace().config().swarm.lease_ttl, |ttl| ttl as u64);
    let coord = Coord::open(&site::home(call))?;
    let barring = coord.claim(&agent, item.map_or("", |item| &item.id), &scopes, ttl)?;
    if !barring.is_empty() {
        return Ok(conflicts(board, &barring));
    }
    let keys: Vec<_> = scopes
        .iter()
        .map(|scope| board.short(scope.key()))
        .collect();
    coord.publish(&agent, &[News::new("claim", keys[0], &keys[1..].join(" "))])?;
    Ok(granted(call, board, &coord, &agent, &scopes)?.into())
}

/// Ends the caller's leases on `paths` and for `item`; with neither, all of them.
fn release(call: &Call, board: &Board, item: Option<&Item>) -> Result<Answer> {
    let (agent, scopes) = (site::require_agent(call)?, named_scopes(call, board)?);
    let coord = Coord::open(&site::home(call))?;
    let is_named = |lease: &Lease| match item {
        _ if !scopes.is_empty() => scopes.iter().any(|scope| scope.contains(&lease.scope)),
        Some(item) => lease.item == item.id || lease.scope.key() == item.id,
        None => lease.agent == agent,
    };
    let named = coord.leases()?.into_iter().filter(is_named);
    let (own, others): (Vec<_>, Vec<_>) = named.partition(|lease| lease.agent == agent);
    if own.is_empty() && !others.is_empty() {
        return Ok(conflicts(board, &others));
    }
    own.iter().try_for_each(|lease| coord.release(lease))?;
    Ok(Record::ok(format_args!("released {}", own.len())).into())
}

fn run(call: &Call) -> Result<Answer> {
    if call.args.list("paths").into_iter().any(target::is_node) {
        desk::will_need_graph(call)?;
    }
    let board = desk::board(call)?;
    let item = desk::named_item(call, &board)?;
    let op = call.args.require("op")?;
    if op != "ls" {
        call.require_writable()?;
    }
    match op {
        "claim" => claim(call, &board, item.as_deref()),
        "release" => release(call, &board, item.as_deref()),
        _ => {
            let leases = Coord::leases_at(&site::home(call))?;
            let answer: Answer = leases.iter().map(|lease| record(&board, lease)).collect();
            Ok(if answer.records.is_empty() {
                Record::ok("no leases").into()
            } else {
                answer
            })
        }
    }
}

//! Symbols, files and folders: what `find` and `get` say about code.

mod caveats;
mod folder;
mod impact;
mod layout;
mod show;
mod targets;

pub use impact::{Impact, impact, impact_of};
pub use layout::{edge_record, node_record, shortened};

use super::{Answer, Call, Record, Search, Topic};
use crate::error::{Error, Result};
use crate::graph::{self, Direction, NodeKind, Query, Sort};

const INSTRUCTIONS: &str = "\
One symbol graph across languages (cgo, CUDA, Metal, assembly, FFI), always fresh. Before changing \
code: find q=NAME, then get id=ID depth=2 for callers, callees and rules; to=kernel for chains; \
id=diff:HEAD for your changes.
A record per line: n node, e edge (~ guessed), hub busy node not followed, ? unresolved sites that \
may be callers, r rule, ! finding, nf not found. budget is in tokens; pass a cur token back as cur \
for more.";

/// Symbols, files and folders.
pub struct Code;

/// The `dir` argument of `get`.
pub fn direction(call: &Call) -> Direction {
    match call.args.text("dir") {
        Some("in") => Direction::In,
        Some("out") => Direction::Out,
        _ => Direction::Both,
    }
}

impl Topic for Code {
    fn get(&self, call: &Call, ids: &[&str]) -> Result<Answer> {
        show::answer(call, ids)
    }

    fn find(&self, call: &Call, search: &Search) -> Result<Vec<Record>> {
        let kind = search.kind.map(graph::kind_named);
        // Cards have kinds of their own.
        if !search.covers("code") || kind == Some(None) && search.scope != "code" {
            return Ok(Vec::new());
        }
        if kind == Some(None) {
            let kinds = NodeKind::ALL.map(NodeKind::as_str).join(", ");
            return Err(Error::argument(
                "kind",
                "no such kind of symbol",
                format!("use {kinds}"),
            ));
        }
        let graph = call.graph()?;
        let query = Query {
            text: search.query,
            limit: search.limit,
            sort: Sort {
                kind: kind.flatten(),
                tag: search
                    .lang
                    .map(|word| targets::tag(graph, word))
                    .transpose()?,
            },
            path: &search.path,
            focus: search
                .focus
                .map(|id| targets::one(call, id))
                .transpose()?
                .map(|focus| focus.node),
        };
        let mut records: Vec<Record> = graph
            .search(&query)
            .into_iter()
            .map(|node| layout::brief(call, &graph.symbol(node)))
            .collect();
        if records.is_empty() {
            records.extend(caveats::unresolved(graph, search.query));
            records.extend(caveats::skipped(graph, &search.path));
        }
        Ok(records)
    }

    fn instructions(&self) -> &'static str {
        INSTRUCTIONS
    }
}

//! Document and workspace symbols, and the call hierarchy.

use lsp_types::{
    CallHierarchyIncomingCall, CallHierarchyIncomingCallsParams, CallHierarchyItem,
    CallHierarchyOutgoingCall, CallHierarchyOutgoingCallsParams, CallHierarchyPrepareParams,
    DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, Range, SymbolInformation,
    SymbolKind, WorkspaceSymbolParams, WorkspaceSymbolResponse,
};
use rustc_hash::FxHashMap;

use super::reach::is_at_border;
use super::view::{Moment, View};
use crate::error::Result;
use crate::graph::{Direction, Lookup, Node, NodeId, NodeKind, Query, is_callable};
use crate::index::DefFlags;

/// How many matches a search gives, and how many are sifted for those at a border.
const MATCHES: usize = 100;
const SIFTED: usize = 1000;
/// Symbols nest no deeper than this, as JSON readers have their limits.
const NESTING: usize = 16;

fn kind(node: &Node) -> SymbolKind {
    match node.kind {
        NodeKind::Kernel | NodeKind::Function | NodeKind::Macro => SymbolKind::FUNCTION,
        NodeKind::Method => SymbolKind::METHOD,
        NodeKind::Type if node.flags.contains(DefFlags::INTERFACE) => SymbolKind::INTERFACE,
        NodeKind::Type if node.flags.contains(DefFlags::ENUM) => SymbolKind::ENUM,
        NodeKind::Type => SymbolKind::CLASS,
        NodeKind::Field => SymbolKind::FIELD,
        NodeKind::Variable => SymbolKind::VARIABLE,
        NodeKind::Constant => SymbolKind::CONSTANT,
        NodeKind::File => SymbolKind::FILE,
    }
}

/// Editors refuse a symbol without a name.
fn is_listed(view: &View, node: &Node) -> bool {
    node.kind != NodeKind::File
        && !node.name.trim().is_empty()
        && (!view.cross_only() || is_at_border(&view.graph, node.id))
}

#[expect(deprecated, reason = "the protocol's type still has the field")]
fn information(view: &View, node: &Node) -> Result<SymbolInformation> {
    Ok(SymbolInformation {
        name: node.name.into(),
        kind: kind(node),
        tags: None,
        deprecated: None,
        location: view.location(node.id)?,
        container_name: Some(node.owner.to_owned()).filter(|owner| !owner.is_empty()),
    })
}

/// The symbols in source order, each within the one whose lines hold it.
#[expect(deprecated, reason = "the protocol's type still has the field")]
fn nested(view: &View, nodes: &[Node]) -> Vec<DocumentSymbol> {
    let (mut top, mut open) = (Vec::new(), Vec::<DocumentSymbol>::new());
    let mut close_for = |open: &mut Vec<DocumentSymbol>, next: Option<Range>| {
        let holds = |outer: Range| {
            next.is_some_and(|next| {
                outer != next && outer.start <= next.start && next.end <= outer.end
            })
        };
        loop {
            let is_full = open.len() == NESTING;
            let Some(done) = open.pop_if(|last| is_full || !holds(last.range)) else {
                break;
            };
            match open.last_mut() {
                Some(parent) => parent.children.get_or_insert_default().push(done),
                None => top.push(done),
            }
        }
    };
    for node in nodes {
        let (selection_range, range) = view.ranges(node);
        close_for(&mut open, Some(range));
        open.push(DocumentSymbol {
            name: node.name.into(),
            detail: Some(node.signature.into()),
            kind: kind(node),
            tags: None,
            deprecated: None,
            range,
            selection_range,
            children: None,
        });
    }
    close_for(&mut open, None);
    top
}

pub(super) fn in_document(
    moment: &Moment,
    params: &DocumentSymbolParams,
) -> Result<Option<DocumentSymbolResponse>> {
    let capability = "/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport";
    moment.in_file(&params.text_document.uri, |view, file| {
        let nodes = view.graph.nodes_in(file);
        let nodes: Vec<Node> = nodes.filter(|node| is_listed(view, node)).collect();
        Ok(Some(if moment.server.peer.supports(capability) {
            DocumentSymbolResponse::Nested(nested(view, &nodes))
        } else {
            let flat = nodes.iter().map(|node| information(view, node));
            DocumentSymbolResponse::Flat(flat.collect::<Result<_>>()?)
        }))
    })
}

pub(super) fn in_workspace(
    moment: &Moment,
    params: &WorkspaceSymbolParams,
) -> Result<Option<WorkspaceSymbolResponse>> {
    let text = params.query.trim();
    let mut symbols = Vec::new();
    for folder in 0..moment.server.folders.len() {
        let view = moment.view(folder)?;
        let graph = &view.graph;
        let limit = if view.cross_only() { SIFTED } else { MATCHES };
        // A picker opens with no text, and ranking every symbol for that would make it wait.
        let found: Vec<NodeId> = if text.is_empty() {
            let nodes = graph.files().flat_map(|(file, _)| graph.nodes_in(file));
            nodes.map(|node| node.id).take(limit).collect()
        } else {
            graph.search(&Query {
                text,
                limit,
                ..Query::default()
            })
        };
        let nodes = found.into_iter().map(|node| graph.node(node));
        for node in nodes.filter(|node| is_listed(&view, node)).take(MATCHES) {
            symbols.push(information(&view, &node)?);
        }
    }
    Ok(Some(WorkspaceSymbolResponse::Flat(symbols)))
}

fn item(view: &View, node: NodeId) -> Result<CallHierarchyItem> {
    let (id, node) = (view.graph.id(node), view.graph.node(node));
    let (selection_range, range) = view.ranges(&node);
    Ok(CallHierarchyItem {
        name: node.name.into(),
        kind: kind(&node),
        tags: None,
        detail: Some(id.clone()),
        uri: view.uri(&node.file.path)?,
        range,
        selection_range,
        data: Some(id.into()),
    })
}

pub(super) fn prepare_hierarchy(
    moment: &Moment,
    params: &CallHierarchyPrepareParams,
) -> Result<Option<Vec<CallHierarchyItem>>> {
    moment.at(&params.text_document_position_params, |view, cursor| {
        let nodes = cursor.subjects().into_iter().map(|id| view.graph.node(id));
        let called = nodes.filter(|node| {
            (is_callable(node.kind) || node.slot || node.kind == NodeKind::Macro)
                && is_listed(view, node)
        });
        let items = called.map(|node| item(view, node.id));
        Ok(Some(items.collect::<Result<Vec<_>>>()?).filter(|items| !items.is_empty()))
    })
}

/// The callers or callees of an item, each with the sites in the caller's file.
fn calls<T>(
    moment: &Moment,
    of: &CallHierarchyItem,
    way: Direction,
    call: fn(CallHierarchyItem, Vec<Range>) -> T,
) -> Result<Option<Vec<T>>> {
    moment.in_file(&of.uri, |view, _| {
        let graph = &view.graph;
        let id = of.data.as_ref().and_then(|data| data.as_str());
        let Some(Lookup::One(symbol)) = id.map(|id| graph.lookup(id)) else {
            return Ok(None);
        };
        let edges = graph.edges(symbol.node, way);
        let (mut order, mut sites) = (Vec::new(), FxHashMap::<NodeId, Vec<Range>>::default());
        for edge in edges.iter().filter(|e| graph.is_flow(e) && view.serves(e)) {
            let ranges = sites.entry(way.far(edge)).or_insert_with(|| {
                order.push(way.far(edge));
                Vec::new()
            });
            let site = view
                .site_location(edge)
                .filter(|_| edge.file == edge.source.file);
            ranges.push(site.unwrap_or_else(|| view.location(edge.source))?.range);
        }
        let each = |far| {
            Ok(call(
                item(view, far)?,
                sites.remove(&far).unwrap_or_default(),
            ))
        };
        order.into_iter().map(each).collect::<Result<_>>().map(Some)
    })
}

pub(super) fn incoming_calls(
    moment: &Moment,
    params: &CallHierarchyIncomingCallsParams,
) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
    calls(moment, &params.item, Direction::In, |from, from_ranges| {
        CallHierarchyIncomingCall { from, from_ranges }
    })
}

pub(super) fn outgoing_calls(
    moment: &Moment,
    params: &CallHierarchyOutgoingCallsParams,
) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
    calls(moment, &params.item, Direction::Out, |to, from_ranges| {
        CallHierarchyOutgoingCall { to, from_ranges }
    })
}

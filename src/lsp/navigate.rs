//! Definition, declaration, implementation and references.

use lsp_types::{GotoDefinitionParams, GotoDefinitionResponse, Location, ReferenceParams};

use super::cursor::{Cursor, distinct};
use super::reach::{bodies, stubs};
use super::view::{Moment, View};
use crate::error::Result;
use crate::graph::{EdgeKind, NodeId};
use crate::index::FileId;

type Jump = Result<Option<GotoDefinitionResponse>>;

/// Each location once, or nothing.
fn listed(locations: impl IntoIterator<Item = Result<Location>>) -> Result<Option<Vec<Location>>> {
    let mut locations = locations.into_iter().collect::<Result<Vec<_>>>()?;
    let mut seen = rustc_hash::FxHashSet::default();
    locations.retain(|each| {
        let start = each.range.start;
        seen.insert((each.uri.as_str().to_owned(), start.line, start.character))
    });
    Ok(Some(locations).filter(|locations| !locations.is_empty()))
}

fn jump(locations: impl IntoIterator<Item = Result<Location>>) -> Jump {
    Ok(listed(locations)?.map(GotoDefinitionResponse::Array))
}

/// Whether a place in `file` is the server's to give to someone whose cursor is here.
fn is_served(view: &View, cursor: &Cursor, file: FileId) -> bool {
    let language = |file| view.graph.file(file).language;
    !view.cross_only() || !view.graph.are_akin(language(cursor.file), language(file))
}

pub(super) fn definition(moment: &Moment, params: &GotoDefinitionParams) -> Jump {
    moment.at(&params.text_document_position_params, |view, cursor| {
        let mut nodes = Vec::new();
        for edge in &cursor.edges {
            // A stub is passed over as a prototype is.
            let before = nodes.len();
            nodes.extend(bodies(&view.graph, edge.target).map(|body| body.target));
            if nodes.len() == before && view.serves(edge) {
                nodes.push(edge.target);
            }
        }
        if cursor.edges.is_empty() {
            nodes = cursor.subjects();
            nodes.retain(|node| is_served(view, cursor, node.file));
        }
        jump(distinct(nodes).into_iter().map(|node| view.location(node)))
    })
}

/// The prototypes and stubs of a node, each with its file.
fn announcements(view: &View, node: NodeId) -> Vec<(FileId, Result<Location>)> {
    let graph = &view.graph;
    let prototypes = graph.prototypes(node);
    let prototypes = prototypes.map(|each| (each.file, view.prototype_location(each)));
    let stubs = stubs(graph, node).map(|edge| (edge.file, view.location(edge.source)));
    prototypes.chain(stubs).collect()
}

pub(super) fn declaration(moment: &Moment, params: &GotoDefinitionParams) -> Jump {
    moment.at(&params.text_document_position_params, |view, cursor| {
        let places = cursor.subjects().into_iter().flat_map(|node| {
            let mut places = announcements(view, node);
            if places.is_empty() {
                places.push((node.file, view.location(node)));
            }
            places
        });
        let served = places.filter(|(file, _)| is_served(view, cursor, *file));
        jump(served.map(|(_, location)| location))
    })
}

pub(super) fn implementation(moment: &Moment, params: &GotoDefinitionParams) -> Jump {
    moment.at(&params.text_document_position_params, |view, cursor| {
        let graph = &view.graph;
        let edges = cursor.subjects().into_iter().flat_map(|node| {
            let fillers = graph.edges_out(node).filter(|e| e.kind == EdgeKind::Impl);
            fillers.chain(bodies(graph, node))
        });
        let served = edges.filter(|edge| view.serves(edge));
        jump(served.map(|edge| view.location(edge.target)))
    })
}

pub(super) fn references(
    moment: &Moment,
    params: &ReferenceParams,
) -> Result<Option<Vec<Location>>> {
    moment.at(&params.text_document_position, |view, cursor| {
        let graph = &view.graph;
        let mut locations = Vec::new();
        for node in cursor.subjects() {
            if params.context.include_declaration {
                let own = (node.file, view.location(node));
                let far = bodies(graph, node).map(|e| (e.target.file, view.location(e.target)));
                let places = [own]
                    .into_iter()
                    .chain(far)
                    .chain(announcements(view, node));
                let served = places.filter(|(file, _)| is_served(view, cursor, *file));
                locations.extend(served.map(|(_, location)| location));
            }
            // Whoever calls a stub means its body.
            let through_stubs = stubs(graph, node).flat_map(|stub| graph.edges_in(stub.source));
            let edges = graph.edges_in(node).chain(through_stubs);
            let served = edges.filter(|e| view.serves(e) || is_served(view, cursor, e.file));
            locations.extend(served.filter_map(|edge| view.site_location(&edge)));
            let own = graph.node(node);
            if own.declared_only {
                let sites = graph.unresolved(own.name);
                let served = sites.filter(|&(file, _)| is_served(view, cursor, file));
                locations.extend(served.map(|(file, at)| view.name_location(file, at, own.name)));
            }
        }
        listed(locations)
    })
}

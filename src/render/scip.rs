//! The whole graph as a SCIP index.

use std::io::{self, Write};

use protobuf::{Enum, Message, MessageField};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use scip::types::descriptor::Suffix;
use scip::types::occurrence::Typed_range;
use scip::types::symbol_information::Kind;
use scip::types::{
    Descriptor, Document, Index, Language, Metadata, Occurrence, Package, PositionEncoding,
    Relationship, Signature, SingleLineRange, Symbol, SymbolInformation, SymbolRole, TextEncoding,
    ToolInfo,
};

use super::name_span;
use crate::graph::{EdgeKind, Graph, Node, NodeId, NodeKind, id};
use crate::index::{FileId, Position, Via};
use crate::rules::Source;
use crate::workspace::Workspace;

/// How many documents are held in memory at once.
const BATCH: usize = 256;

fn kinds(kind: NodeKind) -> (Kind, Suffix) {
    match kind {
        NodeKind::Kernel | NodeKind::Function => (Kind::Function, Suffix::Method),
        NodeKind::Method => (Kind::Method, Suffix::Method),
        NodeKind::Type => (Kind::Type, Suffix::Type),
        NodeKind::Field => (Kind::Field, Suffix::Term),
        NodeKind::Variable => (Kind::Variable, Suffix::Term),
        NodeKind::Constant => (Kind::Constant, Suffix::Term),
        NodeKind::Macro => (Kind::Macro, Suffix::Macro),
        NodeKind::File => (Kind::File, Suffix::Namespace),
    }
}

/// The node's ID as a symbol: its tag, what tells it from its twins, its owners and its name.
fn symbol(graph: &Graph, package: &str, node: &Node) -> String {
    let descriptor = |name: &str, suffix: Suffix| Descriptor {
        name: name.into(),
        suffix: suffix.into(),
        ..Descriptor::default()
    };
    let id = graph.id(node.id);
    let parts = id::split(&id);
    let scopes = match node.kind {
        NodeKind::File => vec!["file"],
        _ => {
            let twin = id
                .get(parts.tag.len() + 1 + parts.name.len()..)
                .unwrap_or("");
            [node.tag, twin]
                .into_iter()
                .chain(node.owner.split('.'))
                .collect()
        }
    };
    let scopes = scopes.into_iter().filter(|name| !name.is_empty());
    let name = if node.name.is_empty() { "_" } else { node.name };
    scip::symbol::format_symbol(Symbol {
        scheme: "spectackle".into(),
        package: MessageField::some(Package {
            name: package.into(),
            ..Package::default()
        }),
        descriptors: scopes
            .map(|name| descriptor(name, Suffix::Namespace))
            .chain([descriptor(name, kinds(node.kind).1)])
            .collect(),
        ..Symbol::default()
    })
}

struct Export<'a> {
    workspace: &'a Workspace,
    graph: &'a Graph,
    symbols: FxHashMap<NodeId, String>,
    /// The slots and stubs that each function is a body of.
    implemented: FxHashMap<NodeId, Vec<NodeId>>,
}

impl Export<'_> {
    fn information(&self, node: &Node, language: &str) -> SymbolInformation {
        let relationship = |slot: &NodeId| Relationship {
            symbol: self.symbols[slot].clone(),
            is_implementation: true,
            ..Relationship::default()
        };
        let slots = self.implemented.get(&node.id).into_iter().flatten();
        SymbolInformation {
            symbol: self.symbols[&node.id].clone(),
            kind: kinds(node.kind).0.into(),
            display_name: node.name.into(),
            relationships: slots.map(relationship).collect(),
            signature_documentation: MessageField::some(Signature {
                language: language.into(),
                text: format!("{} {}", node.name, node.signature)
                    .trim_end()
                    .into(),
                ..Signature::default()
            }),
            ..SymbolInformation::default()
        }
    }

    fn document(&self, id: FileId) -> io::Result<Document> {
        let (graph, file) = (self.graph, self.graph.file(id));
        let bytes = self.workspace.read(&file.path).map_err(io::Error::other)?;
        let source = Source::new(bytes.unwrap_or_default());
        let standing = [
            (file.is_test, SymbolRole::Test),
            (file.is_generated, SymbolRole::Generated),
        ];
        let standing: i32 = standing
            .iter()
            .filter(|is| is.0)
            .map(|is| is.1 as i32)
            .sum();
        let occurrence = |node: NodeId, at: Position, name: Option<&str>, role: SymbolRole| {
            let text = source.lines(at.line, at.line);
            let span = name.map_or(0..0, |name| {
                name_span(text.trim_ascii_end(), at.column, name)
            });
            let (line, start, end) = (
                at.line.max(1) as i32 - 1,
                span.start as i32,
                span.end as i32,
            );
            // Both forms, since readers that are in use know only the first.
            Occurrence {
                range: vec![line, start, end],
                typed_range: Some(Typed_range::SingleLineRange(SingleLineRange {
                    line,
                    start_character: start,
                    end_character: end,
                    ..SingleLineRange::default()
                })),
                symbol: self.symbols[&node].clone(),
                symbol_roles: role as i32 | standing,
                ..Occurrence::default()
            }
        };
        let definitions = graph.nodes_in(id).map(|node| {
            let name = (node.kind != NodeKind::File).then_some(node.name);
            let role = match node.declared_only {
                true => SymbolRole::ForwardDefinition,
                false => SymbolRole::Definition,
            };
            occurrence(node.id, node.at, name, role)
        });
        let prototypes = graph.prototypes_in(id).map(|each| {
            let name = Some(graph.node(each.node).name);
            occurrence(each.node, each.at, name, SymbolRole::ForwardDefinition)
        });
        let references = graph.edges_at(id).filter_map(|edge| {
            let role = match edge.via {
                Via::Import(_) => SymbolRole::Import,
                _ => SymbolRole::UnspecifiedSymbolRole,
            };
            let site = graph.site(&edge)?;
            Some(occurrence(edge.target, site.at, Some(site.spelling), role))
        });
        let mut occurrences: Vec<_> = definitions.chain(prototypes).chain(references).collect();
        occurrences.sort_by(|a, b| (&a.range, &a.symbol).cmp(&(&b.range, &b.symbol)));
        occurrences.dedup_by(|a, b| (&a.range, &a.symbol) == (&b.range, &b.symbol));

        let own = &graph.languages().get(file.language).name;
        let mut known = Language::VALUES
            .iter()
            .map(|language| format!("{language:?}"));
        let language = known
            .find(|name| name.eq_ignore_ascii_case(own))
            .unwrap_or(own.clone());
        Ok(Document {
            symbols: graph
                .nodes_in(id)
                .map(|node| self.information(&node, &language))
                .collect(),
            language,
            relative_path: file.path.clone(),
            occurrences,
            position_encoding: PositionEncoding::UTF8CodeUnitOffsetFromLineStart.into(),
            ..Document::default()
        })
    }
}

/// Writes the index piece by piece: messages that follow each other read as one.
pub fn write_scip(workspace: &Workspace, graph: &Graph, out: &mut dyn Write) -> io::Result<()> {
    let root = workspace.root();
    let package = root
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .replace(' ', "_");
    let files: Vec<FileId> = graph.files().map(|(file, _)| file).collect();
    let nodes = files.par_iter().flat_map_iter(|&file| graph.nodes_in(file));
    let mut export = Export {
        workspace,
        graph,
        symbols: nodes
            .map(|node| (node.id, symbol(graph, &package, &node)))
            .collect(),
        implemented: FxHashMap::default(),
    };
    for edge in files.iter().flat_map(|&file| graph.edges_at(file)) {
        if edge.kind == EdgeKind::Impl || super::is_from_stub(&edge) {
            let slots = export.implemented.entry(edge.target).or_default();
            if !slots.contains(&edge.source) {
                slots.push(edge.source);
            }
        }
    }
    let metadata = Metadata {
        tool_info: MessageField::some(ToolInfo {
            name: "spectackle".into(),
            version: env!("CARGO_PKG_VERSION").into(),
            ..ToolInfo::default()
        }),
        project_root: url::Url::from_file_path(root)
            .map(String::from)
            .unwrap_or_default(),
        text_document_encoding: TextEncoding::UTF8.into(),
        ..Metadata::default()
    };
    let head = Index {
        metadata: MessageField::some(metadata),
        ..Index::default()
    };
    out.write_all(&head.write_to_bytes()?)?;
    for batch in files.chunks(BATCH) {
        let piece = |&file: &FileId| {
            let piece = Index {
                documents: vec![export.document(file)?],
                ..Index::default()
            };
            Ok(piece.write_to_bytes()?)
        };
        let pieces: Vec<Vec<u8>> = batch.par_iter().map(piece).collect::<io::Result<_>>()?;
        pieces.iter().try_for_each(|bytes| out.write_all(bytes))?;
    }
    Ok(())
}

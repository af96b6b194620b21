//! Runs tree-sitter within limits, and copies its tree out in one walk.

mod arena;
mod tree;

pub(crate) use tree::{NodeId, SyntaxTree};

use crate::prepare::Abridged;
use std::ops::{ControlFlow, Range};
use tree::Node;
use tree_sitter::{ParseOptions, ParseState, Parser, TreeCursor};

/// The work limit counts the parser's progress reports, one in a hundred steps, and so does not
/// depend on the machine. Ordinary code takes under one step a byte.
const STEPS_PER_BYTE: usize = 20;
const STEPS_PER_REPORT: usize = 100;
const FREE_REPORTS: usize = 2_000;
/// One step of error recovery can rebuild the whole stack, which only its allocations show.
/// Ordinary code asks for under 300 bytes a byte.
const ASKED_PER_BYTE: usize = 1_000;
const FREE_ASKED: usize = 16 << 20;
const MOST_ASKED: usize = u32::MAX as usize;
const MEMORY_LIMIT: usize = 1 << 30;
const ERROR_KIND: u16 = u16::MAX;

pub(crate) struct Grammar {
    language: tree_sitter::Language,
    kinds: Vec<Kind>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Named,
    Token,
    /// A token that no rule asks for, or a comment.
    Noise,
}

impl Grammar {
    pub fn new(language: tree_sitter::Language, wanted_kinds: &[bool]) -> Self {
        let kind = |id: usize| match wanted_kinds.get(id) {
            Some(true) if language.node_kind_is_named(id as u16) => Kind::Named,
            Some(true) => Kind::Token,
            _ => Kind::Noise,
        };
        Self {
            kinds: (0..language.node_kind_count()).map(kind).collect(),
            language,
        }
    }
}

/// Parses one passage of the text, or what stands for it. `None` means that it reached a limit.
pub(crate) fn parse<'t>(
    grammar: &Grammar,
    text: &'t [u8],
    passage: Range<usize>,
    abridged: Option<&Abridged>,
) -> Option<SyntaxTree<'t>> {
    let input = abridged.map_or(&text[passage.clone()], |abridged| &abridged.text);
    let place = |offset: usize| match abridged {
        Some(abridged) => abridged.offsets[offset] as usize,
        None => passage.start + offset,
    };
    let mut reports_left = FREE_REPORTS + passage.len() * STEPS_PER_BYTE / STEPS_PER_REPORT;
    let most_asked = FREE_ASKED
        .saturating_add(passage.len().saturating_mul(ASKED_PER_BYTE))
        .min(MOST_ASKED);
    let mut progress = |_: &ParseState| {
        reports_left = reports_left.saturating_sub(1);
        match reports_left == 0 || arena::held() > MEMORY_LIMIT || arena::asked() > most_asked {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    };
    arena::scoped(|| {
        let mut parser = Parser::new();
        parser.set_language(&grammar.language).ok()?;
        let read = &mut |offset: usize, _| input.get(offset..).unwrap_or_default();
        let options = ParseOptions::new().progress_callback(&mut progress);
        // The arena releases the tree at once; dropping it would visit every node.
        let parsed =
            std::mem::ManuallyDrop::new(parser.parse_with_options(read, None, Some(options))?);
        let nodes = Vec::with_capacity(parsed.root_node().descendant_count());
        let mut tree = SyntaxTree {
            text,
            nodes,
            errors: Vec::new(),
        };
        flatten(grammar, parsed.walk(), place, &mut tree);
        Some(tree)
    })
}

fn flatten(
    grammar: &Grammar,
    mut cursor: TreeCursor,
    place: impl Fn(usize) -> usize,
    tree: &mut SyntaxTree,
) {
    let mut parent = 0;
    loop {
        let node = cursor.node();
        let kind = node.kind_id();
        let class = grammar
            .kinds
            .get(usize::from(kind))
            .copied()
            .unwrap_or(Kind::Named);
        if class != Kind::Noise {
            let id = tree.nodes.len() as NodeId;
            let (start, end) = (place(node.start_byte()), place(node.end_byte()));
            if kind == ERROR_KIND && tree.errors.last().is_none_or(|last| last.end <= start) {
                tree.errors.push(start..end);
            }
            let named = class == Kind::Named;
            let field = if named {
                cursor.field_id().map_or(0, u16::from)
            } else {
                0
            };
            let (start, end) = (start as u32, end as u32);
            tree.nodes.push(Node {
                kind,
                field,
                named,
                parent,
                after: id + 1,
                start,
                end,
            });
            if named && cursor.goto_first_child() {
                parent = id;
                continue;
            }
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
            let after = tree.nodes.len() as NodeId;
            let finished = &mut tree.nodes[parent as usize];
            finished.after = after;
            parent = finished.parent;
        }
    }
}

/// What a program that only parses would do.
pub(crate) fn bare_parse(language: &tree_sitter::Language, bytes: &[u8]) {
    arena::install();
    let mut parser = Parser::new();
    if parser.set_language(language).is_ok() {
        std::hint::black_box(parser.parse(bytes, None));
    }
}

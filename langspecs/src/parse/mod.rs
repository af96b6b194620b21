//! Runs tree-sitter within limits, and copies its tree out in one walk.

mod arena;
mod budget;
mod tree;

pub(crate) use tree::{NodeId, SyntaxTree};

use crate::prepare::Abridged;
use budget::Budget;
use std::ops::Range;
use tree::Node;
use tree_sitter::{ParseOptions, ParseState, Parser, TreeCursor};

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
    let budget = Budget::new(passage.len());
    let mut progress = |_: &ParseState| budget.report();
    arena::scoped(|| {
        let mut parser = Parser::new();
        parser.set_language(&grammar.language).ok()?;
        let read = &mut |offset: usize, _| budget.read(input, offset);
        let options = ParseOptions::new().progress_callback(&mut progress);
        // The arena releases the tree at once; dropping it would visit every node.
        let parsed =
            std::mem::ManuallyDrop::new(parser.parse_with_options(read, None, Some(options))?);
        if budget.is_spent() {
            return None;
        }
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

//! The rule for imports, whose items may be imports in turn, as in `use a::{b::{c, d as e}}`.

use super::walker::Walker;
use crate::facts::ImportKind;
use crate::parse::NodeId;
use crate::spec::rule::{Import, Rule, Word};
use std::ops::Range;

/// Lists nested deeper than this are left out.
const LIST_DEPTH: u32 = 16;

/// The path that the imports around an item have spelled so far.
#[derive(Clone, Default)]
struct Prefix {
    path: Vec<u8>,
    start: Option<usize>,
}

impl Walker<'_, '_> {
    pub(super) fn import(&mut self, node: NodeId, rule: &Import) {
        self.import_under(Prefix::default(), node, rule, LIST_DEPTH);
    }

    fn import_under(&mut self, mut prefix: Prefix, node: NodeId, rule: &Import, depth: u32) {
        let tree = self.tree;
        let parts = rule.path.all(tree, node);
        if let Some((&first, &last)) = parts.first().zip(parts.last()) {
            let path = self.string_contents(first).start..self.string_contents(last).end;
            prefix.path.extend(prefix.start.map(|_| b'.'));
            prefix
                .path
                .extend(self.out.source.get(path).unwrap_or_default().trim_ascii());
            prefix
                .start
                .get_or_insert(self.origin(tree[first].start as usize));
        }
        let (item, item_start) = self.word(&rule.item, node);
        let (alias, alias_start) = self.word(&rule.alias, node);
        let items = rule.items.all(tree, node);
        let named_at = item_start.or(alias_start);
        if let Some(start) = named_at.or(prefix.start.filter(|_| items.is_empty())) {
            let start = item_start.or(prefix.start).unwrap_or(start);
            self.add_import(rule.kind, [&prefix.path, &item, &alias], start);
        }
        for item in items.into_iter().filter(|_| depth > 0) {
            match self.syntax.rule(tree, item) {
                Some(Rule::Import(rule)) => {
                    self.import_under(prefix.clone(), item, rule, depth - 1)
                }
                _ => {
                    let contents = self.string_contents(item);
                    self.add_items(&prefix.path, contents);
                }
            }
        }
    }

    /// One node may list several items, with white space between them.
    fn add_items(&mut self, path: &[u8], range: Range<usize>) {
        let mut start = range.start;
        for item in self.out.source[range].split(u8::is_ascii_whitespace) {
            if !item.is_empty() {
                self.add_import(ImportKind::Module, [path, item, b""], start);
            }
            start += item.len() + 1;
        }
    }

    /// The word and, if the source spells it, where.
    fn word(&mut self, word: &Word, node: NodeId) -> (Vec<u8>, Option<usize>) {
        match word {
            Word::Fixed(text) => (text.as_bytes().into(), None),
            Word::At(selector) => {
                selector
                    .first(self.tree, node)
                    .map_or_else(Default::default, |part| {
                        let contents = self.string_contents(part);
                        (
                            self.out.source[contents.clone()].into(),
                            Some(contents.start),
                        )
                    })
            }
        }
    }

    fn add_import(&mut self, kind: ImportKind, words: [&[u8]; 3], offset: usize) {
        self.out
            .import(kind, words, self.state.context.scope, offset);
    }
}

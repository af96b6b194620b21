//! Attributes, annotations and decorators, which are read as part of their definition.

use super::walker::Walker;
use crate::facts::DefId;
use crate::parse::NodeId;
use crate::spec::rule::Rule;

/// Arguments longer than this are code, not a name that a border could bind.
const LONGEST_VALUE: usize = 400;

impl Walker<'_, '_> {
    /// Notes the attributes of `node` on `def`, whose sites theirs become.
    pub(super) fn read_notes(&mut self, node: NodeId, def: DefId) {
        let tree = self.tree;
        for note in self.syntax.notes.all(tree, node) {
            let rule = self.syntax.rule(tree, note);
            let Some(Rule::Note { key, value }) = rule.map(Rule::unwrapped) else {
                continue;
            };
            if let Some(Rule::Skipping(skipped, _)) = rule {
                self.skip(skipped, note);
            }
            if let Some(key) = key.first(tree, note) {
                let values = value.all(tree, note);
                let range = values.first().zip(values.last());
                let range =
                    range.map(|(&first, &last)| tree.range(first).start..tree.range(last).end);
                let value = match range
                    .and_then(|range| tree.text.get(range))
                    .unwrap_or_default()
                {
                    long if long.len() > LONGEST_VALUE => &[],
                    [b'(', inside @ .., b')'] => inside,
                    value => value,
                };
                let offset = self.origin(tree[key].start as usize);
                let key = tree.text(key);
                let key = key.strip_circumfix(b"\"", b"\"").unwrap_or(key);
                self.out.note(def, key, value, offset);
            }
            let outer = std::mem::replace(&mut self.state.context.scope, def);
            self.visit_rest(note);
            self.state.context.scope = outer;

            // A span starts on the declaring line, after any attributes.
            let start = self.origin(tree[note].start as usize);
            let line = self.out.position(start).line;
            let entry = self.out.def_mut(def);
            if line < entry.at.line {
                entry.first_line = entry.at.line;
            }
        }
    }
}

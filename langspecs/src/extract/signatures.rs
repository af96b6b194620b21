//! The text that stands for a definition's parameters and type.

use super::patterns::Shape;
use super::walker::Walker;
use crate::facts::Sym;
use crate::parse::NodeId;
use crate::words::is_word_byte;
use smallvec::SmallVec;
use std::ops::Range;

const LONGEST_SIGNATURE: usize = 400;

impl Walker<'_, '_> {
    /// The parameters and then the result, wherever the language writes it.
    pub(super) fn function_signature(
        &mut self,
        lists: &[NodeId],
        result: Option<NodeId>,
        shape: &Shape,
    ) -> Sym {
        let tree = self.tree;
        let parameters = lists
            .first()
            .zip(lists.last())
            .map(|(&first, &last)| tree.range(first).start..tree.range(last).end);
        let result = result.map(|result| match shape.function {
            Some((declarator, _)) if result < declarator => {
                tree.range(result).start..tree.range(declarator).start
            }
            _ => tree.range(result),
        });
        // Where each parameter is a node of its own, the list's brackets are not in the range.
        let is_bare = parameters.as_ref().is_some_and(|list| {
            self.syntax.binds.is_given() && tree.text.get(list.start) != Some(&b'(')
        });
        let mut signature = SmallVec::new();
        signature.extend(is_bare.then_some(b'('));
        self.append(parameters, &mut signature);
        signature.extend(is_bare.then_some(b')'));
        self.append(result, &mut signature);
        // In `void (*f(int))(char)`, the result goes on after the parameters.
        let after = shape.function.zip(shape.outermost());
        let after =
            after.map(|((own, _), outermost)| tree.range(own).end..tree.range(outermost).end);
        self.append(after, &mut signature);
        self.out.sym(&signature)
    }

    pub(super) fn signature(&mut self, part: Option<Range<usize>>) -> Sym {
        let mut signature = SmallVec::new();
        self.append(part, &mut signature);
        self.out.sym(&signature)
    }

    fn append(&mut self, part: Option<Range<usize>>, signature: &mut SmallVec<u8, 256>) {
        // In broken code a part may lack its end.
        if let Some(part) = part.filter(|part| !part.is_empty()) {
            let prepared = &self.tree.text[part.clone()];
            let source = &self.out.source[self.source_range(part)];
            // A head that was written for a macro has no source of its own.
            let is_copy = prepared.first() == source.first() && prepared.len() <= source.len();
            squeeze(if is_copy { source } else { prepared }, b' ', signature);
        }
    }
}

/// Appends text without comments or white space, but for a `gap` after a word that needs one.
pub(super) fn squeeze(mut text: &[u8], gap: u8, out: &mut SmallVec<u8, 256>) {
    let past = |text: &[u8], end: &[u8]| {
        memchr::memmem::find(text, end).map_or(text.len(), |at| at + end.len())
    };
    let mut parted = false;
    while let [byte, ..] = *text
        && out.len() < LONGEST_SIGNATURE
    {
        let skipped = match text {
            [b'/', b'*', ..] => past(text, b"*/"),
            [b'/', b'/', ..] | [b'#', b' ', ..] => past(text, b"\n"),
            _ => usize::from(byte.is_ascii_whitespace()),
        };
        if skipped == 0 {
            let runs_on = is_word_byte(byte) || (gap == b' ' && b"[*.".contains(&byte));
            if parted && runs_on && out.last().is_some_and(|&last| is_word_byte(last)) {
                out.push(gap);
            }
            out.push(byte);
        }
        parted = skipped > 0;
        text = &text[skipped.max(1)..];
    }
}

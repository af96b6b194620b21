//! What binding may ask about the other files of a tree.

use spectackle_langspecs::{DefId, Facts, Languages, Name};

/// Any small number that is unique to a file. Results never depend on its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefRef {
    pub file: FileId,
    pub def: DefId,
}

impl FileId {
    pub fn def(self, def: DefId) -> DefRef {
        DefRef { file: self, def }
    }
}

/// A question that definitions answer, such as "what is `Open` in the package of this folder?".
///
/// Binding reaches other files through keys alone, so the keys that a file read tell exactly
/// which edits can change its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub u64);

impl Key {
    /// A family of keys. Different families never share a key.
    pub const fn family(label: &str) -> Self {
        Self(Name::constant(label).0)
    }

    pub fn with(self, name: Name) -> Self {
        let product = u128::from(self.0 ^ 0x9E37_79B9_7F4A_7C15) * u128::from(name.0 | 1);
        Self((product as u64 ^ (product >> 64) as u64).wrapping_add(name.0))
    }

    pub fn with_text(self, text: &str) -> Self {
        self.with(Name::of(text))
    }
}

pub trait Tree: Sync {
    fn languages(&self) -> &Languages;

    /// One more than the highest file ID.
    fn file_limit(&self) -> usize;

    /// Relative to the root, with `/` between its parts.
    fn path(&self, file: FileId) -> &str;

    fn facts(&self, file: FileId) -> &Facts;

    /// The definitions that [`crate::keys`] filed under `key`, ordered by path and then by ID.
    fn lookup(&self, key: Key) -> &[DefRef];
}

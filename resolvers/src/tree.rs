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

/// The folder of a root-relative path; empty at the root.
pub(crate) fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// A path relative to a folder, as a root-relative one; `None` if it leaves the root.
pub(crate) fn join(folder: &str, relative: &str) -> Option<String> {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            part => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The folder and each folder above it, ending with the root.
pub(crate) fn ancestors(start: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(start), |path| (!path.is_empty()).then(|| folder(path)))
}

/// How many leading parts two folders share.
pub(crate) fn shared_depth(a: &str, b: &str) -> usize {
    a.split('/')
        .zip(b.split('/'))
        .take_while(|(a, b)| a == b && !a.is_empty())
        .count()
}

/// Keeps the items of the highest rank.
pub(crate) fn keep_best<T, const N: usize, R: Ord>(
    items: &mut smallvec::SmallVec<T, N>,
    mut rank: impl FnMut(&T) -> R,
) {
    if items.len() > 1 {
        let ranks: smallvec::SmallVec<R, 8> = items.iter().map(&mut rank).collect();
        let best = ranks.iter().max();
        let mut ranks = ranks.iter();
        items.retain(|_| ranks.next() == best);
    }
}

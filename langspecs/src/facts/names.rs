//! A file's strings, each stored once and known across files by its hash.

use bitcode::{Decode, Encode};

/// A string of one file, by its place in that file's [`Names`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Encode, Decode)]
pub struct Sym(pub u32);

impl Sym {
    pub const EMPTY: Self = Self(0);
}

/// A string of any file, by its hash. Files compare names without sharing a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(pub u64);

impl Name {
    pub const EMPTY: Self = Self::constant("");

    pub fn of(text: impl AsRef<[u8]>) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(text.as_ref()))
    }

    pub const fn constant(text: &str) -> Self {
        Self(xxhash_rust::const_xxh3::xxh3_64(text.as_bytes()))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct Names {
    text: String,
    ends: Vec<u32>,
    #[bitcode(skip)]
    hashes: Vec<Name>,
}

impl Names {
    #[inline]
    pub fn text(&self, sym: Sym) -> &str {
        let index = sym.0 as usize;
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[index] as usize]
    }

    #[inline]
    pub fn name(&self, sym: Sym) -> Name {
        self.hashes[sym.0 as usize]
    }

    pub(crate) fn count(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn push(&mut self, text: &str, name: Name) -> Sym {
        self.text.push_str(text);
        self.ends.push(self.text.len() as u32);
        self.hashes.push(name);
        Sym(self.ends.len() as u32 - 1)
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.text.shrink_to_fit();
        self.ends.shrink_to_fit();
        self.hashes.shrink_to_fit();
    }

    /// Hashes do not compress, so they are computed again after decoding.
    pub(crate) fn rehash(&mut self) {
        let syms = (0..self.count() as u32).map(Sym);
        self.hashes = syms.map(|sym| Name::of(self.text(sym))).collect();
    }
}

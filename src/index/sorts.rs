//! A summary of which nodes a file holds, by which a search passes over it without loading it.

use bitcode::{Decode, Encode};
use spectackle_langspecs::LanguageId;
use spectackle_resolvers::NodeKind;

/// A set of kinds and a set of languages. Languages may share a bit, so it can only rule out.
#[derive(Clone, Copy, Debug, Default, Encode, Decode)]
pub struct Sorts {
    kinds: u16,
    languages: u64,
}

impl Sorts {
    pub fn new(
        kinds: impl IntoIterator<Item = NodeKind>,
        languages: impl IntoIterator<Item = LanguageId>,
    ) -> Self {
        let languages = languages.into_iter();
        Self {
            kinds: kinds.into_iter().fold(0, |set, kind| set | 1 << kind as u8),
            languages: languages.fold(0, |set, id| set | 1u64.rotate_left(id.0.into())),
        }
    }

    /// Whether the two may have a kind and a language in common.
    pub fn meets(self, other: Self) -> bool {
        self.kinds & other.kinds != 0 && self.languages & other.languages != 0
    }
}

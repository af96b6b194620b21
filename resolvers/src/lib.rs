//! Facts to edges: binding within each language, then across the borders between them.
//!
//! File the [`keys`] of every file in a [`Tree`], then [`Linker::link`] each file. After an edit,
//! link the edited files and those whose [`Links::reads`] meet the [`changed_keys`], once
//! [`Linker::widen`] has had them.

mod borders;
mod c;
mod engine;
mod go;
mod keys;
mod library;
mod linker;
mod links;
mod lists;
mod memory;
mod paths;
mod scoped;
mod terms;
mod tree;
mod words;

pub use c::bridged_names;
pub use keys::{changed_keys, keys};
pub use library::{bridges_to, verify_libraries};
pub use linker::Linker;
pub use links::{Basis, Edge, EdgeKind, Links, Node, NodeKind, Via, Warning};
pub use memory::MemoryTree;
pub use tree::{DefRef, FileId, Key, Tree};

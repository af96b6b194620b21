//! The index: walks the tree, keeps its facts and edges in SQLite, and keeps them fresh.
//!
//! A [`Snapshot`] is a manifest of immutable blobs, each decoded on first use. An update writes
//! the blobs that changed and a new manifest, so readers never see half of one.

pub mod bench;
mod checkouts;
mod edges;
mod handle;
mod ignores;
mod manifest;
mod names;
mod outline;
mod overlay;
mod postings;
mod progress;
mod reads;
mod refresh;
mod snapshot;
mod sorts;
mod store;
mod table;
mod update;
mod walk;
mod watch;
mod wiring;

pub use checkouts::{common_dir, is_linked_worktree};
pub use edges::{Edge, Prototype, Site};
pub use handle::{Index, contexts};
pub use manifest::{File, Skip, Totals};
pub use names::{NameBlock, Named};
pub use outline::{Node, NodeId};
pub use overlay::languages;
pub use progress::{Phase, Progress, Report};
pub use snapshot::Snapshot;
pub use sorts::Sorts;
pub use spectackle_langspecs::{DefFlags, LanguageId, Position};
pub use spectackle_resolvers::{Basis, EdgeKind, FileId, NodeKind, Via, Warning};
pub use store::recovering;
pub use walk::is_walked;

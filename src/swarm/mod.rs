//! Many agents on one repository: who is there, what each holds, and a worktree for each item.
//!
//! What must last (an item's state, and who picked it) stays in the items. `coord.db` holds only
//! what is live, and open worktrees are recorded beside them, so the cache can go at any time.

mod coord;
pub mod gates;
mod home;
mod lease;
mod news;
mod report;
pub mod schedule;
pub mod view;
pub mod worktree;

pub use coord::{Agent, Coord, Progress};
pub use home::Home;
pub use lease::{Lease, Scope};
pub use news::News;
pub use report::Report;

//! Work items and their lifecycle.
//!
//! A [`Board`] reads the items. A [`Ledger`] changes them, under the workspace's lock.

mod block;
mod board;
pub mod compaction;
mod decision;
mod file;
mod history;
pub mod id;
mod item;
pub mod knowledge;
mod ledger;
pub mod needs;
pub mod package;
pub mod recall;
mod state;
pub mod target;
mod todos;
mod transition;

pub use board::Board;
pub use decision::{Answers, Question};
pub use file::WORK_FILE;
pub use history::Closing;
pub use id::Kind;
pub use item::Item;
pub use ledger::{Ledger, Receipt};
pub use state::{Actor, State};

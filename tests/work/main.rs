//! Work items, from draft to archive.

pub mod client;
#[path = "../support/mod.rs"]
pub mod support;

mod crashes;
mod exchange;
mod fuzz;
mod hostile;
mod items;
mod manual;
mod memory;
mod packs;
mod walkthrough;

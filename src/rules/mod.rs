//! EARS rules, their cascade, and their anchors in the graph.

pub mod anchors;
mod audit;
mod author;
mod cascade;
pub mod changes;
mod drift;
pub mod ears;
pub mod id;
mod intent;
pub mod lint;
pub mod node;
mod replay;
mod source;
pub mod spec;
mod splice;
#[cfg(test)]
mod tests;
mod trace;
mod twins;
mod verified;

pub use anchors::{Anchor, Anchors, Place};
pub use audit::{Audit, Authority, orphans};
pub use author::{Counter, Edit, NewRule, add, add_all, default_stem, edit, retire};
pub use cascade::Rules;
pub use drift::{Class, Drift, classify};
pub use ears::Pattern;
pub use intent::{append_intent_prose, append_intents};
pub use node::{anchors_for, naming};
pub use replay::replay;
pub use source::{Checkout, Source, Sources};
pub use spec::{Prose, Rule, Spec};
pub use twins::twins;

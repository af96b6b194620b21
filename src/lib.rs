//! Cross-language code intelligence: one symbol graph, and the rules and work anchored to it.
//!
//! Each layer uses only those before it: `workspace`, `index`, `graph`, `rules`, `work`, `swarm`,
//! `documents`, `tools`, `render`, and last the faces `cli`, `mcp` and `lsp`, which only translate.

pub mod cli;
pub mod documents;
pub mod error;
pub mod graph;
pub mod index;
pub mod lsp;
pub mod mcp;
pub mod render;
pub mod rules;
pub mod swarm;
pub mod tools;
pub mod work;
pub mod workspace;

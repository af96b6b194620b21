//! The language server: the graph, for people in an editor.

mod cursor;
mod diagnostics;
mod documents;
mod hover;
mod kernels;
mod navigate;
mod peer;
mod reach;
mod server;
mod symbols;
mod text;
mod view;

pub use server::serve;

//! The tools: arguments in, records out.
//!
//! A [`Topic`] brings its [`Tool`]s and adds to the shared ones. The [`Service`] runs them for
//! every face, and checks arguments, pages results and reports errors in one way for all.

mod answer;
mod args;
mod ask;
mod call;
pub mod code;
pub mod contracts;
pub mod documents;
mod find;
pub mod fleet;
mod get;
pub mod lifecycle;
mod line;
mod page;
mod record;
mod service;
mod tool;
mod topic;

pub use answer::Answer;
pub use args::Args;
pub use ask::{Field, FieldKind, Question, Reply};
pub use call::{Call, Caller};
pub use page::BYTES_PER_TOKEN;
pub use record::{Record, Severity};
pub use service::{Options, Outcome, Service, Session};
pub use tool::{Access, Param, ParamKind, Tool};
pub use topic::{Detail, Pack, Prompt, Reach, Resource, Search, Topic};

/// Every topic, in the order in which their records appear.
pub const TOPICS: [&dyn Topic; 5] = [
    &code::Code,
    &contracts::Contracts,
    &lifecycle::Lifecycle,
    &documents::Documents,
    &fleet::Fleet,
];

/// Every tool.
pub fn all() -> impl Iterator<Item = &'static Tool> {
    [&find::TOOL, &get::TOOL]
        .into_iter()
        .chain(TOPICS.iter().flat_map(|topic| topic.tools()))
}

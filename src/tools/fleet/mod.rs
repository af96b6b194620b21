//! Many agents at once: leases, the queue, worktrees, and the view of it all.

mod lease;
mod queue;
pub mod siblings;
pub mod site;
mod swarm;
mod transfer;
mod views;
mod work;
mod worktrees;

use std::path::PathBuf;

use serde_json::json;

use super::{Call, Record, Resource, Tool, Topic};
use crate::error::Result;

static TOOLS: [Tool; 3] = [lease::TOOL, work::TOOL, swarm::TOOL];

/// A resource is read whole, so it lists more than a search does.
const LISTED: usize = 10_000;

static RESOURCES: [Resource; 6] = [
    Resource {
        uri: "spectackle://state",
        name: "state",
        description: "Items, rules, graph, swarm, drift and health",
        read: |call, _| call.run("state", &json!({})),
    },
    Resource {
        uri: "spectackle://swarm",
        name: "swarm",
        description: "Agents, leases, worktrees, the queue and recent news",
        read: |call, _| call.run("swarm", &json!({})),
    },
    Resource {
        uri: "spectackle://items",
        name: "items",
        description: "Every open item, by lane",
        read: |call, _| Ok(views::View::load(call)?.lanes("", LISTED).into()),
    },
    Resource {
        uri: "spectackle://rules",
        name: "rules",
        description: "Every rule",
        read: |call, _| call.run("find", &json!({"scope": "rule", "k": LISTED})),
    },
    Resource {
        uri: "spectackle://item/{id}",
        name: "item",
        description: "One item with its history",
        read: |call, id| call.run("get", &json!({"id": id, "detail": "full"})),
    },
    Resource {
        uri: "spectackle://rule/{id}",
        name: "rule",
        description: "One rule with its anchors",
        read: |call, id| call.run("get", &json!({"id": id})),
    },
];

/// Many agents at once.
pub struct Fleet;

impl Topic for Fleet {
    fn tools(&self) -> &'static [Tool] {
        &TOOLS
    }

    fn state(&self, call: &Call, path: &str) -> Result<Vec<Record>> {
        Ok(views::state(call, path))
    }

    fn redirect(&self, call: &Call) -> Result<Option<PathBuf>> {
        site::redirect(call)
    }

    fn after(&self, call: &Call) -> Result<Vec<Record>> {
        siblings::unheard_news(call)
    }

    fn rule_number(&self, call: &Call, stem: &str, next: u64) -> Result<u64> {
        siblings::rule_number(call, stem, next)
    }

    fn instructions(&self) -> &'static str {
        "With other agents: `swarm` shows who holds what. `work op=pick` hands you a ready item and its brief; \
         end with op=done or fail. op=start gives it a worktree, where your calls then run; end with op=submit. \
         `lease` other code before you edit it. `sw` records are siblings' news."
    }

    fn resources(&self) -> &'static [Resource] {
        &RESOURCES
    }
}

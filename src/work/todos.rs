//! Makes tasks of the todos in a plan's front matter.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::id::Kind;
use super::item::Item;
use super::ledger::Ledger;
use crate::error::{Error, Result};
use crate::workspace::front_matter;
use crate::workspace::text::{hash, one_line};
use crate::workspace::yaml::mapping;

/// A todo's first line is cut to this for its title. The body holds all of it.
const TITLE_BYTES: usize = 120;

mapping! {
    Plan {
        overview: String,
        todos: Vec<Todo>,
    }
}

mapping! {
    Todo {
        id: String,
        content: String,
        status: String,
        needs: Vec<String>,
        /// Another name for `needs`.
        dependencies: Vec<String>,
        targets: Vec<String>,
        priority: i32,
    }
}

impl Todo {
    fn is_open(&self) -> bool {
        !["completed", "done", "cancelled", "canceled"]
            .contains(&&*self.status.trim().to_lowercase())
    }

    fn awaited(&self) -> impl Iterator<Item = &String> {
        self.needs.iter().chain(&self.dependencies)
    }
}

impl Ledger {
    /// Drafts a task for each open todo of the plan `path` that has none yet.
    pub fn draft_plan(
        &mut self,
        path: &str,
        text: &str,
        parent: Option<&Item>,
    ) -> Result<Vec<Arc<Item>>> {
        let refuse =
            |cause: String, remedy: &str| Error::refusal("PLAN", cause, remedy).about(path);
        front_matter::refuse_unreadable(path, text)?;
        let plan: Plan = front_matter::split(path, text)?.fields(path)?;
        if plan.todos.is_empty() {
            let remedy = "list them in its front matter, each with an `id` and a `content`";
            return Err(refuse("the plan has no `todos`".into(), remedy));
        }
        let origin = |name: &str| format!("{path}#{}", one_line(name));
        let made = self.board.all().filter(|item| !item.origin.is_empty());
        let mut ids: FxHashMap<_, _> = made
            .map(|item| (item.origin.clone(), item.id.clone()))
            .collect();
        let dir = parent
            .map_or_else(|| self.context_for(path), |parent| &parent.dir)
            .to_owned();
        let (mut names, mut tasks) = (FxHashMap::default(), Vec::new());
        for todo in &plan.todos {
            let name = if todo.id.is_empty() {
                hash(&todo.content)
            } else {
                todo.id.clone()
            };
            let Some(title) = todo.content.trim().lines().next() else {
                return Err(refuse(
                    format!("the todo `{}` has no `content`", todo.id),
                    "say what is to be done",
                ));
            };
            if names.insert(name.clone(), todo).is_some() {
                return Err(refuse(
                    format!("two todos are called `{name}`"),
                    "give each its own `id`",
                ));
            }
            if todo.is_open() && !ids.contains_key(&origin(&name)) {
                let mut task = Item::new(
                    Kind::Task,
                    &title[..title.floor_char_boundary(TITLE_BYTES)],
                    &dir,
                );
                task.body = format!(
                    "{}\n\nFrom the plan {path}. {}",
                    todo.content.trim(),
                    plan.overview
                );
                task.parent = parent.map(|parent| parent.id.clone()).unwrap_or_default();
                (task.origin, task.priority, task.targets) =
                    (origin(&name), todo.priority, todo.targets.clone());
                ids.insert(task.origin.clone(), task.id.clone());
                tasks.push((task, todo));
            }
        }
        let create = |(mut task, todo): (Item, &Todo)| {
            if let Some(unknown) = todo.awaited().find(|need| !names.contains_key(*need)) {
                return Err(refuse(
                    format!("`{}` needs `{unknown}`, which is no todo", todo.id),
                    "correct the name",
                ));
            }
            task.needs = todo
                .awaited()
                .filter_map(|need| ids.get(&origin(need)).cloned())
                .collect();
            self.create(task)
        };
        tasks.into_iter().map(create).collect()
    }
}

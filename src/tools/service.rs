//! Runs tools, prompts and resources for every face, and keeps what outlives a call.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};
use serde_json::{Map, Value};

use super::{
    Access, Answer, Args, Call, Caller, Prompt, Question, Record, Resource, TOPICS, Tool, page,
};
use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::index::{Index, recovering};
use crate::workspace::Workspace;

/// The tools of `--tools code`.
const CODE_TOOLS: [&str; 3] = ["find", "get", "check"];

/// How a process was started.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Exactly this root. Without it, the root is found from the working directory.
    pub root: Option<PathBuf>,
    pub cache_dir: Option<PathBuf>,
    pub read_only: bool,
    /// Offers code intelligence alone.
    pub code_only: bool,
    /// The process will answer many calls, so watching the tree pays.
    pub resident: bool,
}

/// One workspace and what is kept of it between calls. A change of settings replaces it.
pub struct Session {
    workspace: Arc<Workspace>,
    index: Index,
    states: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

impl Session {
    pub fn workspace(&self) -> &Arc<Workspace> {
        &self.workspace
    }

    pub fn index(&self) -> &Index {
        &self.index
    }

    /// The graph as the disk has it now.
    pub fn graph(&self) -> Result<Graph> {
        self.index.snapshot().map(Graph::new)
    }

    /// This session's one value of type `T`, made on first use. `T` does its own locking.
    pub fn state<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let mut states = self.states.lock();
        let state = states
            .entry(TypeId::of::<T>())
            .or_insert_with(|| Arc::new(T::default()));
        state
            .clone()
            .downcast()
            .expect("each state is stored under its own type")
    }
}

/// How a call ended.
#[derive(Debug)]
pub enum Outcome {
    Done(Answer),
    /// The tool needs the person's reply. Run it again with [`Caller::reply`] set.
    Ask(Question),
}

/// The tools of one process. It holds no lock while a tool runs.
pub struct Service {
    options: Options,
    root: Result<PathBuf>,
    sessions: RwLock<HashMap<PathBuf, Arc<Session>>>,
}

impl Service {
    /// A bad root is reported by each call, since a server has to stay up to say so.
    pub fn new(options: Options) -> Self {
        let root = crate::workspace::locate(options.root.as_deref());
        Self {
            options,
            root,
            sessions: RwLock::default(),
        }
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The root that the process was started for.
    pub fn root(&self) -> Result<&Path> {
        self.root.as_deref().map_err(Error::clone)
    }

    /// The session of [`Self::root`].
    pub fn session(&self) -> Result<Arc<Session>> {
        self.session_at(self.root()?)
    }

    /// The session of any root, such as a linked worktree or the main checkout.
    pub fn session_at(&self, root: &Path) -> Result<Arc<Session>> {
        let known = self.sessions.read().get(root).cloned();
        if let Some(session) = known.filter(|session| session.workspace.is_current()) {
            return Ok(session);
        }
        let mut workspace = Workspace::open(root)?;
        if let Some(dir) = &self.options.cache_dir
            && self.root()? == workspace.root()
        {
            workspace = workspace.with_cache_dir(dir)?;
        }
        let mut sessions = self.sessions.write();
        match sessions.get(workspace.root()) {
            Some(session) if session.workspace.is_current() => Ok(session.clone()),
            _ => {
                let workspace = Arc::new(workspace);
                let index = Index::open(workspace.clone(), self.options.resident);
                let session = Arc::new(Session {
                    workspace,
                    index,
                    states: Mutex::default(),
                });
                sessions.insert(session.workspace.root().to_owned(), session.clone());
                Ok(session)
            }
        }
    }

    /// Lets go of the session of a root that is about to be removed.
    pub fn close(&self, root: &Path) {
        self.sessions
            .write()
            .remove(&dunce::canonicalize(root).unwrap_or_else(|_| root.into()));
    }

    /// The tools on offer.
    pub fn tools(&self) -> impl Iterator<Item = &'static Tool> {
        super::all().filter(|tool| {
            !(self.options.read_only && tool.access == Access::Writes)
                && (!self.options.code_only || CODE_TOOLS.contains(&tool.name))
        })
    }

    pub fn tool(&self, name: &str) -> Result<&'static Tool> {
        self.tools().find(|tool| tool.name == name).ok_or_else(|| {
            let cause = match super::all().any(|tool| tool.name == name) {
                true => "this server was started without that tool",
                false => "no such tool",
            };
            let names: Vec<_> = self.tools().map(|tool| tool.name).collect();
            Error::usage("TOOL", cause, format!("use {}", names.join(", "))).about(name)
        })
    }

    /// A call in the workspace where this caller works.
    fn begin<'a>(&'a self, tool: &'a str, args: Args, caller: &'a Caller) -> Result<Call<'a>> {
        let mut call = Call::new(self, self.session()?, caller);
        (call.tool, call.args) = (tool, args);
        for topic in TOPICS.iter().filter(|_| !self.options.code_only) {
            if let Some(root) = topic.redirect(&call)? {
                return call.at(&root);
            }
        }
        Ok(call)
    }

    /// Runs a tool. An error comes back as a failed answer.
    pub fn call(&self, name: &str, arguments: &Map<String, Value>, caller: &Caller) -> Outcome {
        recovering(|| self.try_call(name, arguments, caller))
            .unwrap_or_else(|error| Outcome::Done(error.into()))
    }

    fn try_call(
        &self,
        name: &str,
        arguments: &Map<String, Value>,
        caller: &Caller,
    ) -> Result<Outcome> {
        let tool = self.tool(name)?;
        let args = Args::check(&tool.all_params().collect::<Vec<_>>(), arguments)?;
        let call = self.begin(tool.name, args, caller)?;
        let result = (tool.run)(&call).and_then(|mut answer| {
            if tool.paged {
                answer.records = page::cut(answer.records, call.budget(), call.args.text("cur"))?;
            }
            Ok(answer)
        });
        if let Some(question) = call.question.take() {
            return Ok(Outcome::Ask(question));
        }
        let mut answer = result.unwrap_or_else(Answer::from).or_ok();
        if !self.options.code_only {
            // The tool has done its work by now, so a failure here must not hide its result.
            let riders = call
                .gather(|topic| topic.after(&call))
                .unwrap_or_else(|error| vec![Record::warning_of(&error)]);
            let cursor = answer
                .records
                .pop_if(|last| matches!(last, Record::Cursor { .. }));
            answer.extend(riders.into_iter().chain(cursor));
        }
        Ok(Outcome::Done(answer))
    }

    /// The topics whose prompts, resources and instructions are on offer.
    fn topics(&self) -> impl Iterator<Item = &'static dyn super::Topic> {
        TOPICS.into_iter().take(if self.options.code_only {
            1
        } else {
            TOPICS.len()
        })
    }

    /// What an agent is told when it connects.
    pub fn instructions(&self) -> String {
        let paragraphs = self.topics().map(|topic| topic.instructions().trim());
        paragraphs
            .filter(|text| !text.is_empty())
            .collect::<Vec<_>>()
            .join("\n\n")
    }

    pub fn prompts(&self) -> impl Iterator<Item = &'static Prompt> {
        self.topics().flat_map(|topic| topic.prompts())
    }

    pub fn prompt(
        &self,
        name: &str,
        arguments: &Map<String, Value>,
        caller: &Caller,
    ) -> Result<String> {
        let prompt = self
            .prompts()
            .find(|prompt| prompt.name == name)
            .ok_or_else(|| {
                Error::usage("PROMPT", "no such prompt", "see prompts/list").about(name)
            })?;
        let args = Args::check(&prompt.params.iter().collect::<Vec<_>>(), arguments)?;
        recovering(|| (prompt.run)(&self.begin("", args.clone(), caller)?))
    }

    pub fn resources(&self) -> impl Iterator<Item = &'static Resource> {
        self.topics().flat_map(|topic| topic.resources())
    }

    pub fn read_resource(&self, uri: &str, caller: &Caller) -> Result<Answer> {
        let matched = |resource: &'static Resource| match resource.uri.strip_suffix("{id}") {
            Some(stem) => uri.strip_prefix(stem).map(|id| (resource, id)),
            None => (resource.uri == uri).then_some((resource, "")),
        };
        let (resource, id) = self.resources().find_map(matched).ok_or_else(|| {
            Error::usage("RESOURCE", "no such resource", "see resources/list").about(uri)
        })?;
        recovering(|| (resource.read)(&self.begin("", Args::default(), caller)?, id))
            .map(Answer::or_ok)
    }
}

//! One call of a tool: its arguments, its caller, and the workspace that it runs in.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use super::{
    Answer, Args, BYTES_PER_TOKEN, Detail, Pack, Question, Reach, Record, Reply, Service, Session,
    TOPICS, Topic,
};
use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::workspace::Workspace;
use crate::workspace::files::Snapshot;
use crate::workspace::write::Transaction;

/// The variable that names an agent.
const AGENT_VARIABLE: &str = "SPECTACKLE_AGENT";

/// Who makes a call.
#[derive(Debug, Clone, Default)]
pub struct Caller {
    /// The name that the agent gave itself.
    pub agent: Option<String>,
    /// Whether other agents share this process, so that the process says nothing of who calls.
    pub shared: bool,
    /// Whether a person can be asked a question.
    pub can_ask: bool,
    /// The reply, when the call is run again after its question.
    pub reply: Option<Reply>,
}

impl Caller {
    /// The agent of this name. A blank name is none, and spaces in one would split a record.
    pub fn named(name: Option<&str>) -> Self {
        let agent = name.map(|name| name.split_whitespace().collect::<Vec<_>>().join("_"));
        Self {
            agent: agent.filter(|name| !name.is_empty()),
            ..Self::default()
        }
    }

    /// Whoever started this process.
    pub fn local() -> Self {
        Self::named(std::env::var(AGENT_VARIABLE).ok().as_deref())
    }
}

/// What a call has learnt of the tree, which the tools that it runs share.
#[derive(Default)]
struct Seen {
    graph: OnceCell<Graph>,
    contexts: OnceCell<Vec<String>>,
}

/// All that a tool is given. Calls run in parallel, each on one thread.
pub struct Call<'a> {
    pub service: &'a Service,
    pub session: Arc<Session>,
    pub caller: &'a Caller,
    /// The tool's name; empty outside a tool.
    pub tool: &'a str,
    pub args: Args,
    seen: Rc<Seen>,
    pub(super) question: RefCell<Option<Question>>,
}

impl<'a> Call<'a> {
    /// A call without a tool or arguments, for a face that uses the layers directly.
    pub fn new(service: &'a Service, session: Arc<Session>, caller: &'a Caller) -> Self {
        let (seen, question) = Default::default();
        Self {
            service,
            session,
            caller,
            tool: "",
            args: Args::default(),
            seen,
            question,
        }
    }

    /// This call, in the workspace at another root.
    pub fn at(&self, root: &std::path::Path) -> Result<Self> {
        let elsewhere = Self::new(self.service, self.service.session_at(root)?, self.caller);
        Ok(Self {
            tool: self.tool,
            args: self.args.clone(),
            ..elsewhere
        })
    }

    pub fn workspace(&self) -> &Arc<Workspace> {
        self.session.workspace()
    }

    /// The graph as the disk has it. The first use in a call brings the index up to date.
    pub fn graph(&self) -> Result<&Graph> {
        if let Some(graph) = self.seen.graph.get() {
            return Ok(graph);
        }
        let graph = self.session.graph()?;
        Ok(self.seen.graph.get_or_init(|| graph))
    }

    /// The folders that hold a `.spectackle` folder. A one-shot call indexes nothing for this.
    pub fn contexts(&self) -> Result<Vec<String>> {
        if self.seen.graph.get().is_some() || self.service.options().resident {
            return Ok(self.graph()?.contexts().to_vec());
        }
        if let Some(contexts) = self.seen.contexts.get() {
            return Ok(contexts.clone());
        }
        let contexts = crate::index::contexts(self.workspace())?;
        Ok(self.seen.contexts.get_or_init(|| contexts).clone())
    }

    /// The versioned files at one moment.
    pub fn files(&self) -> Result<Snapshot> {
        Snapshot::open(self.workspace().root(), &self.contexts()?)
    }

    /// Starts a change of versioned files, in the caller's name.
    pub fn transaction(&self) -> Result<Transaction> {
        self.require_writable()?;
        let mut transaction = Transaction::begin(self.workspace().root(), &self.contexts()?)?;
        transaction.set_agent(self.agent().unwrap_or_default());
        Ok(transaction)
    }

    /// What a layer keeps between calls in this workspace. See [`Session::state`].
    pub fn state<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.session.state()
    }

    pub fn agent(&self) -> Option<&str> {
        self.caller.agent.as_deref()
    }

    /// Whether versioned files must be left as they are.
    pub fn read_only(&self) -> bool {
        self.service.options().read_only
    }

    /// Refuses the call on a read-only server.
    pub fn require_writable(&self) -> Result<()> {
        if self.read_only() {
            let remedy = "make this change through a server started without --read-only";
            return Err(
                Error::refusal("READONLY", "this server is read-only", remedy).about(self.tool),
            );
        }
        Ok(())
    }

    /// The tokens that the result may take.
    pub fn budget(&self) -> usize {
        let given = self.args.number("budget").filter(|&budget| budget > 0);
        given.unwrap_or(self.workspace().config().budget_default)
    }

    /// The bytes of a first page at the default budget. A tool that orders its records by this,
    /// and not by [`Self::budget`], gives the same records at every budget.
    pub fn first_page_bytes(&self) -> usize {
        let bytes = self
            .workspace()
            .config()
            .budget_default
            .saturating_mul(BYTES_PER_TOKEN);
        bytes.saturating_sub(super::page::CURSOR_BYTES)
    }

    /// The argument `name` as a root-relative path; the root if it is absent.
    pub fn path(&self, name: &str) -> Result<String> {
        self.workspace()
            .relative(self.args.text(name).unwrap_or_default().trim())
    }

    /// The `detail` argument of `get`.
    pub fn detail(&self) -> Detail {
        match self.args.text("detail") {
            Some("none") => Detail::None,
            Some("full") => Detail::Full,
            _ => Detail::Summary,
        }
    }

    /// Asks the person one question. Pass its error on with `?`: that suspends the call, which is
    /// run again from its start once there is a reply. So ask before writing anything.
    pub fn ask(&self, question: Question) -> Result<Reply> {
        match &self.caller.reply {
            Some(reply) => Ok(reply.clone()),
            None if self.caller.can_ask => {
                self.question.replace(Some(question));
                Err(Error::refusal("ASK", "waiting for the person's reply", ""))
            }
            None => Ok(Reply::Unanswered),
        }
    }

    /// Runs another tool as part of this call, and gives all its records.
    pub fn run(&self, tool: &str, arguments: &Value) -> Result<Answer> {
        let tool = self.service.tool(tool)?;
        let params: Vec<_> = tool.all_params().collect();
        let args = Args::check(&params, &arguments.as_object().cloned().unwrap_or_default())?;
        let inner = Self::new(self.service, self.session.clone(), self.caller);
        (tool.run)(&Self {
            tool: tool.name,
            args,
            seen: self.seen.clone(),
            ..inner
        })
    }

    /// Every topic's records from one hook, in turn.
    pub(super) fn gather(
        &self,
        hook: impl Fn(&dyn Topic) -> Result<Vec<Record>>,
    ) -> Result<Vec<Record>> {
        let mut records = Vec::new();
        for topic in TOPICS {
            records.extend(hook(topic)?);
        }
        Ok(records)
    }

    /// What every topic has that bears on some code. A topic whose files are broken says so, and
    /// does not take the answer about the code with it.
    pub fn follow(&self, reach: &Reach) -> Vec<Record> {
        let warn = |error: Error| vec![Record::warning_of(&error)];
        TOPICS
            .iter()
            .flat_map(|topic| topic.follow(self, reach).unwrap_or_else(warn))
            .collect()
    }

    /// Every topic's findings within the folder `path`.
    pub fn findings(&self, path: &str) -> Result<Answer> {
        let mut answer = Answer::default();
        for topic in TOPICS {
            answer.append(topic.check(self, path)?);
        }
        Ok(answer)
    }

    /// Every topic's sections of a context pack.
    pub fn pack_sections(&self, pack: &Pack) -> Result<Vec<Record>> {
        self.gather(|topic| topic.pack(self, pack))
    }

    /// Every topic's sections of `state`.
    pub fn state_sections(&self, path: &str) -> Result<Vec<Record>> {
        self.gather(|topic| topic.state(self, path))
    }
}

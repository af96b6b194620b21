//! The one way to run git.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::error::{Error, Result};

/// Variables that a hook inherits, and that would point git at another repository.
const REPOSITORY_VARIABLES: [&str; 5] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_PREFIX",
];

/// Runs git in one folder, without a shell, a prompt or a terminal.
#[derive(Debug, Clone)]
pub struct Git {
    dir: PathBuf,
    settings: Vec<&'static str>,
}

impl Git {
    pub fn new(dir: impl AsRef<Path>) -> Self {
        Self {
            dir: dir.as_ref().to_owned(),
            settings: vec!["core.quotepath=off"],
        }
    }

    /// Overrides a setting of git's, given as `key=value`.
    #[must_use]
    pub fn with_setting(mut self, setting: &'static str) -> Self {
        self.settings.push(setting);
        self
    }

    /// The prepared command, for a caller that has to add input or variables.
    pub fn command<S: AsRef<OsStr>>(&self, args: &[S]) -> Command {
        let mut command = Command::new("git");
        command
            .arg("-C")
            .arg(&self.dir)
            .args(self.settings.iter().flat_map(|setting| ["-c", setting]))
            .args(args);
        command.envs([
            ("GIT_TERMINAL_PROMPT", "0"),
            ("GIT_OPTIONAL_LOCKS", "0"),
            ("LC_ALL", "C"),
        ]);
        for variable in REPOSITORY_VARIABLES {
            command.env_remove(variable);
        }
        command.stdin(Stdio::null());
        command
    }

    /// Runs git and leaves its exit status to the caller.
    pub fn output<S: AsRef<OsStr>>(&self, args: &[S]) -> Result<Output> {
        self.command(args).output().map_err(|source| {
            Error::refusal(
                "GIT",
                format!("cannot run git: {source}"),
                "install git, on the PATH",
            )
        })
    }

    /// Whether git exits with 0.
    pub fn succeeds<S: AsRef<OsStr>>(&self, args: &[S]) -> Result<bool> {
        Ok(self.output(args)?.status.success())
    }

    /// What git prints. A failure becomes an error that quotes git.
    pub fn bytes<S: AsRef<OsStr>>(&self, args: &[S]) -> Result<Vec<u8>> {
        let output = self.output(args)?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let verb = args
            .first()
            .map(|verb| verb.as_ref().to_string_lossy())
            .unwrap_or_default();
        let said = if output.stderr.is_empty() {
            &output.stdout
        } else {
            &output.stderr
        };
        let said = String::from_utf8_lossy(said);
        let remedy = if said.contains("not a git repository") {
            "run this inside a git repository"
        } else {
            "settle what git reports, then try again"
        };
        Err(Error::refusal(
            "GIT",
            format!("git {verb} failed: {}", said.trim()),
            remedy,
        ))
    }

    /// What git prints, without the final line break.
    pub fn text<S: AsRef<OsStr>>(&self, args: &[S]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes(args)?)
            .trim_end_matches(['\r', '\n'])
            .to_owned())
    }

    /// What git prints under `-z`, such as paths.
    pub fn fields<S: AsRef<OsStr>>(&self, args: &[S]) -> Result<Vec<String>> {
        let text = String::from_utf8_lossy_owned(self.bytes(args)?);
        Ok(text.split_terminator('\0').map(str::to_owned).collect())
    }

    /// Whether a reference or a revision of our own making names anything.
    pub fn has(&self, name: &str) -> Result<bool> {
        self.succeeds(&["rev-parse", "--verify", "--quiet", name])
    }

    /// The branch that is checked out, as `refs/heads/…`.
    pub fn branch(&self) -> Option<String> {
        self.text(&["symbolic-ref", "--quiet", "HEAD"]).ok()
    }

    /// The commit that a user's revision names. Such text is never read as an option.
    pub fn commit(&self, revision: &str) -> Result<String> {
        let commit = format!("{revision}^{{commit}}");
        self.text(&["rev-parse", "--verify", "--end-of-options", &commit])
            .or_else(|_| {
                // Being outside a repository has another remedy.
                self.text(&["rev-parse", "--git-dir"])?;
                let remedy = "give a branch, a tag or a commit hash";
                Err(Error::usage("GIT", "no such commit", remedy).about(revision))
            })
    }
}

//! The workspace: its root, its settings, and the one way to write its files.

pub mod config;
pub mod diff;
pub mod disk;
pub mod files;
pub mod front_matter;
pub mod git;
pub mod glob;
pub mod journal;
pub mod parsed;
pub mod paths;
mod root;
pub mod search;
pub mod stamp;
pub mod text;
pub mod write;
pub mod yaml;

use std::fs;
use std::path::{Path, PathBuf};

pub use config::Config;
pub use git::Git;
pub use glob::Globs;
pub use root::{discover, locate};

use crate::error::{Error, IoContext, Result};

/// The folder that holds a context's files.
pub const STATE_DIR: &str = ".spectackle";
/// The settings file, relative to the root.
pub const CONFIG_FILE: &str = ".spectackle/config.yaml";
const CACHE_DIR: &str = ".spectackle/cache";

/// A root folder with its settings. Paths inside it are root-relative strings with `/` between
/// their parts, and the root itself is the empty string.
#[derive(Debug, Clone)]
pub struct Workspace {
    root: PathBuf,
    cache_override: Option<PathBuf>,
    config: Config,
    config_text: String,
}

impl Workspace {
    /// Opens exactly this folder.
    pub fn open(root: impl AsRef<Path>) -> Result<Self> {
        let mut workspace = Self {
            root: root::exact(root.as_ref())?,
            cache_override: None,
            config: Config::default(),
            config_text: String::new(),
        };
        workspace.config_text = workspace.read_config()?;
        workspace.config = Config::parse(&workspace.config_text)?;
        Ok(workspace)
    }

    /// Keeps the cache in `dir` and not under the root.
    pub fn with_cache_dir(mut self, dir: impl AsRef<Path>) -> Result<Self> {
        let dir = dir.as_ref();
        self.cache_override = Some(std::path::absolute(dir).on("use as a cache", dir)?);
        Ok(self)
    }

    /// The absolute root, free of symlinks.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Whether the settings on disk are still the ones that were loaded.
    pub fn is_current(&self) -> bool {
        self.read_config()
            .is_ok_and(|text| text == self.config_text)
    }

    fn read_config(&self) -> Result<String> {
        Ok(self.read_text(CONFIG_FILE)?.unwrap_or_default())
    }

    /// Where derived data lives. It may not exist yet.
    pub fn cache_dir(&self) -> PathBuf {
        self.cache_override
            .clone()
            .unwrap_or_else(|| self.root.join(CACHE_DIR))
    }

    /// Creates the cache folder if need be, hidden from git, and returns it.
    pub fn ensure_cache_dir(&self) -> Result<PathBuf> {
        let dir = match &self.cache_override {
            // A folder that the user already had is theirs, and must not vanish from git.
            Some(dir) if dir.is_dir() => return Ok(dir.clone()),
            Some(dir) => dir.clone(),
            None => self.resolve(CACHE_DIR)?,
        };
        disk::hide_from_git(&dir).map_err(|source| Error {
            remedy: "name a writable folder with --cache-dir".into(),
            ..Error::io("create the cache", &dir, source)
        })?;
        Ok(dir)
    }

    /// The root-relative form of a path that a user gave, relative to the root or absolute.
    pub fn relative(&self, path: impl AsRef<Path>) -> Result<String> {
        paths::relative(&self.root, path.as_ref())
    }

    /// The absolute form of a path, which need not exist. Refused if `..` or a symlink takes it
    /// out of the workspace.
    pub fn resolve(&self, path: impl AsRef<Path>) -> Result<PathBuf> {
        paths::resolve(&self.root, path.as_ref())
    }

    /// A file's bytes, however many, or `None` if it does not exist.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let file = self.resolve(path)?;
        disk::length(&file, path)?
            .map(|_| fs::read(&file).on("read", path))
            .transpose()
    }

    /// The text of a UTF-8 file within the size limit, or `None` if it does not exist.
    pub fn read_text(&self, path: &str) -> Result<Option<String>> {
        let file = self.resolve(path)?;
        let read = |_| Ok(text::utf8(path, &fs::read(&file).on("read", path)?)?.to_owned());
        disk::stored_length(&file, path)?.map(read).transpose()
    }

    /// Runs git in the root.
    pub fn git(&self) -> Git {
        Git::new(&self.root)
    }
}

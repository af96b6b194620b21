//! What git ignores.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::checkouts::{GIT, common_dir, git_dir, read_regular};
use crate::workspace::Git;

pub(super) const IGNORE_FILE: &str = ".gitignore";

/// Hears of each file outside the walk that decides what is ignored, before it is read.
pub(super) type Reading<'a> = &'a dyn Fn(&Path);

/// What is ignored in one folder of a repository.
#[derive(Clone)]
pub(super) struct Ignores {
    repository: Arc<Repository>,
    patterns: Arc<Patterns>,
    /// The folder itself is ignored, and was entered for its tracked files.
    tracked_only: bool,
}

struct Repository {
    top: PathBuf,
    /// Sorted. Git is asked only once a pattern has matched.
    tracked: OnceLock<Vec<String>>,
}

/// Those of the innermost file, then the others.
struct Patterns {
    own: Gitignore,
    outer: Option<Arc<Patterns>>,
}

impl Ignores {
    /// What holds at the top of a repository before its `.gitignore`.
    pub fn of_repository(top: &Path, reading: Reading) -> Self {
        let files = [
            ignore::gitignore::gitconfig_excludes_path(),
            Some(common_dir(top).join("info/exclude")),
        ];
        Self {
            repository: Arc::new(Repository {
                top: top.to_owned(),
                tracked: OnceLock::new(),
            }),
            patterns: Patterns::read(
                None,
                top,
                files.into_iter().flatten().inspect(|file| reading(file)),
            ),
            tracked_only: false,
        }
    }

    /// What holds in `root` because of the folders above it. A root that the repository around
    /// it ignores is no part of that repository.
    pub fn around(root: &Path, reading: Reading) -> Option<Self> {
        let depth = root
            .ancestors()
            .position(|folder| folder.join(GIT).exists());
        let mut spine: Vec<&Path> = root
            .ancestors()
            .take(depth.filter(|&depth| depth > 0)? + 1)
            .collect();
        spine.reverse();
        let mut ignores = Self::of_repository(spine[0], reading);
        for step in spine.windows(2) {
            reading(&step[0].join(IGNORE_FILE));
            ignores = ignores.with_file_in(step[0]);
            if ignores.matches(step[1], true) {
                return None;
            }
        }
        Some(ignores)
    }

    /// What holds in a subfolder, before its own `.gitignore`.
    pub fn below(&self, folder: &Path) -> Self {
        Self {
            tracked_only: self.matches(folder, true),
            ..self.clone()
        }
    }

    /// Adds the `.gitignore` of `folder`.
    pub fn with_file_in(self, folder: &Path) -> Self {
        Self {
            patterns: Patterns::read(Some(self.patterns), folder, [folder.join(IGNORE_FILE)]),
            ..self
        }
    }

    /// No pattern hides a file that git tracks.
    pub fn covers(&self, path: &Path, is_folder: bool, reading: Reading) -> bool {
        self.matches(path, is_folder) && !self.repository.tracks(path, reading)
    }

    fn matches(&self, path: &Path, is_folder: bool) -> bool {
        let layers = std::iter::successors(Some(&*self.patterns), |layer| layer.outer.as_deref());
        let mut verdicts = layers.map(|layer| layer.own.matched(path, is_folder));
        self.tracked_only
            || verdicts
                .find(|verdict| !verdict.is_none())
                .is_some_and(|verdict| verdict.is_ignore())
    }
}

impl Patterns {
    fn read(
        outer: Option<Arc<Self>>,
        folder: &Path,
        files: impl IntoIterator<Item = PathBuf>,
    ) -> Arc<Self> {
        let mut builder = GitignoreBuilder::new(folder);
        for text in files.into_iter().filter_map(|file| read_regular(&file)) {
            for line in text.trim_start_matches('\u{feff}').lines() {
                // Git, too, passes over a pattern that makes no sense.
                let _ = builder.add_line(None, line);
            }
        }
        Arc::new(Self {
            own: builder.build().unwrap_or_else(|_| Gitignore::empty()),
            outer,
        })
    }
}

impl Repository {
    /// Whether git tracks this file, or any in this folder.
    fn tracks(&self, path: &Path, reading: Reading) -> bool {
        let tracked = self.tracked.get_or_init(|| {
            reading(&git_dir(&self.top).join("index"));
            // A repository's own settings could name a program to run here.
            let git = Git::new(&self.top).with_setting("core.fsmonitor=false");
            let listed = git
                .bytes(&["ls-files", "-z", "--cached"])
                .unwrap_or_default();
            String::from_utf8_lossy(&listed)
                .split_terminator('\0')
                .map(str::to_owned)
                .collect()
        });
        let parts = path.strip_prefix(&self.top).unwrap_or(path).iter();
        let path = parts
            .map(|part| part.to_string_lossy())
            .collect::<Vec<_>>()
            .join("/");
        let inside = format!("{path}/");
        let next = tracked.get(tracked.partition_point(|file| *file < inside));
        tracked.binary_search(&path).is_ok() || next.is_some_and(|file| file.starts_with(&inside))
    }
}

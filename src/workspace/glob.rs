//! The one glob matcher: `*` stays within a folder, `**` crosses folders, `dir/**` is a subtree.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;

use super::paths;
use crate::error::{Error, Result};

/// A list of globs, matched against whole relative paths. In YAML it is a list of strings.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Globs {
    patterns: Vec<String>,
    set: GlobSet,
}

impl Globs {
    pub fn new<S: AsRef<str>>(patterns: impl IntoIterator<Item = S>) -> Result<Self> {
        let patterns: Vec<String> = patterns
            .into_iter()
            .map(|p| p.as_ref().to_owned())
            .collect();
        let refuse = |error: globset::Error| {
            Error::usage(
                "GLOB",
                error,
                "write it like `src/**`, `**/*.cu` or `gen/*.go`",
            )
        };
        let mut set = GlobSetBuilder::new();
        for pattern in &patterns {
            let pattern = pattern.trim().trim_start_matches("./").trim_matches('/');
            // A subtree includes its top folder.
            for form in std::iter::once(pattern).chain(pattern.strip_suffix("/**")) {
                set.add(
                    GlobBuilder::new(form)
                        .literal_separator(true)
                        // The default differs between systems, and the files are shared.
                        .backslash_escape(true)
                        .build()
                        .map_err(refuse)?,
                );
            }
        }
        Ok(Self {
            patterns,
            set: set.build().map_err(refuse)?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// Whether a glob matches this very path.
    pub fn matches(&self, path: &str) -> bool {
        self.set.is_match(path)
    }

    /// Whether a glob matches this path or a folder above it.
    pub fn covers(&self, path: &str) -> bool {
        !self.is_empty() && paths::spine(path).skip(1).any(|part| self.matches(part))
    }
}

impl PartialEq for Globs {
    fn eq(&self, other: &Self) -> bool {
        self.patterns == other.patterns
    }
}

impl TryFrom<Vec<String>> for Globs {
    type Error = Error;

    fn try_from(patterns: Vec<String>) -> Result<Self> {
        Self::new(patterns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_double_stars_cross_folders() {
        for (glob, path, expected) in [
            ("*.go", "a.go", true),
            ("*.go", "x/a.go", false),
            ("**/*.go", "a.go", true),
            ("**/*.go", "x/y/a.go", true),
            ("**", "x/y", true),
            ("gen/**", "gen", true),
            ("gen/**", "gen/x/y.c", true),
            ("gen/**", "general", false),
        ] {
            assert_eq!(
                Globs::new([glob]).unwrap().matches(path),
                expected,
                "{glob} on {path}"
            );
        }
        assert!(Globs::new(["gen/"]).unwrap().covers("gen/x/y.c"));
        assert!(Globs::new(["a["]).is_err());
    }
}

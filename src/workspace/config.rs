//! The settings in `config.yaml`. Unknown keys are ignored; zero or nothing means the default.

use std::collections::BTreeMap;

use regex::RegexSet;
use serde::Deserialize;

use super::front_matter::check_schema;
use super::yaml::{self, mapping};
use super::{CONFIG_FILE, Globs};
use crate::error::{EXIT_USAGE, Error, Result};

mapping! {
    /// Everything that `config.yaml` can set.
    pub Config {
        schema: Schema,
        /// Paths that are neither indexed nor searched for contexts.
        ignore: Globs,
        ignore_regex: Patterns,
        /// Larger files are skipped by name. In bytes.
        max_file_size: u64 = 32 << 20,
        /// File extension, in lower case and without its dot, to language tag.
        extensions: BTreeMap<String, String>,
        /// Tokens in a result when the call gives no budget.
        budget_default: usize = 2000,
        /// Shell commands that gate a submit.
        verify: Vec<String>,
        worktrees_dir: String = ".spectackle/wt".into(),
        coverage_gate: CoverageGate,
        compact: Compact,
        swarm: Swarm,
        feedback: Feedback,
        borders: Borders,
        skills: Skills,
    }
}

mapping! {
    /// When compaction falls due.
    pub Compact {
        journal_max: usize = 300,
        done_max: usize = 8,
    }
}

mapping! {
    /// How agents share the work.
    pub Swarm {
        /// Seconds until a lease expires.
        lease_ttl: u64 = 600,
        /// Seconds of silence until an agent counts as stale.
        agent_ttl: u64 = 900,
        /// How often a failed or abandoned item goes back into the queue.
        max_retries: u32 = 3,
    }
}

mapping! {
    /// The bounds on review loops.
    pub Feedback {
        max_rounds: u32 = 3,
        /// `require` makes a grilling a gate; anything else only warns.
        grill: String,
    }
}

mapping! {
    /// The check for broken borders.
    pub Borders {
        /// Symbol names or warning codes that are not reported.
        silence: Globs,
    }
}

mapping! {
    /// Which skills reach which agent.
    pub Skills {
        /// Folders to search besides `skills/` and `.claude/skills/`.
        folders: Vec<String>,
        /// Skills for every role.
        universal: Vec<String>,
        roles: BTreeMap<String, Role>,
        /// Skills in every brief, whatever the matching says.
        pin: Vec<String>,
        /// Skills in no brief, whatever the matching says.
        exclude: Vec<String>,
    }
}

mapping! {
    /// The skills of one role.
    pub Role {
        /// Names or folders of the skills that suit it.
        skills: Vec<String>,
        pin: Vec<String>,
        exclude: Vec<String>,
    }
}

/// A schema stamp that this build reads. They all share one grammar.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Schema;

impl TryFrom<String> for Schema {
    type Error = String;

    fn try_from(stamp: String) -> Result<Self, String> {
        check_schema("", &stamp)
            .map(|()| Self)
            .map_err(|error| error.message())
    }
}

/// Whether a source folder without a rule fails the check.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum CoverageGate {
    #[default]
    Off,
    Package,
}

impl TryFrom<String> for CoverageGate {
    type Error = String;

    fn try_from(value: String) -> Result<Self, String> {
        match value.to_ascii_lowercase().as_str() {
            "" | "off" => Ok(Self::Off),
            "package" => Ok(Self::Package),
            _ => Err(format!(
                "coverage_gate is `package` or empty, not `{value}`"
            )),
        }
    }
}

/// Regular expressions, searched for anywhere in a root-relative path.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Patterns(Option<RegexSet>);

impl Patterns {
    fn patterns(&self) -> &[String] {
        self.0.as_ref().map_or(&[], RegexSet::patterns)
    }

    pub fn matches(&self, path: &str) -> bool {
        self.0.as_ref().is_some_and(|set| set.is_match(path))
    }
}

impl PartialEq for Patterns {
    fn eq(&self, other: &Self) -> bool {
        self.patterns() == other.patterns()
    }
}

impl TryFrom<Vec<String>> for Patterns {
    type Error = regex::Error;

    fn try_from(patterns: Vec<String>) -> Result<Self, regex::Error> {
        (!patterns.is_empty())
            .then(|| RegexSet::new(patterns))
            .transpose()
            .map(Self)
    }
}

impl Config {
    /// Reads the text of a `config.yaml`.
    pub fn parse(text: &str) -> Result<Self> {
        let mut config: Self = yaml::parse(text, CONFIG_FILE, 1).map_err(|error| Error {
            code: "CONFIG",
            remedy: "correct that setting, or delete it to get its default".into(),
            exit_code: EXIT_USAGE,
            ..error
        })?;
        config.extensions = std::mem::take(&mut config.extensions)
            .into_iter()
            .map(|(extension, tag)| (extension.trim_start_matches('.').to_lowercase(), tag))
            .collect();
        Ok(config)
    }

    /// Whether the settings leave out this root-relative file or folder.
    pub fn ignores(&self, path: &str) -> bool {
        self.ignore.covers(path) || self.ignore_regex.matches(path)
    }
}

impl Feedback {
    pub fn requires_grill(&self) -> bool {
        self.grill.eq_ignore_ascii_case("require")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zero_nothing_and_unknown_keys_leave_the_defaults() {
        for text in [
            "",
            "# only a comment\n",
            "\u{feff}schema: v1\r\n\r\nbudget_default: 0\r\nverify:\r\nworktrees_dir: \"\"\r\n",
            "langs: [go]\ngit: {enabled: true}\ncoverage_gate: \"\"\nswarm: {panel_max: 3}\ncompact:\n",
        ] {
            assert_eq!(Config::parse(text), Ok(Config::default()), "{text:?}");
        }
    }

    #[test]
    fn settings_take_effect() {
        let text = "Ignore: [gen/**]\nignore_regex: ['_pb\\.go$']\nextensions: {.INC: c}\nswarm: {Lease-TTL: '5'}";
        let config = Config::parse(text).unwrap();
        assert!(
            config.ignores("gen/a/b.c") && config.ignores("x/a_pb.go") && !config.ignores("a.go")
        );
        assert_eq!(config.extensions["inc"], "c");
        assert_eq!((config.swarm.lease_ttl, config.swarm.agent_ttl), (5, 900));
    }

    #[test]
    fn mistakes_name_their_line() {
        for mistake in [
            "schema: v9",
            "budget_default: lots",
            "ignore: ['a[']",
            "ignore_regex: ['(']",
            "coverage_gate: all",
            "swarm: 3",
        ] {
            let error = Config::parse(&format!("verify: []\n{mistake}\n")).unwrap_err();
            assert_eq!(error.subject, format!("{CONFIG_FILE}:2"), "{error}");
        }
    }
}

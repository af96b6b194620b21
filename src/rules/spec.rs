//! Reads one `spec.md`: its place in the cascade, its rules and its prose.

use std::ops::Range;
use std::sync::OnceLock;

use super::ears::Pattern;
use super::id;
use crate::error::Result;
use crate::workspace::files::bundle_path;
use crate::workspace::text::{Line, hash, lines, one_line};
use crate::workspace::yaml::mapping;
use crate::workspace::{Globs, front_matter, paths};

pub const FILE_NAME: &str = "spec.md";
pub(super) const RATIONALE: &str = "Rationale:";
const PROSE_SECTIONS: [&str; 4] = ["intent", "notes", "design", "context"];

/// The spec file of the context `dir`.
pub fn path(dir: &str) -> String {
    bundle_path(dir, FILE_NAME)
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub id: String,
    pub pattern: Pattern,
    /// The context that holds it.
    pub dir: String,
    /// The sentence, with wrapped lines joined. Empty if there is none.
    pub text: String,
    pub rationale: String,
    /// The node IDs in its heading.
    pub applies: Vec<String>,
    /// The line of its heading.
    pub line: usize,
    hash: OnceLock<String>,
    /// That of a wrapped sentence's first line, which is all that the Go implementation hashed.
    first_line_hash: Option<String>,
    pub(super) bytes: RuleBytes,
}

/// Where the parts of a rule lie in its file. Only `block` takes in line endings.
#[derive(Clone, Debug, Default)]
pub(super) struct RuleBytes {
    pub block: Range<usize>,
    pub heading: Range<usize>,
    pub sentence: Option<Range<usize>>,
    pub rationale: Option<Range<usize>>,
}

impl Rule {
    pub fn file(&self) -> String {
        path(&self.dir)
    }

    /// The hash of the sentence, as anchors hold it.
    pub fn hash(&self) -> String {
        self.own_hash().to_owned()
    }

    fn own_hash(&self) -> &str {
        self.hash.get_or_init(|| hash(&self.text))
    }

    /// Whether the sentence is still the one that an anchor was stamped with.
    pub fn has_hash(&self, stamped: &str) -> bool {
        self.own_hash() == stamped || self.first_line_hash.as_deref() == Some(stamped)
    }
}

/// A section such as `## intent`.
#[derive(Clone, Debug)]
pub struct Prose {
    pub dir: String,
    pub name: &'static str,
    pub text: String,
    pub line: usize,
    /// The end of its last line that is not blank, before the line ending.
    pub(super) end: usize,
}

impl Prose {
    /// Its paragraphs and list items.
    pub fn entries(&self) -> impl Iterator<Item = &str> {
        let lines: Vec<Line> = lines(&self.text).collect();
        let continues = |line: &Line, next: &Line| {
            line.is_blank() == next.is_blank()
                && !next.text.starts_with("- ")
                && !next.text.starts_with("* ")
        };
        let entries: Vec<&str> = lines
            .chunk_by(continues)
            .filter(|lines| !lines[0].is_blank())
            .map(|lines| &self.text[extent(lines)])
            .collect();
        entries.into_iter()
    }

    /// The ID that `get` takes.
    pub fn id(&self) -> String {
        format!("sec:{}#{}", paths::shown(&self.dir), self.name)
    }
}

mapping! {
    Header {
        prefix: String,
        scope: Vec<String>,
        inherits: Option<bool>,
        overrides: Vec<String>,
    }
}

#[derive(Debug)]
pub struct Spec {
    pub dir: String,
    pub prefix: String,
    /// Relative to `dir`; empty means everything.
    pub scope: Globs,
    pub inherits: bool,
    pub overrides: Vec<String>,
    pub rules: Vec<Rule>,
    pub prose: Vec<Prose>,
    pub near_misses: Vec<NearMiss>,
}

/// A heading that starts with a rule ID and yet opens no rule.
#[derive(Debug)]
pub struct NearMiss {
    pub line: usize,
    pub id: String,
    /// It has a `{`, and so was surely meant to.
    pub is_meant: bool,
}

impl Spec {
    /// Reads `text` as the spec file of the context `dir`.
    pub fn parse(dir: &str, text: &str) -> Result<Self> {
        let file = path(dir);
        let parts = front_matter::split_bundle(&file, text)?;
        let header: Header = parts.fields(&file)?;
        let scope = Globs::new(header.scope.iter().map(|glob| with_subtree(glob)));
        let mut spec = Self {
            dir: dir.to_owned(),
            prefix: header.prefix,
            scope: scope.map_err(|error| error.at(&file, parts.yaml_line))?,
            inherits: header.inherits.unwrap_or(true),
            overrides: header
                .overrides
                .iter()
                .map(|id| id.trim().to_ascii_uppercase())
                .collect(),
            rules: Vec::new(),
            prose: Vec::new(),
            near_misses: Vec::new(),
        };
        let body: Vec<Line> = lines(text).skip(parts.body_line - 1).collect();
        for block in body.chunk_by(|_, next| heading(next.text).is_none()) {
            spec.read_block(block);
        }
        Ok(spec)
    }

    fn read_block(&mut self, block: &[Line]) {
        if let Some(title) = heading(block[0].text) {
            if let Some(name) = PROSE_SECTIONS
                .into_iter()
                .find(|name| name.eq_ignore_ascii_case(title))
            {
                self.prose.push(read_prose(&self.dir, name, block));
            } else if let Some((id, applies)) = rule_heading(title) {
                self.rules.push(read_rule(&self.dir, id, applies, block));
            }
        }
        let is_rule = |line: &Line| heading(line.text).and_then(rule_heading).is_some();
        for line in block
            .iter()
            .filter(|line| line.text.trim_start().starts_with('#') && !is_rule(line))
        {
            let first_word = line
                .text
                .trim_start_matches(['#', ' ', '\t'])
                .split([' ', '{', ':'])
                .next()
                .unwrap_or_default();
            if id::split(first_word).is_some() {
                self.near_misses.push(NearMiss {
                    line: line.number,
                    id: first_word.to_owned(),
                    is_meant: line.text.contains('{'),
                });
            }
        }
    }

    /// Whether this file's scope takes in the root-relative `path`.
    pub fn covers(&self, path: &str) -> bool {
        paths::below(path, &self.dir)
            .is_some_and(|rest| self.scope.is_empty() || self.scope.matches(rest))
    }
}

/// A scope entry without a wildcard may name a folder, and then means all of it.
fn with_subtree(glob: &str) -> String {
    if glob.contains(['*', '?', '[', '{']) {
        glob.to_owned()
    } else {
        format!("{}/**", glob.trim_end_matches('/'))
    }
}

pub(super) fn heading(line: &str) -> Option<&str> {
    line.strip_prefix("##")
        .filter(|title| title.starts_with(char::is_whitespace))
        .map(str::trim)
}

/// The ID and the nodes of a one-word heading with an optional `{applies: …}`.
fn rule_heading(title: &str) -> Option<(&str, Vec<String>)> {
    let (id, nodes) = match title.split_once('{') {
        None => (title, ""),
        Some((id, rest)) => {
            let (key, nodes) = rest.strip_suffix('}')?.split_once(':')?;
            key.trim()
                .eq_ignore_ascii_case("applies")
                .then_some((id.trim_end(), nodes))?
        }
    };
    let nodes = nodes
        .split([',', ' ', '\t'])
        .filter(|node| !node.is_empty());
    (!id.is_empty() && !id.contains(char::is_whitespace))
        .then(|| (id, nodes.map(str::to_owned).collect()))
}

fn extent(lines: &[Line]) -> Range<usize> {
    let last = lines[lines.len() - 1];
    lines[0].start..last.start + last.text.len()
}

fn joined(lines: &[Line]) -> String {
    lines
        .iter()
        .map(|line| line.text.trim())
        .collect::<Vec<_>>()
        .join(" ")
}

fn read_prose(dir: &str, name: &'static str, block: &[Line]) -> Prose {
    let filled = &block[..=block.iter().rposition(|line| !line.is_blank()).unwrap_or(0)];
    let text: Vec<&str> = filled[1..]
        .iter()
        .skip_while(|line| line.is_blank())
        .map(|line| line.text)
        .collect();
    Prose {
        dir: dir.to_owned(),
        name,
        text: text.join("\n"),
        line: block[0].number,
        end: extent(filled).end,
    }
}

pub(super) fn is_rationale(line: &Line) -> bool {
    line.text
        .trim_start()
        .get(..RATIONALE.len())
        .is_some_and(|lead| lead.eq_ignore_ascii_case(RATIONALE))
}

/// The lines at the start of `lines` that form one wrapped statement.
fn wrapped<'a, 'b>(
    lines: &'a [Line<'b>],
    continues: impl Fn(&Line, &Line) -> bool,
) -> &'a [Line<'b>] {
    let opens_other = |line: &Line| {
        line.is_blank()
            || is_rationale(line)
            || ["#", "<!--"]
                .iter()
                .any(|mark| line.text.trim_start().starts_with(mark))
    };
    lines
        .chunk_by(|line, next| !opens_other(next) && continues(line, next))
        .next()
        .unwrap_or_default()
}

fn ends_with_dot(line: &Line) -> bool {
    line.text.trim_end().ends_with('.')
}

fn read_rule(dir: &str, id: &str, applies: Vec<String>, block: &[Line]) -> Rule {
    // A title line introduces what follows, and stays when the rule above it is retired.
    let block = &block[..block
        .iter()
        .position(|line| line.text.starts_with("# "))
        .unwrap_or(block.len())];
    let body = &block[1..];
    let sentence_at = body
        .iter()
        .position(|line| !line.is_blank() && !is_rationale(line));
    let sentence = sentence_at.map(|at| {
        wrapped(&body[at..], |line, next| {
            !ends_with_dot(line) || next.text.trim_start().starts_with(char::is_lowercase)
        })
    });
    let rationale = body.iter().position(is_rationale).map(|at| {
        wrapped(&body[at..], |_, _| {
            sentence_at.is_some_and(|sentence| sentence < at)
        })
    });
    let text = sentence.map(joined).unwrap_or_default();
    Rule {
        id: id.to_owned(),
        pattern: Pattern::of(&text),
        hash: OnceLock::new(),
        dir: dir.to_owned(),
        text,
        rationale: rationale
            .map(|lines| one_line(&joined(lines)[RATIONALE.len()..]))
            .unwrap_or_default(),
        applies,
        line: block[0].number,
        first_line_hash: sentence
            .filter(|lines| lines.len() > 1 && !ends_with_dot(&lines[0]))
            .map(|lines| hash(joined(&lines[..1]))),
        bytes: RuleBytes {
            block: block[0].start..block[block.len() - 1].end,
            heading: extent(&block[..1]),
            sentence: sentence.map(extent),
            rationale: rationale.map(extent),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = "---\nschema: v0\nscope: [gpu, '*.go']\ninherits: false\noverrides: [top-001]\nowner: me\n---\n# Pump\n\n\
        ## PMP-001 {applies: go:pump.Stop, c:halt}\n\nWHEN it leaks, the pump\n  SHALL stop within 2 s.\nSee the manual.\n\nRationale: Water\ncosts.\n\
        ## Open questions\nThe fan SHALL turn.\n## PMP-002 Stops fast\n## Intent\n\nPumps water.\n\n## PMP-003\nRationale: first\nThe fan SHALL turn.";

    #[test]
    fn reads_rules_and_prose_however_the_file_is_saved() {
        for text in [
            SAMPLE.to_owned(),
            format!("\u{feff}\n{SAMPLE}\n\n").replace('\n', " \r\n"),
        ] {
            let spec = Spec::parse("pump", &text).unwrap();
            let [first, second] = &spec.rules[..] else {
                panic!("{:?}", spec.rules)
            };
            assert_eq!(
                (first.text.as_str(), first.pattern),
                (
                    "WHEN it leaks, the pump SHALL stop within 2 s.",
                    Pattern::Event
                )
            );
            assert_eq!(
                (first.rationale.as_str(), first.applies.join("|")),
                ("Water costs.", "go:pump.Stop|c:halt".into())
            );
            assert!(
                first.has_hash(&hash("WHEN it leaks, the pump")) && !first.has_hash(&second.hash())
            );
            assert_eq!(
                (second.text.as_str(), second.rationale.as_str()),
                ("The fan SHALL turn.", "first")
            );
            assert_eq!(
                (spec.prose[0].id(), spec.prose[0].text.trim_end()),
                ("sec:pump#intent".into(), "Pumps water.")
            );
            assert_eq!(
                spec.near_misses
                    .iter()
                    .map(|miss| &miss.id)
                    .collect::<Vec<_>>(),
                ["PMP-002"]
            );
            assert_eq!(
                (spec.inherits, &spec.overrides[..]),
                (false, &["TOP-001".to_owned()][..])
            );
            let covered = ["pump/a.go", "pump/gpu/x/k.cu", "pump/x/a.go", "a.go"]
                .map(|path| spec.covers(path));
            assert_eq!(covered, [true, true, false, false]);
        }
    }
}

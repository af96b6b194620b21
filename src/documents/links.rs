//! Finds what a card refers to: other cards, and code.

use super::{Fields, handle, texts};
use crate::workspace::front_matter::Split;
use crate::workspace::text::{line_at, lines};

/// Where in a card a handle stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Connections,
    Field,
    Body,
    Diagram,
}

impl Origin {
    pub fn name(self) -> &'static str {
        match self {
            Self::Connections => "connections",
            Self::Field => "a front-matter field",
            Self::Body => "a [[link]]",
            Self::Diagram => "a Mermaid block",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub handle: String,
    pub origin: Origin,
    pub line: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CodeLink {
    /// A node ID from a `[[link]]`, or a root-relative file or folder from `path`.
    pub target: String,
    pub is_path: bool,
    pub line: usize,
}

/// The types whose `path` is a URL's.
const ROUTES: [&str; 3] = ["API", "PAGE", "EXTERNAL"];

/// The line of the front matter that first holds `text`.
pub(super) fn line_of(parts: &Split, text: &str) -> usize {
    Cursor::new(parts).advance_to(text)
}

/// Finds the lines of a front matter's values, which come in the order of the file.
struct Cursor<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Cursor<'a> {
    /// A text that is further off than this is spelled otherwise, as by an alias or an escape.
    const REACH: usize = 1 << 16;

    fn new(parts: &Split<'a>) -> Self {
        Self {
            rest: parts.yaml.unwrap_or_default(),
            line: parts.yaml_line,
        }
    }

    fn advance_to(&mut self, text: &str) -> usize {
        if let Some(at) = self.rest[..self.rest.floor_char_boundary(Self::REACH)].find(text) {
            self.line += line_at(self.rest, at) - 1;
            self.rest = &self.rest[at..];
        }
        self.line
    }
}

pub(super) fn find(own: &str, parts: &Split, fields: &Fields) -> (Vec<Link>, Vec<CodeLink>) {
    let (mut found, mut cursor) = (Found::default(), Cursor::new(parts));
    for (key, value) in fields
        .iter()
        .filter(|(key, _)| !["name", "kind", "status"].contains(&key.as_str()))
    {
        let origin = if key == "connections" {
            Origin::Connections
        } else {
            Origin::Field
        };
        cursor.advance_to(key);
        for text in texts(value) {
            let is_code = key == "path"
                && !text.is_empty()
                && !text.starts_with('/')
                && !text.contains("://");
            if handle::is_valid(text) {
                found.card(text, origin, cursor.advance_to(text));
            } else if is_code && !ROUTES.contains(&handle::type_of(own)) {
                let target = text
                    .trim_start_matches("./")
                    .trim_end_matches("/**")
                    .trim_end_matches('/')
                    .to_owned();
                found.code.push(CodeLink {
                    target,
                    is_path: true,
                    line: cursor.advance_to(text),
                });
            }
        }
    }
    found.body(parts);
    found.cards.retain(|link| link.handle != own);
    (found.cards, found.code)
}

#[derive(Default)]
struct Found {
    cards: Vec<Link>,
    code: Vec<CodeLink>,
}

impl Found {
    fn card(&mut self, text: &str, origin: Origin, line: usize) {
        if handle::is_valid(text) {
            self.cards.push(Link {
                handle: text.to_owned(),
                origin,
                line,
            });
        }
    }

    /// Code holds no links: `[[buffer(0)]]` is an attribute there.
    fn body(&mut self, parts: &Split) {
        let mut fence: Option<(&str, bool)> = None;
        for line in lines(parts.body) {
            let (text, number) = (line.text.trim(), parts.body_line + line.number - 1);
            let marks =
                ['`', '~'].map(|mark| &text[..text.len() - text.trim_start_matches(mark).len()]);
            let marks = marks
                .into_iter()
                .find(|marks| marks.len() >= 3 && !text[marks.len()..].contains('`'));
            match (fence, marks) {
                (None, Some(marks)) => {
                    fence = Some((
                        marks,
                        text[marks.len()..].trim().eq_ignore_ascii_case("mermaid"),
                    ))
                }
                (Some((open, _)), Some(marks)) if marks == text && marks.starts_with(open) => {
                    fence = None
                }
                (Some((_, true)), _) => {
                    let words = text
                        .split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_')
                        .flat_map(|word| word.split("--"));
                    words.for_each(|word| {
                        self.card(word.trim_matches('-'), Origin::Diagram, number)
                    });
                }
                (Some(_), _) => {}
                (None, None) => text
                    .split('`')
                    .step_by(2)
                    .for_each(|prose| self.prose(prose, number)),
            }
        }
    }

    fn prose(&mut self, text: &str, line: usize) {
        for (inside, _) in text
            .split("[[")
            .skip(1)
            .filter_map(|rest| rest.split_once("]]"))
        {
            let target = inside.split(['|', '#']).next().unwrap_or_default().trim();
            let is_node = target.split_once(':').is_some_and(|(tag, name)| {
                let is_tag = !tag.is_empty()
                    && tag
                        .bytes()
                        .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
                is_tag && !name.is_empty() && !name.starts_with([':', '/']) && !name.contains(' ')
            });
            if is_node {
                self.code.push(CodeLink {
                    target: target.to_owned(),
                    is_path: false,
                    line,
                });
            }
            self.card(target, Origin::Body, line);
        }
    }
}

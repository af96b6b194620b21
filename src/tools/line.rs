//! A record as one line of text, whatever its fields hold.

use std::fmt::{self, Display, Formatter, Write};

use super::{Record, Severity};
use crate::workspace::paths::shown;

impl Record {
    /// The bytes that this takes in a result, with its line break.
    pub fn size(&self) -> usize {
        struct Count(usize);
        impl Write for Count {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                self.0 += text.len();
                Ok(())
            }
        }
        let mut count = Count(1);
        write!(count, "{self}").map_or(0, |()| count.0)
    }
}

fn breaks_line(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')
}

/// Writes `text` with the characters that `escape` picks spelled out, as in `\n`.
fn write_escaped(f: &mut Formatter, text: &str, escape: impl Fn(char) -> bool) -> fmt::Result {
    let mut rest = text;
    while let Some((at, c)) = rest.char_indices().find(|&(_, c)| escape(c)) {
        write!(f, "{}{}", &rest[..at], c.escape_default())?;
        rest = &rest[at + c.len_utf8()..];
    }
    f.write_str(rest)
}

/// A field that others follow, with its leading space.
struct Word<'a>(&'a str);

impl Display for Word<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(if self.0.is_empty() { " -" } else { " " })?;
        write_escaped(f, self.0, breaks_line)
    }
}

struct Words<'a>(&'a [String]);

impl Display for Words<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|word| Word(word).fmt(f))
    }
}

/// Free text behind a lead-in, with its lines joined by spaces. Nothing if it is empty.
struct Text<'a>(&'a str, &'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let lines = self
            .1
            .split(breaks_line)
            .map(str::trim)
            .filter(|line| !line.is_empty());
        for (index, line) in lines.enumerate() {
            write!(f, "{}{line}", if index == 0 { self.0 } else { " " })?;
        }
        Ok(())
    }
}

impl Display for Record {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let w = Word;
        let t = |text| Text(" ", text);
        match self {
            Self::Node {
                id,
                kind,
                file,
                start,
                end,
                sig,
            } => {
                write!(f, "n{}{}{}:{start}", w(id), w(kind), w(file))?;
                if end > start {
                    write!(f, "-{end}")?;
                }
                Text(" sig=", sig).fmt(f)
            }
            Self::Edge {
                src,
                kind,
                dst,
                file,
                line,
                why,
            } => {
                write!(f, "e{}{}{} via=", w(src), w(kind), w(dst))?;
                write_escaped(f, file, breaks_line)?;
                write!(f, ":{line}{}", Text(" ~", why))
            }
            Self::Unresolved { name, count, sites } => {
                write!(f, "?{} {count}{}", w(name), Words(sites))
            }
            Self::Rule {
                id,
                pattern,
                dir,
                text,
            } => write!(f, "r{}{}{}{}", w(id), w(pattern), w(shown(dir)), t(text)),
            Self::RootRules { ids } => write!(f, "r-root{}", Words(ids)),
            Self::Anchor {
                rule,
                node,
                file,
                start,
                end,
                hash,
            } => {
                write!(
                    f,
                    "a{}{}{}:{start}-{end}{}",
                    w(rule),
                    w(node),
                    w(file),
                    w(hash)
                )
            }
            Self::Drift {
                class,
                rule,
                node,
                file,
                start,
                end,
                text,
            } => {
                write!(
                    f,
                    "d{}{}{}{}:{start}-{end}{}",
                    w(class),
                    w(rule),
                    w(node),
                    w(file),
                    t(text)
                )
            }
            Self::Gap {
                kind,
                subject,
                text,
            } => write!(f, "g{}{}{}", w(kind), w(subject), t(text)),
            Self::Item {
                id,
                kind,
                state,
                dir,
                title,
            } => {
                write!(
                    f,
                    "i{}{}{}{}{}",
                    w(id),
                    w(kind),
                    w(state),
                    w(shown(dir)),
                    t(title)
                )
            }
            Self::History { subject, summary } => write!(f, "j{}{}", w(subject), t(summary)),
            Self::Prose { dir, name, text } => write!(
                f,
                "s{}{}",
                Word(&format!("sec:{}#{name}", shown(dir))),
                t(text)
            ),
            Self::Compaction { dir, reason, count } => {
                write!(f, "c{}{} {count}", w(shown(dir)), w(reason))
            }
            Self::Agent {
                name,
                item,
                age,
                worktree,
            } => write!(f, "ag{}{} {age}s{}", w(name), w(item), w(worktree)),
            Self::Lease {
                path,
                agent,
                item,
                left,
            } => write!(f, "l{}{}{} {left}s", w(path), w(agent), w(item)),
            Self::Worktree { item, state, root } => {
                write!(f, "wt{}{}{}", w(item), w(state), w(root))
            }
            Self::News {
                seq,
                agent,
                event,
                subject,
                text,
            } => {
                write!(
                    f,
                    "sw {seq}{}{}{}{}",
                    w(agent),
                    w(event),
                    w(subject),
                    t(text)
                )
            }
            Self::Finding {
                code,
                severity,
                subject,
                text,
            } => {
                let letter = if *severity == Severity::Error {
                    'E'
                } else {
                    'W'
                };
                write!(f, "!{} {letter}{}{}", w(code), w(subject), t(text))
            }
            Self::Need { slot, question } => write!(f, "need{}{}", w(slot), t(question)),
            Self::Question { subject, question } => write!(f, "q{}{}", w(subject), t(question)),
            Self::NotFound { id, nearest } => write!(f, "nf{}{}", w(id), Words(nearest)),
            Self::Ok { text } => write!(f, "ok{}", t(text)),
            Self::Cursor { token, left } => write!(f, "cur{}{}", w(token), t(left)),
            Self::Section { name } => write!(f, "#{}", Text("", name)),
            Self::Line { text } => {
                f.write_str(if text.is_empty() { "|" } else { "| " })?;
                write_escaped(f, text, |c| c != '\t' && breaks_line(c))
            }
            Self::Other { tag, words, text } => write!(f, "{tag}{}{}", Words(words), t(text)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::Answer;

    #[test]
    fn no_field_breaks_the_line() {
        let hostile = || "a\r\nok\u{2028}b\u{1b}".to_owned();
        let item = Record::Item {
            id: hostile(),
            kind: String::new(),
            state: "draft".into(),
            dir: String::new(),
            title: hostile(),
        };
        assert_eq!(
            item.to_string(),
            r"i a\r\nok\u{2028}b\u{1b} - draft . a ok b"
        );
        assert_eq!(item.size(), item.to_string().len() + 1);
        let lines: Answer = Record::lines("\tx\r\n\ny\rz").collect();
        assert_eq!(lines.to_string(), "| \tx\n|\n| y\\rz");
    }
}

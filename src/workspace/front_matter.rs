//! Splits YAML front matter from a Markdown body, and refuses files that are unsafe to read.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::text::lines;
use super::yaml::{self, mapping};
use crate::error::{Error, Result};

/// The schema stamp of the files that this build writes.
pub const SCHEMA: &str = "v1";
const READABLE_SCHEMAS: [&str; 2] = ["v0", SCHEMA];

/// A Markdown file in its two parts.
#[derive(Clone, Copy, Debug)]
pub struct Split<'a> {
    /// What stands between the `---` lines.
    pub yaml: Option<&'a str>,
    /// Byte offset and line number of the YAML in the file.
    pub yaml_start: usize,
    pub yaml_line: usize,
    pub body: &'a str,
    /// Byte offset and line number of the body in the file.
    pub body_start: usize,
    pub body_line: usize,
}

impl Split<'_> {
    /// Reads the front matter; none, or an empty one, gives the default.
    pub fn fields<T: DeserializeOwned + Default>(&self, path: &str) -> Result<T> {
        yaml::parse(self.yaml.unwrap_or_default(), path, self.yaml_line)
    }

    /// The same with keys of any name, in the order of the file.
    pub fn untyped_fields(&self, path: &str) -> Result<Map<String, Value>> {
        yaml::parse_untyped(self.yaml.unwrap_or_default(), path, self.yaml_line)
    }
}

/// Splits `text`, the content of `path`. Blank lines may come before the opening `---`.
pub fn split<'a>(path: &str, text: &'a str) -> Result<Split<'a>> {
    let is_fence = |line: &str| line.trim_end() == "---";
    let mut rest = lines(text).skip_while(|line| line.is_blank());
    let Some(open) = rest.next().filter(|line| is_fence(line.text)) else {
        let body = text.strip_prefix('\u{feff}').unwrap_or(text);
        let body_start = text.len() - body.len();
        return Ok(Split {
            yaml: None,
            yaml_start: body_start,
            yaml_line: 1,
            body,
            body_start,
            body_line: 1,
        });
    };
    let close = rest.find(|line| is_fence(line.text)).ok_or_else(|| {
        Error::refusal(
            "YAML",
            "the front matter never ends",
            "close it with a `---` line",
        )
        .at(path, open.number)
    })?;
    Ok(Split {
        yaml: Some(&text[open.end..close.start]),
        yaml_start: open.end,
        yaml_line: open.number + 1,
        body: &text[close.end..],
        body_start: close.end,
        body_line: close.number + 1,
    })
}

/// [`split`] for a file of ours: it must hold no merge conflict and no unknown schema stamp.
pub fn split_bundle<'a>(path: &str, text: &'a str) -> Result<Split<'a>> {
    mapping! { Stamp { schema: String, } }
    refuse_unreadable(path, text)?;
    let parts = split(path, text)?;
    check_schema(path, &parts.fields::<Stamp>(path)?.schema)?;
    Ok(parts)
}

/// Accepts a schema stamp that this build reads, or none.
pub fn check_schema(path: &str, stamp: &str) -> Result<()> {
    if stamp.is_empty()
        || READABLE_SCHEMAS
            .iter()
            .any(|known| known.eq_ignore_ascii_case(stamp))
    {
        return Ok(());
    }
    let cause = format!(
        "unknown schema `{stamp}`: this build reads {}",
        READABLE_SCHEMAS.join(" and ")
    );
    Err(Error::refusal(
        "SCHEMA",
        cause,
        "upgrade spectackle, or correct the `schema:` line",
    )
    .about(path))
}

/// Fails for a merge conflict, and for a file that would read as one long line.
pub fn refuse_unreadable(path: &str, text: &str) -> Result<()> {
    refuse_lone_returns(path, text)?;
    refuse_conflicts(path, text)
}

/// Fails for a file that would read as one long line.
pub fn refuse_lone_returns(path: &str, text: &str) -> Result<()> {
    if text.trim_end().contains('\r') && !text.contains('\n') {
        return Err(Error::refusal(
            "ENCODING",
            "the lines end in a lone CR",
            "save the file with LF or CRLF",
        )
        .about(path));
    }
    Ok(())
}

/// Fails where git has left conflict markers, since either side may be the one that counts.
/// That holds in a code fence too, where git puts them as readily as anywhere.
pub fn refuse_conflicts(path: &str, text: &str) -> Result<()> {
    if !text.contains("<<<<<<<") {
        return Ok(());
    }
    let mut rest = lines(text);
    if let Some(open) = rest.find(|line| line.text.starts_with("<<<<<<< "))
        && rest.any(|line| line.text.trim_end() == "=======")
        && rest.any(|line| line.text.starts_with(">>>>>>> "))
    {
        return Err(Error::refusal(
            "CONFLICT",
            "unresolved merge conflict",
            "keep the lines that you want and delete the conflict markers, or indent them if they are an example",
        )
        .at(path, open.number));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(text: &str) -> String {
        split_bundle("spec.md", text).unwrap_err().to_string()
    }

    #[test]
    fn splits_files_as_people_save_them() {
        for text in [
            "---\nschema: v1\n---\nbody",
            "\u{feff}\r\n--- \r\nschema: V1\r\n---\r\nbody",
            "---\n---\nbody",
            "---\n# note\n---\nbody",
            "\u{feff}body",
        ] {
            let parts = split_bundle("spec.md", text).unwrap();
            assert_eq!(
                (parts.body, &text[parts.body_start..]),
                ("body", "body"),
                "{text:?}"
            );
            assert_eq!(parts.body_line, text.lines().count());
        }
    }

    #[test]
    fn refusals_name_the_place_and_the_cause() {
        assert!(refusal("---\nschema: v9\n---\n").contains("unknown schema `v9`"));
        assert!(refusal("\n---\nschema: v1\n").contains("spec.md:2"));
        assert!(refusal("---\nprefix: A\nschema: [v1]\n---\n").contains("spec.md:3"));
        assert!(refusal("---\r---\r## A-001\r").contains("lone CR"));
        let conflict = refusal("a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> topic\n");
        assert!(conflict.contains("spec.md:2") && conflict.contains("merge conflict"));
    }

    #[test]
    fn an_underlined_title_is_no_conflict() {
        assert!(refuse_conflicts("spec.md", "Title\n=======\n<<<<<<< is a marker\n").is_ok());
    }
}

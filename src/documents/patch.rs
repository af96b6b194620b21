//! Changes a card's text, rewriting only the top-level keys whose values change.

use std::ops::Range;

use serde_json::Value;

use super::Fields;
use super::card::Card;
use crate::error::{Error, Result};
use crate::workspace::front_matter::split;
use crate::workspace::text::{Line, line_ending, lines, spliced};

#[derive(Debug, Default)]
pub struct Patch {
    /// Merged into the front matter.
    pub fields: Fields,
    pub body: Option<String>,
}

/// Objects merge key by key, `null` deletes a key, and anything else replaces it.
fn merge(fields: &mut Fields, patch: &Fields) {
    for (key, value) in patch {
        match value {
            Value::Null => drop(fields.shift_remove(key)),
            Value::Object(inner) => {
                let slot = fields.entry(key).or_insert(Value::Null);
                let mut merged = slot.as_object_mut().map(std::mem::take).unwrap_or_default();
                merge(&mut merged, inner);
                *slot = merged.into();
            }
            _ => drop(fields.insert(key.clone(), value.clone())),
        }
    }
}

impl Patch {
    /// The text of `card` after this change. A card that cannot be read is never rewritten.
    pub fn apply(&self, card: &Card) -> Result<String> {
        if let Some(error) = &card.broken {
            return Err(error.clone());
        }
        let (text, eol) = (card.text.as_str(), line_ending(&card.text));
        let parts = split(&card.path, text)?;
        let mut fields = card.fields.clone();
        merge(&mut fields, &self.fields);
        let yaml = rewrite(parts.yaml.unwrap_or_default(), &card.fields, &fields, eol);
        let body = self.body.as_deref().map(|body| with_ending(body, eol));
        let head = match parts.yaml {
            Some(old) => [
                &text[..parts.yaml_start],
                &yaml,
                &text[parts.yaml_start + old.len()..parts.body_start],
            ]
            .concat(),
            // Fences also keep a body that starts with one from being read as front matter.
            None if yaml.is_empty() && body.is_none() => text[..parts.body_start].to_owned(),
            None => format!("{}---{eol}{yaml}---{eol}", &text[..parts.body_start]),
        };
        let new_text = match body {
            Some(body) if body.is_empty() => head,
            Some(body) => format!(
                "{head}{}{eol}{body}",
                if head.ends_with('\n') { "" } else { eol }
            ),
            None => head + parts.body,
        };

        let result = Card::parse(&card.path, &new_text);
        if let Some(error) = result.broken.filter(|error| error.code == "CONFLICT") {
            return Err(Error::argument(
                "body",
                error.cause,
                "leave out the conflict markers",
            ));
        }
        if result.fields != fields {
            let cause = "this change would alter other keys too, as through a YAML alias";
            return Err(
                Error::refusal("CARD", cause, "edit the front matter by hand").about(&card.path),
            );
        }
        match result
            .invalid
            .into_iter()
            .find(|(key, _)| card.fields.get(*key) != fields.get(*key))
        {
            Some((_, error)) => Err(error.about(&card.handle)),
            None => Ok(new_text),
        }
    }
}

fn with_ending(body: &str, eol: &str) -> String {
    body.trim_start_matches(['\r', '\n'])
        .trim_end()
        .lines()
        .flat_map(|line| [line, eol])
        .collect()
}

fn parse(yaml: &str) -> Option<Fields> {
    split("", &format!("---\n{yaml}\n---\n"))
        .ok()?
        .untyped_fields("")
        .ok()
}

/// One key with its value, in whole lines.
fn serialize(key: &str, value: &Value) -> String {
    let entry = Fields::from_iter([(key.to_owned(), value.clone())]);
    let is_faithful = |yaml: &String| {
        parse(yaml.trim_end_matches('\n')).as_ref() == Some(&entry)
            && !yaml.contains('\r')
            && !yaml.ends_with("\n\n")
    };
    // JSON is YAML too, and can spell any text on one line.
    serde_saphyr::to_string(&entry)
        .ok()
        .filter(is_faithful)
        .unwrap_or_else(|| format!("{}: {value}\n", Value::from(key)))
}

/// Each top-level key with its lines, less the blank lines and comments before the next key.
fn entries(yaml: &str) -> Vec<(String, Range<usize>)> {
    let is_aside = |line: &Line| line.is_blank() || line.text.starts_with('#');
    let key_of = |line: &Line| {
        let opens =
            !line.text.starts_with([' ', '\t', '#', ']', '}']) && !line.text.starts_with("- ");
        let ends = line
            .text
            .match_indices(':')
            .map(|(at, _)| at + 1)
            .filter(|_| opens);
        ends.filter(|&end| {
            line.text[end..]
                .chars()
                .next()
                .is_none_or(char::is_whitespace)
        })
        .find_map(|end| Some(parse(&line.text[..end])?.into_iter().next()?.0))
    };
    let mut found: Vec<(String, Range<usize>)> = Vec::new();
    for line in lines(yaml).filter(|line| !is_aside(line)) {
        match (key_of(&line), found.last_mut()) {
            (Some(key), _) => found.push((key, line.start..line.end)),
            (None, Some((_, range))) => range.end = line.end,
            (None, None) => {}
        }
    }
    found
}

/// The comment at the end of an entry of one line, with the blanks before it.
fn trailing_comment(entry: &str) -> &str {
    let line = entry.trim_end();
    let Some(whole) = parse(line).filter(|_| !line.contains('\n')) else {
        return "";
    };
    let marks = line.match_indices('#').map(|(at, _)| at);
    let marks: Vec<_> = marks
        .filter(|&at| line[..at].ends_with([' ', '\t']))
        .collect();
    // Cutting the line changes its value at each mark before the comment, and at none after.
    let first = marks.partition_point(|&at| parse(&line[..at]).as_ref() != Some(&whole));
    marks
        .get(first)
        .map_or("", |&at| &line[line[..at].trim_end().len()..])
}

fn rewrite(yaml: &str, old: &Fields, new: &Fields, eol: &str) -> String {
    let edit = |(key, range): (String, Range<usize>)| {
        let text = new.get(&key).map_or_default(|value| {
            let comment = trailing_comment(&yaml[range.clone()]);
            serialize(&key, value).replacen('\n', &format!("{comment}\n"), 1)
        });
        (range, text.replace('\n', eol))
    };
    let changed = entries(yaml)
        .into_iter()
        .filter(|(key, _)| old.get(key) != new.get(key));
    let added = new.iter().filter(|(key, _)| !old.contains_key(*key));
    let mut result = spliced(yaml, changed.map(edit).collect());
    result.extend(added.map(|(key, value)| serialize(key, value).replace('\n', eol)));
    result
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn patched(text: &str, fields: Value, body: Option<&str>) -> Result<String> {
        let patch = Patch {
            fields: fields.as_object().unwrap().clone(),
            body: body.map(str::to_owned),
        };
        patch.apply(&Card::parse("constellation/doc/DOC-A.md", text))
    }

    #[test]
    fn objects_merge_lists_replace_and_null_deletes() {
        let text =
            "---\nstatus: planned  # for now\nm: {a: {x: 1, y: y}, b: [1]}\ngone: 1\n---\nBody";
        let changed = patched(
            text,
            json!({"status": "built", "m": {"a": {"x": null}, "b": [2]}, "gone": null, "new": "1"}),
            None,
        )
        .unwrap();
        assert!(
            changed.starts_with("---\nstatus: built  # for now\nm:\n")
                && changed.ends_with("\n---\nBody"),
            "{changed}"
        );
        let expected = json!({"status": "built", "m": {"a": {"y": "y"}, "b": [2]}, "new": "1"});
        assert_eq!(Value::from(Card::parse("", &changed).fields), expected);
    }

    #[test]
    fn a_body_forges_no_front_matter_and_an_alias_is_not_broken() {
        let forged = patched("Old", json!({}), Some("---\nstatus: built\n---")).unwrap();
        assert!(Card::parse("", &forged).fields.is_empty());
        assert!(patched("---\na: &x 1\nb: *x\n---\n", json!({"a": 2}), None).is_err());
        assert!(patched("", json!({"status": "done"}), None).is_err());
    }

    #[test]
    fn an_update_keeps_every_byte_of_the_other_keys() {
        let spellings = [
            "KEY: plain # note\n",
            "KEY:   'a: #b'\n",
            "\"KEY\": {a: 1,  b: [x, y]}\n",
            "KEY:\n- a\n- { b: c }\n",
            "KEY:\n  # inner\n  a: no\n\n  b: 0x10\n",
            "KEY: |\n  # text\n  ---\n\n  other: 1\n",
            "KEY: [\n  1,\n  2\n  ]\n",
            "KEY:\n",
            "KEY: >-\n  folded\n  text\n",
        ];
        let values = [
            json!(null),
            json!("two\nlines\n"),
            json!("---"),
            json!(" #x: y\r"),
            json!([{"a": "no"}, []]),
            json!({"z": "1"}),
            json!(""),
            json!(1.5),
            json!("a\n\n"),
        ];
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..300 {
            let eol = ["\n", "\r\n"][random.usize(..2)];
            let mut pieces = vec![["---\n", "\u{feff}---\n# head\n"][random.usize(..2)].to_owned()];
            for key in 0..4 {
                pieces.push(
                    spellings[random.usize(..spellings.len())].replace("KEY", &format!("k{key}")),
                );
                pieces.push(["", "\n", "# between\n"][random.usize(..3)].to_owned());
            }
            pieces.push("---\nBody  \n\n---\n".into());
            let pieces: Vec<String> = pieces
                .iter()
                .map(|piece| piece.replace('\n', eol))
                .collect();
            let (text, key) = (pieces.concat(), random.usize(..4));
            let value = &values[random.usize(..values.len())];
            let changed = patched(&text, json!({format!("k{key}"): value}), None)
                .unwrap_or_else(|error| panic!("{error}: {value} in {text:?}"));
            let (before, after) = (pieces[..=2 * key].concat(), pieces[2 * key + 2..].concat());
            assert!(
                changed.starts_with(&before) && changed.ends_with(&after),
                "{text:?} became {changed:?}"
            );
            let stored = Card::parse("", &changed)
                .fields
                .get(&format!("k{key}"))
                .cloned()
                .unwrap_or_default();
            assert!(
                stored == *value || value.is_object() && stored["z"] == "1",
                "{changed:?}"
            );

            let rewritten = patched(&text, json!({}), Some("New")).unwrap();
            assert_eq!(
                rewritten,
                format!("{}---{eol}{eol}New{eol}", pieces[..9].concat())
            );
        }
    }
}

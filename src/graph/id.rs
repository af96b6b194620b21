//! The spelling of node IDs: `tag:qualified.name`, and a suffix where that is not enough.

use std::borrow::Cow;
use std::fmt::Write;

use super::NodeKind;

/// The signs that open the signature of a method which may share its selector with another.
pub(super) const METHOD_SIDES: [(char, &str); 2] = [('+', "class"), ('-', "instance")];

/// An ID taken apart. Any part but `name` may be empty.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Parts<'a> {
    pub tag: &'a str,
    /// The qualified name, or its tail.
    pub name: &'a str,
    pub overload: &'a str,
    pub path: &'a str,
    /// The place among twins, from 1, and their number. The Go implementation gives no number.
    pub order: Option<(usize, Option<usize>)>,
}

/// Takes an ID, or a tail of one, apart.
pub fn split(id: &str) -> Parts<'_> {
    let is_tag = |tag: &str| !tag.is_empty() && tag.bytes().all(|b| b.is_ascii_alphanumeric());
    let tagged = id
        .split_once(':')
        .filter(|(tag, rest)| is_tag(tag) && !rest.is_empty() && !rest.starts_with(':'));
    let (tag, rest) = tagged.unwrap_or(("", id));
    let ordered = rest.rsplit_once('~').and_then(|(rest, order)| {
        let order = match order.split_once("of") {
            Some((place, count)) => (place.parse().ok()?, Some(count.parse().ok()?)),
            None => (order.parse().ok()?, None),
        };
        Some((rest, Some(order)))
    });
    let (rest, order) = ordered.unwrap_or((rest, None));
    let (rest, path) = rest.split_once('@').unwrap_or((rest, ""));
    let is_overload = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_digit())
            || METHOD_SIDES.iter().any(|(_, side)| *side == text)
            || NodeKind::ALL.iter().any(|kind| kind.as_str() == text)
    };
    let overloaded = rest
        .rsplit_once('/')
        .filter(|(_, overload)| is_overload(overload));
    let (name, overload) = overloaded.unwrap_or((rest, ""));
    Parts {
        tag,
        name,
        overload,
        path,
        order,
    }
}

/// Spaces part IDs, and rule headings list them between `{`, `,` and `}`.
pub(super) const RESERVED: [char; 5] = [' ', ',', '{', '}', '@'];

fn is_reserved(c: char) -> bool {
    c.is_whitespace() || c.is_control() || RESERVED.contains(&c)
}

/// A name or an owner as an ID holds it.
pub(super) fn spell_name(name: &str) -> Cow<'_, str> {
    if name.contains(is_reserved) {
        name.replace(is_reserved, "_").into()
    } else {
        name.into()
    }
}

/// A path as an ID holds it: reserved characters are percent-encoded.
pub fn spell_path(path: &str) -> Cow<'_, str> {
    let is_encoded = |c| is_reserved(c) || matches!(c, '%' | '~');
    if !path.contains(is_encoded) {
        return path.into();
    }
    let mut spelled = String::new();
    for c in path.chars() {
        match is_encoded(c) {
            true => c
                .encode_utf8(&mut [0; 4])
                .bytes()
                .for_each(|b| write!(spelled, "%{b:02X}").unwrap_or(())),
            false => spelled.push(c),
        }
    }
    spelled.into()
}

/// The ID without a suffix.
pub(super) fn base(tag: &str, owner: &str, name: &str) -> String {
    let dot = if owner.is_empty() { "" } else { "." };
    [tag, ":", &spell_name(owner), dot, &spell_name(name)].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operators_and_selectors_are_no_suffixes() {
        for name in ["A.~A", "A.operator/", "A.operator~", "A.add:to:"] {
            assert_eq!(
                split(&format!("cpp:{name}")),
                Parts {
                    tag: "cpp",
                    name,
                    ..Parts::default()
                }
            );
            let order = Some((1, Some(2)));
            let whole = Parts {
                tag: "cpp",
                name,
                overload: "1+int",
                path: "x/a.cc",
                order,
            };
            assert_eq!(split(&format!("cpp:{name}/1+int@x/a.cc~1of2")), whole);
        }
    }
}

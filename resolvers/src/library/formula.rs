//! The notation in which a `library.toml` gives the type of a member or of a result.

use serde::Deserialize;
use spectackle_langspecs::Name;

/// Real formulas are a tenth of this, and the limit bounds their nesting.
const LONGEST: usize = 400;

/// A type written in terms of others: `T0` is a type argument and `A0` an argument's type.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) enum Formula {
    Itself,
    Generic(usize),
    /// A type argument that is constant if the type itself is: `C0`.
    Content(usize),
    Argument(usize),
    /// What the function type `T0` returns.
    Result,
    Pointer(Box<Formula>),
    Named(Name, Vec<Formula>),
}

impl TryFrom<String> for Formula {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut rest = text.as_str();
        let formula = (text.len() <= LONGEST)
            .then(|| Self::parse(&mut rest))
            .flatten();
        formula.filter(|_| rest.trim().is_empty()).ok_or_else(|| {
            format!("expected a type such as `T0*` or `pair<T0, A1>`, in at most {LONGEST} bytes")
        })
    }
}

impl Formula {
    fn parse(text: &mut &str) -> Option<Self> {
        let end = text.find(['<', '>', ',', '*']).unwrap_or(text.len());
        let (word, rest) = text.split_at(end);
        *text = rest;
        let mut arguments = Vec::new();
        while let Some(rest) = text.strip_prefix(if arguments.is_empty() { '<' } else { ',' }) {
            *text = rest;
            arguments.push(Self::parse(text)?);
        }
        if !arguments.is_empty() {
            *text = text.strip_prefix('>')?;
        }
        let word = word.trim();
        let numbered = |prefix| {
            word.strip_prefix(prefix)
                .and_then(|digits: &str| digits.parse().ok())
        };
        let mut formula = match (word, numbered('T'), numbered('A')) {
            _ if let Some(index) = numbered('C') => Self::Content(index),
            ("self", ..) => Self::Itself,
            ("result", ..) => Self::Result,
            (_, Some(index), _) => Self::Generic(index),
            (_, _, Some(index)) => Self::Argument(index),
            _ => Self::Named(Name::of(word), arguments),
        };
        while let Some(rest) = text.strip_prefix('*') {
            *text = rest;
            formula = Self::Pointer(Box::new(formula));
        }
        Some(formula)
    }
}

//! Names that a program builds at run time: `kernel_%s_%d`, `kernel_{kind}`, or `kernel_` + kind.

use super::source::Source;
use spectackle_langspecs::{Role, Site, Term, TermId};

const MAX_CHOICES: usize = 16;

#[derive(Clone, Debug, PartialEq)]
enum Piece<'a> {
    /// One of these texts.
    Texts(Vec<&'a str>),
    /// A variable, and the literals that the file stores in it.
    Variable(Vec<&'a str>),
    Digits,
    Any,
}

#[derive(Debug)]
pub(super) struct Pattern<'a> {
    pieces: Vec<Piece<'a>>,
}

impl<'a> Pattern<'a> {
    /// The pattern that a literal stands for, with the literal arguments of its call filled in.
    pub fn at(source: &Source<'a>, site: &Site, text: &'a str) -> Option<Self> {
        let arguments = source
            .passed_to(site)
            .and_then(|call| Some(&call.arguments[source.position_in(call, site)? + 1..]));
        let arguments = arguments.unwrap_or_default().iter();
        Self::parse(text, arguments.map(|&term| piece_for(source, term)))
    }

    fn parse(mut text: &'a str, mut arguments: impl Iterator<Item = Piece<'a>>) -> Option<Self> {
        let mut pieces = Vec::new();
        while let Some(start) = text.find(['%', '{']) {
            pieces.push(Piece::Texts(vec![&text[..start]]));
            let hole = &text[start + 1..];
            let end = match &text[start..=start] {
                "{" => hole.find('}')?,
                _ => hole
                    .find(|c: char| c == '@' || c.is_ascii_alphabetic() && !"hljzt".contains(c))?,
            };
            pieces.push(match &hole[end..=end] {
                "}" if end > 0 => Piece::Any,
                "d" | "i" | "u" => {
                    arguments.next();
                    Piece::Digits
                }
                _ => arguments.next().unwrap_or(Piece::Any),
            });
            text = &hole[end + 1..];
        }
        pieces.push(Piece::Texts(vec![text]));
        if text.ends_with('_') {
            pieces.push(Piece::Any);
        }
        (pieces.len() > 1).then_some(Self { pieces })
    }

    fn known(piece: &Piece<'a>) -> Option<&'a str> {
        match piece {
            Piece::Texts(texts) if texts.len() == 1 => Some(texts[0]),
            _ => None,
        }
    }

    /// What every name starts with.
    pub fn prefix(&self) -> String {
        self.pieces.iter().map_while(Self::known).collect()
    }

    /// How many letters and digits every name has from the pattern.
    pub fn substance(&self) -> usize {
        let known = self
            .pieces
            .iter()
            .filter_map(Self::known)
            .flat_map(str::bytes);
        known.filter(u8::is_ascii_alphanumeric).count()
    }

    pub fn matches(&self, name: &str) -> bool {
        self.gives(name, false)
    }

    /// Whether the pattern gives `name` if its variables hold nothing but their literals.
    pub fn matches_stored(&self, name: &str) -> bool {
        self.gives(name, true)
    }

    fn gives(&self, name: &str, stored_only: bool) -> bool {
        let name = name.as_bytes();
        if name.len() >= u128::BITS as usize {
            return false;
        }
        // A bit for each offset that the pieces so far can end at.
        let mut ends: u128 = 1;
        for piece in &self.pieces {
            let texts = match piece {
                Piece::Texts(texts) => Some(&texts[..]),
                Piece::Variable(texts) => stored_only.then_some(&texts[..]),
                Piece::Digits | Piece::Any => None,
            };
            let mut starts = std::mem::take(&mut ends);
            while starts != 0 {
                let start = starts.trailing_zeros() as usize;
                starts &= starts - 1;
                let rest = &name[start..];
                if let Some(texts) = texts {
                    let fitting = texts
                        .iter()
                        .filter(|text| rest.starts_with(text.as_bytes()));
                    fitting.for_each(|text| ends |= 1 << (start + text.len()));
                } else if *piece == Piece::Digits {
                    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
                    (1..=digits).for_each(|length| ends |= 1 << (start + length));
                } else {
                    ends = (u128::MAX << start) & (u128::MAX >> (127 - name.len()));
                    break;
                }
            }
        }
        ends >> name.len() == 1
    }
}

fn piece_for<'a>(source: &Source<'a>, argument: TermId) -> Piece<'a> {
    let facts = source.facts;
    let (mut texts, mut pending) = (Vec::new(), vec![argument]);
    while let Some(term) = pending.pop() {
        match facts.term(term) {
            Term::Text(text) => texts.push(facts.text(text)),
            Term::Either(a, b) if texts.len() + pending.len() < MAX_CHOICES => {
                pending.extend([a, b])
            }
            _ if term == argument && term.is_known() => return stored_in(source, term),
            _ => return Piece::Any,
        }
    }
    Piece::Texts(texts)
}

fn stored_in<'a>(source: &Source<'a>, variable: TermId) -> Piece<'a> {
    let stores = source
        .texts()
        .filter(|(_, site, _)| site.role == Role::Stored && site.context == variable);
    let mut texts: Vec<_> = stores.map(|(.., text)| text).collect();
    if texts.is_empty() {
        return Piece::Any;
    }
    // An empty literal is no site.
    texts.push("");
    Piece::Variable(texts)
}

#[cfg(test)]
mod tests {
    use super::{Pattern, Piece};

    #[test]
    fn holes_take_what_their_conversions_print() {
        for (text, name, expected) in [
            ("scan_%s_%s", "scan_f16_q4_0", true),
            ("scan_%s%s", "scan_", true),
            ("scan_%s_rows", "scan_f16_cols", false),
            ("tile_%dx%03zu", "tile_8x016", true),
            ("tile_%d", "tile_f16", false),
            ("blur_{}_{kind}", "blur_a_b", true),
            ("blur_", "blur_half", true),
            ("%@_half", "blur_half", true),
        ] {
            let pattern = Pattern::parse(text, std::iter::empty()).unwrap();
            assert_eq!(pattern.matches(name), expected, "{text} on {name}");
        }
        assert!(Pattern::parse("blur", std::iter::empty()).is_none());
    }

    #[test]
    fn literal_arguments_narrow_a_pattern() {
        let arguments = [Piece::Texts(vec!["sum"]), Piece::Variable(vec!["f32"])];
        let pattern = Pattern::parse("k_%s_%s", arguments.into_iter()).unwrap();
        assert_eq!(pattern.prefix(), "k_sum_");
        assert!(pattern.matches("k_sum_f16") && !pattern.matches("k_max_f16"));
        assert!(pattern.matches_stored("k_sum_f32") && !pattern.matches_stored("k_sum_f16"));
    }
}

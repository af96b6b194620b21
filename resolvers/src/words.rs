//! The words of a name.

/// The offsets where a word ends or begins, as on both sides of `_` and before a capital.
pub(crate) fn word_breaks(name: &str) -> impl Iterator<Item = usize> {
    let pairs = name.as_bytes().windows(2).zip(1..);
    let breaks = pairs.filter(|(pair, _)| {
        (pair[0] == b'_') != (pair[1] == b'_')
            || !pair[0].is_ascii_uppercase() && pair[1].is_ascii_uppercase()
    });
    breaks.map(|(_, offset)| offset)
}

/// Whether a name has several words, so that no message or key is likely to equal it.
pub(crate) fn is_compound(name: &str) -> bool {
    word_breaks(name.trim_matches('_')).next().is_some()
}

/// `png` of `png_read`, and `gl` of `glClear`.
pub(crate) fn first_word(name: &str) -> &str {
    let name = name.trim_start_matches('_');
    &name[..word_breaks(name).next().unwrap_or(name.len())]
}

/// The last identifier of a mangled C++ name: `scale` of `_ZN2ns5scaleEPf`.
pub(crate) fn demangle(symbol: &str) -> Option<&str> {
    let symbol = symbol.strip_prefix("_Z")?;
    let (nested, mut rest) = symbol
        .strip_prefix('N')
        .map_or((false, symbol), |rest| (true, rest));
    let mut last = None;
    while last.is_none() || nested {
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let Ok(length) = rest[..digits].parse() else {
            break;
        };
        let (name, after) = rest[digits..].split_at_checked(length)?;
        (last, rest) = (Some(name), after);
    }
    last
}

//! Reads YAML, within limits and with errors that name the file and the line.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use serde_saphyr::{Error as YamlError, MessageFormatter, Options, UserMessageFormatter};

use crate::error::{Error, Result};

/// How many values the aliases of one document may repeat.
const MAX_REPEATED_VALUES: usize = 10_000;
/// How many bytes of text they may repeat.
const MAX_REPEATED_BYTES: usize = 1 << 20;

/// Declares a struct that reads from a mapping, with each default beside its key. Keys count in
/// any letter case and with `-` for `_`, unknown ones are ignored, and zero or nothing leaves the
/// default.
macro_rules! mapping {
    ($(#[$doc:meta])* $visibility:vis $name:ident { $($(#[$about:meta])* $key:ident: $kind:ty $(= $default:expr)?,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq)]
        $visibility struct $name { $($(#[$about])* pub $key: $kind,)* }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: mapping!(@default $($default)?),)* }
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                from.deserialize_map(Self::default())
            }
        }

        impl<'de> serde::de::Visitor<'de> for $name {
            type Value = Self;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("keys with their values")
            }

            fn visit_map<M: serde::de::MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
                while let Some(key) = map.next_key::<String>()? {
                    match key.to_ascii_lowercase().replace('-', "_").as_str() {
                        $(stringify!($key) => {
                            let value = map.next_value::<Option<$kind>>()?;
                            if let Some(value) = value.filter(|value| *value != <$kind>::default()) {
                                self.$key = value;
                            }
                        })*
                        _ => _ = map.next_value::<serde::de::IgnoredAny>()?,
                    }
                }
                Ok(self)
            }
        }
    };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}
pub(crate) use mapping;

/// Parses `text`, which starts on line `first_line` of `file`. An empty document is the default.
pub fn parse<T: DeserializeOwned + Default>(
    text: &str,
    file: &str,
    first_line: usize,
) -> Result<T> {
    let mut options = options(text);
    options.coerce_quoted_scalars = true;
    parse_with(options, text, file, first_line)
}

/// Like [`parse`], for keys of any name. Since no type asks for a flag, `y` and `no` are words, as
/// in YAML 1.2.
pub fn parse_untyped(text: &str, file: &str, first_line: usize) -> Result<Map<String, Value>> {
    let mut options = options(text);
    options.strict_booleans = true;
    parse_with(options, text, file, first_line)
}

fn options(text: &str) -> Options {
    serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            // An escape such as `\L` takes three bytes for its two.
            max_total_scalar_bytes: 2 * text.len() + MAX_REPEATED_BYTES,
            // The limits on what is repeated stand in for this guess.
            enforce_alias_anchor_ratio: false,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_REPEATED_VALUES },
        with_snippet: false,
    }
}

fn parse_with<T: DeserializeOwned + Default>(
    options: Options,
    text: &str,
    file: &str,
    first_line: usize,
) -> Result<T> {
    let text = text.trim_start_matches('\u{feff}');
    let parsed = serde_saphyr::from_str_with_options::<Option<T>>(text, options);
    parsed.map(Option::unwrap_or_default).map_err(|error| {
        let line = error
            .location()
            .map_or(1, |place| place.line().max(1) as usize);
        let error = match error.original_error() {
            YamlError::Budget { .. } | YamlError::AliasReplayLimitExceeded { .. } => {
                Error::refusal(
                    "YAML",
                    "its aliases or nesting exceed the limits",
                    "write it out flatter",
                )
            }
            other => Error::refusal(
                "YAML",
                UserMessageFormatter.format_message(other),
                "correct the YAML there",
            ),
        };
        error.at(file, first_line + line - 1)
    })
}

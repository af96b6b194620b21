//! Reads a rule of a `syntax.toml` from its keys.

use super::rule::{
    Call, Define, Generics, Import, Lambda, MemberSites, Pattern, Rule, Scope, Variable, Word,
};
use super::selector::{Selector, Vocabulary};
use serde::de::DeserializeOwned;

/// Reads the keys of one rule, and objects to any that is left over.
pub(crate) struct Keys<'v, 'g> {
    table: toml::Table,
    vocabulary: &'v mut Vocabulary<'g>,
    asked: Vec<&'static str>,
}

impl<'v, 'g> Keys<'v, 'g> {
    /// A bare word is short for `{ is = "word" }`.
    pub fn new(value: toml::Value, vocabulary: &'v mut Vocabulary<'g>) -> Result<Self, String> {
        let table = match value {
            toml::Value::Table(table) => table,
            word @ toml::Value::String(_) => [("is".to_owned(), word)].into_iter().collect(),
            _ => return Err("a rule is a word or a table".into()),
        };
        Ok(Self {
            table,
            vocabulary,
            asked: Vec::new(),
        })
    }

    fn optional<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<Option<T>, String> {
        self.asked.push(key);
        let read = self
            .table
            .remove(key)
            .map(toml::Value::try_into)
            .transpose();
        read.map_err(|error: toml::de::Error| format!("`{key}`: {}", error.message()))
    }

    fn required<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<T, String> {
        self.optional(key)?
            .ok_or_else(|| format!("`{key}` is missing"))
    }

    fn value<T: DeserializeOwned + Default>(&mut self, key: &'static str) -> Result<T, String> {
        Ok(self.optional(key)?.unwrap_or_default())
    }

    pub fn path(&mut self, key: &'static str) -> Result<Selector, String> {
        match self.optional::<String>(key)? {
            Some(text) => self.vocabulary.selector(&text),
            None => Ok(Selector::default()),
        }
    }

    pub fn finish<T>(self, read: T) -> Result<T, String> {
        match self.table.keys().next() {
            Some(key) => Err(format!(
                "unknown key `{key}`, expected {}",
                self.asked.join(", ")
            )),
            None => Ok(read),
        }
    }

    fn generics(&mut self) -> Result<Generics, String> {
        Ok(Generics {
            names: self.path("generics")?,
            bound: self.path("bound")?,
        })
    }

    pub fn pattern(&mut self) -> Result<Pattern, String> {
        Ok(Pattern {
            inner: self.path("inner")?,
            wrap: self.optional("wrap")?,
            temporary: self.path("temporary")?,
            parameters: self.path("parameters")?,
            qualifier: self.path("qualifier")?,
            value: self.path("value")?,
            arguments: self.path("arguments")?,
            specializes: self.path("specializes")?,
            pieces: self.path("pieces")?,
            key: self.path("key")?,
            spells_name: self.value("spells_name")?,
            flags: self.value("flags")?,
        })
    }

    fn word(&mut self, key: &'static str) -> Result<Word, String> {
        let text: String = self.value(key)?;
        Ok(
            match text
                .strip_prefix('"')
                .and_then(|text| text.strip_suffix('"'))
            {
                Some(fixed) => Word::Fixed(fixed.into()),
                None if text.is_empty() => Word::At(Selector::default()),
                None => Word::At(self.vocabulary.selector(&text)?),
            },
        )
    }

    pub fn rule(&mut self) -> Result<Rule, String> {
        let (skipped, rule) = (self.path("skip")?, self.plain_rule()?);
        Ok(match skipped.is_given() {
            true => Rule::Skipping(skipped, Box::new(rule)),
            false => rule,
        })
    }

    fn plain_rule(&mut self) -> Result<Rule, String> {
        Ok(match self.required::<String>("is")?.as_str() {
            "skip" => Rule::Skip,
            "walk" => Rule::Walk,
            "name" => Rule::Name,
            "bare_call" => Rule::BareCall,
            "path" => Rule::Path,
            "tokens" => Rule::Tokens,
            "own_constructor" => Rule::Constructor { of_base: false },
            "base_constructor" => Rule::Constructor { of_base: true },
            "this" => Rule::This,
            "super" => Rule::Super,
            "builtin" => Rule::Builtin,
            "implied" => Rule::Implied {
                name: self.required("name")?,
                arguments: self.path("arguments")?,
            },
            "text" => Rule::Text,
            "literal" => Rule::Literal(self.required("of")?),
            "member" => Rule::Member {
                object: self.path("object")?,
                name: self.path("name")?,
                access: self.value("access")?,
                sites: match (self.value("calls_only")?, self.value("every")?) {
                    (true, _) => MemberSites::Calls,
                    (false, true) => MemberSites::Every,
                    (false, false) => MemberSites::Likely,
                },
            },
            "tag" => Rule::Tag {
                name: self.path("name")?,
            },
            "call" => Rule::Call(Box::new(Call {
                receiver: self.path("receiver")?,
                callee: self.path("callee")?,
                generics: self.path("generics")?,
                arguments: self.path("arguments")?,
                then: self.optional("then")?,
                ignores_locals: self.value("ignores_locals")?,
                constructs: self.value("constructs")?,
            })),
            "construct" => Rule::Construct {
                ty: self.path("type")?,
                field: self.path("field")?,
                list: self.path("list")?,
                then: self.optional("then")?,
            },
            "send" => Rule::Send {
                receiver: self.path("receiver")?,
                words: self.path("words")?,
                arguments: self.path("arguments")?,
            },
            "instance" => Rule::Instance {
                base: self.path("base")?,
                arguments: self.path("arguments")?,
            },
            "index" => Rule::Index {
                object: self.path("object")?,
                index: self.path("index")?,
            },
            "same" => Rule::Same {
                of: self.path("of")?,
            },
            "unary" => Rule::Unary {
                op: self.required("op")?,
                of: self.path("of")?,
            },
            "either" => Rule::Either {
                left: self.path("left")?,
                right: self.path("right")?,
            },
            "map" => Rule::Map {
                key: self.path("key")?,
                value: self.path("value")?,
            },
            "tuple" => Rule::Tuple {
                of: self.path("of")?,
            },
            "type" => Rule::Type {
                ty: self.path("type")?,
                pattern: self.path("pattern")?,
            },
            "cast" => Rule::Cast {
                ty: self.path("type")?,
                value: self.path("value")?,
            },
            "aggregate" => Rule::Aggregate {
                items: self.path("items")?,
            },
            "entry" => Rule::Entry {
                key: self.path("key")?,
                value: self.path("value")?,
            },
            "assign" => Rule::Assign {
                target: self.path("target")?,
                value: self.path("value")?,
                sets: self.value("sets")?,
            },
            "set_field" => Rule::SetField {
                target: self.path("target")?,
                ty: self.path("type")?,
                value: self.path("value")?,
            },
            "return" => Rule::Return {
                value: self.path("value")?,
            },
            "parameters" => Rule::Parameters,
            "function" => Rule::Function(Box::new(Lambda {
                first: self.path("first")?,
                generics: self.generics()?,
                parameters: self.path("parameters")?,
                result: self.path("result")?,
                body: self.path("body")?,
            })),
            "scope" => Rule::Scope(Box::new(Scope {
                generics: self.generics()?,
                flags: self.value("flags")?,
                first: self.path("first")?,
                subject: self.path("subject")?,
                value: self.path("value")?,
                local: self.value("local")?,
            })),
            "import" => Rule::Import(Box::new(Import {
                kind: self.value("kind")?,
                path: self.path("path")?,
                item: self.word("item")?,
                alias: self.word("alias")?,
                items: self.path("items")?,
                walks: self.value("walks")?,
            })),
            "note" => Rule::Note {
                key: self.path("key")?,
                value: self.path("value")?,
            },
            "variable" => Rule::Variable(Box::new(Variable {
                kind: self.value("kind")?,
                names: self.path("name")?,
                ty: self.path("type")?,
                value: self.path("value")?,
                each: self.optional("each")?,
                flags: self.value("flags")?,
                scope: self.value("scope")?,
                first: self.path("first")?,
                repeats: self.value("repeats")?,
                local: self.value("local")?,
                matches: self.value("matches")?,
                once: self.value("once")?,
                field: self.path("field")?,
            })),
            "define" => Rule::Define(Box::new(Define {
                kind: self.required("kind")?,
                name: self.path("name")?,
                name_until: self.path("name_until")?,
                words: self.path("words")?,
                generics: self.generics()?,
                receiver: self.path("receiver")?,
                parameters: self.path("parameters")?,
                ty: self.path("type")?,
                bases: self.path("bases")?,
                body: self.path("body")?,
                flags: self.value("flags")?,
                rest: self.value("rest")?,
                replaces: self.value("replaces")?,
                value: self.path("value")?,
                this: self.path("this")?,
                first: self.path("first")?,
                global: self.value("global")?,
                clauses: self.optional("clauses")?,
            })),
            other => {
                return Err(format!(
                    "there is no rule `{other}`; see docs/language-specs.md"
                ));
            }
        })
    }
}

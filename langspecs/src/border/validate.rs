//! Mistakes in a border's file that its syntax does not show.

use super::rows::{Border, CallRow, DefRow, LanguageList, PLACEHOLDERS, Rename, names};
use crate::Language;

/// A byte offset into the border's file, and what is wrong there.
type Mistake = (usize, String);

impl Border {
    /// The lists of the rows that use names.
    fn source_languages(&self) -> impl Iterator<Item = &LanguageList> {
        (self.string.iter().map(|row| &row.languages))
            .chain(self.path.iter().map(|row| &row.languages))
            .chain(self.attribute.iter().map(|row| &row.languages))
            .chain(self.declaration.iter().map(|row| &row.languages))
            .chain(self.import.iter().map(|row| &row.languages))
            .chain(self.unbound.iter().map(|row| &row.languages))
    }

    pub(super) fn validate(&self, languages: &[Language]) -> Result<(), Mistake> {
        let lists = (self.source_languages())
            .chain(self.def_rows().map(|row| &row.languages))
            .chain(self.call_rows().map(|row| &row.languages));
        for word in lists.flat_map(|list| &list.0) {
            if !languages.iter().any(|language| names(word, language)) {
                let cause = format!(
                    "unknown language `{}`; `spectackle languages` lists the names and tags",
                    word.get_ref()
                );
                return Err((word.span().start, cause));
            }
        }
        self.def_rows().try_for_each(DefRow::validate)?;

        let at = |list: &LanguageList| list.0.first().map_or(0, |word| word.span().start);
        let picks_nothing = |row: &&CallRow| {
            row.calls.is_empty() && row.table.is_none() && !row.macros && row.paths.is_empty()
        };
        if let Some(row) = self.call_rows().find(picks_nothing) {
            return Err((
                at(&row.languages),
                "this row needs `calls`, `table`, `macros` or `paths`".into(),
            ));
        }
        let has_targets =
            self.c_symbols || !self.definition.is_empty() || !self.registration.is_empty();
        if let Some(list) = self.source_languages().next().filter(|_| !has_targets) {
            let cause = "these names can mean nothing; add a [[definition]] or [[registration]] \
                         row, or put `c_symbols = true` at the top";
            return Err((at(list), cause.into()));
        }
        let has_modules = !self.module.is_empty() || !self.module_string.is_empty();
        if let Some(row) = self.import.first().filter(|_| !has_modules) {
            let cause = "[[import]] needs a [[module]] or [[module_string]] row";
            return Err((at(&row.languages), cause.into()));
        }
        Ok(())
    }
}

impl DefRow {
    fn validate(&self) -> Result<(), Mistake> {
        for Rename { pattern, .. } in &self.rename {
            let cause = match pattern.regex() {
                Ok(regex) if regex.captures_len() > 1 => continue,
                Ok(_) => "the pattern needs a group, in parentheses, around the name".into(),
                Err(error) => {
                    let text = error.to_string();
                    format!("bad pattern: {}", text.lines().last().unwrap_or_default())
                }
            };
            return Err((pattern.text.span().start, cause));
        }
        for (template, filled) in self.names.iter().zip(self.filled_names([""; _])) {
            if filled.contains('{') {
                let cause = format!("unknown placeholder, expected {}", PLACEHOLDERS.join(" "));
                return Err((template.span().start, cause));
            }
        }
        Ok(())
    }
}

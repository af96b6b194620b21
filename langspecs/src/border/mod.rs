//! Borders as data: which strings and declarations of one language mean which symbols of another.

mod rows;
mod validate;
mod words;

pub use rows::{
    AttributeRow, Border, BorderEdge, CallRow, DefRow, ImportRow, LanguageList, Mangling, PathRow,
    StringRow, UnboundRow,
};
pub use words::{Extensions, Pattern, Words};

use crate::spec::SpecFile;
use crate::{Facts, Language, Name, Overlay, SpecError, Sym};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::sync::{LazyLock, OnceLock};

/// Where a workspace keeps its own borders.
pub(crate) const FOLDER: &str = ".spectackle/borders/";

macro_rules! built_in {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../../borders/", $name, ".toml")))),*]
    };
}

static BUILT_IN: LazyLock<Vec<Border>> = LazyLock::new(|| {
    let files = built_in!(
        "cpython" "csharp" "ctypes" "cuda-driver" "fortran" "jni" "metal" "opencl" "panama" "pybind" "pyo3"
        "rust" "swift" "torch" "vulkan" "zig"
    );
    let parse = |(name, text): (&str, &str)| Border {
        name: name.into(),
        ..toml::from_str(text).expect("tests load the built-in borders")
    };
    files.map(parse).into()
});

/// The built-in borders, and those of a workspace, which replace any of the same name.
#[derive(Default)]
pub struct Borders {
    own: Vec<Border>,
    telling_words: OnceLock<FxHashSet<Name>>,
}

impl Borders {
    pub(crate) fn load(overlay: &Overlay, languages: &[Language]) -> Result<Self, SpecError> {
        let mut own = Vec::new();
        for (path, text) in &overlay.files {
            let name = path.strip_prefix(FOLDER);
            let Some(name) = name.and_then(|name| name.strip_suffix(".toml")) else {
                continue;
            };
            let file = SpecFile {
                path: path.clone().into(),
                text: text.clone().into(),
                built_in: false,
            };
            let border: Border = file.parse()?;
            border
                .validate(languages)
                .map_err(|(offset, cause)| file.error_at(offset, cause))?;
            own.push(Border {
                name: name.into(),
                ..border
            });
        }
        Ok(Self {
            own,
            telling_words: OnceLock::new(),
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Border> {
        let kept = |border: &&Border| self.own.iter().all(|own| own.name != border.name);
        BUILT_IN.iter().filter(kept).chain(&self.own)
    }

    /// The words of any row that occur in a file. Most files have none, and so skip most rows.
    pub fn words_in(&self, facts: &Facts) -> SmallVec<Name, 4> {
        let telling = (self.telling_words)
            .get_or_init(|| self.iter().flat_map(Border::telling_words).collect());
        let names = (0..facts.names.count() as u32).map(|sym| facts.name(Sym(sym)));
        names.filter(|name| telling.contains(name)).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::{Languages, Overlay};

    fn load(name: &str, text: &str) -> Result<Languages, String> {
        let overlay = Overlay {
            files: vec![(format!("{}{name}.toml", super::FOLDER), text.into())],
            ..Overlay::default()
        };
        Languages::load(&overlay).map_err(|error| error.to_string())
    }

    #[test]
    fn every_file_is_built_in() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/borders");
        let paths = std::fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let paths = paths.filter(|path| path.extension().is_some_and(|found| found == "toml"));
        let mut files: Vec<_> = paths
            .map(|path| path.file_stem().unwrap().to_owned())
            .collect();
        files.sort();
        let names: Vec<_> = super::BUILT_IN
            .iter()
            .map(|border| border.name.as_str())
            .collect();
        assert_eq!(files, names);
    }

    #[test]
    fn a_workspace_replaces_a_border_by_its_name() {
        let languages = load("metal", "").unwrap();
        let metal: Vec<_> = languages
            .borders()
            .iter()
            .filter(|border| border.name == "metal")
            .collect();
        assert!(matches!(metal[..], [border] if border.string.is_empty()));
    }

    #[test]
    fn mistakes_name_their_file_line_and_cause() {
        let row = "c_symbols = true\n[[declaration]]\nlanguages = ['go']\n";
        for (text, line, cause) in [
            ("edge = 'jump'".into(), 1, "unknown variant `jump`"),
            (format!("{row}nots = []"), 4, "unknown field `nots`"),
            (row.replace("go", "cobol"), 3, "unknown language `cobol`"),
            (row.replace("true", "false"), 3, "can mean nothing"),
            (format!("{row}flags = 'far'"), 4, "unknown flag `far`"),
            (
                format!("{row}names = ['{{nam}}']"),
                4,
                "unknown placeholder",
            ),
            (
                format!("{row}rename = [{{ from = 'name', pattern = '(' }}]"),
                4,
                "unclosed group",
            ),
            (
                format!("{row}rename = [{{ from = 'name', pattern = 'a' }}]"),
                4,
                "needs a group",
            ),
            (
                "\n[[registration]]\nlanguages = ['c']".into(),
                3,
                "needs `calls`",
            ),
        ] {
            let error = load("jobs", &text).err().unwrap();
            let place = format!(".spectackle/borders/jobs.toml:{line}: ");
            assert!(
                error.starts_with(&place) && error.contains(cause),
                "{error}"
            );
        }
    }
}

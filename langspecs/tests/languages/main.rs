//! Every language's data: it loads, and it reads a sample as its snapshot says.
//!
//! After a deliberate change, `UPDATE_SNAPSHOTS=1 cargo test` rewrites the snapshots.

mod damaged;
mod limits;

use spectackle_langspecs::{Language, Languages, Overlay};
use std::fs;
use std::path::{Path, PathBuf};

fn built_in() -> Languages {
    Languages::load(&Overlay::default()).unwrap()
}

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/languages")
        .join(name)
}

/// The name and bytes of each sample whose language this build has. A manifest is stored as
/// `NAME.sample`, so that no build tool takes it for a real one.
fn samples(languages: &Languages) -> Vec<(String, Vec<u8>)> {
    let entries = fs::read_dir(folder("testdata"))
        .unwrap()
        .map(Result::unwrap);
    let read = |entry: fs::DirEntry| {
        (
            entry
                .file_name()
                .to_str()
                .unwrap()
                .trim_end_matches(".sample")
                .to_owned(),
            fs::read(entry.path()).unwrap(),
        )
    };
    entries
        .map(read)
        .filter(|(name, _)| languages.claims(name))
        .collect()
}

fn facts_of(languages: &Languages, name: &str, bytes: &[u8]) -> String {
    languages.show_facts(&languages.extract(name, bytes).unwrap())
}

fn assert_stored(path: &Path, text: &str) {
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(path, text).unwrap();
    }
    let stored = fs::read_to_string(path).unwrap();
    for (number, (stored, found)) in (1..).zip(stored.lines().zip(text.lines())) {
        assert_eq!(found, stored, "{}:{number}", path.display());
    }
    assert_eq!(
        text.lines().count(),
        stored.lines().count(),
        "{}",
        path.display()
    );
}

#[test]
fn every_language_loads() {
    built_in().verify().unwrap();
}

#[test]
fn samples_match_their_snapshots() {
    let languages = built_in();
    for (name, bytes) in samples(&languages) {
        let snapshot = folder("snapshots").join(format!("{name}.txt"));
        assert_stored(&snapshot, &facts_of(&languages, &name, &bytes));
    }
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let languages = built_in();
    for (name, bytes) in samples(&languages) {
        let text = String::from_utf8(bytes).unwrap();
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let [clean, saved] = [text, saved].map(|text| facts_of(&languages, &name, text.as_bytes()));
        assert_eq!(saved, clean, "{name}");
    }
}

#[test]
fn every_language_has_a_sample() {
    let languages = built_in();
    let language_of =
        |(name, bytes): (String, Vec<u8>)| languages.extract(&name, &bytes).unwrap().language();
    let sampled: Vec<_> = samples(&languages).into_iter().map(language_of).collect();
    let missing = languages.iter().filter(|(id, _)| !sampled.contains(id));
    let missing: Vec<_> = missing.map(|(_, language)| &language.name).collect();
    assert!(missing.is_empty(), "no sample in testdata/ for {missing:?}");
}

#[test]
fn the_manual_lists_every_language() {
    const HEAD: &str = "| language | tag | files | level |\n|---|---|---|---|\n";
    let row = |(_, language): (_, &Language)| {
        let files = language.file_patterns().join(" ");
        format!(
            "| {} | `{}` | `{files}` | {} |\n",
            language.name,
            language.tag,
            language.level()
        )
    };
    let table: String = built_in().iter().map(row).collect();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/languages.md");
    let page = fs::read_to_string(&path).unwrap();
    let (before, rest) = page.split_once(HEAD).unwrap();
    let (_, after) = rest.split_once("\n\n").unwrap();
    assert_stored(&path, &format!("{before}{HEAD}{table}\n{after}"));
}

#[test]
fn the_reference_names_every_key_of_the_built_in_specs() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("../docs/language-specs.md")).unwrap();
    let keys = regex::Regex::new(r#"[{,] (\w+) = (?:"(\w+)")?"#).unwrap();
    let settings = regex::Regex::new(r"(?m)^(\w+) = ").unwrap();
    let is_named = |word: &str| {
        ["`", " ="]
            .iter()
            .any(|end| page.contains(&format!("`{word}{end}")))
    };
    let mut missing = std::collections::BTreeSet::new();
    for folder in fs::read_dir(root.join("languages")).unwrap() {
        let folder = folder.unwrap().path();
        let read = |name| fs::read_to_string(folder.join(name)).unwrap_or_default();
        let (syntax, others) = (
            read("syntax.toml"),
            [read("language.toml"), read("binding.toml")],
        );
        let in_rules = keys
            .captures_iter(&syntax)
            .flat_map(|found| [found.get(1), found.get(2).filter(|_| &found[1] == "is")]);
        let tops = others
            .iter()
            .chain([&syntax])
            .map(|text| text.split("\n[").next().unwrap())
            .filter(|top| !top.starts_with('['));
        let on_top = tops
            .flat_map(|top| settings.captures_iter(top))
            .map(|found| found.get(1));
        let words = in_rules
            .chain(on_top)
            .flatten()
            .map(|word| word.as_str().to_owned());
        missing.extend(words.filter(|word| !is_named(word)));
    }
    assert!(
        missing.is_empty(),
        "docs/language-specs.md lacks {missing:?}"
    );
}

#[test]
fn a_signature_holds_the_whole_result() {
    let languages = built_in();
    for (name, source, expected) in [
        (
            "a.c",
            "void (*f(int k))(char c) {}",
            "(int k)void(*)(char c)",
        ),
        ("a.c", "int (*f(void))[3];", "(void)int(*)[3]"),
        ("a.c", "char *f(int k);", "(int k)char *"),
    ] {
        let facts = languages.extract(name, source.as_bytes()).unwrap();
        assert_eq!(facts.text(facts.defs[1].signature), expected);
    }
}

#[test]
fn a_header_with_a_qualified_name_in_its_code_is_cpp() {
    let languages = built_in();
    let language_of = |text: &str| {
        &languages
            .get(
                languages
                    .extract("a.h", text.as_bytes())
                    .unwrap()
                    .language(),
            )
            .name
    };
    assert_eq!(language_of("at::Tensor f(int a);\r\n"), "cpp");
    assert_eq!(language_of("int f(const Shape &a);\n"), "cpp");
    assert_eq!(
        language_of("/*\n sets pen::width (if any),\n*/\n[[gnu::cold]] int f(void);\n"),
        "c"
    );
}

#[test]
fn a_generated_or_minified_file_is_flagged() {
    let languages = built_in();
    let is_generated =
        |name, text: &str| languages.extract(name, text.as_bytes()).unwrap().generated;
    assert!(is_generated(
        "a.py",
        "# Generated by the compiler. DO NOT EDIT!\nx = 1\n"
    ));
    assert!(is_generated("a.js", &"f(1);".repeat(200)));
    assert!(!is_generated("a.js", &"f(1);\n".repeat(200)));
}

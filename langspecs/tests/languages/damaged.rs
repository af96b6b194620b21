//! Damaged sources and specs give sound facts or a located error.
//!
//! `FUZZ_ROUNDS` asks for a longer run, and `FUZZ_TREE` names a folder whose files replace the
//! samples.

use crate::{built_in, samples};
use fastrand::Rng;
use spectackle_langspecs::{Binding, DefId, Facts, Languages, Overlay, Position, Term};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{env, fs};

const CODE_SCRAPS: &str = "(|)|{|}|[|]|<|>|<<<|>>>|::|->|.|;|,|:|=|:=|*|&|^|~|@|\"|'|`|/*|//|\\|\\\n|\n|\r\n|\
    \n#if A\n|\n#else\n|\n#endif\n|\n#define M(|\n#include |##|...|R\"(|\u{e9}|\u{b7}| A_B | TEST(a, b) |\
    \x20struct | enum | typedef | template | operator | namespace | using | new | for | case | return |\
    \x20requires | decltype | func | type | var | range | switch |\n@interface |\n@end\n|@selector(|\
    \nTEXT |\nDATA |\n.macro |\n.globl |(SB)| => |\nimport \"C\"\n";
const SPEC_SCRAPS: &str =
    "..| .. |**|<<|>>|#|!|=|'|\"|,| + | 0 |-1|*|[|]|{|}|\n|\r\n|\u{e9}|ERROR|true";
/// How much of a large file one round reads.
const EXCERPT: usize = 6_000;

fn rounds(usual: u64) -> u64 {
    env::var("FUZZ_ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap())
}

fn sources(languages: &Languages) -> Vec<(String, Vec<u8>)> {
    let Some(tree) = env::var_os("FUZZ_TREE") else {
        let mut samples = samples(languages);
        samples.sort();
        return samples;
    };
    let walk = ignore::WalkBuilder::new(tree)
        .sort_by_file_name(Ord::cmp)
        .build();
    let read = |entry: ignore::DirEntry| {
        let name = entry
            .file_name()
            .to_str()
            .filter(|name| languages.claims(name))?;
        Some((name.to_owned(), fs::read(entry.path()).ok()?))
    };
    walk.flatten().filter_map(read).collect()
}

/// Cuts parts out, and puts in scraps, random bytes and other parts.
fn damage(whole: &[u8], scraps: &str, most_edits: usize, random: &mut Rng) -> Vec<u8> {
    let scraps: Vec<_> = scraps.split('|').collect();
    let from = random.usize(..=whole.len().saturating_sub(EXCERPT));
    let mut bytes = whole[from..whole.len().min(from + EXCERPT)].to_vec();
    for _ in 0..random.usize(1..=most_edits) {
        let start = random.usize(..=bytes.len());
        let end = bytes
            .len()
            .min(start + [0, 1, random.usize(..16)][random.usize(..3)]);
        let part = &bytes[random.usize(..=bytes.len())..];
        let scrap = match random.u8(..8) {
            0 => Vec::new(),
            1 => vec![random.u8(1..)],
            2 | 3 => part[..part.len().min(random.usize(..40))].to_vec(),
            _ => random.choice(&scraps).unwrap().as_bytes().to_vec(),
        };
        bytes.splice(start..end, scrap);
    }
    if random.u8(..8) == 0 {
        bytes.truncate(random.usize(..=bytes.len()));
    }
    bytes
}

/// In a file that `is_reread` for its branches, a definition may get more children later.
fn check(facts: &Facts, source: &[u8], is_reread: bool) -> Result<(), &'static str> {
    let require = |holds: bool, fault| holds.ok_or(fault);
    let source = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
    let lines: Vec<_> = source.split(|&byte| byte == b'\n').collect();
    let text_at = |at: Position| lines.get(at.line as usize - 1)?.get(at.column as usize..);
    let in_file = |first, last| 1 <= first && first <= last && last as usize <= lines.len();
    let mut around = vec![DefId::FILE];
    for (id, def) in facts.each_def().skip(1) {
        require(
            in_file(def.first_line, def.last_line),
            "a span is out of the file",
        )?;
        let span = def.first_line..=def.last_line;
        require(span.contains(&def.at.line), "a name is out of its span")?;
        require(text_at(def.at).is_some(), "a name is out of its line")?;
        require(def.parent < id, "a definition comes before its parent")?;
        while around.pop_if(|open| *open != def.parent).is_some() {}
        require(
            !around.is_empty() || is_reread,
            "a definition is apart from its parent",
        )?;
        around.push(id);
    }
    for site in &facts.sites {
        let text = text_at(site.at).ok_or("a site is out of its line")?;
        if let Term::Name(name) = facts.term(site.term) {
            let first = facts
                .text(name)
                .bytes()
                .next()
                .filter(u8::is_ascii_alphabetic);
            require(
                first.is_none_or(|first| text.first() == Some(&first)),
                "a site is not at its name",
            )?;
        }
    }
    let unread = &facts.unread;
    require(
        unread.iter().all(|&(first, last)| in_file(first, last)),
        "unread lines are out of the file",
    )?;
    require(
        facts.fingerprints().len() == facts.defs.len(),
        "a fingerprint is missing",
    )?;
    require(
        Facts::decode(&facts.encode()).as_ref() == Some(facts),
        "stored facts differ",
    )
}

fn fault(languages: &Languages, name: &str, source: &[u8]) -> Option<String> {
    let read = || {
        let facts = languages.extract(name, source)?;
        check(
            &facts,
            source,
            languages.get(facts.language()).binding == Binding::C,
        )
        .err()
    };
    match catch_unwind(AssertUnwindSafe(read)) {
        Ok(fault) => fault.map(str::to_owned),
        Err(_) => Some("a panic".to_owned()),
    }
}

/// Cuts from a source whatever the fault does not need.
fn shrink(mut source: Vec<u8>, is_faulty: impl Fn(&[u8]) -> bool) -> String {
    let widths = std::iter::successors(Some(source.len()), |width| Some(width / 2));
    for width in widths.take_while(|&width| width > 0).chain([2, 1]) {
        let mut start = 0;
        while start + width <= source.len() {
            let shorter = [&source[..start], &source[start + width..]].concat();
            match is_faulty(&shorter) {
                true => source = shorter,
                false => start += width,
            }
        }
    }
    source.escape_ascii().to_string()
}

#[test]
fn damaged_sources_yield_sound_facts() {
    const MOST_EXAMPLES: usize = 4;
    let languages = built_in();
    let sources = sources(&languages);
    let mut faults = BTreeMap::<_, Vec<_>>::new();
    for seed in 0..rounds(600) {
        let (name, whole) = &sources[seed as usize % sources.len()];
        let source = damage(whole, CODE_SCRAPS, 12, &mut Rng::with_seed(seed));
        let Some(found) = fault(&languages, name, &source) else {
            continue;
        };
        let examples = faults
            .entry((found.clone(), name.rsplit('.').next()))
            .or_default();
        if examples.len() < MOST_EXAMPLES {
            let is_faulty =
                |source: &[u8]| fault(&languages, name, source).as_ref() == Some(&found);
            examples.push(shrink(source, is_faulty));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn what_the_fuzzer_found_stays_mended() {
    let languages = built_in();
    for (name, source) in [
        ("a.m", "@interface e-();(l"),
        ("a.c", "p y,t'"),
        ("a.cc", "void decltype y("),
        ("a.go", "8L"),
    ] {
        assert_eq!(fault(&languages, name, source.as_bytes()), None, "{source}");
    }
}

#[test]
fn a_damaged_spec_is_refused_at_a_line_or_reads_its_sample() {
    let languages = built_in();
    let mut specs = Vec::new();
    for (name, sample) in samples(&languages) {
        let language = &languages
            .get(languages.extract(&name, &sample).unwrap().language())
            .name;
        let folder = format!("{}/languages/{language}", env!("CARGO_MANIFEST_DIR"));
        for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let path = format!(
                ".spectackle/langspecs/{language}/{}",
                file.file_name().display()
            );
            specs.push((
                path,
                fs::read_to_string(file.path()).unwrap(),
                name.clone(),
                sample.clone(),
            ));
        }
    }
    specs.sort();
    let (mut read, mut refused) = (0, 0);
    for seed in 0..rounds(120) {
        let random = &mut Rng::with_seed(seed);
        let (path, text, name, sample) = random.choice(&specs).unwrap();
        let text = match random.bool() {
            true => String::from_utf8_lossy(&damage(text.as_bytes(), SPEC_SCRAPS, 2, random))
                .into_owned(),
            false => swap_strings(text, random),
        };
        let lines = text.split('\n').count();
        let overlay = Overlay {
            files: vec![(path.clone(), text)],
            ..Overlay::default()
        };
        match Languages::load(&overlay) {
            Ok(languages) => {
                read += 1;
                assert_eq!(fault(&languages, name, sample), None, "seed {seed}, {path}");
            }
            Err(error) => {
                refused += 1;
                assert_eq!(error.file, *path, "seed {seed}: {error}");
                assert!((1..=lines).contains(&error.line), "seed {seed}: {error}");
            }
        }
    }
    assert!(read > 0 && refused > 0);
}

#[test]
fn a_grammar_that_the_built_in_rules_do_not_fit_is_the_mistake() {
    let path = ".spectackle/langspecs/python/language.toml";
    let overlay = Overlay {
        files: vec![(path.into(), "grammar = \"c\"".into())],
        ..Overlay::default()
    };
    let error = Languages::load(&overlay).err().unwrap();
    assert_eq!(error.file, path);
    assert!(error.cause.contains("python/syntax.toml"), "{error}");
}

/// Keeps a spec valid as TOML, and gives some keys a string that was meant for another.
fn swap_strings(text: &str, random: &mut Rng) -> String {
    const SELECTORS: [&str; 9] = [".", "..", ".. ..", "**", "<", "<<", ">", ">>", "*"];
    let mut parts: Vec<_> = text.split('"').collect();
    let strings = parts.len() / 2;
    for _ in 0..strings.min(2) {
        let [to, from] = [(); 2].map(|()| random.usize(..strings) * 2 + 1);
        parts[to] = if random.bool() {
            parts[from]
        } else {
            random.choice(SELECTORS).unwrap()
        };
    }
    parts.join("\"")
}

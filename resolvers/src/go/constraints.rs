//! Go's build constraints: which builds hold a file, and whether two files can share one.

use super::platforms::{KNOWN, Platforms, suffixes};
use crate::paths::file_name;
use smallvec::SmallVec;
use spectackle_langspecs::{DefId, Facts, Name};

/// An expression with more alternatives or deeper nesting is taken to constrain nothing.
const MAX_CASES: usize = 64;
const MAX_DEPTH: u32 = 32;
const IGNORE: Name = Name::constant("ignore");

/// The builds for some platforms in which some other tags are set or unset.
#[derive(Clone, Debug)]
struct Case {
    platforms: Platforms,
    tags: SmallVec<(Name, bool), 2>,
}

impl Case {
    fn everywhere() -> Self {
        Self {
            platforms: KNOWN.all,
            tags: SmallVec::new(),
        }
    }

    /// Whether the toolchain builds so without being given tags.
    fn is_usual(&self) -> bool {
        self.tags
            .iter()
            .all(|&(tag, set)| set == KNOWN.is_set_by_default(tag))
    }

    fn agrees(&self, other: &Self) -> bool {
        !(self.tags.iter()).any(|&(tag, set)| other.tags.contains(&(tag, !set)))
    }
}

/// The builds that hold a file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Constraint {
    /// Alternatives; `None` is every build.
    cases: Option<Vec<Case>>,
    /// Go supports none of its platforms, so all that the tags can name count.
    unported: bool,
    ignored: bool,
}

impl Constraint {
    pub(crate) fn of(path: &str, facts: &Facts) -> Self {
        let uses_cgo = (facts.imports.iter()).any(|import| facts.text(import.path) == "C");
        let notes = facts.notes_on(DefId::FILE).iter();
        let old_lines = notes.filter(|note| facts.text(note.key) == "+build");
        let old = from_old_syntax(old_lines.map(|note| facts.text(note.value)));
        let expression = facts.note(DefId::FILE, "build").or(old.as_deref());
        Self::new(file_name(path), expression, uses_cgo)
    }

    fn new(file_name: &str, expression: Option<&str>, uses_cgo: bool) -> Self {
        let mut cases = expression.and_then(|text| Parser { text }.whole());
        for name in suffixes(file_name).chain(uses_cgo.then_some("cgo")) {
            let required = tag(name, true);
            cases = Some(
                cases
                    .and_then(|cases| both(&cases, &required))
                    .unwrap_or(required),
            );
        }
        let all = |test: fn(&Case) -> bool| cases.as_ref().is_some_and(|c| c.iter().all(test));
        Self {
            unported: all(|case| !case.platforms.and(KNOWN.ports).any()),
            ignored: file_name.starts_with(['_', '.'])
                || all(|case| case.tags.contains(&(IGNORE, true))),
            cases,
        }
    }

    /// No package holds the file: it is a program run by name, or switched off.
    pub(crate) fn is_ignored(&self) -> bool {
        self.ignored
    }

    /// The ports, as `os/arch`, whose usual build holds this file but none of `bodies`.
    pub(crate) fn ports_without<'a>(&self, bodies: impl Iterator<Item = &'a Self>) -> Vec<String> {
        let built = self.cases_or_all();
        let bodies: Vec<_> = bodies.flat_map(Self::cases_or_all).collect();
        let mut bare = Platforms::default();
        for case in built.iter().filter(|case| case.is_usual()) {
            let agreeing = bodies.iter().filter(|body| body.agrees(case));
            bare =
                bare.or(agreeing.fold(case.platforms, |left, body| left.without(body.platforms)));
        }
        KNOWN.port_names(bare)
    }

    fn cases_or_all(&self) -> Vec<Case> {
        self.cases
            .clone()
            .unwrap_or_else(|| vec![Case::everywhere()])
    }

    /// Whether the tags of some build suit both files. It does not ask if either is ignored.
    pub(crate) fn compatible(&self, other: &Self) -> bool {
        let (Some(ours), Some(theirs)) = (&self.cases, &other.cases) else {
            return true;
        };
        let considered = match self.unported || other.unported {
            true => KNOWN.all,
            false => KNOWN.ports,
        };
        ours.iter().any(|a| {
            let platforms = a.platforms.and(considered);
            (theirs.iter()).any(|b| platforms.and(b.platforms).any() && a.agrees(b))
        })
    }
}

/// Every `// +build` line must hold; in one, a space is "or" and a comma is "and".
fn from_old_syntax<'t>(lines: impl Iterator<Item = &'t str>) -> Option<String> {
    let options = |line: &str| line.split_whitespace().collect::<Vec<_>>().join("||");
    let lines = lines.map(|line| format!("({})", options(line).replace(',', "&&")));
    lines.reduce(|all, line| all + "&&" + &line)
}

fn tag(name: &str, set: bool) -> Vec<Case> {
    let (name, set) = match KNOWN.opposite(name) {
        Some(opposite) => (Name::of(opposite), !set),
        None => (Name::of(name), set),
    };
    let mut case = Case::everywhere();
    match KNOWN.setting(name) {
        Some(platforms) if set => case.platforms = platforms,
        Some(platforms) => case.platforms = KNOWN.all.without(platforms),
        None => case.tags.push((name, set)),
    }
    vec![case]
}

fn either(mut cases: Vec<Case>, more: impl IntoIterator<Item = Case>) -> Option<Vec<Case>> {
    for case in more {
        match cases.iter_mut().find(|known| known.tags == case.tags) {
            Some(known) => known.platforms = known.platforms.or(case.platforms),
            None => cases.push(case),
        }
        if cases.len() > MAX_CASES {
            return None;
        }
    }
    Some(cases)
}

fn both(ours: &[Case], theirs: &[Case]) -> Option<Vec<Case>> {
    let pairs = ours.iter().flat_map(|a| theirs.iter().map(move |b| (a, b)));
    let joined = pairs.filter(|(a, b)| a.agrees(b)).map(|(a, b)| {
        let mut tags: SmallVec<_, _> = a.tags.iter().chain(&b.tags).copied().collect();
        tags.sort_unstable();
        tags.dedup();
        let platforms = a.platforms.and(b.platforms);
        Case { platforms, tags }
    });
    let small = |case: &Case| case.platforms.any() && case.tags.len() <= MAX_CASES;
    either(Vec::new(), joined.filter(small))
}

/// Reads an expression into the cases where it has the value `holds`.
struct Parser<'t> {
    text: &'t str,
}

impl Parser<'_> {
    fn whole(&mut self) -> Option<Vec<Case>> {
        let cases = self.chain("||", true, 0)?;
        self.text.trim().is_empty().then_some(cases)
    }

    fn eat(&mut self, token: &str) -> bool {
        let rest = self.text.trim_start().strip_prefix(token);
        rest.inspect(|rest| self.text = rest).is_some()
    }

    fn chain(&mut self, operator: &str, holds: bool, depth: u32) -> Option<Vec<Case>> {
        let is_or = operator == "||";
        let operand = |parser: &mut Self| match is_or {
            true => parser.chain("&&", holds, depth),
            false => parser.operand(holds, depth),
        };
        let mut cases = operand(self)?;
        while self.eat(operator) {
            let next = operand(self)?;
            cases = match is_or == holds {
                true => either(cases, next)?,
                false => both(&cases, &next)?,
            };
        }
        Some(cases)
    }

    fn operand(&mut self, holds: bool, depth: u32) -> Option<Vec<Case>> {
        if depth > MAX_DEPTH {
            return None;
        }
        if self.eat("!") {
            return self.operand(!holds, depth + 1);
        }
        if self.eat("(") {
            let cases = self.chain("||", holds, depth + 1)?;
            return self.eat(")").then_some(cases);
        }
        let text = self.text.trim_start();
        self.text = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '.');
        let name = &text[..text.len() - self.text.len()];
        (!name.is_empty()).then(|| tag(name, holds))
    }
}

#[cfg(test)]
mod tests {
    use super::Constraint;

    /// A file name, then its expression if it has one.
    fn file(text: &str) -> Constraint {
        let (name, expression) = text.split_once(' ').unzip();
        Constraint::new(name.unwrap_or(text), expression, false)
    }

    #[test]
    fn files_share_a_build_only_if_some_tags_suit_both() {
        for (a, b, expected) in [
            ("a.go", "b_linux.go", true),
            ("linux.go", "b_windows.go", true),
            ("a_unix.go", "b_windows.go", true),
            ("a_linux_test.go", "b_windows.go", false),
            ("a_linux_arm64.s", "b_arm64.go", true),
            ("a_linux_arm64.s", "b_darwin_arm64.go", false),
            ("a_android.go", "b_linux.go", true),
            ("a_linux.go !android", "b_android.go", false),
            ("a.go unix", "b_windows.go", false),
            ("a_linux.go", "b_wasm.s", false),
            ("a_zos_s390x.go", "b.go !windows", true),
            (
                "a.go !(amd64 || arm64) || purego",
                "b_amd64.s !purego",
                false,
            ),
            ("a.go !(amd64 || arm64) || purego", "b_amd64.s", true),
            ("a.go race && linux || js", "b.go !race && unix", false),
            ("a.go gccgo", "b.go gc", false),
            ("a.go (((", "b_linux.go", true),
        ] {
            assert_eq!(file(a).compatible(&file(b)), expected, "{a} with {b}");
            assert_eq!(file(b).compatible(&file(a)), expected, "{b} with {a}");
        }
        assert!(!Constraint::new("a.go", None, true).compatible(&file("b.go !cgo")));
    }

    #[test]
    fn old_lines_become_one_expression() {
        let expression = super::from_old_syntax(["linux,!cgo  js", "gc"].into_iter());
        assert_eq!(expression.as_deref(), Some("(linux&&!cgo||js)&&(gc)"));
    }

    #[test]
    fn ignored_files_are_known() {
        assert!(file("a.go ignore").is_ignored() && file("_a.go").is_ignored());
        assert!(!file("a.go ignore || linux").is_ignored() && !file("a.go").is_ignored());
    }
}

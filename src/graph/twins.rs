//! The suffixes that tell apart nodes which would share an ID.
//!
//! A suffix has up to three parts, in this order, each only where it tells twins apart:
//! `/2+int` (two parameters, the last an `int`), `@util/hash.c` (the end of the path) and `~1of2`
//! (the order in one file). Each part is a statement about its node alone. So when twins come or
//! go, an old ID still fits its node, or fits several, and never passes to a neighbour.

use rustc_hash::FxHashMap;

use super::NodeKind;
use super::id::{METHOD_SIDES, Parts, spell_path};
use super::params::Parameters;

/// What can tell a node from others of the same base. Twins are ordered by file and position.
#[derive(Debug, Clone, Copy)]
pub(super) struct Twin<'a> {
    pub file: &'a str,
    pub kind: NodeKind,
    pub signature: &'a str,
    pub is_const: bool,
}

impl Twin<'_> {
    /// Every overload part that fits this node, the most concise first.
    fn overloads(&self) -> Vec<String> {
        if let Some((_, side)) = METHOD_SIDES
            .iter()
            .find(|(sign, _)| self.signature.starts_with(*sign))
        {
            return vec![(*side).to_owned()];
        }
        match self.kind {
            NodeKind::Function | NodeKind::Method | NodeKind::Kernel => {
                Parameters::read(self.signature).spellings(self.is_const)
            }
            kind => vec![kind.as_str().to_owned()],
        }
    }

    fn is_at(&self, tail: &str) -> bool {
        let path = spell_path(self.file);
        match tail.strip_prefix("./") {
            Some(whole) => path == whole,
            None => path
                .strip_suffix(tail)
                .is_some_and(|head| head.is_empty() || head.ends_with('/')),
        }
    }
}

/// For each file of some twins, the shortest end of its path that none of the others has.
fn tails<'a>(twins: &[Twin<'a>], group: &[usize]) -> FxHashMap<&'a str, String> {
    let mut files: Vec<&str> = group.iter().map(|&twin| twins[twin].file).collect();
    files.dedup();
    // In this order, the path that shares the longest end with another lies beside it.
    files.sort_by(|a, b| a.rsplit('/').cmp(b.rsplit('/')));
    let tail = |(place, &file): (usize, &&'a str)| {
        let shared = |other: &&str| {
            let pairs = file.rsplit('/').zip(other.rsplit('/'));
            pairs.take_while(|(own, other)| own == other).count()
        };
        let beside = files[..place]
            .last()
            .into_iter()
            .chain(files.get(place + 1));
        let shared = beside.map(shared).max().unwrap_or(0);
        let starts = file.rmatch_indices('/').map(|(at, _)| at + 1);
        let tail = match starts.chain([0]).nth(shared) {
            Some(start) => spell_path(&file[start..]).into_owned(),
            None => format!("./{}", spell_path(file)),
        };
        (file, tail)
    };
    files.iter().enumerate().map(tail).collect()
}

/// The suffix of each twin.
pub(super) fn suffixes(twins: &[Twin]) -> Vec<String> {
    let everyone: Vec<usize> = (0..twins.len()).collect();
    let shares_a_file = twins.array_windows().any(|[a, b]| a.file == b.file);
    let overloads = twins.iter().filter(|_| shares_a_file).map(Twin::overloads);
    let overloads: Vec<Vec<String>> = overloads.collect();
    let mut fitting = FxHashMap::<&str, Vec<usize>>::default();
    for (index, spellings) in overloads.iter().enumerate() {
        for spelling in spellings {
            fitting.entry(spelling).or_default().push(index);
        }
    }
    let mut tails_by_overload = FxHashMap::default();
    let suffix = |(index, &Twin { file, .. }): (usize, &Twin)| {
        let in_file = |group: &[usize]| {
            group.partition_point(|&twin| twins[twin].file < file)
                ..group.partition_point(|&twin| twins[twin].file <= file)
        };
        let local_rivals = |spelling: &&String| in_file(&fitting[spelling.as_str()]).len();
        let overload = overloads
            .get(index)
            .and_then(|spellings| spellings.iter().min_by_key(local_rivals))
            .filter(|best| local_rivals(best) < in_file(&everyone).len());
        let rivals = overload.map_or(&everyone, |best| &fitting[best.as_str()]);
        let mut suffix = overload.map_or_else(String::new, |best| format!("/{best}"));
        let local = &rivals[in_file(rivals)];
        if local.len() < rivals.len() {
            let tails = tails_by_overload
                .entry(overload)
                .or_insert_with(|| tails(twins, rivals));
            suffix += &format!("@{}", tails[file]);
        }
        if local.len() > 1 {
            let place = local.partition_point(|&other| other <= index);
            suffix += &format!("~{place}of{}", local.len());
        }
        suffix
    };
    twins.iter().enumerate().map(suffix).collect()
}

/// The places of the twins that a suffix fits.
pub(super) fn fitted(twins: &[Twin], id: &Parts) -> Vec<usize> {
    let fits = |&index: &usize| {
        let twin = &twins[index];
        (id.path.is_empty() || twin.is_at(id.path))
            && (id.overload.is_empty()
                || twin
                    .overloads()
                    .iter()
                    .any(|spelling| spelling == id.overload))
    };
    let fitting: Vec<usize> = (0..twins.len()).filter(fits).collect();
    let Some((place, count)) = id.order else {
        return fitting;
    };
    let files = fitting.chunk_by(|&a, &b| twins[a].file == twins[b].file);
    files
        .filter(|file| Some(file.len()) == count)
        .filter_map(|file| file.get(place.checked_sub(1)?).copied())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::id::split;

    fn function(file: &'static str, signature: &'static str) -> Twin<'static> {
        Twin {
            file,
            kind: NodeKind::Function,
            signature,
            is_const: signature.ends_with("const"),
        }
    }

    #[test]
    fn a_suffix_says_only_what_tells_twins_apart() {
        assert_eq!(suffixes(&[function("a.c", "()")]), [""]);
        let files = ["a.c", "x y/b.c", "x/a.c", "y/x/a.c"].map(|file| function(file, "()"));
        assert_eq!(suffixes(&files), ["@./a.c", "@b.c", "@./x/a.c", "@y/x/a.c"]);
        let overloads = [
            "()",
            "() const",
            "(int n)",
            "(const Key& k, int n)",
            "(Key* k, int n)",
            "(Row r, int n)",
        ];
        assert_eq!(
            suffixes(&overloads.map(|signature| function("a.cc", signature))),
            [
                "/0",
                "/0c",
                "/1+int",
                "/2+const-Key-ref+int",
                "/2+Key-ptr+int",
                "/2+Row+int"
            ]
        );
        let in_one_file = |signatures: [&'static str; 2]| {
            suffixes(&signatures.map(|signature| function("a.mm", signature)))
        };
        assert_eq!(in_one_file(["(int)", "(int*)"]), ["/1=int", "/1+int-ptr"]);
        assert_eq!(
            in_one_file(["+(void)go", "-(void)go"]),
            ["/class", "/instance"]
        );
        let branches = [
            function("a.c", "(void)"),
            function("a.c", "(void)"),
            function("b.c", "(void)"),
        ];
        assert_eq!(suffixes(&branches), ["@a.c~1of2", "@a.c~2of2", "@b.c"]);
    }

    #[test]
    fn an_id_never_passes_to_a_twin_that_was_already_there() {
        let files = ["a.c", "b,c.c", "x/a.c", "x/b.c", "y/x/a.c"];
        let signatures = [
            "()",
            "(int a)",
            "(int* a)",
            "(char a, int b)",
            "(int a, int b)",
        ];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..500 {
            let mut pick = |_| function(files[random.usize(..5)], signatures[random.usize(..5)]);
            let mut twins: Vec<Twin> = (0..7).map(&mut pick).collect();
            twins.sort_by_key(|twin| twin.file);
            let changed = random.usize(..7);
            let mut fewer = twins.clone();
            fewer.remove(changed);
            let place_among_all = |index: usize| index + usize::from(index >= changed);
            for (index, suffix) in suffixes(&twins).iter().enumerate() {
                let id = format!("c:f{suffix}");
                assert_eq!(fitted(&twins, &split(&id)), [index], "{id} in {twins:?}");
                let after_removal = fitted(&fewer, &split(&id));
                let passed = matches!(after_removal[..], [one] if place_among_all(one) != index);
                assert!(!passed, "{id} in {twins:?} without {changed}");
            }
            for (index, suffix) in suffixes(&fewer).iter().enumerate() {
                let after_addition = fitted(&twins, &split(&format!("c:f{suffix}")));
                let passed = matches!(after_addition[..], [one] if one != place_among_all(index));
                assert!(!passed, "{suffix} in {twins:?} with {changed}");
            }
        }
    }
}

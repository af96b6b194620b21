//! Broken, cyclic and very deep sources: extraction and linking end, and edges end at nodes.

use spectackle_langspecs::{Languages, Overlay};
use spectackle_resolvers::{Linker, MemoryTree, Tree};
use std::path::Path;

const DEEP: usize = 5_000;
const SCRAPS: [&str; 20] = [
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "<",
    ">",
    "::",
    "->",
    ";",
    ",",
    "\"",
    "/*",
    "\n#if A\n",
    "\n#else\n",
    "\n#endif\n",
    "\\\n",
    "\u{e9}",
    "\r\n",
];

/// Links the files, and returns the name at each site that got an edge.
fn bound_names(languages: &Languages, sources: &[(String, Vec<u8>)]) -> Vec<String> {
    let facts = sources
        .iter()
        .filter_map(|(path, bytes)| Some((path.clone(), languages.extract(path, bytes)?)));
    let tree = MemoryTree::new(languages, facts.collect());
    let linker = Linker::new(&tree);
    let links: Vec<_> = tree.files().map(|file| linker.link(file)).collect();
    let mut names = Vec::new();
    for (file, own) in tree.files().zip(&links) {
        for edge in &own.edges {
            for end in [edge.source, edge.target] {
                let nodes = &links[end.file.0 as usize].nodes;
                let is_node = nodes.iter().any(|node| node.def == end.def);
                let text = || {
                    String::from_utf8_lossy(
                        &sources
                            .iter()
                            .find(|(path, _)| path == tree.path(end.file))
                            .unwrap()
                            .1,
                    )
                };
                assert!(
                    is_node,
                    "{edge:?} ends at no node: {:?} of\n{}",
                    tree.facts(end.file).def(end.def),
                    text()
                );
            }
            names.extend(edge.site(tree.facts(file)).map(|(_, name)| name.to_owned()));
        }
    }
    names
}

fn assert_binds_after(path: &str, source: String) {
    let languages = Languages::load(&Overlay::default()).unwrap();
    let names = bound_names(&languages, &[(path.into(), source.clone().into())]);
    assert!(
        names.iter().any(|name| name == "after"),
        "{path}: {source:.200}"
    );
}

#[test]
fn deep_code_keeps_what_follows_it() {
    let nested = |open: &str, core: &str, close: &str| {
        format!("{}{core}{}", open.repeat(DEEP), close.repeat(DEEP))
    };
    let statements = [
        nested("(", "first()", ")"),
        nested("{", "first();", "}"),
        nested("first(", "1", ")"),
        nested("", "first()", ".next()"),
        nested("", "first()", "+first()"),
        nested("if (first()) { first(); } else ", "{}", ""),
    ];
    for statement in statements {
        let c = format!(
            "int first() {{ {statement}; }}\nvoid after() {{}}\nvoid last() {{ after(); }}\n"
        );
        assert_binds_after("deep.cc", c);
        assert_binds_after(
            "deep.go",
            format!(
                "package p\nfunc first() {{ {statement} }}\nfunc after() {{}}\nfunc last() {{ after() }}\n"
            ),
        );
    }
    let tail = "\nvoid after() {}\nvoid last() { after(); }\n";
    assert_binds_after("deep.cc", nested("namespace n { ", "", "}") + tail);
    assert_binds_after("deep.cc", nested("struct s { ", "", "};") + tail);
    assert_binds_after("deep.c", format!("int {}p;{tail}", "*".repeat(DEEP)));
    assert_binds_after(
        "deep.py",
        format!(
            "x = {}\ndef after(): pass\nafter()\n",
            nested("[", "1", "]")
        ),
    );
}

#[test]
fn cycles_and_long_chains_end() {
    let aliases: String = (1..DEEP)
        .map(|step| format!("typedef t{} t{step};\n", step - 1))
        .collect();
    let cpp = "struct B; struct A : B { A operator->(); }; struct B : A { using A::f; };\n\
        template <class T> struct G : G<G<T>> { typename G<T*>::type type; };\n\
        #define X Y\n#define Y X\ntypedef t4999 t0; namespace n = m; namespace m = n;\n\
        void after() {}\n\
        void f(A a, t9 t, G<int> g) { a.f(); a->f(); t.f(); g.type.f(); X(); n::f(); after(); }\n";
    assert_binds_after("cycle.cc", aliases + cpp);
    let go = "package p\ntype A struct{ *B }\ntype B struct{ A }\ntype C D\ntype D C\ntype E = E\n\
        type I interface{ I; M() }\ntype L []L\nvar v, w = w, v\nfunc after() {}\n\
        func f[T I, U G[U, U]](a A, c C, e E, l L, t T, u U) { a.M(); c.M(); e.M(); l[0][0].M(); v.M(); t.M(); u.M(); after() }\n";
    assert_binds_after("cycle.go", go.into());
}

#[test]
fn nothing_binds_to_the_blank_identifier_of_go() {
    let languages = Languages::load(&Overlay::default()).unwrap();
    let source =
        "package p\nfunc _() {}\ntype _ int\nvar _ = after\nvar v = _\nfunc after(x _) { _() }\n";
    assert_eq!(
        bound_names(&languages, &[("a.go".into(), source.into())]),
        ["after"]
    );
}

/// `FUZZ_ROUNDS` asks for a longer run.
#[test]
fn damaged_trees_still_link() {
    let languages = Languages::load(&Overlay::default()).unwrap();
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(6, |rounds| rounds.parse().unwrap());
    let mut bound = 0;
    for entry in
        std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/binding/trees"))
            .unwrap()
    {
        let text = format!(
            "\n{}",
            std::fs::read_to_string(entry.unwrap().path()).unwrap()
        );
        let files = text
            .split("\n--- ")
            .skip(1)
            .filter_map(|file| file.split_once('\n'));
        let code = |source: &str| {
            source
                .lines()
                .flat_map(|line| [line.split(" => ").next().unwrap(), "\n"])
                .collect::<String>()
        };
        let whole: Vec<_> = files
            .map(|(path, source)| (path.to_owned(), code(source).into_bytes()))
            .collect();
        for seed in 0..rounds {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut sources = whole.clone();
            for _ in 0..random.usize(1..8) {
                let (_, bytes) = &mut sources[random.usize(..whole.len())];
                let start = random.usize(..=bytes.len());
                let end = bytes.len().min(start + random.usize(..12));
                let scrap = match random.u8(..3) {
                    0 => Vec::new(),
                    1 => SCRAPS[random.usize(..SCRAPS.len())].into(),
                    _ => bytes
                        .iter()
                        .skip(random.usize(..=bytes.len()))
                        .take(40)
                        .copied()
                        .collect(),
                };
                bytes.splice(start..end, scrap);
            }
            bound += bound_names(&languages, &sources).len();
        }
    }
    assert!(bound > 0);
}

//! The pass as the grammars and the facts see it.

use super::{Prepared, prepare};
use crate::facts::FactsBuilder;
use crate::{DefFlags, DefId, DefKind, Facts, Languages, Overlay, Role, Term};
use std::sync::LazyLock;

static LANGUAGES: LazyLock<Languages> =
    LazyLock::new(|| Languages::load(&Overlay::default()).unwrap());

fn prepared(file: &str, source: &[u8]) -> (Prepared, Facts) {
    let language = LANGUAGES.detect(file, b"").unwrap();
    let spec = LANGUAGES
        .get(language)
        .reading()
        .unwrap()
        .prepare
        .as_ref()
        .unwrap();
    let mut builder = FactsBuilder::new(source, language);
    let prepared = prepare(spec, 0..source.len(), DefId::FILE, &mut builder).unwrap();
    prepared.finish(&mut builder);
    (prepared, builder.finish())
}

/// The facts of a file that has to parse without errors.
#[track_caller]
fn facts(file: &str, source: &str) -> Facts {
    let facts = LANGUAGES.extract(file, source.as_bytes()).unwrap();
    assert_eq!(facts.unread, [], "{}", text(file, source));
    facts
}

fn text(file: &str, source: &str) -> String {
    String::from_utf8(prepared(file, source.as_bytes()).0.text).unwrap()
}

/// `name:first-last` of each definition of a kind.
fn defs(facts: &Facts, kind: DefKind) -> String {
    let mut found: Vec<_> = facts.defs.iter().filter(|def| def.kind == kind).collect();
    found.sort_by_key(|def| def.at);
    let spell = |def: &&crate::Def| {
        format!(
            "{}:{}-{}",
            facts.text(def.name),
            def.first_line,
            def.last_line
        )
    };
    found.iter().map(spell).collect::<Vec<_>>().join(" ")
}

/// `caller>callee` of each call.
fn calls(facts: &Facts) -> String {
    let sites = facts.sites.iter().filter(|site| site.role == Role::Callee);
    let spelled = sites.map(|site| {
        let callee = facts.text(facts.term(site.term).sym().unwrap());
        format!("{}>{callee}", facts.text(facts.def(site.scope).name))
    });
    spelled.collect::<Vec<_>>().join(" ")
}

fn flags(facts: &Facts, name: &str) -> DefFlags {
    facts
        .defs
        .iter()
        .find(|def| facts.text(def.name) == name)
        .unwrap()
        .flags
}

#[test]
fn macros_around_a_c_declaration_go() {
    for (source, expected) in [
        (
            "static int __init COLD f(int a SPARE) LOCKS(x) {}",
            "static int f(int a){}",
        ),
        ("EXPORT(int)\nf(char __user *p);", "int f(char*p);"),
        ("DONE_CALLBACK WINAPI f(int a);", "DONE_CALLBACK f(int a);"),
        ("int WRAP(f)(void);", "int f(void);"),
        (
            "DEPRECATED(LIB_API int f(int a), \"why\");",
            "int f(int a);",
        ),
        (
            "BEGIN_DECLS\nstruct __packed s { int a : 3 ALIGNED(8); };",
            "struct s{int a;};",
        ),
        (
            "REGISTER(a)\nREGISTER(b)\nint x __read_mostly = 100;",
            "int x=1;",
        ),
        ("LIB_API HANDLE WINAPI f(int a);", "HANDLE f(int a);"),
        ("int f(a, b) int a; char *b; {}", "int f(int a,int b){}"),
        (
            "CALL2(read, int, fd, char *, to) {}",
            "void CALL2_read(int fd,char*to){}",
        ),
        (
            "int t[] = {1, 2, 3}; struct s r = {1, ON, f, 2};",
            "int t[]={};struct s r={1,0,f};",
        ),
        (
            "int t[] = {[first] = STATE(1), [last] = f};",
            "int t[]={[last]=f};",
        ),
    ] {
        assert_eq!(text("a.c", source), expected, "{source}");
        facts("a.c", source);
    }
}

#[test]
fn what_the_cpp_grammar_lacks_is_rewritten() {
    for source in [
        "class LIB_API A final : public B { Q_OBJECT\npublic slots: void f() LOCKS(m) override; int x GUARDED_BY(m); };",
        "void f(std::set<int> a = {}, Info * = nullptr);",
        "template <class T = U *, std::enable_if_t<(N >= 2), int> = 0> void f(MOVE(T) t);",
        "void f() { auto p = new T *[n]{}; delete[] p; g(typename T::x{}, unsigned(1)); }",
        "void f() { const T &a(b.c()); a.template g<int>(); emit o->done(); }",
        "void f() { connect(static_cast<void (A::*)(int)>(&A::g)); log(\"%\" PRIu64 \"\\n\", 1); }",
        "template <class T> A(T) -> A<T>;\ntemplate class A<int>;\nvoid f(int) = delete;",
        "using F = Status(int fd, A *a); using G = R<T> (*NULLABLE)(int);",
        "auto s = R\"x(a \" )\" {)x\";",
    ] {
        assert!(facts("a.cpp", source).defs.len() > 1, "{source}");
    }
}

#[test]
fn template_arguments_keep_their_types_and_lose_their_values() {
    let source = "P<Q<R, 1 + N>, const S *> a; F<P<T>(int x)> b;";
    assert_eq!(text("a.cpp", source), "P<Q<R,0>,const S*>a;F<P<T>()>b;");
}

#[test]
fn a_local_value_does_not_hide_a_namespace() {
    let source = "void f() { int log; log::Reader r(1); r.read(); }";
    assert!(text("a.cpp", source).ends_with("log::Reader r(1);r.read();}"));
}

#[test]
fn a_c_file_can_have_a_build_constraint() {
    let facts = facts("a.c", "//go:build linux\n\nint a;\n//go:build late\n");
    assert_eq!(facts.notes.len(), 1);
    assert_eq!(facts.note(DefId::FILE, "build"), Some("linux"));
}

#[test]
fn calls_survive_loop_macros_and_odd_arguments() {
    let source = "void f(struct list *l) {
        struct item *i; int n = count();
        if (n) for_each(i, l) visit(i); else stop();
        LOCKED(work(); more());
        i = entry(l, struct item, link);
        i->ops->run(va_arg(ap, unsigned long));
    }";
    assert_eq!(
        calls(&facts("a.c", source)),
        "f>count f>for_each f>visit f>stop f>LOCKED f>work f>more f>entry f>run f>va_arg"
    );
}

#[test]
fn unused_locals_go_and_are_no_sites() {
    let source = "void f(int p) { int a = p + 1, b; T *t = make(); if (a > b) t->go(); return; }";
    assert_eq!(text("a.c", source), "void f(int p){T*t;t->go();}");
    let facts = facts("a.c", source);
    let names: Vec<_> = facts
        .sites
        .iter()
        .map(|site| facts.spelling(site))
        .collect();
    assert_eq!(names, ["T", "make", "go"]);
}

#[test]
fn a_local_hides_a_global_only_in_its_scope() {
    let facts = facts("a.c", "void f() {\n{ int n = 0; n++; }\nn++;\n}");
    let lines: Vec<_> = facts.sites.iter().map(|site| site.at.line).collect();
    assert_eq!(lines, [3]);
}

#[test]
fn each_branch_of_a_split_signature_is_a_whole_definition() {
    let source = "#if A\nlong f(long a) {\n#elif B\nint f(int a) {\n#else\nint g(void) {\n#endif\nh();\n}\n#if 0\nint dead() { '\n#endif\nint last() {}";
    let facts = facts("a.c", source);
    assert_eq!(
        defs(&facts, DefKind::Function),
        "f:2-9 f:4-9 g:6-9 last:13-13"
    );
}

#[test]
fn lines_in_sibling_branches_exclude_each_other() {
    let facts = facts(
        "a.c",
        "#if A\nint a;\n#if B\nint b;\n#else\nint c;\n#endif\n#else\nint d;\n#endif\nint e;",
    );
    let pairs = [(4, 6), (9, 4), (2, 9), (2, 6), (9, 11), (2, 11)];
    assert_eq!(
        pairs.map(|(a, b)| facts.are_exclusive(a, b)),
        [true, true, true, false, false, false]
    );
}

#[test]
fn a_repeated_call_is_parsed_once_and_has_all_its_sites() {
    let source = "void f(S s) {\ns.ok();\ns.ok();\n{ T s; s.ok(); } }\nvoid g(S s) { s.ok(); }";
    assert_eq!(text("a.cpp", source).matches("ok").count(), 3);
    assert_eq!(
        calls(&facts("a.cpp", source)).replace("f>T ", ""),
        "f>ok f>ok f>ok g>ok"
    );
}

#[test]
fn macros_are_definitions_with_sites() {
    let source = "#ifndef A_H\r\n#define A_H\r\n#define RUN(x, ...) \\\r\n do { int n = x; ns::go(n, 1); x##_y(); } while (0)\r\n#define ALIAS real\r\n#endif\r\n";
    let facts = facts("a.cpp", source);
    assert_eq!(defs(&facts, DefKind::Macro), "A_H:2-2 RUN:3-4 ALIAS:5-5");
    assert_eq!(flags(&facts, "A_H"), DefFlags::HIDDEN);
    assert_eq!(
        flags(&facts, "RUN"),
        DefFlags::PARAMETERS | DefFlags::VARIADIC
    );
    let names: Vec<_> = facts
        .sites
        .iter()
        .map(|site| facts.spelling(site))
        .collect();
    assert_eq!(names, ["ns", "go", "real"]);
    let Term::Call(_, arguments) = facts.term(facts.sites[1].context) else {
        panic!("the call has no arguments");
    };
    assert_eq!(facts.list(arguments).len(), 2);
}

#[test]
fn a_test_macro_defines_a_test() {
    let facts = facts("a.cpp", "TEST_F(Suite, Case) {\n  CHECK_EQ(run(), 1);\n}");
    assert_eq!(defs(&facts, DefKind::Function), "Case:1-3");
    assert!(flags(&facts, "Case").contains(DefFlags::TEST));
    assert!(calls(&facts).ends_with("Case>CHECK_EQ Case>run"));
}

#[test]
fn kernels_keep_their_marks() {
    let cuda = facts(
        "a.cu",
        "__global__ void __launch_bounds__(8) k() {}\n__device__ int d() {}\n__host__ __device__ int both() {}",
    );
    let marks = ["k", "d", "both"].map(|name| flags(&cuda, name));
    assert_eq!(
        marks,
        [DefFlags::KERNEL, DefFlags::DEVICE, DefFlags::empty()]
    );
    let metal = facts(
        "a.metal",
        "template <class T> kernel void f(device T *p [[buffer(0)]]) {}\ntemplate [[host_name(\"f_half\")]] kernel f_t f<half>;\nvoid g() {}",
    );
    assert_eq!(defs(&metal, DefKind::Function), "f:1-1 f_half:2-2 g:3-3");
    assert_eq!(
        ["f_half", "g"].map(|name| flags(&metal, name)),
        [DefFlags::KERNEL, DefFlags::empty()]
    );
    assert_eq!(calls(&metal), "f_half>f");
}

#[test]
fn objective_c_and_cpp_mix_in_one_method() {
    let source = "@implementation Vat\n- (void)soak:(std::vector<int> &)v with:(id<Dye>)d {\n  auto n = [[d mix:v.size() times:@(2)] count];\n  [self run:^{ ns::log(n); }];\n}\nstatic void helper() {}\n+ (int)count { return 1; }\n@end";
    let facts = facts("a.mm", source);
    assert_eq!(defs(&facts, DefKind::Extension), "Vat:1-8");
    assert_eq!(
        defs(&facts, DefKind::Function),
        "soak:with::2-5 helper:6-6 count:7-7"
    );
    assert!(flags(&facts, "count").contains(DefFlags::STATIC));
    assert_eq!(
        calls(&facts).replace("soak:with:>", ""),
        "mix:times: size count run: log"
    );
}

#[test]
fn a_name_for_swift_is_a_note_on_its_method() {
    let source =
        "@interface A\n- (void)a;\n- (id)b:(int)x NS_SWIFT_NAME(make(from:));\n- (void)c;\n@end";
    for file in ["a.m", "a.mm"] {
        let facts = facts(file, source);
        let notes = facts
            .each_def()
            .filter_map(|(id, def)| Some((facts.text(def.name), facts.note(id, "NS_SWIFT_NAME")?)));
        assert_eq!(notes.collect::<Vec<_>>(), [("b:", "make(from:)")]);
    }
}

#[test]
fn a_cut_keeps_namespaces_and_an_error_stays_local() {
    let function = |number| format!("void function_{number}(int parameter);\n");
    let many: String = (0..300).map(function).collect();
    let source = format!("namespace a {{ extern \"C\" {{\n{many}}} }}");
    assert!(prepared("a.cpp", source.as_bytes()).0.cuts.len() > 2);
    let facts = facts("a.cpp", &source);
    assert_eq!(defs(&facts, DefKind::Namespace), "a:1-302");
    assert!(flags(&facts, "function_299").contains(DefFlags::C_LINKAGE));

    let unclosed = "void f() {\n  if (a) {\n    g(\n\nvoid h() {\n  i();\n}\n";
    let facts = LANGUAGES.extract("a.c", unclosed.as_bytes()).unwrap();
    assert_eq!(defs(&facts, DefKind::Function), "f:1-3 h:5-7");
    assert_eq!(facts.unread, [(1, 3)]);
}

#[test]
fn go_keeps_calls_and_the_locals_that_type_them() {
    let source = "package p\nfunc f(xs []T) {\n\tn := 0\n\tfor i, x := range xs {\n\t\tif err := x.Run(i); err != nil {\n\t\t\tn += pkg.Cost(new(g(n)))\n\t\t}\n\t}\n\tp := new(h() + 1)\n\tp.M()\n}\n";
    assert_eq!(
        text("a.go", source),
        "package p;func f(xs[]T){for i,x:=range xs{x.Run();};p:= &(h()+1);p.M();};"
    );
    assert_eq!(
        calls(&facts("a.go", source)),
        "f>Run f>Cost f>new f>g f>h f>M"
    );
}

#[test]
fn go_comments_give_notes_and_c_code() {
    let source = "// Code generated by hand. DO NOT EDIT.\n\n//go:build linux\n\npackage p\n\n// #cgo LDFLAGS: -lm\n// static int one(void) {\n//   return two();\n// }\nimport \"C\"\n\n//go:linkname a b.c\n\n//export Call\nfunc Call() {}\n";
    let facts = facts("a.go", source);
    assert!(facts.generated);
    assert_eq!(facts.note(DefId::FILE, "build"), Some("linux"));
    assert_eq!(facts.note(DefId::FILE, "linkname"), Some("a b.c"));
    assert_eq!(defs(&facts, DefKind::Function), "one:8-10 Call:16-16");
    assert_eq!(calls(&facts), "one>two");
    let exported = facts
        .each_def()
        .filter(|(id, _)| facts.note(*id, "export") == Some("Call"));
    assert_eq!(
        exported
            .map(|(_, def)| facts.text(def.name))
            .collect::<Vec<_>>(),
        ["Call"]
    );
}

const FILES: [&str; 6] = ["a.go", "a.c", "a.cpp", "a.metal", "a.m", "a.mm"];

#[test]
fn deep_nesting_needs_no_deep_stack() {
    for file in FILES {
        for (open, close) in [
            ("(", ")"),
            ("{", "}"),
            ("f(", ")"),
            ("[", "]"),
            ("struct a{", "};"),
        ] {
            let source = format!(
                "func f(){{ {} x {} }}",
                open.repeat(5000),
                close.repeat(5000)
            );
            assert!(prepared(file, source.as_bytes()).1.unread.is_empty());
        }
    }
}

#[test]
fn any_tokens_give_text_that_maps_into_the_source() {
    let pieces: Vec<_> = "a|T|A_B|TEST|(|)|(|)|{|}|{|}|[|]|;|;|,|<|>|::|:|.|->|=|:=|*|&|^|?|-|...|<<<|@|0|\"ab\"|\"|'|`|\n|\n#if A\n|\n#else\n|\n#endif\n|\n#define M(|//|/*|\\|int|const|typedef|struct|enum|namespace|template|using|operator|requires|if|else|for|case|return|new|decltype|kernel|[[|]]|@interface|@end|func|var|type|range|switch|import".split('|').collect();
    let frames = [
        ("", ""),
        ("void f(){", "}"),
        ("class A{", "};"),
        ("func f(){", "}"),
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..20_000 {
        let (before, after) = frames[random.usize(..frames.len())];
        let middle: Vec<_> = (0..random.usize(..16))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        let source = format!("{before}{}{after}", middle.join(" "));
        let (prepared, _) = prepared(FILES[random.usize(..FILES.len())], source.as_bytes());
        let passages = prepared.passages().filter(|passage| !passage.is_empty());
        for passage in passages {
            assert!(
                prepared.origin(passage.start, &mut 0) <= source.len(),
                "{source:?}"
            );
        }
    }
}

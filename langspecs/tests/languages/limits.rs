//! A file with too much code is refused whole, and one that is only large is read.

use crate::built_in;

#[test]
fn too_much_code_is_reported_as_unread() {
    let languages = built_in();
    let signs = "+".repeat(4_000_100);
    for (name, source) in [
        ("a.js", format!("function f() {{}}\n{signs}\n")),
        ("a.S", format!(".globl f\nf: {signs}")),
    ] {
        let facts = languages.extract(name, source.as_bytes()).unwrap();
        assert!(facts.hit_limit, "{name}");
        assert_eq!(
            (facts.defs.len(), facts.unread),
            (1, vec![(1, 2)]),
            "{name}"
        );
    }
}

#[test]
fn a_table_of_numbers_is_no_code() {
    let source = format!(
        "char data[] = {{{}}};\nvoid f() {{}}\n",
        "1,".repeat(2_100_000)
    );
    let facts = built_in().extract("a.c", source.as_bytes()).unwrap();
    assert_eq!((facts.defs.len(), facts.hit_limit), (3, false));
}

#[test]
fn code_that_recovery_would_take_minutes_on_is_left_unread() {
    let source = format!("{} int f(void);\n", "_TIMERS */\n".repeat(4_000));
    assert!(
        built_in()
            .extract("a.c", source.as_bytes())
            .unwrap()
            .hit_limit
    );
}

#[test]
fn text_that_a_lexer_would_search_again_for_every_word_is_left_unread() {
    for (name, piece) in [("a.lua", "a "), ("a.js", "/* "), ("a.pl", "f(")] {
        let facts = built_in().extract(name, piece.repeat(20_000).as_bytes());
        assert!(facts.unwrap().hit_limit, "{name}");
    }
}

#[test]
fn a_character_may_lie_across_the_chunks_that_the_parser_reads() {
    let source: String = (0..2_000)
        .map(|n| format!("def größe長{n}(): pass\n"))
        .collect();
    let facts = built_in().extract("a.py", source.as_bytes()).unwrap();
    assert_eq!((facts.defs.len(), facts.unread), (2_001, Vec::new()));
}

#[test]
fn too_many_held_tokens_are_refused() {
    // No grammar sees a macro's body, so only the pre-parse pass can refuse it.
    let source = format!("#define A {}\n", "~".repeat(12_000_100));
    let facts = built_in().extract("a.c", source.as_bytes()).unwrap();
    assert_eq!((facts.hit_limit, facts.defs.len()), (true, 1));
}

#[test]
fn one_declaration_holds_thousands_of_functions() {
    let names: Vec<_> = (0..20_000).map(|index| format!("f{index}(int)")).collect();
    let source = format!("int {};", names.join(","));
    let facts = built_in().extract("a.c", source.as_bytes()).unwrap();
    assert_eq!(facts.defs.len(), 20_001);
}

//! Huge counts of tokens and declarators.

use crate::built_in;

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

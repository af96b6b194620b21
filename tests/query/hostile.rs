//! Damaged IDs, cursors and arguments get an answer of whole records. `FUZZ_ROUNDS` lengthens this.

use serde_json::{Value, json};
use spectackle::tools::{Caller, Options, Outcome, Record, Service};

use crate::support::Project;

const SOURCES: &str = "
    //- a b/twins.cc
    struct Row { int get(int) const; int get(char*); Row operator/(int); ~Row(); };
    int Row::get(int) const { return 0; }
    int Row::get(char*) { return get(1); }
    #if A
    static void twin() {}
    #else
    static void twin() { Row().get(1); }
    #endif
    //- door.m
    @implementation Door
    + (void)open:(int)a to:(int)b {}
    - (void)open:(int)a to:(int)b {}
    @end
";

const PIECES: [&str; 30] = [
    ":",
    "::",
    ".",
    "..",
    "/",
    "@",
    "@./",
    "~",
    "~0",
    "~1of2",
    "of",
    "+",
    "=",
    "%",
    "%20",
    "-",
    "_",
    " ",
    "\n",
    "\0",
    "é",
    "🚀",
    "0",
    "4294967296",
    "99999999999999999999",
    "diff:",
    "sec:",
    "log:",
    "#",
    "\\",
];

fn damaged(random: &mut fastrand::Rng, texts: &[String]) -> String {
    let mut text = random.choice(texts).unwrap().clone();
    for _ in 0..random.usize(..4) {
        let mut place = || text.floor_char_boundary(random.usize(..=text.len()));
        let (one, other) = (place(), place());
        let (start, end) = (one.min(other), one.max(other));
        match random.u8(..4) {
            0 => text.replace_range(start..end, ""),
            1 => text.insert_str(start, &text[start..end].repeat(random.usize(..40))),
            _ => text.insert_str(start, random.choice(PIECES).unwrap()),
        }
    }
    text
}

#[test]
fn no_id_cursor_or_number_breaks_a_call() {
    let project = Project::new(SOURCES);
    project.add_copy("examples/saxpy", "");
    let service = Service::new(Options {
        root: Some(project.root().into()),
        resident: true,
        ..Options::default()
    });
    let call = |tool: &str, arguments: &Value| match service.call(
        tool,
        arguments.as_object().unwrap(),
        &Caller::default(),
    ) {
        Outcome::Done(answer) => answer,
        Outcome::Ask(_) => panic!("nobody can be asked"),
    };
    let mut texts = vec!["kernel".to_owned(), "SXP-API-001".to_owned()];
    for record in call("find", &json!({"k": 999, "scope": "code", "budget": 9999})).records {
        if let Record::Node {
            id, file, start, ..
        } = record
        {
            texts.extend([id, format!("{file}:{start}"), file]);
        }
    }
    assert!(texts.len() > 30);

    let rounds = std::env::var("FUZZ_ROUNDS").map_or(20, |rounds| rounds.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(5);
    let mut answered = 0;
    for _ in 0..rounds * 20 {
        let number = random.choice([0, 1, 2, 40, 1_000_000, u64::MAX]).unwrap();
        let [one, other] = [(); 2].map(|()| damaged(&mut random, &texts));
        let (tool, mut arguments) = match random.u8(..6) {
            0 => ("get", json!({"id": one, "to": other})),
            1 => ("get", json!({"id": one, "depth": number, "detail": "full"})),
            2 => ("get", json!({"id": one, "depth": 3, "budget": number})),
            3 => ("find", json!({"q": one, "k": number, "budget": number})),
            4 => ("find", json!({"q": one, "path": other})),
            _ => ("find", json!({"focus": one, "k": number})),
        };
        let mut answers = vec![call(tool, &arguments)];
        if let Some(Record::Cursor { token, .. }) = answers[0].records.last() {
            arguments["cur"] = damaged(&mut random, std::slice::from_ref(token)).into();
            answers.push(call(tool, &arguments));
        }
        for answer in answers {
            let text = answer.to_string();
            assert_eq!(text.lines().count(), answer.records.len(), "{arguments}");
            assert!(!text.contains("! BUG"), "{arguments}: {text}");
            answered += usize::from(!answer.is_failure());
        }
    }
    assert!(answered > rounds);
}

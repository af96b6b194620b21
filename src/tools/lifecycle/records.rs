//! Items and events as records.

use crate::tools::Record;
use crate::work::{Board, Item, State};
use crate::workspace::journal::Event;

pub fn item_record(board: &Board, item: &Item) -> Record {
    Record::Item {
        id: board.short(&item.id).to_owned(),
        kind: item.kind.to_string(),
        state: item.state.to_string(),
        dir: item.dir.clone(),
        title: item.title.clone(),
    }
}

/// An event in one line of at most a few hundred bytes. `get` on its item has the rest.
pub fn event_record(board: &Board, event: &Event) -> Record {
    const MAX_BYTES: usize = 400;
    let subject = match event.text("id") {
        "" => event.text("rule"),
        id => board.short(id),
    };
    let words = |keys: &[&str]| {
        let texts = keys
            .iter()
            .map(|key| event.text(key))
            .filter(|text| !text.is_empty());
        texts.collect::<Vec<_>>().join(" ")
    };
    let what = match event.kind() {
        "move" => format!("{} to {}", event.text("fr"), event.text("to")),
        "evidence" => evidence(event),
        "usage" => format!(
            "{} in={} out={}",
            event.text("model"),
            event.number("tin"),
            event.number("tout")
        ),
        "compact" => format!("{} events", event.number("n")),
        "grill" => words(&["gr"]),
        _ => words(&["op", "cls", "node", "commit", "k", "ti"]),
    };
    let is_revoked =
        event.kind() == "reject" && board.state(event.text("id")) != Some(State::Rejected);
    let date = event.time().get(..10).unwrap_or("-");
    let mut summary = format!(
        "{date} {}{} {what}",
        event.kind(),
        if is_revoked { " (revoked)" } else { "" }
    );
    let said = ["note", "gist", "txt"].map(|key| event.text(key));
    if let Some(said) = said.iter().find(|text| !text.is_empty()) {
        summary = format!("{}: {said}", summary.trim_end());
    }
    if summary.len() > MAX_BYTES {
        summary.truncate(summary.floor_char_boundary(MAX_BYTES));
        summary.push('…');
    }
    Record::History {
        subject: subject.to_owned(),
        summary,
    }
}

fn evidence(event: &Event) -> String {
    let lists = ["files", "cmds", "tests"].map(|key| (key, event.list(key)));
    let filled = lists.iter().filter(|(_, list)| !list.is_empty());
    filled
        .map(|(key, list)| format!("{key}: {}", list.join(", ")))
        .collect::<Vec<_>>()
        .join("; ")
}

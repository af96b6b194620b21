//! One item's block in `work.md`: reading it, and changing only the lines that must change.

use std::ops::Range;

use super::id::{self, Kind};
use super::item::{FIELDS, Field, Item, body_text, header_text};
use crate::workspace::text::{one_line, spliced};

/// Why a block cannot be read, and on which of its bytes that shows.
pub(super) struct Fault {
    pub offset: usize,
    pub cause: String,
}

/// The ID and the title, if `line` opens an item.
pub(super) fn heading(line: &str) -> Option<(&str, &str)> {
    let rest = line
        .strip_prefix("##")?
        .strip_prefix(|gap: char| gap != '\n' && gap.is_whitespace())?
        .trim();
    let (id, title) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    id::is_whole(id).then(|| (id, title.trim_start()))
}

/// Whether a body line, less its leading backslashes, would read as a heading, as the state of an
/// item with a mistyped heading, or as a merge conflict.
fn needs_escape(line: &str) -> bool {
    let bare = line.trim_start_matches('\\');
    heading(bare).is_some() || bare.starts_with("state:") || bare.starts_with("<<<<<<<")
}

fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim_end();
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    let fits = key.starts_with(|first: char| first.is_ascii_alphabetic());
    (fits && key.bytes().all(is_word)).then_some((key, value))
}

fn field_of(key: &str) -> Option<usize> {
    let matches = |field: &Field| field.key.eq_ignore_ascii_case(key);
    FIELDS.iter().position(matches)
}

/// A header entry with its continuation lines. An unknown or repeated key has no field.
struct Entry {
    field: Option<usize>,
    range: Range<usize>,
}

/// Where the parts of a block lie. The body, with the blank lines around it, follows the header.
struct Layout {
    heading_end: usize,
    entries: Vec<Entry>,
    header_end: usize,
}

const STATE_FIELD: usize = 1;

fn layout(block: &str) -> Layout {
    let mut lines = block.split_inclusive('\n');
    let heading_end = lines.next().map_or(0, str::len);
    let (mut end, mut header_end) = (heading_end, heading_end);
    let mut entries: Vec<Entry> = Vec::new();
    let mut seen = [false; FIELDS.len()];
    let mut double_spaced = false;
    for line in lines {
        let start = end;
        end += line.len();
        if line.trim().is_empty() {
            continue;
        }
        let key = key_and_value(line).map(|(key, _)| key);
        let field = key.and_then(field_of).filter(|&field| !seen[field]);
        if start > header_end {
            // A blank line ends the header, unless it cannot be complete or has had such lines.
            if field.is_none() || (seen[STATE_FIELD] && !double_spaced) {
                break;
            }
            double_spaced |= !entries.is_empty();
        }
        match entries.last_mut() {
            Some(last) if line.starts_with("  ") => last.range.end = end,
            _ if key.is_none() && seen[STATE_FIELD] => break,
            _ => entries.push(Entry {
                field,
                range: start..end,
            }),
        }
        if let Some(field) = field {
            seen[field] = true;
        }
        header_end = end;
    }
    Layout {
        heading_end,
        entries,
        header_end,
    }
}

fn read_body(text: &str) -> String {
    let body = body_text(text);
    if !body.contains('\\') {
        return body;
    }
    let lines = body.split('\n').map(|line| match line.strip_prefix('\\') {
        Some(rest) if needs_escape(line) => rest,
        _ => line,
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Reads a block, which starts with its heading.
pub(super) fn read(block: &str, dir: &str) -> Result<Item, Fault> {
    let layout = layout(block);
    let (id, title) = heading(&block[..layout.heading_end]).unwrap_or_default();
    let mut item = Item {
        id: id.to_ascii_uppercase(),
        title: one_line(title),
        dir: dir.to_owned(),
        kind: Kind::of_id(id).unwrap_or_default(),
        body: read_body(&block[layout.header_end..]),
        ..Item::default()
    };
    let mut state_at = None;
    for Entry { field, range } in layout.entries {
        let (offset, written) = (range.start, &block[range]);
        let Some(field) = field else {
            item.unknown.extend(written.lines().map(str::to_owned));
            continue;
        };
        let value = key_and_value(written).map_or("", |(_, value)| value.trim());
        let set = if value.contains(['\r', '\n']) {
            (FIELDS[field].set)(&mut item, &header_text(value))
        } else {
            (FIELDS[field].set)(&mut item, value)
        };
        if set.is_none() {
            let cause = format!("`{value}` is no valid {}", FIELDS[field].key);
            return Err(Fault { offset, cause });
        }
        state_at = state_at.or((field == STATE_FIELD).then_some(offset));
    }
    let (offset, cause) = match state_at {
        None => (0, "the item has no `state:` line".to_owned()),
        Some(at) if item.state.is_closed() => {
            (at, format!("only a move makes an item {}", item.state))
        }
        Some(_) => return Ok(item),
    };
    Err(Fault { offset, cause })
}

fn write_heading(item: &Item, eol: &str) -> String {
    format!("## {} {}", item.id, item.title)
        .trim_end()
        .to_owned()
        + eol
}

fn write_entry(key: &str, value: &str, eol: &str) -> String {
    if value.is_empty() {
        return String::new();
    }
    format!("{key}: {}{eol}", value.replace('\n', &format!("{eol}  ")))
}

fn write_body(body: &str, eol: &str) -> String {
    if body.is_empty() {
        return String::new();
    }
    body.split('\n').fold(eol.to_owned(), |text, line| {
        text + if needs_escape(line) { "\\" } else { "" } + line + eol
    })
}

/// The block of an item that is new to its file.
pub(super) fn write(item: &Item, eol: &str) -> String {
    let mut block = write_heading(item, eol);
    block.extend(
        item.header()
            .map(|(key, value)| write_entry(key, &value, eol)),
    );
    // None of these may come to read as a field, as part of one, or as another item.
    let unknown = item.unknown.iter().flat_map(|text| text.lines());
    for (place, line) in unknown.filter(|line| !line.trim().is_empty()).enumerate() {
        let lead = match key_and_value(line) {
            Some((key, _)) if field_of(key).is_some() => "old-",
            None if place == 0 || !line.starts_with("  ") => "note: ",
            _ => "",
        };
        block.extend([lead, line, eol]);
    }
    block + &write_body(&item.body, eol)
}

/// `block`, which holds `old`, with just those parts rewritten in which `new` differs.
pub(super) fn patch(block: &str, old: &Item, new: &Item, eol: &str) -> String {
    let ended;
    let block = if block.ends_with('\n') {
        block
    } else {
        ended = format!("{block}{eol}");
        &ended
    };
    let layout = layout(block);
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    if old.title != new.title {
        edits.push((0..layout.heading_end, write_heading(new, eol)));
    }
    let mut after_previous = layout.entries.first().map_or(0, |entry| entry.range.start);
    for (index, field) in FIELDS.iter().enumerate() {
        let entry = layout.entries.iter().find(|e| e.field == Some(index));
        let range = entry.map_or(after_previous..after_previous, |e| e.range.clone());
        after_previous = range.end;
        let value = (field.get)(new);
        if value != (field.get)(old) {
            edits.push((range, write_entry(field.key, &value, eol)));
        }
    }
    if old.body != new.body {
        edits.push((layout.header_end..block.len(), write_body(&new.body, eol)));
    }
    let patched = spliced(block, edits);
    // In an oddly laid out header, a removed line can let a repeated key or the body move up.
    if read(&patched, &new.dir).is_ok_and(|item| item == *new) {
        return patched;
    }
    write(new, eol)
}

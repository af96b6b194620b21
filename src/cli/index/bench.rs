//! What `index --bench` prints.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{edges_by_kind, milliseconds, phases_json, shown, with_totals};
use crate::index::bench::Measurement;

fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}

fn ratio(measured: &Measurement) -> f64 {
    (measured.cold.div_duration_f64(measured.bare_parse) * 100.0).round() / 100.0
}

pub(super) fn json(measured: &Measurement) -> Value {
    let edit = measured.edit.as_ref();
    with_totals(
        &measured.totals,
        json!({
            "threads": measured.threads,
            "cold_ms": milliseconds(measured.cold),
            "phases_ms": phases_json(&measured.report),
            "bare_parse_ms": milliseconds(measured.bare_parse),
            "ratio": ratio(measured),
            "no_change_ms": milliseconds(measured.no_change),
            "one_edit_ms": edit.map(|edit| milliseconds(edit.time)),
            "edited_file": edit.map(|edit| &edit.path),
            "peak_memory_bytes": measured.peak_memory,
            "cache_bytes": measured.cache_size,
        }),
    )
}

pub(super) fn table(out: &mut dyn Write, measured: &Measurement) -> io::Result<()> {
    let totals = &measured.totals;
    let mut row = |label: &str, value: &dyn std::fmt::Display, note: &str| {
        writeln!(
            out,
            "{}",
            format!("{label:<13}{:>11}  {note}", value.to_string()).trim_end()
        )
    };
    row(
        "files",
        &totals.files,
        &format!(
            "{} skipped, {} partly parsed",
            totals.skipped, totals.partial
        ),
    )?;
    row("source", &megabytes(totals.bytes), "")?;
    row("nodes", &totals.nodes, "")?;
    row("edges", &totals.edges(), "")?;
    for (kind, count) in edges_by_kind(totals).filter(|&(_, count)| count > 0) {
        row(&format!("  {kind}"), &count, "")?;
    }
    row("unresolved", &totals.unresolved, "")?;
    row(
        "cold index",
        &shown(measured.cold),
        &format!("on {} threads", measured.threads),
    )?;
    for &(phase, time) in &measured.report.phases {
        row(&format!("  {}", phase.as_str()), &shown(time), "")?;
    }
    row("bare parse", &shown(measured.bare_parse), "")?;
    row(
        "ratio",
        &format!("{:.2}", ratio(measured)),
        "cold index to bare parse",
    )?;
    row("no change", &shown(measured.no_change), "")?;
    if let Some(edit) = &measured.edit {
        row(
            "one edit",
            &shown(edit.time),
            &format!(
                "a function renamed in {}, {} linked",
                edit.path, edit.linked
            ),
        )?;
    }
    if let Some(bytes) = measured.peak_memory {
        row("peak memory", &megabytes(bytes), "")?;
    }
    row("cache", &megabytes(measured.cache_size), "")
}

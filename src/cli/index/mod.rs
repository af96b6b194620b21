//! The verbs `index` and `reindex`.

mod bar;
mod bench;

use std::time::{Duration, Instant};

use clap::{ArgMatches, Command};
use serde_json::{Map, Value, json};

use super::{Cli, switch, write_stdout};
use crate::error::Result;
use crate::index::{EdgeKind, File, Index, Report, Snapshot, Totals};
use crate::tools::Record;
use bar::Bar;

/// How many skipped files are named without `--verbose`.
const NAMED_BY_DEFAULT: usize = 10;
/// How many unread stretches of one file are named.
const STRETCHES_SHOWN: usize = 5;

pub(super) fn commands() -> Vec<Command> {
    let verbose = switch(
        "verbose",
        "Name every file that was skipped or only partly parsed",
    )
    .short('v');
    vec![
        Command::new("index")
            .about("Build the index, or bring it up to date")
            .arg(switch("bench", "Time a cold index, no change and one edit beside a bare parse; writes nothing in the tree"))
            .arg(&verbose),
        Command::new("reindex").about("Build the index from nothing").arg(verbose),
    ]
}

pub(super) fn run(cli: &Cli, verb: &str, matches: &ArgMatches) -> Result<u8> {
    let start = Instant::now();
    let workspace = cli.service.session()?.workspace().clone();
    let bar = Bar::new();
    if verb == "index" && matches.get_flag("bench") {
        let measured = crate::index::bench::measure(&workspace, &bar)?;
        drop(bar);
        write_stdout(|out| {
            if cli.json {
                writeln!(out, "{}", bench::json(&measured))
            } else {
                bench::table(out, &measured)
            }
        })?;
        return Ok(0);
    }
    let index = Index::open(workspace, false);
    let (snapshot, report) = if verb == "reindex" {
        index.rebuild(&bar)
    } else {
        index.refresh(&bar)
    }?;
    drop(bar);
    let time = start.elapsed();
    write_stdout(|out| {
        if cli.json {
            return writeln!(out, "{}", summary_json(&snapshot, &report, time));
        }
        let records = summary(&snapshot, &report, time, matches.get_flag("verbose"));
        records
            .iter()
            .try_for_each(|record| writeln!(out, "{record}"))
    })?;
    // The system frees it quicker.
    std::mem::forget((index, snapshot));
    Ok(0)
}

fn partly_parsed(snapshot: &Snapshot) -> impl Iterator<Item = &File> {
    snapshot
        .files()
        .map(|(_, file)| file)
        .filter(|file| !file.unread.is_empty())
}

fn summary(snapshot: &Snapshot, report: &Report, time: Duration, verbose: bool) -> Vec<Record> {
    let totals = snapshot.totals();
    let named = if verbose {
        usize::MAX
    } else {
        NAMED_BY_DEFAULT
    };
    let skipped = snapshot
        .skipped()
        .take(named)
        .map(|(path, reason)| Record::warning("SKIP", path, reason));
    let partial = partly_parsed(snapshot)
        .filter(|file| verbose || file.hit_limit)
        .take(named)
        .map(|file| {
            let (cause, remedy) = match file.hit_limit {
                true => (
                    "too much code to read, or too broken",
                    "; split the file, or add it to `ignore` in .spectackle/config.yaml",
                ),
                false => ("could not be parsed", ""),
            };
            let stretches: Vec<_> = file
                .unread
                .iter()
                .take(STRETCHES_SHOWN)
                .map(|(first, last)| format!("{first}-{last}"))
                .collect();
            let more = if file.unread.len() > STRETCHES_SHOWN {
                " and more"
            } else {
                ""
            };
            Record::warning(
                "PARTIAL",
                &file.path,
                format!("{cause}: lines {}{more}{remedy}", stretches.join(" ")),
            )
        });
    let mut records: Vec<Record> = skipped.chain(partial).collect();
    let hint = if (records.len() as u64) < totals.skipped + totals.partial {
        " (--verbose names them)"
    } else {
        ""
    };
    records.extend(report.unsaved.iter().map(|cause| {
        Record::warning(
            "CACHE",
            "-",
            format!("the index was not saved: {cause}; name a writable folder with --cache-dir"),
        )
    }));
    records.push(Record::ok(format!(
        "{} files indexed, {} skipped, {} partly parsed{hint}; {} nodes, {} edges; {} parsed and {} linked in {}",
        totals.files, totals.skipped, totals.partial, totals.nodes, totals.edges(), report.parsed, report.linked, shown(time)
    )));
    records
}

fn shown(time: Duration) -> String {
    if time < Duration::from_secs(1) {
        format!("{:.1} ms", milliseconds(time))
    } else {
        format!("{:.2} s", time.as_secs_f64())
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}

fn edges_by_kind(totals: &Totals) -> impl Iterator<Item = (&'static str, u64)> {
    EdgeKind::ALL
        .map(EdgeKind::as_str)
        .into_iter()
        .zip(totals.edges_by_kind)
}

fn with_totals(totals: &Totals, more: Value) -> Value {
    let mut all = json!({
        "files": totals.files,
        "bytes": totals.bytes,
        "skipped": totals.skipped,
        "partial": totals.partial,
        "nodes": totals.nodes,
        "edges": totals.edges(),
        "edges_by_kind": edges_by_kind(totals).map(|(kind, count)| (kind.to_owned(), count.into())).collect::<Map<_, _>>(),
        "unresolved": totals.unresolved,
    });
    for (key, value) in more.as_object().into_iter().flatten() {
        all[key] = value.clone();
    }
    all
}

fn phases_json(report: &Report) -> Map<String, Value> {
    report
        .phases
        .iter()
        .map(|&(phase, time)| (phase.as_str().to_owned(), milliseconds(time).into()))
        .collect()
}

fn summary_json(snapshot: &Snapshot, report: &Report, time: Duration) -> Value {
    let skipped = snapshot
        .skipped()
        .map(|(path, reason)| json!({"path": path, "reason": reason.to_string()}));
    let partial = partly_parsed(snapshot)
        .map(|file| json!({"path": file.path, "lines": file.unread, "hit_limit": file.hit_limit}));
    with_totals(
        snapshot.totals(),
        json!({
            "parsed": report.parsed,
            "linked": report.linked,
            "removed": report.removed,
            "ms": milliseconds(time),
            "phases_ms": phases_json(report),
            "unsaved": report.unsaved,
            "skipped_files": skipped.collect::<Vec<_>>(),
            "partial_files": partial.collect::<Vec<_>>(),
        }),
    )
}

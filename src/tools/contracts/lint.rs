//! The linter's findings as records.

use crate::error::Error;
use crate::rules::lint::Flaw;
use crate::rules::{self, Rules};
use crate::tools::{Answer, Record, Severity};
use crate::workspace::files::Snapshot;
use crate::workspace::paths::is_within;

/// The lint findings of the spec files within `path`.
pub fn lint(files: &Snapshot, path: &str) -> Answer {
    let (rules, broken) = rules::lint::load_readable(files);
    lint_rules(&rules, &broken, path)
}

/// Whether the `file:line` that an error is about lies within `path`.
pub(super) fn lies_within(error: &Error, path: &str) -> bool {
    is_within(
        error
            .subject
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .trim_end_matches(':'),
        path,
    )
}

pub(super) fn lint_rules(rules: &Rules, broken: &[Error], path: &str) -> Answer {
    let mut answer = Answer::default();
    for error in broken.iter().filter(|error| lies_within(error, path)) {
        answer.append(Answer::from(Record::from(error.clone())).failed_if(true));
    }
    let specs = rules
        .specs()
        .filter(|spec| is_within(&rules::spec::path(&spec.dir), path));
    for finding in specs.flat_map(|spec| rules::lint::spec_file(rules, spec)) {
        let is_error = finding.flaw.is_error();
        let record = flaw_record(&format!("{}:{}", finding.file, finding.line), finding.flaw);
        answer.append(Answer::from(record).failed_if(is_error));
    }
    answer
}

pub(super) fn flaw_record(subject: &str, flaw: Flaw) -> Record {
    let severity = if flaw.is_error() {
        Severity::Error
    } else {
        Severity::Warning
    };
    Record::finding(flaw.code, severity, subject, flaw.message)
}

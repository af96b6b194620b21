//! Line scanners, for languages that no grammar reads.

mod gas;
mod lines;
mod manifest;
mod plan9;
#[cfg(test)]
mod tests;

use crate::facts::FactsBuilder;

/// A language's `scan.toml`: one table, named after the scanner that reads the language.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ScanSpec {
    Plan9(plan9::Spec),
    Gas(Box<gas::Spec>),
    Manifest(manifest::Spec),
}

pub(crate) fn scan(spec: &ScanSpec, facts: &mut FactsBuilder) {
    match spec {
        ScanSpec::Plan9(spec) => plan9::scan(spec, facts),
        ScanSpec::Gas(spec) => gas::scan(spec, facts),
        ScanSpec::Manifest(spec) => manifest::scan(spec, facts),
    }
}

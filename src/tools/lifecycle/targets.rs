//! An item's targets in the graph.

use rustc_hash::FxHashSet;

use crate::error::{Error, Result};
use crate::graph::Lookup;
use crate::tools::{Call, Record, code};
use crate::work::target;
use crate::workspace::paths;

/// How many symbols are offered for a name that several have.
const CANDIDATES: usize = 6;

/// A target in the form in which it is stored, and the file or folder that it lies in.
pub struct Target {
    pub name: String,
    pub place: Option<String>,
}

impl Target {
    /// Reads a path, a node ID, or whatever else names one node. Code that is yet to be written
    /// stays as it was given.
    pub fn resolve(call: &Call, given: &str) -> Result<Self> {
        let workspace = call.workspace();
        let path = || {
            let name = workspace.relative(given)?;
            let place = Some(target::path_of(&name).to_owned());
            Ok(Self {
                name: paths::shown(&name).to_owned(),
                place,
            })
        };
        if !target::is_node(given) && workspace.resolve(target::path_of(given))?.exists() {
            return path();
        }
        match call.graph()?.lookup(given) {
            Lookup::One(symbol) => Ok(Self {
                name: symbol.id,
                place: Some(symbol.file),
            }),
            _ if target::is_node(given) => Ok(Self {
                name: given.to_owned(),
                place: None,
            }),
            Lookup::Many(symbols) => {
                let ids: Vec<_> = symbols
                    .iter()
                    .take(CANDIDATES)
                    .map(|symbol| symbol.id.as_str())
                    .collect();
                let remedy = format!("give an ID, such as {}", ids.join(" or "));
                Err(Error::refusal(
                    "TARGET",
                    format!("{} symbols have this name", symbols.len()),
                    remedy,
                )
                .about(given))
            }
            Lookup::None => path(),
        }
    }

    /// The targets in the list argument `name`, each once.
    pub fn from_argument(call: &Call, name: &str) -> Result<Vec<Self>> {
        let given = call
            .args
            .list(name)
            .into_iter()
            .filter(|given| *given != "-");
        let mut targets = given
            .map(|given| Self::resolve(call, given))
            .collect::<Result<Vec<_>>>()?;
        let mut seen = FxHashSet::default();
        targets.retain(|target| seen.insert(target.name.clone()));
        Ok(targets)
    }
}

/// The radius of `targets`.
pub fn impact(call: &Call, targets: &[String], depth: usize) -> Result<code::Impact> {
    let plain = targets.iter().map(|name| match target::is_node(name) {
        true => name.as_str(),
        false => paths::shown(target::path_of(name)),
    });
    code::impact(call, &plain.collect::<Vec<_>>(), depth)
}

/// Says of a target that the graph does not know what might have been meant.
pub fn not_found(call: &Call, id: &str) -> Result<Record> {
    let graph = call.graph()?;
    let nearest = match graph.lookup(id) {
        Lookup::Many(symbols) => symbols
            .into_iter()
            .take(CANDIDATES)
            .map(|symbol| symbol.id)
            .collect(),
        _ => graph.nearest(id),
    };
    Ok(Record::NotFound {
        id: id.to_owned(),
        nearest,
    })
}

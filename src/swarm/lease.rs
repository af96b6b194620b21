//! Leases: an agent's claim on paths, nodes and items, until it falls silent or lets go.

use rusqlite::params;

use super::Home;
use super::coord::{Coord, now};
use crate::error::Result;
use crate::work::target;
use crate::workspace::paths;

/// Nothing is leased for longer than a week.
const MAX_TTL_SECONDS: u64 = 7 * 24 * 3600;

/// What a lease covers.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Scope {
    /// A file, or a folder with all that it holds.
    Path(String),
    /// A node, with its file if it exists yet.
    Node {
        id: String,
        file: Option<String>,
    },
    Item(String),
}

impl Scope {
    /// The path or the ID.
    pub fn key(&self) -> &str {
        match self {
            Self::Path(path) => paths::shown(path),
            Self::Node { id, .. } | Self::Item(id) => id,
        }
    }

    /// Whether all of `other` lies within this.
    pub fn contains(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Path(outer), Self::Path(inner)) => paths::is_within(inner, outer),
            (Self::Node { .. }, Self::Path(_)) => false,
            _ => self.overlaps(other),
        }
    }

    /// Whether two agents cannot hold both. Two nodes of one file can be held apart.
    pub fn overlaps(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Path(a), Self::Path(b)) => target::overlap(a, b),
            (Self::Node { id: a, .. }, Self::Node { id: b, .. }) => target::same_node(a, b),
            (Self::Item(a), Self::Item(b)) => a == b,
            (Self::Path(path), Self::Node { file, .. })
            | (Self::Node { file, .. }, Self::Path(path)) => file
                .as_ref()
                .map_or(path.is_empty(), |file| paths::is_within(file, path)),
            _ => false,
        }
    }
}

/// A lease that has not run out.
#[derive(Debug, Clone)]
pub struct Lease {
    pub scope: Scope,
    pub agent: String,
    /// The item that it was taken for, if any.
    pub item: String,
    /// Seconds until it runs out.
    pub left: u64,
}

impl Lease {
    /// Whether this keeps `agent` from claiming `scopes`.
    pub fn bars(&self, agent: &str, scopes: &[Scope]) -> bool {
        self.agent != agent && scopes.iter().any(|scope| scope.overlaps(&self.scope))
    }
}

impl Coord {
    /// The leases in force, without making a database where there is none.
    pub fn leases_at(home: &Home) -> Result<Vec<Lease>> {
        Self::existing(home)?.map_or(Ok(Vec::new()), |coord| coord.leases())
    }

    /// The leases in force.
    pub fn leases(&self) -> Result<Vec<Lease>> {
        let query = "SELECT key, kind, path, agent, item, (expires - ?1 + 999) / 1000 FROM leases
            WHERE expires > ?1 ORDER BY agent, item, key";
        self.rows(query, [now()], |row| {
            let (key, file): (String, Option<String>) = (row.get(0)?, row.get(2)?);
            let scope = match row.get_ref(1)?.as_str()? {
                "item" => Scope::Item(key),
                "node" => Scope::Node { id: key, file },
                _ => Scope::Path(file.unwrap_or_default()),
            };
            Ok(Lease {
                scope,
                agent: row.get(3)?,
                item: row.get(4)?,
                left: row.get::<_, i64>(5)?.unsigned_abs(),
            })
        })
    }

    /// Claims all of `scopes` for `ttl` seconds, or none. Returns the leases that stand in the way.
    pub fn claim(&self, agent: &str, item: &str, scopes: &[Scope], ttl: u64) -> Result<Vec<Lease>> {
        let ttl = ttl.min(MAX_TTL_SECONDS).cast_signed() * 1000;
        self.atomically(|| {
            self.mark_alive(agent)?;
            let mut barring = self.leases()?;
            barring.retain(|lease| lease.bars(agent, scopes));
            if !barring.is_empty() {
                return Ok(barring);
            }
            self.run("DELETE FROM leases WHERE expires <= ?", [now()])?;
            for scope in scopes {
                let (kind, path) = match scope {
                    Scope::Path(path) => ("path", Some(path)),
                    Scope::Node { file, .. } => ("node", file.as_ref()),
                    Scope::Item(_) => ("item", None),
                };
                let values = params![scope.key(), kind, path, agent, item, ttl, now() + ttl];
                self.run(
                    "INSERT OR REPLACE INTO leases VALUES (?, ?, ?, ?, ?, ?, ?)",
                    values,
                )?;
            }
            Ok(Vec::new())
        })
    }

    /// Ends one lease.
    pub fn release(&self, lease: &Lease) -> Result<()> {
        let values = [lease.scope.key(), &lease.agent, &lease.item];
        self.run(
            "DELETE FROM leases WHERE key = ? AND agent = ? AND item = ?",
            values,
        )
        .map(drop)
    }

    /// Ends every lease that was taken for `item`.
    pub fn release_item(&self, item: &str) -> Result<()> {
        self.run("DELETE FROM leases WHERE item = ?1 OR key = ?1", [item])
            .map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(id: &str, file: &str) -> Scope {
        Scope::Node {
            id: id.into(),
            file: Some(file.into()),
        }
    }

    #[test]
    fn a_claim_is_all_or_nothing_and_ends_with_its_time() {
        let root = tempfile::tempdir().unwrap();
        let coord = Coord::open(&Home::of(root.path())).unwrap();
        let holders = |agent, scopes: &[Scope]| -> Vec<String> {
            let barring = coord.claim(agent, "", scopes, 60).unwrap();
            barring.into_iter().map(|lease| lease.agent).collect()
        };
        assert!(holders("a", &[node("go:p.F", "p/f.go")]).is_empty());
        assert!(holders("b", &[node("go:p.G", "p/f.go"), Scope::Path("pq".into())]).is_empty());
        assert_eq!(
            holders("c", &[Scope::Path("free".into()), Scope::Path("p".into())]),
            ["a", "b"]
        );
        assert!(holders("a", &[Scope::Path("free/x".into())]).is_empty());
        coord.run("UPDATE leases SET expires = 1", []).unwrap();
        coord.beat("a").unwrap();
        assert!(holders("c", &[Scope::Path(String::new())]).is_empty());
    }
}

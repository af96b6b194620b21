//! Links files, stores what that yields, and revises the tables by the difference.

use parking_lot::Mutex;
use rayon::prelude::*;
use spectackle_langspecs::Facts;
use spectackle_resolvers::{EdgeKind, FileId, Key, Linker};

use super::Update;
use super::tree::{Filed, ManifestTree};
use crate::index::manifest::{Manifest, Totals};
use crate::index::names::NameRow;
use crate::index::outline::Outline;
use crate::index::postings::Posting;
use crate::index::progress::Phase;
use crate::index::reads::{GROUP_SIZE, Reads};
use crate::index::sorts::Sorts;
use crate::index::store::{Blob, contained};
use crate::index::table::Difference;
use crate::index::wiring::Wiring;

/// What linking changes outside the linked files.
#[derive(Default)]
struct Differences<'a> {
    mentions: Difference<Posting>,
    unresolved: Difference<Posting>,
    names: Difference<NameRow<'a>>,
}

/// What linking changes in the entry of one file.
struct Linked {
    id: FileId,
    outline: Blob,
    wiring: Blob,
    nodes: u32,
    sorts: Sorts,
    crosses_border: bool,
    has_warnings: bool,
    failed: bool,
}

/// One file's part of the tables and totals.
#[derive(Default)]
struct Share<'a> {
    mentions: Vec<Posting>,
    unresolved: Vec<Posting>,
    names: Vec<NameRow<'a>>,
    edges_by_kind: [u64; EdgeKind::ALL.len()],
}

impl<'a> Share<'a> {
    fn of(id: FileId, facts: &'a Facts, outline: &Outline, wiring: &Wiring) -> Self {
        Self {
            mentions: wiring.mention_rows(id),
            unresolved: wiring.unresolved_rows(id),
            names: outline.name_rows(id, facts),
            edges_by_kind: wiring.edges_by_kind(),
        }
    }

    fn unresolved_sites(&self) -> u64 {
        self.unresolved.iter().map(|row| u64::from(row.value)).sum()
    }
}

struct Pass<'a> {
    update: &'a Update<'a>,
    manifest: &'a Manifest,
    tree: &'a ManifestTree<'a>,
    linker: Linker<'a>,
    differences: Mutex<Differences<'a>>,
    totals: Mutex<Totals>,
}

impl Update<'_> {
    /// Links the edited files and those that read what the edits changed.
    pub(super) fn relink(&self, manifest: &mut Manifest, filed: Filed, edited: &[FileId]) {
        let (old, source) = (&self.old.manifest, &*self.old.source);
        let tree = ManifestTree::new(manifest, source, &self.old.build.languages, filed);
        let (groups, differences, totals) = {
            let pass = Pass {
                update: self,
                manifest,
                tree: &tree,
                linker: Linker::new(&tree),
                differences: Mutex::default(),
                totals: Mutex::new(old.totals.clone()),
            };
            let affected = pass.affected_by(edited);
            let groups = affected
                .par_chunk_by(|a, b| a.0 / GROUP_SIZE == b.0 / GROUP_SIZE)
                .collect::<Vec<_>>()
                .into_par_iter();
            let groups: Vec<_> = groups
                .with_max_len(1)
                .map(|group| pass.link_group(group))
                .collect();
            (groups, pass.differences, pass.totals)
        };

        self.recorder.begin(Phase::Save, 0);
        let Differences {
            mut mentions,
            mut unresolved,
            mut names,
        } = differences.into_inner();
        let (names, (mentions, unresolved)) = rayon::join(
            move || old.names.revised(&mut names, source, self.sink),
            move || {
                (
                    old.mentions.revised(&mut mentions, source, self.sink),
                    old.unresolved.revised(&mut unresolved, source, self.sink),
                )
            },
        );
        (manifest.names, manifest.mentions, manifest.unresolved) = (names, mentions, unresolved);
        manifest.totals = totals.into_inner();
        for (number, reads, linked) in groups {
            // IDs are dense, so a new group follows the last one.
            match manifest.reads.get_mut(number) {
                Some(known) => *known = reads,
                None => manifest.reads.push(reads),
            }
            for linked in linked {
                let file = manifest.files[linked.id.0 as usize]
                    .as_mut()
                    .expect("it was linked");
                (file.outline, file.wiring) = (linked.outline, linked.wiring);
                (file.nodes, file.sorts) = (linked.nodes, linked.sorts);
                file.has_warnings = linked.has_warnings;
                file.crosses_border = linked.crosses_border;
                if linked.failed {
                    file.unread = vec![(1, file.lines)];
                }
            }
        }
    }
}

impl<'a> Pass<'a> {
    /// Sorted, and with the deleted files.
    fn affected_by(&self, edited: &[FileId]) -> Vec<FileId> {
        let mut affected = self
            .update
            .readers_of_changes(self.manifest, &self.linker, edited);
        affected.extend(edited);
        affected.sort_unstable();
        affected.dedup();
        let count = affected
            .iter()
            .filter(|&&id| self.manifest.get(id).is_some())
            .count();
        self.update.recorder.note(|report| report.linked = count);
        self.update.recorder.begin(Phase::Link, count as u64);
        affected
    }

    fn link_group(&self, files: &[FileId]) -> (usize, Reads, Vec<Linked>) {
        let Update { old, sink, .. } = self.update;
        let link = |&id: &FileId| {
            let (linked, reads) = self.link(id).unzip();
            (linked, (id, reads.unwrap_or_default()))
        };
        let (linked, reads): (Vec<_>, Vec<_>) = files.par_iter().with_max_len(4).map(link).unzip();
        let number = (files[0].0 / GROUP_SIZE) as usize;
        let known = old.manifest.reads.get(number);
        (
            number,
            Reads::after(known, &reads, &old.source, *sink),
            linked.into_iter().flatten().collect(),
        )
    }

    /// `None` for a deleted file.
    fn link(&self, id: FileId) -> Option<(Linked, Vec<Key>)> {
        if self.manifest.get(id).is_none() {
            self.account(id, Share::default());
            return None;
        }
        let facts = self.tree.lasting_facts(id);
        let result = contained(|| {
            let mut links = self.linker.link(id);
            (
                Outline::new(facts, &mut links),
                Wiring::new(self.tree, facts, &mut links),
                links.reads,
            )
        });
        let failed = result.is_none();
        let (outline, wiring, reads) = result.unwrap_or_default();
        self.account(id, Share::of(id, facts, &outline, &wiring));
        let Update {
            old,
            sink,
            recorder,
            ..
        } = self.update;
        let known = old.manifest.get(id);
        recorder.advance(1);
        let crosses_border = wiring.edges(id).any(|edge| edge.kind.crosses_border());
        let linked = Linked {
            id,
            nodes: outline.len() as u32,
            sorts: outline.sorts(),
            crosses_border,
            has_warnings: !wiring.warnings.is_empty(),
            failed,
            outline: sink.replace(known.map(|file| &file.outline), outline),
            wiring: sink.replace(known.map(|file| &file.wiring), wiring),
        };
        Some((linked, reads))
    }

    /// Takes the file's old part out of the tables and totals, and puts the new one in.
    fn account(&self, id: FileId, new: Share<'a>) {
        let source = &*self.update.old.source;
        let old = self
            .update
            .old
            .manifest
            .get(id)
            .map_or_else(Share::default, |file| {
                Share::of(
                    id,
                    file.facts.get(source),
                    file.outline.get(source),
                    file.wiring.get(source),
                )
            });
        let mut totals = self.totals.lock();
        for (kind, total) in totals.edges_by_kind.iter_mut().enumerate() {
            *total = *total + new.edges_by_kind[kind] - old.edges_by_kind[kind];
        }
        totals.unresolved = totals.unresolved + new.unresolved_sites() - old.unresolved_sites();
        drop(totals);

        let mentions = Difference::between(old.mentions, new.mentions);
        let unresolved = Difference::between(old.unresolved, new.unresolved);
        let names = Difference::between(old.names, new.names);
        let mut differences = self.differences.lock();
        differences.mentions.extend(mentions);
        differences.unresolved.extend(unresolved);
        differences.names.extend(names);
    }
}

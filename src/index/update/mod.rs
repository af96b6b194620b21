//! From one manifest to the next. A first index is an update of the empty manifest.

mod changes;
mod keys;
mod link;
mod read;
mod tree;

use std::hash::{Hash, Hasher};

use spectackle_resolvers::FileId;

pub(super) use changes::{Changes, Content, Suspect};
pub(super) use read::largest_first;

use super::manifest::{File, Manifest, Skipped};
use super::progress::{Phase, Recorder};
use super::snapshot::State;
use super::store::Sink;
use crate::workspace::Workspace;
use read::Outcome;

pub(super) struct Update<'a> {
    pub workspace: &'a Workspace,
    pub old: &'a State,
    pub sink: Sink<'a>,
    pub recorder: &'a Recorder<'a>,
}

impl Update<'_> {
    /// The manifest after `changes`, or `None` if a closer look shows that they are none.
    pub fn apply(&self, changes: &Changes) -> Option<Manifest> {
        let outcomes = self.read_all(&changes.suspects);
        let is_built = self.old.manifest.generation != 0;
        if is_built
            && changes.gone.is_empty()
            && outcomes
                .iter()
                .all(|outcome| matches!(outcome, Outcome::Same))
        {
            return None;
        }
        let mut manifest = self.old.manifest.clone();
        let edited = self.enter(&mut manifest, changes, outcomes);
        if !edited.is_empty() {
            self.recorder.begin(Phase::Keys, 0);
            let filed = self.refile(&mut manifest, &edited);
            self.relink(&mut manifest, filed, &edited);
        }
        self.sum_up(&mut manifest);
        Some(manifest)
    }

    /// Puts the outcomes in the list of files, and gives the files whose facts changed, sorted.
    fn enter(
        &self,
        manifest: &mut Manifest,
        changes: &Changes,
        outcomes: Vec<Outcome>,
    ) -> Vec<FileId> {
        let old = &self.old.manifest;
        // An ID is not freed and taken in one update, so it means one path throughout.
        let mut free = (0..).map(FileId).filter(|&id| old.get(id).is_none());
        let mut edited = Vec::new();
        let mut unskipped = Vec::new();
        let mut skipped = Vec::new();
        let suspects = changes
            .suspects
            .iter()
            .map(|suspect| suspect.found.path.as_str());
        let gone = changes
            .gone
            .iter()
            .map(|path| (path.as_str(), Outcome::Gone));
        for (path, outcome) in suspects.zip(outcomes).chain(gone) {
            let known = old.find(path).map(|(id, _)| id);
            let file = match outcome {
                Outcome::Same => continue,
                Outcome::Touched(stamp) => {
                    if let Some(file) = known.and_then(|id| manifest.files[id.0 as usize].as_mut())
                    {
                        file.stamp = stamp;
                    }
                    continue;
                }
                Outcome::Parsed(file) => Some(*file),
                Outcome::Skipped(reason, stamp) => {
                    skipped.push(Skipped {
                        path: path.to_owned(),
                        reason,
                        stamp,
                    });
                    None
                }
                Outcome::Gone => None,
            };
            unskipped.extend(old.find_skipped(path).map(|_| path));
            self.recorder.note(|report| {
                report.parsed += usize::from(file.is_some());
                report.removed += usize::from(file.is_none() && known.is_some());
            });
            let Some(id) = known.or_else(|| file.as_ref().and_then(|_| free.next())) else {
                continue;
            };
            if known.is_none() {
                manifest
                    .files
                    .resize_with(manifest.files.len().max(id.0 as usize + 1), || None);
                manifest.order.push(id.0);
            }
            manifest.files[id.0 as usize] = file;
            edited.push(id);
        }
        unskipped.sort_unstable();
        manifest
            .skipped
            .retain(|skipped| unskipped.binary_search(&skipped.path.as_str()).is_err());
        manifest.skipped.extend(skipped);
        manifest.skipped.sort_by(|a, b| a.path.cmp(&b.path));
        let path = |id: &u32| manifest.files[*id as usize].as_ref().map(|file| &file.path);
        let has_new_files = manifest.order.len() > old.order.len();
        manifest.order.retain(|id| path(id).is_some());
        if has_new_files {
            manifest.order.sort_by_key(path);
        }
        edited.sort_unstable();
        edited
    }

    fn sum_up(&self, manifest: &mut Manifest) {
        let sum = |part: fn(&File) -> u64| manifest.files.iter().flatten().map(part).sum();
        manifest.totals.files = manifest.order.len() as u64;
        manifest.totals.bytes = sum(|file| file.size);
        manifest.totals.nodes = sum(|file| file.nodes.into());
        manifest.totals.partial = sum(|file| (!file.unread.is_empty()).into());
        manifest.totals.skipped = manifest.skipped.len() as u64;
        let mut state = xxhash_rust::xxh3::Xxh3Default::new();
        self.old.build.hash.hash(&mut state);
        manifest
            .files_from("")
            .for_each(|(_, file)| (&file.path, file.hash).hash(&mut state));
        manifest
            .skipped
            .iter()
            .for_each(|skipped| (&skipped.path, &skipped.reason).hash(&mut state));
        manifest.generation = state.finish();
    }
}

//! Where blobs live: the cache folder, its SQLite database, and recovery when that is damaged.

mod blob;
mod cache;
mod database;

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};

pub(super) use blob::{Blob, Sink, Source, Stored, stored_as_bitcode};
pub(super) use cache::Cache;
pub(super) use database::Writer;

use crate::error::{Error, Result};

/// One try may meet a retired blob and the next a corrupt one; the third has a new cache.
const TRIES: usize = 3;

/// What a read of a damaged cache unwinds with, so that no caller can mistake it for "none".
struct Damage(Error);

/// Runs `work`, and runs it again on a rebuilt cache if one of its snapshots proves damaged.
///
/// `work` must take its snapshots itself, and finish reading before it writes or prints.
pub fn recovering<T>(mut work: impl FnMut() -> Result<T>) -> Result<T> {
    let mut tries = 0;
    loop {
        tries += 1;
        match panic::catch_unwind(AssertUnwindSafe(&mut work))
            .map_err(<Box<dyn Any + Send>>::downcast::<Damage>)
        {
            Ok(result) => return result,
            Err(Ok(damage)) if tries == TRIES => return Err(damage.0),
            Err(Ok(_)) => {}
            Err(Err(other)) => panic::resume_unwind(other),
        }
    }
}

/// `None` if `work` panics, so that a fault on one file costs that file alone.
pub(super) fn contained<T>(work: impl FnOnce() -> T) -> Option<T> {
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Err(damage) if damage.is::<Damage>() => panic::resume_unwind(damage),
        result => result.ok(),
    }
}

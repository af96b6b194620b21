//! Immutable values that are compressed, checked against a checksum and decoded on first use.

use std::any::Any;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use bitcode::{Decode, Encode};
use spectackle_langspecs::Facts;
use xxhash_rust::xxh3::xxh3_64;

use super::Damage;
use super::database::{Database, Writer};
use crate::error::Error;

pub trait Stored: Any + Send + Sync + Sized {
    fn to_bytes(&self) -> Vec<u8>;
    fn from_bytes(bytes: &[u8]) -> Option<Self>;
}

macro_rules! stored_as_bitcode {
    ($kind:ty) => {
        impl $crate::index::store::Stored for $kind {
            fn to_bytes(&self) -> Vec<u8> {
                bitcode::encode(self)
            }

            fn from_bytes(bytes: &[u8]) -> Option<Self> {
                bitcode::decode(bytes).ok()
            }
        }
    };
}
pub(crate) use stored_as_bitcode;

impl Stored for Facts {
    fn to_bytes(&self) -> Vec<u8> {
        self.encode()
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        Self::decode(bytes)
    }
}

/// A value in the database, in memory, or both. Clones share the decoded value.
#[derive(Clone, Default, Encode, Decode)]
pub struct Blob {
    /// Zero if the value is in memory only.
    row: i64,
    /// Kept beside the reference, so that it also tells a stale row from the right one.
    checksum: u64,
    #[bitcode(skip)]
    value: Arc<OnceLock<Box<dyn Any + Send + Sync>>>,
}

impl Blob {
    pub fn row(&self) -> Option<i64> {
        (self.row != 0).then_some(self.row)
    }

    /// `None` if the value is in memory only.
    pub fn checksum(&self) -> Option<u64> {
        self.row().map(|_| self.checksum)
    }

    pub fn get<T: Stored>(&self, source: &Source) -> &T {
        let value = self.value.get_or_init(|| Box::new(source.load::<T>(self)));
        value
            .downcast_ref()
            .expect("a blob is read as the type that it was written as")
    }

    /// What `look` makes of the value, which is not kept unless it was there already.
    pub fn peek<T: Stored, R>(&self, source: &Source, look: impl FnOnce(&T) -> R) -> R {
        match self.value.get() {
            Some(_) => look(self.get(source)),
            None => look(&source.load(self)),
        }
    }

    /// Hands out the decoded value, to be freed. The blob must be in the database.
    pub fn unload(&mut self) -> impl Send + use<> {
        std::mem::take(&mut self.value)
    }

    /// Shares what `other` has decoded, if it is the same value.
    pub fn share(&mut self, other: &Self) {
        if (self.row, self.checksum) == (other.row, other.checksum) {
            self.value = other.value.clone();
        }
    }

    fn holding<T: Stored>(self, value: T) -> Self {
        self.value.get_or_init(|| Box::new(value));
        self
    }
}

/// Where the blobs of one manifest are read from.
#[derive(Default)]
pub struct Source {
    /// The database and the manifest's revision in it.
    origin: Option<(Arc<Database>, i64)>,
    spoiled: AtomicBool,
}

impl Source {
    pub fn new(database: Arc<Database>, revision: i64) -> Self {
        Self {
            origin: Some((database, revision)),
            spoiled: AtomicBool::new(false),
        }
    }

    pub fn database(&self) -> Option<&Arc<Database>> {
        self.origin.as_ref().map(|(database, _)| database)
    }

    /// Whether no other update has been saved to `database` since this one.
    pub fn is_head_of(&self, database: &Arc<Database>) -> bool {
        self.origin.as_ref().is_some_and(|(own, revision)| {
            Arc::ptr_eq(own, database) && database.revision().ok() == Some(*revision)
        })
    }

    pub fn is_spoiled(&self) -> bool {
        self.spoiled.load(Ordering::Relaxed)
            || self.database().is_some_and(|own| own.is_condemned())
    }

    fn load<T: Stored>(&self, blob: &Blob) -> T {
        let (database, revision) = self
            .origin
            .as_ref()
            .expect("a blob that is not in memory has a database");
        if let Some(value) = database
            .read(blob.row)
            .ok()
            .and_then(|packed| unpack(&packed, blob.checksum))
        {
            return value;
        }
        self.spoiled.store(true, Ordering::Relaxed);
        // A snapshot may have outlived its retired blobs, which is no fault of the database.
        if !database.revision().is_ok_and(|head| head != *revision) {
            database.condemn();
        }
        let error = Error::refusal(
            "CACHE",
            "the cache keeps getting damaged",
            "check the disk, or name another folder with --cache-dir",
        );
        std::panic::resume_unwind(Box::new(Damage(error.about(database.path().display()))))
    }
}

/// Where an update puts its blobs.
#[derive(Clone, Copy)]
pub struct Sink<'a> {
    /// Without one, values stay in memory.
    pub writer: Option<&'a Writer>,
    /// Whether saved values stay in memory too.
    pub keep: bool,
}

impl Sink<'_> {
    pub fn put<T: Stored>(self, value: T) -> Blob {
        self.replace(None, value)
    }

    /// Like [`Self::put`], but gives back `old` if it holds the same value.
    pub fn replace<T: Stored>(self, old: Option<&Blob>, value: T) -> Blob {
        let Some(writer) = self.writer else {
            return Blob::default().holding(value);
        };
        let (packed, checksum) = pack(&value);
        if let Some(old) = old.filter(|old| old.checksum == checksum) {
            return old.clone();
        }
        let blob = Blob {
            row: writer.insert(&packed),
            checksum,
            value: Arc::default(),
        };
        if self.keep { blob.holding(value) } else { blob }
    }
}

/// The compressed bytes and their checksum.
pub(super) fn pack(value: &impl Stored) -> (Vec<u8>, u64) {
    let packed = lz4_flex::block::compress_prepend_size(&value.to_bytes());
    let checksum = xxh3_64(&packed);
    (packed, checksum)
}

pub(super) fn unpack<T: Stored>(packed: &[u8], checksum: u64) -> Option<T> {
    if xxh3_64(packed) != checksum {
        return None;
    }
    T::from_bytes(&lz4_flex::block::decompress_size_prepended(packed).ok()?)
}

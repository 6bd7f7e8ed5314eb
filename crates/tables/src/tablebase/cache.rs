//! The bounded cache of unpacked blocks and derived rows, shared by all threads.

use std::sync::PoisonError;

use crossbeam_utils::sync::ShardedLock;
use quick_cache::{Weighter, unsync};
use rustc_hash::FxBuildHasher;

use crate::index::Run;
use crate::table::{DistanceBlock, TableError};

/// What the cache and the allocator keep for each item, besides its contents.
const OVERHEAD_BYTES: usize = 128;

/// Something that the cache holds, each kind under numbers of its own.
pub trait Cached {
    /// Tells the kinds apart in a key.
    const KIND: u8;

    fn wrap(self) -> Item;
    fn unwrap(item: &Item) -> Option<&Self>;
}

macro_rules! items {
    ($($number:literal: $variant:ident($type:ty),)*) => {
        /// All kinds share one cache, so that the memory goes to whichever is in use.
        pub enum Item {
            $($variant($type),)*
        }

        $(impl Cached for $type {
            const KIND: u8 = $number;

            fn wrap(self) -> Item {
                Item::$variant(self)
            }

            #[inline(always)]
            fn unwrap(item: &Item) -> Option<&Self> {
                if let Item::$variant(inner) = item { Some(inner) } else { None }
            }
        })*
    };
}

items! {
    0: Values(Box<[u8]>),
    1: Distances(Box<DistanceBlock>),
    2: Checkpoints(Box<[u64]>),
    3: Rows(Run),
}

/// The table's place and the item's kind, then the item's number.
type Key = (u32, u64);

#[derive(Clone)]
struct ByMemory;

impl Weighter<Key, Item> for ByMemory {
    fn weight(&self, _key: &Key, item: &Item) -> u64 {
        let contents = match item {
            Item::Values(packed) => packed.len(),
            Item::Distances(block) => block.bytes(),
            Item::Checkpoints(checkpoints) => size_of_val(&**checkpoints),
            Item::Rows(run) => run.bytes(),
        };
        (contents + OVERHEAD_BYTES) as u64
    }
}

/// Holds at most a given number of bytes.
///
/// The lock is sharded by thread and items are read in place, so readers share no counter, however
/// much they want the same block. With a lock for each key, two threads were no faster than one.
pub struct Cache(ShardedLock<unsync::Cache<Key, Item, ByMemory, FxBuildHasher>>);

impl Cache {
    pub fn new(bytes: usize) -> Self {
        Self(ShardedLock::new(unsync::Cache::with(bytes as u64, ByMemory, FxBuildHasher, Default::default())))
    }

    /// The bytes held now.
    pub fn bytes(&self) -> u64 {
        self.0.read().unwrap_or_else(PoisonError::into_inner).weight()
    }

    /// Reads an item of the table at `place`, making it first if it is not held. `read` must be brief, and
    /// must not use the cache. `make` runs under no lock, so two threads may both make an item.
    #[inline(always)]
    pub fn read<T: Cached, R>(
        &self,
        place: u32,
        number: u64,
        make: impl FnOnce() -> Result<T, TableError>,
        read: impl Fn(&T) -> R,
    ) -> Result<R, TableError> {
        let key = (place << 8 | u32::from(T::KIND), number);
        if let Some(item) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&key).and_then(T::unwrap) {
            return Ok(read(item));
        }
        let item = make()?;
        let found = read(&item);
        self.admit(key, item.wrap());
        Ok(found)
    }

    #[cold]
    fn admit(&self, key: Key, item: Item) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(key, item);
    }
}

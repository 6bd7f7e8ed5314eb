//! The bounded cache of unpacked blocks and derived rows, shared by all threads.

use std::sync::Arc;

use quick_cache::sync::{Cache as Shards, DefaultLifecycle};
use quick_cache::{OptionsBuilder, Weighter};
use rustc_hash::FxBuildHasher;

use crate::index::Run;
use crate::table::{DistanceBlock, TableError};

/// What the cache and the allocator keep for each item, besides its contents.
const OVERHEAD_BYTES: usize = 128;
/// Threads rarely meet on a shard's lock when there are this many shards.
const MOST_SHARDS: usize = 64;
/// A shard keeps nothing that is larger than itself, so a small cache has few of them.
const LEAST_SHARD_BYTES: usize = 1 << 20;

/// Something that the cache holds, each kind under numbers of its own.
pub trait Cached: Clone {
    /// Tells the kinds apart in a key.
    const KIND: u8;

    fn wrap(self) -> Item;
    fn unwrap(item: Item) -> Option<Self>;
}

macro_rules! items {
    ($($number:literal: $variant:ident($type:ty),)*) => {
        /// All kinds share one cache, so that the memory goes to whichever is in use.
        #[derive(Clone)]
        pub enum Item {
            $($variant($type),)*
        }

        $(impl Cached for $type {
            const KIND: u8 = $number;

            fn wrap(self) -> Item {
                Item::$variant(self)
            }

            #[inline(always)]
            fn unwrap(item: Item) -> Option<Self> {
                if let Item::$variant(inner) = item { Some(inner) } else { None }
            }
        })*
    };
}

items! {
    0: Values(Arc<[u8]>),
    1: Distances(Arc<DistanceBlock>),
    2: Checkpoints(Arc<[u64]>),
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
pub struct Cache(Shards<Key, Item, ByMemory, FxBuildHasher>);

impl Cache {
    pub fn new(bytes: usize) -> Self {
        let shards = 1 << (bytes / LEAST_SHARD_BYTES).clamp(1, MOST_SHARDS).ilog2();
        let options = OptionsBuilder::new()
            .shards(shards)
            .weight_capacity(bytes as u64)
            .estimated_items_capacity((bytes / 4096).clamp(1, 1 << 20))
            .build()
            .expect("both capacities are given");
        Self(Shards::with_options(options, ByMemory, FxBuildHasher, DefaultLifecycle::default()))
    }

    /// The bytes held now.
    pub fn bytes(&self) -> u64 {
        self.0.weight()
    }

    /// An item of the table at `place`, which is made if it is not held. No lock is held meanwhile, so
    /// two threads may both make it.
    #[inline(always)]
    pub fn fetch<T: Cached>(
        &self,
        place: u32,
        number: u64,
        make: impl FnOnce() -> Result<T, TableError>,
    ) -> Result<T, TableError> {
        let key = (place << 8 | u32::from(T::KIND), number);
        match self.0.get(&key).and_then(T::unwrap) {
            Some(item) => Ok(item),
            None => self.admit(key, make),
        }
    }

    #[cold]
    #[inline(never)]
    fn admit<T: Cached>(&self, key: Key, make: impl FnOnce() -> Result<T, TableError>) -> Result<T, TableError> {
        let item = make()?;
        self.0.insert(key, item.clone().wrap());
        Ok(item)
    }
}

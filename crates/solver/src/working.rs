//! A slice while it is being solved.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::BuildError;
use super::cell::{Cell, Cells};
use super::chunks::{CHUNK, PAGE, chunks, first_pass_length, scan_page};
use super::first_pass::FirstPass;
use super::observer::Observer;
use super::slab::{SharedSlab, slab};
use fanorona_bulk::SliceIndex;
use fanorona_rules::{Kernel, Outcome, Value};

/// How many pages ahead a scan prefetches.
const PAGES_AHEAD: usize = 8;

/// For each page, the low byte of the last distance that was set in it. A scan for one distance skips the other pages.
pub struct Stamps(SharedSlab);

impl Stamps {
    /// Notes that an entry was given a distance, if it `was`. There is no branch.
    #[inline(always)]
    pub fn set_if(&self, was: bool, entry: u64, distance: u16) {
        let unused = AtomicU8::new(0);
        select_unpredictable(was, &self.0[entry as usize / PAGE], &unused).store(distance as u8, Relaxed);
    }
}

/// The cells of one slice.
pub struct WorkingSlice<K: Kernel> {
    pub index: SliceIndex<K>,
    pub cells: Cells,
    pub stamps: Stamps,
    /// The distances of the archived cells, sorted by entry once the slice is solved.
    pub archive: Vec<(u64, u16)>,
    /// How many entries each kind of cell had after the first pass.
    census: [u64; 256],
    /// How many entries are open.
    pub open: u64,
}

impl<K: Kernel> WorkingSlice<K> {
    /// The working slice after its first pass, for which each thread makes its own `pass`.
    pub fn new<P: FirstPass<K>>(
        index: SliceIndex<K>,
        pass: impl Fn() -> P + Sync + Send,
        observer: &Observer<'_>,
    ) -> Result<Self, BuildError> {
        let mut cells = slab(index.entries().next_multiple_of(PAGE as u64))?;
        let (mut unfilled, beyond) = cells.split_at_mut(index.entries() as usize);
        beyond.fill(Cell::VOID.0);
        let census = [const { AtomicU64::new(0) }; 256];
        let length = first_pass_length(unfilled.len()) as u64;
        // A job is made of whole rows, if they must not be divided.
        let jobs = std::iter::from_fn(|| {
            let first = index.entries() - unfilled.len() as u64;
            let last = (first + length).min(index.entries()).checked_sub(1).filter(|&last| last >= first)?;
            let end = if P::WHOLE_ROWS { index.span(index.row_of(last)).end } else { last + 1 };
            Some((first, unfilled.split_off_mut(..(end - first) as usize)?))
        });
        // Neighbouring jobs read the same memory, so the threads take jobs in order, and do not split the range in
        // halves.
        jobs.par_bridge().try_for_each_init(pass, |pass, (first, cells)| {
            pass.fill(&index, first, cells);
            let mut counts = [0u32; 256];
            cells.iter().for_each(|&cell| counts[usize::from(cell)] += 1);
            for (total, count) in census.iter().zip(counts).filter(|(_, count)| *count > 0) {
                total.fetch_add(count.into(), Relaxed);
            }
            observer.advance(cells.len() as u64)
        })?;
        let census = census.map(AtomicU64::into_inner);
        let open = census[..=usize::from(Cell::SAFE.0)].iter().sum();
        let stamps = Stamps(slab(index.entries().div_ceil(PAGE as u64))?.into());
        Ok(Self { index, cells: Cells::new(cells), stamps, archive: Vec::new(), census, open })
    }

    /// How many entries had one of these cells after the first pass.
    pub fn counted(&self, cells: &[Cell]) -> u64 {
        cells.iter().map(|cell| self.census[usize::from(cell.0)]).sum()
    }

    /// The ranges of entries of the parallel jobs.
    pub fn chunks(&self) -> impl IndexedParallelIterator<Item = Range<u64>> + use<K> {
        chunks(self.index.entries() as usize)
    }

    #[inline(always)]
    pub fn cell(&self, entry: u64) -> Cell {
        self.cells.get(entry)
    }

    /// Decides a cell of a page that no other thread writes.
    #[inline(always)]
    pub fn decide(&self, entry: u64, cell: Cell, distance: u16) {
        self.cells.set(entry, cell);
        self.stamps.set_if(true, entry, distance);
    }

    /// Moves a distance of [`Cell::DEEP`] or more from its cells to the archive, which frees their code for a later
    /// distance.
    pub fn put_away(&mut self, distance: u16) {
        let (won, lost) = (Cell::win(distance), Cell::loss(distance));
        let found = self.chunks().flat_map_iter(|chunk| {
            let mut entries = Vec::new();
            self.select(chunk, Some(distance), |cell| (cell == won) | (cell == lost), &mut entries);
            entries
        });
        for entry in found.collect::<Vec<u64>>() {
            self.cells.set(entry, self.cell(entry).archived());
            self.archive.push((entry, distance));
        }
    }

    /// Lists the entries of a chunk whose cells are `wanted`. With a `distance`, only pages that may hold
    /// it are read.
    #[inline(always)]
    pub fn select(
        &self,
        chunk: Range<u64>,
        distance: Option<u16>,
        wanted: impl Fn(Cell) -> bool,
        found: &mut Vec<u64>,
    ) {
        found.clear();
        let (mut pages, mut count) = ([0; CHUNK / PAGE], 0);
        for (first, stamp) in chunk.clone().step_by(PAGE).zip(&self.stamps.0[chunk.start as usize / PAGE..]) {
            pages[count % pages.len()] = first;
            // A page that holds this distance may have been stamped with the next one since.
            count += usize::from(distance.is_none_or(|distance| stamp.load(Relaxed).wrapping_sub(distance as u8) <= 1));
        }
        let (pages, kernel) = (&pages[..count], self.index.rows().grid().kernel);
        for (at, &first) in pages.iter().enumerate() {
            kernel.prefetch(self.cells.word(pages[(at + PAGES_AHEAD).min(count - 1)]));
            scan_page(
                first,
                &self.cells.page(first),
                #[inline(always)]
                |cell| wanted(Cell(cell)),
                found,
            );
        }
    }

    /// An entry's result, once the slice is solved.
    #[inline(always)]
    pub fn outcome(&self, entry: u64) -> Outcome {
        let cell = self.cell(entry);
        let distance = match cell.distance() {
            Cell::ARCHIVED => self.archive[self.archive.partition_point(|&(other, _)| other < entry)].1,
            distance => distance,
        };
        match cell.value() {
            Value::Loss => Outcome::Loss(distance),
            Value::Draw => Outcome::Draw,
            Value::Win => Outcome::Win(distance),
        }
    }
}

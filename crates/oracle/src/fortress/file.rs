//! The bytes of a stored fortress. docs/prover.md gives the format.

use std::io::{self, Read, Write};

use fanorona_rules::{Bits, Board, Kernel, Rules, Slice, SliceSet, Stones};

use super::walls::{EntrySet, Fortress};

/// The extension of a fortress's file.
pub const FORTRESS_EXTENSION: &str = "fortress";
const MAGIC: &[u8; 8] = b"FANOFORT";
const VERSION: u16 = 1;
/// zstd's level. A fortress is saved after each round, so speed matters more than size.
const LEVEL: i32 = 3;

/// Why a file is not taken as a fortress. The message follows the file's name.
#[derive(Debug, thiserror::Error)]
pub enum FortressFault {
    /// It is some other file.
    #[error("is not a fortress")]
    Foreign,
    /// A later release wrote it.
    #[error("is a fortress of version {0}, which this program cannot read")]
    Version(u16),
    /// Its checksum or its contents are wrong.
    #[error("is damaged")]
    Damaged,
    /// It does not fit the memory.
    #[error("needs more --memory")]
    TooLarge,
}

impl From<io::Error> for FortressFault {
    fn from(_: io::Error) -> Self {
        Self::Damaged
    }
}

/// A file whose checksum is right, and whose positions have not been read yet.
pub struct FortressFile<'a> {
    game: [u8; 3],
    pub attackers: u32,
    /// The tables in which its lines may end.
    slices: Vec<Slice>,
    frame: &'a [u8],
}

impl<'a> FortressFile<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, FortressFault> {
        let mut rest = bytes.strip_prefix(MAGIC).ok_or(FortressFault::Foreign)?;
        let version = u16::from_le_bytes(take(&mut rest)?);
        if version != VERSION {
            return Err(FortressFault::Version(version));
        }
        let (mut rest, sum) = rest.split_last_chunk().ok_or(FortressFault::Damaged)?;
        check(crc32fast::hash(&bytes[..bytes.len() - sum.len()]) == u32::from_le_bytes(*sum))?;
        let (game, [attackers], count) = (take(&mut rest)?, take(&mut rest)?, u16::from_le_bytes(take(&mut rest)?));
        let slices = (0..count).map(|_| {
            let [mover, opponent] = take(&mut rest)?;
            Slice::new(mover.into(), opponent.into()).ok_or(FortressFault::Damaged)
        });
        let slices = slices.collect::<Result<_, _>>()?;
        check((1..=Slice::MAX_COUNT).contains(&attackers.into()))?;
        Ok(Self { game, attackers: attackers.into(), slices, frame: rest })
    }

    /// Whether it is of this game, and rests on no tables but these.
    pub fn fits(&self, board: Board, rules: Rules, horizon: &SliceSet) -> bool {
        self.game == game_bytes(board, rules) && self.slices.iter().all(|&slice| horizon.contains(slice))
    }

    /// Puts its positions into an empty fortress of its game, which may take so many bytes.
    pub fn read_into<K: Kernel>(&self, fortress: &mut Fortress<K>, memory: usize) -> Result<(), FortressFault> {
        let (grid, mut body) = (fortress.grid, io::BufReader::new(zstd::Decoder::with_buffer(self.frame)?));
        let read_set = |body: &mut dyn Read| {
            let set = u128::from_le_bytes(take(body)?);
            check(set != 0 && set & !grid.all().wide() == 0 && set.count() <= grid.board().stones_per_side())?;
            Ok::<_, FortressFault>(K::Set::narrow(set))
        };
        let has_room =
            |fortress: &Fortress<K>| (fortress.bytes() <= memory).then_some(()).ok_or(FortressFault::TooLarge);
        for _ in 0..u64::from_le_bytes(take(&mut body)?) {
            let formation = read_set(&mut body)?;
            check(grid.symmetries().is_least(formation) && fortress.place(formation).is_none())?;
            let place = fortress.add_row(formation).ok_or(FortressFault::Damaged)?;
            let words = fortress.rows[place].held.words().map(|_| take(&mut body).map(u64::from_le_bytes));
            fortress.rows[place].held = EntrySet::from_words(words.collect::<io::Result<_>>()?);
            has_room(fortress)?;
        }
        for _ in 0..u64::from_le_bytes(take(&mut body)?) {
            let stones = Stones { mover: read_set(&mut body)?, opponent: read_set(&mut body)? };
            check(stones.mover.count() == fortress.attackers && fortress.approaches.insert(stones))?;
            has_room(fortress)?;
        }
        check(body.read(&mut [0])? == 0)
    }
}

/// The file of a fortress that was made over these tables.
pub fn bytes_of<K: Kernel>(fortress: &Fortress<K>, horizon: &SliceSet) -> io::Result<Vec<u8>> {
    let (board, mut approaches) = (fortress.grid.board(), Vec::from_iter(&fortress.approaches));
    approaches.sort_unstable_by_key(|stones| (stones.opponent, stones.mover));
    let formations = fortress.rows.iter().map(|row| row.formation).chain(approaches.iter().map(|it| it.opponent));
    let largest = formations.filter_map(|formation| Slice::new(fortress.attackers, formation.count())).max();
    let slices = Vec::from_iter(largest.iter().flat_map(|it| it.reachable(board)).filter(|&it| horizon.contains(it)));

    let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes(), &game_bytes(board, fortress.grid.rules)].concat();
    bytes.push(fortress.attackers as u8);
    bytes.extend((slices.len() as u16).to_le_bytes());
    bytes.extend(slices.iter().flat_map(|slice| [slice.mover() as u8, slice.opponent() as u8]));
    let mut body = io::BufWriter::new(zstd::Encoder::new(bytes, LEVEL)?);
    body.write_all(&(fortress.rows.len() as u64).to_le_bytes())?;
    for row in &fortress.rows {
        body.write_all(&row.formation.wide().to_le_bytes())?;
        row.held.words().try_for_each(|word| body.write_all(&word.to_le_bytes()))?;
    }
    body.write_all(&(approaches.len() as u64).to_le_bytes())?;
    for set in approaches.into_iter().flat_map(|stones| [stones.mover, stones.opponent]) {
        body.write_all(&set.wide().to_le_bytes())?;
    }
    let mut bytes = body.into_inner()?.finish()?;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

fn game_bytes(board: Board, rules: Rules) -> [u8; 3] {
    [board.columns() as u8, board.rows() as u8, rules as u8]
}

fn take<const N: usize>(from: &mut (impl Read + ?Sized)) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    from.read_exact(&mut bytes).map(|()| bytes)
}

fn check(is_right: bool) -> Result<(), FortressFault> {
    is_right.then_some(()).ok_or(FortressFault::Damaged)
}

//! A certificate's bytes.

use std::fs;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use bincode::config::{self, Configuration, Fixint, Limit, LittleEndian};
use bincode::{Decode, Encode};

use super::{Claim, Fault, Statement};
use fanorona_rules::{Bits, Board, Color, Position, Rules, Slice, Stones};

pub const EXTENSION: &str = "proof";
const MAGIC: &[u8; 8] = b"FANOPROF";
const VERSION: u16 = 1;
/// The magic, the version and the length.
const PREAMBLE: usize = 18;
const HEADERS: Configuration<LittleEndian, Fixint, Limit<4096>> = config::legacy().with_limit();

/// Strategies for one board and rule set.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Certificate {
    pub board: Board,
    pub rules: Rules,
    pub parts: Vec<Part>,
}

/// A strategy that proves a claim about its root, if the statements that it cites hold.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Part {
    pub root: Position,
    pub claim: Claim,
    /// Whether someone asked for this root, or it is only a step on the way.
    pub asked: bool,
    /// The strategy ends at any position that one of these slices reaches.
    pub slices: Vec<Slice>,
    /// It also ends at these.
    pub cites: Vec<Statement>,
    /// How many other positions it passes through.
    pub positions: u64,
    /// The prover's choices in a zstd frame.
    pub stream: Vec<u8>,
}

#[derive(Encode, Decode)]
struct FileHeader {
    size: (u8, u8),
    rules: String,
    parts: u32,
}

#[derive(Encode, Decode)]
struct PartHeader {
    root: Stored,
    black_moves: bool,
    asked: bool,
    slices: Vec<(u8, u8)>,
    positions: u64,
    cites: u32,
    stream: u64,
}

/// A statement: the mover's stones, the opponent's, and the claim.
type Stored = (u128, u128, u8);

impl Certificate {
    pub fn read(path: &Path) -> Result<Self, Fault> {
        let (mut file, mut bytes) = (fs::File::open(path).map_err(Fault::Read)?, Vec::new());
        // Something else may be endless, so its first bytes must show that it is worth reading.
        file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes).map_err(Fault::Read)?;
        if bytes == MAGIC {
            file.read_to_end(&mut bytes).map_err(Fault::Read)?;
        }
        Self::from_bytes(&bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Fault> {
        let mut rest = bytes.strip_prefix(MAGIC).ok_or(Fault::Foreign)?;
        let (version, length): (u16, u64) = take(&mut rest).map_err(|_| Fault::damaged("it ends in its header"))?;
        if version > VERSION {
            return Err(Fault::Newer(version));
        } else if (bytes.len() as u64) < length {
            return Err(Fault::Cut(bytes.len() as u64, length));
        }
        let is_sum = |(_, sum): &(&[u8], &[u8; 4])| crc32fast::hash(&bytes[..bytes.len() - 4]).to_le_bytes() == **sum;
        let (mut rest, _) = rest.split_last_chunk().filter(is_sum).ok_or(Fault::damaged("its checksum is wrong"))?;
        let FileHeader { size: (columns, rows), rules, parts } = take(&mut rest)?;
        let board = Board::new(columns.into(), rows.into()).map_err(Fault::damaged)?;
        let rules = rules.parse().map_err(Fault::damaged)?;
        let parts = (0..parts).map(|_| Part::take(board, &mut rest)).collect::<Result<_, _>>()?;
        if rest.is_empty() { Ok(Self { board, rules, parts }) } else { Err(Fault::damaged("bytes follow its parts")) }
    }

    /// The file that holds some parts.
    pub fn bytes_of(board: Board, rules: Rules, parts: &[&Part]) -> Vec<u8> {
        let (size, mut body) = ((board.columns() as u8, board.rows() as u8), Vec::new());
        put(&mut body, FileHeader { size, rules: rules.to_string(), parts: parts.len() as u32 });
        parts.iter().for_each(|part| part.put(&mut body));
        let mut bytes = MAGIC.to_vec();
        put(&mut bytes, (VERSION, (PREAMBLE + body.len() + 4) as u64));
        bytes.append(&mut body);
        let sum = crc32fast::hash(&bytes);
        put(&mut bytes, sum);
        bytes
    }
}

impl Part {
    /// About the bytes that it takes in a file.
    pub fn size(&self) -> usize {
        70 + 33 * self.cites.len() + self.stream.len()
    }

    /// The prover's choices, in order.
    pub(super) fn choices(&self) -> Result<Choices<'_>, Fault> {
        Ok(Choices(BufReader::new(zstd::Decoder::with_buffer(&self.stream[..]).map_err(Fault::damaged)?)))
    }

    fn take(board: Board, rest: &mut &[u8]) -> Result<Self, Fault> {
        let PartHeader { root, black_moves, asked, slices, positions, cites, stream } = take(rest)?;
        let Statement { stones, claim } = statement(board, root)?;
        let slice = |(mover, opponent): (u8, u8)| Slice::new(mover.into(), opponent.into()).filter(|it| it.fits(board));
        let slices =
            slices.into_iter().map(slice).collect::<Option<_>>().ok_or(Fault::damaged("a slice is impossible"))?;
        let cites = (0..cites).map(|_| statement(board, take(rest)?)).collect::<Result<_, _>>()?;
        let stream = usize::try_from(stream).ok().and_then(|length| rest.split_off(..length));
        let stream = stream.ok_or(Fault::damaged("a part runs past its end"))?.to_vec();
        let root = Position::from_stones(board, stones, if black_moves { Color::Black } else { Color::White });
        Ok(Self { root, claim, asked, slices, cites, positions, stream })
    }

    fn put(&self, bytes: &mut Vec<u8>) {
        let stored = |stones: Stones<u128>, claim: Claim| -> Stored { (stones.mover, stones.opponent, claim as u8) };
        let header = PartHeader {
            root: stored(self.root.stones(), self.claim),
            black_moves: self.root.side_to_move() == Color::Black,
            asked: self.asked,
            slices: self.slices.iter().map(|slice| (slice.mover() as u8, slice.opponent() as u8)).collect(),
            positions: self.positions,
            cites: self.cites.len() as u32,
            stream: self.stream.len() as u64,
        };
        put(bytes, header);
        self.cites.iter().for_each(|cite| put(bytes, stored(cite.stones, cite.claim)));
        bytes.extend(&self.stream);
    }
}

/// A part's stream, unpacked as it is read.
pub(super) struct Choices<'a>(BufReader<zstd::Decoder<'static, &'a [u8]>>);

impl Choices<'_> {
    /// `None` at the end.
    pub fn next(&mut self) -> Result<Option<u32>, Fault> {
        if io::BufRead::fill_buf(&mut self.0).map_err(Fault::damaged)?.is_empty() {
            return Ok(None);
        }
        bincode::decode_from_std_read(&mut self.0, config::standard()).map(Some).map_err(Fault::damaged)
    }
}

/// Adds a choice to a stream that is not yet packed.
pub fn encode_choice(stream: &mut Vec<u8>, choice: u32) {
    bincode::encode_into_std_write(choice, stream, config::standard()).expect("a vector takes any bytes");
}

/// The certificates that lie directly in a folder, in order.
pub fn certificates_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<PathBuf>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
    paths.sort();
    Ok(paths)
}

fn statement(board: Board, (mover, opponent, claim): Stored) -> Result<Statement, Fault> {
    let fits = |set: u128| set >> board.size() == 0 && set.count() <= board.stones_per_side();
    let is_position = fits(mover) && fits(opponent) && mover & opponent == 0 && mover | opponent != 0;
    match Claim::ALL.get(usize::from(claim)) {
        Some(&claim) if is_position => Ok(Statement { stones: Stones { mover, opponent }, claim }),
        _ => Err(Fault::damaged("a position or a claim is impossible")),
    }
}

fn take<T: Decode<()>>(rest: &mut &[u8]) -> Result<T, Fault> {
    bincode::decode_from_std_read(rest, HEADERS).map_err(Fault::damaged)
}

fn put(bytes: &mut Vec<u8>, item: impl Encode) {
    bincode::encode_into_std_write(item, bytes, HEADERS).expect("a vector takes any bytes");
}

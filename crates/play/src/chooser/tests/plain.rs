//! A small board's endings solved by plain iteration, with the game's repetitions and limit, and without the tables.

use std::sync::LazyLock;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::{Game, Status};
use fanorona_rules::{Board, Color, Position, Rules, Stones, Value, Variant};

pub const STONES: u32 = 4;
const NEVER: u32 = u32::MAX / 2;

pub fn variant() -> Variant {
    Variant::plain(Board::new(5, 3).unwrap(), Rules::Standard)
}

/// Every position of up to `STONES` stones, the smaller first, with its successors and whether a capture leads to them.
pub struct Graph {
    pub positions: Vec<Position>,
    numbers: FxHashMap<Position, usize>,
    successors: Vec<(bool, Vec<usize>)>,
}

pub static GRAPH: LazyLock<Graph> = LazyLock::new(|| {
    let board = variant().board;
    let sets: Vec<u128> = (0..1 << board.size()).filter(|set: &u128| set.count_ones() < STONES).collect();
    let mut positions = Vec::new();
    for (&mover, &opponent) in sets.iter().flat_map(|mover| sets[1..].iter().map(move |opponent| (mover, opponent))) {
        if mover & opponent == 0 && (mover | opponent).count_ones() <= STONES {
            let sides = [Color::White, Color::Black];
            positions.extend(sides.map(|side| Position::from_stones(board, Stones { mover, opponent }, side)));
        }
    }
    positions.sort_by_key(|position| position.count(Color::White) + position.count(Color::Black));
    let numbers: FxHashMap<Position, usize> = positions.iter().copied().zip(0..).collect();
    let successors = positions.iter().map(|position| {
        let turns = variant().turns(position);
        (turns.iter().any(|turn| turn.is_capture()), turns.iter().map(|turn| numbers[&turn.after()]).collect())
    });
    Graph { successors: successors.collect(), positions, numbers }
});

/// For each position, the turns that one colour needs to reach a capture that keeps the win, or the end.
pub struct Needs(Vec<u32>);

impl Needs {
    /// A position that has stood twice is a draw, unless it is the present one.
    pub fn new(attacker: Color, game: &Game) -> Self {
        let (history, limit) = (game.so_far().since_capture().to_vec(), game.limit().unwrap_or(NEVER - 1));
        let twice = history.iter().filter(|&position| history.iter().filter(|&other| other == position).count() > 1);
        let mut open = vec![true; GRAPH.positions.len()];
        twice.for_each(|position| open[GRAPH.numbers[position]] = false);
        let (mut needs, mut has_changed) = (vec![NEVER; open.len()], true);
        while std::mem::take(&mut has_changed) {
            for (at, (captures, successors)) in GRAPH.successors.iter().enumerate().filter(|(at, _)| open[*at]) {
                let costs = successors.iter().map(|&next| match captures {
                    true if needs[next] <= limit => 1,
                    true => NEVER,
                    false => NEVER.min(needs[next] + 1),
                });
                let attacks = GRAPH.positions[at].side_to_move() == attacker;
                let need = if attacks { costs.min().unwrap_or(NEVER) } else { costs.max().unwrap_or(0) };
                has_changed |= need < std::mem::replace(&mut needs[at], need);
            }
        }
        Self(needs)
    }

    pub fn of(&self, position: &Position) -> Option<u32> {
        Some(self.0[GRAPH.numbers[position]]).filter(|&need| need < NEVER)
    }
}

/// What a game is worth to a player.
pub fn value(game: &Game, player: Color) -> Value {
    let wins = |color: Color| match game.status() {
        Status::Ongoing => {
            Needs::new(color, game).of(&game.position()).is_some_and(|need| need <= game.quiet_left().unwrap_or(NEVER))
        }
        status => status == Status::Won(color),
    };
    [(player, Value::Win), (!player, Value::Loss)]
        .into_iter()
        .find(|&(color, _)| wins(color))
        .map_or(Value::Draw, |it| it.1)
}

/// A game that has twice gone round circles of four turns, each time stopping just before the better position.
pub fn shuffled(first: Position, plain: &Needs, rng: &mut Rng) -> Game {
    let mut game = Game::from_position(variant(), first);
    for round in 0..rng.usize(1..4) {
        let (seen, now) = (game.positions(), game.position());
        let next = |position: Position| {
            let (captures, successors) = &GRAPH.successors[GRAPH.numbers[&position]];
            successors.iter().filter(move |_| !captures).map(|&next| GRAPH.positions[next])
        };
        let new = |position: Position| next(position).filter(|next| !seen.contains(next));
        let mut routes = Vec::new();
        for a in if round == 0 { vec![now] } else { new(now).collect() } {
            for (b, c) in new(a).flat_map(|b| new(b).map(move |c| (b, c))) {
                let closes = |d: &Position| next(*d).any(|back| back == a) && plain.of(d) > plain.of(&a);
                routes.extend(new(c).filter(closes).map(|d| [a, b, c, d, a, b, c, d]));
            }
        }
        for after in rng.choice(routes).into_iter().flatten().skip(usize::from(round == 0)) {
            game.push(game.turns().into_iter().find(|turn| turn.after() == after).unwrap());
        }
    }
    // A step or two more put the circles further down the way.
    for _ in 0..rng.usize(0..3) {
        let (seen, mut turns) = (game.positions(), game.turns());
        turns.retain(|turn| !turn.is_capture() && !seen.contains(&turn.after()) && plain.of(&turn.after()) > Some(1));
        rng.choice(turns).into_iter().for_each(|turn| game.push(turn));
    }
    game
}

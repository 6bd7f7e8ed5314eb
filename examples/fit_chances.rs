//! Fits the weights by which a score becomes the chances of a win, a draw and a loss, and prints them.
//!
//!     cargo run --release --example fit_chances FEW_TABLES MORE_TABLES GAMES
//!
//! The samples are turns from fresh games of sivy, estimated over the few tables with no book. Their values come from the
//! book and from more tables. The first folder must have no `proofs`, which would prove the openings without the book.

use std::collections::HashSet;
use std::error::Error;
use std::sync::Arc;

use fanorona::{
    Board, Engine, Extras, Game, Level, Limit, MemoryStorage, Oracle, OracleError, Position, ProvedTurn, Rules, Search,
    Status, Tablebase, Value,
};
use fanorona_oracle::chances::model;

const RULES: Rules = Rules::Standard;
/// White's and Black's levels, which the games take in rotation.
const PLAYERS: [[Level; 2]; 4] =
    [[Level::Medium; 2], [Level::Easy, Level::Medium], [Level::Medium, Level::Hard], [Level::Hard, Level::Medium]];
/// A game gives at most this many endings, and as many positions of the book, so that no long standoff outweighs the rest.
const POSITIONS_PER_GAME: usize = 2;
/// The least chance that a sample is given, so that a rare blunder of the engine's search does not bend the whole fit.
const LEAST_CHANCE: f64 = 1e-4;

/// A turn with an estimate and a proved value.
struct ValuedScore {
    stones: u32,
    score: i32,
    value: Value,
}

fn main() -> Result<(), Box<dyn Error>> {
    let [few, more, games] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("give two folders of tables, and the number of games".into());
    };
    let few = Oracle::with_shipped(Tablebase::open(few)?, Arc::new(MemoryStorage::default()));
    let (more, mut seen, mut samples) = (Oracle::open(more)?, HashSet::new(), Vec::new());
    for seed in 0..games.parse()? {
        let mut positions = play(seed);
        fastrand::Rng::with_seed(seed).shuffle(&mut positions);
        positions.retain(|position| seen.insert(*position));
        let endings = positions.iter().filter(|it| matches!(it.stone_count(), 8 | 9));
        let in_book = positions.iter().filter(|it| it.stone_count() > 9 && more.book_round(it, RULES).is_some());
        for position in endings.take(POSITIONS_PER_GAME).chain(in_book.take(POSITIONS_PER_GAME)) {
            samples.extend(valued_scores(position, &few, &more)?);
        }
    }
    println!("{:.2?} from {} turns", fit(&samples), samples.len());
    Ok(())
}

/// The positions of a game, until the default tables would settle them.
fn play(seed: u64) -> Vec<Position> {
    let players = PLAYERS[seed as usize % PLAYERS.len()].map(|level| Engine::with_hash(0).level(level, seed));
    let mut game = Game::new(Position::start(Board::SIVY), RULES);
    game.set_limit(Some(20));
    while game.status() == Status::Ongoing && game.position().stone_count() > 7 {
        let player = &players[game.position().side_to_move() as usize];
        game.push(player.best_turn(&game, None, Limit::Nodes(u64::MAX)).expect("the game goes on").turn);
    }
    game.positions()
}

/// The turns of a position that one oracle estimates and the other proves.
fn valued_scores(position: &Position, few: &Oracle, more: &Oracle) -> Result<Vec<ValuedScore>, OracleError> {
    let estimated = few.explain(position, RULES, Search::Off, Extras { estimate: true, ..Extras::default() })?.answer;
    let proved = more.answer(position, RULES, Search::Off)?.turns;
    let sample = |turn: &ProvedTurn| {
        let value = proved.iter().find(|it| it.turn == turn.turn)?.proved.value()?;
        Some(ValuedScore { stones: turn.turn.after().stone_count(), score: turn.estimate?.score, value })
    };
    Ok(estimated.turns.iter().filter_map(sample).collect())
}

/// The weights under which the samples are likeliest. With so few, it is enough to try steps in each, ever smaller.
fn fit(samples: &[ValuedScore]) -> [f64; 3] {
    let log_likelihood = |weights: [f64; 3]| -> f64 {
        let chance = |it: &ValuedScore| model(weights, it.stones, it.score)[(1 - i8::from(it.value)) as usize];
        samples.iter().map(|sample| chance(sample).max(LEAST_CHANCE).ln()).sum()
    };
    let (mut weights, mut step) = ([1.0, 2.0, 0.0], 1.0);
    while step > 0.001 {
        let moved = |(at, by): (usize, f64)| std::array::from_fn(|own| weights[own] + if own == at { by } else { 0.0 });
        let mut neighbours = (0..weights.len()).flat_map(|at| [(at, step), (at, -step)]).map(moved);
        let present = log_likelihood(weights);
        match neighbours.find(|&neighbour| log_likelihood(neighbour) > present) {
            Some(better) => weights = better,
            None => step /= 2.0,
        }
    }
    weights
}

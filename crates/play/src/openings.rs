//! The first turns of games: how often games reach their positions, and the traditional names of sivy's five.

use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Level, counter};
use fanorona_engine::SearchRequest;
use fanorona_oracle::Oracle;
use fanorona_rules::{Board, Position, Rules, Variant};

/// Who plays a game.
#[derive(Clone, Copy)]
enum Players<'a> {
    Level(Level),
    /// Programs that only count the stones.
    Counters,
    /// They count too, but see less far, and are sometimes careless.
    People,
    /// People who often see which turns are sound, as far as this oracle can guess them. Their games stay close, and
    /// so reach the positions that are hardest to prove.
    Skilled(&'a Oracle),
}

/// The share of casual games that each kind plays.
const CASUAL_PLAYERS: [(Players<'_>, f64); 6] = [
    (Players::Level(Level::Beginner), 0.02),
    (Players::Level(Level::Easy), 0.02),
    (Players::Level(Level::Medium), 0.06),
    (Players::Level(Level::Hard), 0.1),
    (Players::Counters, 0.1),
    (Players::People, 0.7),
];
/// The share of a book's games that skilled people play. The rest are casual.
const SKILLED_SHARE: f64 = 0.5;
/// The share of their turns that they choose by soundness.
const SOUND_SHARE: f64 = 0.6;
/// The logarithm of such a turn's chance falls by this for each unit of the lead that it is guessed to give away.
const DISCERNMENT: f32 = 0.35;
/// The most turns that the programs look ahead, and that people do.
const COUNTERS_DEPTH: u32 = 6;
const PEOPLES_DEPTH: u32 = 4;
/// The share of their turns that people play without looking ahead.
const CARELESS_SHARE: f64 = 0.25;
/// People try turns that no program plays. Each legal turn gets this share of its position's games.
const UNPLAYED_SHARE: f64 = 0.02;

/// Of the games from `root`, the share that reach each position within so many turns, for all that one in `games`
/// reaches.
pub fn frequencies(oracle: &Oracle, variant: Variant, root: Position, turns: u32, games: u32) -> Vec<(Position, f64)> {
    let (least, mut reached) = (1.0 / f64::from(games), FxHashMap::<Position, f64>::default());
    let casual = CASUAL_PLAYERS.into_iter().map(|(players, share)| (players, (1.0 - SKILLED_SHARE) * share));
    for (players, share) in casual.chain([(Players::Skilled(oracle), SKILLED_SHARE)]) {
        let mut layer = vec![(root, share)];
        for turn in 0..=turns {
            layer.iter().for_each(|&(position, share)| *reached.entry(position).or_default() += share);
            let open = layer.par_iter().filter(|&&(_, share)| turn < turns && share >= least);
            let played = open.flat_map_iter(|&(position, share)| choices(variant, players, position, share));
            layer = merged(played.collect());
        }
    }
    let tried = |(position, share): (&Position, &f64)| {
        let share = share * UNPLAYED_SHARE;
        let afters = if share >= least { variant.successors(position) } else { Vec::new() };
        afters.into_iter().map(move |after| (after, share))
    };
    let mut all =
        merged(reached.iter().flat_map(tried).chain(reached.iter().map(|(&it, &share)| (it, share))).collect());
    all.retain(|&(_, share)| share >= least);
    all
}

/// The positions that casual players of every kind move to from one position, each with its share of the games.
pub(super) fn shares(variant: Variant, position: Position) -> Vec<(Position, f64)> {
    merged(CASUAL_PLAYERS.into_iter().flat_map(|(players, share)| choices(variant, players, position, share)).collect())
}

/// The positions that some players move to, which divide a share of the games among them.
fn choices(variant: Variant, players: Players<'_>, position: Position, share: f64) -> Vec<(Position, f64)> {
    let afters = variant.successors(&position);
    let chances = match players {
        _ if afters.is_empty() => Vec::new(),
        // A match takes the openings in turn.
        Players::Counters | Players::People | Players::Skilled(_) if position == variant.start() => {
            afters.iter().map(|&after| (after, 1.0 / afters.len() as f64)).collect()
        }
        Players::Counters => counter::chances(variant, &position, COUNTERS_DEPTH),
        Players::People => {
            let careful = counter::chances(variant, &position, PEOPLES_DEPTH).into_iter();
            let careful = careful.map(|(after, chance)| (after, (1.0 - CARELESS_SHARE) * chance));
            // A large capture catches the eye.
            let appeal = |after: &Position| f64::from(1 + position.stone_count() - after.stone_count());
            let all: f64 = afters.iter().map(appeal).sum();
            careful.chain(afters.iter().map(|after| (*after, CARELESS_SHARE * appeal(after) / all))).collect()
        }
        Players::Skilled(oracle) => {
            let appeal = |after: &Position| f64::from(-DISCERNMENT * oracle.guessed_lead(after, variant.rules)).exp();
            let appeals: Vec<f64> = afters.iter().map(appeal).collect();
            let all: f64 = appeals.iter().sum();
            let sound = afters.iter().zip(appeals).map(|(&after, appeal)| (after, SOUND_SHARE * appeal / all));
            sound.chain(choices(variant, Players::People, position, 1.0 - SOUND_SHARE)).collect()
        }
        Players::Level(level) => {
            level.chances(&SearchRequest::new(variant, position, &AtomicBool::new(false)), &afters)
        }
    };
    chances.into_iter().map(|(after, chance)| (after, share * chance)).collect()
}

/// Adds up the shares of equal positions, in an order that does not depend on the threads.
fn merged(mut shares: Vec<(Position, f64)>) -> Vec<(Position, f64)> {
    shares.sort_by_key(|(position, share)| (position.stones::<u128>(), position.side_to_move() as u8, share.to_bits()));
    let equals = shares.chunk_by(|one, other| one.0 == other.0);
    equals.map(|equals| (equals[0].0, equals.iter().map(|it| it.1).sum())).collect()
}

/// docs/page.md gives the sources of these names, and where they differ.
const NAMES: [(&str, &str); 5] =
    [("e2-e3A", "vaky loha"), ("d3-e3A", "fohy"), ("d3-e3W", "kobana"), ("d2-e3A", "havia"), ("f2-e3A", "havanana")];

/// The name of the opening, if a position is the result of one of White's first turns on sivy.
pub fn opening_name(position: &Position) -> Option<&'static str> {
    static RESULTS: LazyLock<[Position; 5]> = LazyLock::new(|| {
        let start = Position::start(Board::SIVY);
        NAMES.map(|(turn, _)| start.read_turn(turn, Rules::Standard).expect("the turn is legal").after())
    });
    RESULTS.iter().position(|result| result == position).map(|at| NAMES[at].1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ChoiceRequest, Engine, Game};
    use fanorona_oracle::Search;
    use fanorona_platform::Limits;
    use fanorona_rules::{Board, Rules, Value};

    #[test]
    fn people_take_the_openings_equally_and_may_play_any_turn() {
        let variant = Variant::plain(Board::SIVY, Rules::Standard);
        for (opening, share) in choices(variant, Players::People, variant.start(), 1.0) {
            let replies = merged(choices(variant, Players::People, opening, 1.0));
            assert_eq!((share, replies.len()), (0.2, variant.successors(&opening).len()));
            assert!((replies.iter().map(|it| it.1).sum::<f64>() - 1.0).abs() < 1e-9);
        }
    }

    #[test]
    fn skilled_people_play_fewer_losing_turns_than_others() {
        let folder = tempfile::tempdir().unwrap();
        let (oracle, variant) = (Oracle::open(&folder).unwrap(), Variant::plain(Board::SIVY, Rules::Standard));
        let losing_share = |players: Players| -> f64 {
            let chances = variant.successors(&variant.start()).into_iter();
            let chances = Vec::from_iter(chances.flat_map(|opening| choices(variant, players, opening, 0.2)));
            assert!((chances.iter().map(|it| it.1).sum::<f64>() - 1.0).abs() < 1e-9);
            let value = |after: &Position| oracle.value(after, variant.rules, Search::Off).unwrap().value();
            chances.iter().filter(|(after, _)| value(after) == Some(Value::Win)).map(|it| it.1).sum()
        };
        let (skilled, others) = (losing_share(Players::Skilled(&oracle)), losing_share(Players::People));
        assert!(skilled < 0.8 * others, "{skilled} against {others}");
    }

    #[test]
    fn the_chances_are_those_with_which_a_level_plays() {
        let (variant, engine) = (Variant::plain(Board::DIMY, Rules::Standard), Engine::with_hash(0));
        let game = Game::from_position(variant, variant.start());
        for level in [Level::Beginner, Level::Medium] {
            let play = |seed: u64| {
                let (player, stop) = (engine.clone().level(level, seed), AtomicBool::new(false));
                player.choose(&game, &ChoiceRequest::new(None, Limits::default(), &stop)).unwrap().turn.after()
            };
            let played: Vec<Position> = (0..200).map(play).collect();
            let chances = merged(choices(variant, Players::Level(level), variant.start(), 1.0));
            assert!(chances.len() > 1);
            for (after, chance) in chances {
                let share = played.iter().filter(|&&it| it == after).count() as f64 / played.len() as f64;
                assert!((share - chance).abs() < 0.15, "{level}: {after} has {chance}, and is played in {share}");
            }
        }
    }
}

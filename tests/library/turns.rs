//! Reading and writing turns.

use fanorona::{Capture, NotationError, Position, Rules, Turn};
use fastrand::Rng;

use crate::positions::{every_board, random_position};

/// White's stone on d3 takes f3 or c3 by stepping to e3, and then can take f2 by stepping to d4.
const CHAIN: &str = "9/9/2BW1B3/5B3/W8 w";

fn read(position: &str, text: &str, rules: Rules) -> Result<String, String> {
    let turn = position.parse::<Position>().unwrap().read_turn(text, rules);
    turn.map(|turn| turn.to_string()).map_err(|error| error.to_string())
}

#[test]
fn every_form_of_a_chain() {
    for text in [
        "d3-e3A-d4W",
        "d3e3Ad4W",
        "d3e3ad4w",
        "D3-E3A-D4W",
        "d3-e3A,e3-d4W",
        "d3-e3A, e3-d4W",
        "d3e3+,d4-",
        "d3e3+d4-",
        "d3-e3+-d4-",
        "d3xe3Axd4W",
        "D3XE3A,E3XD4",
        "d3–e3A–d4W!?",
        " “d3-e3A-d4” ",
    ] {
        assert_eq!(read(CHAIN, text, Rules::Standard).as_deref(), Ok("d3-e3A-d4W"), "{text}");
    }
    assert_eq!(read(CHAIN, "d3e3-,d4-", Rules::Standard).as_deref(), Ok("d3-e3W-d4W"));
}

#[test]
fn an_ambiguous_turn_lists_those_that_fit() {
    assert_eq!(
        read(CHAIN, "d3-e3-d4", Rules::Standard).unwrap_err(),
        "d3-e3-d4 is ambiguous: it fits d3-e3A-d4W or d3-e3W-d4W"
    );
    assert_eq!(read(CHAIN, "d3-e3", Rules::ApproachOnly).as_deref(), Ok("d3-e3A"));
}

#[test]
fn an_illegal_turn_gives_the_reason() {
    let quiet = "8B/9/9/9/WW7 w";
    for (position, rules, text, reason) in [
        ("9/4W4/9/9/9 w", Rules::Standard, "e4-e5", "the game is over"),
        (CHAIN, Rules::Standard, "d3-d6", "d6 is not a point of the 9x5 board"),
        (CHAIN, Rules::Standard, "e5-e4", "there is no stone on e5"),
        (CHAIN, Rules::Standard, "f3-e3", "f3 is Black's stone, and White is to move"),
        (CHAIN, Rules::Standard, "d3-e4", "no line leads from d3 to e4"),
        (CHAIN, Rules::Standard, "d3-c3", "c3 is occupied"),
        (CHAIN, Rules::Standard, "a1-a2", "you must capture: a1-b2A, d3-e3A or d3-e3W"),
        (CHAIN, Rules::Standard, "d3-e3A-d3", "already stood on d3"),
        (CHAIN, Rules::Standard, "d3-e3A-f3", "keeps the direction"),
        (CHAIN, Rules::Standard, "d3-e3W-f3", "f3 is occupied"),
        (CHAIN, Rules::Standard, "d3-e3A-e4", "as each step of a chain must"),
        (CHAIN, Rules::Standard, "d3-e3A-d4A", "captures nothing by approach"),
        (CHAIN, Rules::ForcedChain, "d3-e3A", "goes on while it can, as in d3-e3A-d4W"),
        (CHAIN, Rules::SingleCapture, "d3-e3A-d4W", "one capture a turn"),
        (CHAIN, Rules::ApproachOnly, "d3-e3W", "no withdrawal"),
        (quiet, Rules::Standard, "a1-a2W", "captures nothing by withdrawal"),
        (quiet, Rules::Standard, "a1-a2-a3", "so it ends the turn"),
        (quiet, Rules::Standard, "", "nothing given"),
        (quiet, Rules::Standard, "a1", "a step needs two"),
        (quiet, Rules::Standard, "a1-", "it ends where a point"),
        (quiet, Rules::Standard, "a1-a2Q", "found q where a point"),
        (quiet, Rules::Standard, "a0-é1", "found a0-é1 where a point"),
    ] {
        let message = read(position, text, rules).expect_err(text);
        assert!(message.contains(reason), "{text} gave {message:?}");
    }
}

/// The turn with a text before each step and its own marks.
fn spelled(turn: &Turn, before: fn(String, usize) -> String, [approach, withdrawal]: [&str; 2]) -> String {
    let (mut text, mut from) = (turn.origin().to_string(), turn.origin());
    for (at, step) in turn.steps().iter().enumerate() {
        let mark = step.capture.map_or("", |kind| if kind == Capture::Approach { approach } else { withdrawal });
        text += &format!("{}{}{mark}", before(from.to_string(), at), step.to);
        from = step.to;
    }
    text
}

#[test]
fn random_turns_read_back_in_every_form() {
    let mut rng = Rng::with_seed(3);
    let (mut chains, mut ambiguous) = (0, 0);
    for board in every_board() {
        for &rules in Rules::ALL.iter().cycle().take(100) {
            let position = random_position(&mut rng, board);
            let turns = position.turns(rules);
            let Some(turn) = rng.choice(&turns) else { continue };
            chains += usize::from(turn.steps().len() > 1);
            for text in [
                turn.to_string(),
                format!("{turn:#}"),
                format!("{turn:#}").to_lowercase(),
                format!("{turn:#}").to_uppercase(),
                turn.to_string().replace('-', "x"),
                spelled(turn, |from, at| if at == 0 { "-".into() } else { format!(",{from}-") }, ["A", "W"]),
                spelled(turn, |_, at| if at == 0 { "" } else { "," }.into(), ["+", "-"]),
            ] {
                assert_eq!(position.read_turn(&text, rules).as_ref(), Ok(turn), "{text} in {position}");
            }
            let unmarked = |turn: &Turn| spelled(turn, |_, _| "-".into(), ["", ""]);
            let alike: Vec<Turn> = turns.iter().filter(|other| unmarked(other) == unmarked(turn)).cloned().collect();
            match position.read_turn(&unmarked(turn), rules) {
                Ok(only) => assert_eq!(alike, [only]),
                Err(NotationError::AmbiguousTurn { fitting, .. }) => {
                    assert_eq!(fitting, alike);
                    ambiguous += 1;
                }
                Err(error) => panic!("{error} in {position}"),
            }
        }
    }
    assert!(chains > 100 && ambiguous > 20, "{chains} chains, {ambiguous} ambiguous");
}

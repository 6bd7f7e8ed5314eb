//! Which rule a written turn breaks.

use super::error::listed;
use super::turn::Path;
use crate::{Capture, Point, Position, Rules, Step, Turn};

/// Why a path fits none of the `legal` turns.
pub fn reason(position: &Position, rules: Rules, legal: &[Turn], path: &Path) -> String {
    let (board, side) = (position.board(), position.side_to_move());
    let points: Vec<Point> = [path.origin].into_iter().chain(path.steps.iter().map(|step| step.to)).collect();
    if legal.is_empty() {
        return "the game is over".to_owned();
    }
    if let Some(point) = points.iter().find(|&&point| board.index(point).is_none()) {
        return format!("{point} is not a point of the {board} board");
    }
    match position.stone_at(path.origin) {
        None => return format!("there is no stone on {}", path.origin),
        Some(color) if color != side => return format!("{} is {color}'s stone, and {side} is to move", path.origin),
        Some(_) => {}
    }
    let starting = |count| legal.iter().filter(move |turn| path.begins(turn, count));
    let Some(at) = (0..path.steps.len()).find(|at| starting(at + 1).next().is_none()) else {
        let longer: Vec<Turn> = starting(path.steps.len()).cloned().collect();
        return format!("under {rules} rules a chain goes on while it can, as in {}", listed(&longer));
    };
    let (from, Step { to, capture }) = (points[at], path.steps[at]);
    if at > 0 && !legal[0].is_capture() {
        return format!("the step to {from} captures nothing, so it ends the turn");
    }
    if at > 0 && !rules.has_chains() {
        return format!("{rules} rules allow one capture a turn");
    }
    if !joined(from, to) {
        return format!("no line leads from {from} to {to} in one step");
    }
    if points[..at].contains(&to) {
        return format!("the stone has already stood on {to} this turn");
    }
    if position.stone_at(to).is_some() && !is_taken(position, path, at, to) {
        return format!("{to} is occupied");
    }
    if at > 0 && direction(points[at - 1], from) == direction(from, to) {
        return format!("the step from {from} to {to} keeps the direction of the one before");
    }
    match capture {
        Some(Capture::Withdrawal) if !rules.has_withdrawal() => format!("{rules} rules have no withdrawal"),
        Some(Capture::Withdrawal) => format!("the step from {from} to {to} captures nothing by withdrawal"),
        Some(Capture::Approach) => format!("the step from {from} to {to} captures nothing by approach"),
        None if at > 0 => format!("the step from {from} to {to} captures nothing, as each step of a chain must"),
        None => {
            let shortest = legal.iter().map(|turn| turn.steps().len()).min();
            let captures: Vec<Turn> =
                legal.iter().filter(|turn| Some(turn.steps().len()) == shortest).cloned().collect();
            format!("it captures nothing, and you must capture: {}", listed(&captures))
        }
    }
}

/// Whether the path's first `count` steps can have captured the stone on a point.
fn is_taken(position: &Position, path: &Path, count: usize, point: Point) -> bool {
    // Under standard rules every beginning of a chain is a turn.
    let turns = position.turns(Rules::Standard);
    let mut beginnings = turns.iter().filter(|turn| turn.steps().len() == count && path.begins(turn, count));
    beginnings.any(|turn| turn.after().stone_at(point).is_none())
}

fn direction(from: Point, to: Point) -> (isize, isize) {
    (to.column() as isize - from.column() as isize, to.row() as isize - from.row() as isize)
}

pub fn joined(from: Point, to: Point) -> bool {
    let (across, up) = direction(from, to);
    across.abs().max(up.abs()) == 1 && (across == 0 || up == 0 || from.is_strong())
}

//! The last proved part of an analysis: distances, the game's terms, and the turns that make progress in a won ending.

use super::route::{ROUTE_WORK, Route, Soonest};
use super::{Analyst, Lookup, Nearness, Purpose, Terms};
use crate::answer::or_drawn;
use crate::{Proved, ProvedTurn, Source};
use fanorona_rules::Value;
use fanorona_tables::Bounds;

/// With no distances to guide it, the search for a way to the next capture has to run on every turn, and is often in
/// vain. So it gets less work.
const UNGUIDED_ROUTE_WORK: u64 = ROUTE_WORK / 4;
/// Each turn is first checked against the terms with this little work, so that a hard one cannot use up the time.
const GLANCE_WORK: u64 = 100;

impl Analyst<'_> {
    /// Adds the distances, applies the game's terms, and where the tables settle the position, marks the turns to follow.
    pub(super) fn finish_ending(&mut self, terms: &Terms) {
        let (variant, position, purpose) = (self.game.variant, self.game.position(), self.inquiry.purpose);
        let (is_play, is_in_tables) = (self.is_play(), self.analysis.is_in_tables);
        let is_vela = variant.vela_at(&position).is_some();
        if is_play || terms.may_matter() {
            self.lookup.set_deadline(self.deadline(if is_in_tables { Nearness::Inside } else { self.nearness }, 0.8));
        }
        let answer = &mut self.analysis.answer;
        answer.without_terms = answer.proved.bounds;
        for turn in &mut answer.turns {
            turn.without_terms = turn.proved.bounds;
            terms.weaken(turn);
        }
        if purpose == Purpose::TurnValues && !terms.may_matter() {
            return;
        }
        let best = answer.turns.iter().map(|turn| turn.without_terms.low).max().filter(|_| is_in_tables);
        let needs_all =
            matches!(purpose, Purpose::Turns | Purpose::TurnValues | Purpose::Play { with_runners_up: true });
        for value in [Value::Win, Value::Loss].into_iter().filter(|&value| needs_all || best == Some(value)) {
            // Only the tables have distances, and only with them can a win be checked against the terms.
            let is_decided = |turn: &&mut ProvedTurn| {
                turn.without_terms == Bounds::exactly(value)
                    && turn.proved.source <= Some(Source::Tables)
                    && !terms.draws(turn)
            };
            let mut turns: Vec<&mut ProvedTurn> = answer.turns.iter_mut().filter(is_decided).collect();
            measure(&mut self.lookup, &mut turns, value, is_play);
            let attacker = if value == Value::Win { position.side_to_move() } else { !position.side_to_move() };
            let mut route = Route::new(&mut self.lookup, terms, attacker);
            if value == Value::Win && is_vela {
                // The challenger captures on every turn, so every win makes progress.
                turns.iter_mut().for_each(|turn| turn.follows_proof = true);
            } else if value == Value::Win {
                mark_progress(&mut route, terms, &mut turns, is_play);
            }
            if needs_all || value == Value::Loss {
                check_terms(&mut route, terms, &mut turns, !needs_all);
            }
            for turn in turns.into_iter().filter(|turn| terms.may_draw(turn)) {
                turn.dte =
                    turn.dte.filter(|_| route.ends_in_time(&turn.turn.after(), turn.dte, terms.left_after(turn)));
            }
        }
        if terms.may_matter() {
            self.apply_terms_to_position(terms);
        }
        let answer = &mut self.analysis.answer;
        if is_in_tables && answer.turns.iter().all(|turn| turn.proved.bounds.high <= Value::Draw) {
            answer.turns.iter_mut().for_each(|turn| turn.follows_proof = turn.proved.bounds.low == Value::Draw);
        }
        self.analysis.is_cut_short |= self.lookup.is_late();
    }

    /// Values the position afresh from its turns, which the terms may have drawn.
    fn apply_terms_to_position(&mut self, terms: &Terms) {
        let is_over = !self.is_play() && self.game.is_drawn();
        let answer = &mut self.analysis.answer;
        if is_over {
            answer.turns.iter_mut().for_each(|turn| turn.mark_drawn(Source::Rules));
        } else if !answer.turns.iter().any(|turn| terms.may_draw(turn)) {
            return;
        }
        let weakened = Proved { bounds: or_drawn(answer.proved.bounds), ..answer.proved };
        answer.proved = weakened.and(answer.best_of_turns(self.has_all));
        answer.proved.source = if is_over { Some(Source::Rules) } else { answer.proved.source };
        // The position's distances hold only if a best turn has kept its own.
        let keeps = |distance: fn(&ProvedTurn) -> Option<u16>, own: u16| {
            let is_best = |turn: &&ProvedTurn| turn.proved.bounds == answer.proved.bounds && !turn.is_open();
            answer.turns.iter().filter(is_best).any(|turn| distance(turn).is_some_and(|it| own == 1 || it + 1 == own))
        };
        (answer.dtc, answer.dte) =
            (answer.dtc.filter(|&own| keeps(|it| it.dtc, own)), answer.dte.filter(|&own| keeps(|it| it.dte, own)));
    }
}

/// Adds the distances of turns that all have one value. A player has use for the dte only if all of them have one.
fn measure(lookup: &mut Lookup<'_>, turns: &mut [&mut ProvedTurn], value: Value, is_play: bool) {
    for turn in turns.iter_mut() {
        turn.dtc = if lookup.is_late() { None } else { lookup.dtc(&turn.turn.after(), -value) };
    }
    for turn in turns {
        turn.dte = lookup.dte(&turn.turn.after(), -value);
        if is_play && turn.dte.is_none() {
            break;
        }
    }
}

/// Marks the winning turns with which the win is sure to be reached.
///
/// The shortest win by dte is taken only into a new position, and only where it is sure to survive the terms. Every other
/// marked turn shortens the way to the next capture. So the two orders cannot chase each other round a cycle.
fn mark_progress(route: &mut Route<'_, '_>, terms: &Terms, wins: &mut [&mut ProvedTurn], is_play: bool) {
    let is_unguided = wins.iter().any(|win| !win.turn.is_capture() && win.dtc.is_none());
    route.work_left = if is_unguided { UNGUIDED_ROUTE_WORK } else { ROUTE_WORK };
    for win in wins.iter_mut().filter(|win| win.is_open() && route.is_clear(win)) {
        win.proved.bounds = win.without_terms;
    }
    // `None` is less than any distance, so these are `None` unless every turn has one.
    let (least_dtc, least_dte) = (wins.iter().map(|win| win.dtc).min(), wins.iter().map(|win| win.dte).min());
    let rules: [&dyn Fn(&ProvedTurn) -> bool; 3] = [
        &|win| win.proved.source == Some(Source::Rules),
        &|win| win.dte.is_some() && Some(win.dte) == least_dte && !terms.has_seen(&win.turn.after()),
        &|win| win.turn.is_capture() || (win.dtc.is_some() && Some(win.dtc) == least_dtc),
    ];
    for rule in rules {
        wins.iter_mut().for_each(|win| win.follows_proof = !win.is_open() && rule(win));
        if wins.iter().any(|win| win.follows_proof) {
            return;
        }
    }
    if wins.is_empty() || !(is_play || terms.may_matter()) {
        return;
    }
    wins.sort_by_key(|win| (win.turn.after().stone_count(), win.sacrifice, win.dtc.unwrap_or(u16::MAX)));
    match route.soonest(wins) {
        Soonest::Proved(at) => (wins[at].proved.bounds, wins[at].follows_proof) = (wins[at].without_terms, true),
        Soonest::Likely(at) => wins[at].follows_proof = !is_unguided,
        Soonest::None if route.has_gaps => {}
        Soonest::None => wins.iter_mut().for_each(|win| win.mark_drawn(Source::Tables)),
    }
}

/// Settles, as far as the work allows, whether the terms draw the turns that they may. With `one_draw_suffices`, it stops
/// at the first that they do.
fn check_terms(route: &mut Route<'_, '_>, terms: &Terms, turns: &mut [&mut ProvedTurn], one_draw_suffices: bool) {
    let count = turns.len() as u64;
    for work in [GLANCE_WORK, ROUTE_WORK / count.max(1)] {
        for turn in turns.iter_mut().filter(|turn| turn.is_open()) {
            route.work_left = work;
            match route.wins(&turn.turn.after(), terms.left_after(turn)) {
                Some(true) => turn.proved.bounds = turn.without_terms,
                Some(false) => turn.mark_drawn(Source::Tables),
                None => {}
            }
            if one_draw_suffices && turn.proved.bounds.low == Value::Draw {
                return;
            }
        }
    }
}

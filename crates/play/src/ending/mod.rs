//! Play where the tables give the value: winning what is won, and making the most of the rest.

mod past;
mod route;
#[cfg(test)]
mod tests;
mod traps;

use past::Past;
use route::{Route, Soonest};

use super::Game;
use super::lookup::Lookup;
use super::survey::{Candidate, measure, prefer, successors};
use fanorona_rules::{Color, Value, Variant};

/// The work of a search for a way round repetitions or within a limit: a second or two.
const ROUTE_WORK: u64 = 20_000_000;
/// The same with no distances to guide it. It then has to run on every turn, and is often in vain.
const BLIND_ROUTE_WORK: u64 = ROUTE_WORK / 4;

/// What to play.
pub enum Plan {
    Play(Candidate),
    /// The tables give the turn as won or lost, but repetition or the limit makes it a draw.
    Draw(Candidate),
    /// All of these keep the win, and nothing shows which makes progress.
    Search(Vec<Candidate>),
}

impl Plan {
    fn new(candidate: Candidate, is_drawn: bool) -> Self {
        if is_drawn { Self::Draw(candidate) } else { Self::Play(candidate) }
    }
}

/// A game whose present position the tables settle.
pub struct Ending<'e, 'a> {
    lookup: &'e mut Lookup<'a>,
    past: Past,
    variant: Variant,
    mover: Color,
}

impl<'e, 'a> Ending<'e, 'a> {
    pub fn new(lookup: &'e mut Lookup<'a>, game: &Game) -> Self {
        Self { lookup, past: Past::of(game), variant: game.variant(), mover: game.position().side_to_move() }
    }

    /// Chooses among turns that the tables give as won. `finish` names one that it sees to end the game by force.
    ///
    /// The shortest win is taken only into a new position, and only where the win is sure to survive the history and
    /// the limit. Every other turn shortens the way to the next capture. So the two orders cannot chase each other.
    pub fn win(self, mut wins: Vec<Candidate>, finish: impl FnOnce(&[Candidate]) -> Option<usize>) -> Plan {
        measure(self.lookup, &mut wins);
        let (past, is_blind) = (&self.past, is_blind(&wins));
        let by_dte = wins.iter().all(|win| win.dte.is_some());
        wins.sort_by_key(|win| {
            let dte = win.dte.filter(|_| by_dte);
            (win.dtc != Some(0), dte, win.left_standing(), win.sacrifice, win.dtc.unwrap_or(u16::MAX))
        });
        let mut route = Route::new(self.lookup, past, self.variant, self.mover, route_work(&wins));
        let shortest = if by_dte || wins[0].dtc == Some(0) {
            wins.iter().take_while(|win| win.dte == wins[0].dte).position(|win| is_safe(&mut route, past, win))
        } else {
            finish(&wins).filter(|&at| is_safe(&mut route, past, &wins[at]))
        };
        match shortest.map_or_else(|| route.soonest(&wins), Soonest::Proved) {
            Soonest::Likely(_) if is_blind => {
                prefer(&mut wins, |win| !past.draws(&win.turn));
                prefer(&mut wins, |win| !past.has_seen(&win.after()));
                // One reply may draw by repetition, however little time there is to look further.
                prefer(&mut wins, |win| {
                    !successors(self.variant, &win.after()).iter().any(|reply| past.is_barred(reply))
                });
                Plan::Search(wins)
            }
            Soonest::Proved(at) => Plan::Play(wins.swap_remove(at)),
            Soonest::Likely(at) if !past.draws(&wins[at].turn) => Plan::Play(wins.swap_remove(at)),
            found => {
                // The defender may yet go wrong.
                wins.sort_by_key(|win| (past.draws(&win.turn), past.has_seen(&win.after()), win.dtc));
                Plan::new(wins.swap_remove(0), found == Soonest::None && !route.has_gaps)
            }
        }
    }

    /// Chooses among turns that the tables give as drawn.
    pub fn hold(self, draws: Vec<Candidate>) -> Plan {
        Plan::Play(self.trickiest(draws))
    }

    /// Chooses among turns that the tables give as lost.
    pub fn resist(self, mut losses: Vec<Candidate>) -> Plan {
        measure(self.lookup, &mut losses);
        if self.past.limit.is_none() && self.past.barred().next().is_none() {
            return Plan::Play(self.trickiest(losses));
        }
        let mut route = Route::new(self.lookup, &self.past, self.variant, !self.mover, route_work(&losses));
        if let Some(at) = losses.iter().position(|loss| route.is_refuted(loss)) {
            return Plan::new(losses.swap_remove(at), !route.has_gaps);
        }
        let mut hopeful: Vec<Candidate> = losses.iter().filter(|loss| !route.is_clear(loss)).cloned().collect();
        while !hopeful.is_empty() {
            match route.soonest(&hopeful) {
                Soonest::Proved(at) => drop(hopeful.remove(at)),
                Soonest::Likely(_) => return Plan::Play(self.trickiest(hopeful)),
                Soonest::None => return Plan::new(hopeful.swap_remove(0), !route.has_gaps),
            }
        }
        Plan::Play(self.trickiest(losses))
    }

    fn trickiest(self, mut candidates: Vec<Candidate>) -> Candidate {
        if candidates.len() == 1 {
            return candidates.swap_remove(0);
        }
        let past = &self.past;
        // Of equals, a player who holds the draw plays on, and one who has lost repeats.
        candidates.sort_by_key(|candidate| {
            let is_lost = candidate.bounds.high == Value::Loss;
            let (sacrifice, standing) = (candidate.sacrifice, candidate.left_standing());
            (past.draws(&candidate.turn), standing, sacrifice, past.has_seen(&candidate.after()) != is_lost)
        });
        let chances = traps::chances(self.lookup, past, self.variant, &candidates);
        let best = (0..chances.len()).rev().max_by(|&one, &other| chances[one].total_cmp(&chances[other]));
        candidates.swap_remove(best.unwrap_or(0))
    }
}

/// Whether a turn may be played although it need not shorten the way to the next capture.
fn is_safe(route: &mut Route<'_, '_>, past: &Past, win: &Candidate) -> bool {
    !past.has_seen(&win.after()) && route.is_clear(win)
}

/// Whether progress would need distances that are not installed.
fn is_blind(candidates: &[Candidate]) -> bool {
    candidates.iter().any(|candidate| !candidate.turn.is_capture() && candidate.dtc.is_none())
}

fn route_work(candidates: &[Candidate]) -> u64 {
    if is_blind(candidates) { BLIND_ROUTE_WORK } else { ROUTE_WORK }
}

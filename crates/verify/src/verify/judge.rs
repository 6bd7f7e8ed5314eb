//! Whether the outcomes claimed for quiet positions follow from their successors.

use std::hint::select_unpredictable;
use std::mem::replace;

use super::claims::Goal;
use super::search::{Question, Search};
use super::steps::Steps;
use fanorona_rules::{Bits, Kernel, Outcome, Stones};
use fanorona_tables::table::TableError;

/// Outcomes as numbers, greater for the better: a win in `n` is `DECIDED - n`, a loss the negative, a draw 0.
pub const DECIDED: i32 = 1 << 20;
/// What an exit that wins gives: the step, and then the other side's capture.
const EXIT_WIN: i32 = DECIDED - 2;
/// The steps whose quiet positions are looked up together.
const LOOKED_UP: usize = 2048;

/// A claim that does not hold.
#[derive(Debug, PartialEq, Eq)]
pub struct Dispute {
    /// Its place among the claims.
    pub number: usize,
    /// What the successors give instead.
    pub derived: Outcome,
}

/// A judge of one kind of distance.
pub trait Arbiter<S> {
    /// Judges the claims made for some positions of one slice, and gives one that is false, if any is.
    fn dispute(&mut self, positions: &[Stones<S>], claims: &[Outcome]) -> Result<Option<Dispute>, TableError>;
}

/// What is known of the merit that a step gives. Only that of an exit, a step that gives the other side a capture,
/// can be in doubt.
#[derive(Clone, Copy)]
struct Bounds {
    least: i32,
    most: i32,
    /// The other side's stones that can capture after it. An exit that leaves fewer is tried sooner.
    capturers: u8,
    /// Whether it is among the questions that wait for an answer.
    is_asked: bool,
}

/// One thread's means of judging values and distances to capture.
///
/// It searches exits until each position's best step is beyond doubt. The claims only suggest what to ask first.
pub struct Judge<'a, K: Kernel> {
    search: Search<'a, K>,
    distances: bool,
    steps: Steps<K::Set>,
    /// By the number of the step: its bounds, and the least merit guessed for a position that has it.
    bounds: Vec<Bounds>,
    ceilings: Vec<i32>,
    /// The steps that are to be searched, and for what.
    asked: Vec<usize>,
    questions: Vec<Question<K::Set>>,
}

impl<K: Kernel> Arbiter<K::Set> for Judge<'_, K> {
    fn dispute(&mut self, positions: &[Stones<K::Set>], claims: &[Outcome]) -> Result<Option<Dispute>, TableError> {
        let claims: Vec<i32> = claims.iter().map(|&claim| merit(claim)).collect();
        for (number, found) in self.merits(positions, &claims)?.into_iter().enumerate() {
            if self.compared(found) != self.compared(claims[number]) {
                let exact = self.merits(&positions[number..=number], &[0])?[0];
                if self.compared(exact) != self.compared(claims[number]) {
                    return Ok(Some(Dispute { number, derived: outcome(exact) }));
                }
            }
        }
        Ok(None)
    }
}

impl<'a, K: Kernel> Judge<'a, K> {
    /// Without `distances`, only values are compared.
    pub fn new(search: Search<'a, K>, distances: bool) -> Self {
        let (steps, bounds, ceilings, asked, questions) = Default::default();
        Self { search, distances, steps, bounds, ceilings, asked, questions }
    }

    #[inline(always)]
    fn compared(&self, merit: i32) -> i32 {
        if self.distances { merit } else { merit.signum() }
    }

    /// The merits that the steps give. One that is falsely guessed to be [`EXIT_WIN`] may come out too low.
    ///
    /// Only a step that leaves the other side no turn beats a winning exit. So where one is guessed, and he can step
    /// to more points than one stone can fill, the steps to quiet positions are left out.
    fn merits(&mut self, positions: &[Stones<K::Set>], guesses: &[i32]) -> Result<Vec<i32>, TableError> {
        let Search { kernel, referee, .. } = self.search;
        kernel.run(
            #[inline(always)]
            || {
                let only_exits =
                    |place: usize| guesses[place] == EXIT_WIN && referee.room(positions[place]).count() > 1;
                self.steps.list(kernel, referee, positions, only_exits);
            },
        );
        self.bound_steps()?;
        self.ask_as_guessed(guesses);
        let (mut merits, mut open) = (vec![0; positions.len()], Vec::from_iter(0..positions.len()));
        while !open.is_empty() {
            self.answer()?;
            open.retain(|&number| {
                let (sure, hope) = self.survey(number);
                merits[number] = sure;
                let Some(step) = hope.filter(|&step| self.compared(self.bounds[step].most) > self.compared(sure))
                else {
                    return false;
                };
                self.ask(step, if self.bounds[step].most > 0 { Goal::Win } else { Goal::NotLose });
                true
            });
        }
        Ok(merits)
    }

    /// Looks up the steps to quiet positions. An exit has a dtc of 2, unless it draws.
    fn bound_steps(&mut self) -> Result<(), TableError> {
        let Self { search: Search { kernel, referee, claims, .. }, steps, bounds, asked, questions, .. } = self;
        let (mut numbers, mut quiet, mut outcomes) = (Vec::new(), Vec::new(), Vec::new());
        bounds.clear();
        asked.clear();
        questions.clear();
        for some in steps.after.chunks(LOOKED_UP) {
            kernel.run(
                #[inline(always)]
                || {
                    for &after in some {
                        let (capturers, count) = (referee.capturers(after).count() as u8, numbers.len());
                        numbers.push(bounds.len());
                        numbers.truncate(count + usize::from(capturers == 0));
                        bounds.push(Bounds { least: -EXIT_WIN, most: EXIT_WIN, capturers, is_asked: false });
                    }
                },
            );
            quiet.clear();
            quiet.extend(numbers.iter().map(|&number| steps.after[number]));
            claims.outcomes(&quiet, &mut outcomes)?;
            for (number, &theirs) in numbers.drain(..).zip(&outcomes) {
                let merit = one_turn_before(merit(theirs));
                bounds[number] = Bounds { least: merit, most: merit, ..bounds[number] };
            }
        }
        Ok(())
    }

    /// Asks of each exit what would show that it is no better than its ceiling.
    fn ask_as_guessed(&mut self, guesses: &[i32]) {
        self.ceilings.clear();
        self.ceilings.resize(self.bounds.len(), DECIDED);
        for (number, &guess) in guesses.iter().enumerate().filter(|&(_, &guess)| guess < EXIT_WIN) {
            self.steps.of(number).for_each(|step| self.ceilings[step] = self.ceilings[step].min(guess));
        }
        for step in 0..self.bounds.len() {
            let ceiling = self.compared(self.ceilings[step]);
            if (self.bounds[step].capturers > 0) & (ceiling < self.compared(EXIT_WIN)) {
                self.ask(step, if ceiling < 0 { Goal::NotLose } else { Goal::Win });
            }
        }
    }

    /// The merit that a position is sure of (without steps, a loss at once), and the step that may give the most.
    #[inline(always)]
    fn survey(&self, position: usize) -> (i32, Option<usize>) {
        let (mut sure, mut hope) = (merit(Outcome::Loss(0)), i64::MIN);
        for step in self.steps.of(position) {
            let Bounds { least, most, capturers, .. } = self.bounds[step];
            sure = sure.max(least);
            hope = hope.max(i64::from(most) << 40 | i64::from(!capturers) << 32 | step as i64);
        }
        (sure, (hope > i64::MIN).then_some(hope as u32 as usize))
    }

    #[inline(always)]
    fn ask(&mut self, step: usize, goal: Goal) {
        if !replace(&mut self.bounds[step].is_asked, true) {
            self.asked.push(step);
            self.questions.push(Question { after: self.steps.after[step], goal, reached: false });
        }
    }

    /// Searches the exits that were asked about, and narrows their bounds.
    fn answer(&mut self) -> Result<(), TableError> {
        self.search.answer(&mut self.questions)?;
        for (step, Question { goal, reached, .. }) in self.asked.drain(..).zip(self.questions.drain(..)) {
            let bounds = &mut self.bounds[step];
            let (above, below) = if goal == Goal::Win { (EXIT_WIN, 0) } else { (0, -EXIT_WIN) };
            bounds.least = select_unpredictable(reached, above, bounds.least);
            bounds.most = select_unpredictable(reached, bounds.most, below);
            bounds.is_asked = false;
        }
        Ok(())
    }
}

#[inline(always)]
pub fn merit(outcome: Outcome) -> i32 {
    match outcome {
        Outcome::Loss(dtc) => i32::from(dtc) - DECIDED,
        Outcome::Draw => 0,
        Outcome::Win(dtc) => DECIDED - i32::from(dtc),
    }
}

/// The merit of a step after which the other side has `theirs`.
#[inline(always)]
pub fn one_turn_before(theirs: i32) -> i32 {
    theirs.signum() - theirs
}

pub fn outcome(merit: i32) -> Outcome {
    let dtc = u16::try_from(DECIDED - merit.abs()).unwrap_or(u16::MAX);
    match merit {
        ..0 => Outcome::Loss(dtc),
        0 => Outcome::Draw,
        1.. => Outcome::Win(dtc),
    }
}

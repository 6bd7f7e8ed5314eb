//! Whether the entries of quiet positions follow from their successors.
//!
//! A position's score is the best that one of its steps (its paikas) gives. A step to a quiet position is looked up.
//! One that gives the other side a capture is a *sacrifice*: it wins or loses in 2, or draws, and a search tells which.
//! Searching ends once the best score is beyond doubt. Stored entries suggest what to ask, and are never believed.

use std::hint::select_unpredictable;
use std::mem::replace;

use super::VerifierError;
use super::search::{Question, Search};
use super::steps::Steps;
use crate::{Bits, Claim, Depth, Entry, Processor, ReadError, Stones, Value};

const WIN_IN_2: i32 = Entry::new(Value::Win, 2).0;
const BLOCKED: i32 = Entry::new(Value::Loss, 0).0;
/// The steps whose quiet positions are looked up together.
const GROUP: usize = 2048;

/// What is known of the score that a step gives.
#[derive(Clone, Copy)]
struct Bounds {
    least: i32,
    most: i32,
    /// How many of the other side's stones can capture after it. A sacrifice that leaves fewer is tried sooner.
    capturers: u8,
    /// Whether it is among the questions that wait for an answer.
    is_asked: bool,
}

/// One thread's judge.
pub struct Judge<'a, S, P> {
    processor: P,
    search: Search<'a, S>,
    depth: Depth,
    steps: Steps<S>,
    /// By the number of the step: its bounds, and the least score stored for a position that has it.
    bounds: Vec<Bounds>,
    ceilings: Vec<i32>,
    /// The steps that are to be searched, and for what.
    asked_steps: Vec<usize>,
    questions: Vec<Question<S>>,
}

impl<'a, S: Bits, P: Processor> Judge<'a, S, P> {
    pub fn new(processor: P, search: Search<'a, S>, depth: Depth) -> Self {
        let (steps, bounds, ceilings, asked_steps, questions) = Default::default();
        Self { processor, search, depth, steps, bounds, ceilings, asked_steps, questions }
    }

    /// Fails unless each of some positions of one slice has the entry that its successors give.
    pub fn judge(&mut self, positions: &[Stones<S>], stored: &[Entry]) -> Result<(), VerifierError> {
        let scores = self.processor.run(
            #[inline(always)]
            || self.scores(positions, stored),
        )?;
        for (place, found) in scores.into_iter().enumerate() {
            if self.compared(found) != self.compared(stored[place].0) {
                // A false entry can make `found` too low, so the score to report is found without its help.
                let expected = self.scores(&positions[place..=place], &[Entry::default()])?[0];
                return Err(VerifierError::Mismatch(positions[place].cast(), stored[place], expected));
            }
        }
        Ok(())
    }

    /// The part of a score that counts at this depth.
    #[inline(always)]
    fn compared(&self, score: i32) -> i32 {
        if self.depth == Depth::Distances { score } else { score.signum() }
    }

    /// The scores that the steps give. A position falsely stored as a win in 2 may come out too low, and still fails.
    ///
    /// Only a step that blocks the other side beats a winning sacrifice. So where one is expected, and the other side
    /// has room on more points than one stone can fill, the steps to quiet positions are left out.
    #[inline(always)]
    fn scores(&mut self, positions: &[Stones<S>], stored: &[Entry]) -> Result<Vec<i32>, ReadError> {
        let (processor, referee) = (self.processor, self.search.referee);
        let expects_win = |place: usize| self.depth == Depth::Distances && stored[place].0 == WIN_IN_2;
        let only_sacrifices = |place: usize| expects_win(place) && referee.opponent_room(positions[place]).count() > 1;
        self.steps.list(processor, referee, positions, only_sacrifices);
        self.bound_steps()?;
        self.ask_as_stored(stored);
        let (mut scores, mut open) = (vec![0; positions.len()], Vec::from_iter(0..positions.len()));
        while !open.is_empty() {
            self.answer()?;
            open.retain(|&place| {
                let (sure, hope) = self.best_steps(place);
                scores[place] = sure;
                let doubt = hope.filter(|&step| self.compared(self.bounds[step].most) > self.compared(sure));
                if let Some(step) = doubt {
                    self.ask(step, self.bounds[step].most > 0);
                }
                doubt.is_some()
            });
        }
        Ok(scores)
    }

    /// Gives each sacrifice the widest bounds, and looks up the other steps.
    #[inline(always)]
    fn bound_steps(&mut self) -> Result<(), ReadError> {
        let Self { search: Search { referee, tables, .. }, steps, bounds, .. } = self;
        let (mut numbers, mut quiet, mut entries) = (Vec::new(), Vec::new(), [Entry::default(); GROUP]);
        bounds.clear();
        for group in steps.after.chunks(GROUP) {
            for &after in group {
                // Pushing and then truncating keeps the quiet steps without a branch.
                let (capturers, count) = (referee.capturers(after).count() as u8, numbers.len());
                numbers.push(bounds.len());
                numbers.truncate(count + usize::from(capturers == 0));
                bounds.push(Bounds { least: -WIN_IN_2, most: WIN_IN_2, capturers, is_asked: false });
            }
            quiet.clear();
            quiet.extend(numbers.iter().map(|&number| steps.after[number]));
            tables.look_up(&quiet, &mut entries[..quiet.len()])?;
            for (number, entry) in numbers.drain(..).zip(&entries) {
                bounds[number] = Bounds { least: entry.score_before(), most: entry.score_before(), ..bounds[number] };
            }
        }
        Ok(())
    }

    /// Asks of each sacrifice what would show that it is no better than its ceiling. This affects only speed.
    fn ask_as_stored(&mut self, stored: &[Entry]) {
        self.ceilings.clear();
        self.ceilings.resize(self.bounds.len(), Entry::DECIDED);
        for (place, entry) in stored.iter().enumerate().filter(|(_, entry)| entry.0 < WIN_IN_2) {
            self.steps.of(place).for_each(|step| self.ceilings[step] = self.ceilings[step].min(entry.0));
        }
        for step in 0..self.bounds.len() {
            let ceiling = self.compared(self.ceilings[step]);
            if (self.bounds[step].capturers > 0) & (ceiling < self.compared(WIN_IN_2)) {
                self.ask(step, ceiling >= 0);
            }
        }
    }

    /// The score that a position is sure of, and the step that may give the most.
    #[inline(always)]
    fn best_steps(&self, place: usize) -> (i32, Option<usize>) {
        let (mut sure, mut hope) = (BLOCKED, i64::MIN);
        for step in self.steps.of(place) {
            let Bounds { least, most, capturers, .. } = self.bounds[step];
            sure = sure.max(least);
            // One number orders the steps by `most` and then by the fewest capturers, and ends in the step's own.
            hope = hope.max(i64::from(most) << 40 | i64::from(!capturers) << 32 | step as i64);
        }
        (sure, (hope > i64::MIN).then_some(hope as u32 as usize))
    }

    /// Notes the question whether a sacrifice wins, or else whether it avoids losing.
    #[inline(always)]
    fn ask(&mut self, step: usize, wins: bool) {
        if !replace(&mut self.bounds[step].is_asked, true) {
            let goal = if wins { Claim::Win } else { Claim::NotLoss };
            self.asked_steps.push(step);
            self.questions.push(Question { after: self.steps.after[step], goal, reached: false });
        }
    }

    /// Searches the sacrifices that were asked about, and narrows their bounds.
    #[inline(always)]
    fn answer(&mut self) -> Result<(), ReadError> {
        self.search.answer(&mut self.questions)?;
        for (step, Question { goal, reached, .. }) in self.asked_steps.drain(..).zip(self.questions.drain(..)) {
            let bounds = &mut self.bounds[step];
            let (if_reached, if_missed) = if goal == Claim::Win { (WIN_IN_2, 0) } else { (0, -WIN_IN_2) };
            bounds.least = select_unpredictable(reached, if_reached, bounds.least);
            bounds.most = select_unpredictable(reached, bounds.most, if_missed);
            bounds.is_asked = false;
        }
        Ok(())
    }
}

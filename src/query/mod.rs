//! All that the tables say of a position, for `probe` and for the server.

pub mod analysis;
pub mod json;

use crate::{
    Line, LineEnd, MissingTable, Position, Probe, ProbeError, RankedTurn, Rules, TableError, Tablebase, Value,
};

pub struct Answer {
    pub position: Position,
    pub rules: Rules,
    pub probe: Result<Probe, MissingTable>,
    /// Best first.
    pub turns: Vec<RankedTurn>,
    pub line: Option<Line>,
}

impl Answer {
    pub fn new(tables: &Tablebase, position: Position, rules: Rules, with_line: bool) -> Result<Self, TableError> {
        Ok(Self {
            position,
            rules,
            probe: answered(tables.probe(&position, rules))?,
            turns: tables.rank_turns(&position, rules)?,
            line: with_line.then(|| tables.best_line(&position, rules)).transpose()?,
        })
    }

    pub fn value(&self) -> Option<Value> {
        self.probe.as_ref().ok().map(|probe| probe.value)
    }

    pub fn dtc(&self) -> Option<u16> {
        self.probe.as_ref().ok()?.dtc
    }

    pub fn dte(&self) -> Option<u16> {
        self.probe.as_ref().ok()?.dte
    }

    /// Whether more tables would add nothing but distances to the end.
    pub fn is_complete(&self) -> bool {
        let is_known = |value, dtc: Option<u16>| value == Some(Value::Draw) || dtc.is_some();
        is_known(self.value(), self.dtc())
            && self.turns.iter().all(|turn| is_known(turn.value, turn.dtc))
            && !self.line.as_ref().is_some_and(|line| matches!(line.end, LineEnd::Missing(_)))
    }
}

/// A position's value and dtc, with no search for its dte. A missing table is an answer, and only a bad one an error.
pub fn probe(tables: &Tablebase, position: &Position, rules: Rules) -> Result<Result<Probe, MissingTable>, TableError> {
    answered(tables.probe_dtc(position, rules))
}

fn answered(probe: Result<Probe, ProbeError>) -> Result<Result<Probe, MissingTable>, TableError> {
    probe.map_or_else(|error| error.into_missing().map(Err), |probe| Ok(Ok(probe)))
}

/// A value as every output spells it.
pub fn value_name(value: Option<Value>) -> &'static str {
    match value {
        Some(Value::Win) => "win",
        Some(Value::Draw) => "draw",
        Some(Value::Loss) => "loss",
        None => "unknown",
    }
}

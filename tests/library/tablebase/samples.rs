//! Random positions of a slice.

use std::collections::HashMap;

use fanorona::{Sample, SampleError, TableId, Value};

use super::*;

fn dimy(slice: &str) -> TableId {
    TableId::new(Board::DIMY, RULES, slice.parse().unwrap())
}

/// Every position of a population must come about equally often, by Pearson's test at five standard deviations.
#[track_caller]
fn assert_uniform(drawn: impl Iterator<Item = Position>, population: &[Position]) {
    const EACH: usize = 40;
    let mut counts: HashMap<Position, f64> = population.iter().map(|&position| (position, 0.0)).collect();
    drawn.take(EACH * population.len()).for_each(|position| *counts.get_mut(&position).unwrap() += 1.0);
    let statistic: f64 = counts.values().map(|count| (count - EACH as f64).powi(2) / EACH as f64).sum();
    let freedom = population.len() as f64 - 1.0;
    assert!(
        (statistic - freedom).abs() < 5.0 * (2.0 * freedom).sqrt(),
        "{statistic} with {freedom} degrees of freedom"
    );
}

#[test]
fn each_kind_of_sample_is_uniform() {
    let pairs = (0..25).flat_map(|mover| (0..25).map(move |opponent| (1 << mover, 1 << opponent)));
    let place = |(mover, opponent)| Position::from_bitboards(Board::DIMY, mover, opponent, Color::White).ok();
    let mut population: Vec<Position> = pairs.filter_map(place).collect();
    let uniform = Sample::uniform(&TABLES, dimy("1v1"), 1).unwrap();
    assert_uniform((0..).map(|number| uniform.get(number).unwrap().0), &population);
    let first_of = |seed| Sample::uniform(&TABLES, dimy("1v1"), seed).unwrap().get(0).unwrap().0;
    assert_uniform((0..).map(first_of), &population);

    let balanced = uniform.balanced().unwrap();
    for (first, value) in (0..).zip([Value::Win, Value::Draw, Value::Loss]) {
        let alike = Vec::from_iter(population.iter().copied().filter(|it| TABLES.value(it, RULES).unwrap() == value));
        assert_uniform((first..).step_by(3).map(|number| balanced.get(number).unwrap().0), &alike);
    }

    population.retain(|position| !position.turns(RULES)[0].is_capture());
    let quiet = Sample::quiet(&TABLES, dimy("1v1"), 1).unwrap();
    assert_uniform((0..).map(|number| quiet.get(number).unwrap().0), &population);
}

#[test]
fn a_value_that_no_position_has_is_left_out() {
    let sample = Sample::quiet(&TABLES, TableId::new(Board::SIVY, RULES, "1v3".parse().unwrap()), 1).unwrap();
    assert_eq!(sample.left_out(), []);
    let sample = sample.balanced().unwrap();
    assert_eq!(sample.left_out(), [Value::Win]);
    assert_eq!([0, 1, 2].map(|number| sample.get(number).unwrap().1.value), [Value::Draw, Value::Loss, Value::Draw]);
}

#[test]
fn a_sample_that_cannot_be_drawn_is_refused() {
    assert!(matches!(Sample::uniform(&TABLES, dimy("4v4"), 1), Err(SampleError::Probe(_))));
    let copy = dimy_copy(|name| name.starts_with("3v3"));
    let tables = Tablebase::open(&copy).unwrap();
    let sample = Sample::uniform(&tables, dimy("3v3"), 1).unwrap();
    assert!((0..100).any(|number| matches!(sample.get(number), Err(SampleError::Probe(_)))));
}

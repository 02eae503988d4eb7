//! Series of cases in which each asks for more than the one before, and so must cost no less.

use super::case::Case;
use super::command;

const TOLERANCES: [f64; 10] = [0.1, 0.05, 0.03, 0.02, 0.01, 0.005, 0.003, 0.002, 0.001, 0.0005];
const SHARES_OF_RANGE: [f64; 5] = [0.2, 0.4, 0.6, 0.8, 1.0];

/// Ever tighter tolerances, as parts of the formula's size.
pub fn tightening(case: &Case) -> Vec<Case> {
    let values = case.values(100);
    let size = super::game_maths::rounded(values[0].abs().max(values[values.len() - 1].abs()) / 10.0, 1);
    TOLERANCES
        .iter()
        .map(|share| case.clone().within(&super::game_maths::rounded(share * size, 2).to_string()))
        .collect()
}

/// Ever more of the first input's range, from its lower end.
pub fn widening(case: &Case) -> Vec<Case> {
    let part = |share: &f64| {
        let mut case = case.clone();
        let (low, high) = case.inputs[0].range.unwrap();
        let end = super::game_maths::rounded(low + (high - low) * share, 4);
        case.inputs[0].range = Some((low, if case.axes()[0].is_whole { end.round() } else { end }));
        case
    };
    SHARES_OF_RANGE.iter().map(part).collect()
}

/// How many compile, and each of those that costs more than a later one, with the two costs.
pub fn inversions(ladder: &[Case]) -> (usize, Vec<(&Case, [u64; 2])>) {
    let cost = |case| Some((case, Some(command::check(case, &[])).filter(|answer| answer.is_accepted)?.cost()));
    let costs = Vec::from_iter(ladder.iter().filter_map(cost));
    let inversion = |(index, &(case, cost))| {
        let least = costs.iter().skip(index).map(|later| later.1).min()?;
        (least < cost).then_some((case, [cost, least]))
    };
    (costs.len(), costs.iter().enumerate().filter_map(inversion).collect())
}

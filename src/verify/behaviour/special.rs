//! The inputs at which a formula may have a landmark.

use std::ops::Range;

use crate::verify::reference::Reference;
use crate::verify::sampling::{Points, Random, Sample, Space, quarter_turn, thinned};

/// For each angle: this many quarter turns nearest to zero, and as many spread over the rest.
const QUARTERS_TRIED: usize = 24;
/// No float is a quarter turn in radians, so only those of the first turn count.
const QUARTERS_OF_ONE_TURN: f64 = 4.0;
const MOST_COMBINATIONS: usize = 384;
/// How many high-precision calls the points may take.
const PRECISE_CALLS: usize = 48;

/// A point with nothing special about it. Steps of the golden ratio never repeat.
pub fn ordinary_point(space: &Space, variant: usize) -> Vec<f64> {
    let share = |input: usize| (0.37 + 0.618_033_988_7 * (input + 7 * variant) as f64).fract();
    space.axes.iter().enumerate().map(|(input, axis)| axis.evenly(0.05 + 0.9 * share(input))).collect()
}

/// Each special value beside ordinary ones, and then in combination.
pub fn sample(reference: &Reference, space: &Space) -> Sample {
    let groups = reference.formula.input_groups();
    let values = Vec::from_iter(groups.iter().map(|group| special_values(reference, space, group)));
    let mut all = Vec::new();
    for base in [0, 1].map(|variant| ordinary_point(space, variant)) {
        for (group, value) in
            groups.iter().zip(&values).flat_map(|(group, values)| values.iter().map(move |x| (group, x)))
        {
            all.push(base.clone());
            all.last_mut().expect("it was just added")[group.clone()].fill(*value);
        }
    }
    let count = values.iter().fold(1, |count: usize, values| count.saturating_mul(values.len() + 1));
    let random = &mut Random::new(5);
    for mut number in 0..count.min(MOST_COMBINATIONS) {
        let (mut point, mut is_special) = (ordinary_point(space, 0), false);
        for (group, values) in groups.iter().zip(&values) {
            let choices = values.len() + 1;
            let choice = if count > MOST_COMBINATIONS { random.below(choices) } else { number % choices };
            number /= choices;
            if let Some(&value) = values.get(choice) {
                point[group.clone()].fill(value);
                is_special = true;
            }
        }
        all.extend(is_special.then_some(point));
    }
    all.sort_by(|a, b| a.partial_cmp(b).expect("inputs are numbers"));
    all.dedup();
    Sample::new(reference, space.points(&all)).sharpened(reference, PRECISE_CALLS)
}

/// Of a vector or a rotator, only zero is special.
fn special_values(reference: &Reference, space: &Space, group: &Range<usize>) -> Vec<f64> {
    let (input, axis) = (&reference.formula.inputs[group.start], &space.axes[group.start]);
    let mut values = vec![0.0];
    if group.len() == 1 {
        values.extend([1.0, -1.0].iter().chain(&input.exact));
        values.extend(input.declared.then_some([axis.low, axis.high]).into_iter().flatten());
        values.extend(quarter_turns(reference, space, group.start));
    }
    values.retain(|&value| space.axes[group.clone()].iter().all(|axis| axis.contains(value)));
    values.sort_by(f64::total_cmp);
    values.dedup();
    values
}

/// Of the angles that grow in step with this input, and depend on no other.
fn quarter_turns(reference: &Reference, space: &Space, input: usize) -> Vec<f64> {
    let axis = &space.axes[input];
    let stops = [axis.low, axis.evenly(0.37), axis.high];
    let mut line: Points = space.no_points();
    for (variant, stop) in stops.into_iter().enumerate() {
        let base = ordinary_point(space, variant);
        line.push_with(|index| if index == input { stop } else { base[index] });
    }
    let mut values = Vec::new();
    reference.evaluate(&line.columns, line.len(), |batch| {
        for (quarter, angle) in reference.nodes().filter_map(|(_, node)| Some((quarter_turn(&node.op)?, node.args[0])))
        {
            let [first, inner, last] = [0, 1, 2].map(|lane| batch.values(angle)[lane] / quarter);
            let slope = (last - first) / axis.width();
            let is_straight = (first + slope * (stops[1] - axis.low) - inner).abs() < 1e-9;
            if !is_straight || slope == 0.0 {
                continue;
            }
            for turn in whole_numbers(first.min(last), first.max(last)) {
                let place = axis.low + (turn - first) / slope;
                let miss = ((axis.snap(place) - place) * slope).abs();
                let is_nearest_float = !axis.is_whole && turn.abs() <= QUARTERS_OF_ONE_TURN;
                values.extend((miss < 1e-9 || is_nearest_float).then(|| axis.snap(place)));
            }
        }
    });
    values.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
    thinned(&values, 4 * QUARTERS_TRIED)
}

fn whole_numbers(low: f64, high: f64) -> impl Iterator<Item = f64> {
    let (low, high) = ((low - 1e-6).ceil(), (high + 1e-6).floor()); // An end may have been rounded to f32.
    let start = (-(QUARTERS_TRIED as f64) / 2.0).min(high - QUARTERS_TRIED as f64).max(low);
    let near = (0..=QUARTERS_TRIED).map(move |step| start + step as f64);
    // Each further one is at another place in its turn.
    let far = (0..QUARTERS_TRIED)
        .map(move |step| (low + (high - low) * step as f64 / QUARTERS_TRIED as f64).round() + (step % 4) as f64);
    near.chain(far).filter(move |&turn| turn <= high)
}

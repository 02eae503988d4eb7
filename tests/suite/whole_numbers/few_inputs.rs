//! With at most 4,096 combinations of whole inputs, no jump has any slack.

use super::{Case, as_floats, assert_exact, ranges};
use crate::job::{Job, LANGUAGES};

/// The small terms settle the inputs that are right on a jump, and no other is as near to one.
pub const CURVES: &[Case] = &[
    ("ceil(75 + 25 * level^1.95)", "level:int=1..252", |x| {
        (75.0 + 25.0 * (x[0] as f64).powf(1.95) - 1e-9).ceil() as i128
    }),
    ("ceil(75 + 25 * level^1.95)", "level:int=1..1000", |x| {
        (75.0 + 25.0 * (x[0] as f64).powf(1.95) - 1e-9).ceil() as i128
    }),
    ("floor(0.3 * rank^1.6 + 3000)", "rank:int=1..1000", |x| (0.3 * (x[0] as f64).powf(1.6) + 3000.0 + 1e-9) as i128),
    ("floor(90 * a^1.3 * sqrt(b))", "a:int=1..64 b:int=1..64", |x| {
        (90.0 * (x[0] as f64).powf(1.3) * (x[1] as f64).sqrt() + 1e-9) as i128
    }),
];

fn every_point(inputs: &str) -> Vec<Vec<i128>> {
    ranges(inputs).into_iter().fold(vec![Vec::new()], |points, [low, high]| {
        points.iter().flat_map(|point| (low..=high).map(move |x| [point.as_slice(), &[x]].concat())).collect()
    })
}

#[test]
fn a_rounded_curve_is_exact_at_every_input() {
    for (&(formula, inputs, exact), target) in CURVES.iter().flat_map(|case| LANGUAGES.map(|target| (case, target))) {
        assert_exact(&Job::new(formula, inputs, target).emit(), &every_point(inputs), |point| Some(exact(point)));
    }
}

#[test]
fn a_float_that_jumps_is_on_the_right_side_at_every_input() {
    let (_, inputs, whole) = CURVES[2];
    for target in LANGUAGES {
        let emitted = Job::new("floor(0.3 * rank^1.6 + 3000) / 8", inputs, target).within("0.01").emit();
        let points = every_point(inputs);
        let run = emitted.run(&as_floats(&points), emitted.roundings()[0]);
        for (point, got) in points.iter().zip(&run.outputs[0]) {
            assert!((got - whole(point) as f64 / 8.0).abs() <= 0.01, "{target} at {point:?}");
        }
    }
}

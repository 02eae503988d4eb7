//! Spreads points over the inputs' ranges, with no knowledge of the script.

use super::degenerate::{TripleInput, degenerate};
use super::points::{Points, thinned};
use super::random::Random;
use super::space::{Axis, Space};
use crate::base::float::power_of_two;
use crate::formula::Op;
use crate::verify::reference::Reference;

const MOST_LITERALS: usize = 32;
const MOST_SINGLED_OUT: usize = 256;
/// Values down to this share of a range's reach get a spread of their own, besides the one over every power of two.
const MODERATE: f64 = 1e-7;

pub struct Scatter {
    axes: Vec<Axis>,
    /// For each input, the values that people and scripts single out.
    notable: Vec<Vec<f64>>,
    triples: Vec<TripleInput>,
}

impl Scatter {
    pub fn new(space: &Space, reference: &Reference) -> Self {
        let literals = reference.nodes().filter_map(|(_, node)| match &node.op {
            Op::Literal(literal) => Some(literal.value()),
            _ => None,
        });
        let mut sizes = thinned(&literals.collect::<Vec<_>>(), MOST_LITERALS);
        sizes.extend((0..=20).map(|halves| f64::from(halves) / 2.0));
        sizes.extend((1..=16).map(|eighths| f64::from(eighths) * 45.0));
        sizes.extend((1..=8).map(|eighths| f64::from(eighths) * std::f64::consts::FRAC_PI_4));
        sizes.extend((-6..=9).map(|exponent| pxfm::f_exp10(f64::from(exponent))));
        sizes.extend([-149, -126, -75, -64, -24, 15, 16, 23, 24, 31].map(power_of_two));
        let notable = space.axes.iter().map(|axis| {
            let values = sizes.iter().flat_map(|&size| [size, -size]).filter(|&value| axis.contains(value));
            values.chain([axis.low, axis.high, axis.evenly(0.5)]).map(|value| axis.snap(value)).collect()
        });
        let triples = reference.formula.inputs.iter().enumerate().filter_map(|(start, input)| {
            input.component.filter(|component| component.axis == 0).map(|first| TripleInput { start, of: first.of })
        });
        Self { axes: space.axes.clone(), notable: notable.collect(), triples: triples.collect() }
    }

    /// Every mix of ends and zeros, or as many as fit, and then notable values.
    pub fn corners(&self, count: usize, random: &mut Random) -> Points {
        let mut points = Points::new(self.axes.len());
        let mixes = 3usize.saturating_pow(self.axes.len() as u32);
        for mix in 0..mixes.min(count) {
            let mut digits = mix;
            points.push_with(|input| {
                let digit = match mix {
                    _ if mixes <= count => digits % 3,
                    0..3 => mix,
                    _ => random.below(2 + mix % 2),
                };
                digits /= 3;
                corner(&self.axes[input], digit)
            });
        }
        let longest = self.notable.iter().map(Vec::len).max().unwrap_or(0);
        for index in 0..longest.min(count) {
            points.push_with(|input| self.notable[input][index % self.notable[input].len()]);
        }
        points
    }

    /// Each notable value and each power of two, with the values beside them.
    pub fn round_numbers(&self, random: &mut Random) -> Points {
        let mut points = Points::new(self.axes.len());
        for (moved, axis) in self.axes.iter().enumerate() {
            let powers =
                (-149..128).map(power_of_two).flat_map(|size| [size, -size]).filter(|&value| axis.contains(value));
            let values: Vec<f64> = powers.chain(self.notable[moved].iter().copied()).collect();
            for value in thinned(&values, 2048 / self.axes.len() + 1) {
                for steps in -1..=1 {
                    let value = axis.step(axis.snap(value), steps);
                    points.push_with(|input| if input == moved { value } else { self.any_value(input, random) });
                }
            }
        }
        points
    }

    /// Each input at each of these values, with the others anywhere. Notable values are tried already.
    pub fn at_values(&self, values: &[f64], random: &mut Random) -> Points {
        let mut points = Points::new(self.axes.len());
        for (moved, axis) in self.axes.iter().enumerate() {
            let is_new = |value: &f64| axis.contains(*value) && !self.notable[moved].contains(value);
            for value in thinned(values, MOST_SINGLED_OUT).into_iter().filter(is_new) {
                for _ in 0..if self.axes.len() > 1 { 8 } else { 1 } {
                    points.push_with(
                        |input| if input == moved { axis.snap(value) } else { self.any_value(input, random) },
                    );
                }
            }
        }
        points
    }

    pub fn spread(&self, count: usize, random: &mut Random) -> Points {
        if let [axis] = &self.axes[..] {
            return spread_along(axis, count, random);
        }
        let mut points = Points::new(self.axes.len());
        let mut point = vec![0.0; self.axes.len()];
        for _ in 0..count {
            self.draw(&mut point, random);
            points.push(&point);
        }
        points
    }

    pub fn any_value(&self, input: usize, random: &mut Random) -> f64 {
        let axis = &self.axes[input];
        match random.below(12) {
            0 => axis.by_size(random.unit(), 0.0),
            1 | 2 => axis.by_size(random.unit(), axis.magnitude() * MODERATE),
            3 => corner(axis, random.below(3)),
            4 => self.notable[input][random.below(self.notable[input].len())],
            5 => near_an_end(axis, random.one_in(2), random.scale(1..24) * random.unit()),
            _ => axis.evenly(random.unit()),
        }
    }

    fn draw(&self, point: &mut [f64], random: &mut Random) {
        let style = random.below(10);
        let scale = random.scale(0..if style == 4 { 24 } else { 160 });
        for (input, axis) in self.axes.iter().enumerate() {
            point[input] = match style {
                0..=2 => axis.evenly(random.unit()),
                // All small together, as a short vector is.
                3 | 4 if axis.contains(0.0) => axis.snap(axis.evenly(random.unit()) * scale),
                _ => self.any_value(input, random),
            };
        }
        if style == 9 && point.len() > 1 {
            self.echo(point, random);
        } else if !self.triples.is_empty() && random.one_in(3) {
            degenerate(&self.triples, &self.axes, point, random);
        }
    }

    /// Makes later inputs equal or opposite to earlier ones, or nearly so.
    fn echo(&self, point: &mut [f64], random: &mut Random) {
        let lag = 1 + random.below(point.len() - 1);
        let sign = if random.one_in(3) { -1.0 } else { 1.0 };
        let blur = if random.one_in(2) { 0.0 } else { random.scale(4..28) };
        for (input, axis) in self.axes.iter().enumerate().skip(lag) {
            let value = sign * point[input - lag] + blur * axis.width() * random.signed();
            if axis.contains(value) {
                point[input] = axis.snap(value);
            }
        }
    }
}

/// Several ordered runs, so that neighbours in the list are mostly neighbours in value.
fn spread_along(axis: &Axis, count: usize, random: &mut Random) -> Points {
    let mut values = Vec::with_capacity(count);
    let mut run = |sixteenths: usize, value_at: &dyn Fn(f64) -> f64| {
        let length = count * sixteenths / 16;
        values.extend((0..length).map(|index| value_at((index as f64 + random.unit()) / length as f64)));
    };
    let inset = |share: f64| Axis { low: MODERATE, high: 0.25, is_whole: false }.by_size(share, 0.0);
    run(10, &|share| axis.evenly(share));
    run(3, &|share| axis.by_size(share, axis.magnitude() * MODERATE));
    run(1, &|share| axis.by_size(share, 0.0));
    run(1, &|share| near_an_end(axis, false, inset(share)));
    run(1, &|share| near_an_end(axis, true, inset(share)));
    let len = values.len();
    Points::from_columns(vec![values], len)
}

fn near_an_end(axis: &Axis, is_high: bool, inset: f64) -> f64 {
    axis.evenly(if is_high { 1.0 - inset } else { inset })
}

fn corner(axis: &Axis, which: usize) -> f64 {
    axis.snap([axis.low, axis.high, 0.0][which])
}

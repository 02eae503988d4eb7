//! The values that a script can be given: every f32, or every whole number, in each input's range.

use std::ops::Range;

use super::points::Points;
use super::random::Random;
use crate::base::graph::Scalar;
use crate::base::interval::Interval;
use crate::formula::Formula;

/// With only whole inputs, this many combinations are all tried.
const MOST_WHOLE_COMBINATIONS: u64 = 1 << 20;
/// With a float input, trying this many is about as quick as a hunt.
const MOST_FLOAT_COMBINATIONS: u64 = 1 << 18;

#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub low: f64,
    pub high: f64,
    pub is_whole: bool,
}

impl Axis {
    pub fn width(&self) -> f64 {
        self.high - self.low
    }

    /// The largest size of a value.
    pub fn magnitude(&self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    pub fn contains(&self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    /// The nearest value that the input can take. Adding 0 turns -0 into 0.
    pub fn snap(&self, value: f64) -> f64 {
        let value = value.max(self.low).min(self.high);
        (if self.is_whole { value.round() } else { f64::from(value as f32) }) + 0.0
    }

    /// Numbers the values in order, so that neighbours differ by 1 and zero is 0.
    pub fn rank(&self, value: f64) -> i64 {
        if self.is_whole {
            return value as i64;
        }
        let size = i64::from((value.abs() as f32).to_bits());
        if value < 0.0 { -size } else { size }
    }

    pub fn at_rank(&self, rank: i64) -> f64 {
        let rank = rank.max(self.rank(self.low)).min(self.rank(self.high));
        if self.is_whole {
            return rank as f64;
        }
        f64::from(f32::from_bits(rank.unsigned_abs() as u32)).copysign(rank as f64)
    }

    /// Adds the value at each rank. A float's is built in 32 bits, so that the loop is vectorised.
    fn extend_by_rank(&self, column: &mut Vec<f64>, ranks: Range<i64>) {
        if self.is_whole {
            return column.extend(ranks.map(|rank| rank as f64));
        }
        let bits = |rank: i32| rank.unsigned_abs() | (rank & i32::MIN) as u32;
        column.extend((ranks.start as i32..ranks.end as i32).map(|rank| f64::from(f32::from_bits(bits(rank)))));
    }

    pub fn step(&self, value: f64, steps: i64) -> f64 {
        self.at_rank(self.rank(value).saturating_add(steps))
    }

    pub fn count(&self) -> u64 {
        self.rank(self.high).abs_diff(self.rank(self.low)).saturating_add(1)
    }

    /// The value that is `share` of the way along the range.
    pub fn evenly(&self, share: f64) -> f64 {
        let margin = if self.is_whole { 0.5 } else { 0.0 };
        self.snap(self.low - margin + share * (self.width() + 2.0 * margin))
    }

    /// Like [`Self::evenly`], with equal room for each power of two whose size is at least `least`.
    pub fn by_size(&self, share: f64, least: f64) -> f64 {
        let floats = Self { is_whole: false, ..*self };
        let gap = floats.rank(if self.is_whole { least.max(0.5) } else { least });
        let closed = |end: f64| floats.rank(end).signum() * (floats.rank(end).abs() - gap).max(0);
        let (first, last) = (closed(self.low), closed(self.high));
        let rank = first + (share * (last - first + 1) as f64) as i64;
        self.snap(floats.at_rank(rank + rank.signum() * gap))
    }

    /// Another value near `value`, within the range's width or the value's own size, halved a random number of times.
    pub fn nudge(&self, value: f64, halvings: Range<usize>, random: &mut Random) -> f64 {
        let span = if random.one_in(2) { self.width() } else { self.width().min(4.0 * value.abs()) };
        let offset = span * random.scale(halvings) * random.signed();
        let moved = self.snap(if self.contains(value + offset) { value + offset } else { value - offset });
        if moved == value { self.step(value, random.below(33) as i64 - 16) } else { moved }
    }
}

pub struct Space {
    pub axes: Vec<Axis>,
}

impl Space {
    pub fn new(formula: &Formula) -> Self {
        let axes = formula.inputs.iter().map(|input| Axis {
            low: input.low + 0.0,
            high: input.high + 0.0,
            is_whole: input.ty != Scalar::Float,
        });
        Self { axes: axes.collect() }
    }

    pub fn no_points(&self) -> Points {
        Points::new(self.axes.len())
    }

    pub fn points<'p>(&self, each: impl IntoIterator<Item = &'p Vec<f64>>) -> Points {
        let mut points = self.no_points();
        each.into_iter().for_each(|point| points.push(point));
        points
    }

    pub fn is_whole(&self) -> bool {
        self.axes.iter().all(|axis| axis.is_whole)
    }

    pub fn within(&self, ranges: &[Interval]) -> Self {
        let narrowed = |(axis, range): (&Axis, &Interval)| Axis { low: range.low, high: range.high, ..*axis };
        Self { axes: self.axes.iter().zip(ranges).map(narrowed).collect() }
    }

    pub fn size(&self) -> u64 {
        self.axes.iter().fold(1, |size, axis| size.saturating_mul(axis.count()))
    }

    /// Every point, `count` at a time.
    pub fn batches(&self, count: u64) -> impl Iterator<Item = Points> {
        let size = self.size();
        (0..size).step_by(count as usize).map(move |start| self.enumerate(start..size.min(start + count)))
    }

    /// How many points there are, if they are few enough to try them all.
    pub fn small_size(&self) -> Option<u64> {
        let size = self.size();
        (size <= if self.is_whole() { MOST_WHOLE_COMBINATIONS } else { MOST_FLOAT_COMBINATIONS }).then_some(size)
    }

    /// Some of all the points, which are numbered with the first input changing fastest.
    pub fn enumerate(&self, numbers: Range<u64>) -> Points {
        let mut stride = 1;
        let columns = self.axes.iter().map(|axis| {
            let (first, count) = (axis.rank(axis.low), axis.count());
            let mut column = Vec::with_capacity((numbers.end - numbers.start) as usize);
            let mut number = numbers.start;
            while number < numbers.end {
                let (place, left) = (number / stride % count, numbers.end - number);
                let rank = first + place as i64;
                if stride == 1 {
                    axis.extend_by_rank(&mut column, rank..rank + (count - place).min(left) as i64);
                } else {
                    column.resize(column.len() + (stride - number % stride).min(left) as usize, axis.at_rank(rank));
                }
                number = numbers.start + column.len() as u64;
            }
            stride = stride.saturating_mul(count);
            column
        });
        Points::from_columns(columns.collect(), (numbers.end - numbers.start) as usize)
    }

    /// Adds a point near `centre`, with one input moved or all of them.
    pub fn push_near(&self, points: &mut Points, centre: &[f64], halvings: Range<usize>, random: &mut Random) {
        if self.axes.len() > 1 && random.one_in(4) {
            let moved = random.below(self.axes.len());
            return self.push_along_ridge(
                points,
                centre,
                moved,
                self.axes[moved].nudge(centre[moved], halvings, random),
            );
        }
        let only = (self.axes.len() > 1 && random.one_in(2)).then(|| random.below(self.axes.len()));
        points.push_with(|input| match only {
            Some(moved) if moved != input => centre[input],
            _ => self.axes[input].nudge(centre[input], halvings.clone(), random),
        });
    }

    /// Adds `centre` with one input set to `value`, and the input nearest it in size moved along. What depends on their
    /// difference or their sum then stays, while the rounding changes.
    pub fn push_along_ridge(&self, points: &mut Points, centre: &[f64], moved: usize, value: f64) {
        let gap = |&other: &usize| (centre[other].abs() - centre[moved].abs()).abs();
        let partner = (0..centre.len()).filter(|&other| other != moved).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        points.push_with(|input| match centre[input] {
            _ if input == moved => value,
            own if Some(input) == partner => {
                self.axes[input].snap(own + (value - centre[moved]) * (own * centre[moved]).signum())
            }
            own => own,
        });
    }

    /// Adds `centre`, and the points up to two values from it along one input.
    pub fn push_beside(&self, points: &mut Points, centre: &[f64], random: &mut Random) {
        let moved = random.below(self.axes.len());
        for steps in -2..=2 {
            points.push_with(|input| self.axes[input].step(centre[input], if input == moved { steps } else { 0 }));
        }
    }
}

//! A function of one number that is given by rows: a cubic or less between each row and the next.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::cubic::Cubic;
use super::float::power_of_two;
use super::interval::Interval;

pub const MOST_ROWS: usize = 100_000;
/// The name of the table of the powers of two, which no user's table can have.
pub const WEIGHTS: &str = "2^";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Linear,
    /// Monotone between rows: Fritsch and Butland's PCHIP.
    Smooth,
    /// The row at or before the argument.
    Step,
}

#[derive(PartialEq)]
pub struct Table {
    pub name: String,
    /// The `x` of each row, ascending.
    pub knots: Vec<f64>,
    /// One before the first knot, and one from each knot on.
    pieces: Vec<Cubic>,
    /// Holds each piece's values.
    bounds: Vec<Interval>,
    pub is_continuous: bool,
    /// Its values are exact whole numbers.
    pub is_whole: bool,
    /// Bounds the size of its slope, jumps aside.
    pub steepest: f64,
}

impl Eq for Table {}

impl Hash for Table {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.name, self.knots.len()).hash(state);
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.name)
    }
}

impl Table {
    /// From at least one row, in ascending order of `x`.
    pub fn new(name: &str, rows: &[(f64, f64)], interpolation: Interpolation) -> Self {
        let slopes = if interpolation == Interpolation::Smooth { monotone_slopes(rows) } else { Vec::new() };
        let piece = |(index, pair): (usize, &[(f64, f64)])| match interpolation {
            Interpolation::Linear => (Cubic::through(pair), Interval::between(pair[0].1, pair[1].1)),
            Interpolation::Smooth => (
                Cubic::with_slopes([pair[0], pair[1]], [slopes[index], slopes[index + 1]]),
                Interval::between(pair[0].1, pair[1].1),
            ),
            Interpolation::Step => held(pair[0]),
        };
        let pieces = [held(rows[0])].into_iter().chain(rows.windows(2).enumerate().map(piece));
        let (pieces, bounds) = pieces.chain([held(rows[rows.len() - 1])]).unzip();
        let (knots, is_continuous) = (rows.iter().map(|row| row.0).collect(), interpolation != Interpolation::Step);
        let table =
            Self { name: name.to_owned(), knots, pieces, bounds, is_continuous, is_whole: false, steepest: 0.0 };
        Self { steepest: table.slopes(Interval::ANY).magnitude(), ..table }
    }

    /// A step table of whole numbers.
    pub fn whole(name: &str, rows: &[(f64, f64)]) -> Self {
        Self { is_whole: true, ..Self::new(name, rows, Interpolation::Step) }
    }

    /// What a shift multiplies or divides by, for each count up to `most`. Below 0 it is the 0 of a guard.
    pub fn weights(most: i32) -> Self {
        let rows = (0..=most).map(|count| (count.into(), power_of_two(count)));
        Self::whole(WEIGHTS, &Vec::from_iter([(-1.0, 0.0)].into_iter().chain(rows)))
    }

    pub fn derivative(&self) -> Self {
        let pieces = Vec::from_iter(self.pieces.iter().map(Cubic::derivative));
        let bounds = self.across(Interval::ANY).map(|(index, x)| pieces[index].range(x)).collect();
        let (name, knots) = (format!("{}_slope", self.name), self.knots.clone());
        let table = Self { name, knots, pieces, bounds, is_continuous: false, is_whole: false, steepest: 0.0 };
        Self { steepest: table.slopes(Interval::ANY).magnitude(), ..table }
    }

    /// From the first row to the last.
    pub fn span(&self) -> Interval {
        Interval::new(self.knots[0], self.knots[self.knots.len() - 1])
    }

    /// How many rows are at or before `x`.
    pub fn place(&self, x: f64) -> usize {
        self.knots.partition_point(|&knot| knot <= x)
    }

    /// Those above the lower end of `x`, up to its upper end.
    pub fn knots_in(&self, x: Interval) -> &[f64] {
        if x.is_empty() { &[] } else { &self.knots[self.place(x.low)..self.place(x.high)] }
    }

    pub fn value(&self, x: f64) -> f64 {
        let place = self.place(x);
        self.bounds[place].nearest_to(self.pieces[place].at(x))
    }

    pub fn roundoff(&self, x: f64) -> f64 {
        self.pieces[self.place(x)].roundoff(Interval::point(x))
    }

    pub fn range(&self, x: Interval) -> Interval {
        if x.is_empty() {
            return x;
        }
        let (first, last) = (self.place(x.low), self.place(x.high));
        let ends = [first, last].map(|index| self.pieces[index].range(self.part(index, x)).meet(self.bounds[index]));
        let hull = self.bounds[first..last].iter().skip(1).fold(ends[0].hull(ends[1]), |hull, &next| hull.hull(next));
        Interval::new(hull.low, hull.high)
    }

    /// Encloses the slope of each piece that `x` meets.
    pub fn slopes(&self, x: Interval) -> Interval {
        self.across(x).fold(Interval::ZERO, |hull, (index, x)| hull.hull(self.pieces[index].derivative().range(x)))
    }

    /// One cubic for all of a finite range, and a bound on how far the table is from it there.
    pub fn as_cubic(&self, x: Interval) -> (Cubic, f64) {
        let cubic = if self.knots_in(x).len() <= 1 {
            self.pieces[self.place(x.middle())]
        } else {
            // The extremes of a Chebyshev polynomial, which keep the error near the least.
            Cubic::through(&[0.25, 0.0, 0.75, 1.0].map(|part| x.low + part * x.width()).map(|x| (x, self.value(x))))
        };
        let gaps = self.across(x).map(|(index, x)| self.pieces[index].gap_to(&cubic, x).magnitude());
        (cubic, gaps.fold(0.0, f64::max))
    }

    /// Each piece that `x` meets, with that part of `x`.
    fn across(&self, x: Interval) -> impl Iterator<Item = (usize, Interval)> {
        (self.place(x.low)..=self.place(x.high)).map(move |index| (index, self.part(index, x)))
    }

    fn part(&self, index: usize, x: Interval) -> Interval {
        let low = index.checked_sub(1).map_or(x.low, |before| self.knots[before].max(x.low));
        Interval::new(low, self.knots.get(index).map_or(x.high, |&next| next.min(x.high)))
    }
}

fn held((x, y): (f64, f64)) -> (Cubic, Interval) {
    (Cubic::constant(x, y), Interval::point(y))
}

/// At an inner row, the weighted harmonic mean of the chords beside it, or 0 at a turn. At an end, the slope of the
/// parabola through three rows, held to the limits in Moler's *Numerical Computing with MATLAB*, section 3.6.
fn monotone_slopes(rows: &[(f64, f64)]) -> Vec<f64> {
    let spans = rows.windows(2).map(|pair| (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1));
    let chords = Vec::from_iter(spans.map(|(width, rise)| (width, rise / width)));
    let inner = |pair: &[(f64, f64)]| {
        let [(before, left), (after, right)] = [pair[0], pair[1]];
        let weights = [2.0 * after + before, after + 2.0 * before];
        if left * right > 0.0 { (weights[0] + weights[1]) / (weights[0] / left + weights[1] / right) } else { 0.0 }
    };
    let end = |(near, own): (f64, f64), (far, next): (f64, f64)| {
        let slope = ((2.0 * near + far) * own - near * next) / (near + far);
        Interval::between(0.0, 3.0 * own).nearest_to(slope)
    };
    match chords[..] {
        [] => Vec::new(),
        [(_, only)] => vec![only; 2],
        _ => {
            let last = end(chords[chords.len() - 1], chords[chords.len() - 2]);
            [end(chords[0], chords[1])].into_iter().chain(chords.windows(2).map(inner)).chain([last]).collect()
        }
    }
}

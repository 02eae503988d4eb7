//! Narrows pairs of points down to the adjacent values between which something changes.

use super::points::Points;
use super::space::{Axis, Space};

/// After this many halvings by value, halving by rank gets through the crowd of floats near zero.
const HALVINGS_BY_VALUE: usize = 26;

/// Two points with different marks.
pub struct Bracket {
    pub near: Vec<f64>,
    pub far: Vec<f64>,
    /// The mark at `near`.
    pub mark: u64,
    /// Which kind of mark this bracket follows.
    pub kind: usize,
}

impl Bracket {
    pub fn after(points: &Points, index: usize, mark: u64, kind: usize) -> Self {
        Self { near: points.get(index), far: points.get(index + 1), mark, kind }
    }
}

/// `marks` is given points and a kind for each, and returns each point's mark of that kind.
pub fn narrow(space: &Space, brackets: &mut [Bracket], mut marks: impl FnMut(&Points, &[usize]) -> Vec<u64>) {
    let mut open: Vec<&mut Bracket> = brackets.iter_mut().collect();
    let mut point = vec![0.0; space.axes.len()];
    for halving in 0.. {
        let mut middles = space.no_points();
        open.retain(|bracket| {
            for (input, axis) in space.axes.iter().enumerate() {
                point[input] = between(axis, bracket.near[input], bracket.far[input], halving < HALVINGS_BY_VALUE);
            }
            let has_room = point != bracket.near;
            if has_room {
                middles.push(&point);
            }
            has_room
        });
        if open.is_empty() {
            return;
        }
        let kinds: Vec<usize> = open.iter().map(|bracket| bracket.kind).collect();
        for (index, (bracket, mark)) in open.iter_mut().zip(marks(&middles, &kinds)).enumerate() {
            let end = if mark == bracket.mark { &mut bracket.near } else { &mut bracket.far };
            for (value, column) in end.iter_mut().zip(&middles.columns) {
                *value = column[index];
            }
        }
    }
}

/// A value strictly between the two, or else `near`.
fn between(axis: &Axis, near: f64, far: f64, by_value: bool) -> f64 {
    let middle = axis.snap((near + far) / 2.0);
    if by_value && middle != near && middle != far {
        return middle;
    }
    axis.step(near, (axis.rank(far) - axis.rank(near)) / 2)
}

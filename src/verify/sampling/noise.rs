//! Finds the rare inputs at which the rounding errors of a script with one input all fall the same way.
//!
//! No slope leads to them, so it takes millions of tries. These are scored roughly, which is quick, and are spent on
//! ever fewer of the range's loudest cells. The best of them are then judged properly.

use super::peaks::{Peak, rank};
use super::points::Points;
use super::random::Random;
use super::sampler::Ground;
use super::tally::{LARGEST, Subject};
use super::worst_case::scaled;
use crate::formula::Tolerance;

/// The range is cut into this many cells of equal width, and as many again with equal numbers of floats.
const CELLS: usize = 512;
/// How many of the loudest cells each round keeps, and how many points it tries in each. By the last, that is often
/// every float that the cell has.
const ROUNDS: [(usize, usize); 5] = [(2 * CELLS, 1 << 7), (256, 1 << 9), (64, 1 << 12), (16, 1 << 15), (8, 1 << 17)];
/// This many points stay in the processor's cache.
const BATCH: usize = 2048;
const CANDIDATES: usize = 64;

struct Stretch {
    index: usize,
    /// The mean of the eighth powers of its errors, which follows their tail more steadily than the largest does.
    loudness: f64,
}

pub struct NoiseSweep<'a> {
    pub ground: &'a Ground<'a>,
    pub subject: Subject<'a>,
    pub output: usize,
    pub tolerance: Tolerance,
}

impl NoiseSweep<'_> {
    /// The most promising points, and how many were tried.
    pub fn loudest(&self, effort: f64, random: &mut Random) -> (Points, u64) {
        let axis = &self.ground.space.axes[0];
        let mut cells = Vec::from_iter((0..2 * CELLS).map(|index| Stretch { index, loudness: 0.0 }));
        let (mut peaks, mut tried) = (Vec::new(), 0);
        for (kept, most) in ROUNDS {
            cells.sort_by(|a, b| b.loudness.total_cmp(&a.loudness));
            cells.truncate(kept);
            for cell in &mut cells {
                let edge = |step: usize| match (cell.index % CELLS + step) as f64 / CELLS as f64 {
                    share if cell.index < CELLS => axis.rank(axis.evenly(share)),
                    share => axis.rank(axis.by_size(share, 0.0)),
                };
                let (first, floats) = (edge(0), (edge(1) - edge(0)).max(0) + 1);
                let count = scaled(most, effort).min(floats as usize);
                let (stride, mut sum) = (floats as f64 / count as f64, 0.0);
                for start in (0..count).step_by(BATCH) {
                    let value = |step: usize| {
                        axis.at_rank(first + ((stride * (step as f64 + random.unit())) as i64).min(floats - 1))
                    };
                    peaks.push(self.listen(Vec::from_iter((start..count.min(start + BATCH)).map(value)), &mut sum));
                }
                // A cell that has been tried in full has no more to give.
                cell.loudness = if stride > 1.0 { sum / count as f64 } else { 0.0 };
                tried += count as u64;
            }
        }
        rank(&mut peaks);
        let mut points = self.ground.space.no_points();
        peaks.iter().take(CANDIDATES).for_each(|peak| points.push(&peak.point));
        (points, tried)
    }

    /// The worst of these inputs.
    fn listen(&self, values: Vec<f64>, loudness: &mut f64) -> Peak {
        let (count, reference) = (values.len(), &self.ground.reference);
        let points = Points::from_columns(vec![values], count);
        let (run, node) = ((self.subject)(&points), reference.formula.outputs[self.output].node);
        let (mut score, mut worst) = (0.0, 0);
        reference.evaluate(&points.columns, count, |batch| {
            for (lane, (index, &exact)) in batch.points.clone().zip(batch.values(node)).enumerate() {
                let share = (run.outputs[self.output][index] - exact).abs() / self.tolerance.allowed(exact);
                if exact.abs() <= LARGEST && batch.admits(lane) {
                    // A whole step beside a jump is no error, and must not drown the noise.
                    let square = if share <= 1.0 { share * share } else { 0.0 };
                    *loudness += square * square * (square * square);
                    if share > score {
                        (score, worst) = (share, index);
                    }
                }
            }
        });
        Peak { score, point: points.get(worst) }
    }
}

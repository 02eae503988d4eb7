//! Runs a script where a proof asks: at points that it suspects, and on boxes that no bound settles.

use super::points::Points;
use super::sample::Sample;
use super::sampler::{Sampler, run};
use crate::base::interval::Interval;
use crate::verify::machine::Machine;
use crate::verify::proof::Oracle;
use crate::verify::{Coverage, Criterion, Verdict};

/// This many points stay in the processor's cache.
const BATCH: u64 = 1 << 11;
/// How many high-precision calls a batch may take.
const PRECISE_CALLS: usize = 8;

pub struct SpotChecks<'a> {
    pub sampler: &'a Sampler<'a>,
    pub machine: &'a Machine,
    pub criteria: &'a [Criterion],
    /// With all that has been seen.
    pub verdict: Verdict,
    pub suspects: Vec<Vec<f64>>,
}

impl SpotChecks<'_> {
    /// The verdict on these points alone.
    fn judge(&mut self, batches: impl Iterator<Item = Points>) -> Verdict {
        let (reference, subject) = (self.sampler.reference(), |points: &Points| run(self.machine, points));
        let mut tally = self.sampler.tally(self.criteria, &subject);
        for points in batches {
            let sample = Sample::new(reference, points).sharpened(reference, PRECISE_CALLS);
            tally.verdict.in_doubt += sample.count_in_doubt(reference);
            tally.score(&sample);
            if !tally.verdict.passes() {
                break;
            }
        }
        let verdict = tally.finish(Coverage::Sampled);
        self.verdict.merge(Verdict { in_doubt: 0, ..verdict.clone() });
        verdict
    }
}

impl Oracle for SpotChecks<'_> {
    fn count(&self, ranges: &[Interval]) -> u64 {
        self.sampler.space().within(ranges).size()
    }

    fn refutes(&mut self, points: &[Vec<f64>]) -> bool {
        let batch = self.sampler.space().points(points);
        self.suspects.extend_from_slice(points);
        !self.judge(std::iter::once(batch)).passes()
    }

    fn try_each(&mut self, ranges: &[Interval], output: Option<usize>) -> Option<f64> {
        let verdict = self.judge(self.sampler.space().within(ranges).batches(BATCH));
        if !verdict.passes() {
            return Some(f64::INFINITY);
        }
        output.map_or(Some(0.0), |output| (verdict.in_doubt == 0).then(|| verdict.outputs[output].error_ratio))
    }
}

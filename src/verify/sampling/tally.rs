//! Scores a script's results against the exact values, and keeps the worst.

use super::columns::Columns;
use super::forks::{Inquiry, Jumps};
use super::points::Points;
use super::sample::{HARMLESS_ERROR, Sample};
use super::{Coverage, Criterion, Verdict, Worst, WrongResults};
use crate::base::graph::{NodeId, Scalar};
use crate::formula::{Op, Tolerance};
use crate::verify::Proof;
use crate::verify::machine::{Run, Trap};
use crate::verify::reference::{Reference, gather, value};

/// A loosened standard allows this many times the bound on rounding to f32.
const ROUNDING_MARGIN: f64 = 4.0;
/// About the largest value that a guard gives: the logarithm of the smallest float.
const GUARDED_VALUE: f64 = 150.0;
pub const LARGEST: f64 = f32::MAX as f64;
/// The score of a point that the tolerance does not cover.
const LEFT_OUT: f64 = -1.0;

/// A script, or anything else that turns points into results.
pub type Subject<'a> = &'a dyn Fn(&Points) -> Run;

pub struct Tally<'a> {
    reference: &'a Reference<'a>,
    jumps: Option<&'a Jumps>,
    pub criteria: &'a [Criterion],
    pub subject: Subject<'a>,
    /// Whether a result must be finite where the formula is undefined.
    pub needs_guards: bool,
    pub verdict: Verdict,
}

/// How promising each point of a sample is.
pub struct Scores {
    /// A column for each output: the share of the allowed error or of a jump's slack.
    pub outputs: Vec<Vec<f64>>,
    pub run: Run,
}

impl<'a> Tally<'a> {
    pub fn new(
        reference: &'a Reference,
        jumps: Option<&'a Jumps>,
        criteria: &'a [Criterion],
        subject: Subject<'a>,
    ) -> Self {
        let unmeasured = Worst { error_ratio: LEFT_OUT, ..Worst::default() };
        let is_whole = reference.formula.inputs.iter().all(|input| input.ty != Scalar::Float);
        let verdict = Verdict {
            outputs: vec![unmeasured; criteria.len()],
            figures: Vec::new(),
            proof: Proof::default(),
            conduct: None,
            operations: 0,
            trap: None,
            coverage: Coverage::Sampled,
            tried: 0,
            in_doubt: 0,
            allows_slack: jumps.is_some_and(|jumps| !jumps.is_strict),
            wrong: vec![WrongResults::default(); if is_whole { criteria.len() } else { 0 }],
            misses_plain_jump: false,
            widest_skip: None,
        };
        Self { reference, jumps, criteria, subject, needs_guards: true, verdict }
    }

    /// Each endless run takes a long time, so one is enough.
    pub fn is_stuck(&self) -> bool {
        self.verdict.is_stuck()
    }

    /// A `rot` is scored once, with its first component.
    pub fn repeats_previous(&self, output: usize) -> bool {
        let output = &self.reference.formula.outputs[output];
        output.is_rotator() && output.component.is_some_and(|component| component.axis > 0)
    }

    pub fn score(&mut self, sample: &Sample) -> Scores {
        let run = (self.subject)(&sample.points);
        for worst in self.verdict.outputs.iter_mut().filter(|worst| worst.error_ratio == LEFT_OUT && sample.len() > 0) {
            worst.input = sample.points.get(0);
        }
        self.verdict.tried += sample.len() as u64;
        self.verdict.operations = run.operations.iter().copied().fold(self.verdict.operations, u32::max);
        for &(index, trap) in &run.traps {
            let overflows = || sample.exact.iter().all(|exact| exact[index].abs() > LARGEST);
            let is_news = self.verdict.trap.is_none() || (trap == Trap::EndlessLoop && !self.is_stuck());
            if is_news && (trap.halts() || !overflows()) {
                self.verdict.trap = Some((sample.points.get(index), trap));
            }
        }
        let mut outputs: Vec<Vec<f64>> = Vec::new();
        for output in 0..self.criteria.len() {
            if self.repeats_previous(output) {
                self.verdict.outputs[output] = self.verdict.outputs[output - 1].clone();
                outputs.push(outputs[output - 1].clone());
            } else {
                outputs.push(self.score_output(sample, &run, output));
            }
        }
        Scores { outputs, run }
    }

    /// Examines every point that the tolerance covers, and not only those that might be the worst.
    pub fn judge_each(&mut self, sample: &Sample, run: &Run, output: usize) -> Vec<(usize, Worst)> {
        let Columns { exact, reference_errors, got, .. } = Columns::new(self.reference, sample, run, output, false);
        let judge = |index: usize| {
            self.verdict.outputs[output].error_ratio = LEFT_OUT;
            let (exact, got) = (exact[index], got[index]);
            let error_ratio = error_ratio(self.criteria[output].tolerance, exact, reference_errors[index], got);
            let point = Worst { error_ratio, input: sample.points.get(index), exact, got, ..Worst::default() };
            let is_covered =
                error_ratio > LEFT_OUT && self.examine(output, point, self.rotator(run, output, index), 1.0) > LEFT_OUT;
            is_covered.then(|| (index, std::mem::take(&mut self.verdict.outputs[output])))
        };
        (0..sample.len()).filter_map(judge).collect()
    }

    pub fn finish(mut self, coverage: Coverage) -> Verdict {
        self.verdict.outputs.iter_mut().for_each(|worst| worst.error_ratio = worst.error_ratio.max(0.0));
        Verdict { coverage, ..self.verdict }
    }

    fn score_output(&mut self, sample: &Sample, run: &Run, output: usize) -> Vec<f64> {
        let criterion = self.criteria[output];
        let columns = Columns::new(self.reference, sample, run, output, criterion.loosened > 1.0);
        let Columns { exact, reference_errors, got, rounding_bound } = &columns;
        let results = exact.iter().zip(&**reference_errors).zip(&**got);
        let mut scores: Vec<f64> = results
            .map(|((&exact, &reference_error), &got)| error_ratio(criterion.tolerance, exact, reference_error, got))
            .collect();
        let loosening = |index: usize| {
            let wanted = |rounding_bound: &[f64]| {
                let times = ROUNDING_MARGIN * rounding_bound[index] / criterion.tolerance.allowed(exact[index]);
                if criterion.is_steep { (times * times).min(LARGEST) } else { times }
            };
            rounding_bound
                .as_deref()
                .map_or(1.0, |rounding_bound| wanted(rounding_bound).max(1.0).min(criterion.loosened))
        };
        if rounding_bound.is_some() {
            scores.iter_mut().enumerate().for_each(|(index, score)| *score /= loosening(index));
        }
        for &(index, _) in run.traps.iter().filter(|(_, trap)| trap.halts()) {
            scores[index] = LEFT_OUT;
        }
        if let Some(wrong) = self.verdict.wrong.get_mut(output).filter(|_| self.needs_guards) {
            wrong.add(self.reference, sample, output, &columns, &scores);
        }

        // Only a point that would be the worst so far is worth a closer look, and the likeliest go first.
        let record = self.verdict.outputs[output].error_ratio;
        let mut suspects: Vec<usize> = (0..scores.len()).filter(|&index| scores[index] > record).collect();
        let by_score = |a: &usize, b: &usize| scores[*b].total_cmp(&scores[*a]).then(a.cmp(b));
        if let Some(first) = (0..suspects.len()).min_by(|&a, &b| by_score(&suspects[a], &suspects[b])) {
            suspects.swap(0, first);
        }
        for index in suspects {
            if scores[index] > self.verdict.outputs[output].error_ratio {
                let input = sample.points.get(index);
                let suspect = Worst {
                    error_ratio: scores[index],
                    input,
                    exact: exact[index],
                    got: got[index],
                    ..Worst::default()
                };
                scores[index] = self.examine(output, suspect, self.rotator(run, output, index), loosening(index));
            }
        }
        scores
    }

    /// For a `rot`, the node of each component and what the script gave for it.
    fn rotator(&self, run: &Run, output: usize, index: usize) -> Option<[(NodeId, f64); 3]> {
        let outputs = &self.reference.formula.outputs;
        let component = |axis: usize| (outputs[output + axis].node, run.outputs[output + axis][index]);
        outputs[output].is_rotator().then(|| [0, 1, 2].map(component))
    }

    /// Looks for an excuse, records the point if it is still the worst, and returns its score.
    fn examine(
        &mut self,
        output: usize,
        mut suspect: Worst,
        rotator: Option<[(NodeId, f64); 3]>,
        loosening: f64,
    ) -> f64 {
        let criterion = self.criteria[output];
        let record = self.verdict.outputs[output].error_ratio;
        if suspect.exact.is_nan() && (!self.needs_guards || self.overflows_once_guarded(&suspect.input)) {
            return LEFT_OUT;
        }
        if criterion.loosened.is_infinite() && self.breaks_down_in_f32(&suspect.input) {
            return LEFT_OUT;
        }
        let allowed = |exact: f64| criterion.tolerance.allowed(exact) * loosening;
        let mut strain = 0.0;
        if let Some(jumps) = self.jumps.filter(|_| suspect.got.is_finite() && suspect.error_ratio > 0.0) {
            let node = self.reference.formula.outputs[output].node;
            let inquiry = Inquiry {
                reference: self.reference,
                jumps,
                input: &suspect.input,
                output: node,
                rotator,
                got: suspect.got,
                allowed: &allowed,
            };
            if let Some(side) =
                inquiry.best_side(record.clamp(0.0, 1.0)).filter(|side| side.error_ratio < suspect.error_ratio)
            {
                if suspect.error_ratio > 1.0 && side.error_ratio <= 1.0 {
                    strain = side.strain;
                    self.verdict.misses_plain_jump |= jumps.is_plain_miss(&side, &suspect.input);
                    if side.skips_steps && self.verdict.wrong.is_empty() {
                        self.verdict.note_skip((suspect.got - suspect.exact).abs(), &suspect.input);
                    }
                }
                (suspect.error_ratio, suspect.exact) = (side.error_ratio, side.value);
            }
        }
        let score = suspect.error_ratio.max(strain);
        if suspect.error_ratio > record {
            let is_exact_miss = criterion.tolerance == Tolerance::EXACT && suspect.error_ratio.is_finite();
            let error = if is_exact_miss {
                (suspect.got - suspect.exact).abs()
            } else {
                suspect.error_ratio * loosening * criterion.unit()
            };
            self.verdict.outputs[output] = Worst { error, ..suspect };
        }
        score
    }

    /// Whether a part of the formula as written overflows, or divides by a value that has underflowed.
    fn breaks_down_in_f32(&self, input: &[f64]) -> bool {
        let mut values = vec![0.0; self.reference.formula.graph.len()];
        self.reference.round_each_step(input, &mut values);
        values.iter().any(|value| !value.is_finite())
    }

    /// Whether the rest of the formula can overflow, once guards have given the undefined operations finite values.
    fn overflows_once_guarded(&self, input: &[f64]) -> bool {
        [GUARDED_VALUE, -GUARDED_VALUE].into_iter().any(|guarded| {
            let mut values = vec![0.0; self.reference.formula.graph.len()];
            self.reference.nodes().any(|(id, node)| {
                let result = match node.op {
                    Op::Input(index) => input[index],
                    _ => value(&node.op, &gather(node, |arg| values[arg.index()])[..node.args.len()]),
                };
                values[id.index()] = if result.is_nan() { guarded } else { result };
                result.abs() > LARGEST
            })
        })
    }
}

/// The least share of the allowed error that `got` can be using, given the doubt about `exact`.
#[inline]
fn error_ratio(tolerance: Tolerance, exact: f64, reference_error: f64, got: f64) -> f64 {
    let (error, allowed) = ((got - exact).abs(), tolerance.allowed(exact));
    if error.is_finite() && exact.abs() <= LARGEST && reference_error <= HARMLESS_ERROR * allowed {
        return if error < Tolerance::NEGLIGIBLE { 0.0 } else { error / allowed };
    }
    if exact.is_nan() {
        return if got.is_finite() || reference_error > 0.0 { LEFT_OUT } else { f64::INFINITY };
    }
    if exact.abs() + reference_error > LARGEST || (got.is_infinite() && exact.abs() + allowed > LARGEST) {
        return LEFT_OUT;
    }
    if got.is_finite() {
        (error - reference_error).max(0.0) / tolerance.allowed(exact.abs() + reference_error)
    } else {
        f64::INFINITY
    }
}

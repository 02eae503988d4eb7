//! Collects the candidates for one call. Each is built and run in f32 as it is added, so that its cost and its
//! error are measured, and so that later fits can stop at the cost of the cheapest that suffices.

use super::constraints::FitConstraints;
use super::piece::{FitRules, USELESS_RATIO};
use super::{Allowance, Approximation, FitOptions, Pin, Problem, piecewise, spline};
use crate::base::float::to_f32;
use crate::base::graph::Comparison;
use crate::base::interval::Interval;
use crate::formula::Tolerance;
use crate::languages::emit;
use crate::program::{Program, Type};
use crate::synthesis::builder::{Builder, Fingerprint, Value};
use crate::verify;
use crate::verify::behaviour::{NOISE_SHARE, noise};
use crate::verify::machine::{Machine, Run};

/// A candidate that is a hair off at up to this many landmarks is set right there by a test each.
const MOST_PATCHES: usize = 2;
/// A spline of more pieces makes a long script, so it must be cheaper than all that are good enough.
const MOST_WELCOME_PIECES: usize = 16;

/// Arguments at which candidates are measured, with the right answers.
#[derive(Default)]
pub struct Probes {
    /// A column for each argument.
    pub args: Vec<Vec<f64>>,
    pub values: Vec<f64>,
    pub allowed: Vec<f64>,
    /// The two ends that stand for the same point, where the value wraps around.
    pub seams: Vec<Option<Interval>>,
    /// Where a function of one argument is held closer. Each is also one of the first probes, in order.
    pins: Vec<Pin>,
}

impl Probes {
    pub fn new(arguments: usize, pins: Vec<Pin>, allowance: &Allowance) -> Self {
        let mut probes = Self { args: vec![Vec::new(); arguments], pins, ..Self::default() };
        probes.pins.retain(|pin| (pin.value as f32).is_finite());
        for pin in probes.pins.clone() {
            probes.push(&[pin.x], pin.value, allowance.at(pin.x, pin.value), None);
        }
        probes
    }

    /// Leaves out an argument whose value is undefined or too large for f32.
    pub fn push(&mut self, args: &[f64], value: f64, allowed: f64, seam: Option<Interval>) {
        if (value as f32).is_finite() {
            self.args.iter_mut().zip(args).for_each(|(column, &arg)| column.push(arg));
            self.values.push(value);
            self.allowed.push(allowed);
            self.seams.push(seam);
        }
    }
}

#[derive(Clone)]
pub struct Candidate {
    pub approximation: Approximation,
    /// Weighted by the target's costs, as is every count of operations in the search.
    pub operations: u32,
    /// The largest ratio of its error to the call's allowance.
    pub error_ratio: f64,
    /// The least that its call is allowed anywhere.
    pub allowance: Tolerance,
    /// Its largest absolute and relative errors.
    pub absolute: f64,
    pub relative: f64,
    /// What it computes outside any branch, which another call may compute too.
    pub work: Vec<Fingerprint>,
}

pub struct CandidateSet<'a> {
    pub options: FitOptions,
    pub allowance: &'a Allowance,
    /// An identity and the bounds for each argument.
    args: Vec<(usize, Interval)>,
    probes: Probes,
    /// The most operations that a new candidate may take.
    room: u32,
    candidates: Vec<Candidate>,
    /// Those that miss a pin, for when no other is accurate enough.
    set_aside: Vec<Candidate>,
}

impl<'a> CandidateSet<'a> {
    pub fn new(
        options: FitOptions,
        allowance: &'a Allowance,
        args: Vec<(usize, Interval)>,
        probes: Probes,
        room: u32,
    ) -> Self {
        Self { options, allowance, args, probes, room, candidates: Vec::new(), set_aside: Vec::new() }
    }

    /// Whether some candidate is already as accurate as is needed.
    pub fn is_satisfied(&self) -> bool {
        self.candidates.iter().any(|candidate| candidate.error_ratio <= self.options.goal_ratio)
    }

    /// The size of a term that need not be computed, when `offset` is added to it.
    pub fn invisible_beside(&self, offset: f64) -> f64 {
        if self.options.textbook {
            Tolerance::NEGLIGIBLE
        } else if self.options.behaves {
            // Leaving it out makes a step of its size.
            self.allowance.at_value(offset) * NOISE_SHARE / 2.0
        } else {
            self.allowance.at_value(offset) * self.options.goal_ratio.min(0.5)
        }
    }

    pub fn is_empty(&self) -> bool {
        self.candidates.is_empty() && self.set_aside.is_empty()
    }

    /// Gathers only the candidates that need no fit, such as the game's own functions, unless there are none.
    pub fn fitting_last(&mut self, gather: impl Fn(&mut Self)) {
        let room = std::mem::take(&mut self.room);
        gather(self);
        if self.is_empty() {
            self.room = room;
            gather(self);
        }
    }

    /// The pins of the call itself.
    pub fn pins(&self) -> &[Pin] {
        &self.probes.pins
    }

    /// The call's pins as a kernel of this `value` sees them, after `reduce`.
    pub fn pins_after(&self, reduce: impl for<'b> Fn(Value<'b>) -> Value<'b>, value: &dyn Fn(f64) -> f64) -> Vec<Pin> {
        let run = Some(self.pins()).filter(|pins| !pins.is_empty()).and_then(|_| self.run(self.program_of(reduce).0));
        let moved = |(pin, &x): (&Pin, &f64)| match Pin::exact_if_whole(x, value) {
            moved if !pin.is_exact() => Pin { share: pin.share, ..moved },
            moved if to_f32(moved.value) == to_f32(pin.value) => Pin::exact(x, pin.value),
            moved => moved,
        };
        run.map_or_else(Vec::new, |run| self.pins().iter().zip(&run.outputs[0]).map(moved).collect())
    }

    /// The fits of a kernel that can still win with `overhead` operations around them.
    pub fn fits(&self, overhead: u32, problem: &Problem, pins: &[Pin]) -> Vec<Approximation> {
        self.curves(overhead, problem, None, (pins, false))
    }

    /// The same, each in one piece.
    pub fn unbroken_fits(&self, overhead: u32, problem: &Problem, pins: &[Pin]) -> Vec<Approximation> {
        self.curves(overhead, problem, Some(&[]), (pins, false))
    }

    /// The fits of the whole call, in pieces that meet at `breakpoints`. Without any, it finds its own.
    pub fn direct_fits(&self, problem: &Problem, breakpoints: Option<&[f64]>, joins: &[f64]) -> Vec<Approximation> {
        let joins = joins.iter().map(|&x| Pin::join(x, problem.value));
        self.curves(0, problem, breakpoints, (&Vec::from_iter(self.pins().iter().copied().chain(joins)), true))
    }

    /// Adds interpolations of the whole call, which may turn a corner or jump at `knots`, and what `others` adds.
    pub fn add_splines(&mut self, problem: &Problem, knots: (&[f64], bool), others: impl FnOnce(&mut Self)) {
        let splines = spline::splines(problem, knots, self.pins(), &self.options, self.room);
        let (short, long): (Vec<_>, Vec<_>) = splines.into_iter().partition(|spline| spline.0 <= MOST_WELCOME_PIECES);
        self.extend(short.into_iter().map(|spline| spline.1));
        others(self);
        for (_, spline) in long {
            let (known, room) = (self.candidates.len(), self.room);
            self.add(spline);
            let (earlier, added) = self.candidates.split_at(known);
            let serves = |other: &Candidate| {
                other.operations <= added[0].operations
                    && other.error_ratio <= added[0].error_ratio.max(self.options.goal_ratio)
            };
            if !added.is_empty() && earlier.iter().any(serves) {
                (_, self.room) = (self.candidates.pop(), room);
            }
        }
    }

    fn curves(
        &self,
        overhead: u32,
        problem: &Problem,
        breakpoints: Option<&[f64]>,
        (pins, is_result): (&[Pin], bool),
    ) -> Vec<Approximation> {
        let is_bounded = !problem.domain.is_empty() && problem.domain.magnitude().is_finite();
        // One more operation goes to storing the result.
        let Some(room) = self.room.checked_sub(overhead + 1).filter(|_| is_bounded) else { return Vec::new() };
        let constraints = self.options.behaves.then(|| FitConstraints::new(problem, pins, is_result));
        let rules = FitRules { options: &self.options, constraints: constraints.as_ref() };
        let curves = match breakpoints {
            None => piecewise::curves(problem, rules, room),
            Some(breakpoints) => piecewise::curves_between(problem, breakpoints, rules, room),
        };
        curves.into_iter().map(|curve| curve.into_approximation(self.options.method)).collect()
    }

    /// The bounds of what `reduce` gives, and the operations that it takes.
    pub fn dry_run(&self, reduce: impl for<'b> Fn(Value<'b>) -> Value<'b>) -> (Interval, u32) {
        let (program, range) = self.program_of(reduce);
        // Returning it, or assigning it, may turn out to be part of the kernel's own cost.
        (range, self.run(program).map_or(0, |run| most_operations(&run).saturating_sub(1)))
    }

    fn program_of(&self, reduce: impl for<'b> Fn(Value<'b>) -> Value<'b>) -> (Program, Interval) {
        let code = Builder::new(self.options.abilities);
        let reduced = reduce(self.arguments(&code)[0]);
        code.output("result", Type::Float, reduced);
        let range = reduced.range;
        (code.finish(), range)
    }

    pub fn add(&mut self, approximation: Approximation) {
        let Some((candidate, misses)) = self.measured(approximation) else { return };
        let is_unclear = self.options.divides_plainly && !self.divides_plainly(&candidate.approximation);
        let is_patchable = |&(pin, excess): &(Pin, f64)| pin.is_exact() && excess <= 0.0;
        if is_unclear {
            self.set_aside.push(candidate);
        } else if misses.is_empty() {
            self.keep(candidate);
        } else if misses.len() <= MOST_PATCHES && misses.iter().all(is_patchable) {
            let patched = misses.into_iter().fold(candidate.approximation, |core, (pin, _)| {
                core.wrapped(move |x, core| {
                    x.split((Comparison::Equal, pin.x), |_| x.code.float(pin.value), |_| core.at(x))
                })
            });
            if let Some((candidate, _)) = self.measured(patched) {
                self.keep(candidate);
            }
        } else {
            self.set_aside.push(candidate);
        }
    }

    fn divides_plainly(&self, approximation: &Approximation) -> bool {
        let code = Builder::new(self.options.abilities);
        code.output("result", Type::Float, approximation.write(&self.arguments(&code)));
        verify::divides_plainly(&code.finish(), &Vec::from_iter(self.args.iter().map(|&(_, range)| range)))
    }

    fn keep(&mut self, candidate: Candidate) {
        if candidate.error_ratio <= self.options.goal_ratio && !self.options.textbook {
            self.room = self.room.min(candidate.operations + self.options.slack());
        }
        self.candidates.push(candidate);
    }

    /// With each pin that it misses, and by how much more than noise.
    fn measured(&self, approximation: Approximation) -> Option<(Candidate, Vec<(Pin, f64)>)> {
        let code = Builder::new(self.options.abilities);
        code.output("result", Type::Float, approximation.write(&self.arguments(&code)));
        let work = code.fingerprints();
        let run = self.run(code.finish()).filter(|run| run.traps.is_empty())?;
        let operations = most_operations(&run);
        let (mut error_ratio, mut absolute, mut relative) = (0_f64, 0_f64, 0_f64);
        for (index, &got) in run.outputs[0].iter().enumerate() {
            let exact = self.probes.values[index];
            let error = distance(got, exact, self.probes.seams[index]);
            error_ratio = error_ratio.max(error / self.probes.allowed[index]);
            absolute = absolute.max(error);
            relative = relative.max(error / exact.abs());
        }
        let miss = |((pin, &got), &allowed): ((&Pin, &f64), &f64)| {
            let (error, noise) = ((got - pin.value).abs(), noise(allowed, pin.value));
            let is_missed = if pin.is_exact() {
                got != to_f32(pin.value)
            } else {
                error > (1.2 * pin.share * allowed).max(noise / 2.0)
            };
            is_missed.then_some((*pin, error - noise / 2.0))
        };
        let misses = self.pins().iter().zip(&run.outputs[0]).zip(&self.probes.allowed).filter_map(miss).collect();
        let allowance = self.allowance.least();
        Some((Candidate { approximation, allowance, operations, error_ratio, absolute, relative, work }, misses))
    }

    pub fn extend(&mut self, approximations: impl IntoIterator<Item = Approximation>) {
        for approximation in approximations {
            self.add(approximation);
        }
    }

    /// The candidates that are worth choosing from, cheapest first.
    pub fn finish(mut self) -> Vec<Candidate> {
        if !self.candidates.iter().any(|candidate| candidate.error_ratio <= 1.0) {
            self.candidates.append(&mut self.set_aside);
        }
        self.candidates.sort_by(|a, b| a.operations.cmp(&b.operations).then(a.error_ratio.total_cmp(&b.error_ratio)));
        let best = self.candidates.iter().map(|candidate| candidate.error_ratio).fold(f64::INFINITY, f64::min);
        let candidates = self.candidates.into_iter();
        if self.options.textbook {
            // A dearer form has to be a tenth more accurate to be taken.
            return candidates.filter(|candidate| candidate.error_ratio <= best * 1.1).take(1).collect();
        }
        let mut kept: Vec<Candidate> = Vec::new();
        for candidate in candidates.filter(|candidate| candidate.error_ratio <= USELESS_RATIO.max(best * 2.0)) {
            let beats = |other: &Candidate| {
                // What calls have in common is their first steps: the reduction and the change of variable.
                let shares_as_much = other.work.iter().take(3).eq(candidate.work.iter().take(3));
                let is_far_cheaper = other.operations + self.options.slack() < candidate.operations;
                other.error_ratio <= candidate.error_ratio
                    && (shares_as_much || is_far_cheaper || !self.options.has_sibling)
            };
            if !kept.iter().any(beats) {
                kept.push(candidate);
            }
        }
        kept
    }

    fn arguments<'b>(&self, code: &'b Builder) -> Vec<Value<'b>> {
        self.args.iter().map(|&(identity, range)| code.input("x", identity, Type::Float, range)).collect()
    }

    fn run(&self, program: Program) -> Option<Run> {
        let program = emit::legalise(program, self.options.abilities.target).ok()?;
        let columns: Vec<&[f64]> = self.probes.args.iter().map(Vec::as_slice).collect();
        Some(Machine::priced(&program, self.options.costs()).run(&columns, self.probes.values.len()))
    }
}

fn most_operations(run: &Run) -> u32 {
    run.operations.iter().copied().max().unwrap_or(0)
}

/// Across a seam the distance is measured the short way round, and so is any overshoot past it.
fn distance(got: f64, exact: f64, seam: Option<Interval>) -> f64 {
    let direct = (got - exact).abs();
    match seam {
        _ if direct.is_nan() => f64::INFINITY,
        Some(ends) if direct > ends.width() / 2.0 => {
            let to_seam = (exact - ends.low).abs().min((ends.high - exact).abs());
            (direct - ends.width()).abs().max(to_seam)
        }
        _ => direct,
    }
}

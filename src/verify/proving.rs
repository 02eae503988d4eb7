//! The verifier's use of the prover: what is to be proved of a script, with what budget, and what that adds to a verdict.

use std::collections::BTreeSet;

use super::behaviour::{Conduct, LimitChecks, Property};
use super::machine::{Machine, Trap};
use super::proof::{Conclusion, LiftOptions, Oracle, ProofBudget, Prover, Semantics};
use super::reference::Reference;
use super::sampling::SpotChecks;
use super::{Claim, Criterion, Doubt, Merit, Proof, Verdict, Verifier};
use crate::base::float::{LARGEST, Width};
use crate::base::graph::Scalar;
use crate::base::interval::Interval;
use crate::formula::{Formula, Output, Tolerance};
use crate::games::Costs;
use crate::program::{Program, Statement, Type};

/// A box takes 10 to 20 µs, so these are a tenth of a second and half a second at most.
const BOXES_FOR_ONE_INPUT: usize = 8_000;
const BOXES_FOR_SEVERAL: usize = 24_000;
const FEWEST_BOXES: usize = 256;
const POLISH_FOR_EACH_INPUT: usize = 200;
const INPUTS_TRIED: u64 = 1 << 22;
/// `--proved` multiplies the budget by this.
const INSISTENCE: usize = 32;
/// An obligation gets this part of the budget.
const SAFETY_PART: usize = 8;
const LIMITS_PART: usize = 16;
/// A peak is flat to the last bit for some 2^14 floats, and this many serve for a few.
const INPUTS_ON_PEAKS: u64 = 1 << 18;
/// A bound within this factor of the worst error that was found is not lowered further.
const TIGHT_ENOUGH: f64 = 1.1;
/// How many probes suggest the lemmas.
const LEMMA_SAMPLES: usize = 160;
const LIKENESS_SAMPLES: usize = 48;
const MOST_FORMS_TRIED: usize = 3;

impl Verifier<'_> {
    pub(super) fn semantics(&self, width: Width) -> Semantics {
        let lifting = LiftOptions { has_sine_table: self.has_sine_table(), allows_overflow: false, width };
        Semantics { lifting, rounds: true, allows_slack: true }
    }

    fn budget(&self) -> ProofBudget {
        let inputs = self.formula.inputs.len();
        let boxes = if inputs > 1 { BOXES_FOR_SEVERAL } else { BOXES_FOR_ONE_INPUT };
        let polish = POLISH_FOR_EACH_INPUT * inputs.min(6).pow(2);
        let (tried, factor) =
            (INPUTS_TRIED / if inputs > 1 { 16 } else { 1 }, if self.insists { INSISTENCE } else { 1 });
        ProofBudget { boxes: boxes * factor, polish, inputs: tried * factor as u64 }
    }

    pub(super) fn safety_budget(&self) -> ProofBudget {
        ProofBudget { boxes: self.budget().boxes / SAFETY_PART, polish: 0, ..self.budget() }
    }

    /// One for each form that a script may compute, the likeliest first. That depends on the script alone, so that every
    /// command finds the same proof. Forms that differ only inside a fit look alike, and the steadiest goes first.
    fn provers(&self, script: &Program, semantics: Semantics) -> Vec<Prover> {
        let prover = |form: &Formula| Prover::new(&Reference::new(form), script, semantics);
        if self.forms.is_empty() {
            return vec![prover(self.formula)];
        }
        let (samples, others) = (
            self.sampler.some_probes(LIKENESS_SAMPLES),
            self.forms.iter().map(|form| (&form.formula, Some(form.merit))),
        );
        let forms = [(self.formula, None)].into_iter().chain(others).map(|(form, merit)| (prover(form), merit));
        let mut ranked = Vec::from_iter(forms.map(|(prover, merit)| (prover.unlikeness(&samples), merit, prover)));
        let least = ranked.iter().map(|([joints, _], ..)| *joints).fold(f64::INFINITY, f64::min);
        ranked.retain(|([joints, _], ..)| *joints < least + 0.5);
        ranked.sort_by_key(|([joints, insides], merit, _)| {
            (*merit != Some(Merit::RoundsLess), (joints + insides).to_bits())
        });
        let has_one_input = self.formula.inputs.len() == 1;
        let count = if has_one_input || self.insists {
            MOST_FORMS_TRIED
        } else {
            1 + usize::from(ranked[0].1 == Some(Merit::RoundsLess))
        };
        ranked.into_iter().take(count).map(|(.., prover)| prover).collect()
    }

    /// Adds what can be proved to the verdict of samples that found nothing wrong. It may find something itself.
    pub(super) fn prove(
        &self,
        script: &Program,
        machine: &Machine,
        criteria: &[Criterion],
        sampled: Verdict,
        seeks_bounds: bool,
    ) -> Verdict {
        let semantics = self.semantics(machine.width());
        let mut checks =
            SpotChecks { sampler: &self.sampler, machine, criteria, verdict: sampled, suspects: Vec::new() };
        let provers = self.provers(script, semantics);
        let mut proof = Proof { assumes: provers[0].assumed_natives().to_vec(), ..Proof::default() };
        proof.doubt = self.doubts_of_safety(&provers[0], Some(&mut checks)).next().map(|(_, doubt)| doubt);
        proof.is_safe = proof.doubt.is_none();
        if proof.is_safe && seeks_bounds {
            let goals = self.goals(criteria, &checks.verdict);
            let (samples, mut conclusions) = (self.sampler.some_probes(LEMMA_SAMPLES), Vec::new());
            for prover in &provers {
                conclusions = prover.bound_errors(&goals, &samples, self.budget(), Some(&mut checks));
                if !conclusions.iter().any(|conclusion| matches!(conclusion, Conclusion::Undecided(..))) {
                    break;
                }
            }
            for (output, conclusion) in conclusions.into_iter().enumerate() {
                // No bound is below an error that was seen, but for the reference's own, unless the prover is at fault.
                let seen = checks.verdict.outputs[output].error_ratio;
                let bound = if let Conclusion::Bounded(bound) = conclusion { Some(bound) } else { None };
                let is_contradicted = bound.is_some_and(|bound| seen > bound * (1.0 + 1e-6) + 1e-3);
                debug_assert!(!is_contradicted, "{conclusion:?} {:?}", checks.verdict.outputs[output]);
                proof.bounds.push(bound.filter(|_| !is_contradicted).map(|bound| bound.max(seen)));
                if let (Conclusion::Undecided(ranges, bound), None) = (conclusion, &proof.doubt) {
                    proof.doubt = Some(Doubt { claim: Claim::Within(output), ranges, bound });
                }
            }
        }
        let SpotChecks { verdict, suspects, .. } = checks;
        if !verdict.passes() || proof.doubt.is_some() || !seeks_bounds {
            return Verdict { proof, ..self.sampler.pursue(machine, criteria, verdict, &suspects) };
        }
        // A script of whole inputs is called exact only if it needs no slack at any jump.
        let may_be_exact = verdict.allows_slack && self.formula.inputs.iter().all(|input| input.ty != Scalar::Float);
        let is_exact = may_be_exact && self.meets(script, criteria, Semantics { allows_slack: false, ..semantics });
        Verdict { proof, allows_slack: verdict.allows_slack && !is_exact, ..verdict }
    }

    /// Near a peak a script may pass a limit by one float at a few inputs, which no sample would find.
    pub(super) fn prove_limits(&self, script: &Program, mut conduct: Conduct) -> Conduct {
        conduct.checked.iter_mut().for_each(|checked| checked.are_limits_proved = true);
        for machine in &self.machines(script) {
            let mut prover = Prover::new(self.sampler.reference(), script, self.semantics(machine.width()));
            let boxes = self.budget().boxes / LIMITS_PART;
            let mut budget = ProofBudget { boxes, polish: 0, inputs: INPUTS_ON_PEAKS };
            for output in 0..conduct.checked.len() {
                let (limits, mut is_proved) = (conduct.checked[output].limits_in(machine.width()), false);
                if limits != Interval::ANY && conduct.lapse(output, Property::Limits).is_none() {
                    let (slice, column) = script.slice(output);
                    let slice = (self.machine(&slice, Costs::UNIFORM).with_steps(machine.width()), column);
                    let mut checks =
                        LimitChecks { sampler: &self.sampler, machine, slice, output, conduct: &mut conduct };
                    is_proved = prover.confines(output, limits, budget, &mut checks);
                    // What resists in one output tends to resist in the next.
                    budget.boxes /= if is_proved { 1 } else { 4 };
                }
                conduct.checked[output].are_limits_proved &= is_proved;
            }
        }
        conduct
    }

    /// A `rot` is judged as a whole, which the prover cannot do.
    fn goals(&self, criteria: &[Criterion], seen: &Verdict) -> Vec<Option<(Tolerance, f64)>> {
        let goal = |(index, criterion): (usize, &Criterion)| {
            let aim = (seen.outputs[index].error_ratio * TIGHT_ENOUGH).min(1.0);
            (!self.formula.outputs[index].is_rotator()).then_some((criterion.tolerance, aim))
        };
        criteria.iter().enumerate().map(goal).collect()
    }

    /// Whether the script would be within the tolerances if it rounded nothing.
    pub fn bounds_ideal_error(&self, script: &Program, criteria: &[Criterion]) -> bool {
        self.meets(script, criteria, Semantics { rounds: false, ..self.semantics(Width::Single) })
    }

    fn meets(&self, script: &Program, criteria: &[Criterion], semantics: Semantics) -> bool {
        let prover = self.provers(script, semantics).remove(0);
        let goal =
            |(criterion, output): (&Criterion, &Output)| (!output.is_rotator()).then_some((criterion.tolerance, 1.0));
        let goals = Vec::from_iter(criteria.iter().zip(&self.formula.outputs).map(goal));
        let budget = ProofBudget { boxes: self.budget().boxes / 4, polish: 0, inputs: 0 };
        let conclusions = prover.bound_errors(&goals, &self.sampler.some_probes(LEMMA_SAMPLES), budget, None);
        conclusions.iter().all(|conclusion| matches!(conclusion, Conclusion::Bounded(_)))
    }

    fn doubts_of_safety<'p>(
        &self,
        prover: &'p Prover,
        mut oracle: Option<&'p mut dyn Oracle>,
    ) -> impl Iterator<Item = (*const Statement, Doubt)> + 'p {
        let mut budget = self.safety_budget();
        prover.obligations().iter().filter_map(move |obligation| {
            // The machine does not see an integer wrap, so trying inputs settles nothing about that.
            let oracle = oracle.as_mut().map(|oracle| &mut **oracle as &mut dyn Oracle);
            let inputs = if obligation.trap.halts() { budget.inputs } else { 0 };
            let ranges = match prover.discharge(obligation, ProofBudget { inputs, ..budget }, oracle) {
                Conclusion::Bounded(_) => return None,
                Conclusion::Refuted => Vec::new(),
                Conclusion::Undecided(ranges, _) => ranges,
            };
            // A script with many doubts must not take the whole budget for each.
            budget.boxes = (budget.boxes / 2).max(FEWEST_BOXES);
            Some((obligation.statement, Doubt { claim: Claim::Avoids(obligation.trap), ranges, bound: f64::INFINITY }))
        })
    }

    /// The statements of `program` that are not proved safe.
    pub fn unproved_statements(&self, program: &Program) -> Vec<*const Statement> {
        let unproved = |&width: &Width| {
            let prover = Prover::new(self.sampler.reference(), program, self.semantics(width));
            Vec::from_iter(self.doubts_of_safety(&prover, None).map(|(statement, _)| statement))
        };
        program.step_widths().iter().flat_map(unproved).collect()
    }
}

/// The inputs that may stop a script when they are out of range, by the places of their numbers.
pub fn hazardous_inputs(script: &Program) -> BTreeSet<usize> {
    const BUDGET: ProofBudget = ProofBudget { boxes: 256, polish: 0, inputs: 0 };
    let any = |ty: Type| match ty.scalar() {
        Type::Float => (Scalar::Float, Interval::around_zero(LARGEST)),
        Type::Bool => (Scalar::Bool, Interval::TRUTH),
        Type::Short => (Scalar::Int, Interval::new(i16::MIN.into(), i16::MAX.into())),
        _ => (Scalar::Int, Interval::new(i32::MIN.into(), i32::MAX.into())),
    };
    let types = script.inputs.iter().map(|input| script.variables[input.0].ty);
    let inputs = Vec::from_iter(types.flat_map(|ty| std::iter::repeat_n(any(ty), ty.width())));
    let lifting = LiftOptions { allows_overflow: true, ..LiftOptions::default() };
    let prover = Prover::of_script(&inputs, script, Semantics { lifting, rounds: true, allows_slack: false });
    let mut blamed = BTreeSet::new();
    for obligation in prover.obligations() {
        let suspects = BTreeSet::from_iter(prover.inputs_of(obligation.violation));
        if !suspects.is_subset(&blamed) && !matches!(prover.discharge(obligation, BUDGET, None), Conclusion::Bounded(_))
        {
            blamed.extend(suspects);
        }
    }
    blamed
}

/// Whether intervals alone show that a script never divides by zero, for float inputs in these ranges.
pub fn divides_plainly(script: &Program, ranges: &[Interval]) -> bool {
    let inputs = Vec::from_iter(ranges.iter().map(|&range| (Scalar::Float, range)));
    let lifting = LiftOptions { allows_overflow: true, ..LiftOptions::default() };
    let prover = Prover::of_script(&inputs, script, Semantics { lifting, rounds: true, allows_slack: false });
    prover.obligations().iter().all(|obligation| obligation.trap != Trap::DivisionByZero)
}

//! The one judge of a script's accuracy.

use std::sync::OnceLock;

use super::behaviour::{Behaviour, Conduct};
use super::machine::Machine;
use super::sampling::Sampler;
use super::{Coverage, Criterion, OutputRequirement, Requirement, Verdict, Workers, Worst, count_inputs};
use crate::base::diagnostic::Diagnostic;
use crate::base::float::ULP;
use crate::formula::Formula;
use crate::games::{Costs, Target};
use crate::program::Program;

/// Has a formula's value wherever that has one, and no more slack at any jump.
#[derive(Clone)]
pub struct OtherForm {
    pub formula: Formula,
    pub merit: Merit,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Merit {
    RoundsLess,
    CostsLess,
    /// It is the formula as written, but for its values at poles.
    HasLimits,
}

/// Judges scripts against one formula. A script's inputs and outputs are the formula's, in order.
pub struct Verifier<'a> {
    pub formula: &'a Formula,
    /// A proof may use any of these in its place.
    pub forms: Vec<OtherForm>,
    pub sampler: Sampler<'a>,
    /// With these, every input is tried.
    workers: Option<&'a dyn Workers>,
    /// Spends far more on a proof, and takes nothing less.
    pub insists: bool,
    behaviour: OnceLock<Behaviour>,
}

impl<'a> Verifier<'a> {
    /// Fails if nothing meets the `where`, if an output has no value anywhere in range, or if there are `workers`
    /// and too many inputs for them.
    pub fn new(formula: &'a Formula, workers: Option<&'a dyn Workers>) -> Result<Self, Diagnostic> {
        if workers.is_some() {
            count_inputs(formula)?;
        }
        let (forms, sampler) = (Vec::new(), Sampler::new(formula)?);
        Ok(Self { formula, forms, sampler, workers, insists: false, behaviour: OnceLock::new() })
    }

    /// The game that a script is judged in. A tolerance that the user stated must hold even if rotators take their
    /// sines from a table. The default is tighter than such a table, so it is judged with exact sines.
    pub fn machine(&self, script: &Program, costs: Costs) -> Machine {
        let machine = Machine::priced(script, costs);
        if self.has_sine_table() { machine.with_sine_table() } else { machine }
    }

    /// One for each way in which the game may round a step.
    pub(super) fn machines(&self, script: &Program) -> Vec<Machine> {
        script.step_widths().iter().map(|&width| self.machine(script, Costs::UNIFORM).with_steps(width)).collect()
    }

    pub(super) fn has_sine_table(&self) -> bool {
        self.formula.outputs.iter().any(|output| output.within.is_some())
    }

    /// A quick look, which can only reject. Its operations are weighted by `costs`.
    pub fn screen(&self, script: &Program, costs: Costs, criteria: &[Criterion]) -> Verdict {
        self.sampler.screen(&self.machine(script, costs), criteria)
    }

    /// The most instructions that a script executes, in a game that has such a count. `verdict` is the script's.
    pub fn instructions(&self, script: &Program, target: &Target, verdict: &Verdict) -> Option<u32> {
        // An endless loop has no dearest path, and takes long to run.
        let costs = target.instruction_costs().filter(|_| !verdict.is_stuck())?;
        let criteria = vec![OutputRequirement::None.criterion(); self.formula.outputs.len()];
        Some(self.sampler.highest_cost(&self.machine(script, costs), &criteria).max(verdict.operations))
    }

    /// Samples may reject a script. If they do not, it is tried on every input, or else proved if it can be.
    pub fn judge(&self, script: &Program, criteria: &[Criterion]) -> Verdict {
        let machines = self.machines(script);
        let mut verdicts = self.sample_each(&machines, criteria);
        for (index, machine) in machines.iter().enumerate() {
            if verdicts.iter().all(Verdict::passes) && verdicts[index].coverage != Coverage::Exhaustive {
                // An error that resists a proof one way has no bound, whatever the other way gives.
                let seeks_bounds = verdicts.iter().all(|verdict| verdict.proof.doubt.is_none());
                let sampled = verdicts[index].clone();
                verdicts[index] = match self.workers {
                    Some(workers) => self.sampler.exhaust(machine, criteria, sampled, workers),
                    None => self.prove(script, machine, criteria, sampled, seeks_bounds),
                };
            }
        }
        Verdict::worst_of_all(verdicts)
    }

    /// Ends with the first that fails.
    fn sample_each(&self, machines: &[Machine], criteria: &[Criterion]) -> Vec<Verdict> {
        let mut verdicts: Vec<Verdict> = Vec::new();
        for machine in machines {
            if verdicts.iter().all(Verdict::passes) {
                verdicts.push(self.sampler.sample(machine, criteria));
            }
        }
        verdicts
    }

    /// The rounding limit of each output, in the form that rounds least.
    pub fn rounding_limits(&self, criteria: &[Criterion], is_thorough: bool) -> Vec<Worst> {
        let worst = |limits: &[Worst]| limits.iter().map(|limit| limit.error_ratio).fold(0.0, f64::max);
        let of = |form: &Formula| self.sampler.rounding_limits(form, criteria, is_thorough);
        self.forms.iter().filter(|form| form.merit == Merit::RoundsLess).fold(of(self.formula), |least, form| {
            (worst(&least) > 0.5).then(|| of(&form.formula)).filter(|own| worst(own) < worst(&least)).unwrap_or(least)
        })
    }

    pub fn behaviour(&self) -> &Behaviour {
        self.behaviour.get_or_init(|| Behaviour::new(&self.sampler))
    }

    /// How a script behaves on samples.
    pub fn observe(&self, script: &Program, criteria: &[Criterion]) -> Conduct {
        self.behaviour().observe(&self.sampler, &self.machines(script), criteria)
    }

    /// The same, with its limits proved if they can be.
    pub fn conduct(&self, script: &Program, criteria: &[Criterion]) -> Conduct {
        self.prove_limits(script, self.observe(script, criteria))
    }

    /// The full hunt, with no proof.
    pub fn sampled(&self, script: &Program, criteria: &[Criterion]) -> Verdict {
        Verdict::worst_of_all(self.sample_each(&self.machines(script), criteria))
    }

    /// The verdict that is reported.
    pub fn verify(&self, script: &Program, requirement: &Requirement) -> Verdict {
        self.sampler.strictly(self.conclude(script, requirement, self.judge(script, &requirement.criteria())))
    }

    /// The same for a script that cannot be changed, so that a default which it misses is loosened if f32 is to blame.
    pub fn verify_loosening(&self, script: &Program, requirement: &mut Requirement) -> Verdict {
        loop {
            let verdict = self.judge(script, &requirement.criteria());
            if verdict.trap.is_some() || verdict.passes() || !requirement.loosen(&verdict, self) {
                return self.sampler.strictly(self.conclude(script, requirement, verdict));
            }
        }
    }

    /// Turns what [`Self::judge`] gave into the verdict that is reported.
    pub fn conclude(&self, script: &Program, requirement: &Requirement, judged: Verdict) -> Verdict {
        let (criteria, reported) = (requirement.criteria(), requirement.reported());
        let known = judged.conduct.clone();
        let verdict = self.exhausted(script, &criteria, judged);
        let mut conduct = (verdict.passes() && !requirement.properties.is_empty())
            .then(|| known.unwrap_or_else(|| self.conduct(script, &criteria)).of(&requirement.properties));
        for (output, worst) in verdict.outputs.iter().enumerate() {
            conduct.iter_mut().for_each(|conduct| conduct.allow_for(output, worst.exact, ULP * worst.exact.abs()));
        }
        let figures = if reported == criteria {
            verdict.outputs.clone()
        } else {
            self.exhausted(script, &reported, self.sampled(script, &reported)).outputs
        };
        self.sampler.with_census(
            &self.machine(script, Costs::UNIFORM),
            &criteria,
            Verdict { figures, conduct, ..verdict },
        )
    }

    /// An endless loop cuts the run short, and leaves the verdict sampled.
    fn exhausted(&self, script: &Program, criteria: &[Criterion], sampled: Verdict) -> Verdict {
        match self.workers.filter(|_| sampled.coverage != Coverage::Exhaustive && !sampled.is_stuck()) {
            Some(workers) => {
                let exhaust = |machine: &Machine| self.sampler.exhaust(machine, criteria, sampled.clone(), workers);
                Verdict::worst_of_all(self.machines(script).iter().map(exhaust).collect())
            }
            None => sampled,
        }
    }
}

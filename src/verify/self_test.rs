//! Picks the inputs that a self-test tries in the game, with their exact results.

use crate::base::decimal::short_decimal;
use crate::base::float::to_f32;
use crate::base::graph::Scalar;
use crate::formula::{Formula, TURN};
use crate::languages::emit::{TestCase, TestCheck};
use crate::program::Program;
use crate::verify::machine::Machine;
use crate::verify::{Criterion, Requirement, Verdict, Verifier, reference};

const CASES: usize = 32;

impl Verifier<'_> {
    /// Inputs at which `script`, whose verdict this is, is plainly within its tolerance.
    pub fn test_cases(&self, script: &Program, requirement: &Requirement, verdict: &Verdict) -> Vec<TestCase> {
        let (formula, probes) = (self.formula, self.sampler.probes());
        let (machines, criteria) = (&self.machines(script), &requirement.reported());
        let worst = verdict.outputs.iter().map(|worst| worst.input.clone());
        // A game may flush a tiny value to zero, and nobody can read one.
        let is_ordinary = |point: &Vec<f64>| point.iter().all(|&x| x == 0.0 || x.abs() > 1e-9);
        // The probes serve when a `where` rejects most of an even spread.
        let reserve = (0..self.sampler.probe_count()).map(|row| probes.iter().map(|column| column[row]).collect());
        let mut cases: Vec<TestCase> = Vec::new();
        for point in worst.chain((0..2 * CASES).map(|step| spread(formula, step))).chain(reserve).filter(is_ordinary) {
            if cases.len() < CASES && cases.iter().all(|case| case.inputs != point) {
                cases.extend(case_at(formula, point, machines, criteria));
            }
        }
        cases
    }
}

/// Both ends of every range, and then round numbers between them that fall into no pattern.
fn spread(formula: &Formula, step: usize) -> Vec<f64> {
    let place = |(axis, input): (usize, &crate::formula::Input)| {
        let width = input.high - input.low;
        // The golden ratio and the root of 2, less 1: irrational strides fall in with no period, nor with each other.
        let stride = (0.618_034 + 0.414_214 * axis as f64).sqrt().fract();
        let inside = short_decimal(input.low + width * (step as f64 * stride).fract(), width / 2000.0);
        let x = [input.low, input.high].get(step).copied().unwrap_or(inside).clamp(input.low, input.high);
        if input.ty == Scalar::Float { to_f32(x) } else { x.round() }
    };
    formula.inputs.iter().enumerate().map(place).collect()
}

/// `None` where a plain comparison with the exact value would be unfair: outside the `where`, where the formula is
/// undefined, and beside a jump or a pole, where another answer is right too.
fn case_at(formula: &Formula, inputs: Vec<f64>, machines: &[Machine], criteria: &[Criterion]) -> Option<TestCase> {
    let values = reference::values_at(formula, &inputs);
    if formula.condition.as_ref().is_some_and(|condition| values[condition.node.index()] != 1.0) {
        return None;
    }
    let columns = Vec::from_iter(inputs.iter().map(std::slice::from_ref));
    let runs = Vec::from_iter(machines.iter().map(|machine| machine.run(&columns, 1)));
    let check = |(index, output): (usize, &crate::formula::Output)| {
        let exact = values[output.node.index()];
        let written = if output.ty == Scalar::Float { to_f32(exact) } else { exact.round() };
        let error = runs.iter().map(|run| (run.outputs[index][0] - exact).abs()).max_by(f64::total_cmp)?;
        let error = if output.is_rotator() { error.min((error - TURN).abs()) } else { error };
        let allowed = criteria[index].tolerance.allowed(exact);
        let allowed = if output.is_exact() { allowed.floor() } else { allowed };
        // The game compares with a literal, which is itself a little off.
        let check = TestCheck {
            exact: written,
            allowed: (allowed + (written - exact).abs()) * 1.000_001,
            wraps: output.is_rotator(),
        };
        (written.is_finite() && error <= allowed).then_some(check)
    };
    let checks = formula.outputs.iter().enumerate().map(check).collect::<Option<_>>()?;
    Some(TestCase { inputs, checks })
}

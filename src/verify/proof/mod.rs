//! Proves that a script is safe, and bounds its error, for every input in range.
//!
//! The script and the formula become one graph of [`terms`]. Branch and bound covers the inputs with cells, on each of
//! which both are enclosed by an interval and a form. A budget counts cells, so the result is the same everywhere.

mod accuracy;
mod branches;
mod composite;
mod deviation;
mod enclosure;
mod evaluate;
mod exact;
mod expressions;
mod floors;
mod forms;
mod lattice;
mod lemma;
mod lift;
mod lookups;
mod matching;
mod narrowing;
mod natives;
mod roots;
mod safety;
mod search;
mod subdivide;
mod symbolic;
mod taylor;
mod terms;

pub use lift::LiftOptions;
pub use search::Conclusion;

use super::reference::Reference;
use crate::base::graph::{NodeId, Scalar};
use crate::base::interval::Interval;
use crate::formula::Tolerance;
use crate::program::{Native, Program};
use accuracy::{ErrorRatio, IntegerSize};
use evaluate::Subcase;
use exact::ExactTerms;
use lemma::Lemmas;
use lift::{LiftedScript, Obligation};
use search::BranchAndBound;
use subdivide::Subdivider;
use symbolic::SharedSymbols;
use taylor::TaylorModels;
use terms::{Primitive, Terms};

/// Taylor models of more inputs than this need more boxes than any budget has.
const MOST_TAYLOR_INPUTS: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct ProofBudget {
    /// How many cells may be evaluated in each attempt at a proof.
    pub boxes: usize,
    /// How many more may go to lowering a bound that is already within the tolerance.
    pub polish: usize,
    /// How many inputs may be tried one by one, in boxes that no bound settles.
    pub inputs: u64,
}

/// Runs the script, and judges it as sampling does.
pub trait Oracle {
    /// How many inputs a box holds.
    fn count(&self, ranges: &[Interval]) -> u64;

    /// Whether the script traps or breaks a tolerance at any of these.
    fn refutes(&mut self, points: &[Vec<f64>]) -> bool;

    /// The largest error ratio of an output in a box, or 0 for none. It is infinite if the script traps or any output
    /// breaks its tolerance, and `None` if an exact value is in doubt.
    fn try_each(&mut self, ranges: &[Interval], output: Option<usize>) -> Option<f64>;
}

/// What a proof takes a script and a formula to mean.
#[derive(Clone, Copy)]
pub struct Semantics {
    pub lifting: LiftOptions,
    /// False leaves rounding out, so that only the approximations are bounded.
    pub rounds: bool,
    /// Whether either side of a jump is right within its slack.
    pub allows_slack: bool,
}

pub struct Prover {
    terms: Terms,
    exact: ExactTerms,
    script: LiftedScript,
    inputs: Vec<Interval>,
}

impl Prover {
    pub fn new(reference: &Reference, script: &Program, semantics: Semantics) -> Self {
        let inputs =
            reference.formula.inputs.iter().map(|input| (input.ty, Interval::new(input.low + 0.0, input.high + 0.0)));
        Self::over(&Vec::from_iter(inputs), script, semantics, |terms| {
            exact::translate(terms, reference, semantics.allows_slack)
        })
    }

    /// For questions of safety alone, with inputs of these types and ranges.
    pub fn of_script(inputs: &[(Scalar, Interval)], script: &Program, semantics: Semantics) -> Self {
        Self::over(inputs, script, semantics, |_| ExactTerms::default())
    }

    fn over(
        inputs: &[(Scalar, Interval)],
        script: &Program,
        semantics: Semantics,
        exact: impl FnOnce(&mut Terms) -> ExactTerms,
    ) -> Self {
        let mut terms = Terms::new(!semantics.rounds);
        let exact = exact(&mut terms);
        let script = lift::lift(&mut terms, script, inputs, semantics.lifting);
        Self { terms, exact, script, inputs: inputs.iter().map(|&(_, range)| range).collect() }
    }

    pub fn obligations(&self) -> &[Obligation] {
        &self.script.obligations
    }

    pub fn assumed_natives(&self) -> &[Native] {
        &self.script.assumed
    }

    /// See [`matching::unlikeness`].
    pub fn unlikeness(&self, samples: &[Vec<f64>]) -> [f64; 2] {
        matching::unlikeness(&self.terms, [&self.script.outputs, &self.exact.outputs], samples)
    }

    /// The inputs that a term depends on.
    pub fn inputs_of(&self, term: NodeId) -> impl Iterator<Item = usize> {
        let index = |(cut, _): (NodeId, Interval)| {
            if let Primitive::Input(index) = self.terms[cut].op { Some(index) } else { None }
        };
        self.input_cell(&[term]).cuts.into_iter().filter_map(index)
    }

    fn input_cell(&self, roots: &[NodeId]) -> Subcase {
        let is_needed = self.terms.graph.needed_by(roots.iter().copied());
        let cut = |term: NodeId| {
            if let Primitive::Input(index) = self.terms[term].op { Some((term, self.inputs[index])) } else { None }
        };
        Subcase {
            cuts: self.terms.graph.ids().filter(|term| is_needed[term.index()]).filter_map(cut).collect(),
            assumed: Vec::new(),
        }
    }

    /// Whether an exact whole output fits 32 bits.
    pub fn bound_integer(&self, output: usize, budget: ProofBudget, oracle: &mut dyn Oracle) -> Conclusion {
        let (condition, exact) = (self.exact.condition, self.exact.outputs[output]);
        let subdivider = Subdivider {
            terms: &self.terms,
            goal: IntegerSize { condition, exact },
            lemmas: None,
            budget: budget.boxes,
        };
        let mut search =
            BranchAndBound { subdivider, inputs: Some((&self.inputs, oracle)), output: None, budget, aim: 1.0 };
        search.run::<SharedSymbols>(self.input_cell(&[&[exact], condition.as_slice()].concat()))
    }

    /// Bounds each output's error ratio in turn, given that the script is safe.
    /// A goal is a tolerance, and a ratio that is low enough. `samples` only suggest lemmas.
    pub fn bound_errors(
        &self,
        goals: &[Option<(Tolerance, f64)>],
        samples: &[Vec<f64>],
        mut budget: ProofBudget,
        mut oracle: Option<&mut dyn Oracle>,
    ) -> Vec<Conclusion> {
        let (terms, condition) = (&self.terms, self.exact.condition);
        let lemmas = Lemmas::new(
            terms,
            matching::pairs(terms, [&self.script.outputs, &self.exact.outputs], samples),
            budget.boxes,
        );
        let everywhere = terms.ranges(&self.inputs);
        let mut conclusions = Vec::new();
        for (output, goal) in goals.iter().enumerate() {
            let Some((tolerance, aim)) = goal.filter(|_| !matches!(conclusions.last(), Some(Conclusion::Refuted)))
            else {
                conclusions.push(Conclusion::Undecided(self.inputs.clone(), f64::INFINITY));
                continue;
            };
            let (computed, exact) = (self.script.outputs[output], self.exact.outputs[output]);
            let goal = ErrorRatio { condition, computed, exact, tolerance, everywhere: everywhere[exact.index()] };
            let root = self.input_cell(&[&[computed, exact], condition.as_slice()].concat());
            let order: &[bool] = match root.cuts.len() {
                0 | 1 if !lemmas.is_empty() => &[false, true],
                0..=MOST_TAYLOR_INPUTS => &[true, false],
                _ => &[true],
            };
            let mut conclusion = Conclusion::Undecided(self.inputs.clone(), f64::INFINITY);
            for (turn, &by_symbols) in order.iter().enumerate() {
                let subdivider =
                    Subdivider { terms, goal, lemmas: by_symbols.then_some(&lemmas), budget: budget.boxes >> turn };
                let inputs = oracle.as_mut().map(|oracle| (&self.inputs[..], &mut **oracle as &mut dyn Oracle));
                let mut search = BranchAndBound { subdivider, inputs, output: Some(output), budget, aim };
                let attempt = if by_symbols {
                    search.run::<SharedSymbols>(root.clone())
                } else {
                    search.run::<TaylorModels>(root.clone())
                };
                conclusion = match (conclusion, attempt) {
                    (Conclusion::Undecided(ranges, bound), Conclusion::Undecided(_, other)) if bound < other => {
                        Conclusion::Undecided(ranges, bound)
                    }
                    (_, attempt) => attempt,
                };
                if !matches!(conclusion, Conclusion::Undecided(..)) {
                    break;
                }
            }
            // What resists in one output tends to resist in the next.
            budget.boxes /= if matches!(conclusion, Conclusion::Bounded(_)) { 1 } else { 4 };
            conclusions.push(conclusion);
        }
        conclusions
    }
}

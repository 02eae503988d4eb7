//! Shows that no input in range meets an obligation's path and its violation together, or passes a limit.

use super::evaluate::{Evaluator, Halt, Subcase};
use super::forms::Forms;
use super::lift::Obligation;
use super::search::{BranchAndBound, Conclusion};
use super::subdivide::{Goal, Subdivider};
use super::symbolic::SharedSymbols;
use super::taylor::TaylorModels;
use super::terms::{Primitive, Terms};
use super::{Oracle, ProofBudget, Prover};
use crate::base::graph::{Comparison, NodeId};
use crate::base::interval::Interval;

/// The bound of a cell that may hold a violation. Any number above 1 would do.
const FEASIBLE: f64 = 4.0;
/// How many of the latest tests on the path are looked at by themselves.
const NEAREST_TESTS: usize = 6;
/// How many values, each further from the violation, are tried as the one that it depends on.
const MOST_SOURCES: usize = 3;

/// Tests that must all be true.
struct Constraints {
    condition: Option<NodeId>,
    tests: Vec<NodeId>,
}

impl Goal for Constraints {
    type Extra = ();

    fn bound<F: Forms>(&self, evaluator: &mut Evaluator<F>) -> Result<(f64, ()), Halt> {
        evaluator.admit(self.condition)?;
        for &test in &self.tests {
            if evaluator.computed(test)? == Interval::ZERO {
                return Err(Halt::Infeasible);
            }
        }
        Ok((FEASIBLE, ()))
    }
}

impl Prover {
    /// Whether an output stays within `limits`.
    pub fn confines(&mut self, output: usize, limits: Interval, budget: ProofBudget, oracle: &mut dyn Oracle) -> bool {
        let sides = [(Comparison::Less, limits.low), (Comparison::Greater, limits.high)];
        let holds = |(comparison, limit): (Comparison, f64)| {
            let violation = self.terms.compare_with(comparison, self.script.outputs[output], limit);
            matches!(self.rule_out(&[violation], budget, Some(&mut *oracle)), Conclusion::Bounded(_))
        };
        // Both are tried, since either may find a counterexample.
        sides.into_iter().filter(|(_, limit)| limit.is_finite()).map(holds).fold(true, |all, holds| all & holds)
    }

    /// The views are tried from the cheapest: the nearest tests alone, the one value that the violation depends on,
    /// and then the inputs, with the `where`.
    pub fn discharge(
        &self,
        obligation: &Obligation,
        budget: ProofBudget,
        oracle: Option<&mut dyn Oracle>,
    ) -> Conclusion {
        let Obligation { path, violation, .. } = obligation;
        let nearest = [&[*violation], &path[path.len().saturating_sub(NEAREST_TESTS)..]].concat();
        let whole_path = [&path[..], &[*violation]].concat();
        let operands = nearest.iter().flat_map(|&test| operands_of(&self.terms, test)).collect();
        let sources = sources_of(&self.terms, *violation).into_iter().map(|source| (vec![source], whole_path.clone()));
        for (cuts, tests) in [(operands, nearest)].into_iter().chain(sources) {
            if self.holds_locally(cuts, tests, budget) {
                return Conclusion::Bounded(0.0);
            }
        }
        self.rule_out(&whole_path, budget, oracle)
    }

    /// Shows that no input that meets the `where` passes all of `tests`.
    fn rule_out(&self, tests: &[NodeId], budget: ProofBudget, mut oracle: Option<&mut dyn Oracle>) -> Conclusion {
        let root = self.input_cell(&[tests, self.exact.condition.as_slice()].concat());
        let mut conclusion = Conclusion::Undecided(self.inputs.clone(), FEASIBLE);
        for by_symbols in [true, false] {
            let goal = Constraints { condition: self.exact.condition, tests: tests.to_vec() };
            let subdivider = Subdivider {
                terms: &self.terms,
                goal,
                lemmas: None,
                budget: if by_symbols { budget.boxes / 4 } else { budget.boxes },
            };
            let inputs = oracle.as_mut().map(|oracle| (&self.inputs[..], &mut **oracle as &mut dyn Oracle));
            let mut search = BranchAndBound { subdivider, inputs, output: None, budget, aim: 1.0 };
            conclusion = if by_symbols {
                search.run::<SharedSymbols>(root.clone())
            } else {
                search.run::<TaylorModels>(root.clone())
            };
            if !matches!(conclusion, Conclusion::Undecided(..)) {
                break;
            }
        }
        conclusion
    }

    /// Takes each of `cuts` as any value in its hull. Tests that depend on anything else are left out.
    fn holds_locally(&self, mut cuts: Vec<NodeId>, mut tests: Vec<NodeId>, budget: ProofBudget) -> bool {
        cuts.sort_unstable();
        cuts.dedup();
        cuts.retain(|&cut| !self.script.hull(cut).may_be_nan);
        let mut is_local = vec![false; self.terms.graph.len()];
        for term in self.terms.graph.ids() {
            let is_leaf = matches!(self.terms[term].op, Primitive::Input(_) | Primitive::Unknown(..));
            is_local[term.index()] =
                cuts.contains(&term) || !is_leaf && self.terms[term].args.iter().all(|arg| is_local[arg.index()]);
        }
        tests.retain(|test| is_local[test.index()]);
        let root = Subcase {
            cuts: cuts.into_iter().map(|cut| (cut, self.script.hull(cut).range)).collect(),
            assumed: Vec::new(),
        };
        // Several values that are taken as unrelated seldom yield to splitting.
        let boxes = if root.cuts.len() == 1 && !tests.is_empty() { budget.boxes } else { budget.boxes / 16 };
        let subdivider = Subdivider {
            terms: &self.terms,
            goal: Constraints { condition: None, tests },
            lemmas: None,
            budget: boxes,
        };
        let mut search = BranchAndBound { subdivider, inputs: None, output: None, budget, aim: 1.0 };
        matches!(search.run::<TaylorModels>(root), Conclusion::Bounded(_))
    }
}

/// The values that a test, or its negation, compares.
fn operands_of(terms: &Terms, test: NodeId) -> Vec<NodeId> {
    let test = if terms[test].op == Primitive::Select { terms[test].args[0] } else { test };
    let Some(&difference) = terms[test].args.first().filter(|_| matches!(terms[test].op, Primitive::Test(_))) else {
        return Vec::new();
    };
    let is_sum = matches!(terms[difference].op, Primitive::Add | Primitive::Subtract);
    let sides = if is_sum { terms[difference].args.clone() } else { vec![difference] };
    sides.into_iter().filter(|&side| terms.constant_range(side).is_none()).collect()
}

/// Values that a term depends on alone: the nearest that is used twice, the furthest, and one between.
fn sources_of(terms: &Terms, term: NodeId) -> Vec<NodeId> {
    let (mut frontier, mut sources, mut has_parted) = (std::collections::BTreeSet::from([term]), Vec::new(), false);
    while let Some(next) = frontier.pop_last() {
        let is_alone = frontier.is_empty();
        if is_alone && (has_parted || matches!(terms[next].op, Primitive::Input(_))) {
            sources.push(next);
        }
        if matches!(terms[next].op, Primitive::Input(_) | Primitive::Unknown(..)) {
            break;
        }
        frontier.extend(terms[next].args.iter().filter(|&&arg| terms.constant_range(arg).is_none()));
        has_parted = !is_alone || frontier.len() > 1;
    }
    let furthest = sources.pop();
    sources.truncate(MOST_SOURCES - 1);
    sources.into_iter().chain(furthest).collect()
}

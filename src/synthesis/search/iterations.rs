//! Stands a fixed number of steps in for each root: a start, some halvings, and then Newton's method.
//!
//! Samples choose how many. The script is then verified against the root itself, as any other is.

use super::Search;
use super::starts::{Solution, Start};
use crate::base::diagnostic::Span;
use crate::base::graph::{Comparison, Node, NodeId};
use crate::formula::value::values_at;
use crate::formula::{Binding, Builtin, Equation, Formula, Op, Tolerance};
use crate::program::Native;
use crate::verify::behaviour::Property;
use crate::verify::reference::Reference;

/// After 24, an f32 has nothing left to halve but near zero.
const HALVINGS: [usize; 13] = [0, 1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 24, 28];
const MOST_NEWTON_STEPS: usize = 7;
/// Each stand-in may use this part of the tolerance. The rest is for the fits inside it, and for inputs not yet tried.
const AIMS: [f64; 3] = [0.7, 0.1, 0.01];
/// What a guess may be off by, as a part of the unknown's range. Newton's method squares that.
const GUESS_ERROR: f64 = 3e-4;
const SOLUTIONS_FITTED: usize = 600;
/// In operations, for a game with no native for it.
const USUAL_FIT: usize = 16;

#[derive(Clone, Copy)]
struct Iteration {
    start: Start,
    halvings: usize,
    newton_steps: usize,
}

/// A root in the formula, with what it is at some of the probes.
struct SampledRoot<'a> {
    id: NodeId,
    equation: &'a Equation,
    solutions: Vec<Solution>,
}

/// Each is dearer and closer than the one before, and comes with the words for what it does. There is at least one.
pub fn stand_ins<'a>(search: &'a Search) -> impl Iterator<Item = (Formula, Vec<(Span, String)>)> + 'a {
    let (formula, roots) = (search.verifier.formula, sampled_roots(search));
    let most = if roots.iter().all(|root| root.equation.has_slope()) { MOST_NEWTON_STEPS } else { 0 };
    let starts = Start::all().map(|start| (start, 0)).chain(HALVINGS.map(|halvings| (Start::Middle, halvings)));
    let with_steps =
        |(start, halvings)| (0..=most).map(move |newton_steps| Iteration { start, halvings, newton_steps });
    let mut plans = Vec::from_iter(starts.flat_map(with_steps));
    let call = if search.settings.abilities().has(Native::Pow) { 1 } else { USUAL_FIT };
    plans.sort_by_cached_key(|plan| roots.iter().map(|root| plan.operations(root.equation, call)).sum::<usize>());
    let (mut plans, mut is_first) = (plans.into_iter(), true);
    AIMS.into_iter().map_while(move |aim| {
        let mut tried = Vec::new();
        let close = plans.by_ref().find(|plan| {
            let stand_in = plan.applied(formula, &roots);
            let ratio = search.verifier.sampler.screen_stand_in(&stand_in, &search.criteria);
            tried.push((ratio, *plan));
            ratio <= aim && keeps_landmarks(search, &stand_in)
        });
        // Where rounding sets a floor, the first plan that is near it is as good as any.
        let floor = tried.iter().map(|(ratio, _)| *ratio).fold(f64::INFINITY, f64::min);
        let nearest = tried.iter().find(|(ratio, _)| *ratio <= aim.max(1.5 * floor)).map(|(_, plan)| *plan);
        let plan = close.or(nearest.filter(|_| std::mem::take(&mut is_first) || floor < 1.0))?;
        Some((
            plan.applied(formula, &roots),
            roots.iter().map(|root| (formula.graph[root.id].span, plan.described())).collect(),
        ))
    })
}

fn sampled_roots<'a>(search: &'a Search) -> Vec<SampledRoot<'a>> {
    let (formula, points) = (search.verifier.formula, search.verifier.sampler.some_probes(SOLUTIONS_FITTED));
    let values = Vec::from_iter(points.iter().map(|point| values_at(formula, point)));
    let root = |id: NodeId| {
        let Node { op: Op::Root(equation), args, .. } = &formula.graph[id] else { return None };
        let solution = |values: &Vec<f64>| Solution {
            parameters: args.iter().map(|arg| values[arg.index()]).collect(),
            root: values[id.index()],
        };
        let solutions = values.iter().map(solution).filter(|solution| !solution.root.is_nan()).collect();
        (!args.is_empty()).then_some(SampledRoot { id, equation, solutions })
    };
    formula.graph.ids().filter_map(root).collect()
}

fn keeps_landmarks(search: &Search, stand_in: &Formula) -> bool {
    let (reference, mut values) = (Reference::new(stand_in), vec![0.0; stand_in.graph.len()]);
    !search.demanded.contains(&Property::Landmarks)
        || search.verifier.behaviour().landmarks.iter().all(|landmark| {
            reference.round_each_step(&landmark.input, &mut values);
            (values[stand_in.outputs[landmark.output].node.index()] - landmark.value).abs() <= landmark.slack
        })
}

impl Iteration {
    fn described(self) -> String {
        let steps =
            [(self.halvings, "halving"), (self.newton_steps, "Newton step")].into_iter().filter(|step| step.0 > 0);
        steps.fold(self.start.described().to_owned(), |text, (count, step)| {
            format!("{text}, then {count} {step}{}", if count == 1 { "" } else { "s" })
        })
    }

    /// Roughly, where a call costs so much.
    fn operations(self, equation: &Equation, call: usize) -> usize {
        let Formula { graph, outputs, .. } = &equation.formula;
        let of = |count: usize| {
            let is_needed = graph.needed_by(outputs.iter().take(count).map(|output| output.node));
            let steps = graph.ids().filter(|id| is_needed[id.index()] && !graph[*id].args.is_empty());
            steps.map(|id| if matches!(graph[id].op, Op::Call(_) | Op::Table(_)) { call } else { 1 }).sum::<usize>()
        };
        // A halving tests and adds. A step of Newton's divides, subtracts and clamps.
        self.start.operations(equation.parameter_count())
            + self.halvings * (of(1) + 2)
            + self.newton_steps * (of(2) + 5)
    }

    fn applied(self, formula: &Formula, roots: &[SampledRoot]) -> Formula {
        let mut stand_in = formula.emptied();
        let outputs = stand_in.absorb_changing(formula, |stand_in, original, id| {
            let Some(root) = roots.iter().find(|root| root.id == original) else { return id };
            let Node { args, span, .. } = stand_in.graph[id].clone();
            stand_in.span = span;
            self.root(stand_in, root, &args)
        });
        Formula { span: formula.span, ..stand_in.with_outputs(formula, &outputs) }
    }

    fn root(
        self,
        formula: &mut Formula,
        SampledRoot { equation, solutions, .. }: &SampledRoot,
        parameters: &[NodeId],
    ) -> NodeId {
        let at = |formula: &mut Formula, x: NodeId| formula.inline(&equation.formula, &[&[x], parameters].concat());
        let ends = [equation.range.low, equation.range.high].map(|end| formula.number(end));
        let mut x = self.start.write(formula, equation, parameters, solutions);
        let at_ends = ends.map(|end| at(formula, end)[0]);
        let rises = equation.direction.is_none().then(|| formula.apply(Op::Compare(Comparison::Less), &at_ends));
        let before_root = if equation.direction == Some(-1.0) { Comparison::Greater } else { Comparison::Less };
        for halving in 0..self.halvings {
            let (residual, step) = (at(formula, x)[0], equation.range.width() / f64::from(4 << halving));
            let is_short = formula.with_number(Op::Compare(before_root), residual, 0.0);
            let is_short =
                rises.map_or(is_short, |rises| formula.apply(Op::Compare(Comparison::Equal), &[is_short, rises]));
            let [up, down] = [Op::Add, Op::Subtract].map(|op| formula.with_number(op, x, step));
            x = formula.apply(Op::If, &[is_short, up, down]);
        }
        for _ in 0..self.newton_steps {
            let within = Some(Tolerance { absolute: GUESS_ERROR * equation.range.width(), relative: 0.0 });
            formula.bindings.push(Binding { name: "guess".to_owned(), node: x, within, is_guess: true });
            let sides = at(formula, x);
            let step = formula.apply(Op::Divide, &sides);
            let next = formula.apply(Op::Subtract, &[x, step]);
            x = formula.apply(Op::Call(Builtin::Clamp), &[next, ends[0], ends[1]]);
        }
        x
    }
}

//! Bounds one approximation over its whole range, for a script whose whole error could not be proved.

use crate::base::graph::{NodeId, Real};
use crate::base::interval::Interval;
use crate::formula::{Builtin, Formula, Input, Op};
use crate::program::Type;
use crate::synthesis::approx::Candidate;
use crate::synthesis::builder::Builder;
use crate::synthesis::functions::{Family, Hyperbolic};
use crate::synthesis::lower::{Lowering, Site, Step};
use crate::verify::{Criterion, Verifier};

/// The bound may be this many times the error that the candidate was chosen for. A cautious plan leaves that much.
const HEADROOM: f64 = 2.0;
/// A tighter bound than this part of the allowance is of no use, and harder to prove.
const LEAST_RATIO: f64 = 0.1;

/// Whether the candidate's error, rounding aside, is proved to be nowhere much more than was measured.
pub fn is_bounded(lowering: &Lowering, site: &Site, candidate: &Candidate) -> bool {
    if candidate.approximation.is_identity {
        return true;
    }
    let domains =
        Vec::from_iter(site.variables.iter().map(|&id| lowering.exact.seen_from(site.root, id).finite().rounded()));
    let formula = site_formula(lowering, site, &domains).filter(|_| domains.iter().all(|domain| !domain.is_empty()));
    // A remainder is an identity, with no fit in it.
    let Some(formula) = formula else { return true };
    let code = Builder::new(lowering.abilities);
    let input = |(index, domain): (usize, &Interval)| code.input("x", index, Type::Float, *domain);
    code.output(
        "result",
        Type::Float,
        candidate.approximation.write(&Vec::from_iter(domains.iter().enumerate().map(input))),
    );
    let (script, verifier) = (code.finish(), Verifier::new(&formula, None));
    let tolerance = candidate.allowance.scaled(candidate.error_ratio.max(LEAST_RATIO) * HEADROOM);
    // A function with no value in range is only its guard, but an equation may lack a root in only a part of it.
    let has_equation = formula.graph.ids().any(|id| matches!(formula.graph[id].op, Op::Root(_)));
    verifier.map_or(!has_equation, |verifier| verifier.bounds_ideal_error(&script, &[Criterion::new(tolerance)]))
}

/// What a site computes, as a formula of its variables.
fn site_formula(lowering: &Lowering, site: &Site, domains: &[Interval]) -> Option<Formula> {
    let lowered = &lowering.lowered.graph;
    let inputs =
        site.variables.iter().zip(domains).map(|(&id, &domain)| Input::unnamed(lowered[id].ty, domain, site.span));
    let (mut formula, mut copies) = (Formula::of_inputs(inputs.collect(), site.span), vec![None; lowered.len()]);
    site.variables.iter().zip(formula.graph.ids()).for_each(|(id, input)| copies[id.index()] = Some(input));
    let mut pending = vec![site.root];
    while let Some(&id) = pending.last() {
        match lowered[id].args.iter().find(|arg| copies[arg.index()].is_none()) {
            Some(&arg) => pending.push(arg),
            None => {
                let args = Vec::from_iter(lowered[id].args.iter().filter_map(|arg| copies[arg.index()]));
                copies[id.index()] = Some(as_written(&mut formula, &lowered[id].op, &args)?);
                pending.pop();
            }
        }
    }
    Some(formula.giving(&[copies[site.root.index()]?]))
}

fn as_written(formula: &mut Formula, step: &Step, args: &[NodeId]) -> Option<NodeId> {
    use Builtin::*;
    let by_turn = |turn: Real, radians: Builtin, degrees: Builtin| if turn.0 == 360.0 { degrees } else { radians };
    let builtin = match step {
        Step::Constant(value) => return Some(formula.number(value.0)),
        Step::Scale(scale) => return Some(formula.with_number(Op::Multiply, args[0], scale.0)),
        Step::Offset(offset) => return Some(formula.with_number(Op::Add, args[0], offset.0)),
        Step::WholePower(exponent) => return Some(formula.with_number(Op::Call(Pow), args[0], (*exponent).into())),
        Step::Call(Family::Power(power)) => return Some(formula.with_number(Op::Call(Pow), args[0], power.0.0)),
        Step::Call(Family::Tail(tail)) => return Some(formula.apply(Op::Tail(*tail), args)),
        Step::Call(Family::Table(table)) => return Some(formula.apply(Op::Table(table.clone()), args)),
        Step::Call(Family::Root(equation)) => return Some(formula.apply(Op::Root(equation.clone()), args)),
        Step::Add => return Some(formula.apply(Op::Add, args)),
        Step::Subtract => return Some(formula.apply(Op::Subtract, args)),
        Step::Multiply => return Some(formula.apply(Op::Multiply, args)),
        Step::Divide => return Some(formula.apply(Op::Divide, args)),
        Step::Sqrt | Step::Call(Family::SquareRoot) => Sqrt,
        Step::Lerp => Lerp,
        Step::Call(Family::Sine(sine)) if sine.is_cosine => by_turn(sine.turn, Cos, Cosd),
        Step::Call(Family::Sine(sine)) => by_turn(sine.turn, Sin, Sind),
        Step::Call(Family::Tangent(tangent)) => by_turn(tangent.turn, Tan, Tand),
        Step::Call(Family::Arcsine(arcsine)) if arcsine.is_cosine => Acos,
        Step::Call(Family::Arcsine(_)) => Asin,
        Step::Call(Family::Arctangent) => Atan,
        Step::Call(Family::Atan2) => Atan2,
        Step::Call(Family::Exponential) => Exp,
        Step::Call(Family::Logarithm) => Ln,
        Step::Call(Family::Hyperbolic(Hyperbolic::Sine)) => Sinh,
        Step::Call(Family::Hyperbolic(Hyperbolic::Cosine)) => Cosh,
        Step::Call(Family::Hyperbolic(Hyperbolic::Tangent)) => Tanh,
        Step::Call(Family::Erf) => Erf,
        _ => return None,
    };
    Some(formula.apply(Op::Call(builtin), args))
}

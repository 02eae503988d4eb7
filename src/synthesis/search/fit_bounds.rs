//! Bounds one approximation over its whole range, for a script whose whole error could not be proved.

use crate::base::graph::{Graph, NodeId, Real, Scalar};
use crate::base::interval::Interval;
use crate::formula::{Builtin, Formula, Input, Literal, Op, OutOfRange, Output};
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
    // A function with no value in range is only its guard.
    verifier.map_or(true, |verifier| verifier.bounds_ideal_error(&script, &[Criterion::new(tolerance)]))
}

/// What a site computes, as a formula of its variables.
fn site_formula(lowering: &Lowering, site: &Site, domains: &[Interval]) -> Option<Formula> {
    let (lowered, span) = (&lowering.lowered.graph, site.span);
    let mut copier = SiteCopier { graph: Graph::default(), site };
    let (mut copies, mut inputs) = (vec![None; lowered.len()], Vec::new());
    for (index, (&id, domain)) in site.variables.iter().zip(domains).enumerate() {
        copies[id.index()] = Some(copier.graph.add(Op::Input(index), &[], lowered[id].ty, span));
        inputs.push(Input {
            name: String::new(),
            span,
            ty: lowered[id].ty,
            low: domain.low,
            high: domain.high,
            declared: true,
            exact: Vec::new(),
            out_of_range: OutOfRange::Unspecified,
            component: None,
        });
    }
    let mut pending = vec![site.root];
    while let Some(&id) = pending.last() {
        match lowered[id].args.iter().find(|arg| copies[arg.index()].is_none()) {
            Some(&arg) => pending.push(arg),
            None => {
                let args = Vec::from_iter(lowered[id].args.iter().filter_map(|arg| copies[arg.index()]));
                copies[id.index()] = Some(copier.step(lowered[id].op, &args)?);
                pending.pop();
            }
        }
    }
    let output = Output {
        name: String::new(),
        span,
        ty: Scalar::Float,
        node: copies[site.root.index()]?,
        within: None,
        component: None,
    };
    let (docs, text, bindings, spatial_calls, slacks) = Default::default();
    Some(Formula {
        name: String::new(),
        span,
        docs,
        text,
        graph: copier.graph,
        inputs,
        outputs: vec![output],
        condition: None,
        bindings,
        spatial_calls,
        slacks,
    })
}

struct SiteCopier<'a> {
    graph: Graph<Op>,
    site: &'a Site,
}

impl SiteCopier<'_> {
    fn add(&mut self, op: Op, args: &[NodeId]) -> NodeId {
        self.graph.add(op, args, Scalar::Float, self.site.span)
    }

    fn with_number(&mut self, op: Op, x: NodeId, number: f64) -> NodeId {
        let number = self.number(number);
        self.add(op, &[x, number])
    }

    fn number(&mut self, value: f64) -> NodeId {
        let size = self.add(
            Op::Literal(Literal::Decimal { digits: format!("{:e}", value.abs()).into(), value: Real(value.abs()) }),
            &[],
        );
        if value < 0.0 { self.add(Op::Negate, &[size]) } else { size }
    }

    fn step(&mut self, step: Step, args: &[NodeId]) -> Option<NodeId> {
        use Builtin::*;
        let by_turn = |turn: Real, radians: Builtin, degrees: Builtin| if turn.0 == 360.0 { degrees } else { radians };
        let builtin = match step {
            Step::Constant(value) => return Some(self.number(value.0)),
            Step::Scale(scale) => return Some(self.with_number(Op::Multiply, args[0], scale.0)),
            Step::Offset(offset) => return Some(self.with_number(Op::Add, args[0], offset.0)),
            Step::WholePower(exponent) => return Some(self.with_number(Op::Call(Pow), args[0], exponent.into())),
            Step::Call(Family::Power(power)) => return Some(self.with_number(Op::Call(Pow), args[0], power.0.0)),
            Step::Call(Family::Tail(tail)) => return Some(self.add(Op::Tail(tail), args)),
            Step::Add => return Some(self.add(Op::Add, args)),
            Step::Subtract => return Some(self.add(Op::Subtract, args)),
            Step::Multiply => return Some(self.add(Op::Multiply, args)),
            Step::Divide => return Some(self.add(Op::Divide, args)),
            Step::Sqrt => Sqrt,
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
            _ => return None,
        };
        Some(self.add(Op::Call(builtin), args))
    }
}

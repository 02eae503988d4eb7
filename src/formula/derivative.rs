//! Symbolic differentiation.

use std::cell::RefCell;
use std::f64::consts::FRAC_2_SQRT_PI;
use std::sync::Arc;

use super::elaborate::Symbolic;
use super::{Builtin, Formula, Op};
use crate::base::graph::{Comparison, NodeId, Scalar};

impl Formula {
    /// Adds the slope of `result` by the node `variable`. `None` if it has none to go by, as after a `floor`.
    pub fn derivative(&mut self, result: NodeId, variable: NodeId) -> Option<NodeId> {
        let (source, graph) = (self.graph.clone(), RefCell::new(std::mem::take(&mut self.graph)));
        let term = |node: NodeId| Symbolic { graph: &graph, node, span: source[node].span };
        let (is_needed, mut slopes) = (source.needed_by([result]), vec![None; source.len()]);
        slopes[variable.index()] = Some(term(variable).number(1.0));
        let mut varying = source.ids().filter(|id| is_needed[id.index()] && source[*id].ty != Scalar::Bool);
        let outcome = varying.try_for_each(|id| {
            let of_args = Vec::from_iter(source[id].args.iter().map(|arg| slopes[arg.index()]));
            if of_args.iter().any(Option::is_some) {
                let args = Vec::from_iter(source[id].args.iter().copied().map(term));
                slopes[id.index()] = Some(by_chain_rule(&source[id].op, &args, &of_args, term(id))?);
            }
            Some(())
        });
        let slope = outcome.and(slopes[result.index()]).map(|slope| slope.node);
        self.graph = graph.into_inner();
        slope
    }
}

fn by_chain_rule<'g>(
    op: &Op,
    args: &[Symbolic<'g>],
    slopes: &[Option<Symbolic<'g>>],
    result: Symbolic<'g>,
) -> Option<Symbolic<'g>> {
    use Builtin::*;
    let slope = |index: usize| slopes[index].unwrap_or_else(|| result.number(0.0));
    let if_chosen = |index: usize, otherwise: Symbolic<'g>| {
        let is_chosen = result.make(Op::Compare(Comparison::Equal), &[result, args[index]], Scalar::Bool);
        result.make(Op::If, &[is_chosen, slope(index), otherwise], Scalar::Float)
    };
    match op {
        Op::If => Some(result.make(Op::If, &[args[0], slope(1), slope(2)], Scalar::Float)),
        Op::Call(Min | Max) => Some(if_chosen(0, slope(1))),
        Op::Call(Clamp) => Some(if_chosen(0, if_chosen(1, slope(2)))),
        _ => {
            let moving = slopes.iter().enumerate().filter_map(|(index, slope)| Some((index, (*slope)?)));
            let parts = moving.map(|(index, slope)| Some(partial(op, args, index, result)? * slope));
            parts.collect::<Option<Vec<_>>>()?.into_iter().reduce(|sum, part| sum + part)
        }
    }
}

/// The slope by one argument.
fn partial<'g>(op: &Op, args: &[Symbolic<'g>], index: usize, result: Symbolic<'g>) -> Option<Symbolic<'g>> {
    use Builtin::*;
    let (x, y, one) = (args[0], args[args.len().min(2) - 1], result.number(1.0));
    let of = |builtin: Builtin, x: Symbolic<'g>| x.call(builtin, &[]);
    let square = |x: Symbolic<'g>| x.call(Pow, &[x.number(2.0)]);
    let builtin = match (op, index) {
        (Op::Add, _) | (Op::Subtract, 0) => return Some(one),
        (Op::Negate | Op::Subtract, _) => return Some(-one),
        (Op::Multiply, _) => return Some(args[1 - index]),
        (Op::Divide, 0) => return Some(one / y),
        (Op::Divide, _) => return Some(-result / y),
        (Op::Table(table), _) if table.is_continuous => {
            return Some(x.make(Op::Table(Arc::new(table.derivative())), &[x], Scalar::Float));
        }
        (Op::Call(builtin), _) => *builtin,
        _ => return None,
    };
    let in_radians = match (builtin, index) {
        (Sin, _) => of(Cos, x),
        (Sind, _) => of(Cosd, x),
        (Cos, _) => -of(Sin, x),
        (Cosd, _) => -of(Sind, x),
        (Tan | Tand, _) => one + square(result),
        (Asin | Asind, _) => one / (one - square(x)).sqrt(),
        (Acos | Acosd, _) => -one / (one - square(x)).sqrt(),
        (Atan | Atand, _) => one / (one + square(x)),
        (Deg | Rad, _) => one,
        (Exp, _) => result,
        (Exp2, _) => result * of(Ln, x.number(2.0)),
        (Exp10, _) => result * of(Ln, x.number(10.0)),
        (Ln, _) => one / x,
        (Log2, _) => one / (x * of(Ln, x.number(2.0))),
        (Log10, _) => one / (x * of(Ln, x.number(10.0))),
        (Log, 0) => one / (x * of(Ln, y)),
        (Pow, 0) => y * x.call(Pow, &[y - one]),
        (Pow, _) => result * of(Ln, x),
        (Sqrt, _) => x.number(0.5) / result,
        (Cbrt, _) => one / (square(result) * 3.0),
        (Root, 0) => result / (x * y),
        (Hypot, _) => args[index] / result,
        (Sinh, _) => of(Cosh, x),
        (Cosh, _) => of(Sinh, x),
        (Tanh, _) => one - square(result),
        (Erf, _) => of(Exp, -square(x)) * FRAC_2_SQRT_PI,
        (Abs, _) => x.if_below(0.0, -one, one),
        (Lerp, _) => [one - args[2], args[2], y - x][index],
        (Smoothstep, 2) => {
            let t = ((args[2] - x) / (y - x)).call(Clamp, &[x.number(0.0), one]);
            t * (one - t) * 6.0 / (y - x)
        }
        _ => return None,
    };
    Some(match builtin {
        Sind | Cosd | Tand | Rad => of(Rad, in_radians),
        Asind | Acosd | Atand | Deg => of(Deg, in_radians),
        _ => in_radians,
    })
}

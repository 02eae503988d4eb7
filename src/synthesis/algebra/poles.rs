//! Gives a formula its limit where a part of it is infinite and the whole is not, as in `min(1, a / b)` at `b = 0`.

use crate::base::graph::{Comparison, NodeId, Scalar};
use crate::base::interval::Interval;
use crate::formula::{Builtin, Formula, Literal, Op, Tolerance};
use crate::verify::reference::Reference;
use crate::verify::{Hold, Verifier, holds};

/// Each is a pass over the formula and a branch in the script.
const MOST_POLES: usize = 4;

/// What a node tends to at the pole.
#[derive(Clone, Copy, PartialEq)]
enum Tendency {
    Unaffected,
    /// Whether it is positive.
    Infinite(bool),
    /// A node that stays finite and has taken an infinity in, with the node for its limit.
    Absorbed(NodeId),
    Unknown,
}

/// `None` if no guard would change.
pub fn with_limits(verifier: &Verifier, form: &Formula) -> Option<Formula> {
    if verifier.sampler.undefined().is_empty() {
        return None;
    }
    let mut changed: Option<Formula> = None;
    for _ in 0..MOST_POLES {
        let current = changed.as_ref().unwrap_or(form);
        let ranges = seen_ranges(verifier, current);
        let Some(next) = ranges.poles.iter().find_map(|&pole| guarded(current, pole, &ranges.own)) else { break };
        changed = Some(next);
    }
    changed
}

struct SeenRanges {
    /// Of each node. Signs only choose what a guard gives, so samples are enough.
    own: Vec<Interval>,
    /// The nodes that are used where their critical argument is zero.
    poles: Vec<NodeId>,
}

/// The place of the argument at whose zero a node may be infinite.
fn critical(op: &Op) -> Option<usize> {
    use Builtin::*;
    match op {
        Op::Divide => Some(1),
        Op::Call(Ln | Log2 | Log10 | Pow) => Some(0),
        _ => None,
    }
}

fn seen_ranges(verifier: &Verifier, form: &Formula) -> SeenRanges {
    let (reference, mut seen) =
        (Reference::new(form), SeenRanges { own: vec![Interval::EMPTY; form.graph.len()], poles: Vec::new() });
    reference.evaluate(verifier.sampler.probes(), verifier.sampler.probe_count(), |batch| {
        for (id, node) in reference.nodes() {
            let values = batch.values(id).iter().filter(|value| !value.is_nan());
            seen.own[id.index()] =
                values.fold(seen.own[id.index()], |range, &value| range.hull(Interval::point(value)));
            let is_pole = |lane: usize| {
                let is_at_zero = critical(&node.op).is_some_and(|place| batch.values(node.args[place])[lane] == 0.0);
                is_at_zero
                    && batch.values(id)[lane].is_nan()
                    && form.outputs.iter().any(|output| batch.values(output.node)[lane].is_nan())
            };
            if !seen.poles.contains(&id) && (0..batch.points.len()).any(is_pole) {
                seen.poles.push(id);
            }
        }
    });
    seen
}

fn sign_of(range: Interval) -> Option<bool> {
    (range.low >= 0.0 && range.high > 0.0).then_some(true).or((range.high <= 0.0 && range.low < 0.0).then_some(false))
}

/// The formula with a branch at each node that absorbs this pole.
fn guarded(form: &Formula, pole: NodeId, ranges: &[Interval]) -> Option<Formula> {
    let (node, mut scratch) = (&form.graph[pole], form.clone());
    let zero_at = node.args[critical(&node.op)?];
    let [side, top] = [zero_at, node.args[0]].map(|id| sign_of(ranges[id.index()]));
    // The sign of the infinity where the numerator is positive, and where it is negative.
    let signs = match node.op {
        Op::Divide => [side, side.map(|side| !side)],
        Op::Call(Builtin::Pow) => [side.filter(|side| *side); 2],
        _ => [Some(false); 2],
    };
    let limits = signs.map(|sign| {
        let [above, below] =
            [true, false].map(|either| tendencies(&mut scratch, form, (pole, sign.unwrap_or(either)), ranges));
        Vec::from_iter(above.into_iter().zip(below).map(|(above, below)| match above {
            Tendency::Absorbed(limit) if above == below => Some(limit),
            _ => None,
        }))
    });
    let zero = scratch.number(0.0);
    let is_at_pole = zero_test(&mut scratch, zero_at, &holds(&Reference::new(form)))?;
    let mut wrapped = Vec::new();
    for id in form.graph.ids() {
        let limit = match ([0, 1].map(|side| limits[side][id.index()]), top.filter(|_| node.op == Op::Divide)) {
            ([Some(limit), _], Some(true)) | ([_, Some(limit)], Some(false)) => limit,
            ([Some(above), Some(below)], None) if above == below => above,
            ([Some(above), Some(below)], None) => {
                let [is_above, is_below] = [Comparison::Greater, Comparison::Less]
                    .map(|side| scratch.apply(Op::Compare(side), &[node.args[0], zero]));
                let otherwise = scratch.apply(Op::If, &[is_below, below, id]);
                scratch.apply(Op::If, &[is_above, above, otherwise])
            }
            _ => continue,
        };
        wrapped.push((id, scratch.apply(Op::If, &[is_at_pole, limit, id])));
    }
    let mut guarded = Formula { outputs: Vec::new(), ..scratch };
    let outputs = guarded.absorb_changing(form, |_, id, copy| {
        wrapped.iter().find(|(own, _)| *own == id && id == copy).map_or(copy, |&(_, branch)| branch)
    });
    (!wrapped.is_empty()).then(|| guarded.with_outputs(form, &outputs))
}

/// A test that a node is zero. It has no slack, so it is of exact values or of plain arithmetic on them.
fn zero_test(form: &mut Formula, id: NodeId, holds: &[Hold]) -> Option<NodeId> {
    let (op, args) = (form.graph[id].op.clone(), form.graph[id].args.clone());
    let is_constant = |id: &NodeId| matches!(form.graph[*id].op, Op::Literal(_));
    let sides = match (&op, &args[..]) {
        _ if holds[id.index()] == Hold::Exact => [id, form.number(0.0)],
        (Op::Subtract, &[a, b]) if [a, b].iter().all(|side| holds[side.index()] == Hold::Exact) => [a, b],
        (Op::Multiply, &[a, b]) if a == b || is_constant(&b) => return zero_test(form, a, holds),
        (Op::Multiply, &[a, b]) if is_constant(&a) => return zero_test(form, b, holds),
        (Op::Divide | Op::Negate | Op::Call(Builtin::Sqrt | Builtin::Abs | Builtin::Pow), &[x, ..]) => {
            return zero_test(form, x, holds);
        }
        _ => {
            let needed = form.graph.needed_by([id]);
            let is_call = |id: NodeId| matches!(form.graph[id].op, Op::Call(builtin) if builtin != Builtin::Pow && builtin != Builtin::Hypot);
            (!form.graph.ids().any(|part| needed[part.index()] && is_call(part))).then_some(())?;
            form.slacks.push((id, Tolerance::EXACT));
            [id, form.number(0.0)]
        }
    };
    Some(form.apply(Op::Compare(Comparison::Equal), &sides))
}

/// Follows an infinity of this sign up through the formula. New nodes go into `scratch`.
fn tendencies(
    scratch: &mut Formula,
    form: &Formula,
    (pole, sign): (NodeId, bool),
    ranges: &[Interval],
) -> Vec<Tendency> {
    let mut all: Vec<Tendency> = Vec::new();
    for id in form.graph.ids() {
        let node = &form.graph[id];
        let of = |place: &usize| all[node.args[*place].index()];
        let affected = Vec::from_iter(
            (0..node.args.len()).filter(|place| matches!(of(place), Tendency::Infinite(_) | Tendency::Unknown)),
        );
        all.push(match (&affected[..], affected.first().map(of)) {
            _ if id == pole => Tendency::Infinite(sign),
            ([], _) => Tendency::Unaffected,
            (&[place], Some(Tendency::Infinite(sign))) => through(scratch, id, (place, sign), ranges),
            (&[_, other], Some(first)) if node.op == Op::Add && first == of(&other) => first,
            _ => Tendency::Unknown,
        });
    }
    all
}

/// What a node tends to when the argument at `place` is infinite.
fn through(form: &mut Formula, id: NodeId, (place, sign): (usize, bool), ranges: &[Interval]) -> Tendency {
    use Builtin::*;
    use Tendency::{Absorbed, Infinite, Unknown};
    let (op, args) = (form.graph[id].op.clone(), form.graph[id].args.clone());
    let other = args[(place + 1) % args.len()];
    let (range, signed) = (ranges[other.index()], if sign { 1.0 } else { -1.0 });
    let value = match (&op, place, sign) {
        (Op::Add | Op::Call(Sinh | Cbrt | Deg | Rad | Floor | Ceil | Round | Trunc), ..) | (Op::Subtract, 0, _) => {
            return Infinite(sign);
        }
        (Op::Negate | Op::Subtract, ..) => return Infinite(!sign),
        (Op::Multiply, ..) | (Op::Divide, 0, _) => {
            return sign_of(range).map_or(Unknown, |other| Infinite(other == sign));
        }
        (Op::Call(Abs | Cosh | Hypot), ..) | (Op::Call(Exp | Exp2 | Exp10 | Sqrt | Ln | Log2 | Log10), _, true) => {
            return Infinite(true);
        }
        (Op::Call(Pow), 0, _) if range.low > 0.0 && (sign || range.width() == 0.0 && range.low.fract() == 0.0) => {
            return Infinite(sign || range.low % 2.0 == 0.0);
        }
        (Op::Call(Pow), 1, _) if range.low > 1.0 && sign || range.high < 1.0 && range.low > 0.0 && !sign => {
            return Infinite(true);
        }
        (Op::Call(Max), _, true) | (Op::Call(Min), _, false) => return Infinite(sign),
        (Op::Call(Max | Min), ..) => return Absorbed(other),
        (Op::Call(Clamp), 0, _) => return Absorbed(args[1 + usize::from(sign)]),
        (Op::Compare(comparison), ..) => {
            let truth = if place == 0 { comparison.holds(signed, 0.0) } else { comparison.holds(0.0, signed) };
            return Absorbed(form.graph.add(Op::Literal(Literal::Bool(truth)), &[], Scalar::Bool, form.span));
        }
        (Op::Call(Atan), ..) => {
            let parts = [form.apply(Op::Literal(Literal::Pi), &[]), form.number(2.0 * signed)];
            return Absorbed(form.apply(Op::Divide, &parts));
        }
        (Op::Divide | Op::Call(Exp | Exp2 | Exp10), ..) => 0.0,
        (Op::Call(Pow), 0, _) if range.high < 0.0 => 0.0,
        (Op::Call(Pow), 1, _) if range.low > 1.0 || range.high < 1.0 && range.low >= 0.0 && sign => 0.0,
        (Op::Call(Tanh | Sign), ..) => signed,
        (Op::Call(Atand), ..) => 90.0 * signed,
        (Op::Call(Smoothstep), 2, _) => {
            let is_rising = ranges[args[0].index()].compare(Comparison::Less, ranges[args[1].index()]);
            let Some(is_rising) = is_rising else { return Unknown };
            f64::from(is_rising == sign)
        }
        _ => return Unknown,
    };
    Absorbed(form.number(value))
}

//! The sums and products that need no loop: of polynomials, of geometric terms, and of terms that can be tabulated.

use super::Unfolder;
use super::series::Series;
use crate::base::graph::{NodeId, Scalar};
use crate::formula::{Binder, Builtin, Op};

const HIGHEST_DEGREE: usize = 5;
/// These functions recurse over a term, and look at a shared part once for each reader.
const LARGEST_TERM: usize = 200;

/// For each power of the counter, from 0. `None` is a coefficient of 0.
type CounterPolynomial = Vec<Option<NodeId>>;

impl Unfolder<'_> {
    pub(super) fn closed_form(&mut self, series: &Series, term: NodeId) -> Option<NodeId> {
        let graph = &self.out.graph;
        let sizes = graph.ids().take(series.counts.len()).fold(Vec::new(), |mut sizes: Vec<usize>, id| {
            let own = graph[id].args.iter().fold(1, |size: usize, arg| size.saturating_add(sizes[arg.index()]));
            sizes.push(if series.counts[id.index()] && id != series.counter { own } else { 0 });
            sizes
        });
        let is_pure = !series.varies[term.index()];
        match series.binder {
            Binder::Sum if sizes[term.index()] <= LARGEST_TERM => self.summed(series, term),
            _ if !series.counts[term.index()] && series.binder == Binder::Product && series.ty == Scalar::Float => {
                let count = self.count(series);
                Some(self.out.apply(Op::Call(Builtin::Pow), &[term, count]))
            }
            _ => is_pure.then(|| self.tabulated(series, term))?,
        }
    }

    fn count(&mut self, series: &Series) -> NodeId {
        let ends = self.partial_ends(series);
        self.out.apply(Op::Subtract, &ends)
    }

    fn summed(&mut self, series: &Series, term: NodeId) -> Option<NodeId> {
        if let Some(polynomial) = self.polynomial(series, term) {
            return Some(self.of_polynomial(series, polynomial));
        }
        if let Some(sum) = self.geometric(series, term) {
            return Some(sum);
        }
        if self.whole_quotients.contains(&term)
            && let &[top, divisor] = &self.out.graph[self.out.graph[term].args[0]].args[..]
            && let Some(polynomial) = self.polynomial(series, top)
        {
            let sum = self.of_polynomial(series, polynomial);
            return Some(self.whole_quotient(sum, divisor));
        }
        if !series.varies[term.index()] {
            return self.tabulated(series, term);
        }
        let node = self.out.graph[term].clone();
        let is_fixed = |index: usize| !series.counts[node.args[index].index()];
        let summed: &[usize] = match node.op {
            Op::Add | Op::Subtract => &[0, 1],
            Op::Negate => &[0],
            Op::Multiply | Op::Divide if is_fixed(1) => &[0],
            Op::Multiply if is_fixed(0) => &[1],
            _ => return None,
        };
        let mut args = node.args.clone();
        for &index in summed {
            args[index] = self.summed(series, args[index])?;
        }
        Some(self.out.apply(node.op, &args))
    }

    fn polynomial(&mut self, series: &Series, id: NodeId) -> Option<CounterPolynomial> {
        let node = self.out.graph[id].clone();
        let mut arg = |index: usize| self.polynomial(series, node.args[index]);
        match node.op {
            _ if id == series.counter => Some(vec![None, Some(self.out.number(1.0))]),
            _ if !series.counts[id.index()] => Some(vec![Some(id)]),
            Op::Negate => {
                let own = arg(0)?;
                Some(self.joined(Op::Subtract, Vec::new(), own))
            }
            Op::Add | Op::Subtract => {
                let (a, b) = (arg(0)?, arg(1)?);
                Some(self.joined(node.op, a, b))
            }
            Op::Multiply => {
                let (a, b) = (arg(0)?, arg(1)?);
                self.multiplied(&a, &b)
            }
            Op::Divide if !series.counts[node.args[1].index()] => {
                let own = arg(0)?.into_iter();
                Some(own.map(|part| Some(self.out.apply(Op::Divide, &[part?, node.args[1]]))).collect())
            }
            Op::Call(Builtin::Pow) => {
                let (base, exponent) = (arg(0)?, self.range(node.args[1]));
                let power = (1..=HIGHEST_DEGREE).find(|&power| [exponent.low, exponent.high] == [power as f64; 2])?;
                (1..power).try_fold(base.clone(), |so_far, _| self.multiplied(&so_far, &base))
            }
            _ => None,
        }
    }

    /// `op` adds or subtracts.
    fn joined(&mut self, op: Op, a: CounterPolynomial, b: CounterPolynomial) -> CounterPolynomial {
        let coefficient = |power: usize| match [&a, &b].map(|side| side.get(power).copied().flatten()) {
            [Some(a), Some(b)] => Some(self.out.apply(op.clone(), &[a, b])),
            [None, Some(b)] if op == Op::Subtract => Some(self.out.apply(Op::Negate, &[b])),
            [a, b] => a.or(b),
        };
        (0..a.len().max(b.len())).map(coefficient).collect()
    }

    fn multiplied(&mut self, a: &CounterPolynomial, b: &CounterPolynomial) -> Option<CounterPolynomial> {
        (a.len() + b.len() - 2 <= HIGHEST_DEGREE).then_some(())?;
        Some(a.iter().enumerate().fold(Vec::new(), |sum, (power, &factor)| {
            let row = b.iter().map(|&other| Some(self.times(factor?, other?)));
            let shifted = std::iter::repeat_n(None, power).chain(row).collect();
            self.joined(Op::Add, sum, shifted)
        }))
    }

    fn times(&mut self, a: NodeId, b: NodeId) -> NodeId {
        match self.out.number(1.0) {
            one if a == one => b,
            one if b == one => a,
            _ => self.out.apply(Op::Multiply, &[a, b]),
        }
    }

    fn of_polynomial(&mut self, series: &Series, polynomial: CounterPolynomial) -> NodeId {
        let ([last, before], zero) = (self.partial_ends(series), self.out.whole_number(0.0));
        let mut total = None;
        for (power, coefficient) in polynomial.into_iter().enumerate().filter_map(|(power, own)| Some((power, own?))) {
            let mut sum = self.power_sum(power, last, series.ty);
            if before != zero {
                let skipped = self.power_sum(power, before, series.ty);
                sum = self.out.apply(Op::Subtract, &[sum, skipped]);
            }
            let part = self.times(coefficient, sum);
            total = Some(total.map_or(part, |so_far| self.out.apply(Op::Add, &[so_far, part])));
        }
        total.unwrap_or(zero)
    }

    /// Faulhaber's formula for `1^power + ... + n^power`, each from a lower one.
    fn power_sum(&mut self, power: usize, n: NodeId, ty: Scalar) -> NodeId {
        let next = self.out.with_number(Op::Add, n, 1.0);
        let pronic = self.out.apply(Op::Multiply, &[n, next]);
        let mut less_one = |multiple: f64| {
            let scaled = self.out.with_number(Op::Multiply, pronic, multiple);
            self.out.with_number(Op::Subtract, scaled, 1.0)
        };
        let (lower, factor, divisor) = match power {
            0 => return n,
            1 => (0, next, 2.0),
            2 => (1, self.out.apply(Op::Add, &[n, next]), 3.0),
            3 => (1, self.power_sum(1, n, ty), 1.0),
            4 => (2, less_one(3.0), 5.0),
            _ => (3, less_one(2.0), 3.0),
        };
        let lower = self.power_sum(lower, n, ty);
        let top = self.out.apply(Op::Multiply, &[lower, factor]);
        if divisor == 1.0 {
            return top;
        }
        let divisor = self.out.number(divisor);
        if ty == Scalar::Int { self.whole_quotient(top, divisor) } else { self.out.apply(Op::Divide, &[top, divisor]) }
    }

    fn whole_quotient(&mut self, top: NodeId, divisor: NodeId) -> NodeId {
        let quotient = self.out.apply(Op::Divide, &[top, divisor]);
        let whole = self.out.apply(Op::Call(Builtin::Floor), &[quotient]);
        self.whole_quotients.insert(whole);
        whole
    }

    /// The first term times `(ratio^count - 1) / (ratio - 1)`, for a ratio that is never 1.
    fn geometric(&mut self, series: &Series, term: NodeId) -> Option<NodeId> {
        let (ratio, count) = (self.ratio(series, term)?, self.count(series));
        let ratios = self.range(ratio);
        (!ratios.contains(1.0) && ratios.magnitude().is_finite()).then_some(())?;
        let first = self.at_first(series, term);
        let power = self.out.apply(Op::Call(Builtin::Pow), &[ratio, count]);
        let sides = [power, ratio].map(|side| self.out.with_number(Op::Subtract, side, 1.0));
        let multiple = self.out.apply(Op::Divide, &sides);
        Some(self.times(first, multiple))
    }

    /// Of each term to the one before, if that does not depend on the counter.
    fn ratio(&mut self, series: &Series, id: NodeId) -> Option<NodeId> {
        use Builtin::*;
        let mut node = self.out.graph[id].clone();
        match node.op {
            _ if !series.counts[id.index()] => return Some(self.out.number(1.0)),
            Op::Negate => return self.ratio(series, node.args[0]),
            Op::Multiply | Op::Divide => {
                node.args = vec![self.ratio(series, node.args[0])?, self.ratio(series, node.args[1])?]
            }
            Op::Call(Pow | Exp | Exp2 | Exp10) => {
                let (exponent, base) = node.args.split_last_mut()?;
                let [_, Some(slope)] = self.polynomial(series, *exponent)?[..] else { return None };
                base.iter().all(|base| !series.counts[base.index()]).then(|| *exponent = slope)?;
            }
            _ => return None,
        }
        Some(self.out.apply(node.op, &node.args))
    }

    fn at_first(&mut self, series: &Series, id: NodeId) -> NodeId {
        let node = self.out.graph[id].clone();
        if id == series.counter || !series.counts[id.index()] {
            return if id == series.counter { series.first } else { id };
        }
        let args = Vec::from_iter(node.args.iter().map(|&arg| self.at_first(series, arg)));
        self.out.graph.add(node.op, &args, node.ty, node.span)
    }
}

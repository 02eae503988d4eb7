//! What `solve` stands for: the root of a function in a range, as a function of up to three parameters.

use std::hash::{Hash, Hasher};

use super::jumps::Arguments;
use super::value::value;
use super::{Formula, Op, bounds};
use crate::base::graph::NodeId;
use crate::base::interval::Interval;

/// An input's range is rounded to f32, which can carry a root this part of its range past an end. It is then the end.
pub const OVERSHOOT: f64 = 1e-6;
/// Where a function has no value at an end, as `ln` has none at 0, it is looked at this part of the range inside.
const INSET: f64 = 1e-14;
/// A change of sign that leaves more than this part of the values at the ends is a jump or a pole.
const MOST_LEFT: f64 = 1e-4;
/// Halving takes 64 steps to the last bit, and at least every second step halves.
const MOST_STEPS: usize = 140;
const STEPS_BEFORE_HALVING: usize = 12;
/// How many stretches of the range are looked at for roots, and the most for a sign of the slope.
const STRETCHES: usize = 256;

#[derive(Debug)]
pub struct Equation {
    /// Its first input is the unknown, and the others are the parameters. Its first output is 0 at a root. The second,
    /// if there is one, is the slope of the first.
    pub formula: Formula,
    pub range: Interval,
    /// 1 if it is proved to rise all the way without a jump, for all parameters, and -1 if to fall.
    pub direction: Option<f64>,
}

impl PartialEq for Equation {
    fn eq(&self, other: &Self) -> bool {
        self.range == other.range && self.direction == other.direction && self.steps().eq(other.steps())
    }
}

impl Eq for Equation {}

impl Hash for Equation {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.steps().for_each(|step| step.hash(state));
    }
}

impl Equation {
    pub fn new(mut formula: Formula, residual: NodeId) -> Self {
        let unknown = formula.graph.ids().next().expect("the unknown is an input");
        let has_branches = formula.graph.ids().any(|id| formula.graph[id].op == Op::If);
        let outputs = Vec::from_iter([residual].into_iter().chain(formula.derivative(residual, unknown)));
        let range = Interval::new(formula.inputs[0].low, formula.inputs[0].high);
        let equation = Self { formula: formula.giving(&outputs), range, direction: None };
        Self { direction: equation.proved_direction().filter(|_| !has_branches), ..equation }
    }

    fn steps(&self) -> impl Iterator<Item = (&Op, &[NodeId])> {
        let graph = &self.formula.graph;
        graph.ids().map(|id| (&graph[id].op, &graph[id].args[..]))
    }

    pub fn parameter_count(&self) -> usize {
        self.formula.inputs.len() - 1
    }

    pub fn has_slope(&self) -> bool {
        self.formula.outputs.len() > 1
    }

    pub fn residual(&self, x: f64, parameters: &[f64]) -> f64 {
        let (graph, output) = (&self.formula.graph, self.formula.outputs[0].node);
        let mut values = Vec::with_capacity(output.index() + 1);
        values.push(x);
        values.extend(&parameters[..self.parameter_count()]);
        for node in graph.ids().take(output.index() + 1).skip(values.len()).map(|id| &graph[id]) {
            let args: Arguments =
                std::array::from_fn(|place| node.args.get(place).map_or(0.0, |arg| values[arg.index()]));
            values.push(value(&node.op, &args[..node.args.len()]));
        }
        values[output.index()]
    }

    /// Encloses the residual and its slope.
    pub fn enclosures(&self, x: Interval, parameters: &[Interval]) -> [Interval; 2] {
        let mut ranges = Vec::with_capacity(self.formula.graph.len());
        bounds::extend(&mut ranges, &self.formula, |index| if index == 0 { x } else { parameters[index - 1] });
        [0, 1].map(|place| self.formula.outputs.get(place).map_or(Interval::ANY, |output| ranges[output.node.index()]))
    }

    fn mark(&self, step: usize) -> f64 {
        let part = step as f64 / STRETCHES as f64;
        self.range.low * (1.0 - part) + self.range.high * part
    }

    fn proved_direction(&self) -> Option<f64> {
        let parameters =
            Vec::from_iter(self.formula.inputs[1..].iter().map(|input| Interval::new(input.low, input.high)));
        let inside = self.range.widened(|_| -INSET * self.range.width());
        let stretch = |step: usize| Interval::new(self.mark(step), self.mark(step + 1)).meet(inside);
        let of_stretches = (0..STRETCHES).map(|step| self.enclosures(stretch(step), &parameters));
        let [values, slopes] =
            of_stretches.fold([Interval::EMPTY; 2], |all, own| [all[0].hull(own[0]), all[1].hull(own[1])]);
        // The slope of a table has a few ulps of doubt where it is 0.
        let noise = 1e-12 * slopes.finite().magnitude().min(values.magnitude() / self.range.width());
        let direction = [1.0, -1.0].into_iter().find(|&sign| (slopes * Interval::point(sign)).low >= -noise);
        direction.filter(|_| values.magnitude().is_finite())
    }

    /// An end of the range, or as near to it as the residual has a value, with that value.
    fn end(&self, side: usize, parameters: &[f64]) -> (f64, f64) {
        let (end, inward) = [(self.range.low, 1.0), (self.range.high, -1.0)][side];
        let at = |x: f64| (x, self.residual(x, parameters));
        Some(at(end)).filter(|end| end.1.is_finite()).unwrap_or_else(|| at(end + inward * INSET * self.range.width()))
    }

    /// NaN unless the residual has a root between ends of opposite signs, or at an end.
    pub fn root(&self, parameters: &[f64]) -> f64 {
        let [low, high] = [0, 1].map(|side| self.end(side, parameters));
        if low.1.signum() * high.1.signum() < 0.0 {
            return self.between(low, high, parameters);
        }
        let is_just_past = |&((x, own), inward): &((f64, f64), f64)| {
            let inside = self.residual(x + inward * OVERSHOOT * self.range.width(), parameters);
            own.abs() <= (inside - own) * own.signum() || own == 0.0
        };
        [(low, 1.0), (high, -1.0)].into_iter().find(is_just_past).map_or(f64::NAN, |(end, _)| end.0)
    }

    /// The method of Anderson and Björck, and if that is slow, halving by the floats that are left.
    fn between(&self, mut kept: (f64, f64), mut last: (f64, f64), parameters: &[f64]) -> f64 {
        let size = kept.1.abs().max(last.1.abs());
        if kept.1 == 0.0 {
            return kept.0;
        }
        for step in 0..MOST_STEPS {
            if last.1 == 0.0 || (kept.0 - last.0).abs() <= 4.0 * f64::EPSILON * last.0.abs() {
                break;
            }
            let (near, far) = if last.1.abs() < kept.1.abs() { (last, kept) } else { (kept, last) };
            let by_chord = near.0 - (far.0 - near.0) * (near.1 / (far.1 - near.1));
            // A step of a few floats crosses a root that has been reached from one side.
            let least = near.0 + (2.0 * f64::EPSILON * near.0).copysign(far.0 - near.0);
            let x = match by_chord {
                _ if !by_chord.is_finite() || step >= STEPS_BEFORE_HALVING && step % 2 == 0 => halfway(kept.0, last.0),
                _ if (by_chord - near.0).abs() < (least - near.0).abs() => least,
                _ => by_chord,
            };
            let next = (x, self.residual(x, parameters));
            if next.1.is_nan() {
                return f64::NAN;
            }
            let shrink = Some(1.0 - next.1 / last.1).filter(|shrink| *shrink > 0.0).unwrap_or(0.5);
            (kept, last) = (if (next.1 < 0.0) == (last.1 < 0.0) { (kept.0, kept.1 * shrink) } else { last }, next);
        }
        if last.1.abs() <= MOST_LEFT * size { last.0 } else { f64::NAN }
    }

    /// The first two roots that a scan of the range finds, if it finds so many. Each turn is followed to its top.
    pub fn scanned_roots(&self, parameters: &[f64]) -> Vec<f64> {
        let at = |x: f64| (x, self.residual(x, parameters));
        let inner = (1..STRETCHES).map(|step| at(self.mark(step)));
        let mut points = Vec::from_iter([self.end(0, parameters)].into_iter().chain(inner));
        points.push(self.end(1, parameters));
        for place in 1..STRETCHES {
            let [before, own, after] = [points[place - 1], points[place], points[place + 1]];
            let side = own.1.signum();
            if own.1 * side < before.1 * side && own.1 * side <= after.1 * side && own.1 != 0.0 {
                points[place] = at(lowest(before.0, after.0, |x| side * self.residual(x, parameters)));
            }
        }
        let crossing =
            |pair: &[(f64, f64)]| (pair[0].1 * pair[1].1 < 0.0).then(|| self.between(pair[0], pair[1], parameters));
        let zeros = points.iter().filter(|point| point.1 == 0.0).map(|point| point.0);
        let roots = zeros.chain(points.windows(2).filter_map(crossing)).filter(|root| !root.is_nan());
        roots.take(2).collect()
    }

    /// The parameter at which the root is `x`, if the equation has it alone on one side.
    pub fn parameter_at(&self, x: f64) -> Option<f64> {
        let (graph, residual) = (&self.formula.graph, self.formula.outputs[0].node);
        let (Op::Subtract, &[own, known]) = (&graph[residual].op, &graph[residual].args[..]) else { return None };
        let is_alone = graph[known].op == Op::Input(1) && !graph.needed_by([own])[known.index()];
        (is_alone && self.parameter_count() == 1 && self.range.contains(x)).then(|| self.residual(x, &[0.0]))
    }

    /// How far the root moves for each parameter that moves by 1, for estimates only.
    pub fn sensitivities(&self, parameters: Arguments, root: f64) -> Arguments {
        let step =
            |x: f64, range: Interval| 1e-7 * (x.abs() + 1e-3 * range.finite().width()).copysign(range.middle() - x);
        let (own, inward) = (self.residual(root, &parameters), step(root, self.range));
        let slope = (self.residual(root + inward, &parameters) - own) / inward;
        std::array::from_fn(|index| {
            let Some(input) = self.formula.inputs.get(index + 1) else { return 0.0 };
            let (mut moved, step) = (parameters, step(parameters[index], Interval::new(input.low, input.high)));
            moved[index] += step;
            ((self.residual(root, &moved) - own) / step / slope).abs()
        })
    }

    /// Encloses the root for all of these parameters.
    pub fn roots(&self, parameters: &[Interval]) -> Interval {
        let Some(direction) = self.direction else { return self.range };
        // Each end moves in for as long as the residual surely has the sign of its side.
        let [mut low, mut high] = [[self.range.low, self.range.high], [self.range.high, self.range.low]];
        for _ in 0..f64::MANTISSA_DIGITS {
            for (bracket, side) in [(&mut low, -direction), (&mut high, direction)] {
                let middle = bracket[0] / 2.0 + bracket[1] / 2.0;
                let residual = self.enclosures(Interval::point(middle), parameters)[0] * Interval::point(side);
                bracket[usize::from(residual.is_empty() || residual.low <= 0.0)] = middle;
            }
            if (low[1] - low[0]) * 1024.0 < high[0] - low[0] {
                break;
            }
        }
        Interval::between(low[0], high[0])
    }
}

/// The float with as many between it and `a` as between it and `b`.
fn halfway(a: f64, b: f64) -> f64 {
    if a.signum() != b.signum() && a != 0.0 && b != 0.0 {
        return 0.0;
    }
    f64::from_bits(a.abs().to_bits().midpoint(b.abs().to_bits())).copysign(a + b)
}

/// By ternary search, in which 40 steps leave 1e-7 of the stretch.
fn lowest(mut low: f64, mut high: f64, function: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..40 {
        let [left, right] = [1.0, 2.0].map(|thirds| low + (high - low) * thirds / 3.0);
        (low, high) = if function(left) < function(right) { (low, right) } else { (left, high) };
    }
    low
}

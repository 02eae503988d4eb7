//! Encloses terms on one cell: a box, with an outcome for each test that the box does not decide.

use super::deviation::Deviation;
use super::enclosure::{Enclosure, EnclosureArithmetic};
use super::forms::Forms;
use super::lattice::Lattice;
use super::lemma::Lemmas;
use super::terms::{Primitive, Terms};
use crate::base::directed::{plus_up, times_up};
use crate::base::elementary::Elementary;
use crate::base::float::Width;
use crate::base::graph::{Comparison, NodeId};
use crate::base::integer::{IntegerOp, bit_length};
use crate::base::interval::Interval;
use crate::formula::Tolerance;

/// The script's side of a jump is followed up to this many times its slack, since a smaller cell may need less.
const MOST_STRAIN: f64 = 1000.0;
/// A slack is a decimal, and f64 may hold it a few steps below a threshold of the same digits, as `normalize` has.
const DECIMAL_SLACK: f64 = 1.0 + 64.0 * f64::EPSILON;
/// Two sizes within this factor count as a tie.
const NEARLY_EQUAL: f64 = 1.01;

#[derive(Clone, Default)]
pub struct Subcase {
    /// A range for each term that is taken as a variable.
    pub cuts: Vec<(NodeId, Interval)>,
    /// The truth of a test, or a range for the fraction that a floor drops.
    pub assumed: Vec<(NodeId, Interval)>,
}

impl Subcase {
    pub fn assumption(&self, term: NodeId) -> Option<Interval> {
        self.assumed.iter().find(|(assumed, _)| *assumed == term).map(|&(_, range)| range)
    }
}

/// Why a term has no enclosure on a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Halt {
    /// The cell must be split by the outcome of this test.
    Fork(NodeId),
    /// The cell holds no input.
    Infeasible,
    /// The term has no value anywhere in the cell.
    Undefined,
    /// It may be NaN.
    Unbounded,
    /// The forms need room for another variable.
    Crowded,
}

pub struct Evaluated<Form> {
    pub value: Enclosure<Form>,
    pub lattice: Option<Lattice>,
    /// What it may be off by where it feeds a jump.
    pub slack: Option<Tolerance>,
}

pub struct Evaluator<'a, F: Forms> {
    pub(super) terms: &'a Terms,
    pub(super) cell: &'a Subcase,
    pub forms: F,
    pub(super) lemmas: Option<&'a Lemmas<'a>>,
    /// For each term, one more than its place in `values`, or 0.
    places: Vec<u32>,
    values: Vec<(NodeId, Evaluated<F::Form>)>,
    /// Values before this place were found before the script's, and so without the lemmas.
    first_related: u32,
    /// The tests so far that are assumed, or that the script has made.
    pub(super) facts: Vec<NodeId>,
    /// Those of them that are assumed. The others follow from the box, and narrow nothing.
    pub(super) constraints: Vec<NodeId>,
    /// Whole numbers that the script computed.
    pub(super) wholes: Vec<NodeId>,
    /// Each floor that takes several values, with the range of what it drops.
    pub fractions: Vec<(NodeId, Interval)>,
    /// How far a remainder's branch has been continued, as a part of its period.
    pub overshoot: f64,
    /// The largest part of its slack that any jump has used.
    pub strain: f64,
    pub most_strain: f64,
    /// Whether a term may have no value in a part of the cell.
    pub has_gaps: bool,
    /// Whether the script's last `atan2` was nearer the x axis. In a tie the formula's takes the same form.
    was_flat: bool,
    /// A script's infinities are values, where a formula's only stand for numbers without bound.
    pub(super) is_in_script: bool,
    /// What tables and equations have taken, in terms.
    pub(super) side_work: usize,
}

/// What a term needs next.
pub(super) enum Progress<T> {
    Needs(NodeId),
    Done(T),
}

impl<'a, F: Forms> Evaluator<'a, F> {
    pub fn new(terms: &'a Terms, cell: &'a Subcase, forms: F, lemmas: Option<&'a Lemmas>) -> Self {
        Self {
            terms,
            cell,
            forms,
            lemmas,
            places: vec![0; terms.graph.len()],
            values: Vec::with_capacity(terms.graph.len().min(128)),
            first_related: 0,
            facts: Vec::new(),
            constraints: Vec::new(),
            wholes: Vec::new(),
            fractions: Vec::new(),
            overshoot: 0.0,
            strain: 0.0,
            most_strain: MOST_STRAIN,
            has_gaps: false,
            was_flat: true,
            is_in_script: false,
            side_work: 0,
        }
    }

    /// Evaluates a term of the script, which has no trap where it is computed.
    pub fn computed(&mut self, term: NodeId) -> Result<Interval, Halt> {
        self.is_in_script = true;
        let range = self.exact(term).map_err(|halt| if halt == Halt::Undefined { Halt::Infeasible } else { halt });
        self.is_in_script = false;
        range
    }

    /// Evaluates a term of the formula. The stack is its own, since an unrolled loop is thousands of terms deep.
    pub fn exact(&mut self, term: NodeId) -> Result<Interval, Halt> {
        let mut pending = vec![term];
        while let Some(&next) = pending.last() {
            if self.is_known(next) {
                pending.pop();
                continue;
            }
            match self.step(next)? {
                Progress::Needs(arg) => pending.push(arg),
                Progress::Done(evaluated) => self.record(next, evaluated)?,
            }
        }
        Ok(self.range(term))
    }

    /// Leaves only the inputs that meet a `where`.
    pub fn admit(&mut self, condition: Option<NodeId>) -> Result<(), Halt> {
        let Some(condition) = condition else { return Ok(()) };
        match self.exact(condition) {
            Ok(Interval::ZERO) | Err(Halt::Undefined) => return Err(Halt::Infeasible),
            outcome => outcome?,
        };
        self.first_related = self.values.len() as u32 + 1;
        Ok(())
    }

    /// Gives a term a value, in place of the one that its arguments would.
    pub fn define(&mut self, term: NodeId, value: Enclosure<F::Form>) -> Result<(), Halt> {
        self.record(term, Evaluated { value, lattice: None, slack: None })
    }

    /// In terms evaluated. An assumption is applied to later terms too, so it counts as several.
    pub fn work(&self) -> usize {
        self.side_work
            + self.values.len().max(self.forms.extra_work())
            + self.constraints.len().pow(2).min(self.values.len() * 4)
    }

    pub(super) fn is_known(&self, term: NodeId) -> bool {
        let place = self.places[term.index()];
        place > 0 && (place >= self.first_related || !self.lemmas.is_some_and(|lemmas| lemmas.concern(term)))
    }

    pub(super) fn get(&self, term: NodeId) -> Option<&Evaluated<F::Form>> {
        Some(&self.values.get((self.places[term.index()] as usize).checked_sub(1)?)?.1)
    }

    pub(super) fn evaluated(&self, term: NodeId) -> &Evaluated<F::Form> {
        self.get(term).expect("arguments are evaluated first")
    }

    pub fn value(&self, term: NodeId) -> &Enclosure<F::Form> {
        &self.evaluated(term).value
    }

    /// Unbounded for a term that has not been evaluated.
    pub fn range(&self, term: NodeId) -> Interval {
        self.get(term).map_or(Interval::ANY, |evaluated| evaluated.value.range)
    }

    pub(super) fn set_range(&mut self, term: NodeId, range: Interval) {
        self.values[self.places[term.index()] as usize - 1].1.value.range = range;
    }

    fn record(&mut self, term: NodeId, mut evaluated: Evaluated<F::Form>) -> Result<(), Halt> {
        if !matches!(self.terms[term].op, Primitive::Constant(..)) {
            self.refine(term, &mut evaluated)?;
        }
        self.values.push((term, evaluated));
        self.places[term.index()] = self.values.len() as u32;
        Ok(())
    }

    /// Adds what the term's type says, and what was known of it before.
    fn refine(&mut self, term: NodeId, evaluated: &mut Evaluated<F::Form>) -> Result<(), Halt> {
        let range = evaluated.value.range.meet(self.range(term));
        if self.terms.is_whole(term) {
            evaluated.lattice = evaluated.lattice.filter(|lattice| lattice.is_whole()).or(Some(Lattice::WHOLE));
        }
        if self.terms.is_single(term) && !range.is_empty() {
            evaluated.lattice =
                Some(evaluated.lattice.map_or(Lattice::of_floats(range), |lattice| lattice.rounded(range)));
        }
        let range = self.snapped(term, evaluated.lattice, range);
        if range.is_empty() {
            return Err(Halt::Infeasible);
        }
        if range.width() == 0.0 && range.low.is_finite() {
            (evaluated.value, evaluated.lattice) = (self.forms.opaque(range), Lattice::of(range.low));
        }
        evaluated.value.range = range;
        if self.is_in_script && self.terms.is_whole(term) && !matches!(self.terms[term].op, Primitive::Test(_)) {
            self.wholes.push(term);
        }
        Ok(())
    }

    pub(super) fn missing(&self, args: &[NodeId]) -> Option<NodeId> {
        args.iter().copied().find(|&arg| !self.is_known(arg))
    }

    pub(super) fn variable(&mut self, range: Interval, is_fraction: bool) -> Result<Enclosure<F::Form>, Halt> {
        if range.width() == 0.0 || !range.magnitude().is_finite() {
            return Ok(self.forms.opaque(range));
        }
        Ok(Enclosure {
            range,
            form: self.forms.variable(range, is_fraction).ok_or(Halt::Crowded)?,
            error: Deviation::NONE,
        })
    }

    fn step(&mut self, term: NodeId) -> Result<Progress<Evaluated<F::Form>>, Halt> {
        let plain = |value| Progress::Done(Evaluated { value, lattice: None, slack: None });
        if let Some(&(_, range)) = self.cell.cuts.iter().find(|(cut, _)| *cut == term) {
            return self.variable(range, false).map(plain);
        }
        match self.by_lemma(term)? {
            Some(Progress::Done(value)) => return Ok(plain(value)),
            Some(Progress::Needs(source)) => return Ok(Progress::Needs(source)),
            None => {}
        }
        let terms = self.terms;
        let (op, args) = (terms[term].op, terms[term].args.as_slice());
        let needed = match op {
            Primitive::Unknown(..) => &[],
            Primitive::Select if self.is_known(args[0]) => {
                let truth = self.range(args[0]).compare(Comparison::NotEqual, Interval::ZERO);
                let arm = if truth.ok_or(Halt::Unbounded)? { 1 } else { 2 };
                &args[arm..=arm]
            }
            Primitive::Select => &args[..1],
            Primitive::Max => &[args[1], args[2], terms[args[0]].args[0]],
            Primitive::Atan2 if self.missing(&args[..2]).is_none() => &[self.chart(args)],
            Primitive::Atan2 => &args[..2],
            _ => args,
        };
        if let Some(arg) = self.missing(needed) {
            return Ok(Progress::Needs(arg));
        }
        Ok(Progress::Done(match op {
            Primitive::Constant(_, _, lattice) => {
                Evaluated { value: self.forms.literal(op.range(&[])), lattice, slack: None }
            }
            Primitive::Unknown(..) if self.is_in_script && op.range(&[]) == Interval::ANY => {
                return Err(Halt::Unbounded);
            }
            Primitive::Input(_) | Primitive::Unknown(..) => return Ok(plain(self.forms.opaque(op.range(&[])))),
            Primitive::Select | Primitive::Atan2 => self.copy_of(needed[0]),
            Primitive::Held(absolute, relative) => {
                let slack = Some(Tolerance { absolute: absolute.0, relative: relative.0 }.scaled(DECIMAL_SLACK));
                Evaluated { slack, ..self.copy_of(args[0]) }
            }
            Primitive::Test(_) => {
                return self.decide(term).map(|truth| plain(self.forms.opaque(Interval::point(truth.into()))));
            }
            Primitive::Max => self.larger(term)?,
            Primitive::Floor(jump) => return self.floor(term, jump).map(plain),
            Primitive::Integer(_) => self.on_integers(term),
            Primitive::Lookup(index) => return self.lookup(&terms.tables[index], args[0]).map(plain),
            Primitive::Root(index) => return self.root(&terms.equations[index], args).map(plain),
            _ => self.arithmetic(term)?,
        }))
    }

    pub(super) fn copy_of(&self, term: NodeId) -> Evaluated<F::Form> {
        let Evaluated { value, lattice, slack } = self.evaluated(term);
        Evaluated { value: value.clone(), lattice: *lattice, slack: *slack }
    }

    /// The form of an `atan2` that the script uses, or else the one with the safer divisor.
    fn chart(&mut self, args: &[NodeId]) -> NodeId {
        let [rise, run] = [args[0], args[1]].map(|side| self.range(side).mignitude);
        let is_tie = rise.max(run) <= NEARLY_EQUAL * rise.min(run);
        let is_flat = if is_tie && !self.is_in_script { self.was_flat } else { run >= rise };
        self.was_flat = if self.is_in_script { is_flat } else { self.was_flat };
        let is_used = |arctangent: NodeId| self.lemmas.is_some_and(|lemmas| lemmas.partner(arctangent, self).is_some());
        let by_slope = is_used(args[2]) || !is_used(args[3]) && is_flat;
        // Its own tests narrow the ranges, which must not change the choice halfway.
        let begun = [args[4], args[5]].into_iter().find(|&chart| self.is_known(chart));
        begun.unwrap_or(args[if by_slope { 4 } else { 5 }])
    }

    fn arithmetic(&mut self, term: NodeId) -> Result<Evaluated<F::Form>, Halt> {
        let terms = self.terms;
        let (op, args) = (terms[term].op, terms[term].args.as_slice());
        if !self.is_in_script && matches!(op, Primitive::Apply(_) | Primitive::Divide) {
            self.tighten(args[args.len() - 1])?;
        }
        let ranges = [args[0], args[args.len() - 1]].map(|arg| self.range(arg));
        if self.is_in_script && op.may_give_nan(&ranges) {
            return Err(Halt::Unbounded);
        }
        self.has_gaps |= match op {
            Primitive::Divide | Primitive::Apply(Elementary::Reciprocal) => ranges[1].contains(0.0),
            Primitive::Apply(Elementary::Ln) => ranges[0].low <= 0.0,
            Primitive::Apply(Elementary::Tail(tail)) => tail.function() == Elementary::Ln && ranges[0].low <= -1.0,
            Primitive::Apply(Elementary::Power(low, _)) => low.0 < 0.0 && ranges[0].low <= 0.0,
            _ => false,
        };
        let range = terms.range(term, |arg| self.range(arg)).meet(self.known_of(term));
        if range.is_empty() {
            return Err(Halt::Undefined);
        }
        let mut lattice = op.lattice(|arg| self.evaluated(args[arg]).lattice, &ranges);
        let [a, b] =
            [args[0], args[args.len() - 1]].map(|arg| &self.values[self.places[arg.index()] as usize - 1].1.value);
        let mut value = match op {
            Primitive::Add => self.forms.sum(a, 1.0, b),
            Primitive::Subtract => self.forms.sum(a, -1.0, b),
            Primitive::Multiply if args[0] == args[1] => self.forms.product(a, a, range),
            Primitive::Multiply => self.forms.product(a, b, range),
            Primitive::Divide => {
                let reciprocal = self.forms.call(Elementary::Reciprocal, b, Elementary::Reciprocal.range(b.range));
                self.forms.product(a, &reciprocal, range)
            }
            Primitive::Apply(function) => {
                let x = self.less_whole_periods(function, a.clone());
                self.forms.call(function, &x, range.meet(function.range(x.range)))
            }
            Primitive::Round(Width::Double) => {
                lattice = self.evaluated(args[0]).lattice.filter(|lattice| lattice.is_binary());
                self.forms.settled(range, a.form.clone(), Deviation::of_rounding_to_f64(range, lattice).then(a.error))
            }
            _ => {
                lattice = self.evaluated(args[0]).lattice;
                let rounding = Deviation::of_rounding(range, lattice, self.is_scaled_single(args[0]));
                self.forms.settled(range, a.form.clone(), rounding.then(a.error))
            }
        };
        value.range = value.range.meet(range);
        let slack = if terms.negated(term).is_some() { self.evaluated(args[1]).slack } else { None };
        Ok(Evaluated { value, lattice, slack })
    }

    /// `|` adds where the bits of one side are all below those of the other.
    fn on_integers(&self, term: NodeId) -> Evaluated<F::Form> {
        let (op, args) = (self.terms[term].op, &self.terms[term].args);
        let [a, b] = [0, 1].map(|side| self.evaluated(args[side]));
        let is_below = |low: &Evaluated<F::Form>, high: &Evaluated<F::Form>| {
            let weight = pxfm::f_exp2(bit_length(low.value.range));
            let is_multiple = |lattice: Lattice| lattice.is_whole() && lattice.spacing().low % weight == 0.0;
            low.value.range.low >= 0.0 && (high.value.range == Interval::ZERO || high.lattice.is_some_and(is_multiple))
        };
        if op == Primitive::Integer(IntegerOp::Or) && (is_below(a, b) || is_below(b, a)) {
            let lattice = a.lattice.zip(b.lattice).and_then(|(a, b)| a.sum(b));
            return Evaluated { value: self.forms.sum(&a.value, 1.0, &b.value), lattice, slack: None };
        }
        Evaluated { value: self.forms.opaque(op.range(&[a.value.range, b.value.range])), lattice: None, slack: None }
    }

    /// Whether it is an f32 value times a power of two.
    fn is_scaled_single(&self, term: NodeId) -> bool {
        let scales = |single: NodeId, factor: NodeId| {
            let is_power_of_two =
                |value: f64| value.is_normal() && value.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
            self.terms.is_single(single) && self.terms.exact_value(factor).is_some_and(is_power_of_two)
        };
        match (self.terms[term].op, &self.terms[term].args[..]) {
            (Primitive::Multiply, &[factor, single]) | (Primitive::Divide, &[single, factor]) => scales(single, factor),
            _ => false,
        }
    }

    /// An angle that spans many turns, less the count of them that the script has worked out.
    fn less_whole_periods(&self, function: Elementary, mut angle: Enclosure<F::Form>) -> Enclosure<F::Form> {
        let period = match function {
            Elementary::Sin | Elementary::Cos if !self.is_in_script => Interval::pi() + Interval::pi(),
            Elementary::Tan if !self.is_in_script => Interval::pi(),
            _ => return angle,
        };
        for &(count, _) in self.fractions.iter().rev() {
            let count = self.value(count);
            let likely = (self.forms.ratio(&angle.form, &count.form) / period.low).round();
            for multiple in [likely, 1.0, -1.0] {
                let step = period * Interval::point(-multiple);
                let mut less = self.forms.sum(&angle, step.low, count);
                less.error = less.error.linear(less.range.magnitude());
                let error = times_up(step.width().next_up(), count.range.magnitude());
                less.error.absolute = plus_up(less.error.absolute, times_up(error, 1.0 + less.error.relative));
                less.range = less.range + Interval::around_zero(error);
                if less.range.width() < angle.range.width() / 2.0 {
                    angle = less;
                }
            }
        }
        angle
    }
}

//! A script as terms: the abstract interpreter's domain of symbolic values with bounds. What the bounds do not show to
//! be safe is left as an obligation.

use super::terms::{Primitive, Terms};
use crate::base::float::Width;
use crate::base::graph::{Comparison, NodeId, Scalar};
use crate::base::interval::Interval;
use crate::program::interpret::{Domain, interpret};
use crate::program::{Expr, Native, Program, Statement, Type, VarId, marks, visit};
use crate::verify::machine::{OPERATION_LIMIT, Trap};

/// Loops are unrolled within these limits. A script that ends within them is far from [`OPERATION_LIMIT`].
const MOST_PASSES: usize = 4096;
const MOST_OPERATIONS: usize = OPERATION_LIMIT as usize / 10;
/// A test narrows the variables at once, and an expression that is computed again for this many more facts.
const MOST_FACTS: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lifted {
    pub term: NodeId,
    /// Of its values other than NaN.
    pub range: Interval,
    pub may_be_nan: bool,
}

/// The script traps if all of `path` and `violation` are true.
pub struct Obligation {
    pub trap: Trap,
    pub path: Vec<NodeId>,
    pub violation: NodeId,
    pub statement: *const Statement,
}

#[derive(Clone, Copy, Default)]
pub struct LiftOptions {
    pub has_sine_table: bool,
    /// An integer that may overflow is then any integer, and not an obligation.
    pub allows_overflow: bool,
    /// One of the program's [`Program::step_widths`].
    pub width: Width,
}

#[derive(Default)]
pub struct LiftedScript {
    pub outputs: Vec<NodeId>,
    pub obligations: Vec<Obligation>,
    /// For each term that the script computes, what it can be wherever that is.
    hulls: Vec<Option<Lifted>>,
    /// The natives whose results a proof takes on trust.
    pub assumed: Vec<Native>,
}

impl LiftedScript {
    pub fn hull(&self, term: NodeId) -> Lifted {
        self.hulls.get(term.index()).copied().flatten().unwrap_or(Lifted {
            term,
            range: Interval::ANY,
            may_be_nan: true,
        })
    }
}

#[derive(Clone)]
pub struct PathState {
    /// One for each field of each variable.
    slots: Vec<Lifted>,
    facts: Vec<Lifted>,
    /// The tests that lead here.
    path: Vec<NodeId>,
}

pub struct Lifter<'a> {
    pub(super) terms: &'a mut Terms,
    pub(super) program: &'a Program,
    pub(super) options: LiftOptions,
    pub(super) script: LiftedScript,
    first_slots: Vec<usize>,
    statement: *const Statement,
    last_test: Option<NodeId>,
    operations: usize,
    /// The test for each `return` so far, with the outputs there.
    exits: Vec<(NodeId, Vec<Lifted>)>,
}

pub fn lift(terms: &mut Terms, program: &Program, inputs: &[(Scalar, Interval)], options: LiftOptions) -> LiftedScript {
    let (mut slots, mut first_slots) = (Vec::new(), Vec::new());
    let unset = Lifted { term: terms.unknown(Interval::ANY, false, &[]), range: Interval::ANY, may_be_nan: true };
    for variable in &program.variables {
        first_slots.push(slots.len());
        slots.resize(slots.len() + variable.ty.width(), unset);
    }
    let (script, statement, exits) = (LiftedScript::default(), std::ptr::null(), Vec::new());
    let mut lifter =
        Lifter { terms, program, options, script, first_slots, statement, last_test: None, operations: 0, exits };
    let mut state = PathState { slots, facts: Vec::new(), path: Vec::new() };
    for (index, (slot, ty)) in lifter.slots_of(&program.inputs).into_iter().enumerate() {
        let (given, range) = inputs[index];
        let term = lifter.terms.input(index, given);
        let input = lifter.noted(&state, Lifted { term, range, may_be_nan: false });
        state.slots[slot] = lifter.convert(&state, input, given.into(), ty);
    }
    if let Some(end) = interpret(&mut lifter, &program.body, state) {
        lifter.leave(&end);
    }
    let mut outputs =
        lifter.exits.pop().map_or_else(|| vec![unset; lifter.slots_of(&program.outputs).len()], |(_, outputs)| outputs);
    while let Some((test, earlier)) = lifter.exits.pop() {
        outputs =
            earlier.into_iter().zip(outputs).map(|(then, otherwise)| lifter.merged(test, then, otherwise)).collect();
    }
    LiftedScript { outputs: outputs.iter().map(|output| output.term).collect(), ..lifter.script }
}

impl Domain for Lifter<'_> {
    type State = PathState;

    fn step(&mut self, state: &mut PathState, statement: &Statement) -> bool {
        self.statement = statement;
        self.operations += 1 + visit::head(statement).map_or(0, visit::operations);
        let values = match statement {
            Statement::SetAxes(_, native, rotator) => Some((self.axes(state, *native, rotator), Type::Float)),
            Statement::If(..) | Statement::While(..) => None,
            _ => visit::head(statement).map(|expr| (self.value(state, expr), self.program.type_of(expr).scalar())),
        };
        if let Some((values, from)) = values {
            let mut slots = self.slots_of(marks::written(statement));
            if let Statement::SetField(_, field, _) = statement {
                slots = vec![slots[*field]];
            }
            for ((slot, ty), &value) in slots.into_iter().zip(values.iter().cycle()) {
                state.slots[slot] = self.convert(state, value, from, ty);
            }
        }
        if matches!(statement, Statement::Return(_)) {
            self.leave(state);
        }
        true
    }

    fn branch(&mut self, state: PathState, test: &Expr) -> [Option<PathState>; 2] {
        let test = self.truth(&state, test);
        self.last_test = Some(test.term);
        match test.range {
            Interval::ZERO => [None, Some(state)],
            _ if test.range.low == 1.0 => [Some(state), None],
            _ => [self.given(state.clone(), test.term, true), self.given(state, test.term, false)],
        }
    }

    fn join(&mut self, _: &Expr, mut held: PathState, failed: PathState) -> PathState {
        let shared = held.path.iter().zip(&failed.path).take_while(|(a, b)| a == b).count();
        let [own, other] = [&held, &failed].map(|state| self.terms.all(&state.path[shared..]));
        for (slot, other) in held.slots.iter_mut().zip(failed.slots).filter(|(slot, other)| *slot != other) {
            *slot = self.merged(own, *slot, other);
        }
        held.facts.retain(|fact| failed.facts.contains(fact));
        held.path.truncate(shared);
        if self.terms.not(own) != other {
            held.path.push(self.terms.any(own, other));
        }
        held
    }

    fn unrolls(&mut self, passes: usize) -> bool {
        self.operations += 1;
        let unrolls = passes < MOST_PASSES && self.operations < MOST_OPERATIONS;
        if !unrolls {
            let violation = self.terms.unknown(Interval::TRUTH, true, self.last_test.as_slice());
            self.script.obligations.push(Obligation {
                trap: Trap::EndlessLoop,
                path: Vec::new(),
                violation,
                statement: self.statement,
            });
        }
        unrolls
    }

    fn widen(&mut self, invariant: &mut PathState, other: PathState) -> bool {
        let is_widest = |slot: &Lifted| slot.range == Interval::ANY && slot.may_be_nan;
        let changed = invariant
            .slots
            .iter_mut()
            .zip(other.slots)
            .filter(|(slot, other)| slot.term != other.term && !is_widest(slot));
        let widened = changed.map(|(slot, other)| {
            let term = self.terms.unknown(Interval::ANY, false, &[slot.term, other.term]);
            *slot = Lifted { term, range: Interval::ANY, may_be_nan: true };
        });
        widened.count() > 0
    }
}

impl Lifter<'_> {
    fn slots_of(&self, variables: &[VarId]) -> Vec<(usize, Type)> {
        let fields = |id: &VarId| {
            let (first, ty) = (self.first_slots[id.0], self.program.variables[id.0].ty);
            (first..first + ty.width()).map(move |slot| (slot, ty.scalar()))
        };
        variables.iter().flat_map(fields).collect()
    }

    pub(super) fn read(&self, state: &PathState, variable: VarId) -> Vec<Lifted> {
        self.slots_of(&[variable]).into_iter().map(|(slot, _)| state.slots[slot]).collect()
    }

    /// See [`Terms::sector`].
    pub(super) fn sector(&self, state: &PathState, sides: [Lifted; 2]) -> Option<[Interval; 2]> {
        let are_numbers = sides.iter().all(|side| !side.may_be_nan);
        let known = state.facts.iter().map(|fact| (fact.term, fact.range));
        self.terms.sector(sides.map(|side| (side.term, side.range)), known).filter(|_| are_numbers)
    }

    fn leave(&mut self, state: &PathState) {
        let mut outputs = Vec::new();
        for (slot, ty) in self.slots_of(&self.program.outputs) {
            // As on the machine, so that a result that is a plain literal is the f32 that a landmark asks for.
            let is_rounded = self.program.is_wide && ty == Type::Float && self.options.width == Width::Single;
            outputs.push(if is_rounded { self.rounded(state, state.slots[slot]) } else { state.slots[slot] });
        }
        self.exits.push((self.terms.all(&state.path), outputs));
    }

    /// A value as the facts narrow it, which is noted in its term's hull.
    pub(super) fn noted(&mut self, state: &PathState, value: Lifted) -> Lifted {
        let value = state.facts.iter().fold(value, narrowed);
        self.note(value);
        value
    }

    fn note(&mut self, value: Lifted) {
        self.script.hulls.resize(self.terms.graph.len(), None);
        let hull = &mut self.script.hulls[value.term.index()];
        *hull = Some(hull.map_or(value, |hull| covering(value.term, hull, value)));
    }

    pub(super) fn require(&mut self, state: &PathState, trap: Trap, violation: Lifted) {
        if violation.range != Interval::ZERO && (trap.halts() || !self.options.allows_overflow) {
            let (path, violation) = (state.path.clone(), violation.term);
            self.script.obligations.push(Obligation { trap, path, violation, statement: self.statement });
        }
    }

    fn merged(&mut self, test: NodeId, then: Lifted, otherwise: Lifted) -> Lifted {
        let term = self
            .factored(test, then.term, otherwise.term, 0)
            .unwrap_or_else(|| self.terms.select(test, then.term, otherwise.term));
        self.note(covering(term, then, otherwise));
        covering(term, then, otherwise)
    }

    /// `if c then v * p else v * q` as `v * (if c then p else q)`. That undoes the optimiser's tail duplication, and
    /// leaves the pieces of a fit as one function of one value.
    fn factored(&mut self, test: NodeId, a: NodeId, b: NodeId, depth: usize) -> Option<NodeId> {
        use Primitive::*;
        const DEEPEST: usize = 48;
        let (one, other) = (self.terms[a].clone(), self.terms[b].clone());
        if a == b
            || one.op != other.op
            || !matches!(one.op, Add | Subtract | Multiply | Divide | Round(_) | Apply(_))
            || depth > DEEPEST
        {
            return None;
        }
        let commutes = matches!(one.op, Add | Multiply);
        let orders = [(0, 0), (1, 1), (0, 1), (1, 0)].into_iter().take(if commutes { 4 } else { 2 });
        let shared = orders.filter(|_| one.args.len() == 2).find(|&(own, theirs)| one.args[own] == other.args[theirs]);
        let mut args = one.args.clone();
        let (own, theirs) = shared.map_or((0, 0), |(own, theirs)| (1 - own, 1 - theirs));
        let (p, q) = (one.args[own], other.args[theirs]);
        args[own] = match shared {
            None if one.args.len() == 2 => return None,
            Some((kept, _)) if self.terms.constant_range(args[kept]).is_none() => {
                let [p, q] = [p, q].map(|part| self.script.hull(part));
                self.factored(test, p.term, q.term, depth + 1).unwrap_or_else(|| {
                    let choice = self.terms.select(test, p.term, q.term);
                    self.note(covering(choice, p, q));
                    choice
                })
            }
            _ => self.factored(test, p, q, depth + 1)?,
        };
        let term = self.terms.make(one.op, &args);
        self.note(covering(term, self.script.hull(a), self.script.hull(b)));
        Some(term)
    }

    /// `None` if the test cannot come out so.
    pub(super) fn given(&mut self, mut state: PathState, test: NodeId, truth: bool) -> Option<PathState> {
        state.path.push(if truth { test } else { self.terms.not(test) });
        let known = state.facts.len();
        self.gather_facts(test, truth, &mut state.facts);
        for slot in &mut state.slots {
            *slot = state.facts[known..].iter().fold(*slot, narrowed);
            if slot.range.is_empty() && !slot.may_be_nan {
                return None;
            }
        }
        state.facts.drain(..state.facts.len().saturating_sub(MOST_FACTS));
        Some(state)
    }

    /// The part of a term's `range` for which a comparison can hold.
    pub(super) fn values_given(
        &self,
        term: NodeId,
        range: Interval,
        comparison: Comparison,
        other: Interval,
    ) -> Interval {
        if self.program.is_wide && !self.terms.is_single(term) && !self.terms.is_whole(term) {
            range.given_among(comparison, other, f64::next_up)
        } else {
            range.given(comparison, other, self.terms.is_whole(term))
        }
    }

    fn gather_facts(&mut self, test: NodeId, truth: bool, facts: &mut Vec<Lifted>) {
        let node = self.terms[test].clone();
        if matches!(node.op, Primitive::Constant(..)) {
            return;
        }
        facts.push(Lifted { term: test, range: Interval::point(truth.into()), may_be_nan: false });
        if let (Primitive::Select, &[first, then, otherwise]) = (node.op, &node.args[..]) {
            // An arm that is constant and says otherwise was not taken, as in `not`, `and` and `or`.
            let differs = |arm: NodeId| self.terms.exact_value(arm).is_some_and(|value| (value != 0.0) != truth);
            let taken = [(then, otherwise, false), (otherwise, then, true)].into_iter().find(|arms| differs(arms.0));
            if let Some((_, arm, outcome)) = taken.filter(|_| facts.len() < 4 * MOST_FACTS) {
                self.gather_facts(first, outcome, facts);
                self.gather_facts(arm, truth, facts);
            }
        }
        let Primitive::Test(written) = node.op else { return };
        let comparison = if truth { written } else { written.negated() };
        // NaN fails every test but `!=`.
        let admits_nan = truth == (written == Comparison::NotEqual);
        let (difference, zero) = (node.args[0], self.terms.number(0.0));
        let closed = match comparison {
            Comparison::Less => Some(Comparison::LessOrEqual),
            Comparison::Greater => Some(Comparison::GreaterOrEqual),
            closed => Some(closed).filter(|&closed| closed != Comparison::NotEqual),
        };
        let (width, mut sides) = (self.options.width, vec![(difference, comparison, zero)]);
        // Two f64 values may be closer than any f32 is to zero.
        let may_vanish = self.program.is_wide && !self.terms.keeps_sign(difference, width);
        let of_rounded = if may_vanish { closed } else { Some(comparison) };
        sides.extend(of_rounded.map(|comparison| (self.terms.round(difference, width), comparison, zero)));
        let differences = sides.len();
        if let (Primitive::Subtract, &[a, b]) = (self.terms[difference].op, &self.terms[difference].args[..]) {
            sides.extend([(a, comparison, b), (b, comparison.mirrored(), a)]);
        }
        for (index, (term, comparison, other)) in sides.into_iter().enumerate() {
            let constant =
                self.terms.constant_range(other).map(|range| Lifted { term: other, range, may_be_nan: false });
            let other = constant.unwrap_or(self.script.hull(other));
            let is_whole = self.terms.is_whole(term);
            let comparison = match comparison {
                _ if self.terms.rounds() || is_whole => comparison,
                Comparison::Less => Comparison::LessOrEqual,
                Comparison::Greater => Comparison::GreaterOrEqual,
                Comparison::NotEqual => continue,
                closed => closed,
            };
            if !(admits_nan && other.may_be_nan) {
                // Infinities compare equal, but their difference is NaN.
                let may_be_nan = admits_nan || index < differences && self.terms[difference].op == Primitive::Subtract;
                let range = self.values_given(term, Interval::ANY, comparison, other.range);
                facts.push(Lifted { term, range, may_be_nan });
            }
        }
    }
}

fn narrowed(value: Lifted, fact: &Lifted) -> Lifted {
    if fact.term != value.term {
        return value;
    }
    Lifted { range: value.range.meet(fact.range), may_be_nan: value.may_be_nan && fact.may_be_nan, ..value }
}

fn covering(term: NodeId, a: Lifted, b: Lifted) -> Lifted {
    Lifted { term, range: a.range.hull(b.range), may_be_nan: a.may_be_nan || b.may_be_nan }
}

//! Lemmas: a bound on the gap between a script's function of one value and the formula's, over all of that value's
//! range. Taylor models prove it once, and every box of the inputs then only looks it up.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use super::deviation::{Deviation, Perturbed};
use super::enclosure::{Enclosure, EnclosureArithmetic};
use super::evaluate::{Evaluator, Halt, Progress, Subcase};
use super::forms::Forms;
use super::matching::{AffineMatch, Correspondence};
use super::subdivide::{Goal, Leaf, Subdivider};
use super::taylor::TaylorModels;
use super::terms::{Primitive, Terms};
use crate::base::graph::NodeId;
use crate::base::interval::Interval;

/// A piece is left alone once halving it gains less than this.
const SETTLED_GAIN: f64 = 1.08;
/// Or once its bound is this small a part of the largest gap at any sample.
const NEGLIGIBLE_PART: f64 = 1.0 / 16.0;
/// A bound this many times the gap that samples show may be no more than the two ranges, which halving does not lower
/// at first.
const SUSPECT_FACTOR: f64 = 4.0;
/// An uneven piece is halved when a box asks about a range this many times narrower.
const COARSEST: f64 = 3.0;
/// The ratio of a piece's largest value to its smallest, beyond which it is uneven.
const UNEVEN: f64 = 1.2;
/// Half this many reach a single float, so a piece that is still unsettled would only use up budget and memory.
const MOST_HALVINGS: usize = 128;
/// A budget is for this many lemmas, and more get more.
const USUAL_PAIRS: usize = 8;

pub struct Lemmas<'a> {
    terms: &'a Terms,
    pairs: Vec<Correspondence>,
    /// For each term, whether it depends on a result that has a lemma.
    is_concerned: Vec<bool>,
    is_paired: Vec<bool>,
    tables: RefCell<Vec<Pieces>>,
    budget: Cell<usize>,
}

/// A pair's bounds, given some outcomes of the script's tests.
struct Pieces {
    pair: usize,
    assumed: Vec<(NodeId, Interval)>,
    covered: Interval,
    /// Each with whether it is settled.
    leaves: Vec<(Leaf<PieceFacts>, bool)>,
    /// By the bits of a range's ends. Splitting one input leaves most lemmas' ranges as they were.
    answers: HashMap<[u64; 2], (Deviation, PieceFacts)>,
}

#[derive(Clone)]
pub struct PieceFacts {
    computed: Interval,
    exact: Interval,
    has_gaps: bool,
}

impl Default for PieceFacts {
    fn default() -> Self {
        Self { computed: Interval::ANY, exact: Interval::ANY, has_gaps: true }
    }
}

fn relative_bound(leaf: &Leaf<PieceFacts>) -> f64 {
    if leaf.bound == 0.0 { 0.0 } else { (leaf.bound / leaf.extra.exact.mignitude).next_up() }
}

struct GapGoal<'a> {
    pair: &'a Correspondence,
    tests: Vec<NodeId>,
}

impl Goal for GapGoal<'_> {
    type Extra = PieceFacts;

    fn bound<F: Forms>(&self, evaluator: &mut Evaluator<F>) -> Result<(f64, PieceFacts), Halt> {
        let Correspondence { results, sources, .. } = self.pair;
        for &term in [sources.computed].iter().chain(&self.tests) {
            evaluator.computed(term)?;
        }
        let computed = evaluator.computed(results.computed)?;
        if sources.exact != sources.computed {
            evaluator.define(sources.exact, evaluator.stand_in(sources))?;
        }
        let (bound, exact) = match evaluator.exact(results.exact) {
            Err(Halt::Undefined) => (0.0, Interval::EMPTY),
            // A fork would lose the script's values where its test is undefined.
            Err(Halt::Fork(_)) if evaluator.has_gaps => return Err(Halt::Unbounded),
            outcome => {
                let (range, stand_in) = (outcome?, evaluator.stand_in(results));
                let apart = evaluator.apart(evaluator.value(results.exact), &stand_in).over(range);
                (apart.min((range - stand_in.range).magnitude()), range)
            }
        };
        Ok((bound, PieceFacts { computed, exact, has_gaps: evaluator.has_gaps }))
    }
}

impl<'a> Lemmas<'a> {
    pub fn new(terms: &'a Terms, pairs: Vec<Correspondence>, budget: usize) -> Self {
        let (mut is_concerned, mut is_paired) = (vec![false; terms.graph.len()], vec![false; terms.graph.len()]);
        for AffineMatch { exact, computed, .. } in pairs.iter().map(|pair| pair.results) {
            (is_concerned[exact.index()], is_paired[exact.index()], is_paired[computed.index()]) = (true, true, true);
        }
        for term in terms.graph.ids() {
            is_concerned[term.index()] |= terms[term].args.iter().any(|arg| is_concerned[arg.index()]);
        }
        let budget = Cell::new(budget.max(budget / USUAL_PAIRS * pairs.len()));
        Self { terms, pairs, is_concerned, is_paired, tables: RefCell::default(), budget }
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    pub fn concern(&self, term: NodeId) -> bool {
        self.is_concerned[term.index()]
    }

    /// The pair whose script part is the best that has been computed for a result of the formula.
    pub fn partner<F: Forms>(&self, exact: NodeId, evaluator: &Evaluator<F>) -> Option<usize> {
        let is_ready = |pair: &Correspondence| {
            pair.results.exact == exact
                && [pair.results, pair.sources].iter().all(|side| evaluator.get(side.computed).is_some())
        };
        let ready = (0..self.pairs.len()).filter(|&index| is_ready(&self.pairs[index]));
        ready.min_by(|&a, &b| self.pairs[a].results.gap.total_cmp(&self.pairs[b].results.gap))
    }

    /// The gap where the script's source is in `range`, and what else is known there.
    fn look_up(&self, pair: usize, cell: &Subcase, range: Interval) -> (Deviation, PieceFacts) {
        let assumed =
            Vec::from_iter(cell.assumed.iter().copied().filter(|(test, _)| self.pairs[pair].tests.contains(test)));
        let tables = &mut *self.tables.borrow_mut();
        let place =
            tables.iter().position(|table| table.pair == pair && table.assumed == assumed).unwrap_or_else(|| {
                tables.push(Pieces {
                    pair,
                    assumed,
                    covered: Interval::EMPTY,
                    leaves: Vec::new(),
                    answers: HashMap::new(),
                });
                tables.len() - 1
            });
        let table = &mut tables[place];
        let key = [range.low, range.high].map(f64::to_bits);
        if let Some(answer) = table.answers.get(&key) {
            return answer.clone();
        }
        self.refine(table, range);
        let (mut absolute, mut relative) = (0.0_f64, 0.0_f64);
        let mut all = PieceFacts { computed: Interval::EMPTY, exact: Interval::EMPTY, has_gaps: false };
        for (leaf, _) in table.leaves.iter().filter(|(leaf, _)| overlaps(leaf, range)) {
            (absolute, relative) = (absolute.max(leaf.bound), relative.max(relative_bound(leaf)));
            let PieceFacts { computed, exact, has_gaps } = leaf.extra;
            all = PieceFacts {
                computed: all.computed.hull(computed),
                exact: all.exact.hull(exact),
                has_gaps: all.has_gaps || has_gaps,
            };
        }
        let is_relative = relative * all.exact.magnitude() <= UNEVEN * absolute
            && all.exact.magnitude() > UNEVEN * all.exact.mignitude;
        let gap = if is_relative { Deviation::relative(relative) } else { Deviation::absolute(absolute) };
        table.answers.entry(key).or_insert((gap, all)).clone()
    }

    fn refine(&self, table: &mut Pieces, range: Interval) {
        let pair = &self.pairs[table.pair];
        let source = pair.sources.computed;
        let is_coarse = |leaf: &Leaf<PieceFacts>| {
            let (own, exact) = (leaf.cell.cuts[0].1, leaf.extra.exact);
            let is_uneven =
                exact.magnitude() > UNEVEN * exact.mignitude || leaf.bound > SUSPECT_FACTOR * pair.results.gap;
            is_uneven && own.width() > COARSEST * range.width() && leaf.history.iter().all(|&axis| axis == source)
        };
        let needs_work =
            |(leaf, is_settled): &(Leaf<PieceFacts>, bool)| overlaps(leaf, range) && (!is_settled || is_coarse(leaf));
        if table.covered.covers(range) && (self.budget.get() == 0 || !table.leaves.iter().any(needs_work)) {
            return;
        }
        let goal = GapGoal { pair, tests: table.assumed.iter().map(|&(test, _)| test).collect() };
        // One piece that never settles must leave something for the other lemmas.
        let reserved = self.budget.get() / 2;
        let mut subdivider = Subdivider { terms: self.terms, goal, lemmas: None, budget: self.budget.get() - reserved };
        let cell_at = |range: Interval| Subcase { cuts: vec![(source, range)], assumed: table.assumed.clone() };
        let Interval { low, high, .. } = table.covered;
        let missing = if table.covered.is_empty() {
            vec![(range.low, range.high)]
        } else {
            vec![(range.low, low), (high, range.high)]
        };
        for (low, high) in missing.into_iter().filter(|(low, high)| low < high || table.covered.is_empty()) {
            table.leaves.extend(
                subdivider
                    .leaves::<TaylorModels>(cell_at(Interval::new(low, high)))
                    .into_iter()
                    .map(|leaf| (leaf, false)),
            );
        }
        table.covered = table.covered.hull(range);
        let mut pending = std::collections::VecDeque::from_iter(table.leaves.extract_if(.., |entry| needs_work(entry)));
        while let Some(entry) = pending.pop_front() {
            let (leaf, is_settled) = &entry;
            let children = match is_settled {
                _ if subdivider.budget == 0 || !needs_work(&entry) || leaf.history.len() >= MOST_HALVINGS => None,
                true => Some(
                    subdivider.halved::<TaylorModels>(leaf, source, leaf.cell.cuts[0].1, leaf.history.len()).concat(),
                ),
                false => subdivider.split::<TaylorModels>(leaf, f64::MIN_POSITIVE),
            };
            let Some(children) = children.filter(|_| subdivider.budget > 0) else {
                let is_settled = *is_settled || overlaps(leaf, range);
                table.leaves.push((entry.0, is_settled));
                continue;
            };
            let most = |of: fn(&Leaf<PieceFacts>) -> f64| children.iter().map(of).fold(0.0, f64::max);
            let (absolute, relative) = (most(|leaf| leaf.bound), most(relative_bound));
            let gains = leaf.bound > SETTLED_GAIN * absolute
                || relative < 0.5 && relative_bound(leaf) > SETTLED_GAIN * relative;
            let is_suspect = absolute > SUSPECT_FACTOR * pair.results.gap && {
                let middle = Interval::point(middle_of(self.terms, source, leaf.cell.cuts[0].1));
                let at_middle = subdivider
                    .leaves::<TaylorModels>(cell_at(middle))
                    .iter()
                    .map(|leaf| leaf.bound)
                    .fold(0.0, f64::max);
                absolute.is_infinite() || absolute > SUSPECT_FACTOR * at_middle
            };
            let is_small = |child: &Leaf<PieceFacts>| {
                child.bound <= NEGLIGIBLE_PART * pair.results.gap && relative_bound(child) >= 0.5
            };
            pending.extend(children.into_iter().map(|child| {
                let is_settled = is_small(&child) || !gains && !is_suspect;
                (child, is_settled)
            }));
        }
        self.budget.set(reserved + subdivider.budget);
    }
}

fn overlaps(leaf: &Leaf<PieceFacts>, range: Interval) -> bool {
    let own = leaf.cell.cuts[0].1;
    own.low <= range.high && range.low <= own.high && own.magnitude() >= range.mignitude
}

/// A value that a term can take near the middle of `range`.
pub fn middle_of(terms: &Terms, term: NodeId, range: Interval) -> f64 {
    let middle = range.finite().middle();
    range.nearest_to(if terms.is_whole(term) { middle.round() } else { f64::from(middle as f32) })
}

impl<F: Forms> Evaluator<'_, F> {
    /// The script's value, scaled and shifted to stand for the formula's.
    fn stand_in(&self, likeness: &AffineMatch) -> Enclosure<F::Form> {
        let computed = self.value(likeness.computed);
        if (likeness.scale, likeness.offset) == (1.0, 0.0) {
            return computed.clone();
        }
        self.forms.sum(&self.forms.opaque(Interval::point(likeness.offset)), likeness.scale, computed)
    }

    /// How far the formula's value is from the script's.
    pub fn apart(&self, exact: &Enclosure<F::Form>, computed: &Enclosure<F::Form>) -> Deviation {
        let (between, rounding) = self.forms.combine(&exact.form, 1.0, &computed.form, -1.0);
        let absolute = rounding.source_of(self.form_range(&between)).magnitude().max(0.0);
        let relative = self
            .forms
            .relative_gap(&exact.form, &computed.form)
            .filter(|gap| gap * exact.range.mignitude < absolute / 2.0);
        let is_close = |gap: &f64| gap * exact.range.magnitude() < UNEVEN * absolute || *gap < f64::from(f32::EPSILON);
        let gap = relative.filter(is_close).map_or(Deviation::absolute(absolute), Deviation::relative);
        exact.error.then(gap).then(computed.error.reversed(computed.range))
    }

    /// The value of a term that has a lemma.
    pub(super) fn by_lemma(&mut self, term: NodeId) -> Result<Option<Progress<Enclosure<F::Form>>>, Halt> {
        let Some(lemmas) = self.lemmas.filter(|lemmas| lemmas.is_paired[term.index()]) else { return Ok(None) };
        let found = if self.is_in_script {
            lemmas.pairs.iter().position(|pair| pair.results.computed == term)
        } else {
            lemmas.partner(term, self)
        };
        let Some(index) = found else { return Ok(None) };
        let Correspondence { results, sources, steps, .. } = &lemmas.pairs[index];
        if let Some(source) = self.missing(&[if self.is_in_script { sources.computed } else { sources.exact }]) {
            return Ok(Some(Progress::Needs(source)));
        }
        let asked = self.tighten(sources.computed)?;
        let (gap, known) = lemmas.look_up(index, self.cell, asked);
        if !gap.is_finite() {
            return Ok(None);
        }
        let source = self.stand_in(sources);
        let (of_stand_in, _) = propagate(self.terms, steps, sources.exact, (source.range, Deviation::NONE));
        if self.is_in_script {
            let by_formula =
                (gap.widen(of_stand_in) - Interval::point(results.offset)) / Interval::point(results.scale);
            let range = if known.has_gaps { known.computed } else { known.computed.meet(by_formula) };
            return match range {
                _ if range.is_empty() => Err(Halt::Infeasible),
                _ if range.magnitude().is_infinite() => Err(Halt::Unbounded),
                _ => Ok(Some(Progress::Done(self.variable(range, false)?))),
            };
        }
        let exact_source = self.tighten(sources.exact)?;
        let moved = if sources.exact == sources.computed {
            Deviation::NONE
        } else {
            self.apart(self.value(sources.exact), &source)
        };
        let (range, mut carried) = propagate(self.terms, steps, sources.exact, (exact_source, moved));
        if range.is_empty() {
            return Err(Halt::Undefined);
        }
        // Where both have values, they are no further apart than their ranges.
        let by_ranges = (range - of_stand_in).magnitude();
        if !known.has_gaps && by_ranges < carried.at(range.mignitude) {
            carried = Deviation::absolute(by_ranges);
        }
        let stand_in = self.stand_in(results);
        let error = carried.then(gap);
        let range = range.meet(error.source_of(stand_in.range));
        Ok(Some(Progress::Done(self.forms.settled(range, stand_in.form, error.then(stand_in.error)))))
    }
}

/// The range of the last of `steps`, and how far it moves when `source` does.
fn propagate(terms: &Terms, steps: &[NodeId], source: NodeId, start: Perturbed) -> Perturbed {
    let mut values: Vec<Perturbed> = Vec::with_capacity(steps.len());
    for &term in steps {
        let of = |arg: NodeId| {
            if arg == source {
                start
            } else {
                steps.binary_search(&arg).map_or((Interval::TRUTH, Deviation::NONE), |place| values[place])
            }
        };
        let (op, args) = (terms[term].op, &terms[term].args);
        let moved = match op {
            _ if start.1 == Deviation::NONE || args.is_empty() => Deviation::NONE,
            Primitive::Add => Deviation::of_sum(of(args[0]), of(args[1])),
            Primitive::Subtract => Deviation::of_sum(of(args[0]), (-of(args[1]).0, of(args[1]).1)),
            Primitive::Multiply if args[0] == args[1] => Deviation::of_square(of(args[0])),
            Primitive::Multiply => Deviation::of_product(of(args[0]), of(args[1])),
            Primitive::Divide => Deviation::of_quotient(of(args[0]), of(args[1])),
            Primitive::Apply(function) => Deviation::through(function, of(args[0])),
            Primitive::Lookup(index) if terms.tables[index].is_continuous => {
                let (x, of_x) = of(args[0]);
                let steepest = terms.tables[index].slopes(of_x.widen(x)).magnitude();
                Deviation::absolute((of_x.over(x) * steepest).next_up())
            }
            Primitive::Max => Deviation::of_larger(of(args[1]), of(args[2])),
            _ => Deviation::absolute(f64::INFINITY),
        };
        values.push((terms.range(term, |arg| of(arg).0), moved));
    }
    values.last().copied().unwrap_or(start)
}

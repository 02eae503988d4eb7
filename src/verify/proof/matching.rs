//! Guesses which part of a script stands for which function of one value in the formula.
//!
//! Samples make the guess, and nothing rests on it: a lemma then bounds the gap for every value, and a wrong guess only
//! makes that bound useless.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::terms::{Primitive, Terms};
use crate::base::graph::NodeId;
use crate::base::interval::Interval;

/// A part that is further than this from the formula's, as a part of its spread, is not taken for it.
const LOOSEST_FIT: f64 = 0.2;
/// A script's part is paired with each function that it fits within this factor of the best.
const RIVAL_FITS: f64 = 3.0;
/// Rounding alone leaves no more than this.
const CLOSE_FIT: f64 = 1e-5;
/// Steps that are closer than this, as a part of their spread, may be one step and its fit.
const SAME_STEP: f64 = 0.02;
const FEWEST_SAMPLES: usize = 3;
/// Pairs of constants are tried as factors up to this many constants.
const MOST_CONSTANTS: usize = 48;
/// Beyond this many parts on each side, the guessing would take longer than it is worth.
const MOST_PARTS: usize = 256;
const MOST_ARMS: usize = 16;

/// `exact` is about `scale * computed + offset`.
#[derive(Clone, Copy, Debug)]
pub struct AffineMatch {
    pub exact: NodeId,
    pub computed: NodeId,
    pub scale: f64,
    pub offset: f64,
    /// The largest gap at any sample.
    pub gap: f64,
}

pub struct Correspondence {
    pub results: AffineMatch,
    pub sources: AffineMatch,
    /// The formula's terms from the source to the result, in order.
    pub steps: Vec<NodeId>,
    /// The script's tests that depend on its source alone.
    pub tests: Vec<NodeId>,
}

/// Each term's value at each sample, or NaN where it is not used.
struct Traces(Vec<Vec<f64>>);

pub fn pairs(terms: &Terms, [computed, exact]: [&[NodeId]; 2], samples: &[Vec<f64>]) -> Vec<Correspondence> {
    let (script, formula) = (Parts::new(terms, computed, true), Parts::new(terms, exact, false));
    let is_chart = |part: NodeId| {
        terms.graph.ids().any(|term| terms[term].op == Primitive::Atan2 && terms[term].args[2..4].contains(&part))
    };
    // What the script computes as written needs no lemma.
    let is_copied =
        |part: NodeId| script.roots.iter().any(|root| script.shapes[root.index()] == formula.shapes[part.index()]);
    let wanted = Vec::from_iter(formula.roots.iter().copied().filter(|root| formula.shapes[root.index()] != AFFINE));
    if wanted.iter().all(|&part| is_copied(part) && !is_chart(part))
        && script.roots.iter().all(|root| formula.has_shape(script.shapes[root.index()]))
    {
        return Vec::new();
    }
    let (traces, constants) =
        (Traces::new(terms, &[computed, exact].concat(), samples), constants(terms, &formula.is_used));
    let (inputs, is_affine) = (inputs_of_each(terms), |part: NodeId| script.shapes[part.index()] == AFFINE);
    let (mut pairs, mut claims) = (Vec::new(), Vec::<(NodeId, NodeId, f64)>::new());
    // The arms of an `if` that the formula has too are inside one stretch of the script. They get what is left.
    let is_choice = |term: &NodeId| script.is_used[term.index()] && terms[*term].op == Primitive::Select;
    let arms = terms.graph.ids().filter(is_choice).flat_map(|term| terms[term].args[1..].iter().copied());
    let arms = arms.filter(|arm| script.shapes[arm.index()] != AFFINE && !script.roots.contains(arm)).take(MOST_ARMS);
    for (part, is_arm) in script.roots.iter().map(|&root| (root, false)).chain(arms.map(|arm| (arm, true))) {
        let in_part = terms.graph.needed_by([part]);
        let mut fits = Vec::from_iter(wanted.iter().filter_map(|&root| Some((traces.misfit(root, part)?, root))));
        fits.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = f64::INFINITY;
        for (misfit, root) in fits {
            // What is computed from a better fit resembles the formula's part by chance.
            let is_outdone = |&(claimed, by, fit): &(NodeId, NodeId, f64)| {
                claimed == root && (is_arm || in_part[by.index()] && misfit > RIVAL_FITS * fit)
            };
            let is_needless = misfit > CLOSE_FIT && (is_arm || is_copied(root) && !is_chart(root) && is_affine(part));
            if misfit > RIVAL_FITS * best || is_needless || claims.iter().any(is_outdone) {
                continue;
            }
            let exact_source = formula.sources[root.index()];
            let steps = cone(terms, root, exact_source).unwrap_or_default();
            let source_misfit = |source: NodeId| {
                let is_apt = source != part
                    && in_part[source.index()]
                    && inputs[source.index()] & !inputs[exact_source.index()] == 0
                    && (source == exact_source || !steps.contains(&source));
                let misfit = traces.misfit(exact_source, is_apt.then_some(source)?)?;
                cone(terms, part, source).map(|_| (source, misfit))
            };
            let sources = Vec::from_iter(terms.graph.ids().filter_map(source_misfit));
            let least = sources.iter().map(|source| source.1).fold(f64::INFINITY, f64::min);
            let Some(&(source, _)) = sources.iter().find(|source| source.1 <= RIVAL_FITS * least + CLOSE_FIT) else {
                continue;
            };
            best = best.min(misfit + f64::from(f32::EPSILON));
            claims.push((root, part, misfit + f64::from(f32::EPSILON)));
            if script.shapes[part.index()] != formula.shapes[root.index()] || is_chart(root) {
                let (results, sources) =
                    (traces.likeness(root, part, &constants), traces.likeness(exact_source, source, &constants));
                pairs.push(Correspondence { results, sources, steps, tests: tests_of(terms, source, &script.is_used) });
            }
        }
    }
    let is_step_of_better = |results: &AffineMatch| {
        let fit_of = |part: NodeId| claims.iter().find(|claim| (claim.0, claim.1) == (results.exact, part));
        let own = fit_of(results.computed).map_or(0.0, |claim| claim.2);
        let mut better = claims.iter().filter(|claim| claim.0 == results.exact && RIVAL_FITS * claim.2 < own);
        better.any(|claim| terms.graph.needed_by([claim.1])[results.computed.index()])
    };
    pairs.retain(|pair| !is_step_of_better(&pair.results));
    pairs
}

/// Roughly how many steps are no multiple of a step of the other side: those of either side that join several values,
/// and those inside the formula's functions of one value.
pub fn unlikeness(terms: &Terms, [computed, exact]: [&[NodeId]; 2], samples: &[Vec<f64>]) -> [f64; 2] {
    let traces = Traces::new(terms, &[computed, exact].concat(), samples);
    let [script, formula] = [computed, exact].map(|outputs| Parts::new(terms, outputs, true));
    let steps = |parts: &Parts| {
        let is_step = |term: &NodeId| {
            let is_arithmetic = matches!(terms[*term].op, Primitive::Add | Primitive::Subtract | Primitive::Multiply);
            let is_function = matches!(terms[*term].op, Primitive::Divide | Primitive::Apply(_) | Primitive::Max)
                || matches!(terms[*term].op, Primitive::Lookup(_) | Primitive::Root(_));
            parts.is_used[term.index()] && (is_arithmetic || is_function) && affine_operand(terms, *term).is_none()
        };
        Vec::from_iter(terms.graph.ids().filter(is_step).take(4 * MOST_PARTS))
    };
    let (own, theirs) = (steps(&script), steps(&formula));
    let lack = |term: &NodeId, others: &[NodeId]| {
        let misfits = others.iter().filter_map(|&other| traces.misfit(*term, other));
        misfits.fold(SAME_STEP, f64::min) / SAME_STEP
    };
    let sum = |steps: &[NodeId], others: &[NodeId], parts: &Parts, joins: bool| {
        let counted = steps.iter().filter(|&&term| (parts.sources[term.index()] == term) == joins);
        counted.fold(0.0, |sum, term| sum + lack(term, others))
    };
    [sum(&own, &theirs, &script, true) + sum(&theirs, &own, &formula, true), sum(&theirs, &own, &formula, false)]
}

/// For each term, a bit for each input that it depends on. Inputs past the 64th share bits.
fn inputs_of_each(terms: &Terms) -> Vec<u64> {
    terms.graph.ids().fold(Vec::new(), |mut masks, term| {
        let own = if let Primitive::Input(index) = terms[term].op { 1 << (index % 64) } else { 0 };
        masks.push(operands(terms, term).iter().fold(own, |mask, arg| mask | masks[arg.index()]));
        masks
    })
}

/// The shape of a value and of its multiples.
const AFFINE: u64 = 1;

/// One side's largest stretches that depend on one value.
struct Parts {
    is_used: Vec<bool>,
    /// For each term, the value nearest the inputs of which it is a function.
    sources: Vec<NodeId>,
    /// Equal for stretches that differ only in constants, rounding and guards.
    shapes: Vec<u64>,
    roots: Vec<NodeId>,
}

impl Parts {
    /// A script's stretch may hold jumps, as a range reduction does. A formula's is continuous.
    fn new(terms: &Terms, outputs: &[NodeId], holds_jumps: bool) -> Self {
        use Primitive::*;
        let (count, is_used) = (terms.graph.len(), terms.graph.needed_by(outputs.iter().copied()));
        let varying =
            |term: NodeId| operands(terms, term).iter().copied().filter(|&arg| terms.constant_range(arg).is_none());
        let (mut sources, mut shapes) = (Vec::from_iter(terms.graph.ids()), vec![AFFINE; count]);
        let (mut readers, mut is_root) = (vec![0; count], vec![false; count]);
        let mut is_needed = vec![false; count];
        outputs.iter().for_each(|output| (is_root[output.index()], is_needed[output.index()]) = (true, true));
        for term in terms.graph.ids().rev() {
            if is_needed[term.index()] {
                varying(term).for_each(|arg| is_needed[arg.index()] = true);
            }
        }
        for term in terms.graph.ids().filter(|term| is_needed[term.index()]) {
            let is_smooth = matches!(terms[term].op, Add | Subtract | Multiply | Divide | Apply(_) | Round(_) | Max)
                || matches!(terms[term].op, Lookup(_) | Root(_));
            let is_open = is_smooth || holds_jumps && matches!(terms[term].op, Select | Test(_) | Floor(_));
            let first = varying(term).next().map(|arg| sources[arg.index()]);
            let source = first.filter(|&first| is_open && varying(term).all(|arg| sources[arg.index()] == first));
            if let Some(source) = source {
                (sources[term.index()], shapes[term.index()]) = (source, shape(terms, term, &shapes));
            }
            for arg in varying(term) {
                readers[arg.index()] += 1;
                is_root[arg.index()] |= source.is_none() || !is_smooth && terms[term].op != Select;
            }
        }
        // Multiples of one value must be one part, or the proof would not know how they are related.
        let shared_core = |root: NodeId| {
            let (mut core, mut term) = (root, root);
            while let Some(inner) = affine_operand(terms, term).filter(|inner| shapes[inner.index()] != AFFINE) {
                (core, term) = (if readers[inner.index()] > 1 { inner } else { core }, inner);
            }
            core
        };
        let is_stretch = |term: &NodeId| {
            is_root[term.index()] && sources[term.index()] != *term && !matches!(terms[*term].op, Test(_))
        };
        let mut roots = Vec::from_iter(terms.graph.ids().filter(is_stretch).map(shared_core));
        roots.sort_unstable();
        roots.dedup();
        roots.truncate(MOST_PARTS);
        Self { is_used, sources, shapes, roots }
    }

    fn has_shape(&self, shape: u64) -> bool {
        shape == AFFINE || self.roots.iter().any(|root| self.shapes[root.index()] == shape)
    }
}

/// The arguments that carry a value.
fn operands(terms: &Terms, term: NodeId) -> &[NodeId] {
    let args = &terms[term].args;
    match terms[term].op {
        Primitive::Max => &args[1..],
        Primitive::Unknown(..) => &[],
        Primitive::Atan2 => &args[..4],
        _ => args,
    }
}

/// What a term is a rounded, scaled or shifted copy of.
fn affine_operand(terms: &Terms, term: NodeId) -> Option<NodeId> {
    let is_constant = |arg: NodeId| terms.constant_range(arg).is_some();
    match (terms[term].op, &terms[term].args[..]) {
        (Primitive::Round(_), &[x]) => Some(x),
        (Primitive::Add | Primitive::Subtract | Primitive::Multiply | Primitive::Divide, &[x, constant])
            if is_constant(constant) =>
        {
            Some(x)
        }
        (Primitive::Add | Primitive::Subtract | Primitive::Multiply, &[constant, x]) if is_constant(constant) => {
            Some(x)
        }
        _ => None,
    }
}

/// A term's value when what it is a scaled and shifted copy of is `x`.
fn affine_value(terms: &Terms, term: NodeId, x: f64) -> f64 {
    let chain = Vec::from_iter(std::iter::successors(Some(term), |&term| affine_operand(terms, term)));
    let step = |x: f64, &term: &NodeId| {
        terms.range(term, |arg| terms.constant_range(arg).unwrap_or(Interval::point(x))).middle()
    };
    chain.iter().rev().skip(1).filter(|&&term| terms.unrounded(term).is_none()).fold(x, step) + 0.0
}

fn shape(terms: &Terms, term: NodeId, shapes: &[u64]) -> u64 {
    use Primitive::*;
    let op = terms[term].op;
    let args = &terms[term].args[usize::from(matches!(op, Select | Max))..];
    let mut parts =
        Vec::from_iter(args.iter().filter(|&&arg| terms.constant_range(arg).is_none()).map(|arg| shapes[arg.index()]));
    if op != Divide {
        parts.sort_unstable();
    }
    let is_uniform = matches!(op, Add | Subtract | Select | Max) && parts.first() == parts.last();
    if let Some(&first) = parts.first().filter(|_| is_uniform || affine_operand(terms, term).is_some()) {
        return first;
    }
    let mut hasher = DefaultHasher::new();
    if let Apply(_) = op {
        // A call is the same symbol only if its argument is scaled and shifted alike, here to five digits.
        let at = |x: f64| affine_value(terms, args[0], x);
        [at(1.0) - at(0.0), at(0.0)]
            .map(|constant| (constant as f32).to_bits().wrapping_add(1 << 6) >> 7)
            .hash(&mut hasher);
    }
    (
        if op == Subtract {
            Add
        } else if op == Select {
            Max
        } else {
            op
        },
        parts,
    )
        .hash(&mut hasher);
    hasher.finish()
}

/// The terms from `source` to `result` in order, if `result` depends on nothing else.
fn cone(terms: &Terms, result: NodeId, source: NodeId) -> Option<Vec<NodeId>> {
    let (mut pending, mut found) = (std::collections::BTreeSet::from([result]), Vec::new());
    while let Some(term) = pending.pop_last() {
        if term != source {
            if matches!(terms[term].op, Primitive::Input(_) | Primitive::Unknown(..)) {
                return None;
            }
            found.push(term);
            pending.extend(operands(terms, term));
        }
    }
    found.reverse();
    Some(found)
}

/// A test of the source against a constant is left out, since the source's range says the same.
fn tests_of(terms: &Terms, source: NodeId, is_used: &[bool]) -> Vec<NodeId> {
    let (mut is_local, mut is_affine) = (vec![false; terms.graph.len()], vec![false; terms.graph.len()]);
    for term in terms.graph.ids() {
        let is_leaf = matches!(terms[term].op, Primitive::Input(_) | Primitive::Unknown(..));
        is_local[term.index()] = term == source || !is_leaf && terms[term].args.iter().all(|arg| is_local[arg.index()]);
        is_affine[term.index()] = term == source
            || terms.unrounded(term).is_none() && affine_operand(terms, term).is_some_and(|arg| is_affine[arg.index()]);
    }
    let is_wanted =
        |test: &NodeId| matches!(terms[*test].op, Primitive::Test(_)) && !is_affine[terms[*test].args[0].index()];
    terms.graph.ids().filter(|term| is_used[term.index()] && is_local[term.index()]).filter(is_wanted).collect()
}

/// The sizes of the formula's constants, and of the factor that each of its products has in all.
fn constants(terms: &Terms, is_used: &[bool]) -> Vec<f64> {
    let mut factors: Vec<f64> = Vec::new();
    for term in terms.graph.ids() {
        let of = |arg: usize| factors[terms[term].args[arg].index()];
        factors.push(match terms[term].op {
            Primitive::Constant(low, ..) => low.0.abs(),
            Primitive::Multiply => of(0) * of(1),
            Primitive::Divide => of(0) / of(1),
            _ => 1.0,
        });
    }
    let mut sizes = Vec::from_iter(
        factors.into_iter().zip(is_used).filter(|(size, is_used)| **is_used && size.is_normal()).map(|(size, _)| size),
    );
    sizes.sort_by(f64::total_cmp);
    sizes.dedup();
    sizes
}

impl Traces {
    fn new(terms: &Terms, outputs: &[NodeId], samples: &[Vec<f64>]) -> Self {
        let mut columns = vec![Vec::with_capacity(samples.len()); terms.graph.len()];
        for sample in samples {
            let ranges = terms.ranges(&Vec::from_iter(sample.iter().copied().map(Interval::point)));
            let mut is_live = vec![false; ranges.len()];
            outputs.iter().for_each(|output| is_live[output.index()] = true);
            for term in terms.graph.ids().rev() {
                let (node, range) = (&terms[term], ranges[term.index()]);
                let idle =
                    (node.op == Primitive::Select).then(|| if ranges[node.args[0].index()].low == 0.0 { 1 } else { 2 });
                let is_read = is_live[term.index()];
                node.args
                    .iter()
                    .enumerate()
                    .filter(|(place, _)| is_read && idle != Some(*place))
                    .for_each(|(_, arg)| is_live[arg.index()] = true);
                let is_sharp = range.width() <= range.magnitude() * f64::from(f32::EPSILON) + f64::EPSILON;
                columns[term.index()].push(if is_read && is_sharp { range.middle() } else { f64::NAN });
            }
        }
        Self(columns)
    }

    fn both(&self, exact: NodeId, computed: NodeId) -> impl Iterator<Item = (f64, f64)> + Clone {
        let pairs = self.0[exact.index()].iter().copied().zip(self.0[computed.index()].iter().copied());
        pairs.filter(|(y, x)| (*y as f32).is_finite() && (*x as f32).is_finite())
    }

    /// The least-squares slope and intercept, and what they leave of the exact values' spread.
    fn regression(&self, exact: NodeId, computed: NodeId) -> Option<[f64; 3]> {
        let both = self.both(exact, computed);
        let count = Some(both.clone().count()).filter(|&count| count >= FEWEST_SAMPLES)? as f64;
        let (mean_y, mean_x) =
            both.clone().fold((0.0, 0.0), |(sum_y, sum_x), (y, x)| (sum_y + y / count, sum_x + x / count));
        let moment = |of: &dyn Fn(f64, f64) -> f64| both.clone().map(|(y, x)| of(y - mean_y, x - mean_x)).sum::<f64>();
        let slope = moment(&|y, x| y * x) / moment(&|_, x| x * x);
        let misfit = (moment(&|y, x| (y - slope * x) * (y - slope * x)) / moment(&|y, _| y * y)).sqrt();
        (misfit <= LOOSEST_FIT).then_some([slope, mean_y - slope * mean_x, misfit])
    }

    fn misfit(&self, exact: NodeId, computed: NodeId) -> Option<f64> {
        if exact == computed { Some(0.0) } else { self.regression(exact, computed).map(|[.., misfit]| misfit) }
    }

    /// A regression's slope and intercept take in a part of the fit's error, which would then not cancel. The true ones
    /// are constants of the formula that the compiler moved, so the simplest of those that fits about as well is taken.
    fn likeness(&self, exact: NodeId, computed: NodeId, constants: &[f64]) -> AffineMatch {
        let [slope, ..] = self.regression(exact, computed).filter(|_| exact != computed).unwrap_or([1.0; 3]);
        let gaps = |scale: f64| {
            self.both(exact, computed).fold(Interval::EMPTY, |gaps, (y, x)| gaps.hull(Interval::point(y - scale * x)))
        };
        let nearest = |wanted: f64, sizes: &mut dyn Iterator<Item = f64>| {
            sizes
                .map(|size| size.copysign(wanted))
                .min_by(|a, b| (a - wanted).abs().total_cmp(&(b - wanted).abs()))
                .unwrap_or(wanted)
        };
        let singles = || constants.iter().flat_map(|&size| [size, 1.0 / size]);
        let few = || singles().take(2 * MOST_CONSTANTS);
        let pairs = || few().flat_map(|a| few().map(move |b| a * b));
        let scales = [slope.signum(), nearest(slope, &mut singles()), nearest(slope, &mut pairs()), slope];
        let scale = simplest(scales, |scale| gaps(scale).width());
        let (gaps, sizes) = (gaps(scale), || constants.iter().flat_map(|&size| [size, size * scale.abs()]));
        let mut sums = sizes()
            .take(2 * MOST_CONSTANTS)
            .flat_map(|a| sizes().take(2 * MOST_CONSTANTS).flat_map(move |b| [a + b, (a - b).abs(), a * b]));
        let offsets = [0.0, nearest(gaps.middle(), &mut sizes()), nearest(gaps.middle(), &mut sums), gaps.middle()];
        let gap = |offset: f64| (gaps - Interval::point(offset)).magnitude();
        let offset = simplest(offsets, gap);
        AffineMatch { exact, computed, scale, offset, gap: gap(offset).max(0.0) }
    }
}

/// Each later choice must cut the gap to a third to be preferred.
fn simplest(choices: [f64; 4], gap: impl Fn(f64) -> f64) -> f64 {
    let scores =
        choices.into_iter().zip([1.0, 3.0, 9.0, 27.0]).map(|(choice, penalty)| (gap(choice) * penalty, choice));
    scores.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(choices[0], |(_, choice)| choice)
}

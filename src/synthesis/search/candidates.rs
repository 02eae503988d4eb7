//! Gathers the candidates for every site.

use std::f64::consts::TAU;

use super::Search;
use super::pins::PinFinder;
use super::plans::Plan;
use super::region::Region;
use super::strategy::{Strategy, UNLIMITED};
use crate::base::float::{EIGHT_ULPS, to_f32};
use crate::base::graph::{Node, NodeId, Scalar};
use crate::base::interval::Interval;
use crate::base::table::Table;
use crate::formula::{Output, Spatial, SpatialCall, TURN, Tolerance};
use crate::synthesis::Method;
use crate::synthesis::approx::{
    Allowance, AllowedAt, Approximation, Candidate, CandidateSet, FitOptions, Probes, Problem, spread,
};
use crate::synthesis::functions::{Call, Family};
use crate::synthesis::lower::{Budget, Lowering, Site, SiteKind, Step, safe_allowances};

const EVEN_PROBES: usize = 192;
/// How many of the formula's own telling inputs each candidate is measured at.
const BORROWED_PROBES: usize = 192;

pub struct SiteCandidates {
    /// For each site, cheapest first. A region that no curve fits has none.
    pub candidates: Vec<Vec<Candidate>>,
    /// For each tolerance, the sites whose errors reach it.
    pub goals: Vec<Vec<usize>>,
    /// For each region, whether its curve looks cheaper than its parts.
    pub looks_cheaper: Vec<bool>,
}

impl SiteCandidates {
    pub fn new(search: &Search, lowering: &Lowering, strategy: Strategy, counterexamples: &[Vec<f64>]) -> Self {
        let sites = &lowering.sites;
        let options = strategy.options(search);
        let tolerances: Vec<Tolerance> =
            search.criteria.iter().map(|criterion| criterion.tolerance.scaled(strategy.aim)).collect();
        let mut budget =
            Budget::new(&lowering.lowered, sites, &tolerances, search.verifier.sampler.probes(), counterexamples);
        let safe = if strategy.is_cautious { safe_allowances(lowering, &tolerances) } else { Vec::new() };
        if strategy.is_cautious {
            // A site that no sample reaches takes a share too.
            let unreached =
                Vec::from_iter((0..sites.len()).filter(|site| !budget.goals.iter().any(|goal| goal.contains(site))));
            budget.goals.push(unreached);
        }
        let mut crowds = vec![1; sites.len()];
        for goal in &budget.goals {
            let calls = goal.iter().filter(|&&index| !sites[index].is_region()).count();
            for &index in goal {
                crowds[index] = crowds[index].max(calls);
            }
        }
        let pins = (options.behaves && !sites.is_empty()).then(|| PinFinder::new(search, lowering, &tolerances));
        let gatherer = Gatherer {
            search,
            lowering,
            budget: &budget,
            safe: &safe,
            pins: pins.as_ref(),
            is_thorough: strategy.is_thorough,
        };
        let readers = lowering.lowered.readers();
        let mut all =
            Self { candidates: Vec::new(), goals: budget.goals.clone(), looks_cheaper: vec![false; sites.len()] };
        for (index, site) in sites.iter().enumerate() {
            let mut others =
                sites.iter().take(16).filter(|other| other.root != site.root && other.is_region() == site.is_region());
            let has_sibling =
                sites.len() <= 16 && others.any(|other| other.variables == site.variables && are_akin(site, other));
            let candidates = match &site.kind {
                SiteKind::Call { .. } => {
                    let goal_ratio = options.goal_ratio / crowds[index] as f64;
                    let options = FitOptions { goal_ratio, has_sibling, ..options };
                    gatherer
                        .identities(site, options)
                        .unwrap_or_else(|| gatherer.for_call(site, options, strategy.cost_limit - 1))
                }
                SiteKind::Region { .. } if !strategy.fuses(search.settings) => Vec::new(),
                SiteKind::Region { nodes } => {
                    let inside: Vec<usize> = (0..index)
                        .filter(|&call| !sites[call].is_region() && nodes.binary_search(&sites[call].root).is_ok())
                        .collect();
                    let aim = options.goal_ratio / (crowds[index] + 1).saturating_sub(inside.len()).max(1) as f64;
                    let apart = all.cost_apart(lowering, nodes, &inside, &readers, aim);
                    let room = if strategy.is_thorough { UNLIMITED } else { apart.min(strategy.cost_limit - 1) };
                    let candidates = gatherer.for_region(site, nodes, FitOptions { goal_ratio: aim, ..options }, room);
                    all.looks_cheaper[index] =
                        candidates.iter().any(|curve| curve.error_ratio <= aim * 1.6 && curve.operations < apart);
                    candidates
                }
            };
            all.candidates.push(candidates);
        }
        all
    }

    /// Roughly what a region costs when its parts are computed one by one.
    fn cost_apart(&self, lowering: &Lowering, nodes: &[NodeId], calls: &[usize], readers: &[u32], aim: f64) -> u32 {
        let steps = nodes.iter().filter(|&&id| !lowering.lowered.graph[id].args.is_empty());
        let plain: u32 = steps
            .map(|&id| {
                lowering.lowered.graph[id].op.operations(lowering.abilities) + u32::from(readers[id.index()] > 1)
            })
            .sum();
        let call = |&index: &usize| {
            let sufficient =
                self.candidates[index].iter().find(|candidate| candidate.error_ratio <= aim / calls.len() as f64);
            sufficient.map_or(UNLIMITED, |candidate| candidate.operations.saturating_sub(2))
        };
        (plain + 1 + calls.iter().map(call).sum::<u32>()).min(UNLIMITED)
    }

    pub fn choices(&self, plan: &Plan) -> Vec<Option<&Candidate>> {
        self.candidates.iter().zip(&plan.picks).map(|(candidates, pick)| pick.map(|index| &candidates[index])).collect()
    }
}

/// Only calls of one family have work to share.
fn are_akin(a: &Site, b: &Site) -> bool {
    match (&a.kind, &b.kind) {
        (SiteKind::Call { function: a, .. }, SiteKind::Call { function: b, .. }) => {
            std::mem::discriminant(a) == std::mem::discriminant(b)
        }
        _ => false,
    }
}

struct Gatherer<'a> {
    search: &'a Search<'a>,
    lowering: &'a Lowering<'a>,
    budget: &'a Budget,
    /// For each node, what it may be off by anywhere. Empty unless the strategy is cautious.
    safe: &'a [Option<Tolerance>],
    pins: Option<&'a PinFinder<'a>>,
    is_thorough: bool,
}

impl Gatherer<'_> {
    fn domains(&self, site: &Site) -> Vec<Interval> {
        site.variables.iter().map(|&id| self.lowering.exact.seen_from(site.root, id).finite()).collect()
    }

    fn is_whole(&self, site: &Site) -> bool {
        self.lowering.lowered.graph[site.variables[0]].ty == Scalar::Int
    }

    /// The tables among a region's nodes that take its variable as it is.
    fn tables(&self, site: &Site, nodes: &[NodeId]) -> Vec<&Table> {
        let table = |&id: &NodeId| match &self.lowering.lowered.graph[id] {
            Node { op: Step::Call(Family::Table(table)), args, .. } if *args == site.variables => Some(&**table),
            _ => None,
        };
        nodes.iter().filter_map(table).collect()
    }

    fn allowance(&self, site: &Site, scale: f64) -> Allowance {
        if self.search.requirement.only_reports {
            return Allowance::uniform(Tolerance { relative: 0.0, ..Tolerance::DEFAULT });
        }
        if let Some(absolute) = self.within_a_quaternion(site) {
            return Allowance::uniform(Tolerance { absolute: absolute * scale.abs(), relative: 0.0 });
        }
        let [arguments, values] = [site.variables[0], site.root].map(|id| &self.budget.values[id.index()]);
        let allowed = self.budget.allowed[site.judged_at().index()].iter().enumerate();
        let samples = allowed.map(|(row, allowed)| AllowedAt {
            argument: arguments[row],
            value: values[row],
            allowed: allowed * scale.abs(),
        });
        let by_argument = self.search.verifier.formula.inputs.len() == 1 && site.variables.len() == 1;
        let sampled = Allowance::under(samples.collect(), by_argument);
        let Some(safe) = self.safe.get(site.judged_at().index()).copied().flatten() else { return sampled };
        let [own, outer] = [site.judged_at(), site.root].map(|id| self.lowering.exact.of(id).finite());
        let is_shifted = matches!(site.kind, SiteKind::Call { outer, .. } if outer.offset != 0.0);
        // At a pole the ranges allow nothing, and little more can be asked than f32 holds.
        let absolute = (safe.allowed(own.mignitude) * scale.abs()).max(EIGHT_ULPS * outer.magnitude().min(1.0));
        let relative = if is_shifted { 0.0 } else { safe.relative }.max(EIGHT_ULPS);
        Allowance::uniform(Tolerance {
            absolute: absolute.min(sampled.least().absolute),
            relative: relative.min(sampled.least().relative),
        })
    }

    /// What a call inside `slerp` or `compose` may be off by, if only rotators come of it. An orientation turns by at
    /// most twice the error of its quaternion, though near a pole each of its angles is far more sensitive.
    fn within_a_quaternion(&self, site: &Site) -> Option<f64> {
        let formula = self.lowering.formula;
        let holds_site = |call: &SpatialCall| {
            matches!(call.operation, Spatial::Slerp | Spatial::Compose)
                && formula.graph[call.results[0]].span == site.span
        };
        let is_inside = formula.outputs.iter().all(Output::is_rotator) && formula.spatial_calls.iter().any(holds_site);
        let is_angle = matches!(&site.kind, SiteKind::Call { function, .. } if !matches!(function, Family::Modulo(_)));
        let units = self.search.criteria.iter().map(|criterion| criterion.tolerance.absolute).reduce(f64::min)?;
        (is_inside && is_angle && !self.is_thorough).then_some(units / TURN * TAU / 2.0)
    }

    /// For a cautious strategy. An identity has no error but rounding, so it need not meet an allowance for fits.
    fn identities(&self, site: &Site, options: FitOptions) -> Option<Vec<Candidate>> {
        (!self.safe.is_empty()).then_some(())?;
        let mut candidates = Gatherer { safe: &[], ..*self }.for_call(site, options, 0);
        candidates.retain(|candidate| candidate.approximation.is_identity);
        candidates.iter().any(|candidate| candidate.error_ratio <= options.goal_ratio).then_some(candidates)
    }

    /// The arguments to measure at: the formula's own, an even spread, and `awkward`.
    fn arguments(&self, site: &Site, domains: &[Interval], awkward: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
        let rows = self.budget.values[site.variables[0].index()].len();
        let borrowed = (0..rows).step_by(rows.div_ceil(BORROWED_PROBES).max(1)).chain(0..self.budget.counterexamples);
        let mut all: Vec<Vec<f64>> =
            borrowed.map(|row| site.variables.iter().map(|id| self.budget.values[id.index()][row]).collect()).collect();
        // Steps of an irrational size never fall in with a period, or with each other.
        let scattered = |step: usize| {
            let place =
                |(domain, stride): (&Interval, f64)| domain.low + domain.width() * (step as f64 * stride).fract();
            domains.iter().zip([0.618_033_988_7, 0.414_213_562_3]).map(place).collect()
        };
        all.extend((1..=EVEN_PROBES / 2).map(scattered));
        if let &[domain] = domains {
            all.extend(
                spread(domain, EVEN_PROBES).into_iter().chain([1e-30, 1e-12, 1e-6, -1e-6, -1e-30]).map(|x| vec![x]),
            );
        } else {
            let marks = |domain: Interval| [domain.low, domain.high, 0.0, 1e-30, -1e-40];
            all.extend(marks(domains[0]).into_iter().flat_map(|a| marks(domains[1]).map(|b| vec![a, b])));
        }
        all.extend(awkward);
        for args in &mut all {
            for (x, id) in args.iter_mut().zip(&site.variables) {
                *x = to_f32(if self.lowering.lowered.graph[*id].ty == Scalar::Int { x.round() } else { *x });
            }
        }
        all.retain(|args| args.iter().zip(domains).all(|(&x, domain)| domain.rounded().contains(x)));
        all
    }

    fn candidates<'o>(
        &self,
        site: &Site,
        domains: &[Interval],
        options: FitOptions,
        allowance: &'o Allowance,
        probes: Probes,
        room: u32,
    ) -> CandidateSet<'o> {
        let args = site.variables.iter().zip(domains).map(|(id, domain)| (id.index(), domain.rounded())).collect();
        CandidateSet::new(options, allowance, args, probes, room)
    }

    fn for_call(&self, site: &Site, options: FitOptions, room: u32) -> Vec<Candidate> {
        let SiteKind::Call { ref function, inner, outer, .. } = site.kind else { return Vec::new() };
        let rule = function.rule();
        let call = Call { inner, outer, domains: self.domains(site) };
        let allowance = self.allowance(site, outer.scale);
        // Where the formula's own rounding is near the tolerance, a call need be no better than its argument.
        let is_rounded = self.search.requirement.is_loosened()
            && (inner.scale != 1.0 || !self.lowering.lowered.graph[site.variables[0]].args.is_empty());
        // Whole units hide the shape of what they are rounded from.
        let behaves = options.behaves && self.within_a_quaternion(site).is_none();
        let has_whole_argument = matches!(function, Family::Table(_)) && self.is_whole(site);
        let options = FitOptions { behaves, has_whole_argument, ..options };
        let pins =
            self.pins.filter(|_| options.behaves).map_or_else(Vec::new, |pins| pins.for_call(site, &call, &allowance));
        let mut probes = Probes::new(site.variables.len(), pins, &allowance);
        let is_reached = call.domains.iter().all(|domain| !domain.is_empty());
        for args in if is_reached { self.arguments(site, &call.domains, rule.hard_cases(&call)) } else { Vec::new() } {
            let value = call.value(rule, &args);
            let mut allowed = allowance.at(args[0], value);
            if is_rounded {
                let mut rounded: Vec<Interval> = args.iter().copied().map(Interval::point).collect();
                rounded[0] = Interval::point(inner.at(args[0])).widened(|size| size * 1.2e-7);
                allowed = allowed.max(rule.range(&rounded).width() * outer.scale.abs());
            }
            probes.push(&args, value, allowed, rule.seam(&args).map(|ends| ends.map(|end| outer.at(end))));
        }
        let only_value =
            probes.values.first().copied().filter(|_| call.domains.iter().all(|domain| domain.width() == 0.0));
        let has_cancelled =
            is_reached && !rule.value(&Vec::from_iter(call.domains.iter().map(|domain| inner.at(domain.low)))).is_nan();
        let constant =
            if probes.values.is_empty() { Some(if has_cancelled { 0.0 } else { outer.offset }) } else { only_value };
        let mut candidates = self.candidates(site, &call.domains, options, &allowance, probes, room);
        match (constant, self.search.settings.method) {
            (None, Method::Native) => candidates.fitting_last(|candidates| rule.propose(&call, candidates)),
            (None, _) => rule.propose(&call, &mut candidates),
            (Some(_), _) => {}
        }
        if candidates.is_empty() {
            // With no way at all, the measurement of the whole formula says where that is wrong.
            let value = constant.unwrap_or(outer.offset);
            candidates.add(Approximation::general("a constant", move |x| x.code.float(value)));
        }
        candidates.finish()
    }

    fn for_region(&self, site: &Site, nodes: &[NodeId], options: FitOptions, room: u32) -> Vec<Candidate> {
        let domains = self.domains(site);
        if domains[0].is_empty() || domains[0].width() == 0.0 {
            return Vec::new();
        }
        let allowance = self.allowance(site, 1.0);
        let region = Region::new(&self.lowering.lowered, site.variables[0], nodes, allowance.at_value(0.0) * 1e-3);
        // A curve would paper over a stretch where the formula is undefined, and a guard's value is promised there.
        let evenly = (0..64).map(|step| domains[0].low + domains[0].width() * (f64::from(step) + 0.37) / 64.0);
        if evenly.into_iter().any(|x| !(region.value(x) as f32).is_finite()) {
            return Vec::new();
        }
        let pins = self.pins.map(|pins| pins.for_region(site, domains[0], &|x| region.value(x), &allowance));
        let mut probes = Probes::new(1, pins.unwrap_or_default(), &allowance);
        let tables = self.tables(site, nodes);
        let mut knots = Vec::from_iter(tables.iter().flat_map(|table| table.knots_in(domains[0])).copied());
        knots.sort_by(f64::total_cmp);
        let options = FitOptions { has_whole_argument: !tables.is_empty() && self.is_whole(site), ..options };
        for args in self.arguments(site, &domains, knots.iter().map(|&knot| vec![knot]).collect()) {
            let value = region.value(args[0]);
            probes.push(&args, value, allowance.at(args[0], value), None);
        }
        let mut candidates = self.candidates(site, &domains, options, &allowance, probes, room);
        let problem = Problem {
            domain: domains[0],
            value: &|x| region.value(x),
            allowed: &|x, value| allowance.at(x, value),
            bases: &|_| Vec::new(),
        };
        let add_fits = |candidates: &mut CandidateSet| candidates.extend(candidates.direct_fits(&problem, None, &[]));
        if tables.is_empty() {
            add_fits(&mut candidates);
        } else {
            candidates.add_splines(&problem, (&knots, tables.iter().all(|table| table.is_continuous)), add_fits);
        }
        let as_one = |Candidate { approximation, .. }: &mut Candidate| {
            approximation.how = format!("all of it as one curve: {}", approximation.how);
        };
        let mut useful =
            Vec::from_iter(candidates.finish().into_iter().filter(|candidate| candidate.error_ratio <= 3.0));
        useful.iter_mut().for_each(as_one);
        useful
    }
}

//! Shares the tolerance out: picks a candidate for each site so that the shares of each tolerance add up to no more
//! than a budget, at the least cost. Adding worst cases overstates the error and leaves out rounding, so this is done
//! for several budgets, and the verifier has the last word.

use super::candidates::SiteCandidates;
use crate::synthesis::approx::Candidate;
use crate::synthesis::lower::Lowering;

/// Up to this many combinations, every one is considered.
const MOST_COMBINATIONS: usize = 3000;
/// Up to this many regions, every choice of which to fit whole is considered.
const MOST_FREE_REGIONS: usize = 4;
const SAFE_BUDGETS: [f64; 6] = [0.98, 0.85, 0.6, 0.3, 0.1, 0.0];
const CAUTIOUS_BUDGETS: [f64; 3] = [0.5, 0.2, 0.0];
/// These count on worst cases that do not coincide, which with many inputs they do.
const HOPEFUL_BUDGETS: [f64; 2] = [2.5, 1.4];
/// Stands in for an infinite share, so that sums and differences stay numbers.
const HOPELESS: f64 = 1e30;

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// For each site, the index of its candidate, if it is computed.
    pub picks: Vec<Option<usize>>,
    pub estimate: u32,
    /// The largest sum of shares.
    load: f64,
}

/// Cheapest first.
pub fn plans(lowering: &Lowering, candidates: &SiteCandidates, is_cautious: bool) -> Vec<Plan> {
    let hopeful = if lowering.formula.inputs.len() <= 2 { HOPEFUL_BUDGETS.as_slice() } else { &[] };
    let budgets = if is_cautious { CAUTIOUS_BUDGETS.to_vec() } else { [hopeful, &SAFE_BUDGETS].concat() };
    let mut plans: Vec<Plan> = Vec::new();
    for fused in fusions(lowering, candidates) {
        let (active, plain) = lowering.active_sites(|index| fused[index]);
        let planner = Planner::new(candidates, active, plain);
        let combinations = planner.options.iter().try_fold(1, |count: usize, options| {
            Some(count * options.len()).filter(|&count| count <= MOST_COMBINATIONS)
        });
        let found = match combinations {
            Some(count) => planner.best_of_all(count, &budgets),
            None => budgets.iter().map(|&budget| planner.plan(&planner.greedy(budget))).collect(),
        };
        for plan in found {
            if !plans.contains(&plan) {
                plans.push(plan);
            }
        }
    }
    plans.sort_by(|a, b| a.estimate.cmp(&b.estimate).then(a.load.total_cmp(&b.load)));
    plans
}

/// The choices of which regions to fit whole.
fn fusions(lowering: &Lowering, candidates: &SiteCandidates) -> Vec<Vec<bool>> {
    let sites = 0..lowering.sites.len();
    let possible: Vec<usize> = sites
        .clone()
        .filter(|&index| lowering.sites[index].is_region() && !candidates.candidates[index].is_empty())
        .collect();
    let chosen = |is_in: &dyn Fn(usize) -> bool| {
        sites.clone().map(|index| possible.binary_search(&index).is_ok_and(is_in)).collect()
    };
    if possible.len() <= MOST_FREE_REGIONS {
        (0..1_usize << possible.len()).map(|set| chosen(&|place| set >> place & 1 == 1)).collect()
    } else {
        vec![candidates.looks_cheaper.clone(), chosen(&|_| false), chosen(&|_| true)]
    }
}

struct Planner<'a> {
    sites: usize,
    active: Vec<usize>,
    /// The operations outside every site.
    plain: u32,
    /// From here on a site goes by its place in `active`.
    options: Vec<&'a [Candidate]>,
    goals: Vec<Vec<usize>>,
}

impl<'a> Planner<'a> {
    fn new(candidates: &'a SiteCandidates, active: Vec<usize>, plain: u32) -> Self {
        let mut places = vec![None; candidates.candidates.len()];
        for (place, &index) in active.iter().enumerate() {
            places[index] = Some(place);
        }
        let goals =
            candidates.goals.iter().map(|goal| goal.iter().filter_map(|&index| places[index]).collect()).collect();
        let options = active.iter().map(|&index| candidates.candidates[index].as_slice()).collect();
        Self { sites: candidates.candidates.len(), active, plain, options, goals }
    }

    fn error_ratio(&self, site: usize, pick: usize) -> f64 {
        self.options[site][pick].error_ratio.min(HOPELESS)
    }

    fn load(&self, goal: &[usize], picks: &[usize]) -> f64 {
        goal.iter().map(|&site| self.error_ratio(site, picks[site])).sum()
    }

    fn plan(&self, picks: &[usize]) -> Plan {
        let chosen = || self.options.iter().zip(picks).map(|(options, &pick)| &options[pick]);
        let mut work: Vec<u64> = chosen().flat_map(|candidate| candidate.work.iter().copied()).collect();
        let with_repeats = work.len();
        work.sort_unstable();
        work.dedup();
        let separate: u32 = chosen().map(|candidate| candidate.operations.saturating_sub(1)).sum();
        let mut by_site = vec![None; self.sites];
        for (&index, &pick) in self.active.iter().zip(picks) {
            by_site[index] = Some(pick);
        }
        Plan {
            picks: by_site,
            estimate: (self.plain + separate).saturating_sub((with_repeats - work.len()) as u32),
            load: self.goals.iter().map(|goal| self.load(goal, picks)).fold(0.0, f64::max),
        }
    }

    fn best_of_all(&self, count: usize, budgets: &[f64]) -> Vec<Plan> {
        let combination = |mut number: usize| {
            let digit = |options: &&[Candidate]| {
                let pick = number % options.len();
                number /= options.len();
                pick
            };
            self.plan(&self.options.iter().map(digit).collect::<Vec<usize>>())
        };
        let mut all: Vec<Plan> = (0..count).map(combination).collect();
        all.sort_by(|a, b| a.estimate.cmp(&b.estimate).then(a.load.total_cmp(&b.load)));
        let least = all.iter().map(|plan| plan.load).fold(f64::INFINITY, f64::min);
        // The runner-up is kept because estimates are rough.
        budgets
            .iter()
            .flat_map(|budget| all.iter().filter(move |plan| plan.load <= budget.max(least)).take(2))
            .cloned()
            .collect()
    }

    /// Starts cheap, buys accuracy where it comes cheapest, and then sells what is left over.
    fn greedy(&self, budget: f64) -> Vec<usize> {
        let mut picks = vec![0; self.options.len()];
        let cost = |site: usize, pick: usize| f64::from(self.options[site][pick].operations);
        for goal in &self.goals {
            while self.load(goal, &picks) > budget {
                let moves = goal.iter().flat_map(|&site| (0..self.options[site].len()).map(move |pick| (site, pick)));
                let worth = |&(site, pick): &(usize, usize)| {
                    (self.error_ratio(site, picks[site]) - self.error_ratio(site, pick))
                        / (cost(site, pick) - cost(site, picks[site])).max(0.1)
                };
                let Some((site, pick)) =
                    moves.filter(|step| worth(step) > 0.0).max_by(|a, b| worth(a).total_cmp(&worth(b)))
                else {
                    break;
                };
                picks[site] = pick;
            }
        }
        let mut loads: Vec<f64> = self.goals.iter().map(|goal| self.load(goal, &picks)).collect();
        for (site, current) in picks.iter_mut().enumerate() {
            let own: Vec<usize> = (0..self.goals.len()).filter(|&goal| self.goals[goal].contains(&site)).collect();
            let spare = own.iter().map(|&goal| budget - loads[goal]).fold(f64::INFINITY, f64::min);
            let rise = |pick: usize| self.error_ratio(site, pick) - self.error_ratio(site, *current);
            if let Some(pick) = (0..*current).find(|&pick| rise(pick) <= spare) {
                own.iter().for_each(|&goal| loads[goal] += rise(pick));
                *current = pick;
            }
        }
        picks
    }
}

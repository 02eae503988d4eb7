//! Finds other forms of a formula, which cost less or round less, by equality saturation.
//!
//! A form has the formula's exact value wherever that has one, and no more slack at any jump. So a proof that a script
//! is close to a form is a proof for the formula. Samples choose among forms, and never show that one is equal.

mod appraisal;
mod cheapest;
mod classes;
mod comparisons;
mod export;
mod facts;
mod import;
mod matching;
mod poles;
mod polynomial;
mod prices;
mod regimes;
mod rule;
mod rules;
mod saturate;
mod scopes;
mod steadiest;
mod term;
#[cfg(test)]
mod tests;

pub use appraisal::{Appraisal, cancels_more};

use super::builder::Abilities;
use super::{Method, Settings};
use crate::formula::{Builtin, Formula, Op};
use crate::program::Native;
use crate::verify::reference::Reference;
use crate::verify::{Merit, OtherForm, Verifier};
use import::{Imported, import};
use prices::Prices;
use rules::Purpose;

/// Importing and printing recurse over a formula, and a longer one would fill its e-graph in one round.
const MOST_NODES: usize = 500;
/// In operations. The runner-up of a longer formula takes more time to fit than it is likely to save.
const SHORT: usize = 40;
/// Each start from the best form so far reaches further than more rounds would, in the same room.
const MOST_STARTS: usize = 4;
const MOST_REGIMES: usize = 3;
/// Of the probes that a form is in trouble at, and of the others, this many steer the next choice.
const TROUBLED_POINTS: usize = 8;
const PLAIN_POINTS: usize = 4;
/// Less than this is the noise of an estimate.
const LEAST_SAVING: f64 = 0.3;

/// Gives a verifier the forms of its formula that are worth a script.
pub fn equip(verifier: &mut Verifier, settings: Settings) {
    // egg times its work for a log. The real clock takes up to 0.2 s to calibrate, and a web page has none.
    verifier.forms = quanta::with_clock(&quanta::Clock::mock().0, || forms(verifier, settings));
}

fn forms(verifier: &Verifier, settings: Settings) -> Vec<OtherForm> {
    let formula = verifier.formula;
    if formula.graph.len() > MOST_NODES {
        return Vec::new();
    }
    let natives = settings.natives && settings.fit_method() == Method::Auto;
    let algebra = Algebra { verifier, abilities: Abilities { natives, ..settings.abilities() } };
    let mut forms = Vec::new();
    let has_hypot = formula.graph.ids().any(|id| formula.graph[id].op == Op::Call(Builtin::Hypot));
    if settings.rewrites() && (operations(formula) > 1 || has_hypot) {
        forms.extend(algebra.accurate_forms().into_iter().map(|form| (form, Merit::RoundsLess)));
        let count = if operations(formula) <= SHORT { 2 } else { 1 };
        forms.extend(algebra.cheaper_forms(formula).into_iter().rev().take(count).map(|form| (form, Merit::CostsLess)));
    }
    let limited = forms.into_iter().map(|(form, merit)| (poles::with_limits(verifier, &form).unwrap_or(form), merit));
    let as_written = poles::with_limits(verifier, formula).map(|form| (form, Merit::HasLimits));
    limited.chain(as_written).map(|(form, merit)| OtherForm { formula: form.printed(), merit }).collect()
}

fn operations(formula: &Formula) -> usize {
    let reference = Reference::new(formula);
    let is_needed = formula.graph.needed_by(formula.outputs.iter().map(|output| output.node));
    reference
        .nodes()
        .filter(|(id, node)| is_needed[id.index()] && !node.args.is_empty() && !reference.is_constant(*id))
        .count()
}

struct Algebra<'a> {
    verifier: &'a Verifier<'a>,
    abilities: Abilities,
}

impl Algebra<'_> {
    /// Each is cheaper than the one before.
    fn cheaper_forms(&self, formula: &Formula) -> Vec<Formula> {
        let mut forms: Vec<Formula> = Vec::new();
        while let Some(form) =
            (forms.len() < MOST_STARTS).then(|| self.cheaper(forms.last().unwrap_or(formula))).flatten()
        {
            forms.push(form);
        }
        forms
    }

    fn cheaper(&self, formula: &Formula) -> Option<Formula> {
        let (mut imported, prices) = (import(formula, false), Prices { abilities: self.abilities, formula });
        let before = cheapest::cheapest(&imported, prices)?.1;
        let vectors = self.abilities.has(Native::Length).then_some(Purpose::VectorNatives);
        let purposes = [&[Purpose::Simplifying, Purpose::Regrouping], vectors.as_slice()].concat();
        saturate::saturate(&mut imported, &purposes).then_some(())?;
        let (picked, price) = cheapest::cheapest(&imported, prices)?;
        let form = export::export(&imported, &picked)?;
        // Importing alone makes `a * b` and `b * a` one.
        let shares_more = price <= before && operations(&form) + 1 < operations(formula);
        (price < before - LEAST_SAVING || shares_more).then_some(form)
    }

    fn accurate_forms(&self) -> Vec<Formula> {
        let formula = self.verifier.formula;
        let written = Appraisal::new(formula, self.verifier);
        if written.troubles().is_empty() && !appraisal::divides_by_zero(self.verifier) {
            return Vec::new();
        }
        let mut found = Vec::from_iter(self.steadier(formula, &written));
        let best = found.first().map_or(&written, |(_, appraisal)| appraisal).clone();
        if !best.troubles().is_empty() && !written.troubles().is_empty() {
            let branched = |regime: regimes::Regime| {
                let narrowed = regime.narrowed(formula);
                let (inside, _) = self.steadier(&narrowed, &Appraisal::new(&narrowed, self.verifier))?;
                let joined = regime.joined(formula, &inside);
                Some(Appraisal::new(&joined, self.verifier)).filter(|own| own.betters(&best)).map(|own| (joined, own))
            };
            let branched = regimes::regimes(self.verifier, &written).into_iter().take(MOST_REGIMES).find_map(branched);
            found.splice(..0, branched);
        }
        let polished = |(form, appraisal): (Formula, Appraisal)| {
            let is_as_good = |cheaper: &Formula| {
                let own = Appraisal::new(cheaper, self.verifier);
                own.gaps.len() <= appraisal.gaps.len() && own.harm() <= appraisal.harm()
            };
            self.cheaper_forms(&form).into_iter().rev().find(is_as_good).unwrap_or(form)
        };
        found.into_iter().map(polished).collect()
    }

    /// The form that rounds least, if that is much less than `formula` does.
    fn steadier(&self, formula: &Formula, appraisal: &Appraisal) -> Option<(Formula, Appraisal)> {
        let trusts_domains = !appraisal.troubles().is_empty();
        let prices = Prices { abilities: self.abilities, formula };
        let (mut best, mut points) = ((formula.clone(), appraisal.clone()), Vec::new());
        for start in 0..MOST_STARTS {
            points.extend(self.telling_points(&best.1, start == 0));
            let pick = |imported: &Imported, bares_zeros: bool| {
                export::export(imported, &steadiest::steadiest(imported, prices, &points, bares_zeros)?)
            };
            let appraised = |form: Formula| {
                let own = Appraisal::new(&form, self.verifier);
                (form, own)
            };
            let current = best.0.clone();
            let Some(imported) = saturated_form(&current, trusts_domains) else { break };
            let mut rivals = Vec::from_iter(pick(&imported, false).map(appraised));
            if !rivals.first().is_some_and(|rival| rival.1.is_sound())
                && let Some(bare) = pick(&imported, true).filter(has_tail)
            {
                let imported = saturated_form(&bare, trusts_domains);
                rivals.extend(imported.and_then(|imported| pick(&imported, false)).map(appraised));
            }
            let rank = |(_, own): &(Formula, Appraisal)| own.harm() + own.gaps.len() as f64;
            let next = rivals.into_iter().min_by(|a, b| rank(a).total_cmp(&rank(b)));
            let Some(next) = next.filter(|next| rank(next) < 0.9 * rank(&best)) else { break };
            best = next;
            if best.1.is_sound() {
                break;
            }
        }
        best.1.betters(appraisal).then_some(best)
    }

    /// The worst of a form's probes, an even choice of its others in trouble, and if wanted some of the rest.
    fn telling_points(&self, appraisal: &Appraisal, with_plain: bool) -> Vec<Vec<f64>> {
        let evenly = |probes: &[usize], count: usize| {
            Vec::from_iter(probes.iter().copied().step_by(probes.len().div_ceil(count).max(1)))
        };
        let mut troubles = appraisal.troubles();
        troubles.sort_by(|&a, &b| appraisal.ratios[b].total_cmp(&appraisal.ratios[a]));
        let plain = Vec::from_iter(
            (0..appraisal.ratios.len()).filter(|&probe| with_plain && appraisal.ratios[probe] > 0.0).rev(),
        );
        let probes =
            [evenly(&troubles, TROUBLED_POINTS), evenly(&appraisal.gaps, 2), evenly(&plain, PLAIN_POINTS)].concat();
        probes
            .into_iter()
            .map(|probe| self.verifier.sampler.probes().iter().map(|column| column[probe]).collect())
            .collect()
    }
}

fn has_tail(form: &Formula) -> bool {
    form.graph.ids().any(|id| matches!(form.graph[id].op, Op::Tail(_)))
}

fn saturated_form(form: &Formula, trusts_domains: bool) -> Option<Imported<'_>> {
    let mut imported = import(form, trusts_domains);
    saturate::saturate(&mut imported, &[Purpose::Simplifying, Purpose::Accuracy, Purpose::Regrouping])
        .then_some(imported)
}

//! Says what to change when a tolerance cannot be met. Each piece of advice is first followed, and kept if it works.

mod singularity;

use std::cell::LazyCell;

use super::{Synthesised, messages};
use crate::base::decimal::rounded_up;
use crate::driver::figures;
use crate::driver::options::Options;
use crate::formula::elaborate::{Source, SourceKind};
use crate::formula::{Formula, Tolerance};
use crate::languages::emit::Templates;
use crate::verify::{Criterion, Requirement, Verdict, Verifier, Worst, worst_of};
use singularity::{Exclusion, Singularity, Suspects, decade};

/// Each trial is a compile that may fail, which is the slowest kind. A longer formula gets none.
const MOST_NODES: usize = 300;
const MOST_EXCLUSIONS: usize = 6;
const MOST_COMPILES: usize = 3;
/// A tolerance of more than this part of a result's usual size says next to nothing.
const LOOSEST: f64 = 0.25;
/// The part of a tolerance that rounding may take, with room left for the fits.
const ROUNDING_SHARE: f64 = 0.5;

pub struct Adviser<'a> {
    verifier: &'a Verifier<'a>,
    source: &'a Source,
    options: Options,
    suspects: LazyCell<Suspects, Box<dyn FnOnce() -> Suspects + 'a>>,
}

/// Where a trial went wrong, if that is known.
type Setback = Option<Vec<f64>>;

impl<'a> Adviser<'a> {
    pub fn new(verifier: &'a Verifier, source: &'a Source, options: &Options) -> Option<Self> {
        let options = Options { exhaustive: None, templates: Templates::default(), ..options.clone() };
        let is_short = verifier.formula.graph.len() <= MOST_NODES;
        is_short.then(|| Self {
            verifier,
            source,
            options,
            suspects: LazyCell::new(Box::new(|| Suspects::new(verifier))),
        })
    }

    /// Ranges or a `where` with which a formula that fails at `point` compiles.
    pub fn restriction_that_compiles(&self, point: &[f64], criteria: &[Criterion]) -> Option<String> {
        let mut compiles = 0..MOST_COMPILES;
        self.restriction(point, |formula| {
            self.rounding_fits(formula, criteria, 1.0)?;
            compiles.next().ok_or(None)?;
            self.compiles(formula).map_err(|miss| miss.map(|(_, worst)| worst.input))
        })
    }

    /// The same, with which rounding leaves room for the criteria.
    pub fn restriction_that_rounds_well(&self, point: &[f64], criteria: &[Criterion]) -> Option<String> {
        self.restriction(point, |formula| self.rounding_fits(formula, criteria, ROUNDING_SHARE))
    }

    /// For each output, a tolerance that means something and can be met, if it missed its own.
    pub fn tolerances(&self, requirement: &Requirement, verdict: &Verdict) -> Option<Vec<Option<String>>> {
        let (mut formula, criteria) = (self.verifier.formula.clone(), requirement.reported());
        let groups = formula.output_groups();
        let mut reasons = vec![None; formula.outputs.len()];
        let missed = groups.iter().filter(|&group| !requirement.is_met(group.clone(), verdict));
        let missed = missed.map(|group| worst_of(&verdict.outputs, group.clone()));
        let mut misses = Vec::from_iter(missed.map(|index| (index, verdict.outputs[index].clone())));
        for _ in 0..MOST_COMPILES {
            for (index, worst) in misses {
                let output = &formula.outputs[index];
                let usual = self.suspects.usual_size(output.node);
                let held_to = output.within.unwrap_or(criteria[index].tolerance);
                let (reason, looser) = looser(held_to, &worst, usual).filter(|_| !output.is_exact())?;
                for component in groups.iter().find(|group| group.contains(&index))?.clone() {
                    formula.outputs[component].within = Some(looser);
                    reasons[component].get_or_insert(reason);
                }
            }
            misses = match self.compiles(&formula) {
                Err(miss) => vec![miss?],
                Ok(()) => {
                    let tolerances = formula.outputs.iter().map(|output| output.within);
                    let advice = |(reason, within): (Option<&str>, Option<Tolerance>)| {
                        Some(format!("{} `within {}`", reason?, within?))
                    };
                    return Some(reasons.into_iter().zip(tolerances).map(advice).collect());
                }
            };
        }
        None
    }

    fn restriction(&self, point: &[f64], mut trial: impl FnMut(&Formula) -> Result<(), Setback>) -> Option<String> {
        let (mut point, mut exclusions) = (point.to_vec(), Vec::<Exclusion>::new());
        for _ in 0..MOST_EXCLUSIONS {
            let next = self.suspects.excluding(&point, &exclusions)?;
            match exclusions.iter_mut().find(|known| known.cause == next.cause) {
                Some(known) => *known = next,
                None => exclusions.push(next),
            }
            let restricted = self.suspects.restricted(&exclusions);
            match trial(&restricted) {
                Ok(()) => return Some(self.worded(&exclusions, &restricted)),
                Err(setback) => point = setback?,
            }
        }
        None
    }

    fn rounding_fits(&self, formula: &Formula, criteria: &[Criterion], share: f64) -> Result<(), Setback> {
        let mut verifier = Verifier::new(formula, None).map_err(|_| None)?;
        if let Some(overflow) = verifier.int_overflow() {
            return Err(Some(overflow.input));
        }
        verifier.forms = self.verifier.forms.clone();
        let limits = verifier.rounding_limits(criteria, false).into_iter().zip(&formula.outputs);
        let too_large = limits.filter(|(limit, output)| limit.error_ratio > share && !output.is_exact());
        too_large.map(|(limit, _)| Some(limit.input)).next().map_or(Ok(()), Err)
    }

    /// Fails with the output that misses by most, if it comes to that.
    fn compiles(&self, formula: &Formula) -> Result<(), Option<(usize, Worst)>> {
        let verifier = self.options.verifier(formula).map_err(|_| None)?;
        let Synthesised { misses, found, .. } =
            Synthesised::compile(&verifier, self.source, &self.options, None).map_err(|_| None)?;
        if misses.is_empty() {
            return Ok(());
        }
        let index = worst_of(&found.verdict.outputs, 0..formula.outputs.len());
        let input = messages::failing_input(&found.verdict).map(<[f64]>::to_vec);
        Err(input.map(|input| (index, Worst { input, ..found.verdict.outputs[index].clone() })))
    }

    fn worded(&self, exclusions: &[Exclusion], restricted: &Formula) -> String {
        let causes = Vec::from_iter(exclusions.iter().map(|exclusion| self.suspects.describe(exclusion.cause)));
        let conditions = Vec::from_iter(exclusions.iter().filter_map(|&exclusion| self.suspects.condition(exclusion)));
        let condition = conditions.join(" and ");
        let is_bare = matches!(self.source.kind, SourceKind::Expression { .. });
        let is_narrowed = |index: &usize| {
            exclusions.iter().any(|own| matches!(own.cause, Singularity::End(input, _) if input == *index))
        };
        let range = |index: usize| {
            let input = &restricted.inputs[index];
            format!("`{} in {}`", input.name, figures::range(std::slice::from_ref(input)))
        };
        let ranges = (0..restricted.inputs.len()).filter(is_narrowed).map(range);
        let clause = match &self.verifier.formula.condition {
            _ if conditions.is_empty() => None,
            None => Some(format!("`where {condition}`")),
            Some(earlier) => Some(format!("`where ({}) and {condition}`", earlier.text)),
        };
        let changes = if is_bare && clause.is_some() {
            format!("this in a .math file: `{}`", as_function(restricted, &condition))
        } else {
            Vec::from_iter(ranges.chain(clause)).join(" and ")
        };
        format!("the trouble is where {}, so write {changes}", causes.join(", or "))
    }
}

/// A bare expression has no place for a `where`.
fn as_function(formula: &Formula, condition: &str) -> String {
    let parameter = |group: std::ops::Range<usize>| figures::declaration(&formula.inputs[group]);
    let parameters = Vec::from_iter(formula.input_groups().into_iter().map(parameter)).join(", ");
    let within = formula.outputs[0].within.map(|within| format!(" within {within}")).unwrap_or_default();
    format!("fn {}({parameters}){within} where {condition} = {}", formula.name, formula.text.join(" "))
}

/// What to say, and the tolerance that a miss suggests for a result of this `usual` size.
fn looser(tolerance: Tolerance, worst: &Worst, usual: f64) -> Option<(&'static str, Tolerance)> {
    let Tolerance { absolute, relative } = tolerance;
    if absolute == 0.0 && worst.error_ratio > 3.0 && worst.exact.abs() < LOOSEST * usual {
        let reason = "a percentage allows no error at all near a zero: write";
        return Some((reason, Tolerance { absolute: decade(relative * usual), relative }));
    }
    if relative == 0.0
        && worst.exact.abs() > 100.0
        && worst.error < worst.exact.abs() * Tolerance::DEFAULT.relative / 10.0
    {
        let reason = "f32 holds only about seven digits of a large value: write";
        return Some((reason, Tolerance { absolute, ..Tolerance::DEFAULT }));
    }
    let [absolute, relative] = [absolute, relative].map(|part| rounded_up(part * worst.error_ratio * 1.1));
    (absolute <= LOOSEST * usual && relative <= LOOSEST).then_some(("ask for", Tolerance { absolute, relative }))
}

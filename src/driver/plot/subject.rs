//! One output of one script, as a plot sees it.

use std::ops::Range;

use super::scale::Scale;
use crate::driver::figures;
use crate::driver::report::{Coverage, OutputReport};
use crate::formula::Formula;
use crate::verify::machine::Machine;
use crate::verify::{Criterion, Profile, Verifier};

/// Its multiples fall evenly in 0..1 without ever repeating, so that no period of the error lines up with them.
const GOLDEN: f64 = 0.618_033_988_749_895;

/// A column or a cell gets fewer points once they would take more operations than this, as in an endless loop.
const OPERATIONS_PER_PART: u32 = 100_000;

pub struct Plotted<'a> {
    pub formula: &'a Formula,
    pub verifier: &'a Verifier<'a>,
    pub machine: Machine,
    pub criteria: Vec<Criterion>,
    pub operations: u32,
    pub group: Range<usize>,
    pub output: &'a OutputReport,
}

/// The `index`th of an endless, even scatter over 0..1.
pub fn jitter(index: usize) -> f64 {
    (index as f64 * GOLDEN).fract()
}

impl Plotted<'_> {
    /// The error at each place, which gives the values of the inputs `moved`. The others are as at the worst point.
    pub fn errors<const MOVED: usize>(
        &self,
        moved: [usize; MOVED],
        places: impl Iterator<Item = [f64; MOVED]>,
    ) -> Vec<Option<f64>> {
        let points = places.map(|place| self.point(moved, place));
        Profile::at(&self.verifier.sampler, points).errors(&self.machine, &self.criteria, self.group.clone())
    }

    pub fn point<const MOVED: usize>(&self, moved: [usize; MOVED], place: [f64; MOVED]) -> Vec<f64> {
        let mut point = self.output.worst_point.clone();
        moved.into_iter().zip(place).for_each(|(input, value)| point[input] = value);
        point
    }

    /// The inputs that have more than one value.
    pub fn varying(&self) -> Vec<usize> {
        let inputs = &self.formula.inputs;
        (0..inputs.len()).filter(|&index| inputs[index].low < inputs[index].high).collect()
    }

    /// How many points to try in each column or cell.
    pub fn depth(&self, most: usize) -> usize {
        ((OPERATIONS_PER_PART / self.operations.max(1)) as usize).clamp(1, most)
    }

    /// The allowed error, unless it is only reported.
    pub fn limit(&self) -> Option<f64> {
        self.output.tolerance.as_ref().map(|_| super::limit(self.output.held_to))
    }

    pub fn largest_error(&self) -> f64 {
        if self.output.max_error < f64::MAX { self.output.max_error } else { f64::INFINITY }
    }

    pub fn axis(&self, input: usize) -> (Scale, String) {
        let input = &self.formula.inputs[input];
        (Scale::of_input(input), figures::component_name(&input.name, input.component))
    }

    pub fn title(&self, origin: &str) -> String {
        let name = match &self.formula.text[..] {
            [expression] if self.formula.output_groups().len() == 1 => expression.clone(),
            _ => figures::title(self.formula, &self.output.name),
        };
        format!("{} {origin}", super::panel::shortened(&name, 44))
    }

    /// The figures, and the values of the inputs that a slice holds `fixed`.
    pub fn summary(&self, fixed: &[usize]) -> Vec<String> {
        let OutputReport { error_kind, worst_point, method, tolerance, within_tolerance, .. } = self.output;
        let is_placed = self.largest_error() > 0.0 && fixed.is_empty();
        let place = if is_placed { figures::place(self.formula, worst_point) } else { String::new() };
        let coverage = match method {
            Coverage::Exhaustive => "every input",
            Coverage::Proved => "sampled, under a proved bound",
            Coverage::Sampled => "sampled",
        };
        let verdict = match tolerance {
            Some(tolerance) => format!("Tolerance {tolerance}: {}.", if *within_tolerance { "met" } else { "missed" }),
            None => "No tolerance.".to_owned(),
        };
        let (error, operations) = (figures::error(self.largest_error(), *error_kind), self.operations);
        let figures = format!("Largest error {error}{place} ({coverage}). {verdict} Operations: {operations}.");
        [figures].into_iter().chain(self.slice(fixed)).collect()
    }

    pub fn slice(&self, fixed: &[usize]) -> Option<String> {
        let value = |&input: &usize| {
            let value = figures::value(self.output.worst_point[input], self.formula.inputs[input].ty);
            format!("{} = {value}", self.axis(input).1)
        };
        let values = Vec::from_iter(fixed.iter().map(value)).join(", ");
        (!fixed.is_empty()).then(|| format!("A slice through the worst point, where {values}"))
    }
}

//! What is compared for one output at each point of a sample.

use std::borrow::Cow;

use super::orientation::{angle_between, spread};
use super::sample::Sample;
use crate::verify::machine::Run;
use crate::verify::reference::Reference;

pub struct Columns<'a> {
    pub exact: Cow<'a, [f64]>,
    pub reference_errors: Cow<'a, [f64]>,
    pub got: Cow<'a, [f64]>,
    pub rounding_bound: Option<Cow<'a, [f64]>>,
}

impl<'a> Columns<'a> {
    /// For a `rot`, `output` is its first component, and the values are angles from what the script gave.
    pub fn new(
        reference: &Reference,
        sample: &'a Sample,
        run: &'a Run,
        output: usize,
        with_rounding_bound: bool,
    ) -> Self {
        if !reference.formula.outputs[output].is_rotator() {
            return Self {
                exact: Cow::from(&sample.exact[output]),
                reference_errors: Cow::from(&sample.reference_errors[output]),
                got: Cow::from(&run.outputs[output]),
                rounding_bound: with_rounding_bound.then(|| sample.rounding_bound(reference, output).into()),
            };
        }
        let at = |columns: &[Vec<f64>], index: usize| [0, 1, 2].map(|axis| columns[output + axis][index]);
        let column = |value: &dyn Fn(usize) -> f64| Cow::Owned((0..sample.len()).map(value).collect());
        let is_finite = |index: usize| at(&run.outputs, index).iter().all(|component| component.is_finite());
        let pitches = &sample.exact[output];
        Self {
            exact: column(&|index| {
                angle_between(
                    at(&sample.exact, index),
                    if is_finite(index) { at(&run.outputs, index) } else { [0.0; 3] },
                )
            }),
            reference_errors: column(&|index| spread(pitches[index], at(&sample.reference_errors, index))),
            got: column(&|index| if is_finite(index) { 0.0 } else { f64::NAN }),
            rounding_bound: with_rounding_bound.then(|| {
                let rounding_bounds = [0, 1, 2].map(|axis| sample.rounding_bound(reference, output + axis));
                column(&|index| spread(pitches[index], rounding_bounds.map(|rounding_bound| rounding_bound[index])))
            }),
        }
    }
}

//! What is compared for one output at each point of a sample.

use std::borrow::Cow;

use super::orientation::{angle_between, spread};
use super::sample::Sample;
use crate::verify::machine::Run;
use crate::verify::reference::Reference;

pub struct Columns<'a> {
    pub exact: Cow<'a, [f64]>,
    pub doubts: Cow<'a, [f64]>,
    pub got: Cow<'a, [f64]>,
    pub noise: Option<Cow<'a, [f64]>>,
}

impl<'a> Columns<'a> {
    /// For a `rot`, `output` is its first component, and the values are angles from what the script gave.
    pub fn new(reference: &Reference, sample: &'a Sample, run: &'a Run, output: usize, with_noise: bool) -> Self {
        if !reference.formula.outputs[output].is_rotator() {
            return Self {
                exact: Cow::from(&sample.exact[output]),
                doubts: Cow::from(&sample.doubts[output]),
                got: Cow::from(&run.outputs[output]),
                noise: with_noise.then(|| sample.noise(reference, output).into()),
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
            doubts: column(&|index| spread(pitches[index], at(&sample.doubts, index))),
            got: column(&|index| if is_finite(index) { 0.0 } else { f64::NAN }),
            noise: with_noise.then(|| {
                let noises = [0, 1, 2].map(|axis| sample.noise(reference, output + axis));
                column(&|index| spread(pitches[index], noises.map(|noise| noise[index])))
            }),
        }
    }
}

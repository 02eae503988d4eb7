//! What a script must keep besides its tolerance, because a player would notice: landmarks, limits, direction and
//! freedom from steps.

mod landmarks;
mod limits;
mod special;
mod sweeps;

pub use landmarks::{Landmark, SLOPE_TOLERANCE, as_whole};
pub use limits::{LimitChecks, round_limit};
pub use special::ordinary_point;
pub use sweeps::wraps_round;

use super::Criterion;
use super::machine::Machine;
use super::reference::Reference;
use super::sampling::{Sample, Sampler};
use crate::base::float::ULP;
use crate::base::graph::Scalar;
use crate::base::interval::Interval;
use crate::formula::Formula;
use limits::ExactBounds;
use sweeps::Sweep;

/// Noise is this share of the tolerance, or this many floats, whichever is more.
pub const NOISE_SHARE: f64 = 0.01;
const NOISE_FLOATS: f64 = 16.0;

/// How far a script may fall where the formula rises, or step where it is smooth.
pub fn noise(allowed: f64, value: f64) -> f64 {
    // Floats are between a half and one `ULP` of their value apart.
    (NOISE_SHARE * allowed).max(NOISE_FLOATS * ULP / 2.0 * value.abs())
}

/// The most important first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Property {
    /// The landmarks that `exact(..)` asks for.
    Requested,
    Landmarks,
    Limits,
    Direction,
    NoSteps,
}

impl Property {
    pub const ALL: [Self; 5] = [Self::Requested, Self::Landmarks, Self::Limits, Self::Direction, Self::NoSteps];
}

/// An input at which an output does not keep a property.
#[derive(Clone, Debug, PartialEq)]
pub struct Lapse {
    pub property: Property,
    pub output: usize,
    pub input: Vec<f64>,
    /// The landmark, the limit, or what the script gave just before it fell or stepped.
    pub expected: f64,
    pub got: f64,
}

/// How a script behaves.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conduct {
    pub lapses: Vec<Lapse>,
    /// For each output.
    pub checked: Vec<CheckedProperties>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CheckedProperties {
    /// Those that apply to this output.
    pub properties: Vec<Property>,
    pub limits: Interval,
    pub are_limits_proved: bool,
    has_one_input: bool,
}

impl Conduct {
    /// With only these properties.
    pub fn of(mut self, properties: &[Property]) -> Self {
        self.lapses.retain(|lapse| properties.contains(&lapse.property));
        self.checked.iter_mut().for_each(|checked| checked.properties.retain(|property| properties.contains(property)));
        self
    }

    pub fn lapse(&self, output: usize, property: Property) -> Option<&Lapse> {
        self.lapses.iter().find(|lapse| (lapse.output, lapse.property) == (output, property))
    }
}

/// What one formula asks of any script.
#[derive(Default)]
pub struct Behaviour {
    /// The ends of the ranges, 0, ±1, quarter turns and `exact(..)` values, alone and together.
    pub special_points: Vec<Vec<f64>>,
    pub landmarks: Vec<Landmark>,
    /// For each float output.
    extremes: Vec<Option<ExactBounds>>,
    sweeps: Vec<Sweep>,
    special: Option<Sample>,
}

/// From whole numbers to whole numbers, a script is held to every single result, which leaves no shape to keep.
pub fn has_shape(reference: &Reference) -> bool {
    let Formula { inputs, outputs, .. } = reference.formula;
    inputs.iter().map(|input| input.ty).chain(outputs.iter().map(|output| output.ty)).any(|ty| ty == Scalar::Float)
}

impl Behaviour {
    pub fn new(sampler: &Sampler) -> Self {
        let (reference, space) = (sampler.reference(), sampler.space());
        if !has_shape(reference) || space.axes.is_empty() {
            return Self::default();
        }
        let special = special::sample(reference, space);
        let sweeps = sweeps::along_each_input(reference, space, &special);
        let is_float = |output: &usize| reference.formula.outputs[*output].ty == Scalar::Float;
        let extremes =
            |output| Some(output).filter(is_float).map(|_| ExactBounds::new(sampler, &special, &sweeps, output));
        Self {
            special_points: (0..special.len()).map(|index| special.points.get(index)).collect(),
            landmarks: landmarks::find(reference, space, &special),
            extremes: (0..reference.formula.outputs.len()).map(extremes).collect(),
            sweeps,
            special: Some(special),
        }
    }

    /// Landmarks are all tried, on the first machine alone: no fit is exact in f64 too. The rest is sampled.
    pub fn observe(&self, sampler: &Sampler, machines: &[Machine], criteria: &[Criterion]) -> Conduct {
        let Some(special) = &self.special else { return Conduct::default() };
        let mut conduct =
            Conduct { lapses: landmarks::missed(&self.landmarks, sampler.space(), &machines[0]), checked: Vec::new() };
        for (output, extremes) in self.extremes.iter().enumerate() {
            let limits =
                extremes.as_ref().map_or(Interval::ANY, |extremes| extremes.limits(criteria[output].tolerance));
            let applies = |property: &Property| match property {
                Property::Requested | Property::Landmarks => {
                    self.landmarks.iter().any(|landmark| (landmark.output, landmark.property) == (output, *property))
                }
                Property::Limits => limits != Interval::ANY,
                Property::Direction => extremes.is_some() && !self.sweeps.is_empty(),
                Property::NoSteps => extremes.is_some() && self.sweeps.iter().any(|sweep| !sweep.is_whole),
            };
            let properties = Property::ALL.into_iter().filter(applies).collect();
            let has_one_input = sampler.space().axes.len() == 1;
            conduct.checked.push(CheckedProperties { properties, limits, are_limits_proved: false, has_one_input });
        }
        for machine in machines {
            for sample in [special, sampler.probe_sample()] {
                limits::check(&mut conduct, sample, &super::sampling::run(machine, &sample.points), machine.width());
            }
            sweeps::check(&mut conduct, &self.sweeps, sampler, machine, criteria);
        }
        conduct
    }
}

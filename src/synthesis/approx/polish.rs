//! Searches the floats around a fit's coefficients for a set that is exact at every pin, and rounds past no limit.

use super::Basis;
use super::constraints::FitConstraints;
use crate::base::float::to_f32;
use crate::base::interval::Interval;
use crate::synthesis::fit::Kernel;

/// One try in three or so hits a pin, so this many serve for five pins.
const TRIES: u32 = 768;
/// Each coefficient may move one float further after this many tries.
const TRIES_FOR_EACH_FLOAT: u32 = 96;
/// Within 2^-11 of its place, a peak is flat to the last bit, and that is some 2^13 floats.
const FLOATS_ON_A_PEAK: f64 = 8192.0;

pub(super) struct Polished {
    pub kernel: Kernel,
    pub missed_pins: u32,
    /// The limits that it still needs to be clamped to.
    pub clamp: Interval,
}

pub(super) fn polish(kernel: &Kernel, basis: &Basis, constraints: &FitConstraints, domain: Interval) -> Polished {
    let pins =
        Vec::from_iter(constraints.pins.iter().filter(|pin| pin.is_exact()).map(|pin| (pin.x, to_f32(pin.value))));
    let limits = constraints.round_limits;
    let at_limits = pins.iter().filter(|pin| pin.1 == limits.low || pin.1 == limits.high);
    let beside = Vec::from_iter(at_limits.flat_map(|pin| around(pin.0, domain)));
    let assess = |kernel: Kernel| {
        let at = |x: f64| basis.result(&kernel, x);
        let missed_pins = pins.iter().filter(|pin| at(pin.0) != pin.1).count() as u32;
        let reach = beside.iter().map(|&x| Interval::point(at(x))).fold(Interval::EMPTY, Interval::hull);
        let low = if reach.low < limits.low { limits.low } else { f64::NEG_INFINITY };
        let clamp = Interval::new(low, if reach.high > limits.high { limits.high } else { f64::INFINITY });
        Polished { kernel, missed_pins, clamp }
    };
    let mut best = assess(kernel.clone());
    for attempt in 0..TRIES {
        if best.repairs() == 0 {
            break;
        }
        let neighbour = kernel.neighbour(attempt, 1 + attempt / TRIES_FOR_EACH_FLOAT);
        if pins.iter().all(|pin| basis.result(&neighbour, pin.0) == pin.1) {
            best = std::cmp::min_by_key(best, assess(neighbour), Polished::repairs);
        }
    }
    best
}

impl Polished {
    /// The operations that mending it takes: a test for each pin, and a test and two assignments for a clamp.
    pub fn repairs(&self) -> u32 {
        self.missed_pins + 2 * [self.clamp.low, self.clamp.high].iter().filter(|limit| limit.is_finite()).count() as u32
    }
}

/// Floats on both sides of `x`, ever further apart.
fn around(x: f64, domain: Interval) -> impl Iterator<Item = f64> {
    let unit = if x == 0.0 { domain.width() * 1e-7 } else { f64::from((x.abs() as f32).next_up()) - x.abs() };
    let steps = std::iter::successors(Some(1.0), |steps: &f64| Some((steps * 1.12).ceil()));
    let steps = steps.take_while(|&steps| steps < FLOATS_ON_A_PEAK);
    steps.flat_map(move |steps| [x - steps * unit, x + steps * unit]).map(to_f32).filter(move |&x| domain.contains(x))
}

//! The tolerances that are worth offering beside the present one.

use pxfm::{f_exp10, f_log10};

use crate::base::float::ULP;
use crate::formula::{Formula, Output, Tolerance, bounds};

/// As powers of ten, the rungs that are always there: 0.1 to 0.0001, or 1% to 0.001%.
const ABSOLUTE: [i32; 2] = [-1, -4];
const RELATIVE: [i32; 2] = [-2, -5];
/// A script that may be 100% off could give 0 everywhere.
const LOOSEST_RELATIVE: i32 = -1;
/// In units. Rounding three angles to whole ones takes most of the last, which is the default.
const ROTATOR: [f64; 5] = [256.0, 64.0, 16.0, 4.0, Tolerance::ROTATOR.absolute];
/// Each takes a compile, so none is more than this many powers of ten from the present one.
const REACH: i32 = 5;

/// From the loosest. They are powers of ten of the kind that is stated, with one beyond it on each side, and the two parts
/// of a mixed tolerance keep their ratio. An output that is exact has none.
pub fn ladder(formula: &Formula, output: &Output) -> Vec<Tolerance> {
    let unit = Tolerance { absolute: 1.0, relative: 0.0 };
    match output.within.filter(|stated| *stated != Tolerance::EXACT) {
        _ if output.is_exact() => Vec::new(),
        _ if output.is_rotator() => ROTATOR.map(|units| unit.scaled(units)).into(),
        Some(stated) => around(stated),
        // Whatever meets the default meets its multiples.
        None if is_large(formula, output) => [rungs(ABSOLUTE, unit), rungs([2, 1], Tolerance::DEFAULT)].concat(),
        None => rungs(ABSOLUTE, unit),
    }
}

/// Whether f32 may be too coarse for the strictest absolute rung.
fn is_large(formula: &Formula, output: &Output) -> bool {
    let mut ranges = Vec::new();
    bounds::extend_over_inputs(&mut ranges, formula);
    ranges[output.node.index()].magnitude() * ULP > f_exp10(ABSOLUTE[1].into())
}

fn around(stated: Tolerance) -> Vec<Tolerance> {
    let is_relative = stated.relative > 0.0;
    let (size, [top, bottom]) = if is_relative { (stated.relative, RELATIVE) } else { (stated.absolute, ABSOLUTE) };
    // The 1e-9 keeps a rounded power of ten in its own place.
    let (above, below) = ((f_log10(size) + 1e-9).floor() as i32 + 1, (f_log10(size) - 1e-9).ceil() as i32 - 1);
    let top = top.clamp(above, below + 1 + REACH).min(if is_relative { LOOSEST_RELATIVE } else { i32::MAX });
    rungs([top, bottom.clamp(above - 1 - REACH, below)], stated.scaled(1.0 / size))
}

fn rungs([top, bottom]: [i32; 2], unit: Tolerance) -> Vec<Tolerance> {
    (bottom..=top).rev().map(|power| unit.scaled(f_exp10(power.into()))).collect()
}

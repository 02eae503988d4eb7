//! Holds a script to what its report says, against values that the compiler had no part in.

use mathscribe::base::float::Width;
use mathscribe::formula::Tolerance;
use mathscribe::report::ErrorKind;
use mathscribe::verify::machine::Rounding;

use crate::job::{self, Emitted};

/// A sampled maximum is no proof, so another sample may pass it by this factor.
const SAMPLING_ALLOWANCE: f64 = 1.05;
/// What std's f64 functions may get wrong themselves, relative to the value or to 1.
const REFERENCE_ERROR: f64 = 1e-12;

/// What is right at one point.
#[derive(Clone, Copy, Debug)]
pub enum Truth {
    Value(f64),
    /// A value that starts again at one of these ends when it passes the other.
    Cyclic(f64, [f64; 2]),
    /// Any finite value will do.
    Undefined,
    /// The script need only keep running.
    Unknown,
}

impl Truth {
    /// Just across a seam, the other branch is right too.
    fn values(self, tolerance: Tolerance) -> Vec<f64> {
        match self {
            Self::Value(value) => vec![value],
            Self::Cyclic(value, [a, b]) => {
                let reach = tolerance.allowed(a.abs().max(b.abs()));
                let across = [(a, b), (b, a)].into_iter().filter(|(near, _)| (value - near).abs() <= reach);
                across.map(|(near, far)| value - near + far).chain([value]).collect()
            }
            Self::Undefined | Self::Unknown => Vec::new(),
        }
    }
}

/// Describes the first claim that fails.
pub fn check(emitted: &Emitted, points: &[Vec<f64>], truth: impl Fn(&[f64]) -> Truth) -> Result<(), String> {
    let truths: Vec<Truth> = points.iter().map(|point| truth(point)).collect();
    emitted.ways().try_for_each(|way| {
        check_run(emitted, points, &truths, way)
            .map_err(|fault| format!("{}\n    with {way:?}, it {fault}", emitted.job))
    })
}

fn check_run(
    emitted: &Emitted,
    points: &[Vec<f64>],
    truths: &[Truth],
    (rounding, width): (Rounding, Width),
) -> Result<(), String> {
    let run = emitted.run_in(points, rounding, width);
    if let Some((index, trap)) = run.traps.first() {
        return Err(format!("{trap} at {:?}", points[*index]));
    }
    let (report, output) = (emitted.report(), &emitted.report().outputs[0]);
    let promise = output.tolerance.as_deref().unwrap();
    let tolerance = job::tolerance(promise.trim_end_matches(" where f32 allows"));
    let in_reported_terms = |share: f64| match output.error_kind {
        ErrorKind::Relative => share * tolerance.relative,
        _ => share * tolerance.absolute.max(Tolerance::NEGLIGIBLE),
    };
    for (((point, truth), &result), &operations) in points.iter().zip(truths).zip(&run.outputs[0]).zip(&run.operations)
    {
        let share_at = |exact: f64| {
            let error = (result - exact).abs() - REFERENCE_ERROR * exact.abs().max(1.0);
            if error.is_nan() { f64::INFINITY } else { error.max(0.0) / tolerance.allowed(exact) }
        };
        let share = truth.values(tolerance).into_iter().map(share_at).reduce(f64::min).unwrap_or(0.0);
        let fault = if matches!(truth, Truth::Undefined) && !result.is_finite() {
            "is not finite".to_owned()
        } else if promise.ends_with("allows") {
            // Beside a pole the error has no bound that a sample could find.
            continue;
        } else if share > 1.0 {
            format!("misses its tolerance of {promise} by a factor of {share:.3e}")
        } else if rounding == Rounding::Truncate && in_reported_terms(share) > output.max_error * SAMPLING_ALLOWANCE {
            format!("is wrong by {:e}, but reports {:e}", in_reported_terms(share), output.max_error)
        } else if rounding == Rounding::Truncate && operations > report.operations {
            format!("takes {operations} operations, but reports {}", report.operations)
        } else {
            continue;
        };
        return Err(format!("{fault}: at {point:?} it gives {result} for {truth:?}"));
    }
    Ok(())
}

/// Fails with every fault, so that one run shows them all.
pub fn assert_all(results: impl IntoIterator<Item = Result<(), String>>) {
    let faults: Vec<String> = results.into_iter().filter_map(Result::err).collect();
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

//! One table of formulas, compiled for every target and with every option, against std's f64 functions.

pub mod cases;
pub mod claims;
pub mod curves;
mod engine;
pub mod exact;
mod field_cases;
mod guards;
mod hazards;
pub mod points;
mod promises;
mod random_formulas;

use mathscribe::formula::{Builtin, Tolerance};
use mathscribe::games::Target;

use crate::job::{self, Job};
use claims::Truth;

const POINTS: usize = 5000;

type Ends = fn(&[f64]) -> [f64; 2];

#[derive(Clone)]
pub struct Case {
    pub formula: &'static str,
    inputs: &'static str,
    within: Option<&'static str>,
    /// NaN where the formula is undefined.
    exact: fn(&[f64]) -> f64,
    ends: Option<Ends>,
}

impl Case {
    fn within(self, tolerance: &'static str) -> Self {
        Self { within: Some(tolerance), ..self }
    }

    fn cyclic(self, ends: Ends) -> Self {
        Self { ends: Some(ends), ..self }
    }

    pub fn job(&self, target: &str) -> Job {
        Job { within: self.within.map(String::from), ..Job::new(self.formula, self.inputs, target) }
    }

    fn truth(&self, point: &[f64]) -> Truth {
        match ((self.exact)(point), self.ends) {
            (value, _) if value.is_nan() => Truth::Undefined,
            (value, _) if value.abs() > f64::from(f32::MAX) => Truth::Unknown,
            (value, Some(ends)) => Truth::Cyclic(value, ends(point)),
            (value, None) => Truth::Value(value),
        }
    }

    fn check(&self, target: &str, flags: &str) -> Result<(), String> {
        let job = self.job(target).with(flags);
        let emitted = job.try_emit().map_err(|error| format!("{job}\n    {}: {:?}", error.message, error.help))?;
        let promise = emitted.report().outputs[0].tolerance.clone().unwrap();
        let asked = self.within.map_or(Tolerance::DEFAULT, job::tolerance);
        if promise != "exact" && promise != asked.to_string() {
            return Err(format!("{job}\n    is held only to {promise}"));
        }
        claims::check(&emitted, &points::points(self.inputs, POINTS), |point| self.truth(point))
    }
}

/// The first case that calls each function.
pub fn case_for_each_function() -> impl Iterator<Item = (&'static str, Case)> {
    let cases = cases::all();
    Builtin::ALL.iter().map(move |builtin| {
        let case = cases.iter().find(|case| case.formula.starts_with(&format!("{}(", builtin.name())));
        (builtin.name(), case.unwrap_or_else(|| panic!("no case calls {}", builtin.name())).clone())
    })
}

macro_rules! on_targets {
    ($($target:ident)*) => {
        $(#[test]
        fn $target() {
            claims::assert_all(cases::all().iter().map(|case| case.check(&stringify!($target).replace('_', "-"), "")));
        })*

        #[test]
        fn every_target_has_a_test() {
            assert_eq!(Target::all().iter().map(|target| target.name.replace('-', "_")).collect::<Vec<_>>(), [$(stringify!($target)),*]);
        }
    };
}

on_targets!(mwscript mwse papyrus skse fallout4 unrealscript ut99 ut2004 ut3 udk skse_cpp);

/// Tries every case once. The targets take turns, and `offset` makes the turns differ from one option to the next.
fn check_in_turn(flags: &str, targets: &[&str], offset: usize) {
    let turns = targets.iter().cycle().skip(offset);
    claims::assert_all(cases::all().iter().zip(turns).map(|(case, target)| case.check(target, flags)));
}

#[test]
fn without_natives() {
    check_in_turn("--no-native", &["papyrus", "unrealscript", "udk"], 0);
}

#[test]
fn taylor() {
    check_in_turn("--method=taylor", &job::LANGUAGES, 0);
}

#[test]
fn minimax_in_the_script_form() {
    check_in_turn("--method=minimax --form=script", &job::LANGUAGES, 1);
}

#[test]
fn rational_in_the_snippet_form() {
    check_in_turn("--method=rational --form=snippet", &job::LANGUAGES, 2);
}

#[test]
fn reduction_by_loops() {
    check_in_turn("--reduction=loop --no-native", &job::LANGUAGES, 0);
}

#[test]
fn reduction_by_truncation_with_clamping() {
    check_in_turn("--reduction=truncate --no-native --clamp", &job::LANGUAGES, 1);
}

#[test]
fn mwse_with_each_option_in_turn() {
    let options = ["--form=script", "--reduction=loop", "--clamp", "--form=script --clamp --reduction=truncate"];
    claims::assert_all(cases::all().iter().zip(options.iter().cycle()).map(|(case, flags)| case.check("mwse", flags)));
}

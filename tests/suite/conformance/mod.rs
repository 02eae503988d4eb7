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

use crate::job::{self, Emitted, Job};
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

    fn passes_24_bits(&self, points: &[Vec<f64>]) -> bool {
        let is_large = |point: &Vec<f64>| point.iter().chain([&(self.exact)(point)]).any(|value| value.abs() > 2e7);
        self.inputs.contains(":int") && points.iter().any(is_large)
    }

    fn check(&self, target: &str, flags: &str) -> Result<(), String> {
        let job = self.job(target).with(flags);
        let (emitted, points) = (job.try_emit(), points::points(self.inputs, POINTS));
        // Where a step may be rounded to f32, no script can be exact past 24 bits. It must not say that it is.
        if Target::named(target).unwrap().has_doubles && self.passes_24_bits(&points) {
            let admits_it = |emitted: &Emitted| emitted.report().outputs[0].inputs_wrong.is_some_and(|count| count > 0);
            if emitted.as_ref().map_or_else(|error| error.message.contains("cannot be made exact"), admits_it) {
                return Ok(());
            }
        }
        let emitted = emitted.map_err(|error| format!("{job}\n    {}: {:?}", error.message, error.help))?;
        let promise = emitted.report().outputs[0].tolerance.clone().unwrap();
        let asked = self.within.map_or(Tolerance::DEFAULT, job::tolerance);
        if promise != "exact" && promise != asked.to_string() {
            return Err(format!("{job}\n    is held only to {promise}"));
        }
        if emitted.program.is_wide {
            crate::obscript::assert_machine_agrees(&emitted, &points);
        }
        claims::check(&emitted, &points, |point| self.truth(point))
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

/// A target that is a near kin of another gets every third case.
fn check_on(target: &str) {
    let is_whole = ["mwscript", "papyrus", "unrealscript", "udk", "oblivion", "nvse"].contains(&target);
    let has_turn = |index: usize| is_whole || (index + target.len() + job::turn()).is_multiple_of(3);
    let cases = cases::all().into_iter().enumerate().filter(|(index, _)| has_turn(*index));
    claims::assert_all(cases.map(|(_, case)| case.check(target, "")));
}

macro_rules! on_targets {
    ($($target:ident)*) => {
        $(#[test]
        fn $target() {
            check_on(&stringify!($target).replace('_', "-"));
        })*

        #[test]
        fn every_target_has_a_test() {
            assert_eq!(Target::all().iter().map(|target| target.name.replace('-', "_")).collect::<Vec<_>>(), [$(stringify!($target)),*]);
        }
    };
}

on_targets!(mwscript mwse papyrus skse fallout4 unrealscript ut99 ut2004 ut3 udk skse_cpp morrowind_plain oblivion obse fallout3 nvse f4se starfield);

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

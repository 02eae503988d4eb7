//! Compiles and measures the scripts that are compared.

use super::table::Kind;
use crate::driver::compile::{MOST_TERMS, Synthesised};
use crate::driver::entries;
use crate::driver::options::{Method, Options};
use crate::formula::Formula;
use crate::formula::elaborate::Source;
use crate::games::Costs;
use crate::program::{Expr, Native, Program, visit};
use crate::verify::{Coverage, Profile, Requirement, Verdict, Verifier, worst_of};

const SERIES: [(Method, Kind); 3] =
    [(Method::Taylor, Kind::Taylor), (Method::Minimax, Kind::Minimax), (Method::Rational, Kind::Rational)];
const FEWEST_TERMS: usize = 2;
/// A term gains if it brings the largest error below this share of what it was.
const GAIN: f64 = 0.9;
/// Rounding noise moves an RMS error too, so there only a clear fall counts.
const RMS_GAIN: f64 = 0.6;
/// A series ends after this many terms in a row that gain nothing.
const PATIENCE: usize = 2;

/// One script, measured.
pub struct Entrant {
    pub kind: Kind,
    pub terms: Option<usize>,
    pub script: Option<String>,
    pub flags: Option<Vec<String>>,
    pub verdict: Verdict,
    /// One for each output as it was written.
    pub scores: Vec<Score>,
}

pub struct Score {
    /// Infinite if the script stops.
    pub max: f64,
    pub rms: Option<f64>,
    pub worst_input: Vec<f64>,
    pub is_within_tolerance: bool,
    pub method: Coverage,
    pub bound: Option<f64>,
}

impl Score {
    fn gains_on(&self, earlier: &Self) -> bool {
        self.max < GAIN * earlier.max || self.rms.zip(earlier.rms).is_some_and(|(rms, before)| rms < RMS_GAIN * before)
    }
}

/// What every entrant shares.
pub struct Contest<'a> {
    pub formula: &'a Formula,
    pub source: &'a Source,
    pub verifier: &'a Verifier<'a>,
    pub even: Profile<'a>,
    /// What `auto` is held to. Every error is given in these terms.
    pub requirement: &'a Requirement,
}

impl Contest<'_> {
    pub fn automatic(&self, auto: &Synthesised) -> Entrant {
        self.searched(Kind::Auto, auto, &[])
    }

    /// The game's own functions where it has any, and what `auto` picks without them.
    pub fn with_and_without_natives(&self, options: &Options) -> Vec<Entrant> {
        let insisting = Options { method: Method::Native, ..options.clone() };
        let Some(native) = self.compile(&insisting).filter(|native| calls_game_function(&native.found.as_read)) else {
            return Vec::new();
        };
        let mut entrants = vec![self.searched(Kind::Native, &native, &["--method", "native"])];
        let expanding = Options { natives: false, ..options.clone() };
        entrants.extend(self.compile(&expanding).map(|plain| self.searched(Kind::NoNative, &plain, &["--no-native"])));
        entrants
    }

    /// Each method at each size, or those that `options` name.
    pub fn series(&self, options: &Options) -> Vec<Entrant> {
        let is_wanted = |(method, _): &(Method, Kind)| [Method::Auto, *method].contains(&options.method);
        let series = SERIES.into_iter().filter(is_wanted);
        series.flat_map(|(method, kind)| self.while_gaining(kind, &Options { method, ..options.clone() })).collect()
    }

    pub fn script(&self, name: &str, program: &Program) -> Entrant {
        Entrant { script: Some(name.to_owned()), ..self.measured(Kind::Script, program) }
    }

    /// Whether the number of terms makes any difference.
    pub fn has_approximations(&self, options: &Options) -> bool {
        let taylor = Options { method: Method::Taylor, ..options.clone() };
        self.textbook(&taylor, FEWEST_TERMS) != self.textbook(&taylor, FEWEST_TERMS + 2)
    }

    fn while_gaining(&self, kind: Kind, options: &Options) -> Vec<Entrant> {
        let has_tolerance = self.formula.outputs.iter().any(|output| output.within.is_some());
        let mut entrants: Vec<Entrant> = Vec::new();
        let mut fruitless = 0;
        for terms in options.terms.map_or(FEWEST_TERMS..=MOST_TERMS, |terms| terms..=terms) {
            let entrant = self.textbook(options, terms).map(|program| self.measured(kind, &program));
            let gains = |entrant: &Entrant| {
                let gains_at = |output: usize| {
                    entrants.iter().all(|earlier| entrant.scores[output].gains_on(&earlier.scores[output]))
                };
                (0..entrant.scores.len()).any(gains_at)
            };
            if let Some(entrant) = entrant.filter(gains) {
                let mut flags = Vec::from(["--method", kind.name(), "--terms", &terms.to_string()].map(str::to_owned));
                flags.extend(has_tolerance.then(|| "--textbook".to_owned()));
                entrants.push(Entrant { terms: Some(terms), flags: Some(flags), ..entrant });
                fruitless = 0;
            } else {
                fruitless += 1;
                if fruitless == PATIENCE {
                    break;
                }
            }
        }
        entrants
    }

    /// `None` if `emit` would refuse, as it does a script too long for its game.
    fn textbook(&self, options: &Options, terms: usize) -> Option<Program> {
        let options = Options { terms: Some(terms), textbook: true, ..options.clone() };
        self.compile(&options).filter(|function| function.misses.is_empty()).map(|function| function.found.as_read)
    }

    fn compile<'f>(&'f self, options: &'f Options) -> Option<Synthesised<'f>> {
        Synthesised::compile(self.verifier, self.source, options, None).ok()
    }

    fn searched(&self, kind: Kind, function: &Synthesised, flags: &[&str]) -> Entrant {
        let Synthesised { found, requirement, misses, .. } = function;
        let entrant = if requirement.criteria() == self.requirement.criteria() {
            self.scored(kind, &found.as_read, found.verdict.clone())
        } else {
            self.measured(kind, &found.as_read)
        };
        Entrant { flags: misses.is_empty().then(|| flags.iter().map(|&flag| flag.to_owned()).collect()), ..entrant }
    }

    fn measured(&self, kind: Kind, program: &Program) -> Entrant {
        self.scored(kind, program, self.verifier.verify(program, self.requirement))
    }

    fn scored(&self, kind: Kind, program: &Program, verdict: Verdict) -> Entrant {
        let (machine, reported) = (self.verifier.machine(program, Costs::UNIFORM), self.requirement.reported());
        let scores = self.formula.output_groups().into_iter().map(|group| {
            let worst = &verdict.figures[worst_of(&verdict.figures, group.clone())];
            let halt = verdict.trap.as_ref().filter(|(_, trap)| trap.halts());
            let (method, bound) = entries::method(self.requirement, &verdict, group.clone());
            Score {
                method,
                bound,
                max: if halt.is_some() { f64::INFINITY } else { worst.error },
                // Each endless run takes a long time.
                rms: if halt.is_some() { None } else { self.even.rms(&machine, &reported, group.clone()) },
                worst_input: halt.map_or(&worst.input, |(input, _)| input).clone(),
                is_within_tolerance: self.requirement.is_met(group, &verdict),
            }
        });
        Entrant { kind, terms: None, script: None, flags: None, scores: scores.collect(), verdict }
    }
}

/// Whether a program calls a native that we could have approximated.
fn calls_game_function(program: &Program) -> bool {
    fn calls(expr: &Expr) -> bool {
        use Native::*;
        matches!(
            expr,
            Expr::Native(
                Sin | Cos
                    | Tan
                    | Asin
                    | Acos
                    | Atan
                    | Atan2
                    | SinDegrees
                    | CosDegrees
                    | TanDegrees
                    | AsinDegrees
                    | AcosDegrees
                    | AtanDegrees
                    | Exp
                    | Ln
                    | Pow
                    | Rotate
                    | Unrotate
                    | Direction
                    | Rotation
                    | OrthoRotation
                    | QuatFromRotator,
                _
            )
        ) || visit::operands(expr).any(calls)
    }
    let mut is_called = false;
    visit::each_statement(&program.body, &mut |statement| is_called |= visit::head(statement).is_some_and(calls));
    is_called
}

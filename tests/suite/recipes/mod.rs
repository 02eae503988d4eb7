//! Every recipe, as `mathscribe recipes NAME` prints it, compiled once for each row of targets and run from the emitted text.

mod catalogue;
mod examples;
mod extremes;
mod facing;
mod manual;
mod numbers;
mod positions;
mod progress;
mod shots;
mod space;

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use mathscribe::formula::elaborate::{Source, SourceKind};
use mathscribe::formula::recipes;
use mathscribe::games::Target;
use mathscribe::languages::script;
use mathscribe::options::{Form, Options};
use mathscribe::program::{Native, Program, Type};
use mathscribe::report::Compiled;
use mathscribe::verify::machine::Machine;

use crate::job;
use crate::random_programs::Random;

/// The targets of a row take turns, from one source to the next. `TURN` shifts them.
const TARGETS: [&str; 3] = ["mwscript", "papyrus ut99 udk", "oblivion nvse mwse"];
const TRIALS: usize = 200;

struct Emitted {
    compiled: Compiled,
    globals: Vec<(String, Type)>,
    program: Program,
}

fn names() -> Vec<&'static str> {
    recipes::groups().iter().flat_map(|group| &group.recipes).map(|recipe| recipe.name).collect()
}

fn source(name: &str) -> Source {
    Source { text: recipes::source(name).unwrap(), kind: SourceKind::File }
}

/// Gives the messages if there is an error, a missed tolerance or a note.
fn compile(source: &Source, row: &str) -> Result<Emitted, String> {
    let target = row.split(' ').cycle().nth(source.text.len() + job::turn()).unwrap();
    let mut options = Options::new(Target::named(target).unwrap());
    options.form = Some(Form::Script);
    let compiled = mathscribe::compile(source, None, &options).map_err(|error| error.render(target, &source.text))?;
    // With no power function, `exp(y * ln(x))` rounds far more than one would.
    let has_power = options.target.spelling(Native::Pow).is_none()
        && ["Power", "IntRoot"].contains(&compiled.functions[0].name.as_str());
    // The prover does not know that a side is no longer than a root of ours.
    let has_own_root = options.target.spelling(Native::Sqrt).is_none() && compiled.functions[0].name == "ClosestOnLine";
    let excuses = [(has_power, "is within its tolerance, but"), (has_own_root, "no proof was found that `result`")];
    let notes =
        compiled.notes.iter().filter(|note| !excuses.iter().any(|(holds, text)| *holds && note.message.contains(text)));
    if let Some(message) = compiled.misses.iter().chain(notes).next() {
        return Err(message.render(target, &source.text));
    }
    let globals = job::globals(&compiled);
    let script = script::read(&compiled.text(), options.target, &globals);
    assert_eq!(script.faults, []);
    let (inputs, outputs) = job::variables(&compiled.functions[0]);
    let program = script.functions[0].bound(&inputs, &outputs).unwrap();
    Ok(Emitted { compiled, globals, program })
}

fn try_emitted(name: &str, target: &str) -> &'static Result<Emitted, String> {
    type ByTarget = [OnceLock<Result<Emitted, String>>; TARGETS.len()];
    static CACHE: LazyLock<BTreeMap<&str, ByTarget>> =
        LazyLock::new(|| names().into_iter().map(|name| (name, ByTarget::default())).collect());
    let index = TARGETS.iter().position(|known| *known == target).unwrap();
    CACHE[name][index].get_or_init(|| compile(&source(name), target))
}

fn emitted(name: &str, target: &str) -> &'static Emitted {
    try_emitted(name, target).as_ref().unwrap_or_else(|messages| panic!("{messages}"))
}

impl Emitted {
    /// A vector or a rotator is three numbers, both going in and coming out. Fails if the game would complain.
    #[track_caller]
    fn call(&self, inputs: &[f64]) -> Vec<f64> {
        let columns: Vec<&[f64]> = inputs.iter().map(std::slice::from_ref).collect();
        let run = Machine::new(&self.program).run(&columns, 1);
        let outputs = run.outputs.concat();
        let is_sound = run.traps.is_empty() && outputs.iter().all(|output| output.is_finite());
        assert!(is_sound, "{inputs:?} gives {outputs:?} and {:?} in\n{}", run.traps, self.compiled.files[0].text);
        outputs
    }
}

/// One try of a fact, on one target.
struct Trial {
    target: &'static str,
    random: Random,
}

impl Trial {
    #[track_caller]
    fn call(&self, name: &str, inputs: &[&[f64]]) -> Vec<f64> {
        emitted(name, self.target).call(&inputs.concat())
    }

    #[track_caller]
    fn holds(&self, name: &str, inputs: &[&[f64]]) -> bool {
        self.call(name, inputs) == [1.0]
    }

    fn number(&mut self, low: f64, high: f64) -> f64 {
        single(low + (high - low) * crate::conformance::points::fraction(&mut self.random))
    }

    fn vector(&mut self, reach: f64) -> [f64; 3] {
        [(); 3].map(|()| self.number(-reach, reach))
    }

    fn rotator(&mut self) -> [f64; 3] {
        self.vector(65536.0).map(f64::round)
    }

    #[track_caller]
    fn assert_near(&self, found: &[f64], expected: &[f64], allowed: f64) {
        assert!(is_near(found, expected, allowed), "{found:?} is not {expected:?} on {}", self.target);
    }
}

fn is_near(found: &[f64], expected: &[f64], allowed: f64) -> bool {
    found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= allowed)
}

fn single(value: f64) -> f64 {
    f64::from(value as f32)
}

fn on_every_target(mut fact: impl FnMut(&mut Trial)) {
    for target in TARGETS {
        let mut trial = Trial { target, random: Random(1999) };
        (0..TRIALS).for_each(|_| fact(&mut trial));
    }
}

#[test]
fn every_recipe_meets_its_tolerance_with_no_note_and_keeps_its_name() {
    let check = |(name, target)| match &try_emitted(name, target).as_ref()?.compiled.functions[0].symbol {
        // OBSE has a function of this name.
        symbol if symbol == name || symbol == "CalcSquareRoot" && target.contains("oblivion") => Ok(()),
        symbol => Err(format!("{name} becomes {symbol} on {target}")),
    };
    let pairs = names().into_iter().flat_map(|name| TARGETS.map(|target| (name, target)));
    crate::conformance::claims::assert_all(pairs.map(check));
}

//! Every recipe, as `mathscribe recipes NAME` prints it, compiled once for each target and run from the emitted text.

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
use mathscribe::program::{Program, Type};
use mathscribe::report::Compiled;
use mathscribe::verify::machine::Machine;

use crate::job;
use crate::random_programs::Random;

const TARGETS: [&str; 5] = ["mwscript", "mwse", "papyrus", "ut99", "udk"];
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
fn compile(source: &Source, target: &str) -> Result<Emitted, String> {
    let mut options = Options::new(Target::named(target).unwrap());
    options.form = Some(Form::Script);
    let compiled = mathscribe::compile(source, None, &options).map_err(|error| error.render(target, &source.text))?;
    // Morrowind has no power function, and `exp(y * ln(x))` rounds far more than one would.
    let has_power = target == "mwscript" && ["Power", "IntRoot"].contains(&compiled.functions[0].name.as_str());
    let notes =
        compiled.notes.iter().filter(|note| !(has_power && note.message.contains("is within its tolerance, but")));
    if let Some(message) = compiled.misses.iter().chain(notes).next() {
        return Err(message.render(target, &source.text));
    }
    let globals = job::globals(&compiled);
    let script = script::read(&compiled.files[0].text, options.target, &globals);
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
        symbol if symbol == name => Ok(()),
        symbol => Err(format!("{name} becomes {symbol} on {target}")),
    };
    let pairs = names().into_iter().flat_map(|name| TARGETS.map(|target| (name, target)));
    crate::conformance::claims::assert_all(pairs.map(check));
}

//! `examples/orbit.math`, against its geometry worked out here.

use mathscribe::formula::elaborate::{Source, SourceKind};
use mathscribe::games::Target;
use mathscribe::languages::script;
use mathscribe::options::Options;
use mathscribe::verify::machine::Machine;

use crate::job::LANGUAGES;
use crate::openmw::{self, Case};

const TOLERANCE: f64 = 0.25;

fn emit(target: &str) -> Case {
    let source = Source { text: include_str!("../../examples/orbit.math").to_owned(), kind: SourceKind::File };
    let compiled = mathscribe::compile(&source, None, &Options::new(Target::named(target).unwrap())).unwrap();
    assert_eq!((&compiled.misses, &compiled.notes), (&vec![], &vec![]));
    let function = &compiled.functions[0];
    let spread = |step: u32, stride: f64, low: f64, high: f64| {
        f64::from((low + (high - low) * (f64::from(step) * stride).fract()) as f32)
    };
    let row = |step| {
        let latest = if step % 2 == 0 { 120.0 } else { 10.0 };
        vec![spread(step, 0.7549, 0.0, latest), spread(step, 0.5698, 32.0, 512.0), spread(step, 0.4301, 10.0, 180.0)]
    };
    Case {
        text: compiled.files[0].text.clone(),
        inputs: function.inputs.iter().map(|input| input.variables[0].clone()).collect(),
        outputs: function.outputs.iter().map(|output| output.variables[0].clone()).collect(),
        rows: (0..1000).map(row).chain([vec![120.0, 512.0, 180.0]]).collect(),
        ..Case::default()
    }
}

fn assert_on_the_orbit(row: &[f64], position: [f64; 3]) {
    let (time, radius, speed) = (row[0], row[1], row[2]);
    let (sine, cosine) = (time * speed).to_radians().sin_cos();
    let exact = [radius * sine, radius * cosine, 96.0 + 24.0 * (-time / 4.0).exp() * (5.0 * time).sin()];
    for (got, exact) in position.into_iter().zip(exact) {
        assert!((got - exact).abs() <= TOLERANCE, "{position:?} at {row:?}, where {exact} is right");
    }
}

#[test]
fn every_language_holds_the_tolerance() {
    for target in LANGUAGES {
        let case = emit(target);
        let script = script::read(&case.text, Target::named(target).unwrap(), &[]);
        let machine = Machine::new(&script.functions[0].bound(&case.inputs, &case.outputs).unwrap());
        for row in &case.rows {
            let run = machine.run(&[&row[0..1], &row[1..2], &row[2..3]], 1);
            assert_on_the_orbit(row, [0, 1, 2].map(|axis| run.outputs[axis][0]));
        }
    }
}

#[test]
#[ignore = "needs OpenMW"]
fn openmw_holds_the_tolerance() {
    let cases = [emit("mwscript")];
    for (row, bits) in cases[0].rows.iter().zip(openmw::run(&cases).remove(0)) {
        let bits = bits.unwrap();
        assert_on_the_orbit(row, [0, 1, 2].map(|axis| f64::from(f32::from_bits(bits[axis]))));
    }
}

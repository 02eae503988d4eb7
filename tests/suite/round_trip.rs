//! Preparing and printing a program must keep its values, and the text must obey the game's rules.

use mathscribe::base::graph::Comparison;
use mathscribe::games::{LanguageId, Target};
use mathscribe::languages::emit::{self, Header, Rendered, Unit};
use mathscribe::languages::script;
use mathscribe::options::{Form, Options};
use mathscribe::program::{Expr, Operator, Program, Statement, Type};
use mathscribe::verify::machine::{Machine, Run};

use crate::random_programs::{self, Random, arithmetic, compare};

const POINTS: usize = 96;

pub fn targets() -> impl Iterator<Item = &'static Target> {
    ["mwscript", "papyrus", "udk"].into_iter().map(|name| Target::named(name).unwrap())
}

fn run(program: &Program, inputs: &[Vec<f64>]) -> Run {
    let run = Machine::new(program).run(&inputs.iter().map(Vec::as_slice).collect::<Vec<_>>(), POINTS);
    assert_eq!(run.traps, []);
    run
}

/// The program that the game would see for one of the functions.
pub fn read_back(rendered: &Rendered, index: usize, target: &Target) -> Program {
    let placed = &rendered.functions[index];
    let text = &rendered.files.iter().find(|file| file.name == placed.file).unwrap().text;
    let ty = |name: &str| match name {
        "float" => Type::Float,
        "long" => Type::Int,
        _ => Type::Short,
    };
    let globals: Vec<_> = rendered.globals.iter().map(|global| (global.name.clone(), ty(&global.ty))).collect();
    let script = script::read(text, target, &globals);
    assert_eq!(script.faults, [], "\n{text}");
    assert!(text.is_ascii());
    let function = &script.functions[if target.language == LanguageId::MwScript { 0 } else { index }];
    function.bound(&placed.inputs, &placed.outputs).unwrap_or_else(|error| panic!("{error:?}\n{text}"))
}

/// Returns the text, and the operations on the dearest path before and after.
pub fn round_trip(program: &Program, target: &'static Target, form: Form) -> (String, u32, u32) {
    let inputs = Random(7).inputs(program, POINTS);
    let prepared = emit::legalise_as(program.clone(), target, Some(form)).unwrap();
    let (expected, counted) = (run(program, &inputs), run(&prepared, &inputs));

    let mut options = Options::new(target);
    options.form = Some(form);
    options.name = Some("Maths".into());
    let rendered = emit::render(
        &[Unit { name: "F".into(), program: prepared, header: Header::default(), instrument: Default::default() }],
        &options,
    )
    .unwrap();
    let text = rendered.files[0].text.clone();
    let actual = run(&read_back(&rendered, 0, target), &inputs);

    let bits = |run: &Run| -> Vec<u64> {
        let value = |value: f64| match target.language {
            LanguageId::MwScript => value + 0.0,
            _ => f64::from(value as f32) + 0.0,
        };
        run.outputs.iter().flatten().map(|&output| value(output).to_bits()).collect()
    };
    assert!(bits(&counted) == bits(&expected), "preparing changed a value\n{text}\n{program:?}");
    assert!(bits(&actual) == bits(&expected), "printing changed a value\n{text}");
    let returns_array = target.language == LanguageId::Papyrus && program.outputs.len() > 1;
    let returning = if returns_array { actual.operations[0] - counted.operations[0] } else { 0 };
    assert!(returning as usize <= program.outputs.len() + 1, "{text}");
    assert!(
        actual.operations.iter().zip(&counted.operations).all(|(read, counted)| *read == counted + returning),
        "{text}"
    );
    let most = |run: &Run| *run.operations.iter().max().unwrap();
    (text, most(&expected), most(&counted))
}

#[test]
fn random_programs_keep_their_values() {
    for target in targets() {
        for seed in 0..600 {
            let form = if seed % 2 == 0 { Form::Script } else { Form::Snippet };
            round_trip(
                &random_programs::program(seed, target, 1 + seed as usize % 3, 2 + seed as usize % 25),
                target,
                form,
            );
        }
    }
}

/// The other two languages force operations on a program: a test for each flag, or a cast for each truncation.
#[test]
fn a_slice_gives_its_output_as_the_whole_program_does() {
    let mut saved = 0;
    for (seed, target) in (0..300).zip(Vec::from_iter(targets()).into_iter().cycle()) {
        let program = emit::legalise(random_programs::program(seed, target, 1, 14), target).unwrap();
        let inputs = Random(seed).inputs(&program, POINTS);
        let whole = run(&program, &inputs);
        for (column, expected) in whole.outputs.iter().enumerate() {
            let (slice, column) = program.slice(column);
            let part = run(&slice, &inputs);
            assert_eq!(&part.outputs[column], expected, "seed {seed}");
            saved += whole.operations[0] - part.operations[0];
        }
    }
    assert!(saved > 300, "{saved}");
}

#[test]
fn tidying_adds_no_operations() {
    let target = Target::named("udk").unwrap();
    for seed in 1000..1600 {
        let program = random_programs::program(seed, target, 1, 2 + seed as usize % 25);
        let (text, before, after) = round_trip(&program, target, Form::Script);
        assert!(after <= before, "{before} became {after}\n{text}");
    }
}

#[test]
fn long_programs_keep_their_values() {
    for target in targets() {
        let sums = if target.language == LanguageId::MwScript { 40 } else { 400 };
        for seed in 0..4 {
            round_trip(&random_programs::program(seed, target, sums, 8), target, Form::Script);
        }
    }
}

#[test]
fn a_program_too_long_for_morrowind_is_refused() {
    let target = Target::named("mwscript").unwrap();
    let program = random_programs::program(1, target, 1000, 8);
    let (inputs, prepared) = (Random(7).inputs(&program, POINTS), emit::legalise(program.clone(), target).unwrap());
    assert_eq!(run(&prepared, &inputs).outputs, run(&program, &inputs).outputs);
    let unit = Unit { name: "F".into(), program: prepared, header: Header::default(), instrument: Default::default() };
    let error = emit::render(&[unit], &Options::new(target)).unwrap_err();
    assert!(error.message.ends_with("characters, and Morrowind allows 30000"), "{error:?}");
}

/// `levels` tests on the input, each inside an arm of the one before, with `padding` more statements in each arm.
fn ladder(levels: usize, nests_in_else: bool, padding: usize) -> Program {
    let mut program = Program::default();
    let [a, result] = ["a", "result"].map(|name| program.declare(Some(name.into()), Type::Float));
    (program.inputs, program.outputs) = (vec![a], vec![result]);
    let (mut block, mut value) = (Vec::new(), a);
    for level in 0..levels {
        for _ in 0..padding {
            let [third, sum] = [0; 2].map(|_| program.declare(None, Type::Float));
            block.push(Statement::Set(third, arithmetic(Operator::Divide, Expr::Var(value), Expr::Float(-3.0))));
            block.push(Statement::Set(sum, arithmetic(Operator::Subtract, Expr::Var(third), Expr::Var(value))));
            value = sum;
        }
        let (flag, join) = (program.declare(None, Type::Bool), program.declare(None, Type::Float));
        let edge = Expr::Float(7.0 - 14.0 * level as f32 / levels as f32);
        block.push(Statement::Set(join, Expr::Var(value)));
        let other = vec![Statement::Set(join, Expr::Float(level as f32))];
        let (comparison, then, otherwise) =
            if nests_in_else { (Comparison::Less, other, block) } else { (Comparison::Greater, block, other) };
        block = vec![
            Statement::Set(flag, compare(comparison, Expr::Var(a), edge)),
            Statement::If(Expr::Var(flag), then, otherwise),
        ];
        value = join;
    }
    block.push(Statement::Set(result, Expr::Var(value)));
    Program { body: block, ..program }
}

#[test]
fn deep_and_long_blocks_are_taken_apart() {
    for target in targets() {
        for (levels, padding) in [(9, 0), (25, 0), (70, 0), (30, 2), (2, 140)] {
            for nests_in_else in [false, true] {
                round_trip(&ladder(levels, nests_in_else, padding), target, Form::Snippet);
            }
        }
    }
}

#[test]
fn extreme_literals_survive() {
    let floats = [f32::MAX, -f32::MAX, f32::MIN_POSITIVE, 16_777_216.0, 3e9, -1e-6]
        .map(|value| (Type::Float, Expr::Float(value)));
    for (ty, literal) in floats.into_iter().chain([i32::MIN, i32::MAX].map(|value| (Type::Int, Expr::Int(value)))) {
        let mut program = Program::default();
        let [a, result] = ["a", "result"].map(|name| program.declare(Some(name.into()), ty));
        (program.inputs, program.outputs) = (vec![a], vec![result]);
        program.body = vec![Statement::Set(result, arithmetic(Operator::Add, literal, Expr::Var(a)))];
        targets().for_each(|target| _ = round_trip(&program, target, Form::Snippet));
    }
}

//! A program that uses every item that the release documented, by the path that it had then.

use mathscribe::diagnostic::{Diagnostic, Severity, Span, closest};
use mathscribe::options::{Form, Method, Options, Reduction};
use mathscribe::report::{
    Choice, Compiled, Coverage, ErrorKind, File, FunctionReport, Global, InputReport, OutputReport,
};
use mathscribe::splice::{Host, Spliced};
use mathscribe::{Source, SourceKind, Target, Templates, Tolerance, compile, is_generated, plugin, splice};

const WAVE: &str = "fn Wave(angle in 0..360) within 0.01 = sind(angle)";

fn morrowind() -> Options {
    Options::new(Target::named("mwscript").unwrap())
}

#[test]
fn every_option_and_every_field_of_a_report() -> Result<(), Box<dyn std::error::Error>> {
    let mut options = morrowind();
    (options.form, options.method, options.reduction) = (Some(Form::Script), Method::Auto, Reduction::Auto);
    (options.name, options.file_stem, options.prefix) = (Some(String::from("Wave")), None, Some(String::from("my")));
    (options.terms, options.exhaustive, options.function) = (None::<usize>, None, Some(String::from("Wave")));
    (options.textbook, options.natives, options.clamp) = (false, true, true);
    (options.debug, options.self_test, options.templates) = (false, false, Templates::default());
    let _: &'static Target = options.clone().target;
    let _ = [Method::Native, Method::Taylor, Method::Minimax, Method::Rational];
    let _ = (Form::Snippet, Reduction::Loop, Reduction::Truncate);

    let kind = SourceKind::Expression { inputs: vec![String::from("a=0..90")], name: Some(String::from("Wave")) };
    let compiled: Compiled = compile(&Source { text: String::from("sind(a)"), kind }, Some("1e-3".parse()?), &options)?;
    compiled.require_tolerances()?;
    let _: (&String, &Vec<Diagnostic>, &Vec<Diagnostic>) = (&compiled.target, &compiled.notes, &compiled.misses);
    assert_eq!((compiled.programs.len(), compiled.text().is_empty()), (1, false));
    let (File { name, text, .. }, Global { name: global, ty, .. }) = (&compiled.files[0], &compiled.globals[0]);
    let _: [&String; 4] = [name, text, global, ty];
    assert!(is_generated(text) && !is_generated("begin Mine\r\nend\r\n"));

    let FunctionReport { name, symbol, file, operations, inputs, outputs, choices, .. } = &compiled.functions[0];
    let _: ([&String; 3], &u32) = ([name, symbol, file], operations);
    let (InputReport { name, variables, range, range_assumed, .. }, Choice { call, how, .. }) =
        (&inputs[0], &choices[0]);
    let _: ([&String; 4], &Vec<String>, &bool) = ([name, range, call, how], variables, range_assumed);
    let output: OutputReport = outputs[0].clone();
    let _: (String, Vec<String>, f64, String) =
        (output.name, output.variables, output.max_error, output.worst_input_text);
    let _: (Vec<f64>, Tolerance, Option<String>) = (output.worst_point, output.held_to, output.tolerance);
    let _: (bool, u64, u64) = (output.within_tolerance, output.inputs_tried, output.inputs_in_doubt);
    let _: serde_json::Map<String, serde_json::Value> = output.worst_input;
    let _: [Coverage; 3] = [output.method, Coverage::Sampled, Coverage::Exhaustive];
    assert!(![ErrorKind::Relative, ErrorKind::Mixed].contains(&output.error_kind));
    assert_eq!(output.error_kind, ErrorKind::Absolute);
    serde_json::to_string(&compiled)?;
    Ok(())
}

#[test]
fn plugins_regions_and_templates() -> Result<(), Diagnostic> {
    let mut options = morrowind();
    splice::supports(options.target)?;
    let snippet = compile(&Source::file(WAVE), None, &options)?;
    let host = Host::new(b"begin Mine\r\n; mathscribe:begin Wave\r\n; mathscribe:end Wave\r\nend\r\n")?;
    let Spliced { bytes, notes, .. } = splice::splice(&host, &[&snippet])?;
    let _: (&Vec<u8>, Vec<Diagnostic>) = (&bytes, notes);
    assert!(bytes.len() > host.text().len());

    plugin::supports(options.target)?;
    let built_in: &[(&str, &str)] = Templates::built_in();
    options.templates = Templates::with_overrides(built_in.iter().map(|&(name, text)| (name.into(), text.into())))?;
    options.form = Some(Form::Script);
    let script = compile(&Source { text: WAVE.into(), kind: SourceKind::File }, None, &options)?;
    let bytes: Vec<u8> = plugin::assemble(&[&script])?;
    assert!(plugin::is_generated(&bytes));
    Ok(())
}

#[test]
fn targets_and_tolerances() {
    let all: &'static [Target] = Target::all();
    let target = all.iter().find(|target| target.aliases.contains(&"skyrim")).unwrap();
    let _: (&str, &str, Option<&str>) = (target.games, target.log, target.stopwatch);
    let _: [bool; 3] = [target.has_short, target.divides_integers, target.has_choice_operator];
    let _: [bool; 2] = [target.has_vectors, target.calls_stand_alone];
    assert_eq!(target.name, Target::SKYRIM.name);

    let tolerance = Tolerance { absolute: 0.5, relative: 0.25 }.scaled(2.0);
    assert_eq!((tolerance.allowed(4.0), tolerance.to_string()), (2.0, String::from("50% or 1")));
    assert_eq!(Tolerance::EXACT.allowed(1.0), Tolerance::NEGLIGIBLE);
    assert_ne!(Tolerance::DEFAULT, Tolerance::ROTATOR);
}

#[test]
fn diagnostics() {
    let span = Span { start: 0, end: 1 }.to(Span { start: 1, end: 2 });
    assert_eq!((span.of("abc\nd"), span.first_line("abc\nd")), ("ab", "abc"));
    let error = Diagnostic::error("wrong").at(span).help("mend it").in_argument("x=0..1");
    assert!(error.render("file", "abc").contains("mend it") && error.to_string().contains("wrong"));
    let Diagnostic { severity, message, span, help, argument } = error.clone();
    assert_eq!(Diagnostic { severity, message, span, help, argument }, error);
    assert_eq!(Diagnostic::note("so"), Diagnostic::new(Severity::Note, "so"));
    match severity {
        Severity::Error => {}
        Severity::Warning | Severity::Note => panic!("it was made as an error"),
    }
    assert_eq!(closest("sine", ["sin", "exp"]), Some("sin"));
}

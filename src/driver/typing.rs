//! Advice on what people type: the formula that was meant, and warnings about a legal one that is probably not.

use crate::base::diagnostic::{Diagnostic, Span};
use crate::base::graph::NodeId;
use crate::formula::elaborate::{self, Files, Source, SourceKind};
use crate::formula::syntax::{self, retyping, slips};
use crate::formula::{Builtin, Formula, Input, Op};
use crate::games::Target;
use crate::languages;
use crate::program::Native;

/// Replaces an error's advice with the formula as it should be typed, if that is then accepted.
pub fn with_retyped(error: Diagnostic, source: &Source, target: &Target, files: Option<&dyn Files>) -> Diagnostic {
    let word = error.span.map_or("", |span| span.of(&source.text)).to_ascii_lowercase();
    let called = word.rsplit('.').next().unwrap_or_default();
    if error.argument.is_none() && called.contains("rand") && !error.message.starts_with("unknown name") {
        let game = languages::of(target).facts().random;
        let help = format!(
            "a formula gives one answer for its inputs, so make the random number an input, such as `roll` in 0..1\nin your script, set that to `{game}`; for other ends, write `lerp(low, high, roll)`"
        );
        return Diagnostic { help: vec![help], ..error };
    }
    let habits = retyping::Habits {
        is_bare: matches!(source.kind, SourceKind::Expression { .. }),
        has_degrees: target.spelling(Native::SinDegrees) == Some("Math.sin"),
        is_function: &is_function,
        translation: &elaborate::translation,
    };
    let Some(text) = retyping::retyped(&source.text, &habits).filter(|_| error.argument.is_none()) else {
        return error;
    };
    let changed = text.lines().zip(source.text.lines()).filter(|(new, old)| new != old);
    let lines = Vec::from_iter(changed.map(|(line, _)| format!("write `{}`", tidy(line))));
    let mut advice = vec![lines.join("\n")];
    match elaborate::formulas_with(&Source { text, kind: source.kind.clone() }, None, files) {
        Ok(_) => {}
        // What is wrong now is in `--in`, or is a type that `--in` gives.
        Err(next) if next.argument.is_some() || next.message.contains("`int`") => {
            advice.push(format!("then: {}", [vec![next.message], next.help].concat().join("; ")));
        }
        Err(_) => return error,
    }
    Diagnostic { help: advice, ..error }
}

fn tidy(line: &str) -> String {
    Vec::from_iter(line.split_whitespace()).join(" ").replace("( ", "(").replace(" )", ")")
}

fn is_function(name: &str) -> bool {
    elaborate::function_names().any(|known| known.eq_ignore_ascii_case(name))
}

/// In the order of the text. None of them changes what is emitted.
pub fn slips(source: &Source, formulas: &[Formula]) -> Vec<Diagnostic> {
    let mut slips = slips::in_text(&source.text);
    for formula in formulas {
        let is_bare = matches!(source.kind, SourceKind::Expression { .. });
        slips.extend(formula.inputs.iter().filter(|_| is_bare).filter_map(|input| unintended_input(input, formula)));
        slips.extend(formula.graph.ids().filter_map(|node| degrees(formula, node, &source.text)));
    }
    let is_signed = |name: &str| {
        formulas.iter().flat_map(|formula| &formula.inputs).any(|input| input.name == name && input.low < 0.0)
    };
    for call in slips::calls_of(&source.text, "Power") {
        if call.arguments[0].contains('-')
            || call.arguments[0].split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(is_signed)
        {
            let note = Diagnostic::note("`Power` is a recipe, which gives 0 for a negative base").at(call.span);
            slips.push(note.help(format!("for a plain power, write `{}`", call.as_power())));
        }
    }
    slips.sort_by_key(|slip| slip.span.map(|span| span.start));
    slips.dedup();
    slips
}

fn unintended_input(input: &Input, formula: &Formula) -> Option<Diagnostic> {
    let note = Diagnostic::note(format!("`{}` is taken for an input", input.name)).at(input.span);
    if input.name == "E" && !input.declared {
        return Some(note.help("for the base of the natural logarithm, write `e`"));
    }
    let is_variable = |name: &str| {
        let is_input = formula.inputs.iter().any(|other| other.name == name);
        ["x", "y", "theta", "angle"].contains(&name.to_ascii_lowercase().as_str()) || is_input && name != "t"
    };
    let splits = (2..input.name.len()).rev().map(|at| input.name.split_at(at));
    let (function, argument) = { splits }.find(|(function, argument)| {
        is_function(function)
            && !["min", "max", "abs"].contains(&function.to_ascii_lowercase().as_str())
            && is_variable(argument)
    })?;
    // Whoever gives `sinAngle` a range has the sine already.
    (!input.declared || input.name == input.name.to_ascii_lowercase())
        .then(|| note.help(format!("to call the function, write `{function}({argument})`")))
}

/// A sine of an input whose range ends on eighths of a turn in degrees.
fn degrees(formula: &Formula, node: NodeId, text: &str) -> Option<Diagnostic> {
    let call = &formula.graph[node];
    let Op::Call(function @ (Builtin::Sin | Builtin::Cos | Builtin::Tan)) = call.op else { return None };
    let name = function.name();
    let written = call.span.of(text).get(..name.len()).filter(|written| written.eq_ignore_ascii_case(name));
    let input = written.and(angle_in(formula, call.args[0], 4))?;
    let is_round = |end: f64| end % 45.0 == 0.0 || [89.0, 179.0, 359.0].contains(&end.abs());
    (input.declared
        && is_round(input.low)
        && is_round(input.high)
        && (45.0..=720.0).contains(&input.high.max(-input.low)))
    .then(|| {
        let message = format!("`{name}` takes radians, but the range of `{}` looks like degrees", input.name);
        let arguments = syntax::plain_text(Span { start: call.span.start + name.len(), ..call.span }.of(text));
        Diagnostic::note(message).at(call.span).help(format!("for degrees, write `{name}d{arguments}`"))
    })
}

/// The input that a value is, but for sums and small whole factors.
fn angle_in(formula: &Formula, node: NodeId, depth: u32) -> Option<&Input> {
    let node = &formula.graph[node];
    let inner = |&arg: &NodeId| angle_in(formula, arg, depth.checked_sub(1)?);
    let is_small = |arg: &NodeId| matches!(&formula.graph[*arg].op, Op::Literal(factor) if [2.0, 3.0, 4.0].contains(&factor.value()));
    match node.op {
        Op::Input(index) => Some(&formula.inputs[index]),
        Op::Add | Op::Subtract | Op::Negate => node.args.iter().find_map(inner),
        Op::Multiply | Op::Divide if node.args.iter().any(is_small) => node.args.iter().find_map(inner),
        _ => None,
    }
}

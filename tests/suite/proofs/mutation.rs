//! Small changes to the text of an emitted script.

use std::ops::Range;

use super::judge::case::Case;
use super::judge::command::Answer;
use super::judge::random::Random;
use super::judge::search::Search;

pub struct Mutant {
    pub text: String,
    /// Where the change shows, if a search would not find that.
    pub known: Vec<Vec<f64>>,
}

/// Makes a few mutants of a correct script.
pub type Mutation = fn(&Case, &Answer, &mut Random) -> Vec<Mutant>;

/// From a change in the last digit to one that anybody would see.
pub fn nudged_coefficients(_: &Case, emitted: &Answer, random: &mut Random) -> Vec<Mutant> {
    let (text, literals) = (emitted.script(), literals(emitted.script(), |line| !is_test(line)));
    Vec::from([3e-7, 2e-5, 4e-4, 1e-2].map(|share| {
        let span = literals[random.below(literals.len())].clone();
        let value: f64 = text[span.clone()].parse().unwrap();
        replaced(text, span, &literal(value * (1.0 + random.pick(&[-share, share]))))
    }))
}

pub fn changed_comparisons(case: &Case, emitted: &Answer, random: &mut Random) -> Vec<Mutant> {
    let text = emitted.script();
    let (mut flipped, mut moved) = (Vec::new(), Vec::new());
    for (start, line) in lines(text).filter(|(_, line)| is_test(line)) {
        for (from, to) in [(" < ", " > "), (" > ", " < "), (" <= ", " >= "), (" >= ", " <= "), (" == ", " != ")] {
            flipped.extend(line.find(from).map(|at| replaced(text, start + at..start + at + from.len(), to)));
        }
    }
    for span in literals(text, is_test) {
        let old: f64 = text[span.clone()].parse().unwrap();
        let new = old + old.max(1.0) * random.pick(&[1e-6, 1e-3, 3e-2]);
        // If it is an input that is tested, the change shows between the two.
        let known = [0.5, -0.5].map(|half| vec![half * (old + new); case.axes().len()]).into();
        moved.push(Mutant { known, ..replaced(text, span, &literal(new)) });
    }
    some_of(flipped, 1, random).into_iter().chain(some_of(moved, 2, random)).collect()
}

/// An MWScript `if` that always goes one way, which takes out a guard or a branch.
pub fn removed_guards(_: &Case, emitted: &Answer, random: &mut Random) -> Vec<Mutant> {
    let text = emitted.script();
    let conditions = lines(text).filter(|(_, line)| is_test(line));
    let spans = conditions.map(|(start, line)| start + line.find('(').unwrap()..start + line.rfind(')').unwrap());
    let fixed = spans.flat_map(|span| ["( 1 < 0 ", "( 0 < 1 "].map(|test| replaced(text, span.clone(), test)));
    some_of(fixed.collect(), 4, random)
}

/// An MWScript branch that spoils the result, or divides by zero, in a box as small as one float.
pub fn slivers(case: &Case, emitted: &Answer, random: &mut Random) -> Vec<Mutant> {
    let (search, axes) = (Search::new(case, emitted), case.axes());
    let result = emitted.output()["variables"][0].as_str().unwrap();
    let inputs = emitted.function()["inputs"].as_array().unwrap();
    let reported = case.inputs.iter().map(|input| inputs.iter().find(|it| it["name"] == input.name).unwrap());
    let variables = Vec::from_iter(reported.flat_map(|input| input["variables"].as_array().unwrap()));
    let sliver = |(share, stops): (f64, bool)| {
        let points = (0..1000).map(|_| Vec::from_iter(axes.iter().map(|axis| axis.any(random))));
        let point = points.into_iter().find(|point| search.is_judged(point)).unwrap();
        let mut text = emitted.script().replace('\r', "");
        for ((axis, variable), &value) in axes.iter().zip(&variables).zip(&point) {
            let (variable, end) = (variable.as_str().unwrap(), value + share * (axis.high - axis.low));
            text += &format!("if ( {variable} >= {} )\nif ( {variable} <= {} )\n", literal(value), literal(end));
        }
        text += &if stops {
            format!("set {result} to {result} + 0.0 / ( {result} - {result} )\n")
        } else {
            format!("set {result} to {result} + {}\n", literal(2.5 * search.allowed(case.exact().value(&point))))
        };
        Mutant { text: text + &"endif\n".repeat(2 * axes.len()), known: vec![point] }
    };
    [(0.0, false), (1e-5, false), (0.0, true)].map(sliver).into()
}

fn some_of(mut mutants: Vec<Mutant>, count: usize, random: &mut Random) -> Vec<Mutant> {
    (0..count.min(mutants.len())).map(|_| mutants.swap_remove(random.below(mutants.len()))).collect()
}

fn replaced(text: &str, span: Range<usize>, with: &str) -> Mutant {
    Mutant { text: [&text[..span.start], with, &text[span.end..]].concat(), known: Vec::new() }
}

fn literal(value: f64) -> String {
    let digits = (value as f32).to_string();
    if digits.contains('.') { digits } else { digits + ".0" }
}

fn is_test(line: &str) -> bool {
    let line = line.trim_start().to_lowercase();
    ["if ", "elseif ", "else if "].iter().any(|start| line.starts_with(start))
}

/// The lines that are not comments, each with its offset.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let placed =
        text.split_inclusive('\n').scan(0, |end, line| Some((std::mem::replace(end, *end + line.len()), line)));
    placed.filter(|(_, line)| !line.trim_start().starts_with([';', '/']))
}

/// The float literals of the wanted lines, without their signs.
fn literals(text: &str, is_wanted: fn(&str) -> bool) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for (mut start, line) in lines(text).filter(|(_, line)| is_wanted(line)) {
        for word in line.split(|c: char| !c.is_ascii_alphanumeric() && c != '.') {
            if word.contains('.') && word.parse::<f64>().is_ok() {
                spans.push(start..start + word.len());
            }
            start += word.len() + 1;
        }
    }
    spans
}

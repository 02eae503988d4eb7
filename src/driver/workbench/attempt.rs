//! The script's results at one input, beside the exact ones.

use serde::Serialize;

use super::Workbench;
use crate::base::decimal::number;
use crate::base::float::to_f32;
use crate::base::graph::Scalar;
use crate::driver::{figures, wording};
use crate::formula::{Input, OutOfRange, Output};
use crate::verify::Profile;
use crate::verify::reference::values_at;

/// A float is padded with zeros to this many digits, so that 0.5 is not taken for a rounded figure.
const FEWEST_DIGITS: usize = 6;
/// One more than most floats of a game need.
const EXACT_DIGITS: usize = 9;
const NONE: &str = "none";

#[derive(Debug, Serialize)]
pub struct Attempt {
    /// For each number of the outputs: its name, the script's value, the exact one, and their difference.
    pub rows: Vec<[String; 4]>,
    /// Whole sentences, with code between backticks.
    pub notes: Vec<String>,
    /// For each input, whether nothing is promised for its value.
    pub strays: Vec<bool>,
}

impl Workbench<'_> {
    pub fn attempt(&self, point: &[f64]) -> Attempt {
        let (formula, run, inside) = (self.measured.formula, self.run(point), self.in_range(point));
        let inputs = || formula.inputs.iter().zip(point.iter().copied());
        let mut notes = Vec::from_iter(inputs().filter_map(|(input, value)| range_note(input, value)));
        let trap = run.traps.first().map(|&(_, trap)| trap);
        notes.extend(
            trap.map(|trap| {
                format!("Here the script {trap}{}.", if trap.halts() { ", and gives no result" } else { "" })
            }),
        );

        let profile = inside.clone().map(|inside| Profile::at(&self.verifier.sampler, [inside]).sharpened());
        let exact = |output: usize| Some(profile.as_ref()?.exact(output)[0]).filter(|value| value.is_finite());
        if let Some(inside) = inside.filter(|_| (0..formula.outputs.len()).any(|output| exact(output).is_none())) {
            let unmet = formula.condition.as_ref().filter(|own| values_at(formula, &inside)[own.node.index()] == 0.0);
            notes.push(unmet.map_or("The formula has no value here.".to_owned(), |condition| {
                format!("These values do not meet `where {}`, so nothing is promised for them.", condition.text)
            }));
        }
        let row = |(index, output): (usize, &Output)| {
            let got = Some(run.outputs[index][0]).filter(|_| trap.is_none_or(|trap| !trap.halts()));
            // One orientation has many sets of angles.
            let has_difference = output.ty != Scalar::Bool && !output.is_rotator();
            let difference = got.zip(exact(index)).filter(|_| has_difference).map(|(got, exact)| got - exact);
            [
                figures::component_name(&output.name, output.component),
                got.map_or(NONE.to_owned(), |got| script_value(got, output.ty)),
                exact(index).map_or(NONE.to_owned(), |exact| exact_value(exact, output)),
                difference.map_or_else(String::new, |difference| {
                    format!("{}{}", if difference < 0.0 { "-" } else { "" }, wording::figure(difference.abs()))
                }),
            ]
        };
        let strays = inputs().map(|(input, value)| !input.contains(input.brought_in(value)));
        Attempt { rows: formula.outputs.iter().enumerate().map(row).collect(), notes, strays: strays.collect() }
    }
}

fn range_note(input: &Input, value: f64) -> Option<String> {
    let outcome = match input.out_of_range {
        _ if input.contains(value) => return None,
        OutOfRange::Unspecified => "The script then gives what is shown, and nothing is promised for that".to_owned(),
        _ => format!("It counts as {}", figures::value(input.brought_in(value), input.ty)),
    };
    let (name, range) =
        (figures::component_name(&input.name, input.component), figures::range(std::slice::from_ref(input)));
    Some(format!("`{name}` is outside its range, {range}. {outcome}."))
}

fn script_value(value: f64, ty: Scalar) -> String {
    let text = figures::value(value, ty);
    if ty == Scalar::Float && (value as f32).is_finite() { padded(&text) } else { text }
}

fn exact_value(value: f64, output: &Output) -> String {
    // A value that a script can hold reads as the script's does.
    if output.is_exact() || value == to_f32(value) {
        return script_value(value, if value.fract() == 0.0 || output.is_exact() { output.ty } else { Scalar::Float });
    }
    padded(&number(format!("{value:.*e}", EXACT_DIGITS - 1).parse().unwrap_or(value) + 0.0))
}

fn padded(number: &str) -> String {
    let (digits, exponent) = number.split_at(number.find('e').unwrap_or(number.len()));
    let significant = digits.trim_start_matches(['-', '0', '.']).replace('.', "").len().max(1);
    let zeros = "0".repeat(FEWEST_DIGITS.saturating_sub(significant));
    format!("{digits}{}{zeros}{exponent}", if digits.contains('.') || zeros.is_empty() { "" } else { "." })
}

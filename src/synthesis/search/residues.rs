//! Corrects an `int` that is a little out at too many inputs for a test each, from a table with several to a row.

use crate::base::graph::Scalar;
use crate::base::interval::Interval;
use crate::formula::Formula;
use crate::program::Program;
use crate::synthesis::Settings;
use crate::synthesis::builder::{Builder, Value};
use crate::synthesis::functions::{Quotient, Remainder, whole_remainder};
use crate::verify::{Worst, WrongResults};

/// The program with what each result lacks added to it, if only `int`s are wrong.
pub fn added(formula: &Formula, program: &Program, wrong: &[WrongResults], settings: Settings) -> Option<Program> {
    let code = Builder::resuming(settings.abilities(), program.clone());
    let position = position(&code, formula, program, settings.clamp);
    for (output, wrong) in wrong.iter().enumerate().filter(|(_, wrong)| wrong.count > 0) {
        (formula.outputs[output].ty == Scalar::Int).then_some(())?;
        let residue = looked_up(&residues(formula, wrong.all()?), position)?;
        let ints = Interval::around_zero(i32::MAX.into());
        let result = code.existing(program.outputs[output], ints);
        code.assign(program.outputs[output], result.plus_within(residue, ints));
    }
    Some(code.finish())
}

/// Numbers the combinations of inputs from 0, with the last input changing fastest.
fn position<'b>(code: &'b Builder, formula: &Formula, program: &Program, clamp: bool) -> Value<'b> {
    formula.inputs.iter().zip(&program.inputs).fold(code.int(0.0), |position, (input, &variable)| {
        let range = Interval::new(input.low, input.high);
        let value = match code.existing(variable, range) {
            truth if input.ty == Scalar::Bool => truth.choose(|| code.int(1.0), || code.int(0.0)),
            value if clamp => value.assume(Interval::ANY).clamped_to(range),
            value => value,
        };
        position * code.int(input.high - input.low + 1.0) + (value - code.int(input.low))
    })
}

/// What the result lacks, at each position.
fn residues(formula: &Formula, wrong: &[Worst]) -> Vec<f64> {
    let counts = Vec::from_iter(formula.inputs.iter().map(|input| (input.high - input.low) as usize + 1));
    let mut residues = vec![0.0; counts.iter().product()];
    for miss in wrong {
        let places = miss.input.iter().zip(&formula.inputs).map(|(value, input)| (value - input.low) as usize);
        residues[places.zip(&counts).fold(0, |position, (place, count)| position * count + place)] =
            miss.exact - miss.got;
    }
    residues
}

/// Each row is one integer, whose digits are the residues less the lowest.
fn looked_up<'b>(residues: &[f64], position: Value<'b>) -> Option<Value<'b>> {
    let code = position.code;
    let (low, high) = residues.iter().fold((0.0, 0.0), |(low, high), &x| (x.min(low), x.max(high)));
    let base: f64 = high - low + 1.0;
    let digits = i32::MAX.checked_ilog(base as i32).filter(|&digits| digits > 1)?;
    let packed = |row: &[f64]| row.iter().rev().fold(0.0, |word, residue| word * base + (residue - low));
    let words = Vec::from_iter(residues.chunks(digits as usize).map(packed));
    let weights = Vec::from_iter((0..digits).map(|place| f64::from((base as i32).pow(place))));
    let (digits, modulo) = (code.int(digits.into()), Remainder { keeps_sign: false });
    let word = table(&words, Quotient::Floor.write(position, digits));
    let weight = table(&weights, whole_remainder(position, digits, modulo));
    Some(whole_remainder(Quotient::Floor.write(word, weight), code.int(base), modulo) + code.int(low))
}

fn table<'b>(values: &[f64], index: Value<'b>) -> Value<'b> {
    let starts = Vec::from_iter((0..values.len()).filter(|&row| row == 0 || values[row] != values[row - 1]));
    let breakpoints = Vec::from_iter(starts[1..].iter().map(|&row| row as f64));
    index.select(&breakpoints, &|run, index| vec![index.code.int(values[starts[run]])])[0]
}

//! Runs the script for a formula on every combination of some values, beside the exact results.

use serde::Serialize;
use serde_json::{Map, Value};

use super::{inputs, json};
use crate::base::diagnostic::{Diagnostic, did_you_mean};
use crate::base::float::to_f32;
use crate::base::graph::Scalar;
use crate::driver::figures;
use crate::formula::{Formula, Input};
use crate::program::{Program, Type};
use crate::verify::machine::Machine;
use crate::verify::{Profile, Verifier};

pub const MOST_ROWS: usize = 10_000;

/// A value for each name: one number, or the fields of a vector or a rotator.
pub type Assignments = Vec<(String, Vec<f64>)>;

#[derive(Clone, Debug, Serialize)]
pub struct SweepRow {
    pub inputs: Map<String, Value>,
    /// Null where the script stops.
    pub outputs: Map<String, Value>,
    /// Null outside the ranges and the `where`, and where the formula is undefined. A script with no formula has none.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub exact: Map<String, Value>,
    pub operations: u32,
}

/// The last name changes fastest.
pub fn combinations(choices: &[(String, Vec<Vec<f64>>)]) -> Result<Vec<Assignments>, Diagnostic> {
    choices.iter().try_fold(vec![Assignments::new()], |rows, (name, values)| {
        if rows.len() * values.len() > MOST_ROWS {
            let error = Diagnostic::error(format!("these sweeps have more than the limit of {MOST_ROWS} rows"));
            return Err(error.help("take longer steps"));
        }
        let extended = |row: &Assignments, value: &Vec<f64>| [&row[..], &[(name.clone(), value.clone())]].concat();
        Ok(rows.iter().flat_map(|row| values.iter().map(|value| extended(row, value))).collect())
    })
}

/// What a script is given for a number that was typed for an input, if the input can hold it.
pub(in crate::driver) fn as_given(name: &str, number: f64, ty: Scalar) -> Result<f64, Diagnostic> {
    inputs::check_value(name, number, Type::from(ty))?;
    Ok(if ty == Scalar::Float { to_f32(number) } else { number })
}

/// The numbers that the formula's inputs take, in order.
pub fn point(formula: &Formula, values: &Assignments) -> Result<Vec<f64>, Diagnostic> {
    let groups = Vec::from_iter(formula.input_groups().into_iter().map(|group| &formula.inputs[group]));
    let names = Vec::from_iter(groups.iter().map(|group| group[0].name.as_str()));
    let advice = match names[..] {
        [] => "it has no inputs".to_owned(),
        _ => format!("give NAME=VALUE or NAME=LO..HI:STEP for each of its inputs: {}", names.join(", ")),
    };
    if let Some((name, _)) = values.iter().find(|(name, _)| !names.contains(&name.as_str())) {
        let error = Diagnostic::error(format!("`{}` has no input named `{name}`", formula.name));
        return Err(error.help(did_you_mean(name, names).unwrap_or(advice)));
    }
    let mut point = Vec::new();
    for group in groups {
        let Input { name, ty, .. } = &group[0];
        let problem = match Vec::from_iter(values.iter().filter(|value| value.0 == *name))[..] {
            [] => "has no value".to_owned(),
            [(_, numbers)] if numbers.len() == group.len() => {
                for &number in numbers {
                    point.push(as_given(name, number, *ty)?);
                }
                continue;
            }
            [_] if group.len() == 1 => "takes one number".to_owned(),
            [_] => format!("takes three numbers, as in {name}=1,2,3"),
            _ => "is given twice".to_owned(),
        };
        return Err(Diagnostic::error(format!("`{name}` {problem}")).help(advice));
    }
    Ok(point)
}

/// `program` is the formula's script, as it was read back.
pub fn rows(formula: &Formula, program: &Program, points: &[Vec<f64>]) -> Result<Vec<SweepRow>, Diagnostic> {
    let columns =
        Vec::from_iter((0..formula.inputs.len()).map(|input| Vec::from_iter(points.iter().map(|point| point[input]))));
    let run = Machine::new(program).run(&Vec::from_iter(columns.iter().map(Vec::as_slice)), points.len());
    let verifier = Verifier::new(formula, None)?;
    let brought_in =
        |point: &Vec<f64>| Vec::from_iter(formula.inputs.iter().zip(point).map(|(own, &x)| own.brought_in(x)));
    let inside = Vec::from_iter(points.iter().map(brought_in));
    let profile = Profile::at(&verifier.sampler, inside.clone()).sharpened();
    let exact = Vec::from_iter((0..formula.outputs.len()).map(|output| profile.exact(output)));
    let by_output = |number: &dyn Fn(usize) -> Value| {
        Map::from_iter(formula.output_groups().into_iter().map(|group| {
            let value = if group.len() == 1 { number(group.start) } else { group.clone().map(number).collect() };
            (formula.outputs[group.start].name.clone(), value)
        }))
    };
    let row = |(index, point): (usize, &Vec<f64>)| {
        let is_in_range = formula.inputs.iter().zip(&inside[index]).all(|(input, &x)| input.contains(x));
        let has_stopped = run.traps.iter().any(|&(at, trap)| at == index && trap.halts());
        let as_script = |output: usize, value: f64| json(value, Type::from(formula.outputs[output].ty));
        let exactly = |output: usize| match exact[output][index] {
            value if !is_in_range || !value.is_finite() => Value::Null,
            value if formula.outputs[output].is_exact() => as_script(output, value),
            value => Value::from(value + 0.0),
        };
        SweepRow {
            inputs: figures::input_object(formula, point),
            outputs: by_output(&|output| {
                if has_stopped { Value::Null } else { as_script(output, run.outputs[output][index]) }
            }),
            exact: by_output(&exactly),
            operations: run.operations[index],
        }
    };
    Ok(points.iter().enumerate().map(row).collect())
}

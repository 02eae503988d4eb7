//! Keeps the last compile, so that a plot or a slider needs no other.

use std::cell::RefCell;

use mathscribe::driver::plot::Measured;
use mathscribe::driver::workbench::{Sketch, Workbench};
use mathscribe::formula::Formula;
use mathscribe::program::Program;
use mathscribe::report::{Compiled, FunctionReport};
use serde::Deserialize;

use crate::remark::{Field, Remark};
use crate::{figures, reply};

thread_local! {
    static SESSION: RefCell<Session> = RefCell::default();
}

#[derive(Default)]
struct Session {
    target: String,
    functions: Vec<Function>,
    /// For the function that was last tried, which has this index.
    bench: Option<(usize, OwnedBench)>,
    /// The last that was sent, and what it shows. Moving along it changes only its marker.
    sketch: Option<(Trial, Sketch)>,
}

#[derive(Clone)]
struct Function {
    formula: Formula,
    program: Program,
    report: FunctionReport,
}

self_cell::self_cell!(
    struct OwnedBench {
        owner: Function,
        #[covariant]
        dependent: Workbench,
    }
);

/// Indices of a function, one of its outputs and one of its inputs, and what is in each input's field.
#[derive(Clone, Deserialize, PartialEq)]
pub struct Trial {
    function: usize,
    output: usize,
    along: Option<usize>,
    values: Vec<Option<f64>>,
}

impl Function {
    fn measured(&self) -> Measured<'_> {
        Measured { formula: &self.formula, program: &self.program, report: &self.report }
    }
}

pub fn start(formulas: Vec<Formula>, compiled: Compiled) {
    let parts = formulas.into_iter().zip(compiled.programs).zip(compiled.functions);
    let functions = parts.map(|((formula, program), report)| Function { formula, program, report }).collect();
    SESSION.set(Session { target: compiled.target, functions, ..Session::default() });
}

pub fn plot(function: usize) {
    SESSION.with_borrow(|session| {
        figures::send_plot(session.functions[function].measured(), &format!("on {}", session.target));
    });
}

/// Replies with the attempt or a refusal, a sketch if it has changed, and the marker.
pub fn try_values(trial: &Trial) {
    SESSION.with_borrow_mut(|Session { functions, bench, sketch, .. }| {
        let function = &functions[trial.function];
        bench.take_if(|(index, _)| *index != trial.function);
        let (_, bench) = bench.get_or_insert_with(|| {
            let bench = OwnedBench::try_new(function.clone(), |function| Workbench::new(function.measured()));
            (trial.function, bench.expect("what was measured can be tried"))
        });
        let bench = bench.borrow_dependent();
        let point = bench.point(&trial.values);
        match &point {
            Ok(point) => reply("attempt", bench.attempt(point)),
            Err(error) => reply("refusal", Remark::on_field(error, Field::Formula)),
        }

        let Some(along) = trial.along else { return };
        let mut shown = trial.clone();
        shown.values[along] = None;
        sketch.take_if(|(last, _)| *last != shown);
        let (_, sketch) = sketch.get_or_insert_with(|| {
            let held =
                shown.values.iter().zip(&function.formula.inputs).map(|(value, input)| value.unwrap_or(input.low));
            let sketch = bench.sketch(trial.output, along, &Vec::from_iter(held));
            reply("sketch", &sketch);
            (shown, sketch)
        });
        reply("marker", point.ok().and_then(|point| bench.marker(sketch, &point)));
    });
}

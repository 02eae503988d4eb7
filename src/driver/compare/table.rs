//! The comparison for one output. The field names are the JSON keys.

use serde::Serialize;

use super::entrants::Entrant;
use crate::driver::figures;
use crate::driver::report::{Coverage, ErrorKind};
use crate::formula::{Formula, Tolerance};
use crate::verify::Requirement;

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Ranking {
    pub function: String,
    pub output: String,
    /// The terms of every error in the table.
    pub error_kind: ErrorKind,
    /// As a user would write it.
    pub tolerance: Option<String>,
    pub rows: Vec<Row>,
    /// The function's name or, if it has several outputs, the function's and the output's.
    #[serde(skip)]
    pub title: String,
    #[serde(skip)]
    pub held_to: Tolerance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    Auto,
    Native,
    /// What `auto` picks without the game's functions.
    NoNative,
    Taylor,
    Minimax,
    Rational,
    Script,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Native => "native",
            Self::NoNative => "no-native",
            Self::Auto => "auto",
            Self::Taylor => "taylor",
            Self::Minimax => "minimax",
            Self::Rational => "rational",
            Self::Script => "script",
        }
    }
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// `taylor 3`, or a script's name.
    pub name: String,
    pub kind: Kind,
    pub terms: Option<usize>,
    /// What to add to `emit`. `None` for a script, and for a row that `emit` would refuse.
    pub flags: Option<Vec<String>>,
    pub operations: u32,
    /// `f64::MAX` stands for infinity, here and in `rms_error`.
    pub max_error: f64,
    pub rms_error: Option<f64>,
    /// `None` when there is no error at all.
    pub correct_digits: Option<f64>,
    pub worst_input: serde_json::Map<String, serde_json::Value>,
    #[serde(skip)]
    pub worst_input_text: String,
    pub method: Coverage,
    /// What no error exceeds, where the method is `proved`.
    pub error_bound: Option<f64>,
    pub within_tolerance: bool,
    /// No other row is as good in both operations and largest error, and better in one.
    pub unbeaten: bool,
    /// What goes wrong at run time, and where.
    pub fault: Option<String>,
}

impl Ranking {
    /// `output` counts the outputs as they were written.
    pub(super) fn new(formula: &Formula, requirement: &Requirement, entrants: &[Entrant], output: usize) -> Self {
        let mut rows: Vec<Row> = Vec::new();
        for row in entrants.iter().map(|entrant| Row::new(formula, entrant, output)) {
            if row.terms.is_none() || !rows.iter().any(|earlier| row.repeats(earlier)) {
                rows.push(row);
            }
        }
        for index in 0..rows.len() {
            rows[index].unbeaten = rows[index].is_usable() && !rows.iter().any(|other| other.beats(&rows[index]));
        }
        let groups = formula.output_groups();
        let first = groups[output].start;
        let (function, name) = (formula.name.clone(), formula.outputs[first].name.clone());
        let criterion = requirement.reported()[first];
        Self {
            title: figures::title(formula, &name),
            function,
            output: name,
            error_kind: criterion.error_kind(),
            tolerance: figures::requirement(&requirement.outputs[first], &formula.outputs[first]),
            held_to: criterion.tolerance,
            rows,
        }
    }
}

impl Row {
    fn new(formula: &Formula, entrant: &Entrant, output: usize) -> Self {
        let Entrant { kind, terms, script, flags, verdict, scores } = entrant;
        let score = &scores[output];
        let method = terms.map_or(kind.name().to_owned(), |terms| format!("{} {terms}", kind.name()));
        Self {
            name: script.clone().unwrap_or(method),
            kind: *kind,
            terms: *terms,
            flags: flags.clone(),
            operations: verdict.operations,
            max_error: score.max.min(f64::MAX),
            rms_error: score.rms.map(|rms| rms.min(f64::MAX)),
            correct_digits: (score.max > 0.0).then(|| (-10.0 * pxfm::f_log10(score.max.min(1.0))).floor() / 10.0 + 0.0),
            worst_input: figures::input_object(formula, &score.worst_input),
            worst_input_text: figures::assignments(formula, &score.worst_input),
            method: score.method,
            error_bound: score.bound,
            within_tolerance: score.is_within_tolerance,
            unbeaten: false,
            fault: verdict.trap.as_ref().map(|(input, trap)| format!("{trap}{}", figures::place(formula, input))),
        }
    }

    /// Whether it has a finite result everywhere.
    pub fn is_usable(&self) -> bool {
        self.max_error < f64::MAX
    }

    /// As happens to an output that the terms do not touch.
    fn repeats(&self, earlier: &Self) -> bool {
        (self.max_error, self.rms_error) == (earlier.max_error, earlier.rms_error)
            && (self.kind == earlier.kind || self.max_error == 0.0 || earlier.terms.is_none())
    }

    fn beats(&self, other: &Self) -> bool {
        let (own, others) = ((self.operations, self.max_error), (other.operations, other.max_error));
        own.0 <= others.0 && own.1 <= others.1 && own != others
    }
}

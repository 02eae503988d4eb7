//! Makes a script of few whole inputs right at every one: by correcting it where it is wrong, or by a table.

use super::{Found, Search, residues};
use crate::base::graph::{Comparison, Scalar};
use crate::formula::Formula;
use crate::formula::jumps::{has_seam, is_step};
use crate::program::{Expr, Program, Statement, Type, visit};
use crate::synthesis::Method;
use crate::verify::{Coverage, Verdict};

/// Where the inputs are not few, this many corrections are still worth their six or so comparisons.
const MOST_OPTIONAL_CORRECTIONS: u64 = 32;
/// More than this are hardly shorter than a table.
const MOST_CORRECTIONS: u64 = 1024;
/// This many fit Morrowind's 900 lines beside the rest of a script.
const MOST_COMFORTABLE_CORRECTIONS: u64 = 100;
/// A longer table is over a thousand lines to save a few operations, so it is only a last resort.
const LONGEST_WELCOME_TABLE: usize = 300;
/// Up to this many tests for equality in a row take no longer than halving does.
const LONGEST_CHAIN: usize = 3;

/// An input, and the value of each output that is to be set there.
type TableRow = (Vec<f64>, Vec<(usize, f64)>);

impl Search<'_> {
    /// The cheapest script that is right at every input, or `found` if it is or none can be.
    pub(super) fn corrected(&self, found: Found) -> Found {
        let has_few = self.verifier.sampler.has_few_inputs();
        let is_tried = found.verdict.coverage == Coverage::Exhaustive;
        if !self.may_correct() || !has_few && !is_tried || found.verdict.passes() && found.verdict.wrong_count() == 0 {
            return found;
        }
        // The nearest miss may only have been screened.
        let verdict =
            if is_tried { found.verdict.clone() } else { self.verifier.judge(&found.as_read, &self.criteria) };
        let patched = (verdict.wrong_count() <= if has_few { MOST_CORRECTIONS } else { MOST_OPTIONAL_CORRECTIONS })
            .then(|| self.with_corrections(&found, &verdict))
            .flatten();
        let table = has_few.then(|| self.as_table(&found, patched.is_none())).flatten();
        let cheapest = patched.into_iter().chain(table).min_by_key(|exact| exact.verdict.operations);
        cheapest.or_else(|| has_few.then(|| self.with_residues(&found, &verdict))?).unwrap_or(found)
    }

    /// What a script with this verdict would cost once corrected, after how many wrong results would be left.
    pub(super) fn prospects(&self, verdict: &Verdict) -> (u64, u32) {
        let wrong = if verdict.coverage == Coverage::Exhaustive { verdict.wrong_count() } else { 0 };
        let has_few = self.verifier.sampler.has_few_inputs();
        let most = if has_few { MOST_COMFORTABLE_CORRECTIONS } else { MOST_OPTIONAL_CORRECTIONS };
        (if wrong > most { wrong } else { 0 }, verdict.operations + wrong.checked_ilog2().map_or(0, |depth| depth + 2))
    }

    /// Whoever names a number of terms wants to see just those.
    fn may_correct(&self) -> bool {
        let Formula { graph, inputs, outputs, .. } = self.verifier.formula;
        let has_jumps = graph.ids().any(|id| is_step(&graph[id].op) || has_seam(&graph[id].op));
        let has_structs = self.settings.target.has_vectors
            && (inputs.iter().any(|input| input.component.is_some())
                || outputs.iter().any(|output| output.component.is_some()));
        has_jumps && !has_structs && !outputs.iter().any(|output| output.is_rotator()) && self.settings.terms.is_none()
    }

    fn with_corrections(&self, found: &Found, verdict: &Verdict) -> Option<Found> {
        let mut lowered = found.lowered.clone();
        for (output, wrong) in verdict.wrong.iter().enumerate() {
            let entries = wrong.all()?.iter().map(|miss| (miss.input.clone(), vec![(output, miss.exact)]));
            let tests = TestTree { formula: self.verifier.formula, program: &found.lowered };
            lowered.body.extend(tests.corrections(&sorted(entries.collect()), 0));
        }
        self.set_right(found, verdict, lowered)
    }

    fn with_residues(&self, found: &Found, verdict: &Verdict) -> Option<Found> {
        self.set_right(
            found,
            verdict,
            residues::added(self.verifier.formula, &found.lowered, &verdict.wrong, self.settings)?,
        )
    }

    fn set_right(&self, found: &Found, verdict: &Verdict, lowered: Program) -> Option<Found> {
        let mut choices = found.choices.clone();
        choices.push((
            found.form.as_ref().unwrap_or(self.verifier.formula).span,
            format!("set right at {} of its inputs", verdict.wrong_count()),
        ));
        self.if_exact(Found { lowered, choices, ..found.clone() })
    }

    fn as_table(&self, found: &Found, is_last_resort: bool) -> Option<Found> {
        // Where the formula is undefined, any finite value will do.
        let finite = |(output, value): (usize, f64)| (output, if (value as f32).is_finite() { value } else { 0.0 });
        let entries = self.verifier.sampler.exact_values().into_iter();
        let entries = entries.map(|(input, exact)| (input, exact.into_iter().enumerate().map(finite).collect()));
        let tests = TestTree { formula: self.verifier.formula, program: &found.lowered };
        let body = tests.table(&sorted(entries.collect()), 0);
        let mut rows = 1;
        visit::each_statement(&body, &mut |statement| rows += usize::from(matches!(statement, Statement::If(..))));
        let is_welcome = rows <= LONGEST_WELCOME_TABLE && self.settings.method == Method::Auto;
        (is_welcome || is_last_resort).then_some(())?;
        let choices = vec![(self.verifier.formula.span, format!("a table of {rows} rows"))];
        self.if_exact(Found {
            lowered: Program { body, ..found.lowered.clone() },
            choices,
            form: None,
            ..found.clone()
        })
    }

    /// Finishes a script whose `lowered` form has changed, unless it is too long for its game.
    fn if_exact(&self, changed: Found) -> Option<Found> {
        let found = self.changed(&changed, changed.lowered.clone())?;
        (found.verdict.passes() && found.verdict.wrong_count() == 0).then_some(found)
    }
}

fn sorted(mut entries: Vec<TableRow>) -> Vec<TableRow> {
    entries.sort_by(|a, b| a.0.partial_cmp(&b.0).expect("inputs are numbers"));
    entries
}

/// Writes balanced trees of tests, on one input after another. Entries are in order, and agree before `axis`.
struct TestTree<'a> {
    formula: &'a Formula,
    program: &'a Program,
}

impl TestTree<'_> {
    /// Sets outputs at the entries, and leaves them alone elsewhere.
    fn corrections(&self, entries: &[TableRow], axis: usize) -> Vec<Statement> {
        if entries.is_empty() || axis == self.formula.inputs.len() {
            return entries.iter().flat_map(|entry| self.assignments(entry)).collect();
        }
        let slices: Vec<&[TableRow]> = entries.chunk_by(|a, b| a.0[axis] == b.0[axis]).collect();
        if slices.len() > LONGEST_CHAIN {
            return self.halved(entries, axis, slices[slices.len() / 2], Self::corrections);
        }
        let (first, later) = entries.split_at(slices[0].len());
        let test = self.is_at(axis, first[0].0[axis]);
        vec![Statement::If(test, self.corrections(first, axis + 1), self.corrections(later, axis))]
    }

    /// Sets every output, with one row for each run of equal results.
    fn table(&self, entries: &[TableRow], axis: usize) -> Vec<Statement> {
        if entries.iter().all(|entry| entry.1 == entries[0].1) {
            return self.assignments(&entries[0]).collect();
        }
        let mut runs: Vec<&[TableRow]> = entries.chunk_by(|a, b| a.0[axis] == b.0[axis]).collect();
        let are_alike = |a: &TableRow, b: &TableRow| a.0[axis + 1..] == b.0[axis + 1..] && a.1 == b.1;
        runs.dedup_by(|a, b| a.len() == b.len() && a.iter().zip(*b).all(|(a, b)| are_alike(a, b)));
        match runs[..] {
            [only] => self.table(only, axis + 1),
            _ => self.halved(entries, axis, runs[runs.len() / 2], Self::table),
        }
    }

    /// Branches between the entries before `middle` and the rest.
    fn halved(
        &self,
        entries: &[TableRow],
        axis: usize,
        middle: &[TableRow],
        write: fn(&Self, &[TableRow], usize) -> Vec<Statement>,
    ) -> Vec<Statement> {
        let limit = middle[0].0[axis];
        let (below, above) = entries.split_at(entries.partition_point(|entry| entry.0[axis] < limit));
        vec![Statement::If(
            self.test(axis, Comparison::Less, limit),
            write(self, below, axis),
            write(self, above, axis),
        )]
    }

    /// An end of the range stands for all that is beyond it, as `--clamp` needs.
    fn is_at(&self, axis: usize, value: f64) -> Expr {
        match (value == self.formula.inputs[axis].low, value == self.formula.inputs[axis].high) {
            (true, true) => Expr::Bool(true),
            (true, false) => self.test(axis, Comparison::Less, value + 1.0),
            (false, true) => self.test(axis, Comparison::GreaterOrEqual, value),
            (false, false) => self.test(axis, Comparison::Equal, value),
        }
    }

    fn test(&self, axis: usize, comparison: Comparison, limit: f64) -> Expr {
        let input = Expr::Var(self.program.inputs[axis]);
        match self.formula.inputs[axis].ty {
            Scalar::Bool if comparison.holds(1.0, limit) => input,
            Scalar::Bool => Expr::Not(input.into()),
            _ => Expr::Compare(comparison, input.into(), Expr::Int(limit as i32).into()),
        }
    }

    fn assignments(&self, entry: &TableRow) -> impl Iterator<Item = Statement> {
        entry.1.iter().map(|&(output, value)| {
            let variable = self.program.outputs[output];
            let literal = match self.program.variables[variable.0].ty {
                Type::Float => Expr::Float(value as f32 + 0.0),
                Type::Bool => Expr::Bool(value != 0.0),
                _ => Expr::Int(value as i32),
            };
            Statement::Set(variable, literal)
        })
    }
}

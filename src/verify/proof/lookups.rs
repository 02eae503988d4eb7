//! A table on one cell: a cubic of its argument, and a bound on what that leaves out.

use std::sync::Arc;

use super::deviation::Deviation;
use super::enclosure::{Enclosure, EnclosureArithmetic};
use super::evaluate::{Evaluator, Halt};
use super::forms::Forms;
use super::terms::{Primitive, Terms};
use crate::base::graph::NodeId;
use crate::base::interval::Interval;
use crate::base::table::Table;

/// This many rows take as long as one term does.
const ROWS_IN_A_TERM: usize = 4;

impl Terms {
    pub fn lookup(&mut self, table: &Arc<Table>, x: NodeId) -> NodeId {
        if !self.tables.contains(table) {
            self.tables.push(table.clone());
        }
        let index = self.tables.iter().position(|known| known == table).expect("it is there now");
        self.make(Primitive::Lookup(index), &[x])
    }
}

impl<F: Forms> Evaluator<'_, F> {
    pub(super) fn lookup(&mut self, table: &Table, x: NodeId) -> Result<Enclosure<F::Form>, Halt> {
        let span = self.tighten(x)?;
        let (x, range) = (self.value(x).clone(), table.range(span));
        self.side_work += table.knots_in(span).len() / ROWS_IN_A_TERM;
        if range.width() == 0.0 || span.width() == 0.0 || !span.magnitude().is_finite() {
            return Ok(self.forms.opaque(range));
        }
        let (cubic, gap) = table.as_cubic(span);
        let constant = |forms: &F, value: f64| forms.opaque(Interval::point(value));
        let distance = self.forms.sum(&x, -1.0, &constant(&self.forms, cubic.origin));
        let mut sum = constant(&self.forms, cubic.coefficients[cubic.degree()]);
        for &coefficient in cubic.coefficients[..cubic.degree()].iter().rev() {
            let product = self.forms.product(&sum, &distance, sum.range * distance.range);
            sum = self.forms.sum(&product, 1.0, &constant(&self.forms, coefficient));
        }
        Ok(self.forms.settled(range, sum.form, Deviation::absolute(gap).then(sum.error)))
    }
}

//! The root of an equation on one cell. Newton's method on forms gives an estimate, which may be any function at all.
//! The residual there, over the least slope nearby, then bounds its distance from the root.

use std::sync::Arc;

use super::deviation::Deviation;
use super::enclosure::{Enclosure, EnclosureArithmetic};
use super::evaluate::{Evaluator, Halt, Subcase};
use super::exact;
use super::forms::Forms;
use super::terms::{Primitive, Terms};
use crate::base::elementary::Elementary;
use crate::base::graph::NodeId;
use crate::base::interval::Interval;
use crate::formula::{Equation, OVERSHOOT};
use crate::verify::reference::Reference;

/// Each doubles the degree that is right, and a Taylor model has at most 6.
const NEWTON_STEPS: usize = 2;
/// Enclosing a root by halving takes about as long as this many evaluations of its terms.
const WORK_OF_HALVING: usize = 8;

#[derive(Clone)]
pub struct EquationTerms {
    pub equation: Arc<Equation>,
    terms: Terms,
    /// The residual, and its slope if it has one.
    outputs: Vec<NodeId>,
}

impl Terms {
    pub fn root(&mut self, equation: &Arc<Equation>, parameters: &[NodeId]) -> NodeId {
        let known = self.equations.iter().position(|known| known.equation == *equation);
        let index = known.unwrap_or_else(|| {
            let mut terms = Self::new(true);
            terms.has_real_inputs = true;
            let outputs = exact::translate(&mut terms, &Reference::new(&equation.formula), false).outputs;
            self.equations.push(EquationTerms { equation: equation.clone(), terms, outputs });
            self.equations.len() - 1
        });
        self.make(Primitive::Root(index), parameters)
    }
}

impl<F: Forms> Evaluator<'_, F> {
    pub(super) fn root(&mut self, own: &EquationTerms, parameters: &[NodeId]) -> Result<Enclosure<F::Form>, Halt> {
        // Without a direction nothing shows that the root which is found is the only one.
        own.equation.direction.ok_or(Halt::Unbounded)?;
        let parameters = Vec::from_iter(parameters.iter().map(|&parameter| self.value(parameter).clone()));
        let ranges = Vec::from_iter(parameters.iter().map(|parameter| parameter.range));
        if let Some(root) = self.by_newton(own, &parameters, &ranges) {
            return Ok(root);
        }
        self.side_work += WORK_OF_HALVING * own.terms.graph.len();
        Ok(self.forms.opaque(own.equation.roots(&ranges)))
    }

    fn by_newton(
        &mut self,
        own: &EquationTerms,
        parameters: &[Enclosure<F::Form>],
        ranges: &[Interval],
    ) -> Option<Enclosure<F::Form>> {
        let equation = &own.equation;
        let middles = Vec::from_iter(ranges.iter().map(|range| range.middle()));
        let start = equation.root(&middles);
        let mut x = self.forms.opaque(Interval::point(Some(start).filter(|start| !start.is_nan())?));
        for _ in 0..NEWTON_STEPS {
            let residual = self.part_of(own, 0, &x, parameters)?;
            let slope = self.part_of(own, 1, &x, parameters)?;
            let (inverse, _) =
                self.forms.apply(Elementary::Reciprocal, (&slope.form, self.forms.range(&slope.form)))?;
            let sides = [&residual.form, &inverse].map(|form| (form, self.forms.range(form)));
            let (step, _) = self.forms.multiply(sides[0], sides[1], sides[0].1 * sides[1].1);
            let (form, _) = self.forms.combine(&x.form, 1.0, &step, -1.0);
            let range = Some(self.forms.range(&form)).filter(|range| range.magnitude().is_finite())?;
            x = Enclosure { range, form, error: Deviation::NONE };
        }
        let residual = Interval::point(self.part_of(own, 0, &x, parameters)?.range.magnitude());
        let distance = |near: Interval| {
            let slopes = Some(equation.enclosures(near, ranges)[1]).filter(|slopes| slopes.magnitude().is_finite())?;
            Some((residual / Interval::point(slopes.mignitude)).high).filter(|distance| *distance >= 0.0)
        };
        let reach = Some(2.0 * distance(x.range)?).filter(|reach| *reach < equation.range.width())?;
        let near = x.range + Interval::around_zero(reach);
        let mut distance = distance(near).filter(|distance| *distance <= reach)?;
        if !equation.range.covers(near) {
            // The equation must go on past its range, and a root that is just past it counts as the end.
            [near.low, near.high].iter().all(|&end| equation.residual(end, &middles).is_finite()).then_some(())?;
            distance = (distance + OVERSHOOT * equation.range.width()).next_up();
        }
        let near = Some(near.meet(equation.range)).filter(|near| !near.is_empty())?;
        (distance <= x.range.width().max(1e-12 * start.abs()))
            .then(|| self.forms.settled(near, x.form, Deviation::absolute(distance)))
    }

    /// One of the equation's outputs at `x`. `None` if it needs a fork, or may have no value.
    fn part_of(
        &mut self,
        own: &EquationTerms,
        output: usize,
        x: &Enclosure<F::Form>,
        parameters: &[Enclosure<F::Form>],
    ) -> Option<Enclosure<F::Form>> {
        let (cell, output) = (Subcase::default(), *own.outputs.get(output)?);
        let mut inner = Evaluator::new(&own.terms, &cell, std::mem::replace(&mut self.forms, F::with_room(0)?), None);
        let defined = own.terms.graph.ids().try_for_each(|term| match own.terms[term].op {
            Primitive::Input(0) => inner.define(term, x.clone()),
            Primitive::Input(index) => inner.define(term, parameters[index - 1].clone()),
            _ => Ok(()),
        });
        let outcome = defined.and_then(|()| inner.exact(output)).ok().filter(|_| !inner.has_gaps);
        let value = outcome.map(|_| inner.value(output).clone());
        self.side_work += inner.work();
        self.forms = inner.forms;
        value
    }
}

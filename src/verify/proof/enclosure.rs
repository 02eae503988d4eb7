//! A value on one box, as a range and as a form with its deviation, and arithmetic on both at once.

use super::deviation::{Deviation, Perturbed};
use super::forms::Forms;
use crate::base::elementary::Elementary;
use crate::base::interval::Interval;

#[derive(Clone)]
pub struct Enclosure<Form> {
    pub range: Interval,
    pub form: Form,
    /// Of the value from its form.
    pub error: Deviation,
}

impl<Form> Enclosure<Form> {
    pub fn perturbed(&self) -> Perturbed {
        (self.range, self.error)
    }
}

pub trait EnclosureArithmetic: Forms {
    /// Any value in `range`.
    fn opaque(&self, range: Interval) -> Enclosure<Self::Form> {
        if range.low == range.high && range.low.is_finite() {
            return Enclosure { range, form: self.constant(range.low), error: Deviation::NONE };
        }
        let middle = if range.magnitude().is_finite() { range.middle() } else { 0.0 };
        let error = Deviation::absolute((range - Interval::point(middle)).magnitude().max(0.0));
        Enclosure { range, form: self.constant(middle), error }
    }

    /// A constant's error is relative, so that it stays so in a product.
    fn literal(&self, range: Interval) -> Enclosure<Self::Form> {
        let value = self.opaque(range);
        let relative = (value.error.absolute / range.mignitude).next_up();
        let is_relative = value.error.absolute > 0.0 && relative < f64::from(f32::EPSILON);
        if is_relative { Enclosure { error: Deviation::relative(relative), ..value } } else { value }
    }

    /// Narrows the range by the form, and drops a form that says less than the range does.
    fn settled(&self, range: Interval, form: Self::Form, error: Deviation) -> Enclosure<Self::Form> {
        if !error.is_finite() {
            return self.opaque(range);
        }
        let range = range.meet(error.source_of(self.range(&form)));
        if range.is_empty()
            || range.width() == 0.0 && range.low.is_finite()
            || error.at(range.mignitude) > range.width()
        {
            return self.opaque(range);
        }
        Enclosure { range, form, error }
    }

    /// Where a value's form lies.
    fn span(&self, value: &Enclosure<Self::Form>) -> Interval {
        value.error.widen(value.range).meet(self.range(&value.form))
    }

    /// `a + factor * b`.
    fn sum(&self, a: &Enclosure<Self::Form>, factor: f64, b: &Enclosure<Self::Form>) -> Enclosure<Self::Form> {
        let scaled = b.range * Interval::point(factor);
        let of_scaled = if factor.abs() == 1.0 {
            b.error
        } else {
            Deviation::of_product(b.perturbed(), (Interval::point(factor), Deviation::NONE))
        };
        let (form, rounding) = self.combine(&a.form, 1.0, &b.form, factor);
        self.settled(a.range + scaled, form, Deviation::of_sum(a.perturbed(), (scaled, of_scaled)).then(rounding))
    }

    /// The product is known to lie in `range`.
    fn product(
        &mut self,
        a: &Enclosure<Self::Form>,
        b: &Enclosure<Self::Form>,
        range: Interval,
    ) -> Enclosure<Self::Form> {
        let error = if std::ptr::eq(a, b) {
            Deviation::of_square(a.perturbed())
        } else {
            Deviation::of_product(a.perturbed(), b.perturbed())
        };
        if !error.is_finite() {
            return self.opaque(range);
        }
        let [span_a, span_b] = [a, b].map(|factor| self.span(factor));
        let (form, dropped) = self.multiply((&a.form, span_a), (&b.form, span_b), error.widen(range));
        self.settled(range, form, error.then(dropped))
    }

    fn call(&mut self, function: Elementary, x: &Enclosure<Self::Form>, range: Interval) -> Enclosure<Self::Form> {
        let error = Deviation::through(function, x.perturbed());
        let span = self.span(x);
        if span.is_empty() || !error.is_finite() {
            return self.opaque(range);
        }
        if span.width() == 0.0 && !function.range(span).is_empty() {
            let constant = self.literal(function.range(span));
            return self.settled(range, constant.form, error.then(constant.error));
        }
        match self.apply(function, (&x.form, span)) {
            Some((form, dropped)) => self.settled(range, form, error.then(dropped)),
            None => self.opaque(range),
        }
    }
}

impl<F: Forms> EnclosureArithmetic for F {}

//! One approximation of a call: the code that it writes, and its description.

use std::rc::Rc;

use crate::synthesis::builder::Value;

type WriteFn = Rc<dyn for<'b> Fn(&[Value<'b>]) -> Value<'b>>;

#[derive(Clone)]
pub struct Approximation {
    /// For a modder to read.
    pub how: String,
    /// It holds only on the range that it was made for.
    pub is_fitted: bool,
    /// But for rounding it is the function itself, as a native is.
    pub is_identity: bool,
    writer: WriteFn,
}

impl Approximation {
    /// One that holds for any argument.
    pub fn general(how: impl Into<String>, write: impl for<'b> Fn(Value<'b>) -> Value<'b> + 'static) -> Self {
        Self { how: how.into(), is_fitted: false, is_identity: false, writer: Rc::new(move |args| write(args[0])) }
    }

    pub fn fitted(how: impl Into<String>, write: impl for<'b> Fn(Value<'b>) -> Value<'b> + 'static) -> Self {
        Self { is_fitted: true, ..Self::general(how, write) }
    }

    pub fn of_two(how: impl Into<String>, write: impl for<'b> Fn(Value<'b>, Value<'b>) -> Value<'b> + 'static) -> Self {
        Self {
            how: how.into(),
            is_fitted: false,
            is_identity: false,
            writer: Rc::new(move |args| write(args[0], args[1])),
        }
    }

    /// This approximation as the core of a larger one, whose first step is described by `step`.
    pub fn inside(self, step: &str, write: impl for<'b> Fn(Value<'b>, &Approximation) -> Value<'b> + 'static) -> Self {
        let how = if step.is_empty() { self.how.clone() } else { format!("{step}, then {}", self.how) };
        let is_identity = self.is_identity && step.is_empty();
        Self { how, is_fitted: self.is_fitted, is_identity, writer: Rc::new(move |args| write(args[0], &self)) }
    }

    /// The same with code around it that needs no description, such as a guard or a scale.
    pub fn wrapped(self, write: impl for<'b> Fn(Value<'b>, &Approximation) -> Value<'b> + 'static) -> Self {
        self.inside("", write)
    }

    pub fn identity(self) -> Self {
        Self { is_identity: true, ..self }
    }

    pub fn described(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        self.how = reword(&self.how);
        self
    }

    pub fn at<'b>(&self, x: Value<'b>) -> Value<'b> {
        self.write(&[x])
    }

    pub fn write<'b>(&self, args: &[Value<'b>]) -> Value<'b> {
        (self.writer)(args)
    }
}

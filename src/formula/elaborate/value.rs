//! What an expression stands for while it is being expanded.

use std::rc::Rc;

use crate::base::diagnostic::{Diagnostic, Span, did_you_mean};
use crate::base::graph::{NodeId, Scalar};
use crate::formula::Triple;
use crate::formula::syntax::tree::Name;

/// What a parameter or a statement may be declared as.
#[derive(Clone, Copy, PartialEq)]
pub enum Declared {
    Single(Scalar),
    Triple(Triple),
}

impl Declared {
    pub const FLOAT: Self = Self::Single(Scalar::Float);
}

/// A vector, a rotator, or `None` for a single value.
pub type ValueShape = Option<Triple>;

#[derive(Clone)]
pub enum Expansion {
    Single(Single),
    Triple(Triple, [Single; 3]),
    /// What a call to a `fn` gives.
    Outputs(Rc<[(String, Expansion)]>),
}

impl Expansion {
    /// A vector's components are floats. A rotator's stay whole for as long as they are.
    pub fn triple(of: Triple, components: [Single; 3]) -> Self {
        let as_float = |component| Single { ty: Scalar::Float, ..component };
        Self::Triple(of, if of == Triple::Vector { components.map(as_float) } else { components })
    }
}

/// One number or truth.
#[derive(Clone, Copy)]
pub struct Single {
    pub node: NodeId,
    /// `Float` for an `Int` node that was given to something declared `float`.
    pub ty: Scalar,
}

impl Single {
    pub fn at(self, span: Span) -> Operand {
        Operand { value: Expansion::Single(self), span }
    }
}

/// A value, and the text that gave it.
#[derive(Clone)]
pub struct Operand {
    pub value: Expansion,
    pub span: Span,
}

impl Operand {
    pub fn single(&self) -> Result<Single, Diagnostic> {
        match self.lone()? {
            Expansion::Single(single) => Ok(*single),
            Expansion::Triple(of, _) => Err(self.not_a_number(*of)),
            Expansion::Outputs(_) => unreachable!("an output is never a list of outputs"),
        }
    }

    pub fn not_a_number(&self, of: Triple) -> Diagnostic {
        let size = if of == Triple::Vector { ", or take its `length(...)`" } else { "" };
        Diagnostic::error(format!("a number is needed here, but this is a `{}`", of.name()))
            .at(self.span)
            .help(format!("pick a component by adding {}{size}", components(of)))
    }

    pub fn shape(&self) -> Result<ValueShape, Diagnostic> {
        Ok(if let Expansion::Triple(of, _) = self.lone()? { Some(*of) } else { None })
    }

    pub fn triple(&self, wanted: Triple) -> Result<[Single; 3], Diagnostic> {
        let name = wanted.name();
        let (found, advice) = match self.lone()? {
            Expansion::Triple(of, components) if *of == wanted => return Ok(*components),
            Expansion::Triple(Triple::Vector, _) => {
                ("a `vec`", "`rotation(v)` is the rotator that faces along it".into())
            }
            Expansion::Triple(Triple::Rotator, _) => {
                ("a `rot`", "`direction(r)` is the vector that it faces along".into())
            }
            _ => (
                "a single value",
                format!("write `{name}({})`, or declare the input as `name: {name}`", wanted.axes().join(", ")),
            ),
        };
        Err(Diagnostic::error(format!("a `{name}` is needed here, but this is {found}")).at(self.span).help(advice))
    }

    /// The value itself, or a call's only output.
    pub fn lone(&self) -> Result<&Expansion, Diagnostic> {
        match &self.value {
            Expansion::Outputs(outputs) if outputs.len() == 1 => Ok(&outputs[0].1),
            Expansion::Outputs(outputs) => Err(Diagnostic::error(format!("this has {} outputs", outputs.len()))
                .at(self.span)
                .help(format!("pick one by adding {}", list(outputs)))),
            value => Ok(value),
        }
    }

    pub fn number(&self) -> Result<Single, Diagnostic> {
        let single = self.single()?;
        if single.ty == Scalar::Bool {
            return Err(Diagnostic::error("a number is needed here, but this is true or false")
                .at(self.span)
                .help("to turn a condition into a number, write `(if condition then 1 else 0)`"));
        }
        Ok(single)
    }

    pub fn truth(&self) -> Result<Single, Diagnostic> {
        if let Some(of) = self.shape()? {
            return Err(Diagnostic::error(format!("a condition is needed here, but this is a `{}`", of.name()))
                .at(self.span)
                .help(format!("compare it, as in `a != {}(0, 0, 0)`", of.name())));
        }
        let single = self.single()?;
        if single.ty != Scalar::Bool {
            return Err(Diagnostic::error("a condition is needed here, but this is a number")
                .at(self.span)
                .help("compare it, as in `x != 0`, or declare the input as `x: bool`"));
        }
        Ok(single)
    }

    /// The value as something of a declared type receives it.
    pub fn declared(self, ty: Option<Declared>) -> Result<Expansion, Diagnostic> {
        let ty = match ty {
            None => return Ok(self.value),
            Some(Declared::Triple(of)) => return Ok(Expansion::Triple(of, self.triple(of)?)),
            Some(Declared::Single(ty)) => ty,
        };
        let single = if ty == Scalar::Bool { self.truth()? } else { self.number()? };
        if ty == Scalar::Int && single.ty == Scalar::Float {
            return Err(Diagnostic::error("an `int` is needed here, but this is a `float`")
                .at(self.span)
                .help("say how to make it whole: `round(...)`, `floor(...)`, `ceil(...)` or `trunc(...)`"));
        }
        Ok(Expansion::Single(Single { ty, ..single }))
    }

    pub fn field(&self, name: &Name) -> Result<Expansion, Diagnostic> {
        let outputs = match &self.value {
            Expansion::Outputs(outputs) => outputs,
            Expansion::Triple(of, components) => return component(*of, components, name),
            Expansion::Single(_) => return Err(no_field(name)),
        };
        let output = outputs.iter().find(|(known, _)| *known == name.text);
        if let (None, [(_, Expansion::Triple(of, components))]) = (output, &outputs[..]) {
            return component(*of, components, name);
        }
        output.map(|(_, value)| value.clone()).ok_or_else(|| {
            let advice = did_you_mean(&name.text, outputs.iter().map(|(known, _)| known.as_str()))
                .unwrap_or_else(|| format!("write {}", list(outputs)));
            Diagnostic::error(format!("there is no output named `{}`", name.text)).at(name.span).help(advice)
        })
    }
}

fn axis_named(of: Triple, name: &Name) -> Option<usize> {
    of.axes().iter().position(|axis| axis.eq_ignore_ascii_case(&name.text))
}

fn component(of: Triple, singles: &[Single; 3], name: &Name) -> Result<Expansion, Diagnostic> {
    axis_named(of, name).map(|axis| Expansion::Single(singles[axis])).ok_or_else(|| {
        Diagnostic::error(format!("a `{}` has no `.{}`", of.name(), name.text))
            .at(name.span)
            .help(format!("write {}", components(of)))
    })
}

fn no_field(name: &Name) -> Diagnostic {
    let advice = match [Triple::Vector, Triple::Rotator].into_iter().find(|&of| axis_named(of, name).is_some()) {
        Some(of) => format!("only a `{0}` has one: declare the input as `name: {0}`", of.name()),
        None => "a dot picks an output of a `fn`, as in `Bearing(a, b).heading`; to multiply, write `*`".to_owned(),
    };
    Diagnostic::error(format!("a single value has no `.{}`", name.text)).at(name.span).help(advice)
}

fn components(of: Triple) -> String {
    let [first, second, third] = of.axes();
    format!("`.{first}`, `.{second}` or `.{third}`")
}

fn list(outputs: &[(String, Expansion)]) -> String {
    outputs.iter().map(|(name, _)| format!("`.{name}`")).collect::<Vec<_>>().join(" or ")
}

//! Values of the game's own vector types.

use super::{Atom, Builder, Fingerprint, Value, fingerprint};
use crate::base::interval::Interval;
use crate::program::{Expr, Operator, Type};

/// Where a component was read from.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Origin {
    whole: (Atom, Type, Fingerprint),
    axis: usize,
}

impl Builder {
    /// The value with these components. If they were all read from one value, that is it.
    pub fn pack<'b>(&'b self, ty: Type, parts: &[Value<'b>]) -> Value<'b> {
        let origin = |part: &Value| match part.atom {
            Atom::Variable(variable) => self.state.borrow().origins.get(&variable).copied(),
            Atom::Constant(_) => None,
        };
        if let Some(Origin { whole, .. }) = origin(&parts[0]).filter(|first| first.whole.1 == ty)
            && parts.iter().enumerate().all(|(axis, part)| origin(part) == Some(Origin { whole, axis }))
        {
            return Value { code: self, range: Interval::ANY, ty, atom: whole.0, fingerprint: whole.2 };
        }
        let sources: Vec<Fingerprint> = parts.iter().map(|part| part.fingerprint).collect();
        let fields = parts.iter().map(|part| part.operand_of(ty.scalar())).collect();
        self.compute(fingerprint((ty, sources)), ty, Interval::ANY, Expr::Pack(ty, fields))
    }
}

impl Value<'_> {
    pub fn field(self, axis: usize) -> Self {
        let expr = Expr::Field(Box::new(self.operand_of(self.ty)), axis);
        let part =
            self.code.compute(fingerprint(("field", self.fingerprint, axis)), self.ty.scalar(), Interval::ANY, expr);
        if let Atom::Variable(variable) = part.atom {
            let origin = Origin { whole: (self.atom, self.ty, self.fingerprint), axis };
            self.code.state.borrow_mut().origins.insert(variable, origin);
        }
        part
    }

    /// A vector with another, or with a number.
    pub fn spatial(self, operator: Operator, other: Self) -> Self {
        let expr =
            Expr::Arithmetic(operator, Box::new(self.operand_of(self.ty)), Box::new(other.operand_of(Type::Float)));
        self.code.compute(fingerprint((operator, self.fingerprint, other.fingerprint)), self.ty, Interval::ANY, expr)
    }

    pub fn is_same(self, other: Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

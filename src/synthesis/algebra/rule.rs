//! A rule, parsed.

use egg::{Id, Subst, Var};

use super::classes::{Building, Classes};
use super::facts::{ClassFacts, is_defined};
use super::rules::RuleGroup;
use super::term::{ENode, HALF, Head, MINUS_ONE, Rational, rational};
use crate::base::graph::Comparison;
use crate::base::tail::Tail;
use crate::formula::elaborate::{builtin_named, spatial_named};
use crate::formula::syntax::tree::{Operation, TermKind};
use crate::formula::{Builtin, Literal, Op, Spatial, Triple, syntax};

/// One side of a rule.
#[derive(Clone, PartialEq)]
pub enum Schema {
    Variable(char, Var),
    Term(Head, Vec<Schema>),
}

pub struct Identity {
    #[cfg(test)]
    pub text: String,
    /// Of a rule for comparisons, each is a comparison of the relation `p`.
    pub sides: [Schema; 2],
    /// Each compares so with zero.
    pub conditions: Vec<(Schema, Comparison)>,
    /// Whether a rule for comparisons turns them round.
    pub mirrors: bool,
}

impl RuleGroup {
    pub fn parsed(&self) -> Vec<Identity> {
        let mut identities: Vec<Identity> = Vec::new();
        for rule in self.rules {
            identities.push(Identity::new(rule, false));
            let in_degrees = self.has_angles.then(|| Identity::new(rule, true));
            identities.extend(in_degrees.filter(|other| other.sides != identities[identities.len() - 1].sides));
        }
        identities
    }
}

impl Identity {
    fn new(text: &str, in_degrees: bool) -> Self {
        let (equation, condition) = text.split_once(" if ").unwrap_or((text, ""));
        let (left, right) = equation.split_once(" => ").expect("a rule has an arrow");
        let [(left, _), (right, comparison)] = [left, right].map(|side| parse(side, in_degrees));
        let as_condition = |text: &str| match parse(text, in_degrees) {
            (Schema::Term(Head::Compare, args), Some(comparison)) => {
                (difference(args[1].clone(), args[2].clone()), comparison)
            }
            _ => panic!("`{text}` is no comparison"),
        };
        Self {
            #[cfg(test)]
            text: format!("{text}{}", if in_degrees { ", in degrees" } else { "" }),
            conditions: condition.split(" and ").filter(|part| !part.is_empty()).map(as_condition).collect(),
            mirrors: comparison == Some(Comparison::Greater),
            sides: [left, right],
        }
    }

    pub fn applies(&self, classes: &Classes, subst: &Subst) -> bool {
        let holds = |(difference, comparison): &(Schema, Comparison)| {
            difference.facts(classes, subst).is_some_and(|(_, facts)| facts.is(*comparison))
        };
        self.conditions.iter().all(holds)
            && (!self.sides[1].may_be_undefined() || self.sides[1].facts(classes, subst).is_some())
    }
}

impl Schema {
    pub fn may_stand_for(letter: char, facts: ClassFacts) -> bool {
        match letter {
            'c' | 'd' => facts.is_constant,
            'm' | 'n' => facts.whole().is_some(),
            _ => true,
        }
    }

    /// What would be known of it, with its class if it has one already. `None` if it may be undefined.
    pub fn facts(&self, classes: &Classes, subst: &Subst) -> Option<(Option<Id>, ClassFacts)> {
        let known = |id: Id| Some((Some(id), classes[id].data));
        let (head, parts) = match self {
            Self::Variable(_, variable) => return known(subst[*variable]),
            Self::Term(head, parts) => (*head, parts),
        };
        let (mut ids, mut args, mut are_known) = ([Id::default(); 3], classes.facts_of(&[]), true);
        for (place, part) in parts.iter().enumerate() {
            let (id, facts) = part.facts(classes, subst)?;
            (ids[place], args[place], are_known) = (id.unwrap_or_default(), facts, are_known && id.is_some());
        }
        match are_known.then(|| classes.existing(ENode::new(head, &ids[..parts.len()]))).flatten() {
            Some(id) => known(id),
            None if head == Head::Add && args[1].whole() == Some(0) => parts[0].facts(classes, subst),
            None => is_defined(head, &args[..parts.len()])
                .then(|| (None, classes.analysis.facts(head, &args[..parts.len()]))),
        }
    }

    pub fn added(&self, classes: &mut Classes, subst: &Subst) -> Id {
        match self {
            Self::Variable(_, variable) => subst[*variable],
            Self::Term(head, parts) => {
                let mut ids = [Id::default(); 3];
                ids.iter_mut().zip(parts).for_each(|(id, part)| *id = part.added(classes, subst));
                classes.term(*head, &ids[..parts.len()])
            }
        }
    }

    pub fn parts(&self) -> &[Self] {
        if let Self::Term(_, parts) = self { parts } else { &[] }
    }

    fn may_be_undefined(&self) -> bool {
        let is_partial = matches!(self, Self::Term(Head::Power | Head::Call(_) | Head::Spatial(Spatial::Divide), _));
        is_partial || self.parts().iter().any(Self::may_be_undefined)
    }

    fn number(&self) -> Option<Rational> {
        if let Self::Term(Head::Number(number), _) = self { Some(*number) } else { None }
    }

    fn is_vector(&self) -> bool {
        match self {
            Self::Variable(letter, _) => "uvw".contains(*letter),
            Self::Term(Head::Spatial(operation), _) => operation.result().is_some(),
            Self::Term(head, _) => matches!(head, Head::Pack(_)),
        }
    }
}

pub fn variable(letter: char) -> Var {
    Var::from_u32(letter.into())
}

fn number(value: impl Into<Rational>) -> Schema {
    Schema::Term(Head::Number(value.into()), Vec::new())
}

fn product(a: Schema, b: Schema) -> Schema {
    match (a.number(), b.number()) {
        (Some(a), Some(b)) => number(a * b),
        (Some(one), _) if one == Rational::ONE => b,
        (_, Some(one)) if one == Rational::ONE => a,
        _ => Schema::Term(Head::Multiply, vec![a, b]),
    }
}

fn quotient(a: Schema, b: Schema) -> Schema {
    let inverse = b.number().map(|divisor| number(divisor.recip()));
    product(a, inverse.unwrap_or(Schema::Term(Head::Power, vec![b, number(MINUS_ONE)])))
}

fn difference(a: Schema, b: Schema) -> Schema {
    Schema::Term(Head::Add, vec![a, product(number(MINUS_ONE), b)])
}

/// With the comparison that it is, if it is one.
fn parse(text: &str, in_degrees: bool) -> (Schema, Option<Comparison>) {
    let (mut stack, mut comparison): (Vec<Schema>, _) = (Vec::new(), None);
    for term in syntax::bare_expression(text).expect("a rule is well formed").value.terms {
        let count = match &term.kind {
            TermKind::Call(_, count) | TermKind::Operation(Operation::Apply(_, count)) => *count,
            TermKind::Operation(Operation::Field(_)) => 1,
            _ => 0,
        };
        let args = stack.split_off(stack.len() - count);
        stack.push(match term.kind {
            TermKind::Name(name) => named(&name.text, in_degrees),
            TermKind::Call(name, _) => called(&name.text, args, in_degrees),
            TermKind::Operation(Operation::Literal(Literal::Decimal { digits, .. }, _)) => {
                number(rational(&digits).expect("a rule's numbers are short"))
            }
            TermKind::Operation(Operation::Field(name)) => {
                let axis = Triple::Vector.axes().iter().position(|axis| *axis == name.text);
                Schema::Term(Head::Axis(Triple::Vector, axis.expect("a vector has this field")), args)
            }
            TermKind::Operation(Operation::Apply(Op::Compare(own), _)) => {
                comparison = Some(own);
                Schema::Term(Head::Compare, [vec![named("p", in_degrees)], args].concat())
            }
            TermKind::Operation(Operation::Apply(op, _)) => applied(&op, args),
            other => panic!("a rule cannot hold {other:?}"),
        });
    }
    (stack.remove(0), comparison)
}

fn named(name: &str, in_degrees: bool) -> Schema {
    let pi = Schema::Term(Head::Pi, Vec::new());
    match (name, in_degrees) {
        ("pi", _) | ("half", false) => pi,
        ("half", true) => number(180),
        ("unit", false) => number(1),
        ("unit", true) => quotient(pi, number(180)),
        _ => {
            let letter = name.parse().expect("a variable is one letter");
            Schema::Variable(letter, variable(letter))
        }
    }
}

fn called(name: &str, mut args: Vec<Schema>, in_degrees: bool) -> Schema {
    let builtin = builtin_named(&format!("{name}d")).filter(|_| in_degrees).or(builtin_named(name));
    let tail = || Tail::ALL.into_iter().find(|tail| tail.definition().0 == name).map(Head::Tail);
    let head = match (name, builtin) {
        ("vec", _) => Head::Pack(Triple::Vector),
        ("unit_scale", _) => Head::UnitScale,
        (_, Some(Builtin::Sqrt)) => {
            args.push(number(HALF));
            Head::Power
        }
        (_, Some(builtin)) => Head::Call(builtin),
        _ => spatial_named(name).map(Head::Spatial).or_else(tail).expect("a rule calls only known functions"),
    };
    Schema::Term(head, args)
}

fn applied(op: &Op, mut args: Vec<Schema>) -> Schema {
    let head = match (op, args[0].is_vector()) {
        (Op::Add, true) => Head::Spatial(Spatial::Add),
        (Op::Subtract, true) => Head::Spatial(Spatial::Subtract),
        (Op::Multiply, true) => Head::Spatial(Spatial::Scale),
        (Op::Divide, true) => Head::Spatial(Spatial::Divide),
        (Op::Negate, _) => return product(number(MINUS_ONE), args.remove(0)),
        (Op::Subtract, _) => return difference(args.remove(0), args.remove(0)),
        (Op::Multiply, _) => return product(args.remove(0), args.remove(0)),
        (Op::Divide, _) => return quotient(args.remove(0), args.remove(0)),
        (Op::Add, _) => Head::Add,
        _ => Head::Power,
    };
    Schema::Term(head, args)
}

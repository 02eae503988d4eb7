//! Estimates what a choice of terms costs on a target. The search builds the best few, and counts for itself.

use egg::{Id, Language};

use super::classes::Classes;
use super::facts::ClassFacts;
use super::term::{ENode, HALF, Head, MINUS_ONE};
use crate::base::elementary::Elementary;
use crate::formula::{Builtin, Formula, Spatial};
use crate::program::Native;
use crate::synthesis::builder::Abilities;

/// The operations of a typical fit, from the pinned counts.
const FIT: f64 = 8.0;
/// A smooth function of one value may be one curve, so what it costs beyond a fit counts only by this part.
const BEYOND_A_FIT: f64 = 0.5;

/// At equal cost a product is preferred: a divisor needs more accuracy, and may need a guard.
const DIVISION_RISK: f64 = 0.05;

#[derive(Clone, Copy)]
pub struct Prices<'a> {
    pub abilities: Abilities,
    pub formula: &'a Formula,
}

/// What the terms below a class leave for its reader to do, or offer it.
#[derive(Clone, Copy, Default)]
struct Priced {
    is_negated: bool,
    is_inverted: bool,
    /// It ends in a coefficient, which can take in a constant factor or a sign.
    has_coefficient: bool,
    /// The one class that it is a smooth function of, and the cost from there.
    stretch: Option<(Id, f64)>,
}

impl Prices<'_> {
    fn native(self, natives: &[Native]) -> Option<f64> {
        let target = self.abilities.target;
        let call = f64::from(target.costs.call) + if target.calls_stand_alone { 1.5 } else { 0.0 };
        natives.iter().any(|&native| self.abilities.has(native)).then_some(call)
    }

    fn division(self) -> f64 {
        f64::from(self.abilities.target.costs.division) + DIVISION_RISK
    }

    fn root(self) -> f64 {
        // Our own root is as good as it need be, so it costs less than a precise one.
        f64::from(self.abilities.square_root_cost()).min(1.5 * FIT)
            + if self.abilities.target.calls_stand_alone { 1.5 } else { 0.0 }
    }

    /// `None` if it takes a fit.
    fn native_call(self, builtin: Builtin) -> Option<f64> {
        use Builtin::*;
        let converted = |cost: Option<f64>| cost.map(|cost| cost + 0.75);
        let by_unit = |own: Native, other: Native| self.native(&[own]).or(converted(self.native(&[other])));
        let choice = 1.0 + f64::from(self.abilities.target.costs.branch());
        match builtin {
            Sin | Cos | Tan => by_unit(Native::Sin, Native::SinDegrees),
            Sind | Cosd | Tand => by_unit(Native::SinDegrees, Native::Sin),
            Asin | Acos => by_unit(Native::Asin, Native::AsinDegrees),
            Asind | Acosd => by_unit(Native::AsinDegrees, Native::Asin),
            Atan => by_unit(Native::Atan, Native::AtanDegrees).or(self.native(&[Native::Atan2])),
            Atand => by_unit(Native::AtanDegrees, Native::Atan).or(converted(self.native(&[Native::Atan2]))),
            Atan2 | Atan2d => {
                converted(self.native(&[Native::Atan2])).or(self.native_call(Atand).map(|cost| cost + 3.0))
            }
            Exp => self.native(&[Native::Exp, Native::Pow]),
            Ln => self.native(&[Native::Ln]),
            Sinh | Cosh | Tanh => self.native_call(Exp).map(|cost| cost + 4.0),
            Cbrt => self.native(&[Native::Pow]).map(|cost| cost + 1.0),
            Abs => Some(if self.abilities.prefers(Native::Abs) { 1.0 } else { choice + 0.5 }),
            Min | Max => Some(if self.abilities.prefers(Native::Min) { 1.0 } else { choice }),
            Lerp => Some(self.native(&[Native::Lerp, Native::LerpAlphaFirst]).unwrap_or(3.1)),
            _ => None,
        }
    }

    fn power(self, [base, exponent]: [ClassFacts; 2]) -> Option<f64> {
        let native = self.native(&[Native::Pow]);
        match exponent.whole().map(i64::unsigned_abs) {
            Some(0 | 1) => Some(0.0),
            Some(size) => {
                let multiplied = f64::from(2 * size.ilog2() + size.count_ones() - 2);
                Some(
                    native
                        .filter(|_| size > 2 && base.range.low >= 0.0)
                        .map_or(multiplied, |native| native.min(multiplied)),
                )
            }
            None if exponent.number.is_some_and(|number| number == HALF || number == -HALF) => Some(self.root()),
            None => native,
        }
    }

    fn spatial(self, operation: Spatial) -> f64 {
        let sine = self.native_call(Builtin::Sind).unwrap_or(FIT) + 1.0;
        match operation {
            _ if self.abilities.has(Native::Length) => 1.0,
            Spatial::Add | Spatial::Subtract | Spatial::Multiply | Spatial::Negate | Spatial::Scale => 3.0,
            Spatial::Divide => 3.0 * self.division(),
            Spatial::Dot => 5.0,
            Spatial::Cross => 9.0,
            Spatial::Length => 5.0 + self.root(),
            Spatial::Normalize => 10.0 + self.root() + 3.0 * self.division(),
            Spatial::Direction => 4.0 * sine + 4.0,
            _ => 6.0 * sine + 24.0,
        }
    }

    /// Of one term, and whether that is a fit's.
    pub fn own(self, classes: &Classes, node: &ENode) -> (f64, bool) {
        let [first, second, _] = super::classes::Building::facts_of(classes, node.children());
        let or_fit = |cost: Option<f64>, fits: f64| (cost.unwrap_or(fits * FIT), cost.is_none());
        let cost = match node.head {
            Head::Multiply if [first, second].iter().any(|arg| arg.number == Some(MINUS_ONE)) => 0.0,
            Head::Add | Head::Multiply => 1.0,
            Head::Power => {
                let is_general = !first.is_constant && !second.is_constant;
                return or_fit(self.power([first, second]), if is_general { 2.25 } else { 1.0 });
            }
            Head::Call(builtin) => {
                let fits = match builtin {
                    Builtin::Atan2 | Builtin::Atan2d => 1.5,
                    Builtin::Sinh | Builtin::Cosh | Builtin::Tanh | Builtin::Cbrt => 1.25,
                    Builtin::Asin | Builtin::Acos | Builtin::Asind | Builtin::Acosd => 1.25,
                    Builtin::Ln if self.abilities.has(Native::Pow) => 0.5,
                    _ => 1.0,
                };
                return or_fit(self.native_call(builtin), fits);
            }
            Head::Tail(tail) if tail.function() == Elementary::Ln => return (FIT + 4.0, true),
            Head::Tail(_) => return (FIT + 2.0, true),
            Head::Compare => self.abilities.target.costs.branch().into(),
            Head::Opaque(_) => 1.0,
            Head::Spatial(operation) => self.spatial(operation),
            Head::UnitScale => self.spatial(Spatial::Length) + 3.0 + self.division(),
            Head::Pack(_) if self.abilities.has(Native::Length) => self.packing(classes, node),
            _ => 0.0,
        };
        (cost, false)
    }

    /// One assignment for each component that is not in its place in some other vector.
    fn packing(self, classes: &Classes, node: &ENode) -> f64 {
        let holder = |(axis, &part): (usize, &Id)| {
            let holder = |own: &ENode| match own.head {
                Head::Input(index) if self.formula.inputs[index].component.is_some_and(|own| own.axis == axis) => {
                    Some((index - axis, Id::default()))
                }
                Head::Axis(_, own_axis) if own_axis == axis => {
                    let whole = own.children()[0];
                    classes[whole]
                        .iter()
                        .any(|maker| matches!(maker.head, Head::Spatial(_)))
                        .then_some((usize::MAX, whole))
                }
                _ => None,
            };
            Vec::from_iter(classes[unaliased(classes, part)].iter().filter_map(holder))
        };
        let holders = Vec::from_iter(node.children().iter().enumerate().flat_map(holder));
        let in_place =
            holders.iter().map(|own| holders.iter().filter(|other| *other == own).count()).max().unwrap_or(0);
        match in_place {
            _ if node.all(|part| classes[part].data.is_constant) => 0.0,
            // The arithmetic of a vector operation is not that vector.
            3.. if holders.iter().all(|holder| holder.0 == usize::MAX) => 3.0,
            2.. => 3.0 - in_place.min(3) as f64,
            _ => 3.0,
        }
    }

    /// Of `terms`, in which each class comes after its children. What is shared counts once, with its assignment.
    pub fn total(self, classes: &Classes, terms: &[(Id, ENode)], roots: &[Id]) -> f64 {
        let mut readers = vec![0_u32; terms.len()];
        roots.iter().for_each(|&root| readers[usize::from(root)] += 1);
        let facts = |place: Id| classes[terms[usize::from(place)].0].data;
        let in_classes = |node: &ENode| node.map_children(|place| terms[usize::from(place)].0);
        let costs = Vec::from_iter(terms.iter().map(|(id, node)| {
            if classes[*id].data.is_constant { (0.0, false) } else { self.own(classes, &in_classes(node)) }
        }));
        for (place, (_, node)) in terms.iter().enumerate().rev() {
            let reads = match node.head {
                Head::Power if costs[place].0 > 0.0 && facts(node.children()[1]).whole().is_some() => 2,
                Head::Spatial(Spatial::Length | Spatial::Cross | Spatial::Normalize) | Head::UnitScale
                    if !self.abilities.has(Native::Length) =>
                {
                    2
                }
                Head::Pack(_) | Head::Axis(..) => 1,
                _ if costs[place].0 == 0.0 => readers[place],
                _ => 1,
            };
            node.for_each(|child| readers[usize::from(child)] += reads);
        }
        let (mut total, mut priced) = (0.0, Vec::<Priced>::with_capacity(terms.len()));
        for (place, (id, node)) in terms.iter().enumerate() {
            let operand = |child: &Id| {
                let own = priced[usize::from(*child)];
                Priced { has_coefficient: own.has_coefficient && readers[usize::from(*child)] == 1, ..own }
            };
            let varying = node.children().iter().filter(|&&child| !facts(child).is_constant);
            let (mut operands, mut count) = ([Priced::default(); 3], 0);
            varying.for_each(|child| (operands[count], count) = (operand(child), count + 1));
            let exponent = (node.head == Head::Power).then(|| facts(node.children()[1]).number).flatten();
            let (mut result, mut cost) = self.step(node.head, costs[place], exponent, &operands[..count]);
            if costs[place].0 > 0.0 && readers[place] > 1 {
                cost += if matches!(node.head, Head::Spatial(own) if own.result().is_some())
                    && !self.abilities.has(Native::Length)
                {
                    3.0
                } else {
                    1.0
                };
            }
            if node.head == Head::Power && result.is_inverted && facts(node.children()[0]).range.contains(0.0) {
                cost += f64::from(self.abilities.target.costs.branch());
            }
            let sources = operands[..count].iter().map(|operand| operand.stretch.map(|stretch| stretch.0));
            let source = sources.reduce(|a, b| a.filter(|_| a == b)).flatten().filter(|_| is_smooth(node.head));
            let before: f64 =
                operands[..count].iter().filter_map(|operand| operand.stretch).map(|stretch| stretch.1).sum();
            let weight = if source.is_some() && before >= FIT + 2.0 { BEYOND_A_FIT } else { 1.0 };
            result.stretch = Some(source.map_or((*id, 0.0), |source| (source, before + cost)));
            total += cost * weight;
            priced.push(result);
        }
        total + roots.iter().map(|&root| self.settling(priced[usize::from(root)])).sum::<f64>()
    }

    fn settling(self, value: Priced) -> f64 {
        if value.is_inverted { self.division() } else { f64::from(value.is_negated && !value.has_coefficient) }
    }

    /// `operands` are those that vary.
    fn step(
        self,
        head: Head,
        (own, is_fit): (f64, bool),
        exponent: Option<super::term::Rational>,
        operands: &[Priced],
    ) -> (Priced, f64) {
        let plain = Priced::default();
        let inversion = |value: &Priced| if value.is_inverted { self.division() } else { 0.0 };
        match (head, operands) {
            (_, []) => (plain, 0.0),
            (Head::Multiply, &[x]) if own == 0.0 => (Priced { is_negated: !x.is_negated, ..x }, 0.0),
            (Head::Multiply, [x]) => {
                let cost = if x.is_inverted { self.division() } else { f64::from(!x.has_coefficient) };
                (Priced { has_coefficient: true, ..plain }, cost)
            }
            (Head::Multiply, [a, b]) => {
                let (is_negated, is_inverted) = (a.is_negated != b.is_negated, a.is_inverted && b.is_inverted);
                let has_coefficient = a.has_coefficient || b.has_coefficient;
                (
                    Priced { is_negated, is_inverted, has_coefficient, ..plain },
                    if a.is_inverted != b.is_inverted { self.division() } else { 1.0 },
                )
            }
            (Head::Add, _) => {
                let is_negated = operands.len() == 2 && operands.iter().all(|operand| operand.is_negated);
                (Priced { is_negated, ..plain }, 1.0 + operands.iter().map(inversion).sum::<f64>())
            }
            (Head::Power, [x]) if exponent.is_some_and(|exponent| exponent.is_integer() || exponent == -HALF) => {
                let exponent = exponent.unwrap_or_default();
                let (is_negated, is_inverted) =
                    (x.is_negated && exponent.numer() % 2 != 0, x.is_inverted != (*exponent.numer() < 0));
                (Priced { is_negated, is_inverted, has_coefficient: x.has_coefficient && own == 0.0, ..plain }, own)
            }
            _ if is_fit => {
                // A fit takes in the constant factors on both sides of it.
                let absorbed = if let [Priced { has_coefficient: true, .. }] = operands { 0.5 } else { 0.0 };
                (
                    Priced { has_coefficient: true, ..plain },
                    own - absorbed + operands.iter().map(inversion).sum::<f64>(),
                )
            }
            _ => (plain, own + operands.iter().map(|&operand| self.settling(operand)).sum::<f64>()),
        }
    }
}

fn is_smooth(head: Head) -> bool {
    use Builtin::*;
    head.op().is_some() && !matches!(head, Head::Call(Abs | Min | Max | Atan2 | Atan2d))
}

fn unaliased(classes: &Classes, mut id: Id) -> Id {
    while let Some(alias) = classes[id].iter().find(|node| matches!(node.head, Head::Alias(_))) {
        let outer = alias.children()[0];
        if classes[outer].data.size >= classes[id].data.size {
            break;
        }
        id = outer;
    }
    id
}

//! The slack of a comparison once a monotone function is taken off it.
//!
//! Near its jump, either outcome of `f(a) < b` is right. `a < g(b)` may have only as much slack as that implies.

use egg::{Id, Subst};

use super::classes::{Building, Classes, Relation};
use super::rule::{Identity, Schema, variable};
use super::term::Head;
use crate::base::float::ULP;
use crate::base::interval::Interval;
use crate::formula::bounds::degree;
use crate::formula::{Builtin, Tolerance};
use crate::verify::Hold;

const MOST_FUNCTIONS: u32 = 3;
/// With less slack than a few roundings, no script could keep within it.
const LEAST_SLACK: f64 = 8.0 * ULP;

/// The class of a rule's right side, unless the comparison has no slack to pass on.
pub fn rewritten(classes: &mut Classes, identity: &Identity, subst: &Subst) -> Option<Id> {
    let Head::Relation(index) = classes[subst[variable('p')]].nodes[0].head else { return None };
    let Relation { comparison, holds, depth, .. } = classes.analysis.relations[index];
    let slack = match holds[0] {
        Hold::Default if depth < MOST_FUNCTIONS => Tolerance::DEFAULT,
        Hold::Within(slack) if depth < MOST_FUNCTIONS => slack,
        _ => return None,
    };
    let [old, new] = [0, 1].map(|side| &identity.sides[side].parts()[1..]);
    let range = |schema: &Schema| Some(schema.facts(classes, subst)?.1.range);
    let Schema::Term(head, parts) = &old[0] else { return None };
    let constant = parts.iter().find(|part| **part != new[0]).and_then(range).unwrap_or(Interval::ANY);
    let overlap = range(&new[0])?.meet(range(&new[1])?);
    let slack = (!overlap.is_empty()).then(|| slack_inside(*head, constant, slack, overlap))??;
    (slack.allowed(overlap.magnitude()) >= LEAST_SLACK * overlap.magnitude()).then_some(())?;
    let comparison = if identity.mirrors { comparison.mirrored() } else { comparison };
    let sides = [0, 1].map(|side| new[side].added(classes, subst));
    Some(classes.comparison(
        Relation { comparison, holds: [Hold::Within(slack); 2], slacks: [Some(slack); 2], depth: depth + 1 },
        sides,
    ))
}

/// How far apart two arguments near `overlap` may be, for the function's values to be within `slack`. It is halved,
/// so that it holds as a part of either argument's size, and to the second order.
pub fn slack_inside(function: Head, constant: Interval, slack: Tolerance, overlap: Interval) -> Option<Tolerance> {
    use Builtin::*;
    let unit = if matches!(function, Head::Call(Asind | Acosd | Atand)) { degree().low } else { 1.0 };
    let size = constant.magnitude();
    let (absolute, relative) = match function {
        Head::Multiply => (slack.absolute / size, slack.relative),
        // A root moves by no more than the root of what its argument does.
        Head::Power if constant.low > 0.0 && size <= 1.0 => {
            (pxfm::f_pow(slack.absolute, 1.0 / constant.low), slack.relative)
        }
        Head::Power => (0.0, slack.relative / size.max(1.0)),
        Head::Call(Exp) => (slack.relative, 0.0),
        Head::Call(Ln) => (0.0, slack.absolute),
        Head::Call(Atan | Atand) => (slack.absolute * unit, slack.relative),
        Head::Call(Asin | Acos | Asind | Acosd) => {
            let steepest = (overlap.magnitude() + slack.absolute).min(1.0);
            let least_angle =
                if matches!(function, Head::Call(Acos | Acosd)) { pxfm::f_acos(overlap.high.min(1.0)) } else { 0.0 };
            ((slack.absolute * unit).max(slack.relative * least_angle) * (1.0 - steepest * steepest).sqrt(), 0.0)
        }
        _ => return None,
    };
    Some(Tolerance { absolute, relative }.scaled(0.5).meet(Tolerance::DEFAULT))
}

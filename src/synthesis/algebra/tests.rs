//! Tries every rule on numbers, through the same checks that let it fire.

use std::collections::{BTreeMap, BTreeSet};

use egg::Subst;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::classes::{Building, Classes, Tables};
use super::comparisons::slack_inside;
use super::rule::{Identity, Schema, variable};
use super::rules::GROUPS;
use super::term::{Head, Rational, approximately};
use crate::base::graph::Comparison;
use crate::base::interval::Interval;
use crate::formula::elaborate::{self, Source};
use crate::formula::value::{value, values_at};
use crate::formula::{Builtin, Formula, Op, Tolerance, Triple};

const TRIALS: usize = 4000;
const ENOUGH_FIRINGS: usize = 60;
/// Zeros, signs, ends of domains and quarter turns, and numbers with nothing special about them.
const ENDS: [f64; 21] = [
    -200.0, -90.0, -7.3, -2.0, -1.0, -0.6, -0.05, 0.0, 0.0, 0.03, 0.3, 0.5, 0.8, 1.0, 1.4, 2.0, 3.0, 9.1, 55.0, 90.0,
    180.0,
];

type Values = BTreeMap<char, Vec<f64>>;

fn pick<T: Copy>(random: &mut TestRng, choices: &[T]) -> T {
    choices[random.next_u32() as usize % choices.len()]
}

fn evaluate(schema: &Schema, values: &Values, empty: &Formula) -> Vec<f64> {
    let head = match schema {
        Schema::Variable(letter, _) => return values[letter].clone(),
        Schema::Term(head, _) => *head,
    };
    let args = Vec::from_iter(schema.parts().iter().flat_map(|part| evaluate(part, values, empty)));
    match head {
        Head::Number(number) => vec![approximately(number)],
        Head::Pi => vec![std::f64::consts::PI],
        Head::Pack(_) => args,
        Head::Axis(_, axis) => vec![args[axis]],
        Head::Spatial(_) | Head::UnitScale => {
            let mut form = empty.clone();
            let inputs = Vec::from_iter((0..args.len()).map(|index| form.apply(Op::Input(index), &[])));
            let results = match head {
                Head::Spatial(operation) => form.call(operation, &inputs),
                _ => vec![super::export::unit_scale(&mut form, &inputs)],
            };
            let all = values_at(&form, &args);
            results.iter().map(|result| all[result.index()]).collect()
        }
        _ => vec![value(&head.op().unwrap(), &args)],
    }
}

fn letters(schema: &Schema) -> BTreeSet<char> {
    match schema {
        Schema::Variable(letter, _) => [*letter].into(),
        Schema::Term(_, parts) => parts.iter().flat_map(letters).collect(),
    }
}

/// Gives each variable a random range. Returns points in those, if the rule would fire.
fn fired_at(identity: &Identity, random: &mut TestRng) -> Option<Vec<Values>> {
    let (mut classes, mut subst, mut points) =
        (Classes::new(Tables::default()), Subst::default(), vec![Values::new(); 6]);
    for letter in letters(&identity.sides[0]) {
        let mut parts = Vec::new();
        for _ in 0..if "ruvw".contains(letter) { 3 } else { 1 } {
            let constant = Rational::new(
                pick(random, &[-3, -2, -1, 1, 2, 3, 4, 7]),
                if "mn".contains(letter) { 1 } else { pick(random, &[1, 2, 3]) },
            );
            let is_constant =
                "cdmn".contains(letter) || !"ruvw".contains(letter) && pick(random, &[true, false, false, false]);
            let start = random.next_u32() as usize % ENDS.len();
            let range = Interval::new(ENDS[start], ENDS[(start + pick(random, &[1, 1, 2, 5])).min(ENDS.len() - 1)]);
            classes.analysis.inputs.push(range);
            let input = Head::Input(classes.analysis.inputs.len() - 1);
            parts.push(classes.term(if is_constant { Head::Number(constant) } else { input }, &[]));
            for point in &mut points {
                let x = range.low + range.width() * pick(random, &[0.0, 1.0, 0.137, 0.5, 0.81]);
                let x = if letter == 'r' { x * 300.0 } else { range.nearest_to(x) };
                point.entry(letter).or_default().push(if is_constant { approximately(constant) } else { x });
            }
        }
        let class = if parts.len() == 3 { classes.term(Head::Pack(Triple::Vector), &parts) } else { parts[0] };
        subst.insert(variable(letter), class);
    }
    classes.rebuild();
    // No interval can show that the cosine of the angle between two vectors lies in -1..1, so its parts are tried.
    let is_defined = |schema: &Schema| schema.facts(&classes, &subst).is_some();
    let has_value = match &identity.sides[0] {
        Schema::Term(Head::Call(Builtin::Acos | Builtin::Acosd), parts) if identity.text.contains("dot(") => {
            parts.iter().all(is_defined)
        }
        left => is_defined(left),
    };
    (has_value && identity.applies(&classes, &subst)).then_some(points)
}

/// Whether the left side has a value there that f64 can tell, and so whether anything was checked.
fn check_equation(identity: &Identity, point: &Values, empty: &Formula) -> bool {
    let [left, right] = [0, 1].map(|side| evaluate(&identity.sides[side], point, empty));
    let size = point.values().flatten().fold(1.0, |most: f64, x| most.max(x.abs()));
    // Parts so large overflow, or cancel more than f64 can spare.
    if identity.sides[0].parts().iter().flat_map(|part| evaluate(part, point, empty)).any(|part| part.abs() > 1e7) {
        return false;
    }
    // A tangent or a tail at its pole is left to the formula's own guard.
    let has_pole = ["tan", "_tail"].iter().any(|name| identity.text.contains(name));
    if left.iter().any(|x| x.is_nan() && has_pole || x.abs() > 1e12) {
        return false;
    }
    for (left, right) in left.into_iter().zip(right) {
        let is_close = (left - right).abs() <= 1e-7 * left.abs().max(right.abs()) + 1e-9 * size.powi(2);
        assert!(is_close || right.is_infinite(), "{}: {left} and {right} at {point:?}", identity.text);
    }
    true
}

/// The outcomes agree, and at the edge of the new slack the sides as written are within theirs.
fn check_comparison(identity: &Identity, point: &Values, empty: &Formula) -> bool {
    let at = |side: usize, part: usize, point: &Values| evaluate(&identity.sides[side].parts()[part], point, empty)[0];
    let [old, new] = [0, 1].map(|side| [1, 2].map(|part| at(side, part, point)));
    let comparison = if identity.mirrors { Comparison::Greater } else { Comparison::Less };
    if (old[0] - old[1]).abs() > 1e-9 {
        assert_eq!(old[0] < old[1], comparison.holds(new[0], new[1]), "{} at {point:?}", identity.text);
    }
    let Schema::Term(function, _) = identity.sides[0].parts()[1] else {
        panic!("{} takes off no function", identity.text)
    };
    let constant = point.get(&'c').map_or(Interval::ANY, |c| Interval::point(c[0]));
    let slack = slack_inside(function, constant, Tolerance::DEFAULT, Interval::point(new[1])).unwrap();
    for side in [-1.0, 1.0] {
        let moved = new[1] + side * slack.absolute.max(slack.relative * new[1].abs());
        let written = at(0, 1, &Values::from_iter(point.clone().into_iter().chain([('a', vec![moved])])));
        let is_beyond = (written - old[1]).abs() > Tolerance::DEFAULT.allowed(written) && new[1].abs() < 1e12;
        assert!(!is_beyond, "{}: {written} against {} at {point:?}", identity.text, old[1]);
    }
    true
}

#[test]
fn every_rule_holds_wherever_it_fires() {
    let random = &mut TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let empty = elaborate::formulas(&Source::file("fn F() = 0"), None).unwrap()[0].emptied();
    for group in GROUPS {
        for identity in group.parsed() {
            let is_comparison = matches!(identity.sides[0], Schema::Term(Head::Compare, _));
            let check = if is_comparison { check_comparison } else { check_equation };
            let firings = (0..TRIALS).filter_map(|_| fired_at(&identity, random)).take(ENOUGH_FIRINGS);
            let checked = firings.flatten().filter(|point| check(&identity, point, &empty)).count();
            assert!(checked >= 20, "{}: `{}` was checked at only {checked} points", group.name, identity.text);
        }
    }
}

//! Forms that round less, and the values of guards.

use super::emitted;
use crate::proofs::assert_holds;
use crate::proofs::judge::case::Case;
use crate::proofs::judge::search::Search;
use crate::proofs::judge::{command, pitfalls, textbook};

/// Asserts that a script is within `share` of each value.
#[track_caller]
fn assert_gives(case: &Case, share: f64, values: &[(&[f64], f64)]) {
    let answer = emitted(case, &[]);
    let search = Search::new(case, &answer);
    for &(point, exact) in values {
        let got = search.run(&[point.to_vec()]).outputs[0][0];
        assert!((got - exact).abs() <= share * exact.abs(), "{got} for {exact} at {point:?}\n{}", answer.script());
    }
}

#[test]
fn the_first_half_of_hammings_cases_are_emitted() {
    textbook::cancellations("mwscript")[..14].iter().for_each(|case| drop(emitted(case, &[])));
}

#[test]
fn the_second_half_of_hammings_cases_are_emitted() {
    textbook::cancellations("mwscript")[14..].iter().for_each(|case| drop(emitted(case, &[])));
}

#[test]
fn a_conjugate_costs_what_it_does_by_hand() {
    let roots = Case::new("sqrt(x + y) - sqrt(x)", "x=1..1e6 y=0.001..1", "mwscript").within("0.01%");
    let quadratic = Case::new("(-b + sqrt(b^2 - 4*a*c)) / (2*a)", "a=0.001..10 b=100..1000 c=0.001..10", "mwscript");
    for (case, most) in [(roots, 9), (quadratic.within("0.01%"), 12)] {
        let answer = emitted(&case, &[]);
        assert!(answer.operations() <= most && answer.is_proved(), "{case}\n{}", answer.script());
    }
}

/// Where f64 cancels too, the independent search excuses any result. So these values come from `exp_m1` and `ln_1p`.
#[test]
fn results_are_right_where_the_written_form_cancels() {
    let tiny = [1e-3, 1e-6, 1e-8, 1e-12, 1e-20].map(|x| f64::from(x as f32));
    for target in ["mwscript", "papyrus", "udk"] {
        let sweep = |case: Case, share: f64, rest: &[f64], exact: &dyn Fn(f64) -> f64| {
            let points = tiny.map(|x| [&[x], rest].concat());
            assert_gives(&case, share, &Vec::from_iter(points.iter().map(|point| (&point[..], exact(point[0])))));
        };
        let drag = Case::new("v * (1 - exp(-k * t)) / k", "k=0..5 t=0..10 v=0..1000", target);
        sweep(drag, 1e-4, &[10.0, 100.0], &|k| -100.0 * (-10.0 * k).exp_m1() / k);
        sweep(Case::new("ln(1 + x)", "x=0..100", target).within("0.01%"), 1e-4, &[], &f64::ln_1p);
        let chance = Case::new("1 - (1 - p)^n", "p=0..1 n:int=1..1000", target).within("1%");
        sweep(chance, 0.01, &[40.0], &|p| -(40.0 * (-p).ln_1p()).exp_m1());
        let blend = Case::new("sind(t * a) / sind(a)", "a=0..179 t=0..1", target).within("0.01");
        sweep(blend, 0.02, &[0.5], &|_| 0.5);
    }
}

#[test]
fn no_rule_fires_where_its_condition_fails() {
    let accepted = (0..30).map(pitfalls::case).filter(|case| {
        let answer = command::emit_with(case, &["--loose"]);
        answer.is_accepted.then(|| assert_holds(case, &answer, &[])).is_some()
    });
    assert!(accepted.count() >= 22);
}

#[test]
fn a_guard_gives_the_limit() {
    for target in ["mwscript", "papyrus", "ut2004"] {
        let armour = Case::new("hit * min(0.95, (0.2 * hit / armour)^0.4)", "hit=1..500 armour:int=0..1000", target);
        assert_gives(&armour, 1e-4, &[(&[100.0, 0.0], 95.0), (&[1.0, 0.0], 0.95)]);
        let slope = Case::new("atand(rise / run)", "rise=-50..50 run=0..50", target).within("0.01");
        assert_gives(&slope, 2e-4, &[(&[3.0, 0.0], 90.0), (&[-3.0, 0.0], -90.0)]);
        let drag = Case::new("(1 - exp(-k * t)) / k", "k=0..5 t=0..10", target);
        assert_gives(&drag, 1e-4, &[(&[0.0, 7.0], 7.0)]);
        assert_gives(&Case::new("sin(x) / x", "x=-20..20", target), 1e-4, &[(&[0.0], 1.0)]);
    }
}

#[test]
fn a_cheaper_form_that_cancels_is_not_taken_on_trust() {
    let formula = "(if sqrt((x-7288)^2+(y+5281)^2+(z+1180)^2+(u+1107)^2+(v-719)^2) < 33 then 40 else 0) + sin(x/8192)";
    let inputs = ["x", "y", "z", "u", "v"].map(|name| format!("{name}=-8192..8192")).join(" ");
    let case = Case::new(formula, &inputs, "mwscript").within("0.4");
    let near_the_edge = vec![7259.58935546875, -5297.69775390625, -1181.2288818359375, -1106.140625, 717.784912109375];
    assert_holds(&case, &command::emit_with(&case, &[]).accepted(&case), &[near_the_edge]);
}

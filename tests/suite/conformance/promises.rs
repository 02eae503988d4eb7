//! What is promised about emitted code besides its accuracy.

use mathscribe::program::Type;
use mathscribe::verify::machine::{Rounding, Trap};

use super::cases::case;
use super::claims::{self, Truth};
use super::points::points;
use crate::job::{Job, LANGUAGES};

#[test]
fn loops_end_for_every_input() {
    let looped = [
        ("sind(x)", "x=-3600..3600"),
        ("tan(x)", "x=20..20.3"),
        ("cos(x)", "x=-20000..20000"),
        ("ln(x)", "x=0.001..100000"),
        ("exp(x)", "x=-30..30"),
        ("cbrt(x)", "x"),
        ("x ^ 1.3", "x=0..1000"),
        ("mod(x, 7)", "x=-100..100"),
        ("floor(x)", "x=-100..100"),
        ("x % y", "x=-100..100 y=1..9"),
        ("x ^ y", "x=0.5..100 y=-3..3"),
    ];
    let wild = [f64::INFINITY, f64::NEG_INFINITY, f64::NAN, 1e30, -1e30, 3e38, 1e7, 0.0, -1.0, 1e-44];
    let wild = wild.map(|x| f64::from(x as f32));
    let pairs: Vec<Vec<f64>> = wild.iter().flat_map(|&x| wild.map(|y| vec![x, y])).collect();
    for target in LANGUAGES {
        let mut loops = 0;
        for (formula, inputs) in looped {
            let emitted = Job::new(formula, inputs, target).with("--reduction=loop --no-native").emit();
            loops += emitted.text().lines().filter(|line| line.trim().to_lowercase().starts_with("while")).count();
            for &rounding in emitted.roundings() {
                let traps = emitted.run(&pairs, rounding).traps;
                let endless = traps.iter().find(|(_, trap)| *trap == Trap::EndlessLoop).map(|(row, _)| &pairs[*row]);
                assert_eq!(endless, None, "{}\n{}", emitted.job, emitted.text());
            }
        }
        assert!(loops >= 5, "{target} has only {loops} loops");
    }
}

#[test]
fn taylor_with_a_number_of_terms_is_the_true_series() {
    type Term = fn(f64, i32) -> f64;
    fn over_factorial(x: f64, power: i32) -> f64 {
        (1..=power).map(|factor| x / f64::from(factor)).product()
    }
    let series: [(&str, &str, Term); 6] = [
        ("sin(x)", "x=-1.5..1.5", |x, k| (-1f64).powi(k) * over_factorial(x, 2 * k + 1)),
        ("sind(x)", "x=-90..90", |x, k| (-1f64).powi(k) * over_factorial(x.to_radians(), 2 * k + 1)),
        ("cos(x)", "x=-1.5..1.5", |x, k| (-1f64).powi(k) * over_factorial(x, 2 * k)),
        ("exp(x)", "x=-0.3..0.3", over_factorial),
        ("sinh(x)", "x=-0.5..0.5", |x, k| over_factorial(x, 2 * k + 1)),
        ("atan(x)", "x=-0.4..0.4", |x, k| (-1f64).powi(k) * x.powi(2 * k + 1) / f64::from(2 * k + 1)),
    ];
    for (formula, inputs, term) in series {
        for (terms, target) in (1..=4).zip(LANGUAGES.iter().cycle()) {
            let emitted = Job::new(formula, inputs, target).with(&format!("--method=taylor --terms={terms}")).emit();
            assert_eq!(emitted.report().outputs[0].tolerance, None);
            for point in points(inputs, 40) {
                emitted.assert_gives(&point, (0..terms).map(|k| term(point[0], k)).sum(), 5e-7);
            }
        }
    }
}

#[test]
fn a_quotient_goes_in_a_short_only_where_it_fits() {
    for (formula, inputs, ty) in [
        ("mod(x, 3)", "x=0..90000", Type::Short),
        ("mod(x, 3)", "x=0..100000", Type::Int),
        ("sind(x)", "x=-100000..100000", Type::Short),
        ("frac(x)", "x=0..32768", Type::Int),
    ] {
        let emitted = Job::new(formula, inputs, "mwscript").within("0.02").with("--reduction=truncate").emit();
        let has = |ty| emitted.program.variables.iter().any(|variable| variable.ty == ty);
        assert!(has(ty) && has(Type::Int) == (ty == Type::Int), "{}\n{}", emitted.job, emitted.text());
        assert!(!emitted.text().contains("while"), "{}", emitted.text());
        assert_eq!(emitted.run(&points(inputs, 500), Rounding::Truncate).traps, []);
    }
}

/// In one sum, and then in one arm of an `if`.
pub fn forty_sines(target: &str) -> [Job; 2] {
    let sum = (1..=40).map(|k| format!("sin({k} * x + {k}) / {k}")).collect::<Vec<_>>().join(" + ");
    [format!("if x > 0 then {sum} else 0"), sum]
        .map(|formula| Job::new(&formula, "x=-4..4", target).within("0.01").with("--no-native"))
}

#[test]
fn forty_sines_keep_within_the_games_limits() {
    let sum = |x: f64| (1..=40).map(f64::from).map(|k| (k * x + k).sin() / k).sum();
    // Only Morrowind limits the statements in a block.
    for (target, is_in_arm) in [("mwscript", true), ("papyrus", false)] {
        let script = forty_sines(target)[usize::from(!is_in_arm)].emit();
        let truth = |v: &[f64]| Truth::Value(if v[0] > 0.0 || !is_in_arm { sum(v[0]) } else { 0.0 });
        claims::assert_all([claims::check(&script, &points(&script.job.inputs, 2000), truth)]);
    }
}

#[test]
fn the_default_tolerance_yields_to_f32_instead_of_refusing() {
    let formulas: [(&str, &str, &[f64], f64); 5] = [
        ("a / b * c", "a=0..100 b=0..100 c=0..100", &[3.0, 4.0, 2.0], 1.5),
        ("a / b / c", "a=0..100 b=0..100 c=0..100", &[3.0, 4.0, 2.0], 0.375),
        ("ln(a / b)", "a=0..100 b=0..100", &[3.0, 4.0], 0.75f64.ln()),
        ("x / hypot(x, y)", "x=-8192..8192 y=-8192..8192", &[3.0, 4.0], 0.6),
        ("r * cos(w * t)", "r=0..500 w=0..10 t=0..3600", &[1.0, 0.5, 3.0], 1.5f64.cos()),
    ];
    for target in LANGUAGES {
        for (formula, inputs, point, value) in formulas {
            Job::new(formula, inputs, target).emit().assert_gives(point, value, 0.01);
        }
    }
}

#[test]
fn whole_numbers_too_large_for_f32_divide_exactly() {
    let quotients = [
        case("floor(n / 3)", "n:int=-2000000000..2000000000", |v| (v[0] / 3.0).floor()),
        case("ceil(n / 10) * 10", "n:int=0..100000000", |v| (v[0] / 10.0).ceil() * 10.0),
    ];
    claims::assert_all(quotients.iter().flat_map(|quotient| LANGUAGES.map(|target| quotient.check(target, ""))));
}

#[test]
fn small_whole_inputs_are_right_on_a_jump_however_wide_the_range() {
    for target in ["mwscript", "mwse", "papyrus", "udk"] {
        let emit = |formula| Job::new(formula, "n:int=1..2000000000", target).emit();
        let (bits, side) = (emit("floor(log2(n))"), emit("floor(cbrt(n))"));
        assert!(bits.report().operations <= 8, "{}", bits.text());
        for k in (1..=13).map(f64::from) {
            for (script, n) in [(&bits, k.exp2()), (&side, k * k * k)] {
                script.assert_gives(&[n], k, 0.0);
                script.assert_gives(&[n + 1.0], k, 0.0);
            }
            bits.assert_gives(&[k.exp2() - 1.0], k - 1.0, 0.0);
        }
    }
}

#[test]
fn a_rounding_that_can_be_several_steps_out_says_so() {
    let says = |inputs| {
        let emitted = Job::new("round(gold * 0.15)", inputs, "papyrus").emit();
        let is_noted = emitted.compiled.notes.iter().any(|note| note.message.contains("several steps out"));
        [is_noted, emitted.text().contains("several steps out")]
    };
    assert_eq!((says("gold=0..2000000000"), says("gold=0..2000000")), ([true; 2], [false; 2]));
}

#[test]
fn one_integer_over_another_takes_the_games_own_division() {
    for target in ["papyrus", "ut99"] {
        let emitted = Job::new("floor(gold / price)", "gold:int=0..2000000000 price:int=1..999", target).emit();
        assert_eq!(emitted.report().operations, 2, "{}", emitted.text());
    }
}

#[test]
fn the_same_formula_gives_the_same_bytes() {
    for target in LANGUAGES {
        let job = Job::new("exp(-t / 4) * sind(a + 90 * t) + atan2(t, a) / t", "t=0..20 a=0..360", target);
        let [first, second] = [(); 2].map(|()| serde_json::to_string(&job.emit().compiled).unwrap());
        assert_eq!(first, second);
    }
}

#[test]
fn a_percentage_holds_for_a_root_down_to_the_smallest_float() {
    let tiniest = f64::from(f32::from_bits(1));
    for (formula, exponent) in [("cbrt(x)", 1.0 / 3.0), ("root(x, 7)", 1.0 / 7.0), ("x ^ 0.45", 0.45)] {
        for target in LANGUAGES {
            let emitted = Job::new(formula, "x=0..100000", target).within("0.1%").with("--no-native").emit();
            for x in [0.0, tiniest, 3.0 * tiniest, 1.0, 100000.0] {
                emitted.assert_gives(&[x], x.powf(exponent), 0.001 * x.powf(exponent));
            }
        }
    }
}

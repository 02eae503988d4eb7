//! The intervals that every proof rests on, against arithmetic with hundreds of bits.

use dashu_float::round::mode::HalfEven;
use dashu_float::{Context, FBig};
use mathscribe::base::elementary::{Elementary, MOST_COEFFICIENTS};
use mathscribe::base::interval::Interval;

use super::judge::random::Random;

type Big = FBig<HalfEven, 2>;

/// A seventh difference with this step cancels some 500 bits and is off by about 2^-64, which leaves 53 intact.
const BITS: usize = 720;
const STEP: f64 = 1.0 / (1_u128 << 64) as f64;

fn big(x: f64) -> Big {
    Big::try_from(x).unwrap().with_precision(BITS).value()
}

fn holds(range: Interval, x: &Big) -> bool {
    let is_above = |end: f64| end == f64::NEG_INFINITY || end.is_finite() && big(end) <= *x;
    let is_below = |end: f64| end == f64::INFINITY || end.is_finite() && *x <= big(end);
    is_above(range.low) && is_below(range.high) && (big(range.mignitude) <= *x || *x <= big(-range.mignitude))
}

fn precisely(function: Elementary, x: &Big) -> Big {
    use Elementary::*;
    let (context, one) = (Context::<HalfEven>::new(BITS), big(1.0));
    let of = |function, x: Big| precisely(function, &x);
    let result = match function {
        Exp => context.exp(x.repr(), None),
        Ln => context.ln(x.repr(), None),
        Sin => context.sin(x.repr(), None),
        Cos => context.cos(x.repr(), None),
        Atan => context.atan2(x.repr(), one.repr(), None),
        Asin => context.atan2(x.repr(), context.sqrt((&one - x * x).repr()).unwrap().value().repr(), None),
        Tan => return of(Sin, x.clone()) / of(Cos, x.clone()),
        Sinh => return (of(Exp, x.clone()) - of(Exp, -x)) / big(2.0),
        Cosh => return (of(Exp, x.clone()) + of(Exp, -x)) / big(2.0),
        Tanh => return of(Sinh, x.clone()) / of(Cosh, x.clone()),
        Erf => {
            // Abramowitz and Stegun, 7.1.5. Up to 4, 300 terms leave under 2^-800.
            let (mut power, mut sum, square) = (x.clone(), x.clone(), x * x);
            for n in (1..300).map(f64::from) {
                power = -power * &square / big(n);
                sum += &power / big(2.0 * n + 1.0);
            }
            return sum / context.sqrt(of(Atan, one).repr()).unwrap().value();
        }
        Reciprocal => return one / x,
        Power(exponent, _) => return of(Exp, big(exponent.0) * of(Ln, x.clone())),
        Tail(tail) => {
            let own = of(tail.function(), x + big(tail.centre()));
            let first_terms = [f64::from(tail.function() == Exp), 1.0, 0.0].into_iter().take(tail.order());
            return first_terms.fold(own, |rest, term| (rest - big(term)) / x);
        }
    };
    result.unwrap().value().with_precision(BITS).value()
}

/// Each function, with the largest argument to try and whether it may be negative.
fn functions() -> Vec<(Elementary, f64, bool)> {
    use Elementary::*;
    let signed = [(Exp, 80.0), (Sin, 1e4), (Cos, 1e4), (Tan, 20.0), (Asin, 0.999), (Atan, 1e4), (Sinh, 40.0)];
    let signed = signed.into_iter().chain([(Cosh, 40.0), (Tanh, 10.0), (Erf, 4.0), (Reciprocal, 1e9)]);
    let powers = [0.5, 2.2, -1.5, 1.0 / 3.0].map(|exponent| Elementary::power(Interval::point(exponent)));
    let positive = powers.into_iter().chain([Ln]).map(|function| (function, 1e6, false));
    let tails = mathscribe::base::tail::Tail::ALL.into_iter().flat_map(|tail| {
        let reach = if matches!(tail.function(), Ln | Asin) { 0.99 } else { 12.0 };
        [(Tail(tail), reach), (Tail(tail), 0.2)]
    });
    signed.chain(tails).map(|(function, reach)| (function, reach, true)).chain(positive).collect()
}

/// An interval of any width, down to a point, and a number in it that is often an end.
fn draw(random: &mut Random, reach: f64, is_signed: bool) -> (Interval, f64) {
    let start =
        if is_signed { random.between(-1.0, 1.0) } else { random.between(0.0, 1.0) } * reach * random.scale(16).abs();
    let end = start + (start.abs() + reach * random.scale(30).abs()) * random.scale(60).abs();
    let range = Interval::new(start, end.min(reach));
    (range, range.nearest_to(range.low + range.width() * random.between(-0.5, 1.5)))
}

#[test]
fn arithmetic_rounds_outward() {
    let mut random = Random::new(1);
    for _ in 0..4000 {
        let [(a, x), (b, y)] = [1e9, 3.0].map(|reach| draw(&mut random, reach, true));
        let (x, y) = (big(x), big(y));
        let results = [(a + b, &x + &y), (a - b, &x - &y), (a * b, &x * &y), (a / b, &x / &y), (a.square(), &x * &x)];
        for (index, (range, exact)) in results.iter().enumerate() {
            assert!(holds(*range, exact), "operation {index} on {a:?} and {b:?} gives {range:?}");
        }
    }
}

#[test]
fn a_functions_range_holds_its_values() {
    let mut random = Random::new(2);
    for (function, reach, is_signed) in functions() {
        for _ in 0..60 {
            let (range, x) = draw(&mut random, reach, is_signed);
            assert!(holds(function.range(range), &precisely(function, &big(x))), "{function:?} at {x} in {range:?}");
        }
    }
}

#[test]
fn a_series_holds_each_derivative_over_its_factorial() {
    let mut random = Random::new(3);
    for (function, reach, is_signed) in functions() {
        for _ in 0..6 {
            let (range, x) = draw(&mut random, reach, is_signed);
            let step = big(STEP) * big(x.abs().min(1.0));
            // Forward differences, which tend to the derivatives as the step does to zero.
            let at = |index: usize| precisely(function, &(big(x) + &step * big(index as f64)));
            let mut differences = Vec::from_iter((0..MOST_COEFFICIENTS).map(at));
            for (order, coefficient) in function.series(range, MOST_COEFFICIENTS).into_iter().enumerate() {
                let reach = Interval::new(coefficient.low, coefficient.high).widened(|end| end.abs() * 1e-17);
                assert!(holds(reach, &differences[0]), "{function:?} at {x} in {range:?}, order {order}");
                let divisor = &step * big(order as f64 + 1.0);
                differences = differences.windows(2).map(|pair| (&pair[1] - &pair[0]) / &divisor).collect();
            }
        }
    }
}

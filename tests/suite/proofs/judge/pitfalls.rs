//! Formulas that look like the left side of a rule, on ranges where its condition may fail.

use super::case::Case;
use super::random::Random;

/// `U` and `V` are the operands.
const FORMS: [&str; 55] = [
    "sqrt(U^2)",
    "(U^2)^0.5",
    "sqrt(U)*sqrt(V)",
    "U^1.5*V^1.5",
    "ln(U)+ln(V)",
    "ln(U)-ln(V)",
    "exp(ln(U))",
    "ln(U^2)",
    "exp(U)*exp(V)",
    "U/U",
    "(U*V)/U",
    "atan(U/V)",
    "asin(sin(U))",
    "acos(cos(U))",
    "tan(atan2(U,V))",
    "cos(atan2(U,V))",
    "sin(atan2(U,V))",
    "atan(U)+atan(V)",
    "atan(U)-atan(V)",
    "(U^2)^1.5",
    "(U^3)^2",
    "cbrt(U)^3",
    "(U*V)^0.5",
    "min(U^2,V^2)",
    "max(U*V,U*2)",
    "(if sqrt(U)<V then 1 else 2)",
    "(if U^2<V^2 then U else 3)",
    "(if 1/U<V then 1 else 5)",
    "(if U*V<V then 1 else 5)",
    "(if exp(U)>V then 1 else 4)",
    "(if ln(U)>V then 0 else 4)",
    "(if atan(U)<V then 1 else 4)",
    "(if acos(U)<V then 1 else 4)",
    "sqrt(U+1)-sqrt(U)",
    "(1-cos(U))/U",
    "(exp(U)-1)/U",
    "sin(U)/U",
    "sin(U*V)/sin(U)",
    "min(1,U/V)",
    "exp(-U/V)",
    "1/(1+U/V)",
    "U^2-V^2",
    "abs(U)*abs(V)",
    "sin(U)/cos(U)",
    "ln(1+U)/U",
    "U*V+U",
    "(U+V)",
    "(U-V)",
    "U*V",
    "1/(1/U+1/V)",
    "tanh(U/V)",
    "U^V",
    "floor(U/2+U/2)",
    "sqrt((U-V)^2+4*U*V)",
    "hypot(U,V)*cos(atan2(V,U))",
];
const RANGES: [&str; 8] = ["0..1", "-1..1", "0..4", "-3..3", "-4..0", "0.5..3", "-2..-0.5", "0..0.9"];

pub fn case(seed: u64) -> Case {
    let random = &mut Random::new(seed);
    loop {
        let formula = expression(random, 2);
        let used = ["a", "b", "c"]
            .into_iter()
            .filter(|&name| formula.split(|c: char| !c.is_alphanumeric()).any(|word| word == name));
        let inputs = String::from_iter(used.map(|name| format!("{name}={} ", random.pick(&RANGES))));
        let case = Case::new(&formula, &inputs, random.pick(&["mwscript", "papyrus", "udk"]));
        if case.values(100).len() >= 20 {
            return random
                .pick(&[None, Some("0.1% or 0.001"), Some("1% or 0.01")])
                .into_iter()
                .fold(case, Case::within);
        }
    }
}

fn expression(random: &mut Random, depth: usize) -> String {
    if depth == 0 {
        return random.pick(&["a", "b", "a", "b", "c"]).to_owned();
    }
    let [first, second] = [0.45, 0.25].map(|share| {
        let depth = if random.chance(share) { depth - 1 } else { 0 };
        expression(random, depth)
    });
    format!("({})", random.pick(&FORMS).replace('U', &first).replace('V', &second))
}

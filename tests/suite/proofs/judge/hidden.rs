//! Formulas with a feature too small for samples to chance on, at a place that is known.

use super::case::{Case, TARGETS};
use super::game_maths::rounded;
use super::random::Random;

pub struct Hidden {
    pub case: Case,
    /// The middle of the feature.
    pub at: Vec<f64>,
    /// The value there, known from how the formula was built.
    pub exact: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Cone,
    Disc,
    Fade,
    Gaussian,
    Window,
    Tent,
    Equality,
}

const SHAPES: [Shape; 7] =
    [Shape::Cone, Shape::Disc, Shape::Fade, Shape::Gaussian, Shape::Window, Shape::Tent, Shape::Equality];

/// Any 42 seeds in a row have every shape with every count of inputs.
pub fn feature(seed: u64) -> Hidden {
    let mut random = Random::new(!seed);
    let (shape, count) = (SHAPES[(seed % 7) as usize], 1 + (seed % 6) as usize);
    let reach = random.pick(&[1024.0, 4096.0, 8192.0, 100_000.0]);
    // The second half of the inputs may be the centre for the first.
    let follows = count % 2 == 0 && (random.chance(0.5) || count == 6);
    let dimensions = if follows { count / 2 } else { count };
    let is_round = matches!(shape, Shape::Cone | Shape::Disc | Shape::Fade);
    let has_vectors = is_round && dimensions == 3;
    let (names, declared) = if has_vectors {
        (["p.x", "p.y", "p.z", "q.x", "q.y", "q.z"], &["p:vec", "q:vec"][..count / 3])
    } else if shape == Shape::Equality && (follows || random.chance(0.6)) {
        (["a", "b", "c", "d", "f", "g"], &["a:int", "b:int", "c:int", "d:int", "f:int", "g:int"][..count])
    } else {
        (["x", "y", "z", "u", "v", "w"], &["x", "y", "z", "u", "v", "w"][..count])
    };

    let mut whole = |share: f64| (reach * random.between(-share, share)).round();
    let at = Vec::from_iter((0..count).map(|_| whole(0.9)));
    let parts = Vec::from_iter((0..count).map(|_| whole(0.5)));
    let is_sum = random.chance(0.5);
    let centres = Vec::from_iter((0..dimensions).map(|k| match (follows, is_sum) {
        (true, _) => plus(names[k + dimensions], at[k] - at[k + dimensions]),
        (_, true) => plus(&parts[k].to_string(), at[k] - parts[k]),
        _ => at[k].to_string(),
    }));
    let offsets = Vec::from_iter(names.iter().zip(&centres).map(|(name, centre)| format!("{name} - ({centre})")));
    let each = |form: &str, joint: &str| Vec::from_iter(offsets.iter().map(|it| form.replace('_', it))).join(joint);
    let distance = match &offsets[..] {
        [only] => format!("abs({only})"),
        [x, y] => format!("hypot({x}, {y})"),
        _ if has_vectors => format!("distance(p, vec({}))", centres.join(", ")),
        _ => format!("sqrt({})", each("(_)^2", " + ")),
    };

    // With fewer dimensions it must be narrower to be missed. A centre that is rounded needs room for that.
    let shares = match dimensions {
        1 if !follows => [1e-5, 3e-6],
        1 | 2 => [2e-3, 5e-4],
        _ => [3e-2, 4e-3],
    };
    let radius = rounded(reach * random.pick(&shares), 2);
    let height = random.pick(&[1.0, 1.0, 5.0, 40.0, 100.0]);
    let bump = match shape {
        Shape::Cone => format!("{height} * max(0, 1 - {distance} / {radius})"),
        Shape::Disc => format!("(if {distance} < {radius} then {height} else 0)"),
        Shape::Fade => format!("{height} * smoothstep({radius}, 0, {distance})"),
        Shape::Gaussian => format!("{height} * exp(-({}) / {radius}^2)", each("(_)^2", " + ")),
        Shape::Window => format!("(if {} then {height} else 0)", each(&format!("abs(_) < {radius}"), " and ")),
        Shape::Tent => format!("{height} * max(0, 1 - ({}) / {radius})", each("abs(_)", " + ")),
        Shape::Equality => {
            let tests = Vec::from_iter(names.iter().zip(&centres).map(|(name, centre)| format!("{name} == {centre}")));
            format!("(if {} then {height} else 0)", tests.join(" and "))
        }
    };
    let (first, share) = (names[0], at[0] / reach);
    let (ground, level) = match random.below(4) {
        0 => (format!(" + {first} / {reach}"), share),
        1 => (format!(" + sin({first} / {reach})"), share.sin()),
        _ => (String::new(), 0.0),
    };
    let inputs = Vec::from_iter(declared.iter().map(|name| format!("{name}=-{reach}..{reach}"))).join(" ");
    let within = rounded(height * random.pick(&[0.01, 0.002]), 1).to_string();
    Hidden {
        case: Case::new(&(bump + &ground), &inputs, random.pick(&TARGETS)).within(&within),
        at,
        exact: height + level,
    }
}

fn plus(first: &str, second: f64) -> String {
    format!("{first} {} {}", if second < 0.0 { '-' } else { '+' }, second.abs())
}

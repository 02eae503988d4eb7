//! The names that the language itself defines, and what other languages call them.

use super::value::Declared;
use crate::base::diagnostic::Diagnostic;
use crate::base::graph::Scalar;
use crate::base::integer::IntegerOp;
use crate::formula::syntax::tree::Name;
use crate::formula::{Builtin, Literal, Spatial, Triple};

/// The functions of `standard.math`. A recipe of the same name hides one.
pub const STANDARD_NAMES: [&str; 4] = [ROUND_TO_DIGITS, "remap", "snap", "factorial"];
pub const ROUND_TO_DIGITS: &str = "round_to_digits";
const INTEGER_FUNCTIONS: [(IntegerOp, [&str; 2]); 2] = [(IntegerOp::Gcd, ["a", "b"]), (IntegerOp::Choose, ["n", "k"])];
pub const CONSTANTS: [&str; 3] = ["pi", "tau", "e"];

/// A function that takes or gives a vector or a rotator.
#[derive(Clone, Copy)]
pub enum SpatialFunction {
    Make(Triple),
    Distance,
    Plain(Spatial),
}

/// Each with its name and its parameters.
pub const SPATIAL_FUNCTIONS: [(&str, &[&str], SpatialFunction); 13] = [
    ("vec", &["x", "y", "z"], SpatialFunction::Make(Triple::Vector)),
    ("rot", &["pitch", "yaw", "roll"], SpatialFunction::Make(Triple::Rotator)),
    ("dot", &["a", "b"], SpatialFunction::Plain(Spatial::Dot)),
    ("cross", &["a", "b"], SpatialFunction::Plain(Spatial::Cross)),
    ("length", &["v"], SpatialFunction::Plain(Spatial::Length)),
    ("distance", &["a", "b"], SpatialFunction::Distance),
    ("normalize", &["v"], SpatialFunction::Plain(Spatial::Normalize)),
    ("direction", &["r"], SpatialFunction::Plain(Spatial::Direction)),
    ("rotation", &["v"], SpatialFunction::Plain(Spatial::Rotation)),
    ("rotate", &["v", "r"], SpatialFunction::Plain(Spatial::Rotate)),
    ("unrotate", &["v", "r"], SpatialFunction::Plain(Spatial::Unrotate)),
    ("compose", &["a", "b"], SpatialFunction::Plain(Spatial::Compose)),
    ("slerp", &["a", "b", "t"], SpatialFunction::Plain(Spatial::Slerp)),
];

pub fn constant(name: &str) -> Option<Literal> {
    match name {
        "tau" => Some(Literal::Tau),
        "e" => Some(Literal::E),
        _ => name.eq_ignore_ascii_case("pi").then_some(Literal::Pi),
    }
}

pub fn function(name: &str) -> Option<Builtin> {
    Builtin::ALL.iter().copied().find(|builtin| builtin.name().eq_ignore_ascii_case(name))
}

pub fn integer_function(name: &str) -> Option<(IntegerOp, [&'static str; 2])> {
    INTEGER_FUNCTIONS.into_iter().find(|(function, _)| function.spelling().eq_ignore_ascii_case(name))
}

pub fn spatial_function(name: &str) -> Option<(&'static str, &'static [&'static str], SpatialFunction)> {
    SPATIAL_FUNCTIONS.into_iter().find(|(known, ..)| known.eq_ignore_ascii_case(name))
}

fn plain_spatial_functions() -> impl Iterator<Item = (&'static str, Spatial)> {
    let plain = |(name, _, function)| if let SpatialFunction::Plain(own) = function { Some((name, own)) } else { None };
    SPATIAL_FUNCTIONS.into_iter().filter_map(plain)
}

pub fn spatial_named(name: &str) -> Option<Spatial> {
    plain_spatial_functions().find(|&(known, _)| known == name).map(|(_, operation)| operation)
}

/// Empty for an operator.
pub fn spatial_name(operation: Spatial) -> &'static str {
    plain_spatial_functions().find(|&(_, own)| own == operation).map_or("", |(name, _)| name)
}

pub fn function_names<'a>() -> impl Iterator<Item = &'a str> {
    let of_numbers = Builtin::ALL.iter().map(|builtin| builtin.name()).chain(STANDARD_NAMES.into_iter().skip(1));
    let of_integers = INTEGER_FUNCTIONS.map(|(function, _)| function.spelling());
    of_numbers.chain(of_integers).chain(SPATIAL_FUNCTIONS.map(|(name, ..)| name))
}

pub fn declared_type(name: Option<&Name>) -> Result<Option<Declared>, Diagnostic> {
    let Some(name) = name else { return Ok(None) };
    let advice = match name.text.to_ascii_lowercase().as_str() {
        "float" => return Ok(Some(Declared::FLOAT)),
        "int" => return Ok(Some(Declared::Single(Scalar::Int))),
        "bool" => return Ok(Some(Declared::Single(Scalar::Bool))),
        "vec" => return Ok(Some(Declared::Triple(Triple::Vector))),
        "rot" => return Ok(Some(Declared::Triple(Triple::Rotator))),
        "vector" | "vec3" | "vector3" => "did you mean `vec`?",
        "rotator" | "rotation" => "did you mean `rot`?",
        "short" | "long" | "integer" | "byte" => "did you mean `int`?",
        "double" | "real" | "number" => "did you mean `float`?",
        "boolean" => "did you mean `bool`?",
        _ => "the types are `float`, `int`, `bool`, `vec` and `rot`",
    };
    Err(Diagnostic::error(format!("unknown type `{}`", name.text)).at(name.span).help(advice))
}

/// What to write for a function that is known from another language or from paper.
pub fn translation(name: &str) -> Option<&'static str> {
    Some(match name.to_ascii_lowercase().as_str() {
        "sgn" | "signum" => "sign",
        "ceiling" | "fceil" => "ceil",
        "ffloor" => "floor",
        "loge" => "ln",
        "lg" => "log10",
        "arcsin" => "asin",
        "arccos" => "acos",
        "arctan" | "arctg" | "atn" => "atan",
        "arctan2" => "atan2",
        "sine" => "sin",
        "cosine" => "cos",
        "tg" | "tangent" => "tan",
        "cot" => "1 / tan(x)",
        "sec" => "1 / cos(x)",
        "csc" | "cosec" => "1 / sin(x)",
        "asinh" => "ln(x + sqrt(x^2 + 1))",
        "acosh" => "ln(x + sqrt(x^2 - 1))",
        "atanh" => "ln((1 + x) / (1 - x)) / 2",
        "log1p" => "ln(1 + x)",
        "expm1" => "exp(x) - 1",
        "power" => "pow",
        "square" => "x^2",
        "squareroot" | "getsquareroot" => "sqrt",
        "fabs" => "abs",
        "fmin" | "minimum" => "min",
        "fmax" | "maximum" => "max",
        "fclamp" => "clamp",
        "saturate" => "clamp(x, 0, 1)",
        "fmod" | "rem" => "a % b",
        "modulo" => "mod",
        "fract" => "frac",
        "int" | "truncate" => "trunc",
        "mix" => "lerp",
        "sum" => "sum(i in 1..n, i^2)",
        "product" | "prod" => "product(i in 1..n, 1 - i / 100)",
        "solve" => "solve(n in 0..100, n^2 == x)",
        "fact" => "factorial",
        "combin" | "comb" | "binomial" | "ncr" => "choose",
        "mround" => "snap",
        "erfc" => "1 - erf(x)",
        "lcm" => "a * b / gcd(a, b)",
        "bitand" | "logicaland" => "a & b",
        "bitor" | "logicalor" => "a | b",
        "xor" | "bitxor" | "logicalxor" => "(a | b) - (a & b)",
        "degrees" | "radianstodegrees" => "deg",
        "radians" | "degreestoradians" => "rad",
        "vect" | "vec3" | "vector3" => "vec",
        "vector" => "vec(x, y, z)` or `direction(r)",
        "rotator" => "rot(pitch, yaw, roll)` or `rotation(v)",
        "vsize" | "len" | "norm" | "magnitude" => "length",
        "vsizesq" => "dot(v, v)",
        "dist" | "getdistance" => "distance",
        "normal" | "unit" => "normalize",
        "quatslerp" | "rlerp" => "slerp",
        _ => return None,
    })
}

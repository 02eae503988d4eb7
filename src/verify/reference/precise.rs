//! The formula with hundreds of bits, for the few points at which f64 cancels or overflows.

use dashu_float::round::mode::HalfEven;
use dashu_float::{Context, DBig, FBig, FpError, FpResult};

use super::{Reference, value};
use crate::formula::{Builtin, Literal, Op};

type Big = FBig<HalfEven, 2>;
type Precise = Result<Big, Gap>;

const LEAST_BITS: usize = 192;
/// The last bits of a value are taken for rounding error: a difference within them is zero.
const UNTRUSTED_BITS: isize = 48;
/// Time grows with an argument's exponent, so larger arguments are refused.
const LARGEST_GROWTH: f64 = 2e4;
const LARGEST_MAGNITUDE: isize = 1 << 15;
const LARGEST_REDUCED_MAGNITUDE: isize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Gap {
    Undefined,
    OutOfReach,
}

impl Reference<'_> {
    /// Each output at one point: NaN where it is undefined, and `None` where it would take too long.
    pub fn precisely(&self, input: &[f64]) -> Vec<Option<f64>> {
        // A series in a tiny input cancels as many bits as the input has leading zeros, for each term that is lost.
        let smallest = input.iter().filter(|x| **x != 0.0).fold(1.0, |least: f64, x| least.min(x.abs()));
        let arithmetic = Arithmetic::new(LEAST_BITS + 3 * -pxfm::f_log2(smallest) as usize);
        let mut values = vec![Err(Gap::OutOfReach); self.formula.graph.len()];
        for (id, node) in self.nodes() {
            let arg = |index: usize| values[node.args[index].index()].clone();
            let outcome = match &node.op {
                Op::Input(index) => arithmetic.number(input[*index]),
                Op::If => arg(0).and_then(|condition| arg(if is_zero(&condition) { 2 } else { 1 })),
                op => (0..node.args.len())
                    .map(arg)
                    .collect::<Result<Vec<_>, _>>()
                    .and_then(|args| arithmetic.apply(op, &args)),
            };
            values[id.index()] = outcome.and_then(|value| limited(value, LARGEST_MAGNITUDE));
        }
        let outputs = self.formula.outputs.iter().map(|output| match &values[output.node.index()] {
            Ok(value) => Some(value.to_f64().value()),
            Err(gap) => (*gap == Gap::Undefined).then_some(f64::NAN),
        });
        outputs.collect()
    }
}

struct Arithmetic {
    context: Context<HalfEven>,
    pi: std::cell::OnceCell<Big>,
}

impl Arithmetic {
    fn new(bits: usize) -> Self {
        Self { context: Context::new(bits), pi: std::cell::OnceCell::new() }
    }

    fn apply(&self, op: &Op, args: &[Big]) -> Precise {
        match (op, args) {
            (Op::Literal(literal), _) => self.literal(literal),
            (Op::Negate, [x]) => Ok(-x),
            (Op::Add, [a, b]) => Ok(self.difference(a, &-b)),
            (Op::Subtract, [a, b]) => Ok(self.difference(a, b)),
            (Op::Multiply, [a, b]) => Ok(a * b),
            (Op::Divide, [a, b]) => divide(a, b),
            (Op::Remainder, [a, b]) => self.remainder(a, b, Big::trunc),
            (Op::Compare(comparison), [a, b]) => {
                Ok(self.whole(comparison.holds(sign(&self.difference(a, b)), 0).into()))
            }
            (Op::Not, [x]) => Ok(self.whole(is_zero(x).into())),
            (Op::Integer(_) | Op::Table(_) | Op::Root(_), _) => {
                // These are only as good as f64 makes them, which is enough to tell whether they have a value.
                let own = value(op, &Vec::from_iter(args.iter().map(|arg| arg.to_f64().value())));
                if own.is_nan() && matches!(op, Op::Root(_)) { Err(Gap::Undefined) } else { self.number(own) }
            }
            (Op::Call(builtin), [x]) => self.unary(*builtin, x),
            (Op::Call(builtin), [x, y]) => self.binary(*builtin, x, y),
            (Op::Call(builtin), [x, y, z]) => self.ternary(*builtin, x, y, z),
            _ => Err(Gap::OutOfReach),
        }
    }

    fn unary(&self, builtin: Builtin, x: &Big) -> Precise {
        use Builtin::*;
        let (context, one) = (&self.context, self.whole(1));
        let of = |builtin: Builtin, x: Precise| self.unary(builtin, &x?);
        let on = |builtin: Builtin| self.unary(builtin, x);
        match builtin {
            Sin | Cos => {
                let x = limited(x.clone(), LARGEST_REDUCED_MAGNITUDE)?;
                let wave = if builtin == Sin { context.sin(x.repr(), None) } else { context.cos(x.repr(), None) };
                Ok(self.unless_lost(self.finished(wave)?, &x))
            }
            Tan => divide(&on(Sin)?, &on(Cos)?),
            Asin => self.binary(Atan2, x, &of(Sqrt, Ok(self.difference(&one, &(x * x))))?),
            Acos => self.binary(Atan2, &of(Sqrt, Ok(self.difference(&one, &(x * x))))?, x),
            Atan => self.binary(Atan2, x, &one),
            Sind => of(Sin, on(Rad)),
            Cosd => of(Cos, on(Rad)),
            Tand => of(Tan, on(Rad)),
            Asind => of(Deg, on(Asin)),
            Acosd => of(Deg, on(Acos)),
            Atand => of(Deg, on(Atan)),
            Deg => Ok(x * self.whole(180) / self.pi()),
            Rad => Ok(x * self.pi() / self.whole(180)),
            Exp if x.to_f64().value().abs() > LARGEST_GROWTH => Err(Gap::OutOfReach),
            Exp => self.finished(context.exp(x.repr(), None)),
            Exp2 => self.power(&self.whole(2), x),
            Exp10 => self.power(&self.whole(10), x),
            Ln if sign(x) <= 0 => Err(Gap::Undefined),
            Ln => Ok(self.unless_lost(self.finished(context.ln(x.repr(), None))?, &one)),
            Log2 => self.binary(Log, x, &self.whole(2)),
            Log10 => self.binary(Log, x, &self.whole(10)),
            Sqrt if sign(x) < 0 => Err(Gap::Undefined),
            Sqrt => self.finished(context.sqrt(x.repr())),
            Cbrt => self.binary(Root, x, &self.whole(3)),
            Sinh | Cosh => {
                let (rising, falling) = (on(Exp)?, of(Exp, Ok(-x))?);
                Ok(if builtin == Sinh { rising - falling } else { rising + falling } / self.whole(2))
            }
            Tanh => divide(&on(Sinh)?, &on(Cosh)?),
            Erf => self.erf(x),
            Abs => Ok(x * self.whole(sign(x))),
            Sign => Ok(self.whole(sign(x))),
            Floor => self.rounded(x, Big::floor),
            Ceil => self.rounded(x, Big::ceil),
            Trunc => self.rounded(x, Big::trunc),
            Round => of(Trunc, Ok(x + self.whole(sign(x)) / self.whole(2))),
            Frac => self.remainder(x, &one, Big::floor),
            _ => Err(Gap::OutOfReach),
        }
    }

    fn binary(&self, builtin: Builtin, x: &Big, y: &Big) -> Precise {
        use Builtin::*;
        match builtin {
            Atan2 if is_zero(x) => Ok(self.pi() * self.whole((sign(y) < 0).into())),
            Atan2 => self.finished(self.context.atan2(x.repr(), y.repr(), None)),
            Atan2d => self.unary(Deg, &self.binary(Atan2, x, y)?),
            Log => divide(&self.unary(Ln, x)?, &self.unary(Ln, y)?),
            Pow => self.power(x, y),
            Root if sign(x) < 0 && self.is_odd(y)? => Ok(-self.binary(Root, &-x, y)?),
            Root if sign(x) < 0 => Err(Gap::Undefined),
            Root => self.power(x, &divide(&self.whole(1), y)?),
            Hypot => self.unary(Sqrt, &(x * x + y * y)),
            Mod => self.remainder(x, y, Big::floor),
            Min => Ok(x.min(y).clone()),
            Max => Ok(x.max(y).clone()),
            _ => Err(Gap::OutOfReach),
        }
    }

    fn ternary(&self, builtin: Builtin, x: &Big, y: &Big, z: &Big) -> Precise {
        match builtin {
            Builtin::Clamp => Ok(x.max(y).min(z).clone()),
            Builtin::Wrap => Ok(self.difference(&self.remainder(&(x - y), &self.difference(z, y), Big::floor)?, &-y)),
            Builtin::Lerp => Ok(self.difference(x, &(self.difference(x, y) * z))),
            Builtin::Smoothstep => {
                let t = divide(&self.difference(z, x), &self.difference(y, x))?.clamp(self.whole(0), self.whole(1));
                Ok(&t * &t * (self.whole(3) - self.whole(2) * &t))
            }
            _ => Err(Gap::OutOfReach),
        }
    }

    /// `2 / sqrt(pi) * exp(-x^2)` times a series whose terms have one sign: Abramowitz and Stegun, 7.1.6.
    fn erf(&self, x: &Big) -> Precise {
        let (square, mut term, mut sum) = (x * x, x.clone(), x.clone());
        // Beyond this, what is left of 1 is below the precision.
        if square.to_f64().value() > self.context.precision() as f64 {
            return Ok(self.whole(sign(x)));
        }
        for odd in (3..).step_by(2) {
            term = term * &square * self.whole(2) / self.whole(odd);
            if is_zero(&self.unless_lost(&term * self.whole(i32::MAX), &sum)) {
                break;
            }
            sum += &term;
        }
        Ok(sum * self.whole(2) * self.unary(Builtin::Exp, &-square)? / self.unary(Builtin::Sqrt, self.pi())?)
    }

    fn power(&self, base: &Big, exponent: &Big) -> Precise {
        match (sign(base), sign(exponent)) {
            (_, 0) => Ok(self.whole(1)),
            (0, 1) => Ok(self.whole(0)),
            (0, _) => Err(Gap::Undefined),
            _ if *exponent == self.whole(2) => Ok(base * base),
            (1, _) => self.unary(Builtin::Exp, &(exponent * self.unary(Builtin::Ln, base)?)),
            _ if !is_zero(&self.unary(Builtin::Frac, exponent)?) => Err(Gap::Undefined),
            _ => Ok(self.power(&-base, exponent)? * self.whole(if self.is_odd(exponent)? { -1 } else { 1 })),
        }
    }

    fn is_odd(&self, x: &Big) -> Result<bool, Gap> {
        Ok(is_zero(&self.remainder(&(x + self.whole(1)), &self.whole(2), Big::floor)?))
    }

    fn remainder(&self, a: &Big, b: &Big, round: fn(&Big) -> Big) -> Precise {
        Ok(self.difference(a, &(b * self.rounded(&divide(a, b)?, round)?)))
    }

    fn rounded(&self, x: &Big, round: fn(&Big) -> Big) -> Precise {
        let nearest = self.widened(limited(x.clone(), LARGEST_REDUCED_MAGNITUDE)?.round());
        Ok(if is_zero(&self.difference(x, &nearest)) { nearest } else { self.widened(round(x)) })
    }

    fn difference(&self, a: &Big, b: &Big) -> Big {
        self.unless_lost(a - b, a)
    }

    /// Zero, if `value` is no more than the rounding error of `source`.
    fn unless_lost(&self, value: Big, source: &Big) -> Big {
        let trusted = self.context.precision() as isize - UNTRUSTED_BITS;
        let is_lost = is_zero(&value) || (!is_zero(source) && magnitude(&value) < magnitude(source) - trusted);
        if is_lost { self.whole(0) } else { value }
    }

    fn literal(&self, literal: &Literal) -> Precise {
        match literal {
            Literal::Decimal { digits, value } if value.0.is_normal() => {
                let decimal = digits.parse::<DBig>().map_err(|_| Gap::OutOfReach)?.with_rounding::<HalfEven>();
                Ok(decimal.with_base_and_precision::<2>(self.context.precision()).value())
            }
            Literal::Decimal { .. } | Literal::Bool(_) => self.number(literal.value()),
            Literal::Pi => Ok(self.pi().clone()),
            Literal::Tau => Ok(self.pi() * self.whole(2)),
            Literal::E => self.unary(Builtin::Exp, &self.whole(1)),
        }
    }

    fn number(&self, value: f64) -> Precise {
        Big::try_from(value).ok().filter(|_| value.is_finite()).map(|big| self.widened(big)).ok_or(Gap::OutOfReach)
    }

    fn whole(&self, value: i32) -> Big {
        self.widened(Big::from(value))
    }

    fn pi(&self) -> &Big {
        self.pi.get_or_init(|| Big::pi(self.context.precision()))
    }

    fn widened(&self, value: Big) -> Big {
        value.with_precision(self.context.precision()).value()
    }

    fn finished(&self, result: FpResult<Big>) -> Precise {
        match result.map(|rounded| rounded.value()) {
            Ok(value) if value.repr().is_finite() => Ok(self.widened(value)),
            Err(FpError::OutOfDomain) => Err(Gap::Undefined),
            _ => Err(Gap::OutOfReach),
        }
    }
}

fn divide(a: &Big, b: &Big) -> Precise {
    if is_zero(b) { Err(Gap::Undefined) } else { Ok(a / b) }
}

fn is_zero(x: &Big) -> bool {
    x.repr().significand().is_zero()
}

fn sign(x: &Big) -> i32 {
    if is_zero(x) { 0 } else { x.cmp(&Big::ZERO) as i32 }
}

/// About the base-2 logarithm of the size.
fn magnitude(x: &Big) -> isize {
    if is_zero(x) { 0 } else { x.repr().exponent() + x.repr().digits() as isize }
}

fn limited(x: Big, largest_magnitude: isize) -> Precise {
    if (-LARGEST_MAGNITUDE..=largest_magnitude).contains(&magnitude(&x)) { Ok(x) } else { Err(Gap::OutOfReach) }
}

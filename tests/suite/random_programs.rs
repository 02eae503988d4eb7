//! Seeded programs in the shape that lowering gives: one operation a statement, and joins copied at the end of each arm.

use mathscribe::base::graph::Comparison;
use mathscribe::games::Target;
use mathscribe::program::{Expr, Native, Operator, Program, Statement, Type, VarId};

const FLOATS: [f32; 12] =
    [1.0, -1.0, 2.0, -2.0, 0.5, -0.333_333_34, 3.123_456_7, 0.000_123_456_7, -7.25, 40_000.0, 0.0, 90.0];
const COMPARISONS: [Comparison; 6] = {
    use Comparison::*;
    [Less, LessOrEqual, Greater, GreaterOrEqual, Equal, NotEqual]
};
const NAMES: [&str; 8] = ["x", "X", "name", "t1", "max_hp", "loat", "größe", "result"];
/// No value passes this for inputs within [`INPUT_BOUND`], so nothing overflows or becomes NaN.
const LARGEST: f64 = 1e8;
const INPUT_BOUND: f64 = 8.0;

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % count
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// A column of values for each of the program's inputs, or for each field of one.
    pub fn inputs(&mut self, program: &Program, count: usize) -> Vec<Vec<f64>> {
        let mut value = |ty| match (ty, self.below(3)) {
            (Type::Bool, _) => self.below(2) as f64,
            (Type::Rotator, _) => self.below(131_072) as f64 - 65_536.0,
            (Type::Float | Type::Vector, 1..) => f64::from(self.below(16_001) as f32 / 1000.0 - 8.0),
            _ => self.below(7) as f64 - 3.0,
        };
        let types = program.inputs.iter().map(|id| program.variables[id.0].ty);
        types.flat_map(|ty| vec![ty; ty.width()]).map(|ty| (0..count).map(|_| value(ty)).collect()).collect()
    }
}

/// A value and a bound on its magnitude.
type Bounded = (Expr, f64);

struct Builder<'a> {
    random: Random,
    target: &'a Target,
    program: Program,
    /// The variables that the next statement may read.
    visible: Vec<(VarId, f64)>,
    block: Vec<Statement>,
}

/// `sums` random stretches of `steps` steps each. With several, their results are added up so that all are needed.
pub fn program(seed: u64, target: &Target, sums: usize, steps: usize) -> Program {
    let mut builder =
        Builder { random: Random(seed), target, program: Program::default(), visible: Vec::new(), block: Vec::new() };
    for (name, ty) in [("a", Type::Float), ("x", Type::Float), ("count", Type::Int), ("flag", Type::Bool)] {
        let id = builder.program.declare(Some(name.into()), ty);
        builder.program.inputs.push(id);
        builder.visible.push((id, INPUT_BOUND));
    }
    let mut total = builder.operand(Type::Float);
    for index in 0..sums {
        builder.visible.truncate(builder.program.inputs.len());
        builder.steps(steps, 3);
        let term = builder.variable(Type::Float);
        total =
            if index == 0 { term } else { builder.set(Type::Float, arithmetic(Operator::Add, total.0, term.0), 0.0) };
    }
    for index in 0..builder.random.pick(&[1, 1, 2, 3]) {
        let ty = if sums > 1 && index == 0 { Type::Float } else { builder.any_type() };
        let value = if index == 0 && ty == Type::Float { total.0.clone() } else { builder.operand(ty).0 };
        let output = builder.program.declare(Some(["result", "x", "other"][index].into()), ty);
        builder.program.outputs.push(output);
        builder.block.push(Statement::Set(output, value));
    }
    Program { body: builder.block, ..builder.program }
}

pub fn arithmetic(operator: Operator, left: Expr, right: Expr) -> Expr {
    Expr::Arithmetic(operator, left.into(), right.into())
}

pub fn compare(comparison: Comparison, left: Expr, right: Expr) -> Expr {
    Expr::Compare(comparison, left.into(), right.into())
}

impl Builder<'_> {
    fn any_type(&mut self) -> Type {
        self.random.pick(&[Type::Float, Type::Float, Type::Float, Type::Int, Type::Bool])
    }

    fn variable(&mut self, ty: Type) -> Bounded {
        let mut alike = self.visible.iter().rev().filter(|(id, _)| self.program.type_of(&Expr::Var(*id)) == ty);
        let back = self.random.pick(&[1, 1, 1, 2, 2, 3, 5, 9]);
        let (id, bound) = alike.by_ref().take(back).last().expect("there is an input of each type");
        (Expr::Var(*id), *bound)
    }

    fn operand(&mut self, ty: Type) -> Bounded {
        match (ty, self.random.below(3)) {
            (Type::Float, 0) => {
                let value = self.random.pick(&FLOATS);
                (Expr::Float(value), value.abs().into())
            }
            (Type::Int, 0) => (Expr::Int(self.random.below(7) as i32 - 3), 3.0),
            (Type::Bool, 0) => (Expr::Bool(self.random.below(2) == 0), 1.0),
            _ => self.variable(ty),
        }
    }

    fn declare(&mut self, ty: Type) -> VarId {
        let name = (self.random.below(8) == 0).then(|| self.random.pick(&NAMES).to_owned());
        self.program.declare(name, ty)
    }

    fn set(&mut self, ty: Type, value: Expr, bound: f64) -> Bounded {
        let is_short = ty == Type::Int && self.target.has_short && bound < 30_000.0;
        let id = self.declare(if is_short { Type::Short } else { ty });
        self.block.push(Statement::Set(id, value));
        if bound < LARGEST {
            self.visible.push((id, bound));
        }
        (Expr::Var(id), bound)
    }

    fn steps(&mut self, count: usize, depth: usize) {
        for _ in 0..count {
            match self.random.below(20) {
                0..=8 => self.arithmetic(),
                9 => {
                    let ty = self.random.pick(&[Type::Float, Type::Float, Type::Int]);
                    let (value, bound) = self.variable(ty);
                    self.set(ty, Expr::Negate(value.into()), bound);
                }
                10 => self.comparison(),
                11 | 12 => self.copy(),
                13 => self.native(),
                14 => self.guarded_division(),
                15 if self.random.below(3) == 0 => self.reduction_loop(),
                _ if depth > 0 => self.branch(depth - 1),
                _ => self.arithmetic(),
            }
        }
    }

    fn arithmetic(&mut self) {
        let types = [0, 1].map(|_| self.random.pick(&[Type::Float, Type::Float, Type::Float, Type::Int]));
        let ty = if types.contains(&Type::Float) { Type::Float } else { Type::Int };
        let mut sides = [self.variable(types[0]), self.operand(types[1])];
        sides.rotate_left(self.random.below(2));
        let [(left, a), (right, b)] = sides;
        let (operator, bound) =
            self.random.pick(&[(Operator::Add, a + b), (Operator::Subtract, a + b), (Operator::Multiply, a * b)]);
        self.set(ty, arithmetic(operator, left, right), bound);
    }

    fn comparison(&mut self) {
        let ty = self.any_type();
        let comparison = self.random.pick(&COMPARISONS[if ty == Type::Bool { 4 } else { 0 }..]);
        let mut sides = [self.variable(ty).0, self.operand(ty).0];
        sides.rotate_left(self.random.below(2));
        let [left, right] = sides;
        self.set(Type::Bool, compare(comparison, left, right), 1.0);
    }

    fn copy(&mut self) {
        let (to, from) =
            self.random.pick(&[(Type::Float, Type::Float), (Type::Float, Type::Int), (Type::Int, Type::Float)]);
        let (value, bound) = self.variable(from);
        self.set(to, value, bound);
    }

    fn native(&mut self) {
        use Native::*;
        let native =
            self.random.pick(&[Sqrt, Abs, Sin, SinDegrees, Min, MaxInt, FloorToInt, Remainder, RemainderInt, Pow]);
        let native = if self.target.spelling(native).is_some() { native } else { Sqrt };
        let ty = native.parameters()[0];
        let (first, bound) = self.variable(ty);
        let (args, bound) = match native {
            Sqrt => (vec![self.set(ty, arithmetic(Operator::Multiply, first.clone(), first), bound * bound).0], bound),
            Pow => (vec![first, Expr::Float(2.0)], bound * bound),
            Remainder => (vec![first, Expr::Float(-2.5)], bound),
            RemainderInt => (vec![first, Expr::Int(3)], bound),
            Min | MaxInt => {
                let (second, other) = self.operand(ty);
                (vec![first, second], bound.max(other))
            }
            _ => (vec![first], bound),
        };
        self.set(native.result(), Expr::Native(native, args), bound + 1.0);
    }

    /// Stops the script for some inputs if the division is moved out of its arm.
    fn guarded_division(&mut self) {
        let ((dividend, bound), (divisor, _)) = (self.operand(Type::Float), self.variable(Type::Float));
        let (is_safe, _) = self.set(Type::Bool, compare(Comparison::Greater, divisor.clone(), Expr::Float(0.5)), 1.0);
        let (quotient, join) = (self.declare(Type::Float), self.declare(Type::Float));
        let division = Statement::Set(quotient, arithmetic(Operator::Divide, dividend.clone(), divisor));
        let then = vec![division, Statement::Set(join, Expr::Var(quotient))];
        self.block.push(Statement::If(is_safe, then, vec![Statement::Set(join, dividend)]));
        self.set(Type::Float, Expr::Var(join), 2.0 * bound);
    }

    fn reduction_loop(&mut self) {
        let ((start, bound), (step, step_bound)) = (self.variable(Type::Float), self.operand(Type::Float));
        let (value, sum) = (self.declare(Type::Float), self.declare(Type::Float));
        self.block.extend([Statement::Set(value, start), Statement::Set(sum, Expr::Float(0.0))]);
        for limit in [4.0, 2.0].into_iter().take(1 + self.random.below(2)) {
            let [halved, partial, next] = [0; 3].map(|_| self.declare(Type::Float));
            let mut body = vec![
                Statement::Set(halved, arithmetic(Operator::Multiply, Expr::Var(value), Expr::Float(0.5))),
                Statement::Set(partial, arithmetic(Operator::Add, Expr::Var(value), step.clone())),
                Statement::Set(next, arithmetic(Operator::Add, Expr::Var(sum), Expr::Var(partial))),
                Statement::Set(value, Expr::Var(halved)),
                Statement::Set(sum, Expr::Var(next)),
            ];
            if self.target.is_extension(Native::Sin) && self.random.below(2) == 0 {
                body[1] = Statement::Set(partial, Expr::Native(Native::Sin, vec![step.clone()]));
            }
            self.block.push(Statement::While(compare(Comparison::Greater, Expr::Var(value), Expr::Float(limit)), body));
        }
        self.set(Type::Float, Expr::Var(sum), 2.0 * bound + 30.0 * step_bound);
        self.set(Type::Float, Expr::Var(value), bound);
    }

    fn branch(&mut self, depth: usize) {
        if self.random.below(2) == 0 {
            self.comparison();
        }
        let (condition, _) = self.variable(Type::Bool);
        let types: Vec<Type> = (0..self.random.pick(&[1, 1, 2, 3])).map(|_| self.any_type()).collect();
        let mut joins: Vec<(VarId, f64)> = types.iter().map(|&ty| (self.declare(ty), 0.0)).collect();
        let [then, otherwise] = [0, 1].map(|_| {
            let (outer, visible) = (std::mem::take(&mut self.block), self.visible.len());
            let steps = self.random.below(4);
            self.steps(steps, depth);
            for ((join, bound), &ty) in joins.iter_mut().zip(&types) {
                let (value, own_bound) = self.operand(ty);
                *bound = bound.max(own_bound);
                self.block.push(Statement::Set(*join, value));
            }
            self.visible.truncate(visible);
            std::mem::replace(&mut self.block, outer)
        });
        self.block.push(Statement::If(condition, then, otherwise));
        self.visible.extend(joins);
    }
}

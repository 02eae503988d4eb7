//! Programs with structs, in the shape that lowering gives, keep their values and print as a person would write them.

use mathscribe::base::graph::Comparison;
use mathscribe::games::Target;
use mathscribe::options::Form;
use mathscribe::program::Native::{self, *};
use mathscribe::program::Operator::{self, Add, Divide, Multiply, Subtract};
use mathscribe::program::Type::{self, Float, Int, Quat, Rotator, Vector};
use mathscribe::program::{Expr, Program, Statement, VarId};

use crate::random_programs::{Random, arithmetic, compare};
use crate::round_trip::round_trip;

/// Gives each operation a variable of its own.
struct Writer(Program);

const A: Expr = Expr::Var(VarId(0));
const B: Expr = Expr::Var(VarId(1));
const R: Expr = Expr::Var(VarId(2));
const S: Expr = Expr::Var(VarId(3));
const T: Expr = Expr::Var(VarId(4));

impl Writer {
    fn new() -> Self {
        let mut program = Program::default();
        for (name, ty) in [("A", Vector), ("B", Vector), ("R", Rotator), ("S", Rotator), ("T", Float)] {
            let id = program.declare(Some(name.into()), ty);
            program.inputs.push(id);
        }
        Self(program)
    }

    fn flat(&mut self, mut expr: Expr) -> Expr {
        match &mut expr {
            Expr::Negate(a) | Expr::Field(a, _) => **a = self.flat((**a).clone()),
            Expr::Arithmetic(_, a, b) | Expr::Compare(_, a, b) => {
                (**a, **b) = (self.flat((**a).clone()), self.flat((**b).clone()));
            }
            Expr::Native(_, parts) | Expr::Pack(_, parts) => {
                parts.iter_mut().for_each(|part| *part = self.flat(part.clone()));
            }
            _ => return expr,
        }
        let id = self.0.declare(None, self.0.type_of(&expr));
        self.0.body.push(Statement::Set(id, expr));
        Expr::Var(id)
    }

    fn arm(&mut self, join: VarId, value: Expr) -> Vec<Statement> {
        let start = self.0.body.len();
        let value = self.flat(value);
        self.0.body.push(Statement::Set(join, value));
        self.0.body.split_off(start)
    }

    fn choose(&mut self, if_negative: Expr, then: Expr, otherwise: Expr) -> Expr {
        let condition = self.flat(compare(Comparison::Less, if_negative, Expr::Float(0.0)));
        let join = self.0.declare(None, self.0.type_of(&then));
        let (then, otherwise) = (self.arm(join, then), self.arm(join, otherwise));
        self.0.body.push(Statement::If(condition, then, otherwise));
        Expr::Var(join)
    }

    fn finish(mut self, results: Vec<Expr>) -> Program {
        for (name, result) in ["P", "Q", "U"].into_iter().zip(results) {
            let value = self.flat(result);
            let output = self.0.declare(Some(name.into()), self.0.type_of(&value));
            self.0.outputs.push(output);
            self.0.body.push(Statement::Set(output, value));
        }
        self.0
    }
}

fn call<const COUNT: usize>(native: Native, arguments: [Expr; COUNT]) -> Expr {
    Expr::Native(native, arguments.into())
}

fn field(whole: Expr, index: usize) -> Expr {
    Expr::Field(whole.into(), index)
}

fn vector(fields: [Expr; 3]) -> Expr {
    Expr::Pack(Vector, fields.into())
}

fn udk() -> &'static Target {
    Target::named("udk").unwrap()
}

fn statements(program: &Program) -> String {
    let (text, ..) = round_trip(program, udk(), Form::Snippet);
    let lines = text.lines().filter(|line| line.starts_with('\t') && !line.starts_with("\tlocal"));
    lines.map(str::trim).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_code_is_what_a_person_would_write() {
    let zero = || Expr::Float(0.0);
    let level = |v: Expr| vector([field(v.clone(), 0), field(v, 1), zero()]);
    let quats = [call(QuatFromRotator, [R]), call(QuatFromRotator, [S]), T];
    let cases = [
        (vec![call(Length, [arithmetic(Subtract, A, B)])], "return VSize(A - B);"),
        (vec![arithmetic(Add, call(Rotate, [A, R]), B)], "return (A >> R) + B;"),
        (vec![call(Unrotate, [arithmetic(Subtract, A, B), R])], "return (A - B) << R;"),
        (
            vec![call(QuatToRotator, [call(QuatSlerpShortest, quats)])],
            "return QuatToRotator(QuatSlerp(QuatFromRotator(R), QuatFromRotator(S), T, true));",
        ),
        (
            vec![compare(Comparison::Greater, call(Dot, [call(Cross, [A, B]), call(Direction, [R])]), zero())],
            "return ((A Cross B) Dot vector(R)) > 0.0;",
        ),
        (
            vec![arithmetic(Add, A, vector([Expr::Int(50), Expr::Float(-0.5), zero()]))],
            "return A + vect(50.0, -0.5, 0.0);",
        ),
        (vec![arithmetic(Add, Expr::Negate(A.into()), B)], "return B - A;"),
        (vec![level(A)], "A.Z = 0.0; return A;"),
        (vec![level(A), call(Rotation, [A])], "P = A; P.Z = 0.0; Q = rotator(A);"),
        (vec![vector([0, 1, 2].map(|index| field(B, index)))], "return B;"),
        (vec![vector([field(A, 1), field(A, 0), T])], "v1.X = A.Y; v1.Y = A.X; v1.Z = T; return v1;"),
        (vec![field(call(Cross, [A, B]), 2)], "v1 = A Cross B; return v1.Z;"),
        (
            vec![Expr::Pack(Rotator, vec![Expr::Int(0), field(R, 1), Expr::Int(7)])],
            "r1 = rot(0, 0, 7); r1.Yaw = R.Yaw; return r1;",
        ),
    ];
    for (results, expected) in cases {
        assert_eq!(statements(&Writer::new().finish(results)), expected);
    }
    let mut writer = Writer::new();
    let offset = writer.flat(arithmetic(Subtract, A, B));
    let program = writer.finish(vec![call(Normal, [level(offset)])]);
    assert_eq!(statements(&program), "v1 = A - B; v1.Z = 0.0; return Normal(v1);");
}

#[test]
fn a_quat_changes_its_sign_in_place() {
    let mut writer = Writer::new();
    let quat = writer.flat(call(QuatFromRotator, [R]));
    let flipped = Expr::Pack(Quat, (0..4).map(|index| Expr::Negate(field(quat.clone(), index).into())).collect());
    let chosen = writer.choose(T, flipped, quat);
    let from = writer.flat(call(QuatFromRotator, [S]));
    assert_eq!(
        statements(&writer.finish(vec![call(QuatToRotator, [call(QuatSlerp, [from, chosen, T])])])),
        "q1 = QuatFromRotator(R); if (T < 0.0) { q1.X = -q1.X; q1.Y = -q1.Y; q1.Z = -q1.Z; q1.W = -q1.W; } \
        return QuatToRotator(QuatSlerp(QuatFromRotator(S), q1, T));"
    );
}

#[test]
fn a_struct_made_from_itself_keeps_its_value() {
    let mut writer = Writer::new();
    let swapped =
        Statement::Set(VarId(0), vector([field(A, 1), field(A, 0), arithmetic(Add, field(A, 2), Expr::Float(5.0))]));
    writer.0.body.push(Statement::While(compare(Comparison::Less, field(A, 2), Expr::Float(8.0)), vec![swapped]));
    assert!(statements(&writer.finish(vec![A])).contains("A = v1;"));
}

struct Generator {
    writer: Writer,
    random: Random,
    known: Vec<Expr>,
}

impl Generator {
    fn known(&mut self, ty: Type) -> Option<Expr> {
        let alike: Vec<_> = self.known.iter().filter(|value| self.writer.0.type_of(value) == ty).collect();
        alike.iter().rev().nth(self.random.below(3).min(alike.len().saturating_sub(1))).copied().cloned()
    }

    fn value(&mut self, ty: Type, depth: usize) -> Expr {
        match ty {
            Float | Int if self.random.below(4) == 0 => self.literal(ty),
            _ if depth == 0 => self.known(ty).unwrap_or_else(|| self.operation(ty, 0)),
            _ => self.operation(ty, depth - 1),
        }
    }

    fn literal(&mut self, ty: Type) -> Expr {
        let number = self.random.pick(&[0, 1, -1, 3, -7]);
        if ty == Float { Expr::Float(number as f32 / 2.0) } else { Expr::Int(number) }
    }

    fn operation(&mut self, ty: Type, depth: usize) -> Expr {
        let arithmetic = |generator: &mut Self, (operator, left, right): (Operator, Type, Type)| {
            arithmetic(operator, generator.value(left, depth), generator.value(right, depth))
        };
        match (ty, self.random.below(6)) {
            (Int, _) => field(self.value(Rotator, depth), self.random.below(3)),
            (Float, 0..3) => field(self.value(Vector, depth), self.random.below(3)),
            (Vector | Rotator, 0..2) => {
                let base = self.known(ty).unwrap();
                let part = |index| match self.random.below(5) {
                    0 | 1 => field(base.clone(), index),
                    2 => field(base.clone(), self.random.below(3)),
                    3 => self.literal(ty.scalar()),
                    _ => self.value(ty.scalar(), depth),
                };
                Expr::Pack(ty, (0..3).map(part).collect())
            }
            (Vector, 2) if self.random.below(2) == 0 => Expr::Negate(self.value(ty, depth).into()),
            (Vector, 2) => Expr::Arithmetic(Divide, self.value(ty, depth).into(), Expr::Float(-3.0).into()),
            (Vector, 3) => {
                let shapes = [
                    (Add, ty, ty),
                    (Subtract, ty, ty),
                    (Multiply, ty, ty),
                    (Multiply, ty, Float),
                    (Multiply, Float, ty),
                ];
                let shape = self.random.pick(&shapes);
                arithmetic(self, shape)
            }
            (Rotator, 2) => {
                let operator = self.random.pick(&[Add, Subtract]);
                arithmetic(self, (operator, ty, ty))
            }
            (Quat, _) if depth == 0 => call(QuatFromRotator, [self.value(Rotator, 0)]),
            _ => {
                let natives = udk().natives().map(|(native, _)| native);
                let natives: Vec<_> =
                    natives.filter(|native| native.result() == ty && native.parameters()[0].is_struct()).collect();
                let native = self.random.pick(&natives);
                Expr::Native(native, native.parameters().iter().map(|&ty| self.value(ty, depth)).collect())
            }
        }
    }

    fn step(&mut self) -> Expr {
        let ty = self.random.pick(&[Vector, Vector, Vector, Rotator, Float]);
        let value = match self.random.below(3) {
            0 => {
                let (test, then, otherwise) = (self.value(Float, 1), self.value(ty, 1), self.value(ty, 0));
                self.writer.choose(test, then, otherwise)
            }
            depth => self.value(ty, depth),
        };
        let value = self.writer.flat(value);
        self.known.push(value.clone());
        value
    }
}

#[test]
fn random_programs_keep_their_values() {
    for seed in 0..1500 {
        let mut generator = Generator { writer: Writer::new(), random: Random(seed), known: vec![A, B, R, S, T] };
        let values: Vec<_> = (0..=seed % 7).map(|_| generator.step()).collect();
        let results = values.into_iter().rev().take(generator.random.pick(&[1, 1, 2, 3])).collect();
        round_trip(&generator.writer.finish(results), udk(), Form::Script);
    }
}

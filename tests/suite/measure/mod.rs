//! The measurement of accuracy, tried on scripts whose faults are known.

mod exact_values;
mod exhaustive;
mod hunting;
mod jumps;
mod orientations;

use mathscribe::base::graph::{NodeId, Scalar};
use mathscribe::formula::elaborate::{Source, SourceKind, formulas};
use mathscribe::formula::{Builtin, Formula, Op, Tolerance};
use mathscribe::program::{Expr, Native, Operator, Program, Statement, Type, VarId};
use mathscribe::verify::{Criterion, Verdict, Verifier};

fn formula(text: &str) -> Formula {
    let source = Source { text: text.to_owned(), kind: SourceKind::File };
    formulas(&source, None).unwrap_or_else(|error| panic!("{}", error.render("test", text))).remove(0)
}

fn criteria(formula: &Formula) -> Vec<Criterion> {
    let tolerances = formula.outputs.iter().map(|output| match output.within {
        _ if output.is_exact() => Tolerance::EXACT,
        within => within.unwrap_or(output.default_tolerance()),
    });
    tolerances.map(Criterion::new).collect()
}

/// Measures `script` against `exact`. Both are the bodies of a `fn` that starts with `header`.
fn verify(header: &str, exact: &str, script: &str) -> Verdict {
    let exact = formula(&format!("fn F{header} {exact}"));
    Verifier::new(&exact, None).unwrap().judge(&program(header, script), &criteria(&exact))
}

/// Runs a formula operation for operation, so that a test can write a script as one.
fn program(header: &str, body: &str) -> Program {
    let formula = formula(&format!("fn F{header} {body}"));
    let mut program = Program::default();
    for input in &formula.inputs {
        let variable = program.declare(None, type_of(input.ty));
        program.inputs.push(variable);
    }
    let mut body = Vec::new();
    for output in &formula.outputs {
        let variable = store(&formula, output.node, &mut program, &mut body);
        program.outputs.push(variable);
    }
    Program { body, ..program }
}

fn store(formula: &Formula, id: NodeId, program: &mut Program, body: &mut Vec<Statement>) -> VarId {
    let node = &formula.graph[id];
    let variable = program.declare(None, type_of(node.ty));
    if node.op == Op::If {
        let condition = Expr::Var(store(formula, node.args[0], program, body));
        let [then, otherwise] = [1, 2].map(|arm| {
            let mut statements = Vec::new();
            let value = store(formula, node.args[arm], program, &mut statements);
            statements.push(Statement::Set(variable, Expr::Var(value)));
            statements
        });
        body.push(Statement::If(condition, then, otherwise));
        return variable;
    }
    let args: Vec<Expr> = node.args.iter().map(|&arg| Expr::Var(store(formula, arg, program, body))).collect();
    let arg = |index: usize| Box::new(args[index].clone());
    let value = match &node.op {
        Op::Input(index) => Expr::Var(program.inputs[*index]),
        Op::Literal(literal) if node.ty == Scalar::Int => Expr::Int(literal.value() as i32),
        Op::Literal(literal) if node.ty == Scalar::Bool => Expr::Bool(literal.value() != 0.0),
        Op::Literal(literal) => Expr::Float(literal.value() as f32),
        Op::Negate => Expr::Negate(arg(0)),
        Op::Add => Expr::Arithmetic(Operator::Add, arg(0), arg(1)),
        Op::Subtract => Expr::Arithmetic(Operator::Subtract, arg(0), arg(1)),
        Op::Multiply => Expr::Arithmetic(Operator::Multiply, arg(0), arg(1)),
        Op::Divide => Expr::Arithmetic(Operator::Divide, Box::new(Expr::Cast(Type::Float, arg(0))), arg(1)),
        Op::Remainder => Expr::Native(Native::Remainder, args),
        Op::Compare(comparison) => Expr::Compare(*comparison, arg(0), arg(1)),
        Op::Call(Builtin::Trunc) => Expr::Cast(Type::Int, arg(0)),
        Op::Call(builtin) => Expr::Native(native(*builtin), args),
        Op::Not | Op::If => Expr::Not(arg(0)),
        other => panic!("the tests' scripts cannot hold {other:?}"),
    };
    body.push(Statement::Set(variable, value));
    variable
}

fn native(builtin: Builtin) -> Native {
    match builtin {
        Builtin::Sin => Native::Sin,
        Builtin::Cos => Native::Cos,
        Builtin::Tan => Native::Tan,
        Builtin::Atan2 => Native::Atan2,
        Builtin::Exp => Native::Exp,
        Builtin::Ln => Native::Ln,
        Builtin::Sqrt => Native::Sqrt,
        Builtin::Abs => Native::Abs,
        Builtin::Max => Native::Max,
        Builtin::Floor => Native::FloorToInt,
        other => panic!("the tests' scripts cannot call {}", other.name()),
    }
}

fn type_of(scalar: Scalar) -> Type {
    match scalar {
        Scalar::Float => Type::Float,
        Scalar::Int => Type::Int,
        Scalar::Bool => Type::Bool,
    }
}

//! Turns a program into register code, and decides what counts as an operation.

mod structs;

use std::collections::BTreeMap;
use std::mem;

use super::code::{Computation, Instruction, Loop, Register, RegisterCode};
use crate::base::graph::Comparison;
use crate::games::Costs;
use crate::program::{Expr, Operator, Program, Statement, Type, VarId};
use structs::field;

pub fn compile(program: &Program, costs: Costs) -> RegisterCode {
    let (mut initial, mut variables) = (Vec::new(), Vec::new());
    for variable in &program.variables {
        variables.push((initial.len(), variable.ty));
        initial.resize(initial.len() + variable.ty.width(), poison(variable.ty));
    }
    let variable_count = initial.len();
    let mut compiler = Compiler {
        variables: &variables,
        costs,
        initial,
        constants: BTreeMap::new(),
        doubles: program.is_wide.then(BTreeMap::new),
        temporaries: Vec::new(),
        temporaries_in_use: 0,
        steps: Vec::new(),
        uncharged: 0,
        stored: Vec::new(),
        singled_out: Vec::new(),
    };
    let body = compiler.block(&program.body);
    let typed = |ids: &[VarId]| {
        let values = ids.iter().map(|id| variables[id.0]);
        values.flat_map(|value| (0..value.1.width()).map(move |index| field(value, index))).collect()
    };
    let mut doubles = Vec::new();
    if let Some(constants) = compiler.doubles {
        doubles = vec![f64::NAN; variable_count];
        doubles.resize(compiler.initial.len(), 0.0);
        constants.into_iter().for_each(|(bits, register)| doubles[register] = f64::from_bits(bits));
    }
    RegisterCode {
        initial: compiler.initial,
        doubles,
        variable_count,
        inputs: typed(&program.inputs),
        outputs: typed(&program.outputs),
        body,
        singled_out: compiler.singled_out,
    }
}

fn poison(ty: Type) -> u32 {
    match ty {
        Type::Float | Type::Vector | Type::Quat => f32::NAN.to_bits(),
        Type::Int | Type::Rotator => 0x5A5A_5A5A,
        Type::Short => 0x5A5A,
        Type::Bool => 1,
    }
}

/// For a struct, the register is that of its first field.
type Place = (Register, Type);

struct Compiler<'a> {
    variables: &'a [Place],
    costs: Costs,
    initial: Vec<u32>,
    constants: BTreeMap<u32, Register>,
    /// The constant floats, if the program is wide.
    doubles: Option<BTreeMap<u64, Register>>,
    /// Each statement uses them afresh, which keeps the registers in the processor's cache.
    temporaries: Vec<Register>,
    temporaries_in_use: usize,
    steps: Vec<Instruction>,
    /// Operations since the last `Instruction::Count`. Straight-line code is charged in one go.
    uncharged: u32,
    /// Every variable stored so far, with repeats.
    stored: Vec<Register>,
    singled_out: Vec<f64>,
}

impl Compiler<'_> {
    fn block(&mut self, statements: &[Statement]) -> Vec<Instruction> {
        self.nested(|compiler| statements.iter().for_each(|statement| compiler.statement(statement))).0
    }

    /// The first arm of an `if` jumps to its end, with or without an `else`, and a loop's body jumps back.
    fn block_and_jump(&mut self, statements: &[Statement]) -> Vec<Instruction> {
        let jump = (self.costs.implied > 0).then_some(Instruction::Count(self.costs.implied));
        self.block(statements).into_iter().chain(jump).collect()
    }

    /// Collects the steps that `build` adds, apart from those around them.
    fn nested<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> (Vec<Instruction>, T) {
        self.charge();
        let outer = mem::take(&mut self.steps);
        let result = build(self);
        self.charge();
        (mem::replace(&mut self.steps, outer), result)
    }

    fn charge(&mut self) {
        if self.uncharged > 0 {
            self.steps.push(Instruction::Count(mem::take(&mut self.uncharged)));
        }
    }

    fn statement(&mut self, statement: &Statement) {
        self.temporaries_in_use = 0;
        match statement {
            Statement::Set(variable, value) => self.set(self.variables[variable.0], value),
            Statement::If(condition, then, otherwise) => {
                let condition = self.value_as(Type::Bool, condition);
                self.uncharged += self.costs.implied;
                let (then, otherwise) = (self.block_and_jump(then), self.block(otherwise));
                self.steps.push(Instruction::If { condition, then, otherwise });
            }
            Statement::While(condition, body) => {
                let (test, condition) = self.nested(|compiler| {
                    compiler.uncharged += compiler.costs.implied;
                    compiler.value_as(Type::Bool, condition)
                });
                let first_store = self.stored.len();
                let body = self.block_and_jump(body);
                let mut state = self.stored[first_store..].to_vec();
                state.sort_unstable();
                state.dedup();
                self.steps.push(Instruction::While(Loop { test, condition, body, state }));
            }
            Statement::SetField(variable, index, value) => self.set(field(self.variables[variable.0], *index), value),
            Statement::SetAxes(axes, native, rotator) => {
                let rotator = self.value_as(Type::Rotator, rotator);
                self.set_axes(*axes, *native, rotator);
            }
            Statement::Return(result) => {
                if let Some((variable, value)) = result {
                    self.set(self.variables[variable.0], value);
                }
                self.charge();
                self.steps.push(Instruction::Return);
            }
        }
    }

    fn set(&mut self, place: Place, value: &Expr) {
        let value = self.value(value);
        self.store(place, value);
        self.uncharged += 1;
    }

    fn store(&mut self, place: Place, value: Place) {
        for index in 0..place.1.width() {
            let (to, ty) = field(place, index);
            let from = self.convert(field(value, index), ty);
            self.stored.push(to);
            self.steps.push(Instruction::Store { to, from });
        }
    }

    fn value_as(&mut self, ty: Type, expr: &Expr) -> Register {
        let value = self.value(expr);
        self.convert(value, ty)
    }

    fn value(&mut self, expr: &Expr) -> Place {
        let value = match expr {
            Expr::Float(value) => return (self.float((*value).into()), Type::Float),
            Expr::Double(value) => return (self.float(*value), Type::Float),
            Expr::Int(value) => return (self.constant(*value as u32), Type::Int),
            Expr::Bool(value) => return (self.constant(u32::from(*value)), Type::Bool),
            Expr::Var(id) => return self.variables[id.0],
            Expr::Negate(operand) if self.doubles.is_none() && matches!(**operand, Expr::Float(_) | Expr::Int(_)) => {
                let literal = self.value(operand);
                return self.negate(literal);
            }
            Expr::Negate(operand) => {
                let operand = self.value(operand);
                self.negate(operand)
            }
            Expr::Not(operand) => {
                let (operand, zero) = (self.value_as(Type::Bool, operand), self.constant(0));
                (self.compute(Computation::CompareInts(Comparison::Equal, operand, zero)), Type::Bool)
            }
            Expr::Arithmetic(operator, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                self.arithmetic(*operator, left, right)
            }
            Expr::Compare(comparison, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                self.compare(*comparison, left, right)
            }
            Expr::Field(whole, index) => return field(self.value(whole), *index),
            Expr::Pack(ty, fields) => return self.pack(*ty, |compiler, index| compiler.value(&fields[index])),
            Expr::And(left, right) => self.short_circuit(left, right, true),
            Expr::Or(left, right) => self.short_circuit(left, right, false),
            Expr::Cast(ty, operand) => {
                let operand = self.value(operand);
                let cast = (self.cast(operand, *ty), *ty);
                if self.doubles.is_some() {
                    return cast;
                }
                cast
            }
            Expr::Native(native, arguments) => {
                let mut registers = [self.constant(0); 3];
                for ((register, ty), argument) in registers.iter_mut().zip(native.parameters()).zip(arguments) {
                    *register = self.value_as(*ty, argument);
                }
                if native.parameters()[0].is_struct() {
                    self.spatial(*native, registers)
                } else {
                    (self.compute(Computation::Native(*native, registers)), native.result())
                }
            }
        };
        self.uncharged += self.costs.of(expr);
        value
    }

    fn arithmetic(&mut self, operator: Operator, left: Place, right: Place) -> Place {
        let ty = left.1.with(right.1);
        if ty.is_struct() {
            return self
                .pack(ty, |compiler, index| compiler.arithmetic(operator, field(left, index), field(right, index)));
        }
        let (left, right, ty) = self.operands(left, right);
        let operation = if ty == Type::Float { Computation::Float } else { Computation::Int };
        (self.compute(operation(operator, left, right)), ty)
    }

    fn compare(&mut self, comparison: Comparison, left: Place, right: Place) -> Place {
        if left.1.is_struct() {
            return self.compare_structs(comparison, left, right);
        }
        for (register, ty) in [left, right] {
            let bits = self.initial[register];
            if matches!(comparison, Comparison::Equal | Comparison::NotEqual)
                && (self.constants.get(&bits) == Some(&register)
                    || self.doubles.iter().flatten().any(|(_, &constant)| constant == register))
            {
                self.singled_out.push(if ty == Type::Float {
                    f32::from_bits(bits).into()
                } else {
                    (bits as i32).into()
                });
            }
        }
        let (left, right, ty) = self.operands(left, right);
        let operation = if ty == Type::Float { Computation::CompareFloats } else { Computation::CompareInts };
        (self.compute(operation(comparison, left, right)), Type::Bool)
    }

    fn negate(&mut self, operand: Place) -> Place {
        match operand {
            (_, ty) if ty.is_struct() => self.pack(ty, |compiler, index| compiler.negate(field(operand, index))),
            (operand, Type::Float) => (self.compute(Computation::NegateFloat(operand)), Type::Float),
            (operand, _) => {
                let zero = self.constant(0);
                (self.compute(Computation::Int(Operator::Subtract, zero, operand)), Type::Int)
            }
        }
    }

    /// Brings both sides to one type.
    fn operands(&mut self, left: Place, right: Place) -> (Register, Register, Type) {
        let ty = left.1.with(right.1);
        (self.convert(left, ty), self.convert(right, ty), ty)
    }

    /// Evaluates the right side only where the left side equals `undecided`.
    fn short_circuit(&mut self, left: &Expr, right: &Expr, undecided: bool) -> Place {
        let condition = self.value_as(Type::Bool, left);
        let result = self.compute(Computation::Copy(condition));
        // Each side is cast into the result, with a jump between them. The operation itself stands for one cast.
        self.uncharged += self.costs.implied;
        let (steps, ()) = self.nested(|compiler| {
            compiler.uncharged += compiler.costs.implied;
            let from = compiler.value_as(Type::Bool, right);
            compiler.steps.push(Instruction::Store { to: result, from });
        });
        let (then, otherwise) = if undecided { (steps, Vec::new()) } else { (Vec::new(), steps) };
        self.steps.push(Instruction::If { condition, then, otherwise });
        (result, Type::Bool)
    }

    /// A conversion that the script does not spell out.
    fn convert(&mut self, value: Place, to: Type) -> Register {
        self.uncharged += if value.1 == to { 0 } else { self.costs.implied };
        self.cast(value, to)
    }

    fn cast(&mut self, (register, from): Place, to: Type) -> Register {
        let operation = match (from, to) {
            _ if from == to => return register,
            (_, Type::Float) => Computation::IntToFloat(register),
            (Type::Float, Type::Bool) => Computation::CompareFloats(Comparison::NotEqual, register, self.constant(0)),
            (_, Type::Bool) => Computation::CompareInts(Comparison::NotEqual, register, self.constant(0)),
            (Type::Float, Type::Int) => Computation::FloatToInt(register),
            (_, Type::Int) => return register,
            (_, Type::Vector | Type::Rotator | Type::Quat) => unreachable!("a struct is converted field by field"),
            (_, Type::Short) => Computation::IntToShort(self.cast((register, from), Type::Int)),
        };
        self.compute(operation)
    }

    fn float(&mut self, value: f64) -> Register {
        let Some(doubles) = &mut self.doubles else { return self.constant((value as f32).to_bits()) };
        *doubles.entry(value.to_bits()).or_insert_with(|| {
            self.initial.push((value as f32).to_bits());
            self.initial.len() - 1
        })
    }

    fn constant(&mut self, bits: u32) -> Register {
        *self.constants.entry(bits).or_insert_with(|| {
            self.initial.push(bits);
            self.initial.len() - 1
        })
    }

    fn compute(&mut self, operation: Computation) -> Register {
        if self.temporaries_in_use == self.temporaries.len() {
            self.temporaries.push(self.initial.len());
            self.initial.push(0);
        }
        let register = self.temporaries[self.temporaries_in_use];
        self.temporaries_in_use += 1;
        self.steps.push(Instruction::Compute(register, operation));
        register
    }
}

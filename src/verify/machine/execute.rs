//! Runs register code on one chunk of inputs. A mask says which lanes are on the current path.

use std::ops::Range;

use super::code::{Computation, Instruction, Loop, Register, RegisterCode};
use super::lanes::{LANES, Lanes, Word, any, compare, indices, map, select, union, update, zip, zip_into};
use super::natives::{self, Outcome, fits_int, truncate};
use super::spatial::{self, Sines};
use super::wide::Doubles;
use super::{Machine, OPERATION_LIMIT, Rounding, Run, Trap};
use crate::base::float::Width;
use crate::program::{Native, Operator, Type};

pub struct Chunk<'a> {
    code: &'a RegisterCode,
    rounding: Rounding,
    sines: Sines,
    pub(super) width: Width,
    pub(super) registers: Vec<Lanes>,
    /// Where a wide program keeps its floats. Empty for any other.
    pub(super) doubles: Vec<Doubles>,
    /// A lane that returns or halts leaves this mask for good.
    pub(super) active: Lanes,
    operations: Lanes,
    branches: Lanes,
    pub(super) conversions: Lanes,
    traps: [Option<Trap>; LANES],
    has_traps: bool,
}

/// Adds a value to a hash. The steps are invertible, so histories that differ in one place never collide.
pub(super) fn mix(hash: u32, value: u32) -> u32 {
    let mixed = (hash ^ value).wrapping_mul(0x9E37_79B1).wrapping_add(1);
    mixed ^ (mixed >> 15)
}

impl<'a> Chunk<'a> {
    pub fn new(&Machine { ref code, rounding, sines, width }: &'a Machine) -> Self {
        Self {
            code,
            rounding,
            sines,
            width,
            doubles: code.doubles.iter().map(|&value| [value; LANES]).collect(),
            registers: code.initial.iter().map(|&bits| [bits; LANES]).collect(),
            active: [0; LANES],
            operations: [0; LANES],
            branches: [0; LANES],
            conversions: [0; LANES],
            traps: [None; LANES],
            has_traps: false,
        }
    }

    /// Runs the given rows of the inputs, and appends what happened to `run`.
    pub fn run(&mut self, inputs: &[&[f64]], rows: Range<usize>, run: &mut Run) {
        self.load(inputs, rows.clone());
        self.block(&self.code.body);

        let count = rows.len();
        for (&(register, ty), column) in self.code.outputs.iter().zip(&mut run.outputs) {
            let lanes = self.registers[register][..count].iter();
            match ty {
                Type::Float if self.is_wide() => column.extend(&self.stepped(self.doubles[register])[..count]),
                Type::Float => column.extend(lanes.map(|&bits| f64::from(f32::unpack(bits)))),
                _ => column.extend(lanes.map(|&bits| f64::from(i32::unpack(bits)))),
            }
        }
        run.operations.extend_from_slice(&self.operations[..count]);
        run.branches.extend_from_slice(&self.branches[..count]);
        run.conversions.extend_from_slice(&self.conversions[..count]);
        if std::mem::take(&mut self.has_traps) {
            run.traps.extend(rows.zip(&mut self.traps).filter_map(|(row, trap)| Some((row, trap.take()?))));
        }
    }

    fn load(&mut self, inputs: &[&[f64]], rows: Range<usize>) {
        for (register, &poison) in self.registers.iter_mut().zip(&self.code.initial[..self.code.variable_count]) {
            register.fill(poison);
        }
        for (&(register, ty), column) in self.code.inputs.iter().zip(inputs) {
            let lanes = self.registers[register].iter_mut().zip(&column[rows.clone()]);
            match ty {
                Type::Float => lanes.for_each(|(lane, &value)| *lane = (value as f32).pack()),
                Type::Short => lanes.for_each(|(lane, &value)| *lane = i32::from(value as i32 as i16).pack()),
                Type::Bool => lanes.for_each(|(lane, &value)| *lane = u32::from(value != 0.0)),
                _ => lanes.for_each(|(lane, &value)| *lane = (value as i32).pack()),
            }
        }
        if self.is_wide() {
            self.doubles[..self.code.variable_count].fill([f64::NAN; LANES]);
            self.code.inputs.iter().for_each(|&(register, _)| self.widen(register));
        }
        self.active.fill(0);
        self.active[..rows.len()].fill(u32::MAX);
        self.operations.fill(0);
        self.branches.fill(0);
        self.conversions.fill(0);
    }

    fn block(&mut self, steps: &[Instruction]) {
        if steps.is_empty() || !any(&self.active) {
            return;
        }
        for step in steps {
            match step {
                Instruction::Compute(to, operation) if self.is_wide() => self.compute_wide(*to, *operation),
                Instruction::Compute(to, operation) => self.compute(*to, *operation),
                Instruction::Spatial { result, native, arguments } => self.spatial(*result, *native, *arguments),
                Instruction::Store { to, from } => {
                    if let Ok([to, from]) = self.registers.get_disjoint_mut([*to, *from]) {
                        update(to, &self.active, from, |_, value| value);
                    }
                    if self.is_wide() {
                        self.store_wide(*to, *from);
                    }
                }
                Instruction::Count(count) => {
                    self.operations =
                        zip(&self.operations, &self.active, |total: u32, mask: u32| total.wrapping_add(count & mask));
                }
                Instruction::If { condition, then, otherwise } => {
                    let declined = self.branch(*condition);
                    self.block(then);
                    let after_then = std::mem::replace(&mut self.active, declined);
                    self.block(otherwise);
                    self.active = union(&self.active, &after_then);
                }
                Instruction::While(repeated) => self.repeat(repeated),
                Instruction::Return => return self.active.fill(0),
            }
        }
    }

    /// Keeps active the lanes where the condition holds, and returns the mask of the others.
    #[inline(never)]
    fn branch(&mut self, condition: Register) -> Lanes {
        let condition = &self.registers[condition];
        update(&mut self.branches, &self.active, condition, mix);
        let declined = select(&self.active, condition, |holds: u32| holds == 0);
        self.active = select(&self.active, condition, |holds: u32| holds != 0);
        declined
    }

    fn repeat(&mut self, repeated: &Loop) {
        let mut finished = [0; LANES];
        for pass in 1u32.. {
            self.block(&repeated.test);
            self.leave_loop(repeated.condition, &mut finished);
            if !any(&self.active) {
                break;
            }
            // Looking for stuck lanes costs as much as a pass, so it is done ever more rarely.
            if pass.is_power_of_two() {
                self.watched_pass(repeated);
            } else {
                self.block(&repeated.body);
            }
        }
        self.active = finished;
    }

    /// Adds the lanes where the condition fails to `finished`, and stops those that have run for too long.
    #[inline(never)]
    fn leave_loop(&mut self, condition: Register, finished: &mut Lanes) {
        *finished = union(finished, &self.branch(condition));
        self.trap(select(&self.active, &self.operations, |total: u32| total > OPERATION_LIMIT), Trap::EndlessLoop);
    }

    /// Runs one pass. A lane in which it changes nothing will never leave the loop.
    fn watched_pass(&mut self, repeated: &Loop) {
        if self.is_wide() {
            // Its floats are not in the registers, so only the limit on operations can stop it.
            return self.block(&repeated.body);
        }
        let before: Vec<Lanes> = repeated.state.iter().map(|&register| self.registers[register]).collect();
        self.block(&repeated.body);
        self.trap_unchanged(&repeated.state, &before);
    }

    #[inline(never)]
    fn trap_unchanged(&mut self, state: &[Register], before: &[Lanes]) {
        let mut stuck = self.active;
        for (&register, before) in state.iter().zip(before) {
            let change = zip(before, &self.registers[register], |old: u32, new: u32| old ^ new);
            stuck = select(&stuck, &change, |change: u32| change == 0);
        }
        self.trap(stuck, Trap::EndlessLoop);
    }

    /// This and others are kept out of line, so that their large frames are not on the stack once for each nested block.
    #[inline(never)]
    pub(super) fn compute(&mut self, to: Register, operation: Computation) {
        let registers = &self.registers;
        self.registers[to] = match operation {
            Computation::Copy(a) => registers[a],
            Computation::Float(operator, a, b) => return self.arithmetic(to, operator, a, b),
            Computation::Int(Operator::Add, a, b) => zip(&registers[a], &registers[b], i32::wrapping_add),
            Computation::Int(Operator::Subtract, a, b) => zip(&registers[a], &registers[b], i32::wrapping_sub),
            Computation::Int(Operator::Multiply, a, b) => zip(&registers[a], &registers[b], i32::wrapping_mul),
            Computation::Int(Operator::Divide, a, b) => {
                self.lane_by_lane([a, b, b], |[a, b, _]| natives::divide(a as i32, b as i32, i32::checked_div))
            }
            Computation::CompareFloats(comparison, a, b) => compare::<f32>(comparison, &registers[a], &registers[b]),
            Computation::CompareInts(comparison, a, b) => compare::<i32>(comparison, &registers[a], &registers[b]),
            Computation::NegateFloat(a) => map(&registers[a], |a: f32| -a),
            Computation::IntToFloat(a) => map(&registers[a], |a: i32| a as f32),
            Computation::FloatToInt(a) => self.float_to_int(a),
            Computation::IntToShort(a) => {
                let wrapped = select(&self.active, &registers[a], |a: i32| i16::try_from(a).is_err());
                self.trap(wrapped, Trap::ConversionOverflow);
                map(&self.registers[a], |a: i32| i32::from(a as i16))
            }
            // These two are common, and the processor has them for whole vectors.
            Computation::Native(Native::Abs, [a, ..]) => map(&registers[a], f32::abs),
            Computation::Native(Native::Sqrt, [a, ..]) => {
                self.trap(select(&self.active, &registers[a], |a: f32| a < 0.0), Trap::OutsideDomain(Native::Sqrt));
                map(&self.registers[a], f32::sqrt)
            }
            Computation::Native(native, arguments) => self.lane_by_lane(arguments, |bits| natives::call(native, bits)),
        };
    }

    /// Most steps are these, so each writes straight to its register, with no copy of the result.
    #[inline(never)]
    fn arithmetic(&mut self, to: Register, operator: Operator, a: Register, b: Register) {
        let registers = &mut self.registers;
        match operator {
            Operator::Add => zip_into(registers, to, [a, b], |a, b| a + b),
            Operator::Subtract => zip_into(registers, to, [a, b], |a, b| a - b),
            Operator::Multiply => zip_into(registers, to, [a, b], |a, b| a * b),
            Operator::Divide => {
                if registers[b].iter().fold(false, |any, &bits| any | (f32::unpack(bits) == 0.0)) {
                    let zeros = select(&self.active, &registers[b], |divisor: f32| divisor == 0.0);
                    self.trap(zeros, Trap::DivisionByZero);
                }
                zip_into(&mut self.registers, to, [a, b], |a, b| a / b);
            }
        }
    }

    #[inline(never)]
    fn spatial(&mut self, result: Register, native: Native, arguments: [Register; 3]) {
        for lane in indices(self.active) {
            let mut values = [[0.0; 4]; 3];
            for ((fields, ty), first) in values.iter_mut().zip(native.parameters()).zip(arguments) {
                for (field, lanes) in fields.iter_mut().zip(&self.registers[first..first + ty.width()]) {
                    let bits = lanes[lane];
                    *field = if *ty == Type::Rotator { i32::unpack(bits).into() } else { f32::unpack(bits).into() };
                }
            }
            let (ty, fields) = (native.result(), spatial::call(native, values, self.sines));
            for (lanes, field) in self.registers[result..result + ty.width()].iter_mut().zip(fields) {
                lanes[lane] = if ty == Type::Rotator { (field as i32).pack() } else { (field as f32).pack() };
            }
        }
    }

    fn float_to_int(&mut self, register: Register) -> Lanes {
        let values = &self.registers[register];
        let result = match self.rounding {
            Rounding::Truncate => map(values, truncate),
            Rounding::Floor => map(values, |value: f32| truncate(value.floor())),
            Rounding::Nearest => map(values, |value: f32| truncate(value.round_ties_even())),
        };
        update(&mut self.conversions, &self.active, &result, mix);
        self.trap(select(&self.active, values, |value| !fits_int(value)), Trap::ConversionOverflow);
        result
    }

    /// For costly operations, which idle lanes skip.
    #[inline(never)]
    fn lane_by_lane(&mut self, arguments: [Register; 3], function: impl Fn([u32; 3]) -> Outcome) -> Lanes {
        let mut result = [0; LANES];
        for lane in indices(self.active) {
            let outcome = function(arguments.map(|register| self.registers[register][lane]));
            result[lane] = outcome.bits;
            if let Some(piece) = outcome.piece {
                self.conversions[lane] = mix(self.conversions[lane], piece);
            }
            if let Some(trap) = outcome.trap {
                self.trap_lane(lane, trap);
            }
        }
        result
    }

    #[inline(always)]
    pub(super) fn trap(&mut self, mask: Lanes, trap: Trap) {
        if any(&mask) {
            indices(mask).for_each(|lane| self.trap_lane(lane, trap));
        }
    }

    fn trap_lane(&mut self, lane: usize, trap: Trap) {
        self.traps[lane] = Some(trap);
        self.has_traps = true;
        if trap.halts() {
            self.active[lane] = 0;
        }
    }
}

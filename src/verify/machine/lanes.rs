//! Plain loops over a fixed number of inputs, which the compiler turns into vector instructions.

use crate::base::graph::Comparison;

/// More would be a little faster, but each nested block keeps masks on the stack, of which Windows gives 1 MB.
pub const LANES: usize = 64;

/// The bits of one value for each input. As a mask, a lane is all ones or all zeros.
pub type Lanes = [u32; LANES];

/// A value that a lane can hold.
pub trait Word: Copy {
    fn unpack(bits: u32) -> Self;
    fn pack(self) -> u32;
}

impl Word for f32 {
    fn unpack(bits: u32) -> Self {
        Self::from_bits(bits)
    }

    fn pack(self) -> u32 {
        self.to_bits()
    }
}

impl Word for i32 {
    fn unpack(bits: u32) -> Self {
        bits as Self
    }

    fn pack(self) -> u32 {
        self as u32
    }
}

impl Word for u32 {
    fn unpack(bits: u32) -> Self {
        bits
    }

    fn pack(self) -> u32 {
        self
    }
}

#[inline(always)]
pub fn map<A: Word, R: Word>(values: &Lanes, function: impl Fn(A) -> R) -> Lanes {
    zip(values, values, |value, _: A| function(value))
}

#[inline(always)]
pub fn zip<A: Word, B: Word, R: Word>(left: &Lanes, right: &Lanes, function: impl Fn(A, B) -> R) -> Lanes {
    let mut result = [0; LANES];
    for lane in 0..LANES {
        result[lane] = function(A::unpack(left[lane]), B::unpack(right[lane])).pack();
    }
    result
}

/// Float arithmetic between registers, any of which may be the same. Each group of lanes is read before it is written.
#[inline(always)]
pub fn zip_into(registers: &mut [Lanes], to: usize, [a, b]: [usize; 2], function: impl Fn(f32, f32) -> f32) {
    const GROUP: usize = 8;
    for start in (0..LANES).step_by(GROUP) {
        let lane = |register: usize, offset: usize| f32::unpack(registers[register][start + offset]);
        let results: [u32; GROUP] = std::array::from_fn(|offset| function(lane(a, offset), lane(b, offset)).pack());
        registers[to][start..start + GROUP].copy_from_slice(&results);
    }
}

/// Changes the lanes of `target` that the mask selects.
#[inline(always)]
pub fn update(target: &mut Lanes, mask: &Lanes, values: &Lanes, function: impl Fn(u32, u32) -> u32) {
    for lane in 0..LANES {
        target[lane] = function(target[lane], values[lane]) & mask[lane] | target[lane] & !mask[lane];
    }
}

/// The lanes of `mask` whose value passes the test.
#[inline(always)]
pub fn select<A: Word>(mask: &Lanes, values: &Lanes, test: impl Fn(A) -> bool) -> Lanes {
    zip(mask, values, |mask: u32, value| mask & u32::from(test(value)).wrapping_neg())
}

#[inline(always)]
pub fn any(mask: &Lanes) -> bool {
    mask.iter().fold(0, |any, lane| any | lane) != 0
}

#[inline(always)]
pub fn union(left: &Lanes, right: &Lanes) -> Lanes {
    zip(left, right, |left: u32, right: u32| left | right)
}

/// The indices that a mask selects.
pub fn indices(mask: Lanes) -> impl Iterator<Item = usize> {
    (0..LANES).filter(move |&lane| mask[lane] != 0)
}

/// Choosing the comparison outside the loop lets each loop be vectorised.
pub fn compare<A: Word + PartialOrd>(comparison: Comparison, left: &Lanes, right: &Lanes) -> Lanes {
    match comparison {
        Comparison::Less => zip(left, right, |a: A, b: A| u32::from(a < b)),
        Comparison::LessOrEqual => zip(left, right, |a: A, b: A| u32::from(a <= b)),
        Comparison::Greater => zip(left, right, |a: A, b: A| u32::from(a > b)),
        Comparison::GreaterOrEqual => zip(left, right, |a: A, b: A| u32::from(a >= b)),
        Comparison::Equal => zip(left, right, |a: A, b: A| u32::from(a == b)),
        Comparison::NotEqual => zip(left, right, |a: A, b: A| u32::from(a != b)),
    }
}

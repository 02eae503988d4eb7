//! SplitMix64, so that a seed means the same formula everywhere.

pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        // Mixed first, or neighbouring seeds could give shifted copies of one stream.
        Self(Self(seed).next())
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.next() % count as u64) as usize
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.next() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.between(0.0, 1.0) < share
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// Of either sign, and as likely to be in one binade as another, from 1 down to `2^-binades`.
    pub fn scale(&mut self, binades: usize) -> f64 {
        self.pick(&[-1.0, 1.0]) * self.between(0.5, 1.0) * 0.5_f64.powi(self.below(binades) as i32)
    }
}

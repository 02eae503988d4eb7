//! A list of points, stored as a column for each input.

#[derive(Clone, Debug)]
pub struct Points {
    pub columns: Vec<Vec<f64>>,
    /// Kept apart, since a formula with no inputs still has one point.
    len: usize,
}

impl Points {
    pub fn new(inputs: usize) -> Self {
        Self { columns: vec![Vec::new(); inputs], len: 0 }
    }

    pub fn from_columns(columns: Vec<Vec<f64>>, len: usize) -> Self {
        Self { columns, len }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, index: usize) -> Vec<f64> {
        self.columns.iter().map(|column| column[index]).collect()
    }

    pub fn push(&mut self, point: &[f64]) {
        self.push_with(|input| point[input]);
    }

    pub fn push_with(&mut self, mut value_of: impl FnMut(usize) -> f64) {
        for (input, column) in self.columns.iter_mut().enumerate() {
            column.push(value_of(input));
        }
        self.len += 1;
    }

    pub fn append(&mut self, other: &Self) {
        for (column, more) in self.columns.iter_mut().zip(&other.columns) {
            column.extend_from_slice(more);
        }
        self.len += other.len;
    }

    pub fn select(&self, indices: &[usize]) -> Self {
        Self { columns: self.columns.iter().map(|column| pick(column, indices)).collect(), len: indices.len() }
    }

    /// With one input, makes neighbours in the list neighbours in value, and drops repeats.
    pub fn sort(&mut self) {
        if let [column] = &mut self.columns[..] {
            column.sort_unstable_by(f64::total_cmp);
            column.dedup();
            self.len = column.len();
        }
    }
}

pub fn pick(column: &[f64], indices: &[usize]) -> Vec<f64> {
    indices.iter().map(|&index| column[index]).collect()
}

/// At most `count` of the items, evenly spaced, with the first and the last.
pub fn thinned<T: Copy>(items: &[T], count: usize) -> Vec<T> {
    if items.len() <= count {
        return items.to_vec();
    }
    let position = |step: usize| step as u64 * (items.len() as u64 - 1) / (count as u64 - 1).max(1);
    (0..count).map(|step| items[position(step) as usize]).collect()
}

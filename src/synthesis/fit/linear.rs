//! Small least-squares problems.

/// The weights of `columns` whose sum comes nearest to `target`, by modified Gram-Schmidt.
/// A column that adds nothing to those before it gets 0.
pub fn least_squares(mut columns: Vec<Vec<f64>>, mut target: Vec<f64>) -> Option<Vec<f64>> {
    let count = columns.len();
    let lengths: Vec<f64> = columns.iter().map(|column| dot(column, column)).collect();
    let mut overlaps = vec![0.0; count * count];
    let mut weights = vec![0.0; count];
    for index in 0..count {
        let (done, later) = columns.split_at_mut(index + 1);
        let column = &done[index];
        let length = dot(column, column);
        // Lengths are squared, so this is 1e-15: the rounding of f64.
        if length <= lengths[index] * 1e-30 {
            continue;
        }
        for (offset, other) in later.iter_mut().enumerate() {
            overlaps[index * count + index + 1 + offset] = remove(other, column, length);
        }
        weights[index] = remove(&mut target, column, length);
    }
    for index in (0..count).rev() {
        weights[index] -= (index + 1..count).map(|later| overlaps[index * count + later] * weights[later]).sum::<f64>();
    }
    weights.iter().all(|weight| weight.is_finite()).then_some(weights)
}

/// Takes the part along `direction` out of `vector`, and returns how much that was.
fn remove(vector: &mut [f64], direction: &[f64], squared_length: f64) -> f64 {
    let amount = dot(vector, direction) / squared_length;
    for (value, along) in vector.iter_mut().zip(direction) {
        *value -= amount * along;
    }
    amount
}

/// Four running sums, because one would keep the compiler from vectorising.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_fours, a_rest), (b_fours, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a_fours.iter().zip(b_fours) {
        for lane in 0..4 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

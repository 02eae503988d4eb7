//! The most promising points so far, kept apart so that no one peak crowds out the others.

use super::points::Points;
use super::space::Space;

/// A list of points is cut into this many stretches, each of which offers its best.
const STRETCHES: usize = 256;

#[derive(Clone, Debug)]
pub struct Peak {
    pub score: f64,
    pub point: Vec<f64>,
}

/// The best point of each stretch of the list.
pub fn stretch_peaks(points: &Points, scores: &[f64]) -> Vec<Peak> {
    let length = scores.len().div_ceil(STRETCHES).max(4);
    let peaks = scores.chunks(length).enumerate().map(|(stretch, scores)| {
        let best = (1..scores.len()).fold(0, |best, index| if scores[index] > scores[best] { index } else { best });
        Peak { score: scores[best], point: points.get(stretch * length + best) }
    });
    peaks.collect()
}

/// Sorts from the highest down, and keeps one point for each score: equal scores are mostly one point found twice.
pub fn rank(peaks: &mut Vec<Peak>) {
    peaks.sort_by(|a, b| b.score.total_cmp(&a.score));
    peaks.dedup_by(|a, b| a.score == b.score);
}

/// The `count` best, at least half of which are in different parts of the space if there are so many.
pub fn distinct(space: &Space, mut peaks: Vec<Peak>, count: usize) -> Vec<Peak> {
    peaks.sort_by(|a, b| b.score.total_cmp(&a.score));
    let divisions = match space.axes.len() {
        1 => 64.0,
        2 => 12.0,
        _ => 4.0,
    };
    let part = |peak: &Peak| -> Vec<u8> {
        space
            .axes
            .iter()
            .zip(&peak.point)
            .map(|(axis, value)| ((value - axis.low) / axis.width() * divisions) as u8)
            .collect()
    };
    let mut parts = Vec::new();
    let (mut apart, mut rest): (Vec<Peak>, Vec<Peak>) = peaks.into_iter().partition(|peak| {
        let is_new = parts.len() < count.div_ceil(2) && !parts.contains(&part(peak));
        if is_new {
            parts.push(part(peak));
        }
        is_new
    });
    rank(&mut rest);
    apart.extend(rest.into_iter().take(count - apart.len()));
    apart.sort_by(|a, b| b.score.total_cmp(&a.score));
    apart
}

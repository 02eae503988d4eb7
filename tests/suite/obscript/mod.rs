//! ObScript: what we write, how we read, and what hand-written scripts cost.

mod forms;
mod interpreter;
mod published;
mod reading;

use mathscribe::base::float::Width;

use crate::job::{self, Emitted};
use interpreter::Interpreter;

const POINTS: usize = 40;

fn interpreted(emitted: &Emitted, point: &[f64], width: Width) -> Vec<f64> {
    let ((inputs, outputs), mut game) = (job::variables(emitted.report()), Interpreter::new(emitted.text(), width));
    inputs.iter().zip(point).for_each(|(name, &value)| game.set(name, value));
    game.run();
    if game.returned.is_empty() { outputs.iter().map(|name| game.get(name)).collect() } else { game.returned }
}

/// The two libraries' functions may differ in the last place of an f64.
pub fn assert_machine_agrees(emitted: &Emitted, points: &[Vec<f64>]) {
    let points = Vec::from_iter(points.iter().step_by(points.len().div_ceil(POINTS)).cloned());
    for (rounding, width) in emitted.ways() {
        let run = emitted.run_in(&points, rounding, width);
        for (row, point) in points.iter().enumerate() {
            for (column, theirs) in run.outputs.iter().zip(interpreted(emitted, point, width)) {
                let (ours, rounded) = (column[row], f64::from(theirs as f32));
                let agrees = ours == rounded || (ours - theirs).abs() <= 1e-11 * theirs.abs().max(1.0);
                assert!(
                    agrees,
                    "{}\ngives {theirs}, not {ours}, at {point:?} in {width:?}\n{}",
                    emitted.job,
                    emitted.text()
                );
            }
        }
    }
}

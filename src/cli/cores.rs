//! The threads and the progress bar of `--exhaustive`.

use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressStyle};
use mathscribe::verify::Workers;
use rayon::prelude::*;

const BAR: &str = "{msg}: trying {human_len} inputs {wide_bar} {percent}%, {eta} left";

#[derive(Debug, Default)]
pub struct AllCores {
    /// On standard error, and hidden unless that is a terminal.
    bar: Mutex<Option<ProgressBar>>,
}

impl Workers for AllCores {
    fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        (0..count).into_par_iter().with_max_len(1).for_each(task);
    }

    fn progress(&self, function: &str, done: u64, total: u64) {
        let mut bar = self.bar.lock().expect("drawing a bar does not panic");
        let style = || ProgressStyle::with_template(BAR).expect("the template is valid");
        let start = || ProgressBar::new(total).with_style(style()).with_message(function.to_owned());
        bar.get_or_insert_with(start).set_position(done);
        if let Some(finished) = bar.take_if(|_| done == total) {
            finished.finish_and_clear();
        }
    }
}

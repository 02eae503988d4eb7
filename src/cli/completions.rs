//! `mathscribe completions`.

use clap::CommandFactory;

use crate::arguments::{CommandLine, CompletionsArgs};
use crate::console::{self, Failure};

pub fn execute(arguments: &CompletionsArgs) -> Result<(), Failure> {
    // Writing straight to standard output, the generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut CommandLine::command(), "mathscribe", &mut script);
    console::print(&String::from_utf8_lossy(&script))
}

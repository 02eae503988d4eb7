//! `mathscribe emit`.

use crate::arguments::EmitArgs;
use crate::changes::Changes;
use crate::console::{self, Failure};
use crate::input::is_standard_stream;
use crate::job::Job;
use crate::output;

pub fn execute(arguments: &EmitArgs) -> Result<(), Failure> {
    let destination = arguments.output.as_deref().filter(|path| !is_standard_stream(path));
    let mut options = output::options(&arguments.compile, destination)?;
    (options.debug, options.self_test, options.split) = (arguments.debug, arguments.self_test, arguments.split);
    options.function.clone_from(&arguments.function);
    let job = Job::compile(&arguments.compile, &options)?;
    job.require_tolerances()?;
    let compiled = &job.compiled;

    if let Some(destination) = destination {
        let mut changes = Changes::new(arguments.force);
        arguments.compile.file.iter().for_each(|source| changes.protect(source));
        if output::is_plugin(destination) {
            output::add_plugin(&mut changes, destination, &[compiled], &[])?;
        } else {
            output::add_scripts(&mut changes, destination, &arguments.compile, compiled, arguments.split)?;
        }
        changes.apply()?;
    }
    if arguments.json {
        console::print_json(compiled)?;
    } else if destination.is_none() {
        console::print(&compiled.text())?;
    }
    if !destination.is_some_and(output::is_plugin) {
        output::list_globals(&compiled.globals);
    }
    Ok(())
}

//! `mathscribe run`.

use serde_json::Value;

use crate::arguments::RunArgs;
use crate::console::{self, Failure};
use crate::input::Text;

pub fn execute(arguments: &RunArgs) -> Result<(), Failure> {
    let script = Text::read(&arguments.script).map_err(|error| error.help("give the path of a script"))?;
    let report = mathscribe::driver::run::run(
        &script.content,
        arguments.target,
        arguments.function.as_deref(),
        &arguments.values,
    )
    .map_err(|errors| script.failure(&errors))?;
    script.remark(&report.warnings);
    if arguments.json {
        return console::print_json(&report);
    }
    let line = |(name, value)| format!("{name} = {}\n", shown(value));
    console::print(&report.outputs.iter().map(line).collect::<String>())?;
    console::to_stderr(&format!("operations: {}", report.operations));
    Ok(())
}

fn shown(value: &Value) -> String {
    match value {
        Value::String(word) => word.clone(),
        Value::Array(fields) => format!("[{}]", fields.iter().map(shown).collect::<Vec<_>>().join(", ")),
        number => number.to_string(),
    }
}

//! Compiles a job to scripts, or to a plugin.

use mathscribe::options::Form;
use mathscribe::report::Compiled;
use mathscribe::{languages, plugin};
use serde_json::json;

use crate::job::{Job, Prepared};
use crate::remark::Remark;
use crate::{figures, reply, session};

/// Replies with the outline and the outcome, and starts a session.
pub fn script(job: &Job) {
    reply("outline", job.outline());
    let (prepared, compiled) = match job.prepare().and_then(|prepared| compile(job, prepared)) {
        Ok(both) => both,
        Err(error) => return reply("outcome", json!({ "remarks": [error], "functions": [], "script": null })),
    };
    let remarks = Vec::from_iter(compiled.misses.iter().chain(&compiled.notes).map(|remark| job.remark(remark)));
    let (target, form) = (prepared.options.target, prepared.options.form);
    let script = compiled.misses.is_empty().then(|| {
        json!({
            "text": compiled.text(),
            "files": compiled.files,
            "globals": compiled.globals,
            "steps": languages::of(target).steps(&compiled.rendered(), target, form),
        })
    });
    let formulas = prepared.formulas().expect("it has just compiled");
    let functions = figures::describe(&formulas, &compiled.functions);
    reply("outcome", json!({ "remarks": remarks, "functions": functions, "script": script }));
    session::start(formulas, compiled);
}

/// A plugin holds whole scripts, whichever form the page shows.
pub fn plugin(job: &Job) {
    let assembled = job.prepare().and_then(|mut prepared| {
        prepared.options.form = Some(Form::Script);
        let (Prepared { options, .. }, compiled) = compile(job, prepared)?;
        let bytes = plugin::assemble(&[&compiled]).map_err(|error| job.remark(&error))?;
        let steps =
            languages::plugin_format(options.target).expect("it has just assembled").steps(&compiled.rendered());
        let stem = options.name.as_deref().unwrap_or(match &compiled.functions[..] {
            [only] => &only.symbol,
            _ => "Maths",
        });
        Ok(json!({ "name": format!("{stem}.esp"), "bytes": bytes, "steps": steps }))
    });
    match assembled {
        Ok(plugin) => reply("plugin", plugin),
        Err(error) => reply("refusal", error),
    }
}

fn compile(job: &Job, prepared: Prepared) -> Result<(Prepared, Compiled), Remark> {
    let compiled = prepared.compile();
    Ok((prepared, compiled.map_err(|error| job.remark(&error))?))
}

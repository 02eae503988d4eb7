//! A user's template can change a function's code. What it prints is then measured afresh, and must still be accurate.

use std::slice;

use super::{Synthesised, interface, read_back};
use crate::base::diagnostic::Diagnostic;
use crate::driver::figures;
use crate::driver::options::Options;
use crate::formula::elaborate::Source;
use crate::languages::emit::{self, Rendered, Templates, Unit};
use crate::verify::{Verifier, worst_of};

use crate::languages;
use crate::synthesis::search::Found;

pub(super) fn verify<'a>(
    function: Synthesised<'a>,
    verifier: &Verifier<'a>,
    source: &Source,
) -> Result<Synthesised<'a>, Diagnostic> {
    let (formula, options, unit) = (function.formula, function.options, function.unit());
    let units = slice::from_ref(&unit);
    let as_read = read_back::programs(units, &emit::render(units, options)?, options)?.remove(0);
    if read_back::is_same(&as_read, &function.found.as_read) {
        return Ok(function);
    }
    let refuse = |reason: String| Err(refusal(&reason, options));
    if let Some(reason) = interface::misused_variable(&as_read, options.target) {
        return refuse(reason);
    }
    let Synthesised { requirement, found, .. } = function;
    let verdict = verifier.verify(&as_read, &requirement);
    if let Some((point, trap)) = &verdict.trap {
        return refuse(format!("it {trap}{}", figures::place(formula, point)));
    }
    if let Some(group) = formula.output_groups().into_iter().find(|group| !requirement.is_met(group.clone(), &verdict))
    {
        let index = worst_of(&verdict.outputs, group);
        let worst = &verdict.outputs[index];
        return refuse(format!(
            "`{}` misses its tolerance: it is wrong by {}{}",
            formula.outputs[index].name,
            figures::error(worst.error, requirement.criteria()[index].error_kind()),
            figures::place(formula, &worst.input)
        ));
    }
    Ok(Synthesised::describe(verifier, source, options, requirement, Found { as_read, verdict, ..found }, None))
}

pub(super) fn require_same_interface(units: &[Unit], rendered: &Rendered, options: &Options) -> Result<(), Diagnostic> {
    if !options.templates.are_custom() {
        return Ok(());
    }
    let built_in = emit::render(units, &Options { templates: Templates::default(), ..options.clone() })?;
    let breach = languages::of(options.target).breach(rendered, &built_in)?;
    breach.map_or(Ok(()), |reason| Err(refusal(&reason, options)))
}

fn refusal(reason: &str, options: &Options) -> Diagnostic {
    read_back::unreadable(&format!("with your templates, {reason}"), options)
}

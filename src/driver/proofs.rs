//! Says what is proved of a script, what that rests on, and what stood in the way.

use super::figures;
use crate::base::decimal::rough;
use crate::base::diagnostic::Diagnostic;
use crate::formula::{Formula, Output};
use crate::games::Target;
use crate::verify::machine::Trap;
use crate::verify::{CLOSE_TO_TOLERANCE, Claim, Coverage, Doubt, Verdict};

/// An input is in the way if the proof stuck in less than this part of its range.
const NARROW_PART: f64 = 1.0 / 16.0;

/// The game's own names for the natives that a proof takes to be correctly rounded.
pub fn assumptions(verdict: &Verdict, target: &Target) -> Vec<String> {
    let relies = verdict.proof.bounds.iter().any(Option::is_some) && verdict.passes();
    let doubted = verdict.proof.assumes.iter().filter(|native| relies && !target.correctly_rounded.contains(native));
    doubted.filter_map(|&native| target.spelling(native)).map(str::to_owned).collect()
}

pub fn assumption_remark(assumed: &[String]) -> Option<String> {
    let (last, others) = assumed.split_last()?;
    let names =
        if others.is_empty() { format!("{last} gives") } else { format!("{} and {last} give", others.join(", ")) };
    Some(format!("The proof assumes that {names} the nearest float."))
}

/// For a script that no input is known to stop, but that is not proved safe.
pub fn safety_remark(verdict: &Verdict) -> Option<String> {
    let Claim::Avoids(trap) = verdict.proof.doubt.as_ref().filter(|_| verdict.passes())?.claim else { return None };
    Some(format!("Not proved: that it never {}. No input was found at which it does.", trap_words(trap)))
}

fn trap_words(trap: Trap) -> String {
    if trap == Trap::EndlessLoop { "loops for ever".to_owned() } else { trap.to_string() }
}

/// An error if `insists`, and otherwise a note for a doubt about safety, or about a stated tolerance that is nearly used up.
pub fn doubt(formula: &Formula, verdict: &Verdict, insists: bool) -> Option<Diagnostic> {
    if !verdict.passes() || verdict.is_certain() {
        return None;
    }
    let Some(Doubt { claim, ranges, bound }) = &verdict.proof.doubt else {
        let in_doubt = verdict.coverage == Coverage::Exhaustive && insists;
        return in_doubt.then(|| {
            Diagnostic::error(format!("there is no proof: the exact value is in doubt at {} inputs", verdict.in_doubt))
                .help(ADVICE)
        });
    };
    let is_in_danger = |output: usize| {
        let Output { within, .. } = &formula.outputs[output];
        within.is_some()
            && !formula.outputs[output].is_rotator()
            && verdict.outputs[output].error_ratio > CLOSE_TO_TOLERANCE
    };
    let subject = match *claim {
        Claim::Avoids(trap) => format!("the script never {}", trap_words(trap)),
        Claim::Within(output) if insists || is_in_danger(output) => {
            format!("`{}` is within its tolerance", formula.outputs[output].name)
        }
        Claim::Within(_) => return None,
    };
    let message = format!("no proof was found that {subject}, though no input was found that says otherwise");
    let diagnostic = if insists { Diagnostic::error(message) } else { Diagnostic::note(message) };
    if matches!(*claim, Claim::Within(output) if formula.outputs[output].is_rotator()) {
        return Some(
            diagnostic
                .help("the error of a `rot` cannot be proved: leave `--proved` out, or give its angles as numbers"),
        );
    }
    let parts = formula.inputs.iter().zip(ranges).map(|(input, range)| {
        let [low, high] = [range.low, range.high].map(|end| figures::value(end, input.ty));
        let name = figures::component_name(&input.name, input.component);
        (
            range.width() < (input.high - input.low) * NARROW_PART,
            if low == high { format!("{name} = {low}") } else { format!("{name} in {low}..{high}") },
        )
    });
    let (narrow, wide): (Vec<_>, Vec<_>) = parts.partition(|(is_narrow, _)| *is_narrow);
    let place =
        Vec::from_iter(if narrow.is_empty() { wide } else { narrow }.into_iter().map(|(_, text)| text)).join(", ");
    let size = match claim {
        Claim::Within(_) if *bound < FAR_OUT => format!(", where the bound is {} times the tolerance", rough(*bound)),
        _ => String::new(),
    };
    Some(
        if place.is_empty() { diagnostic } else { diagnostic.help(format!("the proof stuck at {place}{size}")) }
            .help(ADVICE),
    )
}

/// A bound this far out says nothing of the true error.
const FAR_OUT: f64 = 1000.0;
const ADVICE: &str = "narrow the ranges to leave that place out, or loosen the tolerance";

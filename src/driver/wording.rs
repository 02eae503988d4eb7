//! A report in words, for the command line and the web page.

use crate::driver::proofs;
use crate::driver::report::{BehaviourReport, Coverage, ErrorKind, FunctionReport, InputReport, OutputReport};

/// From here on, a multiple is easier to read than a percentage.
pub(crate) const MANY_TIMES: f64 = 3.0;

pub fn cost(function: &FunctionReport) -> String {
    let instructions = function.instructions.map(|count| format!(", {}", counted(count.into(), "instruction")));
    counted(function.operations.into(), "operation") + &instructions.unwrap_or_default()
}

pub fn range(input: &InputReport) -> String {
    let assumed = if input.range_assumed { " (assumed, since no range was given)" } else { "" };
    let words = Vec::from_iter(std::iter::once(&input.range).chain(&input.clauses).map(String::as_str));
    format!("{}{assumed}", words.join(" "))
}

/// Each figure after its label.
pub fn output_rows(output: &OutputReport) -> Vec<(&'static str, String)> {
    let size = |error: f64| match output.error_kind {
        ErrorKind::Relative => format!("{}% (relative)", figure(error * 100.0)),
        ErrorKind::Mixed if error >= MANY_TIMES * output.held_to.absolute => {
            format!("{} times the tolerance", figure(error / output.held_to.absolute))
        }
        ErrorKind::Mixed => format!("{}% of the tolerance", figure(100.0 * error / output.held_to.absolute)),
        _ => format!("{} (absolute)", figure(error)),
    };
    // `figure` rounds to the nearest of three digits, and a bound must not come out lower.
    let bound = output.error_bound.map_or_else(String::new, |bound| size(bound * 1.005));
    let tolerance = match &output.tolerance {
        Some(tolerance) if output.within_tolerance && output.wrong_text.is_some() => {
            format!("{}: met only away from jumps", tolerance.replace("exact", "no error"))
        }
        Some(tolerance) if output.within_tolerance => format!("{tolerance}: met"),
        Some(tolerance) => format!("{tolerance}: MISSED"),
        None => "none stated".to_owned(),
    };
    let tried = counted(output.inputs_tried, "input");
    let measured = match output.method {
        Coverage::Exhaustive if output.inputs_in_doubt > 0 => format!(
            "on every input ({tried}), but not certain: the exact value is in doubt at {}",
            output.inputs_in_doubt
        ),
        Coverage::Exhaustive if output.wrong_text.is_some() => format!("on every input ({tried})"),
        Coverage::Exhaustive => format!("on every input ({tried}), so the figure is certain"),
        Coverage::Proved => format!("proved for every input; the largest error is from {tried}"),
        _ if !output.within_tolerance => format!("sampled ({tried})"),
        _ if output.approximations_bounded => {
            format!("not proved: its fits are bounded, and its rounding is sampled ({tried})")
        }
        _ => format!("sampled ({tried}): neither a proof nor a counterexample was found"),
    };
    let rows = [
        ("largest error", size(output.max_error)),
        ("proved bound", bound),
        ("tolerance", tolerance),
        ("results", output.wrong_text.clone().unwrap_or_default()),
        ("worst input", output.worst_input_text.clone()),
        ("measured", measured),
        ("keeps", kept(&output.behaviour)),
    ];
    let lapses = output
        .behaviour
        .not_kept
        .iter()
        .map(|lapsed| ("does not keep", format!("{}: {}", lapsed.property, lapsed.example)));
    rows.into_iter().filter(|(_, text)| !text.is_empty()).chain(lapses).collect()
}

/// Each property with how it is known. Every landmark is tried.
fn kept(behaviour: &BehaviourReport) -> String {
    let how = if behaviour.limits_method == Some(Coverage::Proved) { "proved" } else { "sampled" };
    let described = |&property: &&str| match (property, behaviour.limits) {
        ("landmarks", _) => property.to_owned(),
        ("limits", Some([Some(low), Some(high)])) => format!("limits {low}..{high} ({how})"),
        ("limits", Some([Some(low), None])) => format!("never below {low} ({how})"),
        ("limits", Some([None, Some(high)])) => format!("never above {high} ({how})"),
        _ => format!("{property} (sampled)"),
    };
    Vec::from_iter(behaviour.kept.iter().map(described)).join(", ")
}

/// What a function's figures rest on, as whole sentences.
pub fn caveats(function: &FunctionReport) -> Vec<String> {
    let is_met = function.outputs.iter().all(|output| output.within_tolerance);
    let safety = (is_met && !function.proved_safe)
        .then(|| "It is not proved safe, though no input was found that stops it.".to_owned());
    proofs::assumption_remark(&function.assumes).into_iter().chain(safety).collect()
}

/// Three significant digits, as a plain decimal unless that would be long.
pub fn figure(value: f64) -> String {
    let scientific = format!("{value:.2e}");
    let is_short = value == 0.0 || (1e-6..1e9).contains(&value);
    scientific.parse::<f64>().ok().filter(|_| is_short).map_or(scientific, |rounded| rounded.to_string())
}

pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

//! How far a script can be trusted, in words for someone who is no numerical analyst.

use mathscribe::driver::wording::counted;
use mathscribe::report::{Coverage, FunctionReport, OutputReport};

fn is_certain(output: &OutputReport) -> bool {
    output.method != Coverage::Sampled && output.inputs_in_doubt == 0
}

/// For the least certain output.
pub fn word(function: &FunctionReport) -> &'static str {
    if function.outputs.iter().all(is_certain) { "proved" } else { "sampled" }
}

/// None for a missed tolerance, which one input is enough to show.
pub fn sentences(output: &OutputReport) -> Vec<String> {
    if !output.within_tolerance {
        return Vec::new();
    }
    let tried = counted(output.inputs_tried, "input");
    let known = match output.method {
        _ if !is_certain(output) => {
            format!("Sampled: it held at the {tried} that were tried. It could still miss at another.")
        }
        Coverage::Proved => {
            "Proved: it holds for every input in range, and not only for those that were tried.".to_owned()
        }
        _ => "Proved: every input in range was tried.".to_owned(),
    };
    let meaning = |property: &&str| match *property {
        "landmarks" => "is exact at landmarks such as ends and zeros",
        "limits" => "does not overshoot",
        "direction" => "rises and falls where the formula does",
        _ => "has no steps of its own",
    };
    let kept = Vec::from_iter(output.behaviour.kept.iter().map(meaning));
    let shape = kept.split_last().map(|(last, others)| match others {
        [] => format!("Its shape is kept too, as far as samples show: it {last}."),
        _ => format!("Its shape is kept too, as far as samples show: it {}, and {last}.", others.join(", ")),
    });
    [known].into_iter().chain(shape).collect()
}

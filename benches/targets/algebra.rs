//! Whether cost and accuracy depend on how a formula is spelt, or on asking for less.
//!
//! `PROOF_SEEDS=200..400` picks other formulas.

use mathscribe::formula::recipes;

use crate::judge::case::Case;
use crate::judge::search::Search;
use crate::judge::{command, game_maths, ladders, respelling, textbook};
use crate::proofs::seeds;
use crate::table::Table;

const TARGETS: [&str; 2] = ["mwscript", "papyrus"];
const SPELLING_TARGET: f64 = 1.05;
const INSTRUCTIONS_TARGET: u64 = 1350;
/// For `TurnToward`, on each of the targets.
const TURN_TARGETS: [u64; 2] = [350, 150];
const SAMPLES: usize = 60_000;
/// Each takes fifteen compiles.
const MOST_LADDERS: usize = 40;

pub fn report() -> bool {
    let mut table = Table::start(&format!("Algebra, on seeds {:?}", seeds()), &["Measure", "MWScript", "Papyrus"]);
    let mut remarks = Vec::new();
    let mut row = |name: &str, figure: &mut dyn FnMut(usize) -> (String, bool)| {
        let cells = [0, 1].map(figure).map(|(text, is_met)| table.judge(text, is_met));
        table.row(&[&[name.to_owned()][..], &cells].concat());
    };
    row("Textbook formulas: operations over the rewritten form", &mut |target| {
        mean_ratio(textbook::REWRITTEN.map(|row| textbook::spellings(row, TARGETS[target])), &mut remarks)
    });
    for (name, spelling) in [("reordered", 1), ("expanded", 2)] {
        row(&format!("Generated formulas: operations {name}, over factored"), &mut |target| {
            let all = seeds().map(|seed| respelling::spellings(seed, TARGETS[target]));
            mean_ratio(all.map(|cases| [spelling, 0].map(|index| cases[index].clone())), &mut remarks)
        });
    }
    row("Hamming's 28 cases: emitted, and of those proved", &mut |target| cancellations(TARGETS[target], &mut remarks));
    for (name, ladder) in [("tolerance", ladders::tightening as fn(&Case) -> Vec<Case>), ("range", ladders::widening)] {
        row(&format!("Scripts that cost more than one for a stricter {name}"), &mut |target| {
            let cases = seeds()
                .take(MOST_LADDERS)
                .map(|seed| Case { target: TARGETS[target], ..game_maths::with_one_input(seed) });
            inversions(cases.map(|case| ladder(&case)), &mut remarks)
        });
    }
    row("`TurnToward`: operations", &mut |target| {
        let operations = recipe("TurnToward", TARGETS[target]).operations.into();
        (format!("{operations}"), TURN_TARGETS[target] >= operations)
    });
    row("The recipes of the first six groups: instructions", &mut |target| {
        let all = recipes::groups().into_iter().take(6).flat_map(|group| group.recipes);
        let counts = all.map(|own| recipe(own.name, TARGETS[target]).instructions.map(u64::from));
        counts.sum::<Option<u64>>().map_or((String::new(), true), |sum| (sum.to_string(), sum <= INSTRUCTIONS_TARGET))
    });
    println!("\n{}", remarks.join("\n"));
    let [morrowind, papyrus] = TURN_TARGETS;
    table.finish(&format!(
        "ratios of at most {SPELLING_TARGET}, all 28 emitted, no script dearer than a stricter one, {morrowind} and \
         {papyrus} operations, and {INSTRUCTIONS_TARGET} instructions"
    ))
}

fn mean_ratio(pairs: impl IntoIterator<Item = [Case; 2]>, remarks: &mut Vec<String>) -> (String, bool) {
    let logarithm = |pair: [Case; 2]| {
        let [own, best] = pair.each_ref().map(|case| command::check(case, &["--loose"]).accepted(case).operations());
        remarks.extend((own > best).then(|| format!("- {own} for {best}, as `{}`: `{}`", pair[1].formula, pair[0])));
        (own as f64 / best as f64).ln()
    };
    let logarithms = Vec::from_iter(pairs.into_iter().map(logarithm));
    let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
    (format!("{mean:.3}"), mean <= SPELLING_TARGET)
}

fn cancellations(target: &'static str, remarks: &mut Vec<String>) -> (String, bool) {
    let (cases, mut emitted, mut proved) = (textbook::cancellations(target), 0, 0);
    for case in &cases {
        let answer = command::emit(case);
        let contradiction = answer.is_accepted.then(|| {
            let search = Search::new(case, &answer);
            search.contradiction(&answer, &search.worst(&[], SAMPLES))
        });
        match contradiction {
            Some(None) => (emitted, proved) = (emitted + 1, proved + usize::from(answer.is_certain())),
            Some(Some(contradiction)) => remarks.push(format!("- Broken, {contradiction}: `{case}`")),
            None => remarks.push(format!("- Refused: `{case}`")),
        }
        remarks.extend((answer.seconds > 2.0).then(|| format!("- Slow ({:.1} s): `{case}`", answer.seconds)));
    }
    (format!("{emitted}, {proved}"), emitted == cases.len())
}

fn inversions(all: impl Iterator<Item = Vec<Case>>, remarks: &mut Vec<String>) -> (String, bool) {
    let (mut compiled, mut dearer) = (0, 0);
    for ladder in all {
        let (count, found) = ladders::inversions(&ladder);
        (compiled, dearer) = (compiled + count, dearer + found.len());
        remarks.extend(
            found.iter().map(|(case, [own, least])| format!("- Costs {own}, and a stricter one {least}: `{case}`")),
        );
    }
    (format!("{dearer} of {compiled}"), dearer == 0)
}

fn recipe(name: &str, target: &str) -> mathscribe::report::FunctionReport {
    let source = mathscribe::Source::file(recipes::source(name).unwrap());
    let options = mathscribe::options::Options::new(mathscribe::games::Target::named(target).unwrap());
    mathscribe::compile(&source, None, &options).unwrap().functions.remove(0)
}

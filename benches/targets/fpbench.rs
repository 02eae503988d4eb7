//! Proved rounding errors of three FPBench programs, against Daisy's published bounds and a run of Gappa.

use crate::gappa;
use crate::judge::case::Case;
use crate::judge::command;
use crate::judge::game_maths::rounded;
use crate::judge::search::Search;
use crate::table::Table;

const GAPPA_BOUND_TARGET: f64 = 2.0;
const GAPPA_SPEED_TARGET: f64 = 10.0;
const ROUNDS: usize = 3;
const SAMPLES: usize = 200_000;

/// A name, an expression that Papyrus and Gappa read too, its ranges, and Daisy's bound for f32.
const PROGRAMS: [(&str, &str, &str, f64); 3] = [
    (
        "doppler1",
        "(-(331.4 + 0.6 * t) * v) / (((331.4 + 0.6 * t) + u) * ((331.4 + 0.6 * t) + u))",
        "u=-100..100 v=20..20000 t=-30..50",
        2.25e-4,
    ),
    ("rigidBody1", "-(x1 * x2) - 2.0 * x2 * x3 - x1 - x3", "x1=-15..15 x2=-15..15 x3=-15..15", 1.58e-4),
    (
        "turbine1",
        "3.0 + 2.0 / (r * r) - 0.125 * (3.0 - 2.0 * v) * (w * w * r * r) / (1.0 - v) - 4.5",
        "v=-4.5..-0.3 w=0.4..0.9 r=3.8..7.8",
        4.64e-5,
    ),
];

pub fn report() -> bool {
    let columns = ["Program", "Found", "Bound", "Daisy", "Gappa (pieces)", "Ours, ms", "Gappa, ms", "Times as fast"];
    let mut table = Table::start("Proved rounding error", &columns);
    let (mut all_ours, mut all_theirs) = (0.0, 0.0);
    for (name, formula, inputs, daisy) in PROGRAMS {
        let case = Case::new(formula, inputs, "papyrus");
        let theirs = gappa::best(&case).expect("Gappa needs a larger GAPPA_SECONDS");
        // A prover may stop once it is within the tolerance, so the tolerance is the bound to beat.
        let goal = rounded(daisy.min(GAPPA_BOUND_TARGET * theirs.bound), 4);
        let case = case.within(&goal.to_string());
        let parameters = Vec::from_iter(case.inputs.iter().map(|input| format!("Float {}", input.name))).join(", ");
        let script = format!("ScriptName F\nFloat Function F({parameters}) Global\nReturn {formula}\nEndFunction\n");

        let answers = [(); ROUNDS].map(|()| command::check_script(&case, &script, &[]).accepted(&case));
        let seconds = answers.iter().map(|answer| answer.seconds).fold(f64::INFINITY, f64::min);
        let found = Search::of_script(&case, &answers[0], &script).worst(&[], SAMPLES).error;
        let bound = answers[0].error_bound();
        let is_met = answers[0].is_proved() && bound.is_some_and(|bound| (found..=goal).contains(&bound));
        let mut cells = vec![
            name.to_owned(),
            format!("{found:.2e}"),
            table.judge(bound.map_or("none".to_owned(), |bound| format!("{bound:.2e}")), is_met),
            format!("{daisy:.2e}"),
            format!("{:.2e} ({})", theirs.bound, theirs.pieces),
        ];
        cells.extend(times(seconds, theirs.seconds));
        table.row(&cells);
        all_ours += seconds;
        all_theirs += theirs.seconds;
    }
    // Judged in all, since on rigidBody1 both take little longer than a process takes to start.
    let [ours, theirs, ratio] = times(all_ours, all_theirs);
    let ratio = table.judge(ratio, all_theirs >= GAPPA_SPEED_TARGET * all_ours);
    table.row(&[["In all", "", "", "", ""].map(String::from).as_slice(), &[ours, theirs, ratio]].concat());
    table.finish(&format!(
        "no looser than Daisy, within {GAPPA_BOUND_TARGET} times Gappa's bound, and {GAPPA_SPEED_TARGET} times as fast"
    ))
}

fn times(ours: f64, theirs: f64) -> [String; 3] {
    [format!("{:.0}", ours * 1e3), format!("{:.0}", theirs * 1e3), format!("{:.1}", theirs / ours)]
}

//! What landmarks, limits, direction and smoothness cost on generated game maths, and whether they are kept.
//!
//! `PROOF_SEEDS=200..400` picks other formulas.

use crate::judge::case::Case;
use crate::judge::{command, game_maths, shape};
use crate::proofs::seeds;
use crate::table::Table;

const COST_TARGET: f64 = 1.2;

type Generator = fn(u64) -> Case;

const GROUPS: [(&str, Generator); 2] =
    [("One input", game_maths::with_one_input), ("Two to six inputs", game_maths::with_several_inputs)];

pub fn report() -> bool {
    let columns = [
        "Formulas",
        "Compiled",
        "Operations over `--loose`",
        "Time over `--loose`",
        "With a note",
        "Lapses with no note",
    ];
    let mut table = Table::start(&format!("Behaviour, on seeds {:?}", seeds()), &columns);
    let mut remarks = Vec::new();
    for (name, generate) in GROUPS {
        let (mut count, mut costs, mut times, mut noted, mut unnoted) = (0_u32, 0.0, 0.0, 0, 0);
        for case in seeds().map(generate) {
            let (emitted, loose) = (command::emit(&case), command::check(&case, &["--loose"]));
            assert!(emitted.is_accepted || !loose.is_accepted, "only `--loose` compiles {case}");
            if !emitted.is_accepted || !loose.is_accepted {
                continue;
            }
            let [operations, least] =
                [&emitted, &loose].map(|answer| answer.function()["operations"].as_f64().unwrap());
            (count, costs, times) =
                (count + 1, costs + (operations / least).ln(), times + (emitted.seconds / loose.seconds).ln());
            let admitted = emitted.output()["not_kept"].as_array().unwrap();
            let lapses = if case.axes().len() == 1 { shape::lapses(&case, &emitted) } else { Vec::new() };
            noted += usize::from(!admitted.is_empty());
            unnoted += usize::from(!lapses.is_empty());
            remarks.extend(admitted.iter().map(|lapse| format!("- Noted, {}: `{case}`", lapse["example"])));
            remarks.extend(
                lapses.iter().map(|(property, evidence)| format!("- Not noted, {property}, {evidence}: `{case}`")),
            );
            remarks.extend((operations > 1.5 * least).then(|| format!("- Dear, {operations} for {least}: `{case}`")));
        }
        let [cost, time] = [costs, times].map(|sum| (sum / f64::from(count)).exp());
        let cost = table.judge(format!("{cost:.2}"), cost <= COST_TARGET);
        let unnoted =
            if name == GROUPS[0].0 { table.judge(unnoted.to_string(), unnoted == 0) } else { "not sought".to_owned() };
        table.row(&[name.to_owned(), count.to_string(), cost, format!("{time:.2}"), noted.to_string(), unnoted]);
    }
    remarks.sort();
    println!("\n{}", remarks.join("\n"));
    table
        .finish(&format!("a geometric mean of at most {COST_TARGET} times the operations, and no lapse without a note"))
}

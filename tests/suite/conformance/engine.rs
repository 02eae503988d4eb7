//! Every case's MWScript, compiled and run by OpenMW.

use super::{cases, curves, points};
use crate::job::{self, Job};
use crate::openmw;

const ROWS: usize = 40;

fn engine_case((index, job): (usize, Job)) -> openmw::Case {
    let emitted = job.with(&format!("--name=Case{index}x")).emit();
    let (inputs, outputs) = job::variables(emitted.report());
    let rows = points::points(&emitted.job.inputs, ROWS);
    openmw::Case { text: emitted.text().into(), globals: emitted.globals, inputs, outputs, rows }
}

#[test]
#[ignore = "needs OpenMW"]
fn openmw_gives_our_bits_with_no_warning() {
    let options = [
        "--form=script",
        "--method=taylor",
        "--method=minimax",
        "--method=rational",
        "--reduction=loop",
        "--reduction=truncate --clamp",
    ];
    let cases = cases::all();
    let plain = cases.iter().map(|case| case.job("mwscript"));
    let varied = cases.iter().zip(options.iter().cycle()).map(|(case, flags)| case.job("mwscript").with(flags));
    let large = super::promises::forty_sines("mwscript");
    let curves = Vec::from_iter(curves::all().iter().map(|case| case.job("mwscript")));
    let with_roots = cases
        .iter()
        .filter(|case| ["sqrt", "hypot", "asin", "acos", "^"].iter().any(|name| case.formula.contains(name)));
    let without_tribunal = with_roots.map(|case| case.job("morrowind-plain"));
    openmw::assert_machine_agrees(
        &plain
            .chain(without_tribunal)
            .chain(varied)
            .chain(large)
            .chain(curves)
            .enumerate()
            .map(engine_case)
            .collect::<Vec<_>>(),
    );
}

//! Gappa's bound on the error of an expression that is computed in f32.
//!
//! `GAPPA_SECONDS` limits each run.

use std::process::Command;
use std::time::Instant;

use crate::judge::case::Case;
use crate::process;

/// How many pieces each range is cut into, in turn.
const PIECES: [usize; 4] = [1, 2, 4, 8];
/// A longer run counts only if it gains more than this factor.
const WORTHWHILE: f64 = 1.05;

pub struct Proof {
    pub bound: f64,
    pub pieces: usize,
    pub seconds: f64,
}

/// The quickest proof that is about as tight as any that ends in time.
pub fn best(case: &Case) -> Option<Proof> {
    let proofs = Vec::from_iter(PIECES.into_iter().map_while(|pieces| prove(case, pieces)));
    let tightest = proofs.iter().map(|proof| proof.bound).fold(f64::INFINITY, f64::min);
    proofs.into_iter().find(|proof| proof.bound <= WORTHWHILE * tightest)
}

fn prove(case: &Case, pieces: usize) -> Option<Proof> {
    let limit = std::env::var("GAPPA_SECONDS").unwrap_or("30".into());
    let script = process::file_with(&script(case, pieces));
    let start = Instant::now();
    let output = Command::new("timeout").args([&limit, "gappa", "-Eno-auto-dichotomy"]).arg(script.path()).output();
    let (output, seconds) = (output.unwrap(), start.elapsed().as_secs_f64());
    if output.status.code() == Some(124) {
        return None;
    }
    // As in `|got - want| in [0, 15b-17 {0.000114441, 2^(-13.0931)}]`.
    let printed = String::from_utf8_lossy(&output.stderr);
    let bound = printed.rsplit_once('{').and_then(|(_, rest)| rest.split(',').next()?.parse().ok());
    Some(Proof { bound: bound.unwrap_or_else(|| panic!("Gappa gave no bound: {printed}")), pieces, seconds })
}

fn script(case: &Case, pieces: usize) -> String {
    let (mut floats, mut ranges, mut cuts) = (String::new(), Vec::new(), Vec::new());
    for input in &case.inputs {
        let (name, (low, high)) = (&input.name, input.range.unwrap());
        floats += &format!("{name} = rnd({name}_real);\n");
        ranges.push(format!("{name} in [{low}, {high}]"));
        cuts.push(format!("{name} in {pieces}"));
    }
    let (formula, ranges) = (&case.formula, ranges.join(" /\\ "));
    let hint = if pieces > 1 { format!("$ {};\n", cuts.join(", ")) } else { String::new() };
    // Gappa does not round a literal unless it is told to.
    let round = |word: &str| if word.parse::<f64>().is_ok() { format!("rnd({word})") } else { word.to_owned() };
    let spaced = formula.replace('(', "( ").replace(')', " )");
    let rounded = Vec::from_iter(spaced.split(' ').map(round)).join(" ");
    format!(
        "@rnd = float<ieee_32, ne>;\n{floats}got rnd= {rounded};\nwant = {formula};\n\
         {{ {ranges} -> |got - want| in ? }}\n{hint}"
    )
}

//! What scripts cost, and whether they keep their promise on far more points than the compiler tried.
//!
//! The exact values come from the standard library, and the points owe nothing to the compiler's own sampling.

use std::f64::consts::{PI, TAU};

use mathscribe::formula::Formula;
use mathscribe::formula::elaborate::{self, Source, SourceKind};
use mathscribe::games::Target;
use mathscribe::languages::script;
use mathscribe::options::Options;
use mathscribe::report::FunctionReport;
use mathscribe::verify::machine::Machine;

const BATCH: usize = 1 << 14;
const BATCHES: usize = 192;
/// Irrational steps, one for each input, that never line up with each other or with a period.
const STRIDES: [f64; 2] = [0.618_033_988_749_895, 0.414_213_562_373_095];

/// An output's value, given the inputs.
type Exact = fn(&[f64]) -> f64;

fn sind(v: &[f64]) -> f64 {
    v[0].to_radians().sin()
}

fn cosd(v: &[f64]) -> f64 {
    v[0].to_radians().cos()
}

fn atan2d(v: &[f64]) -> f64 {
    v[0].atan2(v[1]).to_degrees()
}

const SINE_AND_COSINE: &str = "fn F(a in -180..180) within 1.7e-4 {\nout s = sind(a)\nout c = cosd(a)\n}";

/// The function, its exact outputs, its operations in MWScript with `--loose`, and those of a script tuned by hand.
const BASELINES: [(&str, &[Exact], u32, u32); 9] = [
    ("fn F(a in 0..360) within 1.7e-4 = sind(a)", &[sind], 10, 11),
    ("fn F(a in -3600..3600) within 1.7e-4 = sind(a)", &[sind], 15, 19),
    (SINE_AND_COSINE, &[sind, cosd], 17, 21),
    ("fn F(a in 0..180) within 1.7e-3 = sind(a)", &[sind], 6, 6),
    ("fn F(a in -1..1) within 1.6e-3 = atan(a)", &[|v| v[0].atan()], 6, 6),
    ("fn F(a in -1..1) within 1e-3 = asin(a)", &[|v| v[0].asin()], 10, 11),
    ("fn F(a in 0.5..2) within 1.3e-6 = ln(a)", &[|v| v[0].ln()], 9, 10),
    ("fn F(a in 0.01..100) within 1e-4 = ln(a)", &[|v| v[0].ln()], 11, 14),
    ("fn F(a in -8192..8192, b in -8192..8192) within 0.01 = atan2d(a, b)", &[atan2d], 14, 15),
];

/// The target, the function, its exact output and its operations with `--loose`.
const OTHERS: [(&str, &str, Exact, u32); 22] = [
    ("mwscript", "fn F(a in -pi..pi) within 1e-6 = sin(a)", |v| v[0].sin(), 15),
    ("mwscript", "fn F(a in -100..100) within 1e-4 = cos(a)", |v| v[0].cos(), 15),
    ("mwscript", "fn F(a in -85..85) within 0.01% = tand(a)", |v| v[0].to_radians().tan(), 8),
    ("mwscript", "fn F(a in -1..1) within 0.01 = acosd(a)", |v| v[0].acos().to_degrees(), 11),
    ("mwscript", "fn F(a in -1000..1000) within 1e-5 = atan(a)", |v| v[0].atan(), 13),
    ("mwscript", "fn F(a in -20..20) within 0.001% = exp(a)", |v| v[0].exp(), 18),
    ("mwscript", "fn F(a in 1e-6..1e6) within 1e-4 = log10(a)", |v| v[0].log10(), 15),
    ("mwscript", "fn F(a in -1000..1000) within 0.1% or 0.001 = cbrt(a)", |v| v[0].cbrt(), 17),
    ("mwscript", "fn F(a in -8..8) within 1e-4 = tanh(a)", |v| v[0].tanh(), 13),
    ("mwscript", "fn F(d in 0..2048) within 0.001 = exp(-(d / 512)^2)", |v| (-(v[0] / 512.0).powi(2)).exp(), 8),
    ("mwscript", "fn F(a in 0.1..10, b in -2..2) within 0.1% = a^b", |v| v[0].powf(v[1]), 20),
    ("mwscript", "fn F(t in 0..5) within 0.001 = exp(-t) * sin(tau * t)", |v| (-v[0]).exp() * (TAU * v[0]).sin(), 19),
    ("fallout4", "fn F(a in 0..360) within 1e-4 = cosd(a)", cosd, 2),
    ("papyrus", "fn F(a in 0..360) within 1e-4 = sind(a)", sind, 2),
    ("papyrus", "fn F(a in 0.01..100) within 1e-4 = ln(a)", |v| v[0].ln(), 5),
    ("papyrus", "fn F(a in -10..10) within 1e-4 = 1 / (1 + exp(-a))", |v| 1.0 / (1.0 + (-v[0]).exp()), 4),
    ("papyrus", "fn F(a in -8192..8192, b in -8192..8192) within 0.01 = atan2d(a, b)", atan2d, 6),
    ("skse", "fn F(a in 1..1e6) within 1e-4 = log2(a)", |v| v[0].log2(), 3),
    ("unrealscript", "fn F(a in -1..1) within 1e-4 = acos(a)", |v| v[0].acos(), 10),
    ("unrealscript", "fn F(a in -5..5) within 0.01% = sinh(a)", |v| v[0].sinh(), 11),
    ("ut99", "fn F(a in 0..1) within 0.001 = (1 - cos(pi * a)) / 2", |v| (1.0 - (PI * v[0]).cos()) / 2.0, 5),
    ("udk", "fn F(a in -8192..8192, b in -8192..8192) within 0.01 = atan2d(a, b)", atan2d, 4),
];

/// The geometric mean of what each function costs over its pinned count.
fn mean_ratio<'a>(rows: impl ExactSizeIterator<Item = (&'a str, &'a str, u32)>) -> f64 {
    let count = rows.len() as f64;
    let ratio = |(target, function, pinned): (&str, &str, u32)| {
        let loose = Emitted::with(target, function, true).report.operations;
        assert!(loose <= pinned, "{function} takes {loose} operations with `--loose`, and {pinned} are enough");
        f64::from(Emitted::new(target, function).report.operations) / f64::from(pinned)
    };
    rows.map(ratio).product::<f64>().powf(1.0 / count)
}

#[test]
fn baselines_cost_no_more_than_hand_tuning() {
    for (function, _, _, tuned) in BASELINES {
        let operations = Emitted::new("mwscript", function).report.operations;
        assert!(operations <= tuned, "{function} takes {operations} operations, and {tuned} are enough");
    }
}

#[test]
fn behaving_costs_little_and_loose_scripts_keep_their_counts() {
    let baselines = mean_ratio(BASELINES.into_iter().map(|(function, _, pinned, _)| ("mwscript", function, pinned)));
    let others = mean_ratio(OTHERS.into_iter().map(|(target, function, _, pinned)| (target, function, pinned)));
    assert!(baselines <= 1.1 && others <= 1.2, "{baselines} and {others} times the operations");
    println!("{baselines} and {others} times the operations");
}

#[test]
fn baselines_keep_their_claims_on_dense_points() {
    for (function, exact, ..) in BASELINES {
        Emitted::new("mwscript", function).assert_claims_hold(exact);
    }
}

#[test]
fn other_functions_keep_their_claims_on_dense_points() {
    for (target, function, exact, _) in OTHERS {
        Emitted::new(target, function).assert_claims_hold(&[exact]);
    }
}

struct Emitted {
    formula: Formula,
    report: FunctionReport,
    text: String,
    machine: Machine,
}

impl Emitted {
    fn new(target: &str, function: &str) -> Self {
        Self::with(target, function, false)
    }

    fn with(target: &str, function: &str, loose: bool) -> Self {
        let target = Target::named(target).unwrap();
        let source = Source { text: function.to_owned(), kind: SourceKind::File };
        let mut options = Options::new(target);
        options.loose = loose;
        let mut compiled = mathscribe::compile(&source, None, &options).unwrap();
        assert!(compiled.misses.is_empty(), "{function}: {:?}", compiled.misses);
        let (report, text) = (compiled.functions.remove(0), compiled.files.remove(0).text);
        let inputs: Vec<String> = report.inputs.iter().flat_map(|input| input.variables.clone()).collect();
        let outputs: Vec<String> = report.outputs.iter().flat_map(|output| output.variables.clone()).collect();
        let program = script::read(&text, target, &[]).functions[0].bound(&inputs, &outputs).unwrap();
        let formula = elaborate::formulas(&source, None).unwrap().remove(0);
        Self { formula, report, text, machine: Machine::new(&program) }
    }

    /// No run stops, passes the reported count or misses the tolerance.
    fn assert_claims_hold(&self, exact: &[Exact]) {
        assert_eq!(exact.len(), self.formula.outputs.len());
        for batch in 0..BATCHES {
            let inputs = self.formula.inputs.iter().zip(STRIDES);
            let columns: Vec<Vec<f64>> =
                inputs.map(|(input, stride)| points((input.low, input.high), stride, batch)).collect();
            let run = self.machine.run(&columns.iter().map(Vec::as_slice).collect::<Vec<_>>(), BATCH);
            assert_eq!(run.traps, [], "{}", self.text);
            assert!(run.operations.iter().all(|&count| count <= self.report.operations), "{}", self.text);
            let mut point = Vec::new();
            for index in 0..BATCH {
                point.clear();
                point.extend(columns.iter().map(|column| column[index]));
                for ((output, exact), results) in self.formula.outputs.iter().zip(exact).zip(&run.outputs) {
                    let (exact, got) = (exact(&point), results[index]);
                    let is_within = (got - exact).abs() <= output.within.unwrap().allowed(exact);
                    assert!(is_within, "{got} for {exact} at {point:?} in\n{}", self.text);
                }
            }
        }
    }
}

/// Most batches are spread evenly. The others crowd, over many powers of two, toward an end or toward zero.
fn points((low, high): (f64, f64), stride: f64, batch: usize) -> Vec<f64> {
    let point = |index: usize| {
        let share = ((batch * BATCH + index) as f64 * stride).fract();
        let offset = || (high - low) * (-48.0 * share).exp2();
        let value = match batch % 8 {
            0 => low + offset(),
            1 => high - offset(),
            2 if low < 0.0 && high > 0.0 => offset() * (index as f64 * stride).cos() / 2.0,
            _ => low + (high - low) * share,
        };
        f64::from(value.clamp(low, high) as f32)
    };
    (0..BATCH).map(point).collect()
}

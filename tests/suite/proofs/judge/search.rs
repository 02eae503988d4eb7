//! Looks for the input at which a script is furthest from its formula, by sampling and hill climbing.

use std::fmt;

use mathscribe::games::{Conversion, Target};
use mathscribe::languages::script;
use mathscribe::verify::machine::{Machine, Rounding, Run};
use serde_json::Value;

use super::case::{Axis, Case};
use super::command::Answer;
use super::exact::Exact;
use super::parser;
use super::random::Random;

/// An error below this counts as none.
const NEGLIGIBLE: f64 = 1e-30;
const CLIMBERS: usize = 8;
const NEIGHBOURS: usize = 24;

/// A script, with the formula and the tolerance that it is held to.
pub struct Search {
    /// One for each way in which the target's games may turn a float into an integer.
    machines: Vec<Machine>,
    /// The axis that feeds each of the script's inputs.
    order: Vec<usize>,
    axes: Vec<Axis>,
    exact: Exact,
    condition: Option<Exact>,
    relative: f64,
    absolute: f64,
    /// Beside a pole a report may give up the default, which is then only the unit of its figures.
    is_promised: bool,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub point: Vec<f64>,
    /// In the units of `max_error`, and never overstated. Infinite if the script stops or gives no number.
    pub error: f64,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.error.is_infinite() {
            write!(f, "it stops or gives no number at {:?}", self.point)
        } else {
            write!(f, "the error is {:e} at {:?}", self.error, self.point)
        }
    }
}

impl Search {
    pub fn new(case: &Case, emitted: &Answer) -> Self {
        Self::of_script(case, emitted, emitted.script())
    }

    /// For a text with the variables and the tolerance that `report` gives.
    pub fn of_script(case: &Case, report: &Answer, text: &str) -> Self {
        let target = Target::named(case.target).unwrap();
        let read = script::read(text, target, &[]);
        assert!(!read.functions.is_empty(), "{case}\n{:?}\n{text}", read.faults);
        let (mut variables, mut order) = (Vec::new(), Vec::new());
        for input in report.function()["inputs"].as_array().unwrap() {
            let index = case.inputs.iter().position(|known| input["name"] == known.name).unwrap();
            let first: usize = case.inputs[..index].iter().map(|known| known.width()).sum();
            order.extend(first..first + case.inputs[index].width());
            variables.extend(names(input));
        }
        let program = read.functions[0].bound(&variables, &names(report.output())).unwrap();
        let roundings = match target.conversion {
            Conversion::Truncates => &[Rounding::Truncate][..],
            Conversion::TruncatesWhenPositive => &[Rounding::Truncate, Rounding::Floor],
            Conversion::MayRound => &[Rounding::Truncate, Rounding::Nearest],
        };
        // Only the default may be loosened, so only the default is taken from the report.
        let within = case.within.as_deref().or(report.output()["tolerance"].as_str()).unwrap();
        let given_up = within.strip_suffix(" where f32 allows");
        let (relative, absolute) = tolerance(given_up.unwrap_or(within));
        Self {
            machines: roundings.iter().map(|&rounding| Machine::new(&program).with_rounding(rounding)).collect(),
            order,
            axes: case.axes(),
            exact: case.exact(),
            condition: case.condition.as_ref().map(|condition| parser::parse(condition, &case.inputs)),
            relative,
            absolute,
            is_promised: given_up.is_none(),
        }
    }

    /// The tolerance, in the units of `max_error`.
    pub fn limit(&self) -> f64 {
        if self.absolute > 0.0 { self.absolute } else { self.relative }
    }

    /// The claim of the report that the finding disproves, if any.
    pub fn contradiction(&self, report: &Answer, finding: &Finding) -> Option<String> {
        let is_held = report.is_accepted && self.is_promised;
        let claim = match report.error_bound() {
            Some(bound) if finding.error > bound => format!("the bound is {bound:e}"),
            Some(bound) if report.max_error() > bound => format!("the bound {bound:e} is below `max_error`"),
            Some(bound) if is_held && report.is_proved() && bound > self.limit() * (1.0 + 1e-6) => {
                format!("the bound {bound:e} passes the tolerance")
            }
            _ if report.is_accepted && finding.error.is_infinite() => "it was accepted".to_owned(),
            _ if is_held && finding.error > self.limit() => format!("the tolerance is {:e}", self.limit()),
            _ => return None,
        };
        Some(format!("{claim}, and {finding}"))
    }

    /// Whether the script is held to its tolerance there.
    pub fn is_judged(&self, point: &[f64]) -> bool {
        let exact = self.exact.value(point);
        self.is_admitted(point) && exact.is_finite() && !self.exact.is_near_a_jump(point, self.allowed(exact))
    }

    /// The worst of the `known` points, `samples` others, and about as many again uphill from the worst of those.
    pub fn worst(&self, known: &[Vec<f64>], samples: usize) -> Finding {
        let mut random = Random::new(samples as u64);
        let snap = |point: &Vec<f64>| self.axes.iter().zip(point).map(|(axis, &value)| axis.snap(value)).collect();
        let mut points: Vec<Vec<f64>> = known.iter().map(snap).collect();
        for index in 0..known.len() {
            let near = Vec::from_iter((0..samples / 8).map(|_| self.neighbour(&points[index], &mut random)));
            points.extend(near);
        }
        points.extend((0..samples).map(|_| self.sample(&mut random)));

        // Each climber is the best of its own share, so that they do not all start on one peak.
        let mut climbers = Vec::new();
        for share in points.chunks(points.len().div_ceil(CLIMBERS)) {
            climbers.push(self.worst_of(share));
            if let Some(stop) = climbers.pop_if(|finding| finding.error.is_infinite()) {
                return stop;
            }
        }
        for climber in &mut climbers {
            for _ in 0..samples / (CLIMBERS * NEIGHBOURS) {
                let near = Vec::from_iter((0..NEIGHBOURS).map(|_| self.neighbour(&climber.point, &mut random)));
                let best = self.worst_of(&near);
                if best.error.is_infinite() {
                    return best;
                } else if best.error >= climber.error {
                    *climber = best;
                }
            }
        }
        climbers.into_iter().max_by(|a, b| a.error.total_cmp(&b.error)).unwrap()
    }

    fn sample(&self, random: &mut Random) -> Vec<f64> {
        let oddness = random.pick(&[0.0, 0.0, 0.3, 0.9]);
        let mut point: Vec<f64> = Vec::new();
        for axis in &self.axes {
            let landmark = random.pick(&[axis.low, axis.high, 0.0, point.last().copied().unwrap_or(1.0)]);
            let value = match (random.chance(oddness), random.below(8)) {
                (false, _) => axis.any(random),
                (_, 0..3) => landmark,
                (_, 3) => axis.any(random).round(),
                (_, 4) => random.scale(140),
                _ => landmark + (axis.high - axis.low) * random.scale(26),
            };
            point.push(axis.snap(value));
        }
        point
    }

    /// Steps come in every size, since a fit's error has slopes to climb and rounding has only spikes.
    fn neighbour(&self, point: &[f64], random: &mut Random) -> Vec<f64> {
        let (surely, size, by_range) = (random.below(point.len()), random.scale(24), random.chance(0.5));
        let moved = |(index, (axis, &value)): (usize, (&Axis, &f64))| {
            if index != surely && random.chance(0.5) {
                return value;
            }
            let step = size * random.between(-1.0, 1.0) * if by_range { axis.high - axis.low } else { value };
            axis.snap(value + if axis.is_whole { step + step.signum() / 2.0 } else { step })
        };
        self.axes.iter().zip(point).enumerate().map(moved).collect()
    }

    pub fn run(&self, points: &[Vec<f64>]) -> Run {
        self.runs(points).remove(0)
    }

    fn runs(&self, points: &[Vec<f64>]) -> Vec<Run> {
        let columns = Vec::from_iter(self.order.iter().map(|&axis| Vec::from_iter(points.iter().map(|p| p[axis]))));
        let columns = Vec::from_iter(columns.iter().map(Vec::as_slice));
        self.machines.iter().map(|machine| machine.run(&columns, points.len())).collect()
    }

    fn worst_of(&self, points: &[Vec<f64>]) -> Finding {
        let runs = self.runs(points);
        let mut stops = runs.iter().flat_map(|run| &run.traps).map(|(index, _)| &points[*index]);
        if let Some(point) = stops.find(|point| self.is_admitted(point)) {
            return Finding { point: point.clone(), error: f64::INFINITY };
        }
        let mut worst = Finding { point: points[0].clone(), error: 0.0 };
        for (index, point) in points.iter().enumerate() {
            let exact = self.exact.value(point);
            for result in runs.iter().map(|run| run.outputs[0][index]) {
                // The excuses cost more than the value, so they wait for a point that would be the worst.
                if self.error(result, exact, 0.0) > worst.error && self.is_admitted(point) {
                    let error = self.error(result, exact, self.exact.noise(point));
                    if error > worst.error && (result.is_nan() || self.is_judged(point)) {
                        worst = Finding { point: point.clone(), error };
                    }
                }
            }
        }
        worst
    }

    fn is_admitted(&self, point: &[f64]) -> bool {
        self.condition.as_ref().is_none_or(|condition| condition.is_surely_true(point))
    }

    pub fn allowed(&self, exact: f64) -> f64 {
        self.absolute.max(self.relative * exact.abs())
    }

    fn error(&self, result: f64, exact: f64, noise: f64) -> f64 {
        let distance = (result - exact).abs() - noise;
        if exact.abs() > f64::from(f32::MAX) {
            0.0
        } else if result.is_nan() {
            f64::INFINITY
        } else if exact.is_nan() || distance < NEGLIGIBLE {
            0.0
        } else if self.relative == 0.0 {
            distance
        } else {
            distance / self.allowed(exact.abs() + noise) * self.limit()
        }
    }
}

fn names(entry: &Value) -> Vec<String> {
    entry["variables"].as_array().unwrap().iter().map(|name| name.as_str().unwrap().to_owned()).collect()
}

/// The relative and the absolute part.
fn tolerance(text: &str) -> (f64, f64) {
    let parts = text.split(" or ").filter(|part| *part != "exact");
    parts.fold((0.0, 0.0), |(relative, absolute), part| match part.strip_suffix('%') {
        Some(percent) => (percent.parse::<f64>().unwrap() / 100.0, absolute),
        None => (relative, part.parse().unwrap()),
    })
}

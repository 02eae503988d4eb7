//! A formula with all that the command line needs to compile it.

use std::fmt;

use super::exact::Exact;
use super::parser;
use super::random::Random;

pub const TARGETS: [&str; 10] =
    ["mwscript", "mwscript", "mwscript", "mwscript", "papyrus", "papyrus", "papyrus", "ut99", "ut2004", "udk"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Float,
    Int,
    Bool,
    Vec,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub kind: Kind,
    pub range: Option<(f64, f64)>,
}

/// One number of a point: an input, or a component of one.
#[derive(Clone, Copy)]
pub struct Axis {
    pub low: f64,
    pub high: f64,
    pub is_whole: bool,
}

/// Prints as the command that repeats it.
#[derive(Clone, Debug)]
pub struct Case {
    pub formula: String,
    /// In the order of a point's numbers.
    pub inputs: Vec<Input>,
    pub condition: Option<String>,
    pub within: Option<String>,
    pub target: &'static str,
}

impl Input {
    /// As for `--in`: `x=0..1`, `n:int=1..9`, `p:vec=-5..5`, or a name alone.
    pub fn parse(text: &str) -> Self {
        let (head, range) = text.split_once('=').unwrap_or((text, ""));
        let range = range.split_once("..").map(|(low, high)| (low.parse().unwrap(), high.parse().unwrap()));
        let (name, kind) = match head.split_once(':') {
            None => (head, Kind::Float),
            Some((name, "int")) => (name, Kind::Int),
            Some((name, "bool")) => (name, Kind::Bool),
            Some((name, "vec")) => (name, Kind::Vec),
            Some(_) => panic!("unknown type in {text}"),
        };
        Self { name: name.into(), kind, range }
    }

    pub fn width(&self) -> usize {
        if self.kind == Kind::Vec { 3 } else { 1 }
    }

    fn declaration(&self, before_range: &str) -> String {
        let kind = match self.kind {
            Kind::Float => "",
            Kind::Int => ":int",
            Kind::Bool => ":bool",
            Kind::Vec => ":vec",
        };
        let range = self.range.map(|(low, high)| format!("{before_range}{low}..{high}"));
        format!("{}{kind}{}", self.name, range.unwrap_or_default())
    }
}

impl Axis {
    /// The nearest value that the input can hold.
    pub fn snap(&self, value: f64) -> f64 {
        let value = value.clamp(self.low, self.high);
        // Adding zero turns -0 into +0, the only zero that a report covers.
        0.0 + if self.is_whole { value.round() } else { f64::from(value as f32) }
    }

    pub fn any(&self, random: &mut Random) -> f64 {
        self.snap(random.between(self.low, self.high))
    }
}

impl Case {
    pub fn new(formula: &str, inputs: &str, target: &'static str) -> Self {
        let inputs = inputs.split_whitespace().map(Input::parse).collect();
        Self { formula: formula.into(), inputs, condition: None, within: None, target }
    }

    pub fn within(self, tolerance: &str) -> Self {
        Self { within: Some(tolerance.into()), ..self }
    }

    pub fn only_where(self, condition: &str) -> Self {
        Self { condition: Some(condition.into()), ..self }
    }

    pub fn axes(&self) -> Vec<Axis> {
        let axes = |input: &Input| {
            let (low, high) = input.range.unwrap_or(if input.kind == Kind::Bool { (0.0, 1.0) } else { (-1e6, 1e6) });
            vec![Axis { low, high, is_whole: matches!(input.kind, Kind::Int | Kind::Bool) }; input.width()]
        };
        self.inputs.iter().flat_map(axes).collect()
    }

    pub fn exact(&self) -> Exact {
        parser::parse(&self.formula, &self.inputs)
    }

    /// The formula's values at ends, zeros and random points, in order. Undefined ones are left out.
    pub fn values(&self, count: usize) -> Vec<f64> {
        let (exact, axes, mut random) = (self.exact(), self.axes(), Random::new(0));
        let value = |index: usize| {
            let number = |axis: &Axis| match index % 4 {
                0 => axis.snap(random.pick(&[axis.low, axis.high, 0.0])),
                _ => axis.any(&mut random),
            };
            exact.value(&Vec::from_iter(axes.iter().map(number)))
        };
        let mut values = Vec::from_iter((0..count).map(value).filter(|value| value.is_finite()));
        values.sort_by(f64::total_cmp);
        values
    }

    /// What to feed to standard input, since `-e` cannot hold a `where`.
    pub fn source(&self) -> Option<String> {
        let inputs = Vec::from_iter(self.inputs.iter().map(|input| input.declaration(" in "))).join(", ");
        self.condition.as_ref().map(|condition| format!("fn F({inputs}) where {condition} = {}", self.formula))
    }

    /// Those after `mathscribe check`.
    pub fn arguments(&self) -> Vec<String> {
        let mut words = vec!["-".to_owned()];
        if self.condition.is_none() {
            words = vec!["-e".into(), self.formula.clone()];
            let ranged = self.inputs.iter().filter(|input| input.range.is_some() || input.kind == Kind::Bool);
            words.extend(ranged.flat_map(|input| ["--in".into(), input.declaration("=")]));
        }
        words.extend(self.within.iter().flat_map(|within| ["--within".into(), within.clone()]));
        words.extend(["-t", self.target, "--name", "F"].map(String::from));
        words
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.source().iter().try_for_each(|source| write!(f, "echo '{source}' | "))?;
        write!(f, "mathscribe check")?;
        let quote = |word: &str| if word.contains([' ', '(', '^', '*']) { "'" } else { "" };
        self.arguments().iter().try_for_each(|word| write!(f, " {0}{word}{0}", quote(word)))
    }
}

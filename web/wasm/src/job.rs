//! What the user filled in, turned into the library's source and options.

use mathscribe::diagnostic::Diagnostic;
use mathscribe::formula::{Formula, elaborate, syntax};
use mathscribe::options::{Form, Options};
use mathscribe::report::Compiled;
use mathscribe::{Source, SourceKind, Target, Tolerance};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::remark::{Field, Remark};

#[derive(Deserialize)]
pub struct Job {
    pub formula: String,
    target: String,
    /// These may include names that the formula no longer has.
    ranges: Vec<Range>,
    within: String,
    form: String,
    name: String,
    clamp: bool,
    natives: bool,
    loose: bool,
}

#[derive(Deserialize)]
struct Range {
    name: String,
    #[serde(rename = "type")]
    ty: String,
    from: String,
    to: String,
}

/// The arguments of a compile.
pub struct Prepared {
    pub source: Source,
    pub within: Option<Tolerance>,
    pub options: Options,
}

impl Prepared {
    pub fn formulas(&self) -> Result<Vec<Formula>, Diagnostic> {
        self.options.formulas(&self.source, self.within)
    }

    pub fn compile(&self) -> Result<Compiled, Diagnostic> {
        mathscribe::compile(&self.source, self.within, &self.options)
    }
}

impl Job {
    /// Which fields the formula needs. While an expression cannot be parsed, its inputs are null.
    pub fn outline(&self) -> Value {
        let is_expression = !syntax::has_definitions(&self.formula);
        json!({ "isExpression": is_expression, "inputs": elaborate::expression_inputs(&self.formula).ok() })
    }

    pub fn prepare(&self) -> Result<Prepared, Remark> {
        let mut options = Options::new(Target::named(&self.target).expect("the page offers only known targets"));
        options.form = Form::WORDS.iter().find(|(word, _)| *word == self.form).map(|&(_, form)| form);
        options.name = filled(&self.name).map(str::to_owned);
        if let Some(name) = options.name.as_deref().filter(|name| !syntax::is_name(name)) {
            let error = Diagnostic::error(format!("`{name}` cannot be a name"));
            return Err(Remark::on_field(&error.help("use one word of letters, digits and `_`"), Field::Name));
        }
        (options.clamp, options.natives, options.loose) = (self.clamp, self.natives, self.loose);
        let text = self.formula.clone();
        if syntax::has_definitions(&text) {
            return Ok(Prepared { source: Source { text, kind: SourceKind::File }, within: None, options });
        }
        // If it cannot be parsed, the compile says so, with better advice.
        let names = elaborate::expression_inputs(&text).unwrap_or_default();
        let ranges = self.ranges.iter().filter(|range| names.contains(&range.name));
        let inputs = ranges.map(Range::declaration).collect::<Result<_, _>>()?;
        let within = filled(&self.within).map(str::parse).transpose();
        let within = within.map_err(|error| Remark::on_field(&error, Field::Within))?;
        let kind = SourceKind::Expression { inputs, name: options.name.clone() };
        Ok(Prepared { source: Source { text, kind }, within, options })
    }

    /// Places a diagnostic of a compile: in the formula, or at the range that it is about.
    pub fn remark(&self, diagnostic: &Diagnostic) -> Remark {
        let Some(argument) = &diagnostic.argument else {
            return Remark::in_text(diagnostic, Field::Formula, &self.formula);
        };
        let name = argument.split(':').next().unwrap_or_default();
        Remark::on_field(diagnostic, Field::Range(name.to_owned()))
    }
}

impl Range {
    /// As `--in` takes it.
    fn declaration(&self) -> Result<String, Remark> {
        let Self { name, ty, .. } = self;
        match (filled(&self.from), filled(&self.to)) {
            // The space keeps the dot of `2.` apart from the two that follow it.
            (Some(from), Some(to)) if ty != "bool" => Ok(format!("{name}:{ty}={from} .. {to}")),
            (Some(_), None) | (None, Some(_)) if ty != "bool" => {
                let error = Diagnostic::error("this range has only one end").help("fill in both ends, or neither");
                Err(Remark::on_field(&error, Field::Range(name.clone())))
            }
            _ => Ok(format!("{name}:{ty}")),
        }
    }
}

pub fn filled(field: &str) -> Option<&str> {
    Some(field.trim()).filter(|text| !text.is_empty())
}

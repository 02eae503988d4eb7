//! What a template is shown. The field names are the templates' variables.

use serde::Serialize;

use super::cpp::Speller;
use super::instruments::{Debug, SelfTest};
use super::{Unit, comment, legalise, syntax};
use crate::games::{Language, Target};
use crate::program::{Expr, Program, Statement, Type, VarId};

/// A script of several functions.
#[derive(Serialize)]
pub struct Library {
    pub name: String,
    pub functions: Vec<Function>,
}

#[derive(Serialize)]
pub struct Function {
    pub name: String,
    docs: Vec<String>,
    formula: Vec<String>,
    pub inputs: Vec<Input>,
    condition: Option<String>,
    pub outputs: Vec<Output>,
    operations: u32,
    pub remarks: Vec<String>,
    /// What is declared before the first statement.
    pub locals: Vec<Declaration>,
    pub statements: Vec<Line>,
    /// The array that a Papyrus function returns.
    pub array: Option<String>,
    pub debug: Option<Debug>,
    pub self_test: Option<SelfTest>,
}

#[derive(Serialize)]
pub struct Input {
    pub name: String,
    #[serde(rename = "type")]
    ty: &'static str,
    range: String,
    assumed: bool,
}

#[derive(Serialize)]
pub struct Output {
    pub name: String,
    #[serde(rename = "type")]
    ty: &'static str,
    accuracy: String,
}

#[derive(Serialize)]
pub struct Declaration {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: &'static str,
}

#[derive(Serialize)]
pub struct Line {
    kind: Kind,
    /// How many blocks enclose it.
    pub depth: usize,
    /// What a `set` writes.
    pub variable: Option<String>,
    /// The variable's type, if this `set` also declares it.
    pub declares: Option<&'static str>,
    /// The value or condition.
    pub expression: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Set,
    If,
    ElseIf,
    Else,
    EndIf,
    While,
    EndWhile,
    Return,
    /// These three are MWSE's.
    SetX,
    IfX,
    WhileX,
}

impl Function {
    /// `names` has an entry for each of the program's variables.
    pub fn new(name: &str, unit: &Unit, names: &[String], locals: &[VarId], target: &Target) -> Self {
        let (program, header) = (&unit.program, &unit.header);
        let declaration = |id: &VarId| Declaration {
            name: names[id.0].clone(),
            ty: syntax::type_name(program.variables[id.0].ty, target.language),
        };
        let inputs = program.inputs.iter().map(declaration).enumerate().map(|(index, Declaration { name, ty })| {
            let note = header.inputs.get(index).cloned().unwrap_or_default();
            Input { name, ty, range: one_line(&note.range), assumed: note.assumed }
        });
        let outputs =
            program.outputs.iter().map(declaration).enumerate().map(|(index, Declaration { name, ty })| Output {
                name,
                ty,
                accuracy: header.outputs.get(index).map(|note| one_line(&note.accuracy)).unwrap_or_default(),
            });
        let mut printer = Printer { program, names, target, lines: Vec::new() };
        printer.block(&program.body, 0);
        Self {
            name: name.to_owned(),
            docs: comment::excerpt(&header.docs),
            formula: comment::excerpt(&header.formula),
            inputs: inputs.collect(),
            condition: header.condition.as_deref().map(one_line),
            outputs: outputs.collect(),
            operations: header.operations,
            remarks: comment::excerpt(&header.remarks),
            locals: locals.iter().map(declaration).collect(),
            statements: printer.lines,
            array: None,
            debug: None,
            self_test: None,
        }
    }

    pub fn input_names(&self) -> Vec<String> {
        self.inputs.iter().map(|input| input.name.clone()).collect()
    }

    pub fn output_names(&self) -> Vec<String> {
        self.outputs.iter().map(|output| output.name.clone()).collect()
    }
}

fn one_line(text: &str) -> String {
    comment::excerpt(&[text.split_whitespace().collect::<Vec<_>>().join(" ")]).concat()
}

struct Printer<'a> {
    program: &'a Program,
    names: &'a [String],
    target: &'a Target,
    lines: Vec<Line>,
}

impl Printer<'_> {
    fn line(&mut self, kind: Kind, depth: usize, variable: Option<VarId>, expression: Option<&Expr>) {
        let Self { program, names, target, .. } = *self;
        let stored = if matches!(kind, Kind::Return) { program.outputs.first().copied() } else { variable };
        let ty = stored.map_or(Type::Bool, |id| program.variables[id.0].ty);
        let expression = expression.map(|expr| match target.language {
            Language::Cpp => Speller { program, names, target }.text(expr, ty),
            _ => syntax::text(expr, program, names, target),
        });
        let variable = variable.map(|id| names[id.0].clone());
        self.lines.push(Line { kind, depth, variable, declares: None, expression });
    }

    fn block(&mut self, block: &[Statement], depth: usize) {
        for statement in block {
            let (set, first_arm, repeat) = if legalise::needs_extender(statement, self.target) {
                (Kind::SetX, Kind::IfX, Kind::WhileX)
            } else {
                (Kind::Set, Kind::If, Kind::While)
            };
            match statement {
                Statement::Set(id, value) => self.line(set, depth, Some(*id), Some(value)),
                Statement::SetField(id, index, value) => {
                    let field = self.program.variables[id.0].ty.fields()[*index];
                    let variable = Some(format!("{}.{field}", self.names[id.0]));
                    let expression = Some(syntax::text(value, self.program, self.names, self.target));
                    self.lines.push(Line { kind: Kind::Set, depth, variable, declares: None, expression });
                }
                Statement::SetAxes(..) => unreachable!("only a reader makes this statement"),
                Statement::Return(result) => {
                    self.line(Kind::Return, depth, None, result.as_ref().map(|(_, value)| value))
                }
                Statement::While(condition, body) => {
                    self.line(repeat, depth, None, Some(condition));
                    self.block(body, depth + 1);
                    self.line(Kind::EndWhile, depth, None, None);
                }
                Statement::If(condition, then, otherwise) => {
                    let (arms, otherwise) = legalise::chain((condition, then), otherwise, self.target);
                    for (index, (condition, arm)) in arms.into_iter().enumerate() {
                        self.line(if index == 0 { first_arm } else { Kind::ElseIf }, depth, None, Some(condition));
                        self.block(arm, depth + 1);
                    }
                    if !otherwise.is_empty() {
                        self.line(Kind::Else, depth, None, None);
                        self.block(otherwise, depth + 1);
                    }
                    self.line(Kind::EndIf, depth, None, None);
                }
            }
        }
    }
}

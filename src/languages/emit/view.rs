//! What a template is shown. The field names are the templates' variables.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::instruments::{DebugView, SelfTest};
use super::{File, InputNote, Placed, Rendered, Speller, Unit, comment, syntax};
use crate::games::Target;
use crate::languages::script::RETURNED;
use crate::program::{CallSet, Expr, Statement, Type, VarId, visit};

#[derive(Serialize)]
pub struct FunctionView {
    pub name: String,
    docs: Vec<String>,
    formula: Vec<String>,
    pub inputs: Vec<InputView>,
    condition: Option<String>,
    pub outputs: Vec<OutputView>,
    operations: u32,
    takes_any_input: bool,
    is_in_place: bool,
    pub remarks: Vec<String>,
    /// What is declared before the first statement.
    pub locals: Vec<Declaration>,
    pub statements: Vec<StatementView>,
    /// The array that a Papyrus function returns.
    pub array: Option<String>,
    pub debug: Option<DebugView>,
    pub self_test: Option<SelfTest>,
}

#[derive(Serialize)]
pub struct InputView {
    pub name: String,
    #[serde(rename = "type")]
    ty: &'static str,
    range: String,
    assumed: bool,
}

#[derive(Serialize)]
pub struct OutputView {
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

#[derive(Clone, Serialize)]
pub struct StatementView {
    /// `set`, `if`, `elseif`, `else`, `endif`, `while`, `endwhile`, `return`, or a language's own word.
    pub kind: &'static str,
    /// How many blocks enclose it.
    pub depth: usize,
    /// What a `set` writes.
    pub variable: Option<String>,
    /// The variable's type, if this `set` also declares it.
    pub declares: Option<&'static str>,
    /// The value or condition.
    pub expression: Option<String>,
    /// In a long script: the calls whose work starts here.
    pub comment: Option<String>,
}

/// A statement's `kind`, and the most `elseif`s that may follow it.
pub type Keyword = fn(&Statement, &Target) -> (&'static str, usize);

pub fn usual_keyword(statement: &Statement, _: &Target) -> (&'static str, usize) {
    match statement {
        Statement::Set(..) | Statement::SetField(..) => ("set", 0),
        Statement::If(..) => ("if", usize::MAX),
        Statement::While(..) => ("while", 0),
        Statement::Return(_) => ("return", 0),
        Statement::SetAxes(..) => unreachable!("only a reader makes this statement"),
    }
}

/// The blocks that an `if` or a `while` is printed with, each with its condition. An `else` has none.
pub fn arms(statement: &Statement, most_elseifs: usize) -> Vec<(Option<&Expr>, &[Statement])> {
    let (mut arms, mut otherwise) = match statement {
        Statement::If(condition, then, otherwise) => (vec![(Some(condition), &then[..])], otherwise),
        Statement::While(condition, body) => return vec![(Some(condition), body)],
        _ => return Vec::new(),
    };
    while let [Statement::If(condition, then, rest)] = &otherwise[..]
        && arms.len() <= most_elseifs
    {
        arms.push((Some(condition), then));
        otherwise = rest;
    }
    arms.extend((!otherwise.is_empty()).then_some((None, &otherwise[..])));
    arms
}

/// For functions that stand together in the first of the files.
pub fn library<'f>(
    units: &[Unit],
    functions: impl IntoIterator<Item = &'f FunctionView>,
    files: Vec<File>,
) -> Rendered {
    let functions = units.iter().zip(functions).map(|(unit, function)| function.placed(unit, &files[0])).collect();
    Rendered { files, globals: Vec::new(), functions }
}

impl FunctionView {
    /// `names` has an entry for each of the program's variables.
    pub fn new(name: &str, unit: &Unit, names: &[String], locals: &[VarId], target: &Target, keyword: Keyword) -> Self {
        let (program, header) = (&unit.program, &unit.header);
        let type_name = |id: &VarId| syntax::type_name(program.variables[id.0].ty, target);
        let inputs = program.inputs.iter().enumerate().map(|(index, id)| {
            let InputNote { range, assumed } = header.inputs.get(index).cloned().unwrap_or_default();
            InputView { name: names[id.0].clone(), ty: type_name(id), range: one_line(&range), assumed }
        });
        let outputs = program.outputs.iter().enumerate().map(|(index, id)| {
            let accuracy = header.outputs.get(index).map(|note| one_line(&note.accuracy)).unwrap_or_default();
            OutputView { name: names[id.0].clone(), ty: type_name(id), accuracy }
        });
        let speller = Speller { program, names, target, wanted: Type::Bool };
        let mut printer = Printer { speller, keyword, lines: Vec::new(), captions: captions(unit) };
        printer.block(&program.body, 0);
        Self {
            name: name.to_owned(),
            docs: comment::excerpt(&header.docs),
            formula: comment::excerpt(&header.formula),
            inputs: inputs.collect(),
            condition: header.condition.as_deref().map(one_line),
            outputs: outputs.collect(),
            operations: header.operations,
            takes_any_input: header.takes_any_input,
            is_in_place: header.is_in_place,
            remarks: comment::excerpt(&header.remarks),
            locals: locals.iter().map(|id| Declaration { name: names[id.0].clone(), ty: type_name(id) }).collect(),
            statements: printer.lines,
            array: None,
            debug: None,
            self_test: None,
        }
    }

    pub fn input_names(&self) -> Vec<String> {
        self.inputs.iter().map(|input| input.name.clone()).collect()
    }

    /// For a function that returns its array, or else its only output.
    pub fn placed(&self, unit: &Unit, file: &File) -> Placed {
        let output = |(index, output): (usize, &OutputView)| match self.array {
            Some(_) => format!("{RETURNED}[{index}]"),
            None if self.outputs.len() == 1 => RETURNED.to_owned(),
            None => output.name.clone(),
        };
        let (inputs, outputs) = (self.input_names(), self.outputs.iter().enumerate().map(output).collect());
        Placed { name: unit.name.clone(), symbol: self.name.clone(), file: file.name.clone(), inputs, outputs }
    }
}

fn one_line(text: &str) -> String {
    comment::excerpt(&[text.split_whitespace().collect::<Vec<_>>().join(" ")]).concat()
}

/// A short script needs none, and the longest have no lines to spare.
fn captions(unit: &Unit) -> Vec<(&Expr, String)> {
    const STATEMENTS: RangeInclusive<usize> = 7..=400;
    let (program, calls) = (&unit.program, &unit.header.calls);
    let is_one_call = calls.iter().all(|call| unit.header.formula == std::slice::from_ref(call));
    let text = |set: CallSet| {
        let named = calls.iter().take(CallSet::BITS as usize).enumerate().filter(|(bit, _)| set >> bit & 1 == 1);
        let mut names = Vec::from_iter(named.map(|(_, call)| one_line(call)));
        names.dedup();
        comment::caption(&names.join(", "))
    };
    let captions = program.captions.iter().map(|(head, set)| (head, text(*set))).filter(|(_, text)| !text.is_empty());
    let is_wanted = !is_one_call && STATEMENTS.contains(&visit::count_statements(&program.body));
    let mut captions = Vec::from_iter(captions.filter(|_| is_wanted));
    captions.dedup_by(|later, first| later.1 == first.1);
    captions
}

struct Printer<'a> {
    speller: Speller<'a>,
    keyword: Keyword,
    lines: Vec<StatementView>,
    /// Those that are still to come.
    captions: Vec<(&'a Expr, String)>,
}

impl Printer<'_> {
    fn line(&mut self, kind: &'static str, depth: usize, variable: Option<String>, value: Option<(&Expr, Type)>) {
        let language = crate::languages::of(self.speller.target);
        let expression = value.map(|(expr, wanted)| language.spell(expr, &Speller { wanted, ..self.speller }));
        let place = value.and_then(|(expr, _)| self.captions.iter().position(|(head, _)| *head == expr));
        let comment = place.map(|place| self.captions.remove(place).1).filter(|_| kind != "elseif");
        self.lines.push(StatementView { kind, depth, variable, declares: None, expression, comment });
    }

    fn block(&mut self, block: &[Statement], depth: usize) {
        let Speller { program, names, target, .. } = self.speller;
        let ty = |id: &VarId| program.variables[id.0].ty;
        for statement in block {
            let (kind, most_elseifs) = (self.keyword)(statement, target);
            match statement {
                Statement::Set(id, value) => self.line(kind, depth, Some(names[id.0].clone()), Some((value, ty(id)))),
                Statement::SetField(id, index, value) => {
                    let field = format!("{}.{}", names[id.0], ty(id).fields()[*index]);
                    self.line(kind, depth, Some(field), Some((value, ty(id).scalar())));
                }
                Statement::Return(result) => {
                    self.line(kind, depth, None, result.as_ref().map(|(_, value)| (value, ty(&program.outputs[0]))));
                }
                _ => {
                    for (index, (condition, arm)) in arms(statement, most_elseifs).into_iter().enumerate() {
                        let kind = if index == 0 { kind } else { condition.map_or("else", |_| "elseif") };
                        self.line(kind, depth, None, condition.map(|condition| (condition, Type::Bool)));
                        self.block(arm, depth + 1);
                    }
                    let end = if matches!(statement, Statement::If(..)) { "endif" } else { "endwhile" };
                    self.line(end, depth, None, None);
                }
            }
        }
    }
}

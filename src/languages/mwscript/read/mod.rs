//! Reads MWScript as OpenMW does. What only the original game objects to is a warning.

pub mod expression;
mod layout;
mod limits;
mod mwse;
mod names;

use std::collections::HashSet;

use super::reserved::is_reserved;
use crate::base::diagnostic::{Diagnostic, Span};
use crate::games::Target;
use crate::languages::script::{
    DraftBuilder, Faults, Reading, SNIPPET, Script, ScriptFunction, ScriptGrammar, SymbolTable, UNREADABLE, child,
    error, optional, passed_over, span, type_named,
};
use crate::program::flow::Flow;
use crate::program::{Expr, Program, Statement, Type, VarId, marks};
use limits::Limits;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/mwscript.pest"]
struct MwParser;

pub type MwPair<'t> = pest::iterators::Pair<'t, Rule>;

const NO_LOGIC: &str = "MWScript has no `and` or `or`: use one `if` for each test";

const GRAMMAR: ScriptGrammar<Rule> = ScriptGrammar {
    language: "MWScript",
    script: Rule::script,
    brackets: Rule::brackets,
    open: Rule::open,
    close: Rule::close,
    hints: &[
        ("&&", NO_LOGIC),
        ("||", NO_LOGIC),
        ("and ", NO_LOGIC),
        ("or ", NO_LOGIC),
        ("%", "MWScript has no `%`"),
        ("^", "MWScript has no `^`"),
        ("then", "leave out `then`"),
    ],
};

struct MwReader<'a> {
    target: &'a Target,
    faults: &'a Faults,
    builder: DraftBuilder<'a>,
    limits: Limits<'a>,
    name: Option<String>,
    /// The variables that no line declares.
    globals: HashSet<VarId>,
    undeclared: Vec<String>,
    locals: Vec<VarId>,
    /// The names of all its locals, in lower case.
    declared_anywhere: HashSet<String>,
    unknowns: Vec<(VarId, Diagnostic)>,
}

pub fn read(text: &str, target: &Target, globals: &[(String, Type)], faults: &Faults) -> Reading<Script> {
    // A plugin stores a NUL after the text.
    let text = text.trim_end().strip_suffix('\0').map_or(text, |text| text.trim_end_matches('\0'));
    layout::check_text(text, faults);
    let mut lines = lines(text)?;
    if let Some(line) = lines.iter().find(|line| target.extension.is_empty() && mwse::is_statement(line)) {
        return Err(mwse::needs_target(line));
    }
    for line in &lines {
        let is_refused = matches!(line.as_rule(), Rule::endif | Rule::stray);
        let message = if is_refused { "OpenMW 0.47 refuses this" } else { "OpenMW passes over this" };
        for part in [line.clone()].into_iter().chain(line.clone().into_inner()) {
            if matches!(part.as_rule(), Rule::extra | Rule::after_end | Rule::stray | Rule::owner) {
                faults.warn(span(&part), message, "remove it, or start a comment with `;`");
            }
        }
    }
    let file = SymbolTable::default();
    let mut reader = MwReader {
        target,
        faults,
        builder: DraftBuilder::new(&file),
        limits: Limits::new(faults),
        name: None,
        globals: HashSet::new(),
        undeclared: Vec::new(),
        locals: Vec::new(),
        declared_anywhere: HashSet::new(),
        unknowns: Vec::new(),
    };
    if lines.first().is_some_and(|line| line.as_rule() == Rule::begin) {
        let begin = lines.remove(0);
        let name = child(&begin, Rule::name);
        reader.limits.check_name(&name);
        reader.name = Some(name.as_str().to_owned());
        if lines.pop_if(|line| line.as_rule() == Rule::end).is_none() {
            return Err(error(span(&begin), "this script does not finish with `end`", "make `end` its last line"));
        }
    }
    let declarations = lines.iter().filter(|line| line.as_rule() == Rule::declaration);
    let locals: HashSet<_> = declarations.map(|line| child(line, Rule::name).as_str().to_ascii_lowercase()).collect();
    for (name, ty) in globals.iter().filter(|(name, _)| !locals.contains(&name.to_ascii_lowercase())) {
        reader.add_global(name, *ty);
    }
    // One warning says it for the whole script.
    _ = lines.iter().any(|line| line.as_rule() != Rule::setx && layout::check_spacing(line, faults));
    reader.declared_anywhere = locals;
    for line in &lines {
        reader.limits.count(line);
        reader.line(line)?;
    }
    reader.finish()
}

/// The lines that are more than a comment.
pub fn lines(text: &str) -> Reading<Vec<MwPair<'_>>> {
    Ok(GRAMMAR.parse::<MwParser>(text)?.filter(|line| line.as_rule() != Rule::EOI).collect())
}

impl MwReader<'_> {
    /// Fails only when the blocks do not pair up.
    fn line(&mut self, line: &MwPair) -> Reading<()> {
        let at = span(line);
        if mwse::is_statement(line) {
            self.check_placement(line);
        }
        match line.as_rule() {
            Rule::declaration => self.declare(line),
            Rule::set => self.set(line),
            Rule::setx => self.setx(line),
            Rule::if_line | Rule::ifx_line => {
                let condition = self.condition_of(line);
                self.builder.begin_if(condition, at)?;
            }
            Rule::elseif_line if !self.builder.is_in_block() => {
                self.faults.warn(
                    at,
                    "this `elseif` has no `if`, and OpenMW reads it as one",
                    "check the blocks above it",
                );
                let condition = self.condition_of(line);
                self.builder.begin_if(condition, at)?;
            }
            Rule::elseif_line => {
                if self.limits.nesting.open.last().is_some_and(|block| block.is_extended) {
                    self.faults.add(error(at, "an `ifx` has no `elseif`", "put another block inside its `else`"));
                }
                let condition = self.condition_of(line);
                self.begin_arm(Some(condition), at)?;
            }
            Rule::while_line | Rule::whilex_line => {
                let condition = self.condition_of(line);
                self.builder.begin_while(condition, at)?;
            }
            Rule::else_line => self.begin_arm(None, at)?,
            Rule::endif if !self.builder.is_in_block() => {
                let message = "this `endif` has no `if`, and OpenMW passes over it";
                self.faults.warn(at, message, "check the blocks above it");
            }
            Rule::endif => self.builder.end_if(at)?,
            Rule::endwhile => self.builder.end_while(at)?,
            Rule::return_line => self.builder.push(Statement::Return(None), at),
            Rule::else_if => {
                self.faults.warn(at, "OpenMW reads `else if` as `else`, and drops the condition", "write `elseif`");
                self.begin_arm(None, at)?;
            }
            Rule::begin | Rule::end => {
                let help = "a script starts with `begin` and finishes with `end`; a snippet has neither";
                return Err(error(at, "this line is out of place", help));
            }
            Rule::game_call => self.check_game_call(line),
            _ => {}
        }
        Ok(())
    }

    /// The game's statements set no variable of ours. Even after `StopScript`, the rest of the pass runs.
    fn check_game_call(&self, line: &MwPair) {
        let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let first = line.as_str().split(|letter| !is_in_word(letter)).next().unwrap_or_default();
        if !self.target.extension.is_empty() && self.is_extender_call(line.as_str()) {
            self.check_placement(line);
        } else if !line.as_str().contains("->") && !is_reserved(first) {
            let message = "this is not a statement of MWScript";
            self.faults.add(error(span(line), message, "an assignment is `set NAME to VALUE`"));
        }
    }

    fn is_own_name(&self, name: &str) -> bool {
        self.name.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name))
    }

    fn add_global(&mut self, name: &str, ty: Type) {
        // In OpenMW a `short` global holds 32 bits.
        let ty = if ty == Type::Float { ty } else { Type::Int };
        self.globals.extend(self.builder.declare(name, Some(ty), Span::default()).ok().flatten());
    }

    fn declare(&mut self, line: &MwPair) {
        let (name, ty) = (child(line, Rule::name), type_named(child(line, Rule::type_name).as_str()));
        if self.is_own_name(name.as_str()) {
            self.faults.warn(span(&name), "a local named like a script can break other scripts", "rename it");
        }
        match self.builder.declare(name.as_str(), Some(ty), span(&name)) {
            Ok(id) => {
                self.locals.extend(id);
                id.into_iter().for_each(|id| self.limits.declare(id, ty, &name));
            }
            Err(twice) => self.faults.add(passed_over(twice)),
        }
    }

    fn set(&mut self, line: &MwPair) {
        self.resolve_names(line);
        let expression = child(line, Rule::expression);
        limits::check_variable_count(&expression, self.faults);
        let value = self.whole(&expression);
        let target = optional(line, Rule::foreign).unwrap_or_else(|| child(line, Rule::name));
        if let Some(variable) = self.builder.find(&names::spelling(&target)) {
            self.builder.push(Statement::Set(variable, value), span(line));
        }
    }

    fn condition_of(&mut self, line: &MwPair) -> Expr {
        if mwse::is_statement(line) {
            return self.flag_of(line);
        }
        self.resolve_names(line);
        self.whole(&child(line, Rule::condition))
    }

    fn whole(&self, expression: &MwPair) -> Expr {
        let is_global = |name: &str| self.builder.find(name).is_some_and(|id| self.globals.contains(&id));
        limits::check_compiled_size(expression, is_global, self.faults);
        self.faults.recover(self.expression(expression)).unwrap_or(UNREADABLE)
    }

    /// OpenMW takes more arms after an `else`, and never runs them.
    fn begin_arm(&mut self, condition: Option<Expr>, at: Span) -> Reading<()> {
        let is_dead = self.limits.nesting.open.last().is_some_and(|block| block.is_dead);
        if is_dead || self.builder.is_in_else() {
            self.faults.warn(at, "this follows an `else`, so in OpenMW it never runs", "write `elseif` above");
            self.limits.nesting.open.last_mut().into_iter().for_each(|block| block.is_dead = true);
            return if is_dead { Ok(()) } else { self.builder.chain_if(Expr::Int(0), at) };
        }
        self.builder.begin_else(at)?;
        condition.map_or(Ok(()), |condition| self.builder.chain_if(condition, at))
    }

    fn finish(self) -> Reading<Script> {
        let variables = self.builder.file.variables.borrow().clone();
        let marked = self.builder.finish()?.body;
        let mut program = Program { variables, body: marks::without_marks(marked.clone()), ..Program::default() };
        let flow = Flow::of(&program);
        let chosen = |flags: &[bool]| (0..flags.len()).filter(|&index| flags[index]).map(VarId).collect();
        program.inputs = chosen(&flow.read_before_set);
        program.outputs = chosen(&flow.ever_set);
        // A local that a snippet never sets is for the script around it to set.
        let starts_at_zero = |id: &VarId| self.name.is_some() || flow.ever_set[id.0];
        let zero =
            |id: VarId| (id, if program.variables[id.0].ty == Type::Float { Expr::Float(0.0) } else { Expr::Int(0) });
        let initial = self.locals.iter().copied().filter(starts_at_zero).map(zero).collect();
        let name = self.name.clone().unwrap_or_else(|| SNIPPET.to_owned());
        let function =
            ScriptFunction { name, program, marked, unknowns: self.unknowns, initial, ..ScriptFunction::default() };
        Ok(Script { name: self.name, functions: vec![function], faults: Vec::new(), undeclared: self.undeclared })
    }
}

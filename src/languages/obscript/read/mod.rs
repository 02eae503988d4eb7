//! Reads ObScript: whole scripts, snippets, result scripts, and stage functions as we emit them.

mod expression;
mod limits;
mod names;
mod stages;
mod statements;

use std::collections::HashMap;
use std::mem;

use pest::iterators::Pair;

use crate::base::diagnostic::{Diagnostic, Span};
use crate::games::Target;
use crate::languages::script::{
    DraftBuilder, Faults, Reading, SNIPPET, Script, ScriptFunction, ScriptGrammar, SymbolTable, child, children, error,
    span,
};
use crate::program::flow::Flow;
use crate::program::{Expr, Program, Statement, Type, VarId, marks};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/obscript.pest"]
struct ObParser;

type ObPair<'t> = Pair<'t, Rule>;

const GRAMMAR: ScriptGrammar<Rule> = ScriptGrammar {
    language: "ObScript",
    script: Rule::script,
    brackets: Rule::brackets,
    open: Rule::open,
    close: Rule::close,
    hints: &[
        ("(", "a function's argument is one variable or number, with no brackets: compute it into a variable first"),
        ("=", "an assignment is `set NAME to VALUE`, and a test is `==`"),
    ],
};

struct ObReader<'a> {
    target: &'a Target,
    faults: &'a Faults,
    builder: DraftBuilder<'a>,
    /// Of a stage function. Its variables are then named `Quest.name`.
    quest: Option<&'a str>,
    locals: Vec<VarId>,
    undeclared: Vec<String>,
    unknowns: Vec<(VarId, Diagnostic)>,
    /// The elements of each array that `ar_List` made, by lower-case name.
    lists: HashMap<String, Vec<Expr>>,
    returned: Vec<VarId>,
    /// For each open loop, the flags that `Continue` and `Break` set, once they are needed.
    loops: Vec<Option<[VarId; 2]>>,
    has_set_stage: bool,
}

/// One block, or all the statements of a text that has none.
struct Block {
    name: String,
    span: Span,
    /// Of a user function.
    parameters: Option<Vec<VarId>>,
    body: Vec<Statement>,
}

fn lines(text: &str) -> Reading<Vec<ObPair<'_>>> {
    Ok(GRAMMAR.parse::<ObParser>(text)?.filter(|line| line.as_rule() != Rule::EOI).collect())
}

/// False for a text that cannot be read.
pub fn is_too_large(text: &str) -> bool {
    lines(text).is_ok_and(|lines| limits::first_past_size(&lines).is_some())
}

/// A text may hold several scripts, as `emit` prints them.
pub fn read(text: &str, target: &Target, globals: &[(String, Type)], faults: &Faults) -> Reading<Script> {
    let (lines, headings, mut script) = (lines(text)?, stages::headings(text), Script::default());
    limits::check_text(text, faults);
    for lines in lines.chunk_by(|_, next| next.as_rule() != Rule::header) {
        let name = (lines[0].as_rule() == Rule::header).then(|| child(&lines[0], Rule::word).as_str());
        let stages::Joined { quest, lines } = stages::joined(lines, &headings, faults)?;
        let file = SymbolTable::default();
        let mut reader = ObReader::new(target, faults, &file, quest.filter(|_| name.is_some()));
        reader.declare_all(&lines, globals);
        let mut blocks = reader.blocks(&lines, name.is_some() && quest.is_none())?;
        if let [only] = &mut blocks[..] {
            only.name = quest.or(name).unwrap_or(SNIPPET).to_owned();
        }
        script.functions.extend(blocks.into_iter().map(|block| reader.function(block)));
        script.undeclared.extend(reader.undeclared);
        script.name = script.name.or(name.map(str::to_owned));
    }
    Ok(script)
}

impl<'a> ObReader<'a> {
    fn new(target: &'a Target, faults: &'a Faults, file: &'a SymbolTable, quest: Option<&'a str>) -> Self {
        let (locals, undeclared, unknowns, lists, returned, loops, has_set_stage) = Default::default();
        let builder = DraftBuilder::new(file);
        Self { target, faults, builder, quest, locals, undeclared, unknowns, lists, returned, loops, has_set_stage }
    }

    /// In a script that `needs_blocks`, no statement may stand outside them.
    fn blocks(&mut self, lines: &[ObPair], needs_blocks: bool) -> Reading<Vec<Block>> {
        let (mut blocks, mut open) = (Vec::new(), None::<Block>);
        for line in lines {
            let at = span(line);
            match (line.as_rule(), open.take()) {
                (Rule::begin, None) => open = Some(self.begin(line)),
                (Rule::end, Some(block)) if !self.builder.is_in_block() => {
                    blocks.push(Block { span: block.span.to(at), body: mem::take(&mut self.builder.body), ..block });
                }
                (Rule::begin | Rule::end, _) => {
                    return Err(error(
                        at,
                        "this line is out of place",
                        "look above for a missing `begin`, `end` or `endif`",
                    ));
                }
                (Rule::header | Rule::declaration, block) => open = block,
                (_, None) if needs_blocks => {
                    return Err(error(
                        at,
                        "this statement is outside every block",
                        "move it between `begin` and `end`",
                    ));
                }
                (_, block) => {
                    self.statement(line)?;
                    open = block;
                }
            }
        }
        if let Some(block) = open {
            return Err(error(block.span, "this block never ends", "add its `end`"));
        }
        let file = self.builder.file;
        let body = mem::replace(&mut self.builder, DraftBuilder::new(file)).finish()?.body;
        if !body.is_empty() || blocks.is_empty() {
            let start = span(&lines[0]).start;
            let end = lines.iter().map(|line| span(line).end).fold(start, usize::max);
            blocks.push(Block { name: SNIPPET.to_owned(), span: Span { start, end }, parameters: None, body });
        }
        Ok(blocks)
    }

    fn begin(&mut self, line: &ObPair) -> Block {
        let name = child(line, Rule::word).as_str().trim_start_matches('_').to_owned();
        let parameters = name.eq_ignore_ascii_case("function").then(|| {
            self.require_extender(line, "a user function");
            let parameters = Vec::from_iter(children(line, Rule::parameter));
            let most = self.target.extender.map_or(usize::MAX, |extender| extender.most_parameters);
            if let Some(excess) = parameters.get(most) {
                self.faults.warn(span(excess), format!("a function takes at most {most} parameters"), "pass an array");
            }
            let variable = |name: &ObPair| self.faults.recover(self.builder.meaning(name.as_str().trim(), span(name)));
            parameters.iter().filter_map(variable).flatten().collect()
        });
        Block { name, span: span(line), parameters, body: Vec::new() }
    }

    fn require_extender(&self, line: &ObPair, what: &str) {
        if self.target.extender.is_none() {
            let message = format!("{what} needs an extender, and the target `{}` has none", self.target.name);
            self.faults.add(error(span(line), message, "use the target `obse` or `nvse`"));
        }
    }

    fn function(&self, Block { name, span, parameters, body: mut marked }: Block) -> ScriptFunction {
        let variables = self.builder.file.variables.borrow().clone();
        let program = |marked: &[Statement]| Program {
            variables: variables.clone(),
            body: marks::without_marks(marked.to_vec()),
            is_wide: true,
            ..Program::default()
        };
        let flow = Flow::of(&Program { outputs: self.returned.clone(), ..program(&marked) });
        let chosen = |flags: &[bool]| Vec::from_iter((0..flags.len()).filter(|&index| flags[index]).map(VarId));
        let zero = |id: VarId| (id, if variables[id.0].ty == Type::Float { Expr::Double(0.0) } else { Expr::Int(0) });
        let (mut inputs, mut outputs, mut initial) =
            (chosen(&flow.read_before_set), chosen(&flow.ever_set), Vec::new());
        let has_parameters = parameters.is_some();
        if let Some(parameters) = parameters {
            // Its locals start from zero on each call, and so does its value.
            let starts_at_zero = |id: &VarId| self.locals.contains(id) || self.returned.contains(id);
            inputs.retain(|id| starts_at_zero(id) && !parameters.contains(id));
            marked.splice(0..0, inputs.into_iter().map(zero).map(|(id, value)| Statement::Set(id, value)));
            (inputs, outputs) = (parameters, self.returned.clone());
        } else {
            // What this block never sets is for another block, or another script, to set.
            initial.extend(self.locals.iter().copied().filter(|id| flow.ever_set[id.0]).map(zero));
        }
        let unknowns = self.unknowns.iter().filter(|(id, _)| flow.read_before_set[id.0]).cloned().collect();
        let program = Program { inputs, outputs, ..program(&marked) };
        ScriptFunction { name, program, marked, unknowns, initial, has_parameters, span, callees: Vec::new() }
    }
}

//! ObScript: a snippet, a stage function or a user function for each formula.

mod stages;

use serde::Serialize;

use super::legalise::{keyword, own_bytes};
use super::limits::*;
use super::{form_for, reserved};
use crate::base::diagnostic::Diagnostic;
use crate::games::Target;
use crate::languages::emit::instruments::{self, DebugView};
use crate::languages::emit::names::{self, Namespace};
use crate::languages::emit::view::FunctionView;
use crate::languages::emit::{File, Form, Instrument, Placed, PrintOptions, Rendered, Unit};
use crate::program::{Expr, Program, Statement, VarId, visit};
pub use stages::{FIRST_STAGE, STAGE_LEAD};

/// Of a quest, a script or a snippet's prefix. The rest of a name is the variable's.
const SYMBOL_LENGTH: usize = 28;
/// What a self-test is allowed for a line that sets an input or an exact value, and for the lines that check an output.
const CASE_LINE_BYTES: usize = 32;
const CHECK_BYTES: usize = 400;

#[derive(Serialize)]
struct ObScriptView<'a> {
    /// Its editor ID.
    script: &'a str,
    function: &'a FunctionView,
    /// The call that shows a message. Empty if the game has none.
    print: &'a str,
    /// OBSE or xNVSE, for a target that has one.
    extender: Option<&'a str>,
    first_stage: usize,
    last_stage: usize,
}

pub fn render(units: &[Unit], options: &PrintOptions) -> Result<Rendered, Diagnostic> {
    let is_test = |unit: &Unit| matches!(unit.instrument, Instrument::SelfTest(_));
    // A self-test holds the snippet, so that it is one script.
    let form = if units.iter().any(is_test) { Form::Snippet } else { form_for(options.target, options.form) };
    let mut scope = Namespace::default();
    let symbols =
        scope.claim(&Vec::from_iter(units.iter().map(|unit| unit.name.clone())), |name| editor_id(name, options));
    let mut rendered = Rendered::default();
    for (unit, symbol) in units.iter().zip(symbols) {
        let (placed, files) = function(unit, &symbol, form, options, &mut scope)?;
        rendered.functions.push(placed);
        rendered.files.extend(files.into_iter().map(|file| File { text: file.text.replace('\n', "\r\n"), ..file }));
    }
    Ok(rendered)
}

/// Letters and digits alone, so that `A_b` with `c` differs from `A` with `b_c`.
fn editor_id(name: &str, options: &PrintOptions) -> String {
    let prefixed = names::prefixed(name, options);
    let mut words = prefixed.split('_');
    let name = String::from_iter(words.next().map(str::to_owned).into_iter().chain(words.map(names::capitalised)));
    let name = if reserved::is_reserved_anywhere(&name) { format!("Calc{}", names::capitalised(&name)) } else { name };
    names::shorten(&name, SYMBOL_LENGTH)
}

fn function(
    unit: &Unit,
    symbol: &str,
    form: Form,
    options: &PrintOptions,
    editor_ids: &mut Namespace,
) -> Result<(Placed, Vec<File>), Diagnostic> {
    let (program, target, mut scope) = (&unit.program, options.target, Namespace::default());
    require_fit(unit, form, target)?;
    let spell = |role: &str, name: &str| {
        let name = names::shorten(&names::with_single_underscores(name), NAME_LENGTH - SYMBOL_LENGTH - ".out_".len());
        match form {
            Form::Snippet => format!("{symbol}_{name}"),
            Form::Stage => format!("{symbol}.{role}_{name}"),
            _ => format!("{role}_{name}"),
        }
    };
    let (locals, mut table) = (names::locals(program), vec![String::new(); program.variables.len()]);
    let groups: [(&str, &[VarId]); 3] = [("in", &program.inputs), ("out", &program.outputs), ("my", &locals)];
    for (role, ids) in groups {
        names::assign(&mut table, ids, scope.claim(&names::wanted(program, ids), |name| spell(role, name)));
    }
    let mut view = FunctionView::new(symbol, unit, &table, &groups.map(|group| group.1).concat(), target, keyword);
    view.locals.iter_mut().for_each(|local| local.name = local.name.rsplit('.').next().unwrap_or_default().to_owned());
    if form == Form::Function && program.outputs.len() > 1 {
        view.array = Some(scope.claim_one("results", |name| spell("my", name)));
    }
    let mut script = if form == Form::Stage {
        editor_ids.claim_one(&format!("{symbol}Script"), str::to_owned)
    } else {
        symbol.to_owned()
    };
    match &unit.instrument {
        Instrument::None => {}
        Instrument::Debug => view.debug = Some(DebugView::default()),
        Instrument::SelfTest(cases) => {
            script = editor_ids.claim_one(&format!("{symbol}Test"), str::to_owned);
            let room = room_for_cases(&unit.program, target);
            instruments::add_self_test(&mut view, &script, &unit.program, (cases, room), target, |name| {
                scope.claim_one(name, |name| spell("", name))
            });
        }
    }

    let stages = if form == Form::Stage { stages::files(&view, options)? } else { Vec::new() };
    let template = match form {
        _ if view.self_test.is_some() => "obscript/self_test.j2",
        Form::Snippet => "obscript/snippet.j2",
        Form::Stage => "obscript/quest.j2",
        _ => "obscript/function.j2",
    };
    let (extender, last_stage) = (target.extender.map(|extender| extender.name), FIRST_STAGE - 1 + stages.len());
    let variables = ObScriptView {
        script: &script,
        function: &view,
        print: target.log,
        extender,
        first_stage: FIRST_STAGE,
        last_stage,
    };
    let text = options.templates.fill(template, variables)?;
    let file = File { name: format!("{script}.obscript"), text };
    let mut placed = view.placed(unit, &file);
    if form != Form::Function {
        placed.outputs = view.outputs.iter().map(|output| output.name.clone()).collect();
    }
    if view.self_test.is_some() {
        placed.symbol = script;
    }
    Ok((placed, [vec![file], stages].concat()))
}

fn room_for_cases(program: &Program, target: &Target) -> usize {
    let bytes_a_case = CASE_LINE_BYTES * (2 + program.inputs.len() + 2 * program.outputs.len());
    let taken = compiled_bytes(program, target) + CHECK_BYTES * (1 + program.outputs.len());
    SCRIPT_BYTES.saturating_sub(taken) / bytes_a_case
}

fn compiled_bytes(program: &Program, target: &Target) -> usize {
    fn of(expr: &Expr, target: &Target) -> usize {
        visit::operands(expr).fold(own_bytes(expr, LOCAL_BYTES, target), |sum, operand| sum + of(operand, target))
    }
    let mut bytes = 0;
    visit::each_statement(&program.body, &mut |statement: &Statement| {
        let blocks = visit::blocks(statement).filter(|block| !block.is_empty()).count();
        bytes += STATEMENT_BYTES + KEYWORD_BYTES * blocks + visit::head(statement).map_or(0, |expr| of(expr, target));
    });
    bytes
}

/// A stage function is split among result scripts, so it has neither limit.
fn require_fit(Unit { name, program, .. }: &Unit, form: Form, target: &Target) -> Result<(), Diagnostic> {
    let most_parameters = target.extender.map_or(0, |extender| extender.most_parameters);
    // The rest of a script is its head, its block and what it hands back.
    let room = SCRIPT_BYTES - CHECK_BYTES;
    let sizes = [
        (form != Form::Stage, compiled_bytes(program, target), room, "compiled bytes"),
        (form == Form::Function, program.inputs.len(), most_parameters, "parameters"),
        (form == Form::Function, program.outputs.len(), LIST_LENGTH, "results"),
    ];
    let Some((_, size, limit, what)) = sizes.into_iter().find(|(applies, size, limit, _)| *applies && size > limit)
    else {
        return Ok(());
    };
    Err(Diagnostic::error(format!("the script for `{name}` needs {size} {what}, and has room for {limit}"))
        .help("use `--form stage`, or split the formula into several functions"))
}

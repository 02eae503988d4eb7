//! Reads a game script back into a program, as the game's own compiler would, and lists what the game would object to.

pub(super) mod bits;
mod builder;
pub(super) mod exits;
mod faults;
mod file;
mod link;
mod parse;
mod places;
mod states;
mod value;

pub use faults::*;
pub(crate) use value::*;
pub(super) use {builder::*, file::*, link::link, parse::*, places::*, states::States};

use crate::base::diagnostic::{Diagnostic, Severity, Span};
use crate::games::Target;
use crate::program::{Expr, Program, Statement, Type, VarId};

/// The name of the variable that stands for a function's returned value. An array's elements are `return[0]` and so on.
pub const RETURNED: &str = "return";

/// Whether a name is [`RETURNED`], or an element or a field of it.
pub(crate) fn names_result(name: &str) -> bool {
    name.split(['[', '.']).next() == Some(RETURNED)
}

/// The name of an MWScript that has no `begin`.
pub const SNIPPET: &str = "snippet";

#[derive(Clone, Debug, Default)]
pub struct Script {
    /// `None` for a snippet.
    pub name: Option<String>,
    pub functions: Vec<ScriptFunction>,
    /// In source order. After an error the programs mean nothing. After a warning they can be run,
    /// but the game may refuse the script, or does not do what it seems to say.
    pub faults: Vec<Diagnostic>,
    /// The MWScript variables that are neither declared nor among the known globals. Each is also a fault.
    pub undeclared: Vec<String>,
}

/// A whole MWScript is one function.
///
/// The program's inputs are the parameters, and its outputs are the returned values and then the `out` parameters.
/// In MWScript, inputs are the variables that may be read before they are set, and outputs are those that are set.
#[derive(Clone, Debug, Default)]
pub struct ScriptFunction {
    pub name: String,
    pub program: Program,
    /// The program's body, with a mark for each line.
    pub(crate) marked: Vec<Statement>,
    /// The variables that stand for what only the game knows, each with the reason.
    pub(crate) unknowns: Vec<(VarId, Diagnostic)>,
    /// What the variables that outlast a run hold before the first.
    pub(crate) initial: Vec<(VarId, Expr)>,
    /// False for a script or a block, whose inputs are only the variables that it finds set.
    pub(crate) has_parameters: bool,
    pub span: Span,
    /// The text of each function that it calls, directly or not.
    pub(crate) callees: Vec<Span>,
}

/// Reads a whole script or a snippet. `globals` are the MWScript globals that are known to exist.
pub fn read(text: &str, target: &Target, globals: &[(String, Type)]) -> Script {
    let faults = Faults::default();
    let script = faults.recover(super::of(target).read(text, target, globals, &faults)).unwrap_or_default();
    Script { faults: faults.into_sorted(), ..script }
}

impl ScriptFunction {
    /// The program with these variables, in any letter case, as its inputs and outputs.
    /// Fails if it needs any value from the game.
    pub fn bound(&self, inputs: &[String], outputs: &[String]) -> Result<Program, Diagnostic> {
        if let Some((_, reason)) = self.unknowns.first() {
            return Err(Diagnostic { severity: Severity::Error, ..reason.clone() });
        }
        let find_all = |names: &[String]| names.iter().map(|name| self.variable(name)).collect::<Result<_, _>>();
        Ok(Program { inputs: find_all(inputs)?, outputs: find_all(outputs)?, ..self.program.clone() })
    }

    pub(crate) fn returns_value(&self) -> bool {
        self.program.outputs.iter().any(|id| self.program.variables[id.0].name.as_deref().is_some_and(names_result))
    }

    pub(crate) fn variable(&self, wanted: &str) -> Result<VarId, Diagnostic> {
        let names = || self.program.variables.iter().map(|variable| variable.name.as_deref());
        let place = names().position(|name| name.is_some_and(|name| name.eq_ignore_ascii_case(wanted)));
        place.map(VarId).ok_or_else(|| {
            let help = format!("its variables are: {}", Vec::from_iter(names().flatten()).join(", "));
            Diagnostic::error(format!("`{}` has no variable named `{wanted}`", self.name)).help(help)
        })
    }
}

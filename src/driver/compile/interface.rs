//! What a user's template must not do to a function's variables.

use crate::games::Target;
use crate::languages;
use crate::program::flow::Flow;
use crate::program::{Program, VarId};

/// A variable that carries something from one run to the next, or an input that the caller would lose.
pub fn misused_variable(program: &Program, target: &Target) -> Option<String> {
    let flow = Flow::of(program);
    program.variables.iter().enumerate().find_map(|(index, variable)| {
        let (name, is_input) = (variable.name.as_deref()?, program.inputs.contains(&VarId(index)));
        if is_input && flow.ever_set[index] && !languages::of(target).facts().has_functions {
            Some(format!("the input `{name}` is changed"))
        } else {
            (!is_input && flow.read_before_set[index]).then(|| format!("`{name}` is read before it is set"))
        }
    })
}

//! What MWSE's calls add to an MWScript: remarks in its header, and a rule about the order of its locals.

use crate::base::diagnostic::Diagnostic;
use crate::games::Target;
use crate::languages::mwscript::legalise::mwse::is_call;
use crate::languages::mwscript::limits::LOCALS_FOR_RESULTS;
use crate::program::{Expr, Native, Program, Statement, VarId, visit};

/// These came after MWEdit's own list of functions was made.
const NEWER_THAN_MWEDIT: [Native; 2] = [Native::Pow, Native::Atan2];

/// Each call, with the variable that receives its result.
fn calls(program: &Program, target: &Target) -> Vec<(VarId, Native)> {
    let mut calls = Vec::new();
    visit::each_statement(&program.body, &mut |statement| {
        if let Statement::Set(id, call @ Expr::Native(native, _)) = statement
            && is_call(call, target)
        {
            calls.push((*id, *native));
        }
    });
    calls
}

pub fn remarks(program: &Program, target: &Target, is_pasted: bool) -> Vec<String> {
    let calls = calls(program, target);
    if calls.is_empty() {
        return Vec::new();
    }
    let mut remarks =
        vec!["Needs MWSE. Compile it with MWEdit, not the Construction Set. OpenMW cannot run it.".to_owned()];
    let newer = NEWER_THAN_MWEDIT.into_iter().filter(|native| calls.iter().any(|(_, used)| used == native));
    let newer = Vec::from_iter(newer.filter_map(|native| target.spelling(native))).join(" and ");
    if !newer.is_empty() {
        remarks.push(format!("For {newer}, MWEdit needs the customfunctions.dat that comes with MWSE."));
    }
    if is_pasted {
        remarks.push("Do not paste it inside a plain if or while, at any depth: use ifx or whilex.".to_owned());
    }
    remarks
}

/// Where there are too many locals for `setx` to reach them all, declares the ones that it sets first.
pub fn put_results_first(locals: &mut [VarId], program: &Program, target: &Target) -> Result<(), Diagnostic> {
    // One place goes to the unused 34th.
    let room = LOCALS_FOR_RESULTS - 1;
    if locals.len() <= room {
        return Ok(());
    }
    let calls = calls(program, target);
    let is_result = |id: &VarId| calls.iter().any(|(result, _)| result == id);
    locals.sort_by_key(|id| !is_result(id));
    if locals[room..].iter().any(is_result) {
        let message = format!("this script needs `setx` on more than the {room} locals that MWSE allows");
        return Err(Diagnostic::error(message).help("split the formula into several functions, or use `-t mwscript`"));
    }
    Ok(())
}

//! Makes a program cheaper and shorter without changing a value that it computes.
//!
//! Lowering gives every operation a variable of its own, which is easy to build and costs an assignment each.
//! The passes here only ever move an operation later or deeper, so a guard stays in front of what it guards.

mod allocate;
mod arms;
mod captions;
mod copies;
mod facts;
mod fields;
mod inline;
mod lifetimes;
mod merge;
mod returns;
mod simplify;
mod sink;
mod tail_duplication;
mod usage;
mod webs;

pub(crate) use allocate::allocate;
pub(crate) use fields::assemble_structs;
pub(crate) use returns::{drop_else_after_return, return_early};
pub(crate) use simplify::negation;
pub(crate) use usage::Usage;

use crate::program::{Program, Statement, visit};
use inline::Inline;

/// What a language allows, as far as it changes which program is cheapest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    /// A native takes one float variable and is all that its statement does.
    pub natives_stand_alone: bool,
    /// Such a native also takes a literal that has no sign.
    pub natives_take_literals: bool,
    /// Only a float variable may be stored in an integer.
    pub truncates_variables_only: bool,
    /// Testing a bool variable takes a comparison.
    pub compares_flags: bool,
    pub may_change_inputs: bool,
    pub may_borrow_outputs: bool,
}

/// Each round can uncover work for the next, but a few find nearly all of it.
const ROUNDS: usize = 6;

pub(crate) fn optimise(program: &mut Program, rules: Rules) {
    for round in 1..=ROUNDS {
        webs::separate(program);
        if inline::inline(program, rules, Inline::Copies) {
            webs::separate(program);
        }
        let branches = has_branches(program);
        if branches {
            sink::sink(program);
        }
        inline::inline(program, rules, Inline::Savings);
        copies::write_through(program);
        let reshaped = branches
            && round < ROUNDS
            && (merge::merge(&mut program.body) || tail_duplication::duplicate_tails(program, rules));
        if !reshaped {
            break;
        }
    }
    webs::separate(program);
}

/// The program with the shared values that cost as much to store as to repeat written out, if it has any.
pub(crate) fn with_fewer_variables(program: &Program, rules: Rules) -> Option<Program> {
    let mut program = program.clone();
    inline::inline(&mut program, rules, Inline::Ties).then_some(program)
}

fn has_branches(program: &Program) -> bool {
    let mut found = false;
    visit::each_statement(&program.body, &mut |statement| found |= matches!(statement, Statement::If(..)));
    found
}

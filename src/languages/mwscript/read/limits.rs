//! The original game's limits on names, locals, blocks and expressions.

use std::collections::{HashMap, HashSet};

use super::{MwPair, Rule};
use crate::languages::mwscript::MwScript;
use crate::languages::mwscript::limits::*;
use crate::languages::mwscript::nesting::Nesting;
use crate::languages::script::{Faults, span};
use crate::program::{Type, VarId};

/// A space, `X` and the opcode.
const CALL_BYTES: usize = 4;

pub struct Limits<'a> {
    faults: &'a Faults,
    locals: HashMap<Type, usize>,
    /// Locals that may be declared, but not used.
    faulty: HashSet<VarId>,
    used: HashSet<VarId>,
    pub nesting: Nesting,
}

impl<'a> Limits<'a> {
    pub fn new(faults: &'a Faults) -> Self {
        let (locals, faulty, used, nesting) = Default::default();
        Self { faults, locals, faulty, used, nesting }
    }

    pub fn check_name(&self, name: &MwPair) {
        let (text, at) = (name.as_str(), span(name));
        self.faults.check_length(text, at, NAME_LENGTH);
        self.faults.check_unreserved(text, at, &MwScript);
        if text.starts_with('_') || text.contains('-') {
            let help = "start with a letter, and go on with letters, digits and `_`";
            self.faults.warn(at, "the original game does not take this as a name", help);
        }
    }

    pub fn declare(&mut self, id: VarId, ty: Type, name: &MwPair) {
        self.check_name(name);
        let count = self.locals.entry(ty).or_default();
        *count += 1;
        if *count == FAULTY_LOCAL {
            self.faulty.insert(id);
        } else if *count == LOCALS_OF_A_TYPE + 1 {
            let message = format!("the original game takes at most {LOCALS_OF_A_TYPE} locals of a type");
            self.faults.warn(span(name), message, "reuse some, or split the script");
        }
    }

    pub fn check_use(&mut self, id: VarId, is_global: bool, name: &MwPair) {
        if !self.used.insert(id) {
            return;
        }
        if self.faulty.contains(&id) {
            let message =
                format!("this is the {FAULTY_LOCAL}th local of its type, which misbehaves in the original game");
            self.faults.warn(span(name), message, "declare an unused local in its place");
        }
        if is_global {
            self.check_name(name);
            if name.as_str().ends_with(|last: char| last.is_ascii_uppercase()) {
                let message = "the original game can misread a global whose name ends in a capital letter";
                self.faults.warn(span(name), message, "rename it");
            }
        }
    }

    /// Follows the blocks, given every line in order.
    pub fn count(&mut self, line: &MwPair) {
        let keyword = match line.as_rule() {
            Rule::declaration => return,
            Rule::if_line | Rule::while_line => "if",
            Rule::ifx_line | Rule::whilex_line => "ifx",
            Rule::elseif_line => "elseif",
            Rule::else_line => "else",
            Rule::endif | Rule::endwhile => "endif",
            _ => "",
        };
        if self.nesting.follow(keyword).is_some() {
            let message = format!("the original game takes at most {STATEMENTS_IN_BLOCK} statements in a block");
            self.faults.warn(span(line), message, "split the block that ends here");
        }
        if keyword == "elseif" && self.nesting.open.last().is_some_and(|arm| arm.elseifs == ELSEIF_CHAIN + 1) {
            let message = format!("the original game can fail on more than {ELSEIF_CHAIN} `elseif`s in a row");
            self.faults.warn(span(line), message, "split the chain");
        }
        if matches!(keyword, "if" | "ifx") && self.nesting.open.len() == NESTING + 1 {
            let message = format!("the original game nests blocks at most {NESTING} deep");
            self.faults.warn(span(line), message, "move this block out of those around it");
        }
    }
}

pub fn check_variable_count(expression: &MwPair, faults: &Faults) {
    let mut names = expression.clone().into_inner().flatten().filter(|pair| pair.as_rule() == Rule::name);
    if let Some(name) = names.nth(VARIABLES_IN_EXPRESSION) {
        let message = format!("the original game takes at most {VARIABLES_IN_EXPRESSION} variables in one `set`");
        faults.warn(span(&name), message, "split it into several; repeats count");
    }
}

pub fn check_compiled_size(expression: &MwPair, is_global: impl Fn(&str) -> bool, faults: &Faults) {
    let token_bytes = |token: MwPair| {
        let text = token.as_str();
        match token.as_rule() {
            Rule::name if is_global(text) => GLOBAL_BYTES + text.len().max(SHORTEST_GLOBAL),
            Rule::name => LOCAL_BYTES,
            Rule::number | Rule::comparison => literal_bytes(text),
            Rule::add | Rule::subtract | Rule::multiply | Rule::divide | Rule::negate => OPERATOR_BYTES,
            Rule::square_root => CALL_BYTES,
            _ => 0,
        }
    };
    let bytes: usize = expression.clone().into_inner().flatten().map(token_bytes).sum();
    if bytes > EXPRESSION_BYTES {
        let message = format!("this compiles to {bytes} bytes, and the original game takes at most {EXPRESSION_BYTES}");
        faults.warn(span(expression), message, "split it into several statements");
    }
}

//! The games' limits on lines, expressions, blocks and scripts.

use super::{ObPair, Rule};
use crate::base::diagnostic::Span;
use crate::languages::obscript::limits::*;
use crate::languages::script::{Faults, child, span};

pub fn check_text(text: &str, faults: &Faults) {
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        if line.trim_end().chars().count() > LINE_CHARACTERS {
            let message = format!("the game takes at most {LINE_CHARACTERS} characters in a line");
            faults.warn(Span { start, end: start }, message, "split it");
        }
        start += line.len();
    }
}

fn variable_bytes(name: &ObPair) -> usize {
    if name.as_str().contains('.') { QUEST_VARIABLE_BYTES } else { LOCAL_BYTES }
}

/// Of a line's expression. That of a command, or of an extender's, is only roughly so.
fn expression_bytes(line: &ObPair) -> usize {
    let of_part = |part: ObPair| match part.as_rule() {
        Rule::name => variable_bytes(&part),
        Rule::call if part.clone().into_inner().len() > 1 => CALL_BYTES - LOCAL_BYTES,
        Rule::number | Rule::text | Rule::rest => literal_bytes(part.as_str()),
        Rule::expression | Rule::call | Rule::bracket | Rule::open | Rule::close => 0,
        _ => OPERATOR_BYTES,
    };
    let values = line.clone().into_inner().filter(|part| matches!(part.as_rule(), Rule::expression | Rule::rest));
    values.flat_map(|value| [value.clone()].into_iter().chain(value.into_inner().flatten())).map(of_part).sum()
}

pub fn first_past_size<'l, 't>(lines: &'l [ObPair<'t>]) -> Option<&'l ObPair<'t>> {
    let mut bytes = 0;
    lines.iter().find(|line| {
        bytes += match line.as_rule() {
            Rule::declaration => 0,
            Rule::else_line | Rule::endif | Rule::loop_line => KEYWORD_BYTES,
            _ => STATEMENT_BYTES + expression_bytes(line),
        };
        bytes >= SCRIPT_BYTES
    })
}

/// Of one script, or one result script.
pub fn check_script(lines: &[ObPair], faults: &Faults) {
    if let Some(line) = first_past_size(lines) {
        let message =
            format!("by here the script has about {SCRIPT_BYTES} compiled bytes, which is all that the game takes");
        faults.warn(span(line), message, "move a part of it to a stage function");
    }
    let mut depth = 0_usize;
    for line in lines {
        let rule = line.as_rule();
        let head = if rule == Rule::set { SET_HEAD_BYTES + variable_bytes(&child(line, Rule::name)) } else { 0 };
        let bytes = head + expression_bytes(line);
        if rule == Rule::set && bytes > SET_BYTES {
            let message =
                format!("this compiles to {bytes} bytes, and more than {SET_BYTES} are reported to crash the editor");
            faults.warn(span(line), message, "split it into several statements");
        } else if matches!(rule, Rule::if_line | Rule::elseif_line) && bytes > EXPRESSION_BYTES {
            let message = format!("this compiles to {bytes} bytes, and the game takes at most {EXPRESSION_BYTES}");
            faults.warn(span(line), message, "split it into several tests");
        }
        depth = (depth + usize::from(rule == Rule::if_line)).saturating_sub(usize::from(rule == Rule::endif));
        if rule == Rule::if_line && depth == NESTING + 1 {
            let message = format!("the game nests `if` at most {NESTING} deep");
            faults.warn(span(line), message, "move this block out of those around it");
        }
    }
}

//! Compiles a script's text to the bytecode that the original game runs, a line at a time.

use super::expression;
use super::variables::{Locals, Variables, counted};
use crate::base::diagnostic::Diagnostic;
use crate::languages::emit::Global;
use crate::languages::mwscript::read::{self, MwPair, Rule};
use crate::languages::script::{child, optional, span};

const END: u16 = 0x0101;
const SET: u16 = 0x0105;
const IF: u16 = 0x0106;
const ELSE: u16 = 0x0107;
const ELSEIF: u16 = 0x0108;
const ENDIF: u16 = 0x0109;
const WHILE: u16 = 0x010A;
const ENDWHILE: u16 = 0x010B;
const RETURN: u16 = 0x0124;
const MESSAGE_BOX: u16 = 0x1000;
const STOP_SCRIPT: u16 = 0x101C;

const VARIABLES_IN_MESSAGE: u8 = 9;
const SEPARATORS: [char; 3] = [' ', '\t', ','];

pub const USE_AN_EDITOR: &str = "write the script to a `.mwscript` file, and compile it in the Construction Set";

pub struct Bytecode<'t> {
    pub locals: Locals<'t>,
    pub bytes: Vec<u8>,
    pub needs_tribunal: bool,
}

/// The reader must have passed the text: the game's limits, and whether blocks pair up, are not checked again.
pub fn compile<'t>(text: &'t str, globals: &'t [Global]) -> Result<Bytecode<'t>, Diagnostic> {
    let mut lines = read::lines(text)?;
    let variables = Variables::declared_in(&lines, globals);
    lines.retain(|line| !matches!(line.as_rule(), Rule::begin | Rule::declaration));
    let mut bytes = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        bytes.extend(statement(line, &lines[index + 1..], &variables).map_err(|fault| fault.at(span(line)))?);
    }
    let mut parts = lines.into_iter().flat_map(|line| line.into_inner().flatten());
    let needs_tribunal = parts.any(|part| part.as_rule() == Rule::square_root);
    Ok(Bytecode { locals: variables.locals, bytes, needs_tribunal })
}

pub fn unknown_encoding(what: &str) -> Diagnostic {
    Diagnostic::error(format!("mathscribe has no bytecode for {what}")).help(USE_AN_EDITOR)
}

fn statement(line: &MwPair, following: &[MwPair], variables: &Variables) -> Result<Vec<u8>, Diagnostic> {
    let guarded_body = || -> Result<_, Diagnostic> {
        Ok([vec![body_length(following)?], expression::condition(&child(line, Rule::condition), variables)?].concat())
    };
    let (opcode, operands) = match line.as_rule() {
        Rule::set => {
            let target = optional(line, Rule::foreign).unwrap_or_else(|| child(line, Rule::name));
            let value = expression::value(&child(line, Rule::expression), variables)?;
            (SET, [variables.reference(target.as_str())?, value].concat())
        }
        Rule::if_line => (IF, guarded_body()?),
        Rule::elseif_line => (ELSEIF, guarded_body()?),
        Rule::while_line => (WHILE, guarded_body()?),
        Rule::else_line => (ELSE, vec![body_length(following)?]),
        Rule::endif => (ENDIF, Vec::new()),
        Rule::endwhile => (ENDWHILE, Vec::new()),
        Rule::return_line => (RETURN, Vec::new()),
        Rule::end => (END, Vec::new()),
        _ => game_call(line.as_str(), variables)?,
    };
    Ok([&opcode.to_le_bytes()[..], &operands].concat())
}

/// How many statements the game skips to reach the end of the arm or loop that starts with `lines`.
fn body_length(lines: &[MwPair]) -> Result<u8, Diagnostic> {
    let mut depth = 0;
    for (length, line) in (0..=u8::MAX).zip(lines) {
        match line.as_rule() {
            Rule::elseif_line | Rule::else_line | Rule::endif | Rule::endwhile if depth == 0 => return Ok(length),
            Rule::endif | Rule::endwhile => depth -= 1,
            Rule::if_line | Rule::while_line => depth += 1,
            _ => {}
        }
    }
    Err(Diagnostic::error(format!("a block may hold at most {} statements", u8::MAX)).help("split the block"))
}

fn game_call(line: &str, variables: &Variables) -> Result<(u16, Vec<u8>), Diagnostic> {
    let (function, arguments) = line.split_once(SEPARATORS).unwrap_or((line, ""));
    let arguments = arguments.trim_matches(SEPARATORS);
    let is_bare_name = !arguments.is_empty() && arguments.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_');
    match function.to_ascii_lowercase().as_str() {
        "stopscript" if is_bare_name => Ok((STOP_SCRIPT, counted(arguments.as_bytes())?)),
        "messagebox" => Ok((MESSAGE_BOX, message(arguments, variables)?)),
        _ => Err(unknown_encoding("this statement")),
    }
}

/// A quoted text and the variables that it shows.
fn message(arguments: &str, variables: &Variables) -> Result<Vec<u8>, Diagnostic> {
    let unknown = || unknown_encoding(&format!("a message with buttons, or over {VARIABLES_IN_MESSAGE} variables"));
    let ["", text, names] = arguments.split('"').collect::<Vec<_>>()[..] else { return Err(unknown()) };
    let names = names.split(SEPARATORS).filter(|name| !name.is_empty());
    let shown = names.map(|name| variables.reference(name)).collect::<Result<Vec<_>, _>>()?;
    let count = u8::try_from(shown.len()).ok().filter(|&count| count <= VARIABLES_IN_MESSAGE).ok_or_else(unknown)?;
    let length = u16::try_from(text.len()).expect("a whole script is shorter than this");
    let buttons = 0;
    Ok([&length.to_le_bytes()[..], text.as_bytes(), &[count], &shown.concat(), &[buttons]].concat())
}

//! An expression in bytecode: postfix, with a space before each token, and numbers and operators as text.

use super::bytecode::unknown_encoding;
use super::variables::{Variables, counted};
use crate::base::diagnostic::Diagnostic;
use crate::languages::mwscript::read::expression::PRECEDENCE;
use crate::languages::mwscript::read::{MwPair, Rule};
use crate::languages::script::child;

const SQUARE_ROOT: u16 = 0x11AC;
const CALL: u8 = b'X';

enum Postfix<'t> {
    Text(&'t str),
    Variable(Vec<u8>),
    SquareRoot,
}

/// The right side of a `set`. The Construction Set stores a lone `-5` as `-1 5 *`, and any other as it is.
pub fn value(expression: &MwPair, variables: &Variables) -> Result<Vec<u8>, Diagnostic> {
    let mut tokens = postfix(expression.clone(), variables)?;
    if let [Postfix::Text(number)] = tokens[..]
        && let Some(digits) = number.strip_prefix('-')
    {
        tokens = ["-1", digits, "*"].map(Postfix::Text).into();
    }
    encode(&tokens)
}

/// The comparison stays between its two sides.
pub fn condition(condition: &MwPair, variables: &Variables) -> Result<Vec<u8>, Diagnostic> {
    let mut tokens = Vec::new();
    for part in condition.clone().into_inner() {
        match part.as_rule() {
            Rule::open | Rule::close => {}
            Rule::comparison => tokens.push(Postfix::Text(part.as_str())),
            _ => tokens.extend(postfix(part, variables)?),
        }
    }
    encode(&tokens)
}

fn encode(tokens: &[Postfix]) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    for token in tokens {
        bytes.push(b' ');
        match token {
            Postfix::Text(text) => bytes.extend(text.bytes()),
            Postfix::Variable(reference) => bytes.extend(reference),
            Postfix::SquareRoot => bytes.extend([CALL].into_iter().chain(SQUARE_ROOT.to_le_bytes())),
        }
    }
    if matches!(tokens.last(), Some(Postfix::Variable(_))) {
        bytes.push(0);
    }
    counted(&bytes)
}

fn postfix<'t>(pair: MwPair<'t>, variables: &Variables) -> Result<Vec<Postfix<'t>>, Diagnostic> {
    let variable = |name: &str| variables.reference(name).map(Postfix::Variable);
    match pair.as_rule() {
        Rule::expression => PRECEDENCE
            .map_primary(|operand| postfix(operand, variables))
            .map_prefix(|_, _| Err(unknown_encoding("a minus sign before a variable or a bracket")))
            .map_infix(|left, operator, right| {
                Ok(left?.into_iter().chain(right?).chain([Postfix::Text(operator.as_str())]).collect())
            })
            .parse(pair.into_inner()),
        Rule::bracket => postfix(child(&pair, Rule::expression), variables),
        Rule::number => Ok(vec![Postfix::Text(pair.as_str())]),
        Rule::name => Ok(vec![variable(pair.as_str())?]),
        // Unlike an operator, a call comes before its argument.
        Rule::square_root => match &Vec::from_iter(child(&pair, Rule::radicand).into_inner())[..] {
            [name] if name.as_rule() == Rule::name => Ok(vec![Postfix::SquareRoot, variable(name.as_str())?]),
            _ => Err(unknown_encoding("`GetSquareRoot` of anything but a variable")),
        },
        _ => Err(unknown_encoding(&format!("`{}`", pair.as_str()))),
    }
}

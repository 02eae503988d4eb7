//! Turns a parse failure into a message that says what to write.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::Rule;
use super::number::TOLERANCE_FORMS;
use super::token::Token;
use crate::base::diagnostic::Diagnostic;

const IF_FORM: &str = "a choice is written `if x > 0 then a else b`";
const FN_FORM: &str = "a function is written `fn Name(x in 0..1) = x * x`";
const BLOCK_FORM: &str = "each line between `{` and `}` is `let name = ...` or `out name = ...`";
const PATH_FORMS: &str = "write `table Bow from \"bow.csv\"` or `import \"lib.math\"`";
const TABLE_FORM: &str = "write `table Name {`, then an x and a y on each line, and then `}`";
const BINDER_FORMS: &str = "write `sum(i in 1..n, i^2)` or `solve(n in 0..100, n^2 == x)`";
const RANGE_FORM: &str = "a range is written `0..360`";
const INPUT_FORMS: &str = "write `--in angle=0..360`, `--in level:int=1..50` or `--in armed:bool`; a range may be \
    followed by `clamped`, `wrapped` or `exact(30, 60)`";
const CLAUSE_FORMS: &str = "after a range may come `clamped`, `wrapped` or `exact(30, 60)`";

/// `start` is the rule that the whole text should have matched.
pub fn explain(start: Rule, tokens: &[Token], error: &Error<Rule>) -> Diagnostic {
    let ErrorVariant::ParsingError { positives: expected, .. } = &error.variant else {
        return Diagnostic::error(error.variant.message()).help("give the inner parts names with `let`");
    };
    let (InputLocation::Pos(position) | InputLocation::Span((position, _))) = error.location;
    let index = tokens.iter().position(|token| token.span.end > position).unwrap_or(tokens.len() - 1);
    let failure =
        ParseFailure { start, before: &tokens[..index], found: tokens[index], after: &tokens[index + 1..], expected };
    failure
        .foreign_symbol()
        .or_else(|| failure.foreign_notation())
        .or_else(|| failure.foreign_word())
        .or_else(|| failure.keyword_as_name())
        .or_else(|| failure.misplaced())
        .unwrap_or_else(|| failure.missing())
}

/// `Math.PI` would otherwise parse, as an output of something called `Math`.
pub fn check_library_prefix(tokens: &[Token]) -> Result<(), Diagnostic> {
    for window in tokens.windows(3) {
        if let [owner, dot, member] = window
            && matches!(owner.text, "Math" | "math" | "Mathf")
            && (dot.rule, member.rule) == (Rule::dot, Rule::name)
        {
            return Err(needless_prefix(owner, member));
        }
    }
    Ok(())
}

fn needless_prefix(owner: &Token, member: &Token) -> Diagnostic {
    Diagnostic::error(format!("`{}.` is not needed in a formula", owner.text))
        .at(owner.span.to(member.span))
        .help(format!("write `{}` alone", member.text.to_ascii_lowercase()))
}

struct ParseFailure<'a> {
    start: Rule,
    before: &'a [Token<'a>],
    found: Token<'a>,
    after: &'a [Token<'a>],
    expected: &'a [Rule],
}

impl ParseFailure<'_> {
    fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    /// Whether an expression could have gone on here.
    fn follows_value(&self) -> bool {
        self.expects(Rule::times)
    }

    fn error(&self, message: impl Into<String>, advice: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.found.span).help(advice)
    }

    /// A character that the language has no use for.
    fn foreign_symbol(&self) -> Option<Diagnostic> {
        if self.expects(Rule::path) {
            return Some(self.error("expected the path of a file, in double quotes", PATH_FORMS));
        }
        let symbol = match self.found.rule {
            Rule::stray | Rule::bit_or => self.found.text,
            Rule::path => "\"",
            _ => return None,
        };
        let advice = match symbol {
            "&&" => "write `and`",
            "||" => "write `or`",
            "|" => "write `abs(x)` for an absolute value, and `or` between conditions",
            "!" => "write `not` before a condition, and `!=` for \"is not equal to\"",
            "~" => "write `!=` for \"is not equal to\"",
            "?" => IF_FORM,
            ";" => "a line break ends a statement, and a comment starts with `#`",
            "°" | "º" => "write the number alone: `sind(30)` takes degrees, and `rad(30)` turns them into radians",
            "√" => "write `sqrt(x)`",
            "[" | "]" => "use round brackets",
            "—" => "write `-`",
            "…" => RANGE_FORM,
            "\"" | "'" => "remove the quotes; in Windows' cmd, put an argument in double quotes",
            "\\" => "write `/` to divide; a line that ends with an operator goes on by itself",
            "\0" | "\u{fffd}" => "save the file as UTF-8",
            _ if symbol.starts_with(char::is_alphabetic) => "a name is made of the letters A to Z, digits and `_`",
            _ => "remove it; a comment starts with `#`",
        };
        let shown =
            if symbol.starts_with(char::is_control) { symbol.escape_unicode().to_string() } else { symbol.into() };
        Some(self.error(format!("`{shown}` has no meaning in a formula"), advice))
    }

    /// Tokens of ours, put together as on paper or in another language.
    fn foreign_notation(&self) -> Option<Diagnostic> {
        use Rule::*;
        let found = &self.found;
        if let Some(diagnostic) = self.decimal_comma() {
            return Some(diagnostic);
        }
        let (message, advice) = match (self.before, found.rule) {
            ([.., owner, point, member], open) if point.rule == dot && owner.rule == name => {
                return Some(needless_prefix(owner, member));
            }
            _ if self.starts_comment() => ("this is not how a comment starts", "a comment starts with `#`"),
            (_, equals) if self.follows_value() && self.start != bare_input => (
                "`=` cannot be used inside a formula",
                "to compare, write `==`, `<=` or `>=`; to compute a value, give only the right side",
            ),
            ([.., last], comparison) if last.text == "<" && found.text == ">" => {
                ("`<>` is not an operator", "write `!=`")
            }
            ([.., last], open_brace) if last.ends_value() && self.expects(kw_then) => ("`if` takes no `{ }`", IF_FORM),
            _ => return None,
        };
        Some(self.error(message, advice))
    }

    fn starts_comment(&self) -> bool {
        let opens = |first: Option<&Token>, second: Option<&Token>| {
            first
                .zip(second)
                .is_some_and(|(first, second)| first.text == "/" && matches!(second.text, "/" | "*" | "**"))
        };
        opens(self.before.last(), Some(&self.found)) || opens(Some(&self.found), self.after.first())
    }

    /// The parser stops at the comma in `x * 1,5`, but at the 5 in `(x in 0..1,5)`.
    fn decimal_comma(&self) -> Option<Diagnostic> {
        let (whole, comma, fraction) = match (self.before, self.after) {
            ([.., whole], [fraction, ..]) if self.found.rule == Rule::comma => (whole, &self.found, fraction),
            ([.., whole, comma], _) => (whole, comma, &self.found),
            _ => return None,
        };
        let is_number = [whole.rule, comma.rule, fraction.rule] == [Rule::number, Rule::comma, Rule::number];
        (is_number && whole.span.end + 1 == fraction.span.start).then(|| {
            Diagnostic::error("a number cannot hold a comma").at(whole.span.to(fraction.span)).help(format!(
                "write `{}.{}` for a fraction, and write thousands with no separator",
                whole.text, fraction.text
            ))
        })
    }

    /// A keyword of another language, or one of ours in capitals.
    fn foreign_word(&self) -> Option<Diagnostic> {
        // A word in a value's place parses as a name, so the parser stops one token after it.
        [Some(&self.found), self.before.last()].into_iter().flatten().find_map(|word| {
            let advice = match word.text.to_ascii_lowercase().as_str() {
                _ if word.rule != Rule::name => return None,
                "elseif" | "elif" | "elsif" => "write `else if`".to_owned(),
                "endif" => "remove it: an `if` ends with its `else`".to_owned(),
                "return" => "write `out result = ...`, or `fn Name(x) = ...` without braces".to_owned(),
                "function" | "def" | "func" => FN_FORM.to_owned(),
                "mod" if self.follows_value() && word.span == self.found.span => {
                    "write `mod(a, b)` or `a % b`".to_owned()
                }
                keyword @ ("if" | "then" | "else" | "and" | "or" | "not" | "fn" | "let" | "out" | "in" | "within"
                | "where") => format!("write `{keyword}` in lower case"),
                _ => return None,
            };
            Some(Diagnostic::error(format!("`{}` cannot be used here", word.text)).at(word.span).help(advice))
        })
    }

    fn keyword_as_name(&self) -> Option<Diagnostic> {
        let wants_name = if self.wants_value() {
            self.after.first().is_some_and(|next| next.is_infix() || next.rule == Rule::close)
        } else {
            self.expects(Rule::name) || self.expects(Rule::parameter)
        };
        (wants_name && self.found.is_keyword()).then(|| {
            self.error(format!("`{}` is a keyword, so it cannot be a name", self.found.text), "choose another name")
        })
    }

    /// A token of ours, where it cannot stand.
    fn misplaced(&self) -> Option<Diagnostic> {
        let (last, found) = (self.before.last()?, &self.found);
        if last.rule == Rule::line_break && found.is_infix() && !self.wants_value() {
            let advice = "put the operator at the end of the line above, or put the whole formula in round brackets";
            Some(self.error(format!("a line cannot start with `{}`", found.text), advice))
        } else if self.expects(Rule::clamped) && last.ends_value() && self.resembles_clause() {
            Some(self.error(format!("`{}` cannot follow a range", found.text), CLAUSE_FORMS))
        } else if last.ends_value() && found.starts_value() && self.follows_value() && !self.expects(Rule::kw_then) {
            let (left, right) = (last.text, found.text);
            let advice = match (last.rule, found.rule) {
                (Rule::number, _) if right == "f" => format!("write `{left}` without the `f`, or `{left} * f`"),
                (Rule::name, Rule::name | Rule::number) => {
                    format!("write `{left} * {right}` to multiply, or `{left}({right})` to call a function")
                }
                (Rule::superscript, Rule::open) => {
                    "to multiply, write `*` between them; a function's power goes last, as in `sin(x)^2`".to_owned()
                }
                (Rule::close, _) | (_, Rule::open) => "to multiply, write `*` between them".to_owned(),
                _ => format!("to multiply, write `{left} * {right}`"),
            };
            Some(self.error(format!("an operator is missing between `{left}` and `{right}`"), advice))
        } else {
            None
        }
    }

    fn resembles_clause(&self) -> bool {
        let word = self.found.text.to_ascii_lowercase();
        ["clam", "wrap", "exact"].iter().any(|start| word.starts_with(start))
    }

    fn wants_value(&self) -> bool {
        [Rule::expression, Rule::negate, Rule::range].into_iter().any(|rule| self.expects(rule))
    }

    /// Says what should have come, when the mistake is none of the well-known ones.
    fn missing(&self) -> Diagnostic {
        let (wanted, advice) = self.wanted();
        let advice = match self.start {
            Rule::bare_input => INPUT_FORMS,
            Rule::bare_tolerance => TOLERANCE_FORMS,
            _ => advice,
        };
        let at_line_end = matches!(self.found.rule, Rule::line_break | Rule::EOI);
        let ran_over = self.before.last().is_some_and(|last| last.rule == Rule::line_break)
            && (self.wants_value() || self.expects(Rule::kw_then) || self.expects(Rule::kw_else));
        match self.before.iter().rfind(|token| token.rule != Rule::line_break) {
            Some(last) if at_line_end || ran_over => {
                Diagnostic::error(format!("expected {wanted} after `{}`", last.text)).at(last.span).help(advice)
            }
            None if at_line_end => Diagnostic::error(format!("expected {wanted}, but found nothing")).help(advice),
            _ => self.error(format!("expected {wanted}, but found `{}`", self.found.text), advice),
        }
    }

    fn wanted(&self) -> (&'static str, &'static str) {
        use Rule::*;
        let any_of = |rules: &[Rule]| rules.iter().any(|rule| self.expects(*rule));
        match () {
            _ if self.start == bare_expression && matches!(self.found.rule, kw_fn | kw_let | kw_out | kw_where) => {
                ("one expression", "give `-e` a formula such as `sind(angle)`; `fn`, `let` and `where` go in a file")
            }
            _ if self.expects(range) => ("a range", RANGE_FORM),
            _ if self.wants_value() => ("a value", "write a number, a name, a call or a formula in brackets"),
            _ if any_of(&[tolerance, amount, number, bare_tolerance]) => ("a tolerance", TOLERANCE_FORMS),
            _ if self.expects(type_name) => ("a type", "the types are `float`, `int` and `bool`"),
            _ if any_of(&[from_word, row]) => ("the rows of a table", TABLE_FORM),
            _ if self.expects(comma) && !self.expects(close) => ("`,`", BINDER_FORMS),
            _ if self.expects(kw_then) => ("`then`", IF_FORM),
            _ if self.expects(kw_else) => ("`else`", "an `if` needs a value either way: `if x > 0 then a else b`"),
            _ if self.expects(dots) => ("`..`", RANGE_FORM),
            _ if any_of(&[name, parameter, bare_input]) => ("a name", "a name starts with a letter"),
            _ if self.expects(kw_in) => {
                ("`in`, `,` or `)`", "an input is written `x`, `x in 0..1` or `n: int in 1..9`")
            }
            _ if self.expects(close) => ("an operator or `)`", "only the brackets of a call hold commas"),
            _ if self.expects(open_brace) => ("`=` or `{`", FN_FORM),
            _ if self.expects(equals) => ("`=`", "a value is named with `let name = ...`"),
            _ if any_of(&[parameters, open]) => ("`(`", FN_FORM),
            _ if any_of(&[line_break, times]) => ("an operator or the end of the line", "write one statement a line"),
            _ if self.expects(close_brace) => ("`let`, `out` or `}`", BLOCK_FORM),
            _ if self.start == file => ("`fn` or `let`", FN_FORM),
            _ => ("nothing more", "remove it"),
        }
    }
}

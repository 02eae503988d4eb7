//! Rewrites a formula from a spreadsheet, a wiki or a textbook as it should be typed, one piece at a time.

use super::Rule;
use super::token::{self, Token};
use crate::base::diagnostic::Span;

const MOST_EDITS: usize = 100;
/// Each edit reads the whole text again.
const LONGEST: usize = 20_000;

/// What stands for a symbol, or for a command of TeX.
const SPELLINGS: [(&str, &str); 27] = [
    ("⌊", "floor("),
    ("⌋", ")"),
    ("⌈", "ceil("),
    ("⌉", ")"),
    ("[", "("),
    ("]", ")"),
    ("$", ""),
    ("\\lfloor", "floor("),
    ("\\rfloor", ")"),
    ("\\lceil", "ceil("),
    ("\\rceil", ")"),
    ("\\left", ""),
    ("\\right", ""),
    ("\\cdot", " * "),
    ("\\times", " * "),
    ("\\div", " / "),
    ("\\le", " <= "),
    ("\\leq", " <= "),
    ("\\ge", " >= "),
    ("\\geq", " >= "),
    ("\\neq", " != "),
    ("\\displaystyle", ""),
    ("\\,", " "),
    ("\\;", " "),
    ("\\!", ""),
    ("\\%", "%"),
    ("\\arctan", " atan"),
];
const ANGLE_FUNCTIONS: [&str; 7] = ["sin", "cos", "tan", "asin", "acos", "atan", "atan2"];

pub struct Habits<'a> {
    /// Whether the text is one expression, and not a file.
    pub is_bare: bool,
    /// Whether the game's own `Math.sin` takes degrees.
    pub has_degrees: bool,
    pub is_function: &'a dyn Fn(&str) -> bool,
    /// Our name for another language's function.
    pub translation: &'a dyn Fn(&str) -> Option<&'static str>,
}

type Correction = (Span, String);

struct Retyper<'a> {
    text: &'a str,
    tokens: &'a [Token<'a>],
    habits: &'a Habits<'a>,
    is_sheet: bool,
}

/// `None` if nothing in it is foreign.
pub fn retyped(text: &str, habits: &Habits) -> Option<String> {
    let is_sheet = habits.is_bare && text.trim_start().starts_with('=');
    let mut text = Some(text.to_owned()).filter(|text| text.len() <= LONGEST)?;
    for edits in 0..MOST_EDITS {
        let tokens = token::split(&text).ok()?;
        let retyper = Retyper { text: &text, tokens: &tokens, habits, is_sheet };
        // Alone, a missing `*` has advice of its own.
        let joins = || (0..tokens.len()).find_map(|at| retyper.juxtaposition(at)).filter(|_| edits > 0);
        let edit = || (0..tokens.len()).find_map(|at| retyper.edit(at));
        match retyper.separators().or_else(edit).or_else(joins) {
            Some((span, new)) => text.replace_range(span.start..span.end, &new),
            None => return Some(text.clone()).filter(|_| edits > 0),
        }
    }
    None
}

impl Retyper<'_> {
    fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    fn is(&self, at: usize, rule: Rule) -> bool {
        self.tokens.get(at).is_some_and(|token| token.rule == rule)
    }

    fn span(&self, first: usize, last: usize) -> Span {
        self.tokens[first].span.to(self.tokens[last].span)
    }

    fn between(&self, open: usize, close: usize) -> &str {
        self.text[self.tokens[open].span.end..self.tokens[close].span.start].trim()
    }

    fn partner(&self, open: usize) -> Option<usize> {
        let closing = [("(", ")"), ("{", "}"), ("[", "]")].into_iter().find(|pair| pair.0 == self.word(open))?.1;
        let mut depth = 0;
        (open..self.tokens.len()).find(|&at| {
            depth += i32::from(self.word(at) == self.word(open)) - i32::from(self.word(at) == closing);
            depth == 0
        })
    }

    /// The last token of the name, number, call or bracket that starts here.
    fn value_from(&self, at: usize) -> Option<usize> {
        match self.tokens.get(at)?.rule {
            Rule::name if self.is(at + 1, Rule::open) => self.partner(at + 1),
            Rule::name | Rule::number | Rule::pi => Some(at),
            _ => self.partner(at),
        }
    }

    /// The text of each argument of the call whose name is here, and its last token.
    fn arguments(&self, at: usize) -> Option<(Vec<&str>, usize)> {
        let close = self.is(at + 1, Rule::open).then(|| self.partner(at + 1))??;
        let (mut cuts, mut next) = (vec![at + 1], at + 2);
        while next < close {
            cuts.extend(self.is(next, Rule::comma).then_some(next));
            next = self.partner(next).unwrap_or(next) + 1;
        }
        cuts.push(close);
        Some((
            cuts.windows(2).map(|cuts| self.between(cuts[0], cuts[1])).filter(|text| !text.is_empty()).collect(),
            close,
        ))
    }

    /// In brackets, unless these tokens are all of the formula or of an argument.
    fn replacing(&self, first: usize, last: usize, text: String) -> Correction {
        let starts = first == 0 || matches!(self.word(first - 1), "(" | "," | "=" | "{");
        let ends = matches!(self.word(last + 1), "" | ")" | "," | "}" | "]" | "⌋" | "⌉" | "\n" | "\r\n");
        let is_alone = starts && (ends || matches!(self.word(last + 2), "right" | "rfloor" | "rceil"));
        (self.span(first, last), if is_alone { text } else { format!("({text})") })
    }

    fn edit(&self, at: usize) -> Option<Correction> {
        let edits = [
            Self::equals_sign,
            Self::precedence,
            Self::tex,
            Self::symbol,
            Self::call,
            Self::power_of_function,
            Self::times,
        ];
        edits.into_iter().find_map(|edit| edit(self, at))
    }

    /// `=A1 * 2`, `Damage = a * b`, and `=` or `<>` as a test.
    fn equals_sign(&self, at: usize) -> Option<Correction> {
        if (self.word(at), self.word(at + 1)) == ("<", ">") {
            return Some((self.span(at, at + 1), "!=".to_owned()));
        }
        let start = self.tokens[..at].iter().rposition(|token| token.rule == Rule::line_break).map_or(0, |end| end + 1);
        let lead = Some(&self.tokens[start..at]).filter(|_| self.is(at, Rule::equals))?;
        let count = |tokens: &[Token], text: &str| tokens.iter().filter(|token| token.text == text).count();
        let is_inside = count(lead, "(") > count(lead, ")");
        let is_title = lead
            .iter()
            .all(|token| matches!(token.rule, Rule::name | Rule::open | Rule::close | Rule::comma | Rule::colon));
        if is_inside {
            Some((self.tokens[at].span, "==".to_owned()))
        } else if is_title && self.habits.is_bare {
            Some((Span { start: self.tokens[start].span.start, end: self.tokens[at + 1].span.start }, String::new()))
        } else if is_title && lead.len() == 1 && count(&self.tokens[..at], "{") == count(&self.tokens[..at], "}") {
            let line = (at + 1..self.tokens.len()).take_while(|&next| !self.is(next, Rule::line_break));
            let mut inputs = Vec::new();
            for next in line.filter(|&next| self.is(next, Rule::name) && !self.is(next + 1, Rule::open)) {
                let name = self.word(next);
                inputs.extend((!inputs.contains(&name) && !["pi", "tau", "e"].contains(&name)).then_some(name));
            }
            Some((lead[0].span, format!("fn {}({})", lead[0].text, inputs.join(", "))))
        } else {
            None
        }
    }

    /// Where `;` comes between arguments, a comma is a decimal point.
    fn separators(&self) -> Option<Correction> {
        let mut depth = 0;
        let is_separator = |at: usize| {
            depth += i32::from(self.is(at, Rule::open)) - i32::from(self.is(at, Rule::close));
            depth > 0 && self.word(at) == ";" && self.word(at - 1) != "\\"
        };
        let whole = Span { start: 0, end: self.text.len() };
        let text = || self.text.replace(',', ".").replace("; ", ";").replace(';', ", ");
        (self.habits.is_bare && (0..self.tokens.len()).any(is_separator)).then(|| (whole, text()))
    }

    /// In a spreadsheet `-a^2` is `(-a)^2`, and `a^b^c` is `(a^b)^c`.
    fn precedence(&self, at: usize) -> Option<Correction> {
        let last = self.value_from(at + 1).filter(|&last| self.is_sheet && self.is(last + 1, Rule::power))?;
        let first = match self.tokens[at].rule {
            Rule::minus if at == 0 || !self.tokens[at - 1].ends_value() => at,
            Rule::power => (0..at).find(|&first| self.value_from(first) == Some(at - 1))?,
            _ => return None,
        };
        Some((self.span(first, last), format!("({})", self.span(first, last).of(self.text))))
    }

    fn tex(&self, at: usize) -> Option<Correction> {
        if matches!(self.word(at), "^") && self.word(at + 1) == "{" {
            let close = self.partner(at + 1)?;
            return Some((self.span(at + 1, close), bracketed(self.between(at + 1, close))));
        }
        if self.word(at).ends_with('_') && self.word(at + 1) == "{" {
            let close = self.partner(at + 1)?;
            let words = self.between(at + 1, close).replace("\\text", "").replace(['{', '}', ' '], "");
            return Some((self.span(at + 1, close), words));
        }
        let command = (self.word(at) == "\\").then(|| self.word(at + 1))?;
        if let Some((_, spelling)) = SPELLINGS.iter().find(|(symbol, _)| symbol.strip_prefix('\\') == Some(command)) {
            return Some((self.span(at, at + 1), (*spelling).to_owned()));
        }
        let first = self.partner(at + 2).filter(|_| self.word(at + 2) != "(");
        match (command, first, first.and_then(|close| self.partner(close + 1))) {
            ("frac" | "dfrac" | "tfrac", Some(middle), Some(last)) => {
                let [top, bottom] = [self.between(at + 2, middle), self.between(middle + 1, last)].map(bracketed);
                Some(self.replacing(at, last, format!("{top} / {bottom}")))
            }
            ("sqrt", Some(middle), Some(last)) if self.word(at + 2) == "[" => {
                let [degree, value] = [self.between(at + 2, middle), self.between(middle + 1, last)].map(bracketed);
                Some(self.replacing(at, last, format!("{value}^(1 / {degree})")))
            }
            ("text" | "mathrm" | "mathit" | "operatorname", Some(last), _) => {
                Some((self.span(at, last), format!(" {}", self.between(at + 2, last).replace(' ', "_"))))
            }
            (_, Some(last), _) => Some((self.span(at, last), format!(" {command}({})", self.between(at + 2, last)))),
            _ => Some((self.tokens[at].span, " ".to_owned())).filter(|_| {
                self.is(at + 1, Rule::name) && self.span(at, at + 1).of(self.text).len() == 1 + command.len()
            }),
        }
    }

    fn symbol(&self, at: usize) -> Option<Correction> {
        let (word, next) = (self.word(at), self.tokens.get(at + 1)?);
        let follows_value = at > 0 && self.tokens[at - 1].ends_value();
        match word {
            "√" => self
                .value_from(at + 1)
                .map(|last| (self.span(at, last), called("sqrt", self.span(at + 1, last).of(self.text)))),
            "!" if follows_value && next.text != "!" => {
                let first = (0..at).find(|&first| self.value_from(first) == Some(at - 1))?;
                Some((self.span(first, at), called("factorial", self.span(first, at - 1).of(self.text))))
            }
            "|" if !follows_value => {
                let last = (at + 1..self.tokens.len())
                    .find(|&last| self.word(last) == "|" && self.tokens[last - 1].ends_value())?;
                Some((self.span(at, last), format!("abs({})", self.between(at, last))))
            }
            _ if self.is(at, Rule::number) && next.text == "%" && next.span.start == self.tokens[at].span.end => {
                let line = self.tokens[..at].iter().rev().take_while(|token| token.rule != Rule::line_break);
                let is_tolerance = { line }.any(|token| token.rule == Rule::kw_within);
                let fraction = super::slips::as_fraction(word).filter(|_| !is_tolerance)?;
                match self.word(at + 2) {
                    "of" => Some((self.span(at, at + 2), format!("{fraction} *"))),
                    _ => (!self.tokens[at + 2].starts_value()).then(|| (self.span(at, at + 1), fraction)),
                }
            }
            _ => SPELLINGS
                .iter()
                .find(|(symbol, _)| *symbol == word)
                .map(|(_, new)| (self.tokens[at].span, (*new).to_owned())),
        }
    }

    fn call(&self, at: usize) -> Option<Correction> {
        let name = self.word(at).to_ascii_lowercase();
        if matches!(self.word(at), "Math" | "math" | "Mathf") && self.is(at + 1, Rule::dot) {
            let name = self.word(at + 2).to_ascii_lowercase();
            let name = match (self.habits.translation)(&name).filter(|known| (self.habits.is_function)(known)) {
                _ if self.habits.has_degrees
                    && self.word(at) != "Mathf"
                    && ANGLE_FUNCTIONS.contains(&name.as_str()) =>
                {
                    name + "d"
                }
                _ if name == "log" && self.arguments(at + 2).is_some_and(|(given, _)| given.len() == 1) => {
                    "ln".to_owned()
                }
                known => known.map_or(name, str::to_owned),
            };
            return self.is(at + 2, Rule::name).then(|| (self.span(at, at + 2), name));
        }
        let (arguments, last) = self.arguments(at).filter(|_| self.tokens[at].text.starts_with(char::is_alphabetic))?;
        let is_in_capitals = name.to_ascii_uppercase() == self.word(at);
        let plain = |text: String| Some((self.span(at, last), text));
        match (name.as_str(), &arguments[..]) {
            ("if", [test, then, otherwise]) => {
                let choice = format!("if {test} then {then} else {otherwise}").replace('\n', " ");
                Some(tests_with_two_signs(self.replacing(at, last, choice)))
            }
            ("and" | "or", [_, _, ..]) if is_in_capitals => {
                Some(tests_with_two_signs((self.span(at, last), format!("({})", arguments.join(&format!(" {name} "))))))
            }
            ("not", [test]) if is_in_capitals => plain(format!("(not ({test}))")),
            ("power", [base, exponent]) if self.word(at) != "Power" || self.is_sheet => {
                let power = format!("{}^{}", bracketed(base), bracketed(exponent));
                plain(if self.word(last + 1) == "^" || matches!(self.word(at.wrapping_sub(1)), "-" | "^") {
                    format!("({power})")
                } else {
                    power
                })
            }
            ("pi", []) => plain("pi".to_owned()),
            ("int", [value]) if self.is_sheet => plain(format!("floor({value})")),
            ("log", [value]) if self.is_sheet => plain(format!("log10({value})")),
            ("atan2", [x, y]) if self.is_sheet && is_in_capitals => plain(format!("atan2({y}, {x})")),
            _ => {
                let known = (self.habits.translation)(&name).filter(|known| (self.habits.is_function)(known));
                known.filter(|_| self.is_sheet).map(|known| (self.tokens[at].span, known.to_owned()))
            }
        }
    }

    /// `sin^2(x)`, `sin²(x)` and `sin^-1(x)`.
    fn power_of_function(&self, at: usize) -> Option<Correction> {
        let name = Some(self.word(at)).filter(|name| self.is(at, Rule::name) && (self.habits.is_function)(name))?;
        let end = match self.tokens.get(at + 1)?.rule {
            Rule::superscript => at + 1,
            Rule::power => self.value_from(at + 2 + usize::from(self.is(at + 2, Rule::minus)))?,
            _ => return None,
        };
        let (power, last) = (super::plain::ascii(self.span(at + 1, end).of(self.text)), self.value_from(end + 1)?);
        let value = self.span(end + 1, last).of(self.text);
        let text = match power.replace(['(', ')', ' '], "").as_str() {
            "^-1" => called(&format!("a{name}"), value),
            _ => called(name, value) + &power,
        };
        Some((self.span(at, last), text))
    }

    /// `Level x 25`.
    fn times(&self, at: usize) -> Option<Correction> {
        let is_between = at > 0 && self.tokens[at - 1].ends_value() && self.tokens.get(at + 1)?.starts_value();
        let is_apart = || self.span(at - 1, at + 1).of(self.text).contains(&format!(" {} ", self.word(at)));
        (matches!(self.word(at), "x" | "X") && is_between && is_apart()).then(|| (self.tokens[at].span, "*".to_owned()))
    }

    /// `2a`, `(a)(b)` and `sin x`. After a `/`, or in a function's argument, people mean different things by it.
    fn juxtaposition(&self, at: usize) -> Option<Correction> {
        let (left, right) = (self.tokens.get(at)?, self.tokens.get(at + 1)?);
        if !self.habits.is_bare || !left.ends_value() || !right.starts_value() || self.word(at.wrapping_sub(1)) == "/" {
            return None;
        }
        if left.rule == Rule::name && (self.habits.is_function)(left.text) {
            let last = self
                .value_from(at + 1)
                .filter(|&last| right.rule != Rule::open && !self.tokens[last + 1].starts_value())?;
            return Some((self.span(at, last), called(left.text, self.span(at + 1, last).of(self.text))));
        }
        let is_call = left.rule == Rule::name
            && right.rule == Rule::open
            && left.span.end == right.span.start
            && left.text.len() > 1;
        (!is_call).then(|| (Span { start: left.span.end, end: right.span.start }, " * ".to_owned()))
    }
}

/// A test that leaves its call's brackets would no longer be known for one.
fn tests_with_two_signs((span, text): Correction) -> Correction {
    let Ok(tokens) = token::split(&text) else { return (span, text) };
    let signs = Vec::from_iter(tokens.iter().filter(|token| token.rule == Rule::equals).map(|token| token.span.start));
    (span, signs.iter().rev().fold(text, |text, &at| format!("{}={}", &text[..at], &text[at..])))
}

pub(super) fn bracketed(text: &str) -> String {
    let is_word = text.chars().all(|character| character.is_alphanumeric() || "_.".contains(character));
    let is_product = text.starts_with(|first: char| first.is_ascii_digit()) && text.parse::<f64>().is_err();
    if is_word && !is_product { text.to_owned() } else { format!("({text})") }
}

fn called(function: &str, value: &str) -> String {
    if value.starts_with('(') { format!("{function}{value}") } else { format!("{function}({value})") }
}

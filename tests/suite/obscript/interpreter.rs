//! Runs emitted ObScript from its text, by the games' rules. It shares nothing with the reader or the machine, and takes
//! only what we mean to write.

use std::collections::HashMap;
use std::iter::Peekable;
use std::vec::IntoIter;

use mathscribe::base::float::Width;

type Tokens<'t> = Peekable<IntoIter<&'t str>>;

pub struct Interpreter<'t> {
    lines: Vec<Vec<&'t str>>,
    /// The line after each result script's heading.
    stages: Vec<(&'t str, usize)>,
    integers: Vec<&'t str>,
    width: Width,
    pub variables: HashMap<&'t str, f64>,
    pub returned: Vec<f64>,
    pub messages: Vec<&'t str>,
}

/// A value, and whether it is an integer, as only a literal can be.
type Number = (f64, bool);

fn tokens(line: &str) -> Vec<&str> {
    if line.contains("the result script of") {
        return vec!["heading", line.rsplit(' ').next().unwrap().trim_end_matches('.')];
    }
    let code = line.split(';').next().unwrap();
    if let [command, message, _] = code.split('"').collect::<Vec<_>>()[..] {
        return vec![command.trim(), message];
    }
    let mut tokens = Vec::new();
    for mut word in code.split([' ', '\t', ',']).filter(|word| !word.is_empty()) {
        while word.len() > 1 && word.starts_with(['(', '-']) {
            tokens.push(&word[..1]);
            word = &word[1..];
        }
        let inner = word.trim_end_matches(')');
        tokens.push(inner);
        tokens.extend(std::iter::repeat_n(")", word.len() - inner.len()));
    }
    tokens
}

fn unqualified(name: &str) -> &str {
    name.rsplit('.').next().unwrap()
}

impl<'t> Interpreter<'t> {
    pub fn new(text: &'t str, width: Width) -> Self {
        assert!(text.is_ascii() && text.split("\r\n").all(|line| line.len() <= 511 && !line.contains('\n')));
        let lines: Vec<_> = text.lines().map(tokens).filter(|line| !line.is_empty()).collect();
        let headings = lines.iter().enumerate().filter(|(_, line)| line[0] == "heading");
        let stages = headings.map(|(index, line)| (line[1], index + 1)).collect();
        let integers = lines.iter().filter(|line| matches!(line[0], "short" | "long")).map(|line| line[1]).collect();
        Self { lines, stages, integers, width, variables: HashMap::new(), returned: Vec::new(), messages: Vec::new() }
    }

    /// As the game starts a quest's script.
    pub fn zero_variables(&mut self) {
        let declared = self.lines.iter().filter(|line| matches!(line[0], "short" | "long" | "float"));
        self.variables.extend(declared.map(|line| (line[1], 0.0)));
    }

    pub fn set(&mut self, name: &'t str, value: f64) {
        let name = unqualified(name);
        self.variables.insert(name, if self.integers.contains(&name) { value.trunc() } else { value });
    }

    pub fn get(&self, name: &str) -> f64 {
        *self.variables.get(unqualified(name)).unwrap_or_else(|| panic!("`{name}` is read before it is set"))
    }

    pub fn run(&mut self) {
        self.run_from(self.stages.first().map_or(0, |stage| stage.1));
    }

    fn run_from(&mut self, mut at: usize) {
        let mut loops = Vec::new();
        while let Some(line) = self.lines.get(at).cloned() {
            match line[0] {
                "heading" | "return" => return,
                "set" => self.set(line[1], self.value(&line[3..])),
                "if" => {
                    while self.lines[at].len() > 1 && self.value(&self.lines[at][1..]) == 0.0 {
                        at = self.next_at_level(at, &["elseif", "else", "endif"]);
                    }
                }
                "elseif" | "else" => at = self.next_at_level(at, &["endif"]),
                "while" if self.value(&line[1..]) == 0.0 => at = self.next_at_level(at, &["loop"]),
                "while" => loops.push(at),
                "loop" => at = loops.pop().unwrap() - 1,
                "SetStage" => self.run_from(self.stages.iter().find(|stage| stage.0 == line[2]).unwrap().1),
                "let" => self.returned = line[4..].iter().map(|name| self.get(name)).collect(),
                "SetFunctionValue" if self.variables.contains_key(line[1]) => self.returned = vec![self.get(line[1])],
                "MessageBox" | "printc" => self.messages.push(line[1]),
                "scn" | "float" | "long" | "short" | "array_var" | "begin" | "end" | "endif" | "SetFunctionValue" => {}
                other => panic!("unexpected `{other}`"),
            }
            at += 1;
        }
    }

    fn next_at_level(&self, start: usize, words: &[&str]) -> usize {
        let mut depth = 0;
        let is_wanted = |&at: &usize| {
            let word = self.lines[at][0];
            let is_wanted = depth == 0 && words.contains(&word);
            depth += i32::from(matches!(word, "if" | "while")) - i32::from(matches!(word, "endif" | "loop"));
            is_wanted
        };
        (start + 1..).find(is_wanted).unwrap()
    }

    fn step(&self, value: f64) -> f64 {
        if self.width == Width::Single { f64::from(value as f32) } else { value }
    }

    fn value(&self, tokens: &[&'t str]) -> f64 {
        let mut tokens = Vec::from(tokens).into_iter().peekable();
        let value = self.infix(&mut tokens, 0).0;
        assert_eq!(tokens.next(), None);
        value
    }

    fn infix(&self, tokens: &mut Tokens, level: usize) -> Number {
        const LEVELS: [&[&str]; 3] = [&["<", "<=", ">", ">=", "==", "!="], &["+", "-"], &["*", "/", "%"]];
        let Some(operators) = LEVELS.get(level) else { return self.operand(tokens) };
        let (mut a, mut is_integer) = self.infix(tokens, level + 1);
        while let Some(operator) = tokens.next_if(|token| operators.contains(token)) {
            let (b, is_integer_too) = self.infix(tokens, level + 1);
            is_integer &= is_integer_too;
            assert!(!matches!(operator, "/" | "%") || b != 0.0 && !is_integer, "{a} {operator} {b}");
            a = match operator {
                "+" => self.step(a + b),
                "-" => self.step(a - b),
                "*" => self.step(a * b),
                "/" => self.step(a / b),
                "%" => f64::from(a as i32 % b as i32),
                _ => f64::from(
                    operator.contains('<') && a < b
                        || operator.contains('>') && a > b
                        || operator.contains('=') && (a == b) != (operator == "!="),
                ),
            };
        }
        (a, is_integer)
    }

    fn operand(&self, tokens: &mut Tokens) -> Number {
        let token = tokens.next().unwrap();
        let mut argument = || f64::from(self.operand(tokens).0 as f32);
        let (radians, degrees) = (f64::from(1_f32.to_radians()), f64::from(1_f32.to_degrees()));
        let result = match token {
            "Sqrt" => argument().sqrt(),
            "Abs" => argument().abs(),
            "Exp" => argument().exp(),
            "Log" => argument().ln(),
            "Pow" => argument().powf(argument()),
            "Floor" => argument().floor(),
            "Ceil" => argument().ceil(),
            "rSin" => argument().sin(),
            "rCos" => argument().cos(),
            "rTan" => argument().tan(),
            "rASin" => argument().asin(),
            "rACos" => argument().acos(),
            "rATan" => argument().atan(),
            "rATan2" | "ATan2" => argument().atan2(argument()),
            "dSin" => self.step(argument() * radians).sin(),
            "dCos" => self.step(argument() * radians).cos(),
            "dTan" => self.step(argument() * radians).tan(),
            "dASin" => self.step(argument().asin()) * degrees,
            "dACos" => self.step(argument().acos()) * degrees,
            "dATan" => self.step(argument().atan()) * degrees,
            "-" => return [self.operand(tokens)].map(|(value, is_integer)| (-value, is_integer))[0],
            "(" => return (self.infix(tokens, 0), assert_eq!(tokens.next(), Some(")"))).0,
            _ if token.starts_with(char::is_numeric) => return (token.parse().unwrap(), token.parse::<i32>().is_ok()),
            name => return (self.get(name), false),
        };
        (self.step(result), false)
    }
}

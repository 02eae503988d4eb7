//! Reads one expression of the formula language into scalar steps.

use std::f64::consts::{PI, TAU};

use super::case::{Input, Kind};
use super::exact::{Exact, Step};

/// The steps that hold a number, or each component of a vector.
type Parts = Vec<usize>;

/// Loosest first.
const OPERATORS: [&[&str]; 5] = [&["or"], &["and"], &["<", "<=", ">", ">=", "==", "!="], &["+", "-"], &["*", "/", "%"]];

struct Parser<'t> {
    rest: &'t str,
    inputs: &'t [Input],
    exact: Exact,
}

pub fn parse(text: &str, inputs: &[Input]) -> Exact {
    let mut parser = Parser { rest: text, inputs, exact: Exact::default() };
    let parts = parser.binary(0);
    assert!(parser.rest.is_empty() && parts.len() == 1, "`{text}` is not one number");
    parser.exact.result = parts[0];
    parser.exact
}

impl<'t> Parser<'t> {
    fn peek(&self) -> &'t str {
        let end = |belongs: fn(char) -> bool| self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len());
        let length = match self.rest.chars().next() {
            None => 0,
            Some('0'..='9') => end(|c| c.is_ascii_digit() || c == '.'),
            Some('a'..='z') => end(|c| c.is_ascii_alphanumeric()),
            Some('<' | '>' | '=' | '!') => end(|c| "<>=!".contains(c)),
            Some(_) => 1,
        };
        &self.rest[..length]
    }

    fn take(&mut self) -> &'t str {
        let token = self.peek();
        self.rest = self.rest[token.len()..].trim_start();
        token
    }

    fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && self.take() == token
    }

    fn until(&mut self, token: &str) -> Parts {
        let parts = self.binary(0);
        assert!(self.eat(token), "expected `{token}` before `{}`", self.rest);
        parts
    }

    fn binary(&mut self, level: usize) -> Parts {
        let Some(operators) = OPERATORS.get(level) else { return self.unary() };
        let mut left = self.binary(level + 1);
        while operators.contains(&self.peek()) {
            let (operator, right) = (self.take(), self.binary(level + 1));
            left = self.each(operator, &[&left, &right]);
        }
        left
    }

    fn unary(&mut self) -> Parts {
        if self.eat("-") {
            let operand = self.unary();
            return self.each("neg", &[&operand]);
        }
        let mut base = self.atom();
        if self.eat(".") {
            base = vec![base["xyz".find(self.take()).unwrap()]];
        }
        if self.eat("^") {
            let exponent = self.unary();
            return self.each("pow", &[&base, &exponent]);
        }
        base
    }

    fn atom(&mut self) -> Parts {
        match self.take() {
            "(" => self.until(")"),
            "if" => {
                let (condition, then, otherwise) = (self.until("then"), self.until("else"), self.binary(0));
                self.each("if", &[&condition, &then, &otherwise])
            }
            "pi" => self.number(PI),
            "tau" => self.number(TAU),
            digits if digits.starts_with(|c: char| c.is_ascii_digit()) => {
                vec![self.exact.push(Step::Constant(digits.parse().unwrap()), !digits.contains('.'))]
            }
            name if self.eat("(") => {
                let mut arguments = vec![self.binary(0)];
                while self.eat(",") {
                    arguments.push(self.binary(0));
                }
                assert!(self.eat(")"), "expected `)` before `{}`", self.rest);
                self.call(name, &Vec::from_iter(arguments.iter().map(Vec::as_slice)))
            }
            name => {
                let index = self.inputs.iter().position(|input| input.name == name).expect(name);
                let (input, first) =
                    (&self.inputs[index], self.inputs[..index].iter().map(Input::width).sum::<usize>());
                let axes = first..first + input.width();
                axes.map(|axis| self.exact.push(Step::Input(axis), input.kind == Kind::Int)).collect()
            }
        }
    }

    fn number(&mut self, value: f64) -> Parts {
        vec![self.exact.push(Step::Constant(value), false)]
    }

    /// Applies a scalar operation to each component.
    fn each(&mut self, name: &str, arguments: &[&[usize]]) -> Parts {
        let width = arguments.iter().map(|parts| parts.len()).max().unwrap();
        let component = |k: usize| Vec::from_iter(arguments.iter().map(|parts| parts[k % parts.len()]));
        (0..width).map(|k| self.exact.apply(name, &component(k))).collect()
    }

    /// Writes out the functions that are shorthand.
    fn call(&mut self, name: &str, arguments: &[&[usize]]) -> Parts {
        match (name, arguments) {
            ("vec" | "rot", _) => arguments.concat(),
            ("dot", &[a, b]) => {
                let products = self.each("*", &[a, b]);
                Vec::from_iter(products.into_iter().reduce(|sum, term| self.exact.apply("+", &[sum, term])))
            }
            ("length", &[v]) => {
                let square = self.call("dot", &[v, v]);
                self.each("sqrt", &[&square])
            }
            ("distance", &[a, b]) => {
                let difference = self.each("-", &[a, b]);
                self.call("length", &[&difference])
            }
            ("normalize", &[v]) => {
                let (length, least, zero) = (self.call("length", &[v]), self.number(1e-4), self.number(0.0));
                let (is_short, unit) = (self.each("<", &[&length, &least]), self.each("/", &[v, &length]));
                self.each("if", &[&is_short, &zero, &unit])
            }
            ("cross", &[a, b]) => {
                let left = self.each("*", &[&[a[1], a[2], a[0]], &[b[2], b[0], b[1]]]);
                let right = self.each("*", &[&[a[2], a[0], a[1]], &[b[1], b[2], b[0]]]);
                self.each("-", &[&left, &right])
            }
            ("direction", &[r]) => {
                let unit = self.number(TAU / 65536.0);
                let angles = self.each("*", &[r, &unit]);
                let (sines, cosines) = (self.each("sin", &[&angles]), self.each("cos", &[&angles]));
                [self.each("*", &[&cosines[..1], &[cosines[1], sines[1]]]), vec![sines[0]]].concat()
            }
            ("lerp", &[a, b, t]) => {
                let span = self.each("-", &[b, a]);
                let step = self.each("*", &[&span, t]);
                self.each("+", &[a, &step])
            }
            ("wrap", &[x, low, high]) => {
                let (offset, period) = (self.each("-", &[x, low]), self.each("-", &[high, low]));
                let remainder = self.each("mod", &[&offset, &period]);
                self.each("+", &[low, &remainder])
            }
            ("frac", &[x]) => {
                let one = self.number(1.0);
                self.each("mod", &[x, &one])
            }
            _ => self.each(name, arguments),
        }
    }
}

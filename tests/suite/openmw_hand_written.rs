//! Our MWScript reader and machine against the real engine, on scripts with the habits and mistakes of hand-written ones.

use crate::openmw::{self, Case};

/// What the engine gets wrong, or does not as it seems to. Each reads `a` and `b`.
const QUIRKS: &[&str] = &[
    "set f to 1e-3\nset g to a * 1e-3",
    "set f to 6227020800\nset l to -2147483648\nset g to a / 6227020800",
    "set f to 7 / 2\nset g to 1 / 2 * a\nset l to 2147483647 + 1",
    "set s to 40000\nset l to 3000000000.0\nset f to s",
    "set f to GetSquareRoot ( 9 ) * 4\nset g to GetSquareRoot 9 / 4 * 2 + a",
    "set f to 300000000000000000000000000000000000000.0 * 10\nset g to f - f",
    "set f to a-1\nset g to a-b",
    "if ( a = 1 )\nset f to 1\nendif",
    "if ( a > 2 )\nset f to 1\nelse if ( a > 0 )\nset f to 2\nelse if ( a > -1 )\nset f to 3\nelse\nset f to 4\nendif",
    "if ( a > 2 )\nset f to 1\nelse if ( a > 0 )\nset f to 2\nendif\nendif\nset g to 1",
    "if ( a > 2 )\nset f to 1\nendif\nelseif ( a > 0 )\nset f to f + 2\nelse\nset f to 4\nendif",
    "SET F TO A+B",
    "set late to 3\nset f to late + 5\nfloat late\nset late to 4\nset g to late",
    "if ( a > 0 )\nfloat inner\nendif\nset inner to b\nset f to inner",
];

struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % count
    }

    /// One of the choices, which are separated by `|`.
    fn pick(&mut self, choices: &'static str) -> &'static str {
        choices.split('|').nth(self.below(choices.split('|').count())).unwrap()
    }

    /// It never divides by zero, since each fault at run time restarts the engine.
    fn expression(&mut self, depth: usize) -> String {
        if depth == 0 {
            return self.pick("a|B|f|G|l|s|a|b|2|7|360|40000|0.1|3.14159265|-0.16605|.5|-3").to_owned();
        }
        let left = self.expression(depth - 1);
        match self.below(8) {
            0 => format!("{left}{}{}", self.pick("/| / "), self.pick("3|180|57.2957792|( 1.5 + a*a )")),
            1 => format!("({left})"),
            2 => format!("{left} * ( GetSquareRoot ( b * b ){} )", self.pick("| * 4| / 3| + 1")),
            3 => format!("( {left} ) * -( {} )", self.expression(depth - 1)),
            _ => format!("{left}{}{}", self.pick(" + |+| - | * |*|  *\t"), self.expression(depth - 1)),
        }
    }

    fn test(&mut self) -> String {
        format!("( {} {} {} )", self.expression(1), self.pick("<|<=|>|>=|==|!="), self.expression(0))
    }

    fn block(&mut self, depth: usize) -> String {
        (0..=self.below(3)).map(|_| self.statement(depth)).collect()
    }

    fn statement(&mut self, depth: usize) -> String {
        match self.below(if depth == 0 { 3 } else { 6 }) {
            3 | 4 => {
                let first = format!("{} {}\n{}", self.pick("if|If|IF"), self.test(), self.block(depth - 1));
                let second =
                    format!("{} {}\n{}", self.pick("elseif|ElseIf|else if"), self.test(), self.block(depth - 1));
                format!("{first}{second}else\n{}{}endif\n", self.block(depth - 1), self.pick("|||return\n"))
            }
            5 => format!("set n to 0\nwhile ( n < 3 )\n{}set n to n+1\nEndWhile\n", self.block(0)),
            _ => {
                let (set, variable) = (self.pick("set|Set|\tSET"), self.pick("f|g|F|g|l|S"));
                format!("{set} {variable} to {}{}\n", self.expression(3), self.pick("||; a note| ; (so"))
            }
        }
    }
}

fn case(body: &str) -> Case {
    let head = "float a\nfloat b\nfloat f\nfloat g\nlong l\nshort s\nshort n\nset f to 0\nset g to 0\nset l to 0\nset s to 0\n";
    let names = |list: &str| list.split(' ').map(String::from).collect();
    let rows = vec![vec![1.0, -2.5], vec![-0.75, 359.25], vec![70_000.5, 0.125]];
    let text = format!("{head}{body}\n").replace('\n', "\r\n");
    Case { text, inputs: names("a b"), outputs: names("f g l s"), rows, ..Case::default() }
}

#[test]
#[ignore = "needs OpenMW"]
fn hand_written_scripts_equal_openmw_bit_for_bit() {
    let mut dice = Dice(1);
    let random = (0..300).map(|_| case(&dice.block(2)));
    openmw::assert_machine_agrees_despite_warnings(&Vec::from_iter(QUIRKS.iter().map(|body| case(body)).chain(random)));
}

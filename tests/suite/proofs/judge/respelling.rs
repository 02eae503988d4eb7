//! Draws a formula in a factored form, and spells it in other ways.

use super::case::Case;
use super::random::Random;

const NAMES: [&str; 5] = ["a", "b", "c", "d", "k"];
const CONSTANTS: [&str; 6] = ["2", "3", "0.5", "1.5", "10", "0.25"];
/// More than anyone writes out.
const MOST_TERMS: usize = 8;

#[derive(Clone)]
enum Tree {
    Leaf(&'static str),
    /// With whether the second is subtracted.
    Sum(Box<[Tree; 2]>, bool),
    Product(Box<[Tree; 2]>),
    Square(Box<Tree>),
    /// Over an input.
    Quotient(Box<Tree>, &'static str),
    /// Of the sum of two inputs, or for `ln` of their product.
    Call(&'static str, [&'static str; 2]),
}

/// Whether it is subtracted, and its factors, each with its `*` or `/`.
type Term = (bool, Vec<String>);

/// Factored, the same in another order, and expanded.
pub fn spellings(seed: u64, target: &'static str) -> [Case; 3] {
    let random = &mut Random::new(seed);
    let (tree, mut terms) = loop {
        let tree = Tree::draw(random, 3);
        let terms = tree.expanded();
        if (3..=MOST_TERMS).contains(&terms.len()) && is_varied(&tree.spelt(random, false)) {
            break (tree, terms);
        }
    };
    shuffle(&mut terms, random);
    let term = |(is_subtracted, mut factors): Term| {
        shuffle(&mut factors, random);
        factors.sort_by_key(|factor| factor.starts_with('/'));
        format!(" {} {}", if is_subtracted { '-' } else { '+' }, factors.join(" ").trim_start_matches("* "))
    };
    let expanded = String::from_iter(terms.into_iter().map(term)).trim_start_matches(" + ").trim().to_owned();
    [tree.spelt(random, false), tree.spelt(random, true), expanded].map(|text| case(&text, target))
}

fn case(formula: &str, target: &'static str) -> Case {
    let used = NAMES.iter().filter(|&&name| formula.split(|c: char| !c.is_alphanumeric()).any(|word| word == name));
    // In brackets, so that a first minus is not taken for an option.
    Case::new(&format!("({formula})"), &String::from_iter(used.map(|name| format!("{name}=0.5..2 "))), target)
        .within("0.1% or 0.01")
}

fn is_varied(formula: &str) -> bool {
    let case = case(formula, "");
    let values = case.values(40);
    case.inputs.len() > 1 && values[values.len() - 1] - values[0] > 0.1
}

fn shuffle<T>(items: &mut [T], random: &mut Random) {
    (1..items.len()).for_each(|last| items.swap(last, random.below(last + 1)));
}

impl Tree {
    fn draw(random: &mut Random, depth: usize) -> Self {
        let pair = |random: &mut Random| Box::new([(); 2].map(|()| Self::draw(random, depth - 1)));
        match if depth == 0 { random.below(5) } else { random.below(20) } {
            0 => Self::Leaf(random.pick(&CONSTANTS)),
            1..5 => Self::Leaf(random.pick(&NAMES)),
            5..11 => Self::Sum(pair(random), random.chance(0.3)),
            11..17 => Self::Product(pair(random)),
            17 => Self::Square(Box::new(Self::draw(random, depth - 1))),
            18 => Self::Quotient(Box::new(Self::draw(random, depth - 1)), random.pick(&NAMES)),
            _ => Self::Call(
                random.pick(&["exp", "ln", "sin", "cos"]),
                [random.pick(&NAMES[..2]), random.pick(&NAMES[2..])],
            ),
        }
    }

    fn spelt(&self, random: &mut Random, reorders: bool) -> String {
        let swaps = reorders && random.chance(0.5);
        let joined = |left: &str, sign: &str, right: &str| {
            if swaps { format!("({right} {sign} {left})") } else { format!("({left} {sign} {right})") }
        };
        let mut spelt = |part: &Self| part.spelt(random, reorders);
        match self {
            Self::Leaf(text) => (*text).to_owned(),
            Self::Sum(parts, true) if swaps => format!("(-{} + {})", spelt(&parts[1]), spelt(&parts[0])),
            Self::Sum(parts, is_subtracted) => {
                joined(&spelt(&parts[0]), if *is_subtracted { "-" } else { "+" }, &spelt(&parts[1]))
            }
            Self::Product(parts) => joined(&spelt(&parts[0]), "*", &spelt(&parts[1])),
            Self::Square(base) if swaps => joined(&spelt(base), "*", &spelt(base)),
            Self::Square(base) => format!("({}^2)", spelt(base)),
            Self::Quotient(top, name) if swaps => format!("(1 / {name} * {})", spelt(top)),
            Self::Quotient(top, name) => format!("({} / {name})", spelt(top)),
            Self::Call(name, [x, y]) => format!("{name}{}", joined(x, if *name == "ln" { "*" } else { "+" }, y)),
        }
    }

    fn expanded(&self) -> Vec<Term> {
        let product = |left: Vec<Term>, right: Vec<Term>| {
            let times = |a: &Term| Vec::from_iter(right.iter().map(|b| (a.0 != b.0, [&a.1[..], &b.1[..]].concat())));
            left.iter().flat_map(times).collect()
        };
        match self {
            Self::Leaf(text) => vec![(false, vec![format!("* {text}")])],
            Self::Sum(parts, is_subtracted) => {
                let right = parts[1].expanded().into_iter().map(|(sign, factors)| (sign != *is_subtracted, factors));
                parts[0].expanded().into_iter().chain(right).collect()
            }
            Self::Product(parts) => product(parts[0].expanded(), parts[1].expanded()),
            Self::Square(base) => product(base.expanded(), base.expanded()),
            Self::Quotient(top, name) => product(top.expanded(), vec![(false, vec![format!("/ {name}")])]),
            Self::Call(name, [x, y]) => {
                let both = |first: &str, second: &str| vec![format!("* {first}({x})"), format!("* {second}({y})")];
                match *name {
                    "exp" => vec![(false, both("exp", "exp"))],
                    "sin" => vec![(false, both("sin", "cos")), (false, both("cos", "sin"))],
                    "cos" => vec![(false, both("cos", "cos")), (true, both("sin", "sin"))],
                    _ => both("ln", "ln").into_iter().map(|factor| (false, vec![factor])).collect(),
                }
            }
        }
    }
}

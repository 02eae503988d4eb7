//! What `--debug` and `--self-test` add to a function, as its templates are shown it.

use serde::Serialize;

use super::view::{Declaration, FunctionView};
use super::{literal, syntax};
use crate::games::Target;
use crate::program::{Program, Type, VarId};

/// One input of a self-test. A vector or a rotator is three numbers.
#[derive(Clone, Debug)]
pub struct TestCase {
    pub inputs: Vec<f64>,
    pub checks: Vec<TestCheck>,
}

#[derive(Clone, Debug)]
pub struct TestCheck {
    pub exact: f64,
    pub allowed: f64,
    /// An angle of a rotator, which may come back a whole turn away.
    pub wraps: bool,
}

/// The variables that a debug message needs.
#[derive(Default, Serialize)]
pub struct DebugView {
    /// Holds the inputs as text, since a function may change its parameters.
    pub text: String,
    /// Holds the value that is about to be returned.
    pub result: String,
}

#[derive(Serialize)]
pub struct SelfTest {
    /// Of the script or function that runs it.
    pub name: String,
    pub cases: Vec<CaseView>,
    pub variables: TestVariables,
}

#[derive(Serialize)]
pub struct TestVariables {
    pub count: String,
    pub failures: String,
    pub worst: String,
    pub error: String,
    /// For MWScript, one of each for every output.
    pub exact: Vec<String>,
    pub allowed: Vec<String>,
}

#[derive(Serialize)]
pub struct CaseView {
    /// A literal for each parameter.
    inputs: Vec<String>,
    checks: Vec<CheckView>,
}

#[derive(Serialize)]
struct CheckView {
    /// Which of the function's outputs it concerns, and which field of that, as in `.X`.
    output: usize,
    field: String,
    exact: String,
    /// `- 0.5` or `+ 0.5`.
    less_exact: String,
    allowed: String,
    wraps: bool,
}

fn number(value: f64, ty: Type, program: &Program) -> String {
    match ty {
        // The game would take shorter digits for another number.
        Type::Float if program.is_wide => literal::plain(f64::from(value as f32) + 0.0),
        Type::Float | Type::Vector => literal::float(value as f32 + 0.0),
        _ => format!("{}", value + 0.0),
    }
}

/// `has_bools` is false where a truth value is 0 or 1.
pub fn cases(program: &Program, cases: &[TestCase], has_bools: bool) -> Vec<CaseView> {
    let type_of = |id: &VarId| program.variables[id.0].ty;
    let number = |value: f64, ty: Type| number(value, ty, program);
    let case = |case: &TestCase| {
        let mut values = case.inputs.iter().copied();
        let input = |ty: Type| {
            let parts: Vec<f64> = values.by_ref().take(ty.fields().len().max(1)).collect();
            let numbers = Vec::from_iter(parts.iter().map(|&part| number(part, ty))).join(", ");
            match ty {
                Type::Vector => format!("vect({numbers})"),
                Type::Rotator => format!("rot({numbers})"),
                Type::Bool if has_bools => (parts[0] != 0.0).to_string(),
                _ => numbers,
            }
        };
        let places = program.outputs.iter().map(type_of).enumerate().flat_map(|(output, ty)| {
            let fields = ty.fields().iter().map(|field| format!(".{field}"));
            fields.chain(ty.fields().is_empty().then(String::new)).map(move |field| (output, field, ty))
        });
        let check = |((output, field, ty), check): ((usize, String, Type), &TestCheck)| CheckView {
            output,
            field,
            exact: number(check.exact, ty),
            less_exact: format!("{} {}", if check.exact < 0.0 { '+' } else { '-' }, number(check.exact.abs(), ty)),
            allowed: number(
                if ty.scalar() == Type::Float { check.allowed } else { check.allowed.floor() },
                Type::Float,
            ),
            wraps: check.wraps,
        };
        CaseView {
            inputs: program.inputs.iter().map(type_of).map(input).collect(),
            checks: places.zip(&case.checks).map(check).collect(),
        }
    };
    cases.iter().map(case).collect()
}

impl TestVariables {
    /// For a test that is a function of its own, with `name` making each word into a local's name.
    pub fn named(mut name: impl FnMut(&str, Type) -> String) -> Self {
        let [count, failures] = ["count", "failures"].map(|word| name(word, Type::Int));
        let [worst, error] = ["worst", "error"].map(|word| name(word, Type::Float));
        Self { count, failures, worst, error, exact: Vec::new(), allowed: Vec::new() }
    }
}

/// For a test that stands in the function's own script, which has `room` for so many cases. `claim` makes a word into a
/// free name.
pub fn add_self_test(
    view: &mut FunctionView,
    name: &str,
    program: &Program,
    (tests, room): (&[TestCase], usize),
    target: &Target,
    mut claim: impl FnMut(&str) -> String,
) {
    let mut declare = |word: &str, ty: Type| {
        let name = claim(word);
        view.locals.push(Declaration { name: name.clone(), ty: syntax::type_name(ty, target) });
        name
    };
    let mut variables = TestVariables::named(&mut declare);
    for (index, output) in program.outputs.iter().enumerate() {
        variables.exact.push(declare(&format!("exact{}", index + 1), program.variables[output.0].ty));
        variables.allowed.push(declare(&format!("allowed{}", index + 1), Type::Float));
    }
    let cases = cases(program, &tests[..room.clamp(1, tests.len())], false);
    view.self_test = Some(SelfTest { name: name.to_owned(), cases, variables });
}

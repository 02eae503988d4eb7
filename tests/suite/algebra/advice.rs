//! No tolerance means nothing, and advice works when it is followed.

use mathscribe::Source;
use mathscribe::base::diagnostic::Diagnostic;
use mathscribe::formula::elaborate::SourceKind;
use mathscribe::games::Target;
use mathscribe::options::Options;

/// The tolerance that the first output is held to, with the notes. Or the error.
fn compile(source: &Source, target: &str) -> Result<(String, Vec<Diagnostic>), Diagnostic> {
    let compiled = mathscribe::compile(source, None, &Options::new(Target::named(target).unwrap()))?;
    compiled.require_tolerances()?;
    Ok((compiled.functions[0].outputs[0].tolerance.clone().unwrap(), compiled.notes))
}

/// The inputs, the `within`, the `where` and the expression.
#[derive(Clone)]
struct Function(Vec<String>, String, String, String);

impl Function {
    fn new(inputs: &str, within: &str, expression: &str) -> Self {
        Self(inputs.split(", ").map(str::to_owned).collect(), within.to_owned(), String::new(), expression.to_owned())
    }

    fn source(&self) -> Source {
        Source::file(format!("fn F({}) {} {} = {}", self.0.join(", "), self.1, self.2, self.3))
    }

    /// With each piece of advice that says what to write followed on its own.
    fn advised(&self, diagnostic: &Diagnostic) -> Vec<Self> {
        let followed = |help: &String| {
            let (_, changes) = help.rsplit_once("write `").or(help.split_once("ask for `"))?;
            let mut changed = self.clone();
            for change in changes.split('`').step_by(2).filter(|change| !change.is_empty()) {
                let first = change.split(' ').next();
                *match first {
                    Some("within") => &mut changed.1,
                    Some("where") => &mut changed.2,
                    _ => changed.0.iter_mut().find(|input| input.split([' ', ':']).next() == first).unwrap(),
                } = change.to_owned();
            }
            Some(changed)
        };
        diagnostic.help.iter().filter_map(followed).collect()
    }
}

#[test]
fn each_piece_of_advice_compiles_when_followed() {
    // With what the message must say.
    let refused = [
        ("x in -8192..8192, y in -8192..8192", "within 1", "atan2d(y - 1017.3, x - 441.9)", "y = 1017.3"),
        ("hp in 0..1000, mx in 0..1000", "", "round(100 * hp / mx)", "`mx` is near 0"),
        ("x in 0..3", "within 0.01", "tan(x)", "`cos(x)` is near 0"),
        ("x in 0..1", "within 0.1", "1 / (1 - x)", "`x` is near 1"),
        ("x in 0..3, y in 0..1", "within 1%", "y / (x * x - 2)", "`x * x - 2` is near 0"),
        ("x in -3..3, y in 0..1", "within 1%", "sin(x) + y", "near a zero"),
        ("x in 0..30", "within 0.01", "exp(x)", "seven digits"),
        ("x in 0..3", "within 1e-9", "sin(x)", "ask for"),
        ("x in 0..3, y in 0..3", "within 0.1", "1 / (x - 0.7) + 1 / (y - 1.1)", "`y - 1.1` is near 0"),
        ("a: vec in -99..99, b: vec in -99..99", "within 0.01", "10 / length(b - a)^2", "`length(b - a)` is near 0"),
        ("n: int in 1..9, gap in 0..10", "", "floor(n / gap)", "`gap` is near 0"),
    ];
    for (index, (inputs, within, expression, words)) in refused.into_iter().enumerate() {
        let (function, target) = (Function::new(inputs, within, expression), ["papyrus", "mwscript", "udk"][index % 3]);
        let error = compile(&function.source(), target).unwrap_err();
        let advised = function.advised(&error);
        assert!(error.to_string().contains(words) && !advised.is_empty(), "{expression}: {error}");
        for changed in advised {
            assert_eq!(compile(&changed.source(), target).err(), None, "{}", changed.source().text);
        }
    }
}

#[test]
fn one_singular_point_loosens_nothing_elsewhere() {
    let function = Function::new("x in -8192..8192, y in -8192..8192", "", "atan2d(y - 1017.3, x - 441.9)");
    let (tolerance, notes) = compile(&function.source(), "papyrus").unwrap();
    assert_eq!(tolerance, "0.01% or 0.0001 where f32 allows");
    assert!(notes[0].message.contains("y = 1017.3"), "{}", notes[0]);
    assert_eq!(compile(&function.advised(&notes[0])[0].source(), "papyrus").unwrap().0, "0.01% or 0.0001");

    let stated = Function { 1: "within 1".to_owned(), ..function };
    assert!(!compile(&stated.source(), "papyrus").unwrap_err().to_string().contains("`within 3"));
}

#[test]
fn a_bare_expression_is_given_as_a_function_that_has_the_where() {
    let kind = SourceKind::Expression { inputs: vec!["x=0..1".to_owned(), "n:int=1..3".to_owned()], name: None };
    let (_, notes) = compile(&Source { text: "n / (x - 0.3)".to_owned(), kind }, "mwscript").unwrap();
    let function = notes[0].help[0].rsplit('`').nth(1).unwrap();
    assert_eq!(compile(&Source::file(function), "mwscript").unwrap(), ("0.01% or 0.0001".to_owned(), Vec::new()));
}

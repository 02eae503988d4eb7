//! What people paste from wikis and spreadsheets.

use mathscribe::Source;
use mathscribe::diagnostic::Severity;
use mathscribe::games::Target;
use mathscribe::options::Options;

use crate::command_line::Project;
use crate::job::Job;

/// As it is typed, and as it should be.
pub const RETYPED: [(&str, &str); 19] = [
    ("Math.sin(a)", "sind(a)"),
    ("Math.Ceiling(a) * Math.PI", "ceil(a) * pi"),
    (r"\frac{a}{200}", "a / 200"),
    (r"\sqrt{\frac{a+1}{2a}} \cdot a^{2a}", "sqrt((a+1) / (2 * a)) * a^(2 * a)"),
    (r"1 / \frac{1}{a}", "1 / (1 / a)"),
    (r"\left\lfloor \frac{a}{2} \right\rfloor", "floor(a / 2)"),
    ("⌊a / 2⌋", "floor(a / 2)"),
    ("a + 3!", "a + factorial(3)"),
    ("=POWER(a,2)", "a^2"),
    ("=-a^2", "(-a)^2"),
    ("=IF(a=1,5;INT($a);LOG(a))*2", "(if a==1.5 then floor(a) else log10(a))*2"),
    ("=ATAN2(a,2)", "atan2(2, a)"),
    ("IF(a>2,1,0)", "if a>2 then 1 else 0"),
    ("a x 25", "a * 25"),
    ("sin^2(a)", "sin(a)^2"),
    ("tan^-1(a) + |a - 2|", "atan(a) + abs(a - 2)"),
    ("Damage = 2a + √a", "2 * a + sqrt(a)"),
    ("a * 15%", "a * 0.15"),
    ("7% of a", "0.07 * a"),
];

/// A legal formula, its inputs, what the message names, and the formula with the advice taken.
pub const SLIPS: [(&str, &str, &str, &str); 9] = [
    ("a * 15% + 3", "a=0..9", "`0.15`", "a * 0.15 + 3"),
    ("min(a, 1,000)", "a=0..9", "`1000`", "min(a, 1000)"),
    ("min(a * 0,5, 100)", "a=0..9", "`0.5`", "min(a * 0.5, 100)"),
    ("log(2,5 * a)", "a=1..9", "`2.5`", "ln(2.5 * a)"),
    ("1 / (1 + E^a)", "a=0..1", "`e`", "1 / (1 + e^a)"),
    ("sinx", "", "`sin(x)`", "sin(x)"),
    ("sin(a)", "a=0..360", "`sind(a)`", "sind(a)"),
    ("cos(a / 2)", "a=-180..180", "`cosd(a / 2)`", "cosd(a / 2)"),
    ("Power(a, 2)", "a=-5..5", "`a^2`", "a^2"),
];

fn slips(formula: &str, inputs: &str) -> Vec<mathscribe::diagnostic::Diagnostic> {
    let kind = mathscribe::SourceKind::Expression {
        inputs: inputs.split_whitespace().map(String::from).collect(),
        name: None,
    };
    let source = Source { text: formula.to_owned(), kind };
    mathscribe::driver::typing::slips(&source, &mathscribe::formula::elaborate::formulas(&source, None).unwrap())
}

#[test]
fn a_foreign_formula_is_shown_as_it_should_be_typed_and_that_compiles() {
    for (typed, meant) in RETYPED {
        assert_eq!(Job::new(typed, "a=1..3", "papyrus").compile().unwrap_err().help, [format!("write `{meant}`")]);
        Job::new(meant, "a=1..3", "papyrus").emit();
    }
    assert_eq!(Job::new("Math.sin(a)", "a=1..3", "udk").compile().unwrap_err().help, ["write `sin(a)`"]);
    let in_file = Options::new(Target::named("udk").unwrap())
        .formulas(&Source::file("# A hit.\nDamage = a * pi + min(a, b)"), None);
    assert_eq!(in_file.unwrap_err().help, ["write `fn Damage(a, b) = a * pi + min(a, b)`"]);
    for (target, call) in
        [("mwscript", "Random"), ("papyrus", "RandomFloat"), ("ut99", "FRand"), ("oblivion", "GetRandomPercent")]
    {
        let help = Job::new("a * rand(0, 1)", "a=1..3", target).compile().unwrap_err().help.concat();
        assert!(help.contains("an input") && help.contains(call), "{help}");
    }
}

#[test]
fn a_legal_slip_is_named_and_its_advice_has_none() {
    for (typed, inputs, advice, meant) in SLIPS {
        let found = slips(typed, inputs);
        assert!(
            found.len() == 1 && found[0].help[0].contains(advice) && found[0].severity != Severity::Error,
            "{typed}: {found:?}"
        );
        assert_eq!(slips(meant, inputs), [], "{meant}");
    }
    let outcome = Project::new().run("emit -e min(a,1,000) --in a=0..9 -t papyrus");
    assert!(outcome.stderr.contains("warning: this comma") && outcome.status == 0, "{}", outcome.stderr);
}

#[test]
fn tight_but_sound_formulas_get_no_warning() {
    let formulas = [
        "max(0,1-a)",
        "clamp(a,0,1)",
        "log(a+1,2)",
        "round(a/3,2)",
        "a%2 + 7%3 + 15 % a",
        "cost + tank * a",
        "sin(a * pi / 180)",
        "a within 1% or 0.1",
    ];
    formulas.iter().for_each(|formula| assert_eq!(slips(formula, "a=0..360"), [], "{formula}"));
}

//! What Papyrus executes, counted by hand from the code that its compilers generate.

use super::emitted;
use crate::proofs::judge::case::Case;
use crate::proofs::judge::command;

#[test]
fn jumps_and_implicit_casts_are_instructions() {
    // The formula, the script, and its operations and instructions.
    let scripts = [
        // fmul, fadd, return.
        ("x * x + n * 0", "Return x * x + 0.0", 3, 3),
        // cast, fmul, return.
        ("x * n", "Return x * n", 2, 3),
        ("x * n", "Return x * (n as Float)", 3, 3),
        // cmp_lt, jmpf, fneg, assign, jmp, return.
        ("abs(x) + n * 0", "If x < 0.0\nx = -x\nEndIf\nReturn x", 4, 6),
        // cmp_eq, not, jmpf, return.
        ("if n != 1 then x else 0", "If n != 1\nReturn x\nEndIf\nReturn 0.0", 2, 4),
        // cmp_gt, cast, jmpf, cmp_gt, cast, jmpf, return.
        ("if n > 1 and x > 0 then x else 0", "If n > 1 && x > 0.0\nReturn x\nEndIf\nReturn 0.0", 4, 7),
        // Three passes of cmp_gt, jmpf, isub, assign, jmp. Then cmp_gt, jmpf, return.
        ("x + n * 0", "While n > 0\nn = n - 1\nEndWhile\nReturn x", 11, 18),
    ];
    for (formula, body, operations, instructions) in scripts {
        let case = Case::new(formula, "x=-2..2 n:int=0..3", "papyrus");
        let script = format!("ScriptName S\nFloat Function F(Float x, Int n) Global\n{body}\nEndFunction\n");
        let answer = command::check_script(&case, &script, &[]).accepted(&case);
        assert_eq!([answer.operations(), answer.cost()], [operations, instructions], "{body}");
    }
}

#[test]
fn only_papyrus_has_the_count() {
    let count = |target| emitted(&Case::new("max(x, 1)", "x=0..2", target), &[]).function()["instructions"].as_u64();
    assert_eq!(["fallout4", "mwscript", "udk"].map(count), [Some(3), None, None]);
}

#[test]
fn an_integer_is_compared_with_integers() {
    let answer = emitted(&Case::new("sind(n) * x", "n:int=-360..360 x=0..1", "papyrus").within("0.000001"), &[]);
    let mut tests = answer.script().lines().filter(|line| line.contains("If aiN")).peekable();
    assert!(tests.peek().is_some() && tests.all(|line| !line.contains('.')), "{}", answer.script());
}

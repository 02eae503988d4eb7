//! Each fault that a reader reports, beside the nearest script that has none.

use mathscribe::diagnostic::Severity::{self, Error, Warning};
use mathscribe::games::Target;
use mathscribe::languages::script::read;
use mathscribe::program::Type;

/// A script with one fault, that fault's severity and some of its words, and the script mended.
type Row<'a> = (&'a str, Severity, &'a str, &'a str);

pub fn check(target: &str, wrap: impl Fn(&str) -> String, rows: &[Row]) {
    let globals = ["Good_global", "Bad_globaL"].map(|name| (name.to_owned(), Type::Float));
    let faults = |text| read(&wrap(text), Target::named(target).unwrap(), &globals).faults;
    for &(faulty, severity, words, mended) in rows {
        let found = faults(faulty);
        let [fault] = &found[..] else { panic!("expected one fault in {faulty:?}, and found {found:#?}") };
        let says = format!("{} {}", fault.message, fault.help.join(" "));
        assert!(fault.severity == severity && says.contains(words), "{faulty:?} gave {fault:#?}");
        assert!(fault.span.is_some_and(|span| wrap(faulty).get(span.start..span.end).is_some()), "{faulty:?}");
        assert_eq!(faults(mended), [], "{mended:?}");
    }
}

pub fn mwscript(body: &str) -> String {
    format!("begin Test\nfloat a\nfloat r\nlong n\n{body}\nend\n").replace('\n', "\r\n")
}

pub fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(line).collect()
}

#[test]
fn what_openmw_misreads() {
    let rows = [
        ("set r to 1e-3", Warning, "exponent", "set r to 0.001"),
        ("set r to 1.5e3", Error, "exponent", "set r to 1500"),
        ("set r to 2147483648", Warning, "too large", "set r to 2147483648.0"),
        ("set n to -2147483648", Warning, "too large", "set n to -2147483647"),
        ("set r to 400000000000000000000000000000000000000.0", Error, "too large", "set r to 4.0"),
        ("set r to GetSquareRoot a * 4", Warning, "swallows", "set r to ( GetSquareRoot a ) * 4"),
        ("set r to a-1", Warning, "one name", "set r to a - 1"),
        ("set r to b", Error, "not declared", "set r to GOOD_global"),
        ("r = a", Error, "not a statement", "MessageBox \"Hello (\""),
        ("if ( a > 0 && a < 1 )\nendif", Error, "one `if` for each", "if ( ( a + 1 ) * 2 > 0 )\nendif"),
        ("set n to n % 2", Error, "no `%`", "set n to n * 2"),
        ("set r to a ^ 2", Error, "no `^`", "set r to a * a"),
        ("if ( a > 0 ) then\nendif", Error, "leave out `then`", "if ( a > 0 ) ; then\nendif"),
        ("if ( a = 0 )\nendif", Warning, "`==`", "if ( a == 0 )\nendif"),
        ("if ( n )\nelse if ( a > 0 )\nendif", Warning, "drops the condition", "if ( n )\nelseif ( a > 0 )\nendif"),
        ("if ( n )", Error, "never ends", "if ( n )\nendif"),
        ("while ( n )\nendif", Error, "no open `if`", "while ( n )\nendwhile"),
        ("if ( n )\nelse\nelse\nendif", Warning, "never runs", "if ( n )\nelse\nendif"),
        ("end\nset r to 1", Warning, "passes over", "set r to 1"),
        ("if ( n )\nendif n", Warning, "0.47 refuses", "if ( n )\nendif ; n"),
        ("-----", Warning, "0.47 refuses", "; -----"),
        ("short A", Warning, "already declared", "short b"),
        ("float MenuMode", Warning, "already means", "float my_MenuMode"),
    ];
    check("mwscript", mwscript, &rows);
}

#[test]
fn what_the_original_morrowind_misreads() {
    let rows = [
        ("set r to a*2", Warning, "one space", "set r to a * 2"),
        ("set r to a  * 2", Warning, "one space", "\tset r to a * 2  "),
        ("set r to a -1", Warning, "one space", "set r to a - -1"),
        ("if (a > 0 )\nendif", Warning, "one space", "if ( a > -1 )\nendif"),
        ("set r, to 1", Warning, "comma", "set r to 1"),
        ("set r to .2", Warning, "starts with a dot", "set r to 0.2"),
        ("set r to -a", Warning, "minus sign", "set r to ( 0 - a )"),
        ("set r to a + -2 * a", Warning, "on the left", "set r to a + a * -2"),
        ("set r to n / 3", Warning, "divides integers", "set r to n / 3.0"),
        ("set r to GetSquareRoot ( a + 1 )", Warning, "only a variable", "set r to ( GetSquareRoot 2 )"),
        ("float x", Warning, "already means", "float x1"),
        ("float _b", Warning, "as a name", "float b_"),
        ("float TEST", Warning, "like a script", "float Test_b"),
        ("set r to Bad_globaL", Warning, "capital", "set r to Good_global"),
        ("; 90°", Warning, "ASCII", "; 90 degrees"),
    ];
    check("mwscript", mwscript, &rows);
    let rows = [
        ("; a\nfloat a", Warning, "CRLF", "; a\r\nfloat a"),
        ("begin A\r\n", Error, "finish with `end`", "begin A\r\nend A"),
        ("begin Random\r\nend", Warning, "already means", "begin Chance\r\nend"),
    ];
    check("mwscript", str::to_owned, &rows);
}

#[test]
fn the_original_morrowinds_limits_are_exact() {
    type Sized = fn(usize) -> String;
    let limits: [(Sized, usize, &str); 10] = [
        (|size| format!("set r to a{}", " + a".repeat(size - 1)), 6, "6 variables"),
        // A local, an operator and the literal's own space make 7.
        (|size| format!("set r to a + 0.{}", "1".repeat(size - 9)), 255, "256 bytes"),
        (|size| format!("float {}", "v".repeat(size)), 31, "31 characters"),
        (|size| numbered(size, |n| format!("short s{n}\n")) + &format!("set s{size} to 1"), 33, "34th"),
        (|size| numbered(size, |n| format!("short s{n}\n")), 255, "255 locals"),
        (|size| "if ( n )\n".repeat(size) + &"endif\n".repeat(size), 10, "10 deep"),
        (
            |size| format!("while ( n )\nif ( n )\nelse\nendif\n{}endwhile", "return\n".repeat(size - 3)),
            255,
            "255 stat",
        ),
        (|size| format!("if ( n )\n{}endif", "elseif ( n )\n".repeat(size)), 19, "19 `elseif`"),
        (|size| "\n".repeat(size - 6), 900, "900 lines"),
        (|size| ";".repeat(size - mwscript("").len()), 30_000, "30000 characters"),
    ];
    for (script, limit, words) in limits {
        check("mwscript", mwscript, &[(&script(limit + 1), Warning, words, &script(limit))]);
    }
}

#[test]
fn what_papyrus_refuses_in_a_function() {
    let nested = |depth: usize| format!("a = Math.abs{}a{}", "(".repeat(depth), ")".repeat(depth));
    let rows = [
        ("a = 1e5", Error, "exponent", "a = 100000.0"),
        ("a = 1.0e-5", Error, "exponent", "a = 0.00001"),
        ("a = .5", Error, "both sides", "a = 0.5"),
        ("a = 5.", Error, "both sides", "a = 5"),
        ("n = 2147483648", Error, "too large", "n = -2147483648"),
        ("a = 1.0 / 300000.0", Warning, "folds", "a = a / 300000.0"),
        ("a = a * 16777217", Warning, "folds", "n = n * 16777217"),
        ("a = -(0.000001)", Warning, "folds", "a = (-0.000001)"),
        (&nested(11), Warning, "nested brackets", &nested(10)),
        ("a = a-1", Error, "sign of the number", "a = a - 1"),
        ("a = a -1.0", Error, "sign of the number", "a = a - -1.0"),
        ("a = --a", Error, "two signs", "a = -(-a)"),
        ("a = +a", Error, "no `+`", "a = a"),
        ("n = a", Error, "as Int", "n = a as Int"),
        ("a = a as Int as Float", Error, "chain", "a = (a as Int) as Float"),
        ("a = a % 2", Error, "Int only", "n %= 2"),
        ("a = a > 0.0", Error, "not a number", "a = (a > 0.0) as Float"),
        ("a = a * True", Error, "not a number", "Bool b = a"),
        ("Float Length", Warning, "already means", "Float fLength"),
        ("Float spell", Warning, "already means", "Float fSpell"),
        ("Float test", Warning, "like its script", "Float fTest"),
        ("If n\nFloat A\nEndIf", Error, "already declared", "If n\nFloat b\nElse\nInt b\nEndIf"),
        ("If n\nFloat b\nEndIf\na = b", Error, "not declared", "Float b\nIf n\nb = 1.0\nEndIf\na = b"),
        ("Return", Error, "function's type", "Return n"),
        ("Float[] r = new Float[129]", Error, "size", "Float[] r = new Float[128]"),
        ("Float[] r = new Float[0]", Error, "size", "Float[] r\nr = new Float[1]"),
        ("Float[] r = new Float[1]\nr[0] += a", Error, "element", "Float[] r = new Float[1]\nr[0] = r[0] + a"),
        ("Float[] r = new Float[1]\nr[1] = a", Error, "outside", "Float[] r = new Float[2]\nr[1] = a"),
        ("a = a + \\ 1.0", Error, "nothing may follow", "a = a + \\ ; more\n1.0"),
        ("a = a\n{ note }", Error, "only after", "{ a note\n( }\na = a"),
        (";/ note", Error, "opens a comment", ";/ a note\n( /;"),
        ("a = Math.Log(a)", Error, "skse", "a = MATH.SQRT(a)"),
        ("a = Math.pow(a)", Error, "2 arguments", "n = Math.Floor(a)"),
    ];
    let wrap = |body: &str| {
        format!("ScriptName Test Hidden\nFloat Function F(Float a, Int n) Global\n{body}\nReturn a\nEndFunction")
    };
    check("papyrus", wrap, &rows);
}

#[test]
fn what_papyrus_refuses_in_a_script() {
    let named = |length| format!("ScriptName {}", "S".repeat(length));
    let rows = [
        (&*named(39), Warning, "38 characters", &*named(38)),
        ("ScriptName Math", Warning, "already means", "ScriptName MyMath\n{ About it }"),
        ("Function GetState()\nEndFunction", Error, "taken", "Function GetStage()\nEndFunction"),
        ("Function F()\nEndFunction\nFunction f()\nEndFunction", Error, "taken", "Function F()\nEndFunction"),
        ("Function F()", Error, "never ends", "Function F()\nEndFunction"),
        ("a = 1.0", Error, "outside a function", "Float a = 1.0"),
        (
            "Int Function F(Bool b)\nIf b\nReturn 1\nEndIf\nEndFunction",
            Warning,
            "without returning",
            "Int Function F(Bool b)\nIf b\nReturn 1\nElse\nReturn 2\nEndIf\nEndFunction",
        ),
    ];
    check("papyrus", str::to_owned, &rows);
}

#[test]
fn what_unrealscript_refuses_in_a_function() {
    let named = |length| format!("local int {};", "v".repeat(length));
    let rows = [
        ("a = 1.5e-2;", Warning, "exponent", "a = 0.015f;"),
        ("a = .5;", Error, "starts with a digit", "a = 0.5;"),
        ("n = (a - 1.0) * 1000.0;", Warning, "cut this bracket", "a = (a - 1.0) * 1000.0; n = a;"),
        ("n += a;", Warning, "cut to an int", "n *= a;"),
        ("a = Min(a, 1);", Warning, "for ints", "a = FMin(a, 1);"),
        ("a = Log(a);", Error, "Loge", "a = Loge(a);"),
        ("a = Acos(a);", Error, "ut2004, ut3, udk", "a = cos(a);"),
        ("a = Atan(a, a);", Error, "1 argument", "a = Atan(a);"),
        ("a = a > 0.0;", Error, "not a number", "a = float(a > 0.0);"),
        ("if (n) a = 1.0;", Error, "not a bool", "if (bool(n)) a = 1.0;"),
        ("if (!a > 0.0) a = 1.0;", Error, "not a bool", "if (!(a > 0.0)) a = 1.0;"),
        ("a = a > 0.0 ? 1.0 : 2.0;", Error, "no `?:`", "if (a > 0.0) a = 1.0; else if (a < 0.0) { a = 2.0; }"),
        ("a = a--a;", Error, "one operator", "a = a - -a;"),
        ("a = 1.0; local int m;", Error, "before any statement", "local int m, k; a = 1.0;"),
        ("local int A;", Error, "already declared", "local int b;"),
        ("local float Outer;", Warning, "already means", "local float Inner;"),
        (&named(64), Warning, "63 characters", &named(63)),
        ("a = 1.0", Error, "cannot read", "a = 1.0; // ("),
        ("if (a > 0.0) {", Error, "is missing", "if (a > 0.0) {}"),
        ("/* 90° */", Warning, "ASCII", "/* 90 */"),
    ];
    let wrap = |body: &str| {
        format!("class Test extends Object;\nstatic final function float F(float a, int n)\n{{\n{body}\nreturn a;\n}}")
    };
    check("ut99", wrap, &rows);
}

#[test]
fn what_unrealscript_refuses_with_vectors() {
    let wrap = |body: &str| format!("function F(float a, vector v, rotator r) {{ {body} }}");
    let rows = [
        ("v = vect(v.X + 50, 0, 0);", Error, "only literal", "v += vect(50, -1.5, 0);"),
        ("v = vect(1, 2);", Error, "three fields", "v = vect(1, 2, 3);"),
        ("r = rot(0.5, 0, 0);", Error, "are ints", "r = rot(-1, 0, 0);"),
        ("v = v / v;", Error, "no `/` for a vector and a vector", "v = v * v / a;"),
        ("v = v + a;", Error, "no `+`", "v *= a;"),
        ("a *= v;", Error, "not a number", "v.z *= a;"),
        ("r = -r;", Error, "no minus", "r = rot(0, 0, 0) - r;"),
        ("v = r;", Error, "`vector()`", "v = vector(r);"),
        ("r = rotator(a);", Error, "casts a number", "r = Normalize(rotator(v));"),
        ("v = v >> r + v;", Error, "no `+` for a rotator and a vector", "v = (v >> r) + v;"),
        ("a = v Dot v Cross v;", Error, "check the brackets", "a = v cross v dot v;"),
        ("a = Dot(v, v);", Error, "operator", "a = v Dot v;"),
        ("a = Sin(v);", Error, "not a number", "a = Sin(Normal(v).X);"),
        ("a = VSize(a);", Error, "not a vector", "a = VSize(v);"),
        ("a = VSizeSq(v);", Error, "ut3, udk", "a = Square(VSize(v));"),
        ("a = r.X;", Error, "Pitch, Yaw, Roll", "a = r.pitch;"),
        ("a.X = 1.0;", Error, "no field", "v.X = 1.0;"),
        ("if (v < v) a = 1.0;", Error, "no `<`", "if (v != v) a = 1.0;"),
        ("r.Yaw = (a - 1.0) * 9.0;", Warning, "cut this bracket", "r.Yaw = a;"),
        ("r.Yaw += a;", Warning, "cut to an int", "r.Yaw += 1;"),
        ("GetAxes(r, v, v, -v);", Error, "three vector variables", "GetAxes(r, v, v, v);"),
        ("GetUnAxes(r, v, v);", Error, "three vector variables", "GetUnAxes(r, v, v, v);"),
        ("local Quat q;", Error, "has no `Quat`", "local vector q;"),
    ];
    check("ut99", wrap, &rows);
    let slerp = |last| format!("r = QuatToRotator(QuatSlerp(QuatFromRotator(r), QuatFromRotator(r), a{last}));");
    check("ut2004", wrap, &[(&slerp(", true"), Error, "3 arguments", &slerp(""))]);
    // The game takes a flag that varies. We cannot follow it, and say so if a result depends on it.
    let text = format!("static function rotator F(rotator r, float a) {{ {} return r; }}", slerp(", a > 0.0"));
    let script = mathscribe::languages::script::read(&text, mathscribe::games::Target::named("udk").unwrap(), &[]);
    let error = script.functions[0].bound(&["r".into(), "a".into()], &["return".into()]).unwrap_err();
    assert!(error.message.contains("`true` or `false`"), "{error:?}");
}

#[test]
fn what_unrealscript_refuses_in_a_class() {
    let taking = |count: usize| format!("function F({}out int r) {{}}", numbered(count - 1, |n| format!("int p{n}, ")));
    let rows = [
        (&*taking(17), Error, "16 parameters", &*taking(16)),
        ("function F(out bool b) {}", Error, "`out`", "function F(bool b) {}"),
        ("function Lerp() {}", Warning, "already means", "function Blend() {}"),
        ("function F() {} function f() {}", Error, "taken", "function F() {} function G() {}"),
        ("function int F() {}", Warning, "without returning", "function int F() { return 1; }"),
        ("function F() {} }", Error, "outside any function", "function F() {} defaultproperties {}"),
        ("class Actor extends Object;", Warning, "already has a class", "class Maths extends Object;"),
    ];
    check("unrealscript", str::to_owned, &rows);
}

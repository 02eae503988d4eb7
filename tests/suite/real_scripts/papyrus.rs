//! Papyrus beyond what we emit. Each value is worked out by hand from the language's rules.

use super::{assert_gives, assert_names, ran};

pub const SCRIPT: &str = "ScriptName Ranch:Own Extends Quest Conditional {A ranch.}
CustomEvent Opened
Struct Point
    Float X = 2.0
    {Across.}
    Float Y
    Form Marker Hidden
EndStruct
Group Settings CollapsedOnRef
    Float Property Gain = 2.5 Auto Const
EndGroup
Float Property Odd Oddity Auto Auto ?
Event Actor.OnDeath(Actor sender, Actor killer)
    Var[] args = new Var[sender.GetLevel()-1]
    If (sender as Ranch:Cow) && killer is Actor
        (args as Float[])[0] = Game.GetAll()[1].Size
    EndIf
    Return None
EndEvent
Event Actor.OnHit(Actor sender)
EndEvent
Float Function Mixed(Float a, Float b = 10.0, Int c = 0x10)
    Return a + b * 2 + c
EndFunction
Float Function Dot(Float[] p, Float[] q) Global
    Return p[0] * q[0] + p[1] * q[1]
EndFunction
Function Spoil(Float[] values)
    values[0] = 9.0
EndFunction
Point Function Mirror(Point p)
    Point q = new Point
    q.Y = p.X + q.X
    Return q
EndFunction
Float Function Rate()
    Return 1.0
EndFunction
Auto State Idle
    Float Function Rate()
        Return 2.0
    EndFunction
EndState
Float Function F(Float v)
BODY
EndFunction";

fn with_body(body: &str) -> Result<serde_json::Value, String> {
    ran("f4se", &SCRIPT.replace("BODY", body), "F", &[("v", 3.0)])
}

pub const FEATURES: [(&str, f64); 7] = [
    ("Return Mixed(v) + Mixed(c = 1, a = 0.0) + Ranch:Own.Mixed(v, c = 0, b = 0.0)", 63.0),
    ("Return Math.LogicalXor(12, 10) + Math.LogicalNot(5) + Math.LeftShift(1, 4)", 16.0),
    ("Point p = new Point\np.Y = v\np.X += 1.0\nReturn p.X * p.Y + Self.Gain", 11.5),
    ("Int[] a = new Int[4]\nInt i\nWhile i < a.Length\na[i] = i * i\ni += 1\nEndWhile\nReturn a[v as Int] + a[i]", 9.0),
    ("Float[] a = new Float[2]\na[0] = v\na[1] = 4.0\nReturn Dot(a, a)", 25.0),
    ("Return Rate() + \\ \n v", 5.0),
    ("Bool b = v\nReturn (b == 7) as Float", 1.0),
];

#[test]
fn each_feature_has_the_engines_value() {
    for (body, expected) in FEATURES {
        assert_gives(with_body(body), expected, body);
    }
    let text = SCRIPT.replace("BODY", "Return 0.0");
    assert_gives(ran("fo4", &text, "Mixed", &[("a", 1.0)]), 37.0, "Mixed");
    assert_eq!(ran("fo4", &text, "Mirror", &[("p.X", 1.0), ("p.Y", 0.0)]).unwrap()["return.Y"], 3.0);
}

#[test]
fn what_has_a_second_name_is_not_guessed() {
    let cases = [
        "Float[] a = new Float[2]\nSpoil(a)\nReturn a[0]",
        "Float[] a = new Float[2]\nFloat[] b = a\nb[0] = v\nReturn a[0]",
        "Float[] a = new Float[2]\na.Insert(v, 0)\nReturn a[0]",
        "Float[] a = new Float[0]\nReturn a.Length",
        "Point p = new Point\nPoint q = p\nq.X = v\nReturn p.X",
    ];
    for body in cases {
        assert_names(with_body(body), "only the game knows", body);
    }
}

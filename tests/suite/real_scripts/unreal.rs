//! UnrealScript beyond what we emit. Each value is worked out by hand from the language's rules.

use super::{assert_gives, assert_names, ran};

pub const CLASS: &str = "class Own extends Actor config(Game);
`include(Other.uci)
`define SCALE 4
`define Bump(n) `n += 1
const MASK = 0xFF00;
const COUNT = 3;
enum ERank { RANK_Low <DisplayName=Low>, RANK_Mid, RANK_High };
struct {FSpan} native immutable Span { var() float Low <ToolTip=It's low; very>, High; var name Tag; };
var() const float Gain <ClampMin=0>;
var float Table[COUNT], Weights[ERank];
var Span Spans[2];
var vector Offset;
var native map{UObject*, int} Lookup;
var array< class<Actor> > Kinds;
var int Calls;
delegate OnDone(Own Sender);
cpptext { void Tick() { if (a) { \"}\"; } } }
replication { if (Role == ROLE_Authority) Gain; }
native(123) static final function int Engine(coerce string S, optional out int N);
static final operator(20) Span + (Span A, Span B) { return A; }
function Unreadable(float<> ? X) { }
static function float Mixed(float A, optional float B = 10, optional int C) { return A + B + C; }
function Span Around(float X) { local Span S; S.Low = X - 1; S.High = X + 1; return S; }
function float Width(const out Span S) { return S.High - S.Low; }
function Fill(out int Into[2], optional out float Unused) { Into[0] = 5; Into[1] = 7; }
function float Rate() { return 1; }
function bool Count() { Calls++; return true; }
auto state Idle { ignores Touch, Bump; function float Rate() { return 2; } Begin: Sleep(1); goto 'Begin'; }
state Alert extends Idle { function float Twice() { return 2 * Rate(); } }
function float F(float V) { BODY }
defaultproperties
{
    Begin Object Class=Light Name=L
        Gain=9
    End Object
    Gain=+0002.500000 // Not 3.
    /* Gain=3 */
    Table(0)=1e-1
    Table[2]=7
    Weights(RANK_High)=5
    Spans(1)=(Low=2,High=8)
    Offset=(X=1,Z=3)
    Calls=0
}
function float After() { return 11; }";

fn with_body(body: &str) -> Result<serde_json::Value, String> {
    ran("udk", &CLASS.replace("BODY", body), "F", &[("V", 3.0)])
}

pub const FEATURES: [(&str, f64); 28] = [
    ("Canvas.DrawColor = #0x22222282; Log(%Tag $ $V); return V;", 3.0),
    ("local rotator R; R = rot(0.0, 8.0, 0); return R.Yaw;", 8.0),
    ("return V * `SCALE + `{SCALE};", 16.0),
    ("`Log(\"a (\" @ V,, 'Tag')\nreturn V;", 3.0),
    ("`if(`isdefined(SCALE))\nV += 1;\n`else\nV += 2;\n`endif\nreturn V;", 4.0),
    ("`if(`notdefined(SCALE))\nV += 1;\n`endif\nreturn V;", 3.0),
    ("/* a /* b */ V *= 0; */ return V; // /*\n", 3.0),
    ("return (0x1234 & MASK) >> 8;", 18.0),
    ("return (12 ^ 10) + ~5 + (-16 >>> 28);", 15.0),
    ("return 1 | 6 & 2;", 2.0),
    ("return float((V ~= 3.00001) ^^ false);", 1.0),
    ("local byte B; B = 250; B += 10; return B + byte(V + 256.5);", 7.0),
    ("local ERank R; R = ERank(int(V) - 1); return R + RANK_Mid + ERank.EnumCount + ERank.RANK_High;", 8.0),
    ("switch (ERank(1)) { case RANK_Low: return 1; case RANK_Mid: return 2; } return 0;", 2.0),
    ("return Gain + default.Gain + self.Gain + class'Own'.default.Gain + class'Pack.Own'.const.COUNT;", 13.0),
    ("Gain = 1; return default.Gain;", 2.5),
    ("return Table[2] + Table[1] + Weights[RANK_High] + ArrayCount(Table);", 15.0),
    ("return Table[V - 1] + Table[V * 9];", 14.0),
    ("local int I, A[4]; for (I = 0; I < 4; I++) A[I] = I * I; I = 2; V += A[I++]; return V + A[I];", 16.0),
    ("local int I; V += ++I; return V + I;", 5.0),
    ("return Spans[V - 2].High + Offset.Z + Offset.Y;", 11.0),
    ("local Span S; S = Around(V); Spans[V - 3] = S; return Spans[0].High + Width(S) + Around(1).Low;", 6.0),
    ("local Vector2D P; local Color C; P.X = V; C.R = 300; return P.X + P.Y + C.R;", 47.0),
    ("return Mixed(V) + Mixed(V, , 1) + static.Mixed(V, 0) + class'Own'.static.Mixed(0, 0, 2);", 32.0),
    ("local int Pair[2]; Fill(Pair); return Pair[0] * Pair[1];", 35.0),
    ("return Rate() + After();", 13.0),
    ("return MaxInt - 2147483640 + INDEX_NONE;", 6.0),
    ("Own(Owner).Kinds[0] = class<Actor>(new(self) class'Own'); Done: return V;", 3.0),
];

#[test]
fn each_feature_has_the_engines_value() {
    for (body, expected) in FEATURES {
        assert_gives(with_body(body), expected, body);
    }
    let text = CLASS.replace("BODY", "return 0;");
    for (function, expected) in [("Twice", 4.0), ("Alert.Twice", 4.0), ("Rate", 1.0), ("Idle.Rate", 2.0)] {
        assert_gives(ran("udk", &text, function, &[]), expected, function);
    }
    assert_gives(ran("udk", &text, "Width", &[("S.Low", 1.0), ("S.High", 5.0)]), 4.0, "Width");
    assert_names(ran("udk", &text, "Unreadable", &[]), "cannot read", "Unreadable");
}

#[test]
fn what_cannot_be_followed_is_named_and_never_guessed() {
    let cases = [
        ("`Bump(V); return V;", "the macro `Bump`"),
        ("return V * `OTHER;", "`OTHER"),
        ("local int N; Engine(\"a\", N); return N;", "what `Engine` puts in its arguments"),
        ("local int I; return I + I++;", "inside an expression"),
        ("local int I; Log(\"a\" $ I++); return I;", "inside an expression"),
        ("return #V;", "an operator that a class defines"),
        ("return Kinds.Length;", "Kinds.Length"),
        ("Calls = 0; if (Owner != none && Count()) {} return Calls;", "only the game knows"),
        ("local Span S; S = S + S; return S.Low;", "whole struct"),
        ("Again: V -= 1; if (V > 0) goto Again; return V;", "`goto`"),
    ];
    for (body, cause) in cases {
        assert_names(with_body(body), cause, body);
    }
}

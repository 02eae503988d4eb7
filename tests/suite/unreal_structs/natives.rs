//! The values of the natives and operators, against turns about one axis at a time and against worked examples.

use std::array;
use std::f64::consts::PI;

use mathscribe::games::Target;
use mathscribe::languages::script;
use mathscribe::verify::machine::{Machine, Run, Trap};

use crate::random_programs::Random;

type Triple = [f64; 3];

fn machine(text: &str) -> Machine {
    let script = script::read(text, Target::named("udk").unwrap(), &[]);
    assert_eq!(script.faults, [], "{text}");
    Machine::new(&script.functions[0].program)
}

fn run(machine: &Machine, inputs: &[Triple]) -> Run {
    machine.run(&inputs.iter().flatten().map(std::slice::from_ref).collect::<Vec<_>>(), 1)
}

fn result(machine: &Machine, inputs: &[Triple]) -> Triple {
    run(machine, inputs).outputs.concat().try_into().unwrap()
}

fn constant(ty: &str, expression: &str) -> Vec<f64> {
    run(&machine(&format!("function {ty} F() {{ return {expression}; }}")), &[]).outputs.concat()
}

/// Roll takes up toward right, pitch takes forward toward up, and yaw takes forward toward right.
fn turned(mut v: Triple, [pitch, yaw, roll]: Triple) -> Triple {
    for (from, to, angle) in [(2, 1, roll), (0, 2, pitch), (0, 1, yaw)] {
        let (sine, cosine) = (angle * PI / 32768.0).sin_cos();
        (v[from], v[to]) = (v[from] * cosine - v[to] * sine, v[from] * sine + v[to] * cosine);
    }
    v
}

fn assert_near(actual: Triple, expected: Triple, limit: f64) {
    assert!((0..3).all(|axis| (actual[axis] - expected[axis]).abs() <= limit), "{actual:?} is not {expected:?}");
}

/// A vector and a rotator. Some of the rotators look straight up or down.
fn samples() -> impl Iterator<Item = (Triple, Triple)> {
    let mut random = Random(3);
    (0..300).map(move |index| {
        let mut r: Triple = array::from_fn(|_| random.below(200_000) as f64 - 100_000.0);
        if index % 5 == 0 {
            r[0] = random.pick(&[16_384.0, -16_384.0]);
        }
        (array::from_fn(|_| random.below(129) as f64 / 64.0 - 1.0), r)
    })
}

#[test]
fn turning_a_vector() {
    let of = |body| machine(&format!("function vector F(vector v, rotator r) {{ local vector x, y, z; {body} }}"));
    let forward = [of("return v >> r;"), of("GetAxes(r, x, y, z); return v.X * x + v.Y * y + v.Z * z;")];
    let backward = [of("return v << r;"), of("GetUnAxes(r, x, y, z); return v.X * x + v.Y * y + v.Z * z;")];
    let (direction, by_table) = (of("return vector(r);"), of("return v >> r;").with_sine_table());
    for (v, r) in samples() {
        forward.iter().for_each(|machine| assert_near(result(machine, &[v, r]), turned(v, r), 3e-7));
        backward.iter().for_each(|machine| assert_near(turned(result(machine, &[v, r]), r), v, 5e-7));
        assert_near(result(&direction, &[v, r]), turned([1.0, 0.0, 0.0], r), 6e-8);
        assert_near(result(&by_table, &[v, r]), turned(v, r.map(|angle| f64::from(angle as i32 & !3))), 1e-7);
    }
    assert_eq!(run(&forward[1], &[[0.0; 3]; 2]).operations, [7]);
}

#[test]
fn an_orientation_survives_its_axes_and_its_quat() {
    let of = |body| machine(&format!("function rotator F(rotator r) {{ local vector x, y, z; {body} }}"));
    let facing = of("return rotator(5.0 * vector(r));");
    let whole = [
        of("GetAxes(r, x, y, z); return OrthoRotation(x, y, z);"),
        of("return QuatToRotator(QuatFromRotator(r));"),
        of("return Normalize(r);"),
    ];
    for (v, r) in samples() {
        whole.iter().for_each(|machine| assert_near(turned(v, result(machine, &[r])), turned(v, r), 2e-4));
        let faced = result(&facing, &[r]);
        assert_near(turned([1.0, 0.0, 0.0], faced), turned([1.0, 0.0, 0.0], r), 1e-9);
        assert_eq!(faced[2], 0.0);
    }
}

#[test]
fn slerp_takes_the_shortest_path_only_when_asked() {
    let yaw = |from: i32, to: i32, rest: &str| {
        let [from, to] = [from, to].map(|yaw| format!("QuatFromRotator(rot(0, {yaw}, 0))"));
        constant("rotator", &format!("QuatToRotator(QuatSlerp({from}, {to}, {rest}))"))[1]
    };
    assert_eq!(
        [yaw(1000, 21_000, "0.25"), yaw(1000, 21_000, "0.25, true"), yaw(77, 77, "0.3")],
        [6000.0, 6000.0, 77.0]
    );
    assert_eq!([yaw(30_000, -30_000, "0.25"), yaw(30_000, -30_000, "0.25, true")], [15_000.0, 31_384.0]);
}

#[test]
fn worked_examples() {
    let examples: [(&str, &str, &[f64]); 17] = [
        ("float", "VSize(vect(2, -3, 6))", &[7.0]),
        ("float", "VSizeSq(vect(2, -3, 6))", &[49.0]),
        ("float", "1 + vect(1, 2, 3) Dot vect(4, 5, 6) * 2", &[65.0]),
        ("vector", "vect(1, 2, 3) Cross vect(4, 5, 6) + vect(1, 1, 1)", &[-2.0, 7.0, -2.0]),
        ("vector", "vect(1, 0, 0) + vect(0, 2, 0) >> rot(0, 8192, 0) + rot(0, 8192, 0)", &[-2.0, 1.0, 0.0]),
        ("vector", "-vect(1, 2, 3) * vect(2, 2, -2) / 4", &[-0.5, -1.0, 1.5]),
        ("vector", "Normal(vect(0, -0.00011, 0))", &[0.0, -1.0, 0.0]),
        ("vector", "Normal(vect(0, -0.00009, 0))", &[0.0; 3]),
        ("vector", "MirrorVectorByNormal(vect(300, 0, -400), vect(0, 0, 5))", &[300.0, 0.0, 400.0]),
        ("rotator", "rotator(vect(0, -1, 1))", &[8192.0, -16_384.0, 0.0]),
        ("rotator", "rotator(-vect(0, 0, 0))", &[0.0; 3]),
        ("rotator", "Normalize(rot(65537, 32768, -40000))", &[1.0, -32_768.0, 25_536.0]),
        ("rotator", "(rot(5, 9, 0) - rot(0, 0, 3)) * 0.5", &[2.0, 4.0, -1.0]),
        ("int", "rot(5, 9, 0).Yaw", &[9.0]),
        ("bool", "vect(1, 2, 3) == vect(1, 2, 4)", &[0.0]),
        ("bool", "vect(1, 2, 3) != vect(1, 2, 4)", &[1.0]),
        ("bool", "rot(1, 2, 3) == rot(1, 2, 3)", &[1.0]),
    ];
    for (ty, expression, expected) in examples {
        assert_eq!(constant(ty, expression), expected, "{expression}");
    }
}

#[test]
fn a_local_starts_at_zero_and_a_field_changes_alone() {
    let text = "function vector F(vector v) { local vector w; w.Y = v.X; w += v; w.Z -= 1; return w; }";
    assert_eq!(result(&machine(text), &[[1.0, 2.0, 3.0]]), [1.0, 3.0, 2.0]);
}

#[test]
fn dividing_a_vector_by_zero_stops_the_script() {
    let machine = machine("function vector F(vector v) { return v / v.Y; }");
    assert_eq!(run(&machine, &[[1.0, 0.0, 1.0]]).traps, [(0, Trap::DivisionByZero)]);
}

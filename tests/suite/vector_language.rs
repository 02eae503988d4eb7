//! What the functions of vectors and rotators mean. Rotations are checked against matrices, which the library never uses.

use std::f64::consts::TAU;

use mathscribe::formula::elaborate::{Source, SourceKind};
use mathscribe::formula::{Spatial, Tolerance};
use mathscribe::games::Target;
use mathscribe::options::Options;
use serde_json::json;

use crate::language::{expression, file, outputs};

type Three = [f64; 3];
/// The forward, right and up axes.
type Axes = [Three; 3];

const ROTATORS: [Three; 10] = [
    [0.0, 0.0, 0.0],
    [0.0, 32768.0, 0.0],
    [16384.0, 0.0, 0.0],
    [16384.0, 9000.0, -21000.0],
    [-16384.0, 50000.0, 700.0],
    [16383.0, -4000.0, 12345.0],
    [3000.0, 61000.0, -17000.0],
    [3000.0, 61001.0, -17000.0],
    [13384.0, 0.0, 5000.0],
    [-41000.0, -23456.0, 39000.0],
];

fn axes(rotator: Three) -> Axes {
    let [(sp, cp), (sy, cy), (sr, cr)] = rotator.map(|units| pxfm::f_sincos(units * TAU / 65536.0));
    [
        [cp * cy, cp * sy, sp],
        [sr * sp * cy - cr * sy, sr * sp * sy + cr * cy, -sr * cp],
        [-(cr * sp * cy + sr * sy), sr * cy - cr * sp * sy, cr * cp],
    ]
}

fn dot(a: Three, b: Three) -> f64 {
    (0..3).map(|axis| a[axis] * b[axis]).sum()
}

fn to_world(local: Three, axes: Axes) -> Three {
    [0, 1, 2].map(|component| dot(local, axes.map(|axis| axis[component])))
}

/// In radians.
fn angle_between(a: Three, b: Three) -> f64 {
    let gaps = axes(a).concat().into_iter().zip(axes(b).concat()).map(|(a, b)| (a - b) * (a - b));
    2.0 * pxfm::f_asin((gaps.sum::<f64>() / 8.0).sqrt().min(1.0))
}

fn three(text: &str, inputs: &[&str], values: &[&[f64]]) -> Three {
    outputs(&expression(text, inputs), &values.concat()).try_into().unwrap()
}

#[track_caller]
fn assert_near(got: Three, wanted: Three) {
    assert!((0..3).all(|axis| (got[axis] - wanted[axis]).abs() < 1e-9), "{got:?} is not {wanted:?}");
}

#[test]
fn arithmetic_is_per_component() {
    let cases: &[(&str, &[f64])] = &[
        ("vec(1, 2, 3) + 2 * vec(1, 0, -1) - vec(4, 4, 4) / 8", &[2.5, 1.5, 0.5]),
        ("-vec(1, 2, 3) * vec(4, 5, 6)", &[-4.0, -10.0, -18.0]),
        ("cross(vec(1, 2, 3), vec(4, 5, 7))", &[-1.0, 5.0, -3.0]),
        ("dot(vec(1, 2, 3), vec(4, 5, 6)) + Length(vec(2, 3, 6)) + distance(vec(1, 1, 1), vec(2, 5, 9))", &[48.0]),
        ("lerp(vec(0, 4, 8), vec(4, 4, 0), 0.25)", &[1.0, 4.0, 6.0]),
        ("normalize(vec(0, -3, 4)) * 5", &[0.0, -3.0, 4.0]),
        ("normalize(vec(0, 0, 0)) + normalize(vec(0.0001, 0, 0)) + normalize(vec(0, 1e19, 0))", &[1.0, 1.0, 0.0]),
        ("rotation(vec(0, 0, 0)) + rotation(vec(0, 0, 5)) + rotation(vec(0, -2, 0))", &[16384.0, -16384.0, 0.0]),
        ("-rot(1, 2, 3) + rot(10, 20, 30) * 0.5", &[4.0, 8.0, 12.0]),
        ("vec(1, 2, 3).Y + rot(10, 20, 30).roll", &[32.0]),
        ("vec(1, 2, 3) == vec(1, 2, 3) and vec(1, 2, 3) != vec(1, 2, 4) and not rot(1, 0, 0) == rot(0, 0, 0)", &[1.0]),
        ("if 1 > 2 then vec(1, 2, 3) else vec(4, 5, 6)", &[4.0, 5.0, 6.0]),
    ];
    for (text, wanted) in cases {
        assert_eq!(outputs(&expression(text, &[]), &[]), *wanted, "{text}");
    }
}

#[test]
fn rotators_turn_vectors_as_their_matrices_do() {
    let v = [3.0, -5.0, 7.0];
    for r in ROTATORS {
        assert_near(three("direction(r)", &["r:rot"], &[&r]), axes(r)[0]);
        assert_near(three("direction(rotation(direction(r) * 9))", &["r:rot"], &[&r]), axes(r)[0]);
        assert_near(three("rotate(v, r)", &["v:vec", "r:rot"], &[&v, &r]), to_world(v, axes(r)));
        assert_near(three("unrotate(v, r)", &["v:vec", "r:rot"], &[&v, &r]), axes(r).map(|axis| dot(v, axis)));
    }
}

#[test]
fn compose_turns_in_the_first_rotators_own_frame() {
    for (a, b) in ROTATORS.into_iter().flat_map(|a| ROTATORS.map(|b| (a, b))) {
        let composed = three("compose(a, b)", &["a:rot", "b:rot"], &[&a, &b]);
        (0..3).for_each(|axis| assert_near(axes(composed)[axis], to_world(axes(b)[axis], axes(a))));
        assert!(composed[0].abs() <= 16384.0 && composed.iter().all(|angle| angle.abs() <= 32768.0), "{composed:?}");
    }
}

#[test]
fn slerp_moves_steadily_along_the_shortest_path() {
    for (a, b) in ROTATORS.into_iter().flat_map(|a| ROTATORS.map(|b| (a, b))) {
        for t in [0.0, 0.3, 0.5, 1.0] {
            let between = three("slerp(a, b, t)", &["a:rot", "b:rot"], &[&a, &b, &[t]]);
            let whole = angle_between(a, b);
            let misses = [angle_between(a, between) - t * whole, angle_between(between, b) - (1.0 - t) * whole];
            assert!(misses.iter().all(|miss| miss.abs() < 1e-7), "{a:?} to {b:?} at {t}: {between:?}");
        }
    }
}

#[test]
fn ranges_and_tolerances_reach_each_component() {
    let formula = &file(
        "fn F(v: vec in vec(1, 2, 3)..9, r: rot) within 1% or 0.1 {\nout a = v\nout b = r\nout c = r within 5\n}",
    )[0];
    let ranges: Vec<[f64; 2]> = formula.inputs.iter().map(|input| [input.low, input.high]).collect();
    assert_eq!(ranges, [[[1.0, 9.0], [2.0, 9.0], [3.0, 9.0]], [[-65536.0, 65536.0]; 3]].concat());
    let held: Vec<Option<Tolerance>> = formula.outputs.iter().map(|output| output.within).collect();
    assert_eq!(held, [["1% or 0.1".parse().ok(); 3], [None; 3], ["5".parse().ok(); 3]].concat());
}

#[test]
fn calls_pass_vectors_and_only_used_operations_are_recorded() {
    let text = "let twice(v) = v * 2\nfn Gap(a: vec, b: vec) = b - a\n\
        fn F(a: vec, b: vec) {\nlet unused = cross(a, b)\nout y = Gap(a, twice(b)).z + distance(a, b)\n}";
    let formula = &file(text)[1];
    assert_eq!(outputs(formula, &[1.0, 1.0, 1.0, 2.0, 5.0, 9.0]), [26.0]);
    let calls = &formula.spatial_calls;
    let operations: Vec<Spatial> = calls.iter().map(|call| call.operation).collect();
    assert_eq!(operations, [Spatial::Scale, Spatial::Subtract, Spatial::Subtract, Spatial::Length]);
    assert_eq!((&calls[0].results[..], &calls[2].results), (&calls[1].args[..3], &calls[3].args));
}

#[test]
fn a_recipe_can_be_called_or_hidden() {
    let call = "ReflectVelocity(vec(3, 0, -4), vec(0, 0, 1))";
    let formula = expression(call, &[]);
    assert_eq!(outputs(&formula, &[]), [3.0, 0.0, 4.0]);
    assert!(formula.graph.ids().all(|id| formula.graph[id].span.end <= call.len()));
    assert_eq!(outputs(&file(&format!("fn ReflectVelocity() = {call}"))[0], &[]), [3.0, 0.0, 4.0]);
    assert_eq!(outputs(&file(&format!("let ReflectVelocity(a, b) = b\nfn F() = {call}"))[0], &[]), [0.0, 0.0, 1.0]);
}

#[test]
fn a_vector_is_one_entry_of_a_report() {
    let text = "fn F(v: vec in 0..vec(1, 2, 3), k in 1..2) {\nout far = v * k\nout size = k\n}".to_owned();
    let options = Options::new(Target::named("mwscript").unwrap());
    let compiled = mathscribe::compile(&Source { text, kind: SourceKind::File }, None, &options).unwrap();
    let report = json!(compiled.functions[0]);
    assert_eq!(report["inputs"][0]["variables"], json!(["F_v_x", "F_v_y", "F_v_z"]));
    assert_eq!(report["inputs"][0]["range"], "vec(0, 0, 0)..vec(1, 2, 3)");
    assert_eq!(report["outputs"][0]["variables"], json!(["F_far_x", "F_far_y", "F_far_z"]));
    assert_eq!(report["outputs"][0]["worst_input"]["v"].as_array().map(Vec::len), Some(3));
    assert_eq!(report["outputs"][1]["variables"], json!(["F_size"]));
}

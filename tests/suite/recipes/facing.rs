//! Facts about directions and rotators.

use mathscribe::formula::elaborate::{Source, SourceKind};

use super::space::{along, axes, degrees_apart, degrees_between, dot, minus, size, spin, to_world, unit};
use super::{TARGETS, compile, is_near, on_every_target, single};

fn file(text: &str) -> Source {
    Source { text: text.to_owned(), kind: SourceKind::File }
}

#[test]
fn unrotate_undoes_rotate() {
    let [there, back] = ["rotate", "unrotate"].map(|function| {
        let source =
            file(&format!("fn Turn(v: vec in -200..200, r: rot in -65536..65536) within 0.5 = {function}(v, r)"));
        TARGETS.map(|target| compile(&source, target).unwrap())
    });
    on_every_target(|trial| {
        let index = TARGETS.iter().position(|target| *target == trial.target).unwrap();
        let (v, rotator) = (trial.vector(100.0), trial.rotator());
        let turned = there[index].call(&[v, rotator].concat());
        trial.assert_near(&turned, &to_world(v, &rotator), 0.5);
        trial.assert_near(&back[index].call(&[&turned[..], &rotator].concat()), &v, 1.4);
    });
}

#[test]
fn a_scaled_direction_is_zero_at_zero() {
    for target in TARGETS {
        let push = compile(&file("fn Push(d: vec in -8192..8192) within 0.01 = 300 * normalize(d)"), target).unwrap();
        assert_eq!(push.call(&[0.0; 3]), [0.0; 3]);
        assert!(is_near(&push.call(&[3.0, 0.0, -4.0]), &[180.0, 0.0, -240.0], 0.01));
    }
}

#[test]
fn facing_a_point_puts_it_dead_ahead_with_no_roll() {
    on_every_target(|trial| {
        let (here, there) = (trial.vector(10000.0), trial.vector(10000.0));
        let [forward, right, up] = axes(&trial.call("FacePoint", &[&here, &there]));
        trial.assert_near(&forward, &unit(&minus(&there, &here)), 0.0002);
        assert!(right[2].abs() < 0.0002 && up[2] > 0.0);
    });
}

#[test]
fn front_is_front_and_left_is_left() {
    on_every_target(|trial| {
        let (here, facing, sideways) = (trial.vector(10000.0), trial.rotator(), trial.vector(1000.0));
        for side in [-10.0, 10.0] {
            let at = |local, rotator: &[f64]| along(&here, &to_world(local, rotator), 1.0).map(single);
            let ahead = at([side, sideways[1], sideways[2]], &facing);
            assert_eq!(trial.holds("InFront", &[&here, &facing, &ahead]), side > 0.0);
            let beside = at([sideways[0], side, sideways[2]], &[0.0, facing[1], 0.0]);
            assert_eq!(trial.holds("OnLeft", &[&here, &facing, &beside]), side < 0.0);
        }
    });
}

#[test]
fn a_view_cone_ends_at_its_spread() {
    on_every_target(|trial| {
        let (here, facing, spread) = (trial.vector(10000.0), trial.rotator(), trial.number(0.5, 120.0));
        let roll = trial.number(0.0, 7.0);
        let sees = |degrees: f64| {
            let local = spin(spin([1.0, 0.0, 0.0], [0, 1], degrees.to_radians()), [1, 2], roll);
            let there = along(&here, &to_world(local, &facing), 5000.0).map(single);
            trial.holds("InViewCone", &[&here, &facing, &there, &[spread]])
        };
        assert!(sees(spread - 0.25) && !sees(spread + 0.25));
    });
}

#[test]
fn the_angle_between_vectors_is_right_when_they_are_parallel_too() {
    on_every_target(|trial| {
        let (a, b) = (trial.vector(10000.0), trial.vector(1.0));
        for other in [b, a, a.map(|part| single(part * 0.3)), a.map(|part| single(part * -7.0))] {
            trial.assert_near(&trial.call("AngleBetween", &[&a, &other]), &[degrees_between(&a, &other)], 0.01);
        }
    });
}

#[test]
fn the_level_side_is_the_right_axis_of_a_viewer_with_no_roll() {
    on_every_target(|trial| {
        let [forward, right, _] = axes(&[trial.number(-16000.0, 16000.0), trial.number(0.0, 65536.0), 0.0]);
        trial.assert_near(&trial.call("LevelRight", &[&forward.map(single)]), &right, 1e-5);
    });
}

#[test]
fn turning_a_vector_is_yawing_it() {
    on_every_target(|trial| {
        let (v, angle) = (trial.vector(4096.0), trial.number(-360.0, 360.0));
        let yawed = |degrees: f64| to_world(v, &[0.0, degrees / 360.0 * 65536.0, 0.0]);
        trial.assert_near(&trial.call("TurnVector", &[&v, &[angle]]), &yawed(angle), 0.1);
        trial.assert_near(&trial.call("TurnRight90", &[&v]), &yawed(90.0), 1e-9);
        trial.assert_near(&trial.call("TurnLeft90", &[&v]), &yawed(-90.0), 1e-9);
    });
}

#[test]
fn a_rotator_turns_in_its_own_frame() {
    on_every_target(|trial| {
        let (facing, change) = (trial.rotator(), trial.rotator());
        let turned = axes(&trial.call("TurnRotator", &[&facing, &change]));
        trial.assert_near(&turned.concat(), &axes(&change).map(|axis| to_world(axis, &facing)).concat(), 0.002);
    });
}

#[test]
fn a_roll_to_the_right_dips_the_right_wing() {
    on_every_target(|trial| {
        let (facing, roll) = (trial.rotator(), trial.number(0.0, 16384.0).round());
        let (sine, cosine) = (roll / 65536.0 * std::f64::consts::TAU).sin_cos();
        let [_, right, up] = axes(&facing);
        let [_, wing, _] = axes(&trial.call("TurnRotator", &[&facing, &[0.0, 0.0, roll]]));
        trial.assert_near(&[dot(&wing, &right), dot(&wing, &up)], &[cosine, -sine], 0.002);
    });
}

#[test]
fn turning_toward_a_rotator_takes_the_shortest_path_at_an_even_pace() {
    on_every_target(|trial| {
        let (facing, goal, share) = (trial.rotator(), trial.rotator(), trial.number(0.0, 1.0));
        let between = trial.call("TurnToward", &[&facing, &goal, &[share]]);
        let whole = degrees_apart(&facing, &goal);
        let parts = [degrees_apart(&facing, &between), degrees_apart(&between, &goal)];
        trial.assert_near(&parts, &[whole * share, whole * (1.0 - share)], 0.1);
    });
}

#[test]
fn the_difference_of_angles_reaches_the_goal_within_half_a_turn() {
    on_every_target(|trial| {
        for (name, turn) in [("AngleDifference", 360.0), ("YawDifference", 65536.0)] {
            let [angle, goal, _] = trial.vector(2.0 * turn).map(f64::round);
            let difference = trial.call(name, &[&[angle, goal]])[0];
            let turns = (angle + difference - goal) / turn;
            assert!(difference.abs() <= turn / 2.0 + 0.001 && (turns - turns.round()).abs() < 3e-6);
        }
    });
}

#[test]
fn damping_and_reflecting_change_only_the_part_along_the_normal() {
    on_every_target(|trial| {
        let (velocity, surface, factor) = (trial.vector(10000.0), trial.vector(1.0), trial.number(-2.0, 1.0));
        let damped = trial.call("DampVelocity", &[&velocity, &surface, &[factor]]);
        let reflected = trial.call("ReflectVelocity", &[&velocity, &surface]);
        let normal = unit(&surface);
        for (after, kept) in [(&damped, 1.0 + factor), (&reflected, -1.0)] {
            let change = minus(after, &velocity);
            trial.assert_near(&[dot(after, &normal)], &[dot(&velocity, &normal) * kept], 0.1);
            trial.assert_near(&[dot(&change, &normal).abs()], &[size(&change)], 0.1);
        }
    });
}

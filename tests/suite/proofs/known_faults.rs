//! Formulas that once got a wrong script and a clean report, at the inputs that showed it.

use super::assert_holds;
use super::judge::case::Case;
use super::judge::command::{self, Answer};
use super::judge::search::Search;

/// `exact` was worked out elsewhere, so it checks the judge too.
#[track_caller]
fn assert_right_at(case: &Case, emitted: &Answer, point: &[f64], exact: f64) {
    let point = Vec::from_iter(point.iter().map(|&x| f64::from(x as f32)));
    let value = case.exact().value(&point);
    assert!((value - exact).abs() < 1e-6 * exact.max(1.0), "{case} is {value} at {point:?}");
    assert!(Search::new(case, emitted).is_judged(&point), "{case} is excused at {point:?}");
    assert_holds(case, emitted, &[point]);
}

#[track_caller]
fn assert_compiles_right_at(case: &Case, point: &[f64], exact: f64) {
    assert_right_at(case, &command::emit(case).accepted(case), point, exact);
}

#[test]
fn a_zone_round_a_point_in_space_is_kept() {
    let case = Case::new("max(0, 1 - distance(p, vec(3000, -5000, 2000)) / 256)", "p:vec=-8192..8192", "mwscript");
    assert_compiles_right_at(&case, &[3000.0, -5000.0, 2000.0], 1.0);
}

#[test]
fn a_zone_in_assumed_ranges_is_kept() {
    let case = Case::new("max(0, 1 - hypot(x - 120000, y + 80000) / 512)", "x y", "mwscript");
    assert_compiles_right_at(&case, &[120_000.0, -80_000.0], 1.0);
}

#[test]
fn a_bump_on_a_slope_is_kept() {
    let formula = "exp(-((x - 1200)^2 + (y + 800)^2 + (z - 55)^2) / 100) + x / 4096";
    let case = Case::new(formula, "x=-4096..4096 y=-4096..4096 z=-4096..4096", "mwscript").within("0.001");
    assert_compiles_right_at(&case, &[1200.0, -800.0, 55.0], 1.292_968_75);
}

#[test]
fn a_root_keeps_its_guard_when_rounding_can_cross_the_where() {
    let case = Case::new("sqrt(1 - x^2 - y^2)", "x=-1..1 y=-1..1", "mwscript").within("0.001");
    let case = case.only_where("1 - x^2 - y^2 > 0.00000001");
    assert_compiles_right_at(&case, &[0.999_821_723, -0.018_881_473_7], 0.000_115);
}

#[test]
fn a_division_keeps_its_guard_when_rounding_can_cross_the_where() {
    let case = Case::new("1 / sqrt(b^2 - 4*a*c)", "a=0.1..10 b=-100..100 c=-100..100", "mwscript");
    let case = case.only_where("b^2 - 4*a*c > 0.0002");
    let emitted = command::emit(&case).accepted(&case);
    assert_never_stops(&case, &emitted, &[7.428_648_95, -52.265_049, 91.929_069_5]);
}

#[test]
fn a_where_that_rounding_can_cross_gets_a_guard_and_no_refusal() {
    let case = Case::new("1 / (a * b - c)", "a=1..100 b=1..100 c=1..100", "mwscript").only_where("a * b > c");
    // The product passes `c` by one part in 2^46, which f32 rounds away.
    let step = f64::from(f32::EPSILON);
    assert_never_stops(
        &case,
        &command::emit(&case).accepted(&case),
        &[2.0 + 2.0 * step, 2.0 + 2.0 * step, 4.0 + 8.0 * step],
    );
}

/// Beside a pole f32 has no digits left, so all that can be asked is a number, and what the report claims.
#[track_caller]
fn assert_never_stops(case: &Case, emitted: &Answer, point: &[f64]) {
    let (search, point) = (Search::new(case, emitted), Vec::from_iter(point.iter().map(|&x| f64::from(x as f32))));
    assert!(search.is_judged(&point), "{case} is excused at {point:?}");
    assert_holds(case, emitted, &[point]);
}

#[test]
fn an_overflow_at_one_combination_is_refused() {
    let formula = "if a == 777 and b == 4242 and c == 99 then a * b * 1000 else 0";
    let answer = command::emit(&Case::new(formula, "a:int=0..100000 b:int=0..100000 c:int=0..100000", "mwscript"));
    let names_the_cause = ["32", "overflow", "2147483647"].iter().any(|word| answer.stderr.contains(word));
    assert!(!answer.is_accepted && names_the_cause, "{}\n{}", answer.stderr, answer.json);
}

#[test]
fn an_arcsine_is_right_in_its_steepest_corner() {
    let case = Case::new("cbrt(mx) * asin(lv / 80 * k)", "mx=1..1000 lv:int=1..80 k=0..1", "mwscript");
    assert_compiles_right_at(&case, &[1.863_720_89, 80.0, 0.999_999_762], 1.932_217);
}

#[test]
fn a_fade_between_two_far_points_is_right() {
    let formula = "smoothstep(64, 32, distance(p, q + vec(0, 0, 128)))";
    let case = Case::new(formula, "p:vec=-100000..100000 q:vec=-100000..100000", "mwscript");
    let point = [-99_999.710_9, 94_268.593_8, 65_654.257_8, -100_000.0, 94_268.320_3, 65_478.214_8];
    assert_compiles_right_at(&case, &point, 0.497_908_6);
}

/// As written, f32 cannot meet this tolerance, so a refusal is right too, and so is a warning that it may be broken.
#[test]
fn a_great_circle_is_right_near_the_antipode_or_has_no_clean_report() {
    let formula = "acosd(sind(a) * sind(b) + cosd(a) * cosd(b) * cosd(l))";
    let case = Case::new(formula, "a=-90..90 b=-90..90 l=-180..180", "papyrus").within("0.035");
    let emitted = command::emit(&case);
    if emitted.is_accepted && emitted.stderr.contains("no proof was found that `result` is within its tolerance") {
        assert!(!emitted.is_certain());
    } else if emitted.is_accepted {
        assert_right_at(&case, &emitted, &[22.788_288_1, -22.754_961, -179.986_023], 179.9643);
    } else {
        assert!(emitted.complaint().contains("0.035"), "{}", emitted.stderr);
    }
}

//! Inputs whose results are known without computing, above all the degenerate ones that the recipes' comments name.

use super::{TARGETS, emitted, is_near, single};
use crate::conformance::claims;

/// A recipe, its inputs, its outputs, and the error allowed. Commas between arguments are only for the reader.
const EXAMPLES: &[(&str, &str, &str, f64)] = &[
    ("DirectionTo", "5 6 7, 5 6 7", "0 0 0", 0.0),
    ("DirectionTo", "0 0 0, 1e-45 0 1e-30", "0 0 0", 1e-5),
    ("DistanceTo", "5 6 7, 5 6 7", "0", 0.0),
    ("NearerThan", "5 6 7, 5 6 7, 0", "0", 0.0),
    ("PointAlong", "1 2 3, 16384 0 0, 100", "1 2 103", 0.1),
    ("ClosestOnLine", "9 9 9, 1 2 3, 1 2 3", "1 2 3", 0.0),
    ("ClosestOnLine", "50 9 0, 0 0 0, 10 0 0", "50 0 0", 0.001),
    ("ClosestOnSegment", "9 9 9, 1 2 3, 1 2 3", "1 2 3", 0.0),
    ("ClosestOnSegment", "50 9 0, 0 0 0, 10 0 0", "10 0 0", 0.001),
    ("InBeam", "3 4 0, 0 0 0, 0 0 0, 6", "1", 0.0),
    ("InBeam", "3 4 0, 0 0 0, 0 0 0, 4", "0", 0.0),
    ("ChangeAxes", "1 2 3, 4 5 6, 1, 1, 0", "4 5 3", 0.0),
    ("ChangeAxes", "1 2 3, 4 5 6, 0, 1, 1", "1 5 6", 0.0),
    ("FacePoint", "5 6 7, 5 6 7", "0 0 0", 0.0),
    ("FacePoint", "5 6 7, 5 6 99", "16384 0 0", 2.0),
    ("InFront", "5 6 7, 0 0 0, 5 6 7", "0", 0.0),
    ("OnLeft", "5 6 7, 0 0 0, 5 6 7", "0", 0.0),
    ("OnLeft", "0 0 0, 16384 0 0, 0 -10 0", "1", 0.0),
    ("OnLeft", "0 0 0, 16384 0 0, 0 10 0", "0", 0.0),
    ("InViewCone", "5 6 7, 0 0 0, 5 6 7, 10", "1", 0.0),
    ("InViewCone", "0 0 0, 0 0 0, -10 0 0, 170", "0", 0.0),
    ("AngleBetween", "0 0 0, 1 2 3", "0", 0.0),
    ("AngleBetween", "1e-30 0 0, 0 1e-30 0", "0", 0.0),
    ("AngleBetween", "1 2 3, 2 4 6", "0", 0.01),
    ("AngleBetween", "1 2 3, -1 -2 -3", "180", 0.01),
    ("LevelRight", "0 0 1", "0 1 0", 0.0),
    ("LevelRight", "0 0 0", "0 1 0", 0.0),
    ("TurnVector", "1000 0 5, 20", "939.693 342.020 5", 0.1),
    ("TurnToward", "100 200 300, 100 200 300, 0.5", "100 200 300", 16.0),
    ("TurnToward", "0 64536 0, 0 3000 0, 0.5", "0 1000 0", 16.0),
    ("AngleDifference", "350, 10", "20", 0.001),
    ("YawDifference", "65000, 100", "636", 0.0),
    ("YawDifference", "0, 32768", "-32768", 0.0),
    ("DampVelocity", "300 0 -400, 0 0 1, -1", "300 0 0", 0.001),
    ("DampVelocity", "300 0 -400, 0 0 0, -1", "300 0 -400", 0.0),
    ("ReflectVelocity", "300 0 -400, 0 0 0.5", "300 0 400", 0.001),
    ("ReflectVelocity", "300 0 -400, 0 0 0", "300 0 -400", 0.0),
    ("LeadTarget", "0 0 0, 400 0 0, 0 300 0, 500", "0.8 0.6 0, 1, 1", 0.0001),
    ("LeadTarget", "5 6 7, 5 6 7, 900 0 0, 500", "0 0 0, 0, 1", 0.0),
    ("LeadTarget", "0 0 0, 400 0 0, 900 0 0, 500", "1 0 0, 0, 0", 0.0001),
    ("LeadTarget", "0 0 0, 400 0 0, 500 0 0, 500", "1 0 0, 0, 0", 0.0001),
    ("LeadTarget", "0 0 0, 400 0 0, 0 500 0, 500", "1 0 0, 0, 0", 0.0001),
    ("LeadTarget", "0 0 0, 400 0 0, -500 0 0, 500", "1 0 0, 0.4, 1", 0.0001),
    ("LaunchAngle", "500, 0, 1000, 1000", "15, 75, 1", 0.05),
    ("LaunchAngle", "5000, 0, 1000, 1000", "45, 45, 0", 0.05),
    ("LaunchAngle", "0, 0, 1000, 1000", "0, 90, 1", 0.05),
    ("LaunchAngle", "0, 100, 1000, 1000", "90, 90, 1", 0.05),
    ("LaunchAngle", "0, -100, 1000, 1000", "-90, 90, 1", 0.05),
    ("LaunchAngle", "0, 5000, 1000, 1000", "90, 90, 0", 0.05),
    ("LaunchAngle", "100, 100, 1000, 0", "45, 90, 1", 0.05),
    ("HeadingAndPitch", "5 6 7, 5 6 7", "0, 0", 0.01),
    ("HeadingAndPitch", "5 6 7, 5 6 99", "0, -90", 0.01),
    ("HeadingAndPitch", "0 0 0, 5 0 -5", "90, 45", 0.01),
    ("PointAhead", "1 2 3, 0, 100", "1 102 3", 0.01),
    ("RotateAbout", "0 100 7, 0 0 0, 90", "100 0 7", 0.01),
    ("RotateAbout", "5 6 7, 5 6 7, 33", "5 6 7", 0.0),
    ("HourOfDay", "812.75", "18", 0.0001),
    ("HitAngles", "5 6 7, 1024, 0, 5 6 7, 16, 1", "89.94, 89.94, 89.94, 89.94, 89.94, 89.94, 1", 0.11),
    ("HitZone", "5 6 7, 100, 0, 5 6 7, 128, 1", "3", 0.0),
    ("HitZone", "0 0 0, 120, -90, 100 0 0, 128, 1", "1", 0.0),
    ("HitZone", "0 0 0, 120, 90, 100 0 0, 128, 1", "6", 0.0),
    ("SquareRoot", "-4", "0", 0.0),
    ("Tangent", "89.99", "572.957", 0.12),
    ("NaturalLog", "0", "-27.63102", 0.00003),
    ("CommonLog", "0", "-12", 0.00001),
    ("IntPower", "0, -1", "0", 0.0),
    ("IntPower", "0, 0", "1", 0.00001),
    ("IntPower", "-2, 3", "-8", 0.00008),
    ("IntRoot", "-8, 3", "-2", 0.0002),
    ("IntRoot", "-8, 2", "0", 0.0),
    ("IntRoot", "0, 12", "0", 0.00001),
    ("Modulus", "-8, 10", "2", 0.0),
    ("Modulus", "100000, 3", "1", 0.0),
    ("Modulus", "5, 0", "0", 0.0),
    ("Power", "0, -1", "0", 0.0),
    ("Power", "0, 0", "1", 0.0001),
    ("Power", "0, 0.5", "0", 0.000001),
    ("XpForLevel", "1", "0", 0.0),
    ("XpForLevel", "3", "250", 0.0),
    ("LevelForXp", "16000000", "100", 0.0),
    ("AtLeast", "0, 5, 0", "1", 0.0001),
    ("AtLeast", "6, 5, 1", "0", 0.0),
    ("AtLeast", "2, 3, 0.5", "0.5", 0.0001),
    ("EaseIn", "0.5", "0.125", 0.0001),
    ("EaseOut", "0.5", "0.875", 0.0001),
    ("EaseInOut", "0.75", "0.9375", 0.0001),
    ("EaseSine", "0.25", "0.146447", 0.0001),
    ("EaseBack", "0.58", "1.1", 0.0002),
    ("EaseElastic", "0.3", "0.9125", 0.001),
    ("EaseBounce", "0.545454", "0.75", 0.0001),
    ("LinearFalloff", "100, 100, 400", "1", 0.0),
    ("LinearFalloff", "200, 100, 400", "0.75", 0.0001),
    ("LinearFalloff", "900, 100, 400", "0", 0.0),
    ("SmoothFalloff", "0, 100, 400", "1", 0.0),
    ("SmoothFalloff", "200, 100, 400", "0.84375", 0.0001),
    ("SmoothFalloff", "500, 100, 400", "0", 0.0),
];

fn numbers(text: &str) -> Vec<f64> {
    text.split_whitespace().map(|number| single(number.trim_end_matches(',').parse().unwrap())).collect()
}

pub fn inputs(name: &str) -> impl Iterator<Item = Vec<f64>> {
    EXAMPLES.iter().filter(move |example| example.0 == name).map(|example| numbers(example.1))
}

#[test]
fn known_and_degenerate_inputs_give_what_the_comments_say() {
    claims::assert_all(EXAMPLES.iter().flat_map(|&(name, inputs, expected, allowed)| {
        TARGETS.map(|target| match emitted(name, target).call(&numbers(inputs)) {
            found if is_near(&found, &numbers(expected), allowed) => Ok(()),
            found => Err(format!("{name}({inputs}) is {found:?} on {target}, not {expected}")),
        })
    }));
}

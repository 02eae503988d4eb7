//! Facts about experience, chances, flags and easing.

use mathscribe::formula::recipes;

use super::{TARGETS, emitted, on_every_target};
use crate::conformance::curves::choose;

#[test]
fn a_level_starts_at_exactly_its_experience() {
    for target in TARGETS {
        let level_for = |xp: f64| emitted("LevelForXp", target).call(&[xp])[0];
        for level in 2..=100 {
            let xp = (1..level).map(|own| 30.0 * f64::from(own).powf(1.4) + 70.0).sum::<f64>().ceil();
            assert_eq!(emitted("XpForLevel", target).call(&[level.into()]), [xp]);
            assert_eq!([level_for(xp - 1.0), level_for(xp)], [level - 1, level].map(f64::from));
        }
    }
}

#[test]
fn at_least_k_successes_is_the_tail_of_the_binomial() {
    on_every_target(|trial| {
        let (k, n, p) = (trial.number(0.0, 10.0).round(), trial.number(1.0, 10.0).round(), trial.number(0.0, 1.0));
        let fewer = (0..k.min(n + 1.0) as i32).map(|i| choose(n, i.into()) * p.powi(i) * (1.0 - p).powi(n as i32 - i));
        trial.assert_near(&trial.call("AtLeast", &[&[k, n, p]]), &[1.0 - fewer.sum::<f64>()], 0.0001);
    });
}

#[test]
fn a_flag_is_set_and_read_with_no_change_to_the_others() {
    on_every_target(|trial| {
        let (flags, bit) = (trial.random.below(1 << 24) as u32, trial.random.below(24) as u32);
        let call = |name, more: &[f64]| trial.call(name, &[&[flags.into(), bit.into()], more])[0] as u32;
        assert_eq!(call("HasFlag", &[]), flags >> bit & 1);
        assert_eq!([call("SetFlag", &[1.0]), call("SetFlag", &[0.0])], [flags | 1 << bit, flags & !(1 << bit)]);
    });
}

#[test]
fn every_easing_starts_at_0_and_ends_at_1() {
    for recipe in recipes::groups().into_iter().find(|group| group.name == "easing").unwrap().recipes {
        for target in TARGETS {
            let values = [-3.0, 0.0, 1.0, 7.0].map(|t| emitted(recipe.name, target).call(&[t])[0]);
            assert_eq!(values, [0.0, 0.0, 1.0, 1.0], "{} on {target}", recipe.name);
        }
    }
}

//! Finding recipes by name, and what is printed for each.

use std::collections::BTreeSet;

use mathscribe::formula::{elaborate, recipes};

use super::{emitted, names, source};

#[test]
fn each_group_lists_the_functions_of_its_file_with_their_comments() {
    for group in recipes::groups() {
        let formulas = elaborate::formulas(&source(group.name), None).unwrap();
        assert_eq!(formulas.len(), group.recipes.len());
        for (formula, recipe) in formulas.iter().zip(&group.recipes) {
            assert_eq!(formula.name, recipe.name);
            assert_eq!(formula.docs, [&[recipe.summary], &recipe.details[..]].concat());
            assert!(recipe.summary.ends_with('.') && !recipe.details.is_empty(), "{}", recipe.name);
            assert!(formula.inputs.iter().all(|input| input.declared), "{}", recipe.name);
        }
    }
}

#[test]
fn no_two_names_differ_only_in_case() {
    let all = [names(), recipes::groups().iter().map(|group| group.name).collect()].concat();
    assert_eq!(all.iter().map(|name| name.to_lowercase()).collect::<BTreeSet<_>>().len(), all.len());
}

#[test]
fn a_recipe_is_printed_with_only_the_lets_that_it_uses() {
    let lets = |name| source(name).text.lines().filter(|line| line.starts_with("let ")).count();
    assert_eq!(["AngleDifference", "LevelRight", "leadtarget"].map(lets), [0, 2, 3]);
    assert!(source("LevelRight").text.contains("# A shorter vector has no direction.\nlet tiny"));
}

#[test]
fn an_unknown_name_gets_suggestions() {
    let advice = |name| recipes::source(name).unwrap_err().help.remove(0);
    assert_eq!(advice("LeedTarget"), "did you mean `LeadTarget`?");
    assert_eq!(advice("closest"), "did you mean `ClosestOnLine` or `ClosestOnSegment`?");
    assert_eq!(advice(""), "`mathscribe recipes` lists them all");
}

#[test]
fn no_global_is_cut_short_to_fit_morrowind() {
    for name in names() {
        let function = &emitted(name, "mwscript").compiled.functions[0];
        let inputs = function.inputs.iter().map(|input| (&input.name, &input.variables));
        for (part, variables) in inputs.chain(function.outputs.iter().map(|output| (&output.name, &output.variables))) {
            let whole = format!("{name}_{part}");
            let is_whole = |variable: &String| {
                let rest = variable.strip_prefix(&whole);
                rest.is_some_and(|rest| ["", "_x", "_y", "_z", "_pitch", "_yaw", "_roll"].contains(&rest))
            };
            assert!(variables.iter().all(is_whole), "{variables:?}");
        }
    }
}

//! The cost and the accuracy of a formula do not depend on how it is spelt.

mod accurate;
mod advice;
mod cheaper;
mod instructions;

use crate::proofs::assert_holds;
use crate::proofs::judge::case::Case;
use crate::proofs::judge::command::{self, Answer};

/// Its script, which an independent search has held to the formula as written.
#[track_caller]
fn emitted(case: &Case, flags: &[&str]) -> Answer {
    let answer = command::emit_with(case, flags).accepted(case);
    assert_holds(case, &answer, &[]);
    answer
}

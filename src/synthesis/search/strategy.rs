//! The order in which the search tries things: the cheap forms first, and the careful ones only if those fail.

use super::Search;
use crate::base::graph::Scalar;
use crate::driver::options::{Method, Options, Reduction};
use crate::formula::{Builtin, Formula, Op};
use crate::program::Native;
use crate::synthesis::approx::FitOptions;
use crate::synthesis::builder::Abilities;
use crate::synthesis::lower::{NativeVectors, Nudge, Style};
use crate::verify;

/// All are below the 0.001% from a jump within which a result may be on the wrong side. The first moves nothing,
/// and only asks for all the accuracy there is.
const NUDGES: [Nudge; 5] = [
    Nudge { relative: 0.0, absolute: 0.0 },
    Nudge { relative: 3e-7, absolute: 0.0 },
    Nudge { relative: 4e-6, absolute: 0.0 },
    Nudge { relative: 1e-6, absolute: 1e-6 },
    Nudge { relative: 4e-6, absolute: 4e-6 },
];

const MOST_CALLS_IN_FOUR_PIECES: usize = 8;
const MOST_CALLS_IN_PIECES: usize = 24;

#[derive(Clone, Copy)]
pub struct Attempt {
    pub style: Style,
    /// Looks for far more accurate candidates, and for whole fits at any cost.
    pub is_thorough: bool,
    /// Keeps the text short, for a script that was too long for its game.
    pub is_compact: bool,
}

pub fn abilities(options: &Options) -> Abilities {
    Abilities { target: options.target, natives: options.natives }
}

/// A number of terms asks for a polynomial, whatever the game has.
fn method(options: &Options) -> Method {
    match options.method {
        Method::Auto | Method::Native if options.terms.is_some() => Method::Minimax,
        // It only changes which candidates are gathered.
        Method::Native => Method::Auto,
        method => method,
    }
}

/// Roughly how many calls need approximating.
fn calls(formula: &Formula) -> usize {
    use Builtin::*;
    let is_plain = |builtin| {
        matches!(
            builtin,
            Abs | Sign | Floor | Ceil | Round | Trunc | Min | Max | Clamp | Lerp | Smoothstep | Sqrt | Deg | Rad
        )
    };
    formula.graph.ids().filter(|&id| matches!(formula.graph[id].op, Op::Call(builtin) if !is_plain(builtin))).count()
}

pub fn attempts(search: &Search) -> Vec<Attempt> {
    let is_auto = method(search.options) == Method::Auto;
    let native_powers = is_auto && abilities(search.options).has(Native::Pow);
    let thrifty = Style {
        rearranges: true,
        careful: false,
        series_near_zero: !is_auto,
        native_powers,
        native_vectors: NativeVectors::None,
        nudge: None,
    };
    let first =
        Attempt { style: thrifty, is_thorough: false, is_compact: calls(search.formula) > MOST_CALLS_IN_PIECES };
    let mut attempts = Vec::new();
    if abilities(search.options).has(Native::Length) && !search.formula.spatial_calls.is_empty() {
        let choices = [NativeVectors::All, NativeVectors::WithoutRotators].into_iter().skip(usize::from(!is_auto));
        attempts.extend(choices.map(|native_vectors| Attempt { style: Style { native_vectors, ..thrifty }, ..first }));
    }
    attempts.push(first);
    let has_whole_inputs = search.formula.inputs.iter().all(|input| input.ty != Scalar::Float);
    if has_whole_inputs && !verify::jump_feeds(search.formula).is_empty() {
        attempts.extend(NUDGES.map(|nudge| Attempt { style: Style { nudge: Some(nudge), ..thrifty }, ..first }));
    }
    let exact_near_zero = Style { series_near_zero: true, ..thrifty };
    let last_resorts =
        [exact_near_zero, Style { careful: true, ..exact_near_zero }, Style { rearranges: false, ..exact_near_zero }];
    attempts.extend(last_resorts.map(|style| Attempt { style, is_thorough: true, ..first }));
    attempts
}

impl Attempt {
    pub fn options(&self, search: &Search) -> FitOptions {
        let options = search.options;
        FitOptions {
            abilities: abilities(options),
            method: method(options),
            terms: options.terms,
            reduction: options.reduction,
            textbook: search.only_reports,
            aim: if self.is_thorough { 0.02 } else { 0.6 },
            // Pieces trade lines for operations, and a long formula has no lines to spare.
            most_pieces: match calls(search.formula) {
                _ if self.is_compact || method(options) != Method::Auto => 1,
                0..=MOST_CALLS_IN_FOUR_PIECES => 4,
                _ => 2,
            },
            has_sibling: false,
        }
    }

    /// A user who names a method or a reduction expects to see it, so whole fits are then a last resort.
    pub fn fuses(&self, options: &Options) -> bool {
        let is_free = options.method == Method::Auto && options.reduction == Reduction::Auto;
        options.terms.is_none() && options.method != Method::Taylor && (is_free || self.is_thorough)
    }
}

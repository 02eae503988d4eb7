//! The forms in which a formula can be lowered: the cheap ones first, and the careful ones for when those fail.

use std::collections::VecDeque;

use super::Search;
use crate::base::graph::Scalar;
use crate::formula::{Builtin, Formula, Op};
use crate::program::Native;
use crate::synthesis::approx::FitOptions;
use crate::synthesis::lower::{Lowering, NativeVectors, Nudge, StepOutline, Style};
use crate::synthesis::{Method, Reduction, Settings};
use crate::verify;
use crate::verify::behaviour::Property;

/// All are below the 0.001% from a jump within which a result may be on the wrong side. The first moves nothing,
/// and only asks for all the accuracy there is.
const NUDGES: [Nudge; 5] = [
    Nudge { relative: 0.0, absolute: 0.0 },
    Nudge { relative: 3e-7, absolute: 0.0 },
    Nudge { relative: 4e-6, absolute: 0.0 },
    Nudge { relative: 1e-6, absolute: 1e-6 },
    Nudge { relative: 4e-6, absolute: 4e-6 },
];

/// Pieces trade lines for operations, and a long formula has no lines to spare.
const MOST_CALLS_IN_FOUR_PIECES: usize = 8;
pub const MOST_CALLS_IN_PIECES: usize = 24;

/// A cost that no script reaches.
pub const UNLIMITED: u32 = 100_000;

#[derive(Clone, Copy)]
pub struct Strategy {
    pub style: Style,
    /// Looks for far more accurate candidates, and for whole fits at any cost.
    pub is_thorough: bool,
    /// Keeps the text short, for a script that was too long for its game.
    pub is_compact: bool,
    /// For a formula whose cheapest script could not be proved: trusts no sample to say what a call may be off by, and
    /// leaves half of the tolerance to rounding.
    pub is_cautious: bool,
    /// For one whose script was not even proved safe.
    pub divides_plainly: bool,
    /// The part of each tolerance that fits are made for.
    pub aim: f64,
    /// A script must cost less than this.
    pub cost_limit: u32,
}

/// Roughly how many calls need approximating.
pub fn calls(formula: &Formula) -> usize {
    use Builtin::*;
    let is_plain = |builtin| {
        matches!(
            builtin,
            Abs | Sign | Floor | Ceil | Round | Trunc | Min | Max | Clamp | Lerp | Smoothstep | Sqrt | Deg | Rad
        )
    };
    let is_fitted = |op: &Op| {
        matches!(op, Op::Tail(_) | Op::Table(_) | Op::Root(_)) || matches!(*op, Op::Call(builtin) if !is_plain(builtin))
    };
    varying(formula).filter(|op| is_fitted(op)).count()
}

/// The operations that are left once constants are folded.
pub fn varying(formula: &Formula) -> impl Iterator<Item = &Op> {
    let mut varies = Vec::new();
    formula.graph.ids().map(|id| &formula.graph[id]).filter_map(move |node| {
        let is_free = matches!(node.op, Op::Input(_) | Op::Bound(_));
        varies.push(is_free || node.args.iter().any(|arg| varies[arg.index()]));
        varies[varies.len() - 1].then_some(&node.op)
    })
}

pub fn strategies(search: &Search) -> VecDeque<Strategy> {
    let is_auto = search.settings.fit_method() == Method::Auto;
    let native_powers = is_auto && search.settings.abilities().has(Native::Pow);
    let thrifty = Style {
        rearranges: true,
        careful: false,
        series_near_zero: !is_auto || search.starts_with_series,
        native_powers,
        native_vectors: NativeVectors::None,
        keeps_integers: search.keeps_integers,
        keeps_bounds: search.requirement.properties.contains(&Property::Limits),
        nudge: None,
    };
    let first = Strategy {
        style: thrifty,
        is_thorough: false,
        is_cautious: false,
        divides_plainly: false,
        aim: 1.0,
        cost_limit: UNLIMITED,
        is_compact: calls(search.formula()) > MOST_CALLS_IN_PIECES,
    };
    let mut strategies = VecDeque::new();
    if search.settings.abilities().has(Native::Length) && !search.formula().spatial_calls.is_empty() {
        let choices = [NativeVectors::All, NativeVectors::WithoutRotators].into_iter().skip(usize::from(!is_auto));
        strategies
            .extend(choices.map(|native_vectors| Strategy { style: Style { native_vectors, ..thrifty }, ..first }));
    }
    strategies.push_back(first);
    let has_whole_inputs = search.formula().inputs.iter().all(|input| input.ty != Scalar::Float);
    if has_whole_inputs && !verify::jump_feeds(search.formula()).is_empty() {
        strategies.extend(NUDGES.map(|nudge| Strategy { style: Style { nudge: Some(nudge), ..thrifty }, ..first }));
    }
    let exact_near_zero = Style { series_near_zero: true, ..thrifty };
    let last_resorts =
        [exact_near_zero, Style { careful: true, ..exact_near_zero }, Style { rearranges: false, ..exact_near_zero }];
    // The search of the same form that starts the other way has these too.
    if !search.starts_with_series {
        strategies.extend(last_resorts.map(|style| Strategy { style, is_thorough: true, ..first }));
    }
    strategies
}

/// Equal for searches that start from the same steps.
pub fn outline(search: &Search) -> StepOutline {
    let settings = search.settings;
    Lowering::new(search.formula(), strategies(search)[0].style, settings.abilities(), settings.clamp).outline()
}

impl Strategy {
    pub fn options(&self, search: &Search) -> FitOptions {
        let settings = search.settings;
        FitOptions {
            abilities: settings.abilities(),
            method: settings.fit_method(),
            terms: settings.terms,
            reduction: settings.reduction,
            textbook: search.requirement.only_reports,
            // A first look leaves 40% for rounding and the other calls. A thorough one leaves nearly all of it.
            goal_ratio: if self.is_thorough {
                0.02
            } else if self.is_cautious {
                0.3
            } else {
                0.6
            },
            most_pieces: match calls(search.formula()) {
                _ if self.is_compact || settings.fit_method() != Method::Auto => 1,
                0..=MOST_CALLS_IN_FOUR_PIECES => 4,
                _ => 2,
            },
            has_sibling: false,
            has_whole_argument: false,
            divides_plainly: self.divides_plainly,
            behaves: search.shapes_fits,
        }
    }

    /// A user who names a method or a reduction expects to see it, so whole fits are then a last resort.
    pub fn fuses(&self, settings: Settings) -> bool {
        let is_free = settings.method == Method::Auto && settings.reduction == Reduction::Auto;
        settings.terms.is_none() && settings.method != Method::Taylor && (is_free || self.is_thorough)
    }
}

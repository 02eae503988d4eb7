//! The games, as data. Lowering asks a target what it offers, and never tests for a game by name.

mod costs;
mod tables;

pub use costs::Costs;

use crate::base::float::EXACT_INTEGERS;
use crate::base::interval::Interval;
use crate::program::Native;

/// Names a folder of `languages`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LanguageId {
    MwScript,
    ObScript,
    Papyrus,
    UnrealScript,
    Cpp,
}

/// What is known about storing a float in an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    Truncates,
    /// A negative value may go either way.
    TruncatesWhenPositive,
    /// Some builds round to the nearest.
    MayRound,
}

/// What OBSE or xNVSE adds to ObScript itself: user functions, `let` and `While`.
#[derive(Clone, Copy, Debug)]
pub struct Extender {
    pub name: &'static str,
    /// Of a user function.
    pub most_parameters: usize,
    /// Whether `&&` and `||` in `let` and `eval` skip a right side that cannot change the result.
    pub short_circuits: bool,
}

#[derive(Debug)]
pub struct Target {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// The games that run it, for people to read.
    pub games: &'static str,
    #[doc(hidden)]
    pub language: LanguageId,
    #[doc(hidden)]
    pub conversion: Conversion,
    #[doc(hidden)]
    pub costs: Costs,
    /// Whether there is a 16-bit integer type.
    pub has_short: bool,
    /// Whether `/` on two integers surely drops the fraction, and does no worse than stop the script.
    pub divides_integers: bool,
    /// Whether every variable and literal is an f64, as in a [wide](crate::program::Program::is_wide) program.
    #[doc(hidden)]
    pub has_doubles: bool,
    #[doc(hidden)]
    pub has_loops: bool,
    #[doc(hidden)]
    pub extender: Option<Extender>,
    /// Whether UnrealScript has `?:`. We only read it.
    pub has_choice_operator: bool,
    /// In UnrealScript and ObScript, the call that shows a message, which is empty if there is none. Then the one that
    /// starts and stops a timer.
    pub log: &'static str,
    pub stopwatch: Option<&'static str>,
    /// Whether vectors and rotators are types of the language.
    pub has_vectors: bool,
    /// Whether a call needs a statement of its own, and a variable as its argument.
    pub calls_stand_alone: bool,
    /// The inexact natives that are known to be correctly rounded. A proof names any other that it relies on.
    #[doc(hidden)]
    pub correctly_rounded: &'static [Native],
    /// The natives that are themselves written in script, and so are slower than the same code inline.
    #[doc(hidden)]
    pub scripted: &'static [Native],
    /// The functions that a script extender adds to MWScript, which need `setx` and a compiler of their own.
    #[doc(hidden)]
    pub extension: &'static [(Native, &'static str)],
    /// Groups of natives with their spellings. `Dot`, `Cross` and those that are not words are infix operators.
    natives: &'static [&'static [(Native, &'static str)]],
}

impl Target {
    /// The game whose scripts call a native plugin.
    pub const SKYRIM: Self = tables::SKYRIM;

    pub fn all() -> &'static [Target] {
        tables::ALL
    }

    /// Finds a target by its name or an alias, in any letter case.
    pub fn named(name: &str) -> Option<&'static Target> {
        let matches = |known: &&str| known.eq_ignore_ascii_case(name);
        Self::all().iter().find(|target| matches(&target.name) || target.aliases.iter().any(matches))
    }

    /// The prices that count executed instructions, for a game that runs more of those than a script has operations.
    #[doc(hidden)]
    pub fn instruction_costs(&self) -> Option<Costs> {
        Some(self.costs).filter(|costs| *costs == Costs::INSTRUCTIONS)
    }

    /// The integers on which its arithmetic is exact. With doubles, a step may still be rounded to f32.
    #[doc(hidden)]
    pub fn exact_integers(&self) -> Interval {
        if self.has_doubles {
            Interval::around_zero(EXACT_INTEGERS)
        } else {
            Interval::new(i32::MIN.into(), i32::MAX.into())
        }
    }

    /// The game's own come first, and are preferred to an extender's.
    #[doc(hidden)]
    pub fn natives(&self) -> impl Iterator<Item = (Native, &'static str)> {
        self.natives.iter().copied().chain([self.extension]).flatten().copied()
    }

    #[doc(hidden)]
    pub fn is_extension(&self, native: Native) -> bool {
        self.extension.iter().any(|&(known, spelling)| known == native && self.spelling(native) == Some(spelling))
    }

    #[doc(hidden)]
    pub fn spelling(&self, native: Native) -> Option<&'static str> {
        self.natives().find(|(known, _)| *known == native).map(|(_, spelling)| spelling)
    }
}

//! The names that the games keep for themselves, in any letter case. Every record's editor ID is taken too, which is why
//! each variable of ours has a prefix.

use crate::games::{LanguageId, Target};
use crate::languages::lists_word;

const KEYWORDS: &str = "\
    begin else elseif end endif float if int long player ref reference return scn scriptname set short to";

/// The functions whose names a formula might have, and the globals of the games.
const GAME: &str = "\
    activate cast disable dispel drop enable flee kill lock look message messagebox moveto reset resurrect rotate say \
    unlock wait yield gameday gamedayspassed gamehour gamemonth gameyear timescale";

const FALLOUT: &str = "sin cos tan log";

const EXTENDERS: &str = "\
    let eval while loop break continue call foreach goto label function print printc r rand flr fmod log10 sinh cosh \
    tanh atan2 datan2 squareroot dot cross det tr";

/// The verbs that start nearly every other function's name.
const VERBS: [&str; 3] = ["get", "is", "has"];

pub fn is_reserved(name: &str, target: &Target) -> bool {
    let lower = name.to_ascii_lowercase();
    let has_maths = target.natives().count() > 1;
    [(KEYWORDS, true), (GAME, true), (FALLOUT, has_maths), (EXTENDERS, target.extender.is_some())]
        .into_iter()
        .any(|(list, applies)| applies && lists_word(list, &lower))
        || target.natives().any(|(_, spelling)| spelling.eq_ignore_ascii_case(name))
}

/// A plain game's script may be opened with an extender.
pub fn is_reserved_anywhere(name: &str) -> bool {
    Target::all().iter().any(|target| target.language == LanguageId::ObScript && is_reserved(name, target))
}

/// For a name that nothing declares: whether it is more likely a function than a global.
pub fn looks_like_function(name: &str) -> bool {
    let name = name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    VERBS.iter().any(|verb| name.starts_with(verb)) || ["menumode", "player", "this"].contains(&name.as_str())
}

//! Keeps the 34th local of each type unused, in the user's script with the snippets in it.

use crate::base::diagnostic::Diagnostic;
use crate::languages::mwscript::limits::{FAULTY_LOCAL, LOCALS_OF_A_TYPE, NAME_LENGTH};
use crate::languages::script::{error, warning};
use crate::languages::splice::Splice;
use crate::languages::splice::locals::{Local, locals, mentions};

/// Puts unused locals in a region, so that one of them is the 34th of the type.
pub fn skip(splice: &mut Splice, ty: &'static str) -> Result<(), Diagnostic> {
    let mut all = locals(splice);
    let taken = Vec::from_iter(all.iter().map(|local| local.name.to_ascii_lowercase()));
    all.retain(|local| local.ty == ty);
    let mut count = all.len();
    if let Some(faulty) = all.get(FAULTY_LOCAL - 1).filter(|local| is_used(splice, local)) {
        let nearest =
            all[..FAULTY_LOCAL].iter().enumerate().rev().find_map(|(place, local)| Some((place, local.ours?)));
        if let Some((place, (index, row))) = nearest {
            let fill = &mut splice.fills[index];
            let stem = &fill.symbol[..fill.symbol.len().min(NAME_LENGTH - "_skip_float999".len())];
            let names = (1..).map(|number| format!("{stem}_skip_{ty}{number}"));
            let free = names.filter(|name| !taken.contains(&name.to_ascii_lowercase())).take(FAULTY_LOCAL - place);
            let remark = format!("; Unused, because this script's {FAULTY_LOCAL}th {ty} would misbehave.");
            fill.new_lines.splice(row..row, std::iter::once(remark).chain(free.map(|name| format!("{ty} {name}"))));
            count += FAULTY_LOCAL - place;
        } else {
            let message =
                format!("this is the script's {FAULTY_LOCAL}th `{ty}`, which misbehaves in the original game");
            splice.notes.push(warning(faulty.span, message, "declare an unused local in its place"));
        }
    }
    if count > LOCALS_OF_A_TYPE {
        let message = format!("the script would have {count} `{ty}` locals, and Morrowind allows {LOCALS_OF_A_TYPE}");
        let help = "split the script, or emit the function as a global script with `form = \"script\"` and a `path`";
        return Err(error(splice.fills[0].marker, message, help));
    }
    Ok(())
}

/// One of ours counts as used even if only another script would set it.
fn is_used(splice: &Splice, local: &Local) -> bool {
    let mut words = splice.fills.iter().flat_map(|fill| &fill.new_lines).flat_map(|line| line.split_whitespace());
    local.ours.is_some()
        || words.any(|word| word.eq_ignore_ascii_case(&local.name))
        || mentions(splice).any(|(_, token)| token.is_any(&[&local.name]))
}

//! A snippet's locals among the user's own: no clash of names, each declared before its first use, and no 34th in use.

use std::collections::HashMap;

use crate::base::diagnostic::{Diagnostic, Span};
use crate::languages::emit::{BEGIN_MARKER as BEGIN, END_MARKER as END};
use crate::languages::mwscript::limits::{FAULTY_LOCAL, LOCAL_TYPES, LOCALS_OF_A_TYPE, NAME_LENGTH};
use crate::languages::script::{error, warning};
use crate::languages::splice::lines::{HostLine, HostToken};
use crate::languages::splice::{Fill, Splice, markers};

struct Local {
    name: String,
    ty: &'static str,
    /// Its line, or else the marker of the region that declares it.
    span: Span,
    /// The fill and the new line that declare it, unless it is the user's.
    ours: Option<(usize, usize)>,
}

pub fn declare(splice: &mut Splice) -> Result<(), Diagnostic> {
    // What an earlier build put in a region of locals is not the user's.
    let mut apart = Vec::new();
    for index in 0..splice.fills.len() {
        let fill = &splice.fills[index];
        let region = splice.regions.iter().find(|region| region.is_named(&markers::locals_of(&fill.function)));
        let empty = Fill { new_lines: Vec::new(), ..fill.clone() };
        let emptied = region.map(|region| Fill { marker: region.marker, replaces: region.lines.clone(), ..empty });
        apart.push(emptied.is_some().then_some(splice.fills.len()));
        splice.fills.extend(emptied);
    }
    refuse_clashes(splice)?;
    refuse_orphans(splice)?;
    let top = end_of_declarations(splice);
    for (index, apart) in apart.into_iter().enumerate() {
        hoist(splice, index, apart, top);
    }
    splice.fills.sort_by_key(|fill| (fill.replaces.start, fill.replaces.end));
    LOCAL_TYPES.into_iter().try_for_each(|ty| skip_faulty_place(splice, ty))
}

fn declared<'t>(mut words: impl Iterator<Item = &'t str>) -> Option<(&'static str, &'t str)> {
    let first = words.next()?;
    Some((LOCAL_TYPES.into_iter().find(|ty| ty.eq_ignore_ascii_case(first))?, words.next()?))
}

fn declared_by<'t>(line: &HostLine<'t>) -> Option<(&'static str, &'t str)> {
    declared(line.code.iter().map(|token| token.text).filter(|text| *text != ","))
}

/// Every local of the resulting script, in order.
fn locals(splice: &Splice) -> Vec<Local> {
    let theirs = splice.kept().filter_map(|(position, line)| {
        let (ty, name) = declared_by(line)?;
        Some(((position, 1), Local { name: name.to_owned(), ty, span: line.span, ours: None }))
    });
    let ours = splice.fills.iter().enumerate().flat_map(|(index, fill)| {
        fill.new_lines.iter().enumerate().filter_map(move |(row, line)| {
            let (ty, name) = declared(line.split([' ', '\t', ';']).filter(|word| !word.is_empty()))?;
            let local = Local { name: name.to_owned(), ty, span: fill.marker, ours: Some((index, row)) };
            Some(((fill.replaces.start, 0), local))
        })
    });
    let mut all = Vec::from_iter(ours.chain(theirs));
    all.sort_by_key(|(position, _)| *position);
    all.into_iter().map(|(_, local)| local).collect()
}

fn refuse_clashes(splice: &Splice) -> Result<(), Diagnostic> {
    let script_name =
        splice.kept().find(|(_, line)| line.starts_with(&["begin"])).and_then(|(_, line)| line.code.get(1));
    let (ours, theirs): (Vec<_>, Vec<_>) = locals(splice).into_iter().partition(|local| local.ours.is_some());
    let mut taken: HashMap<String, Span> =
        theirs.iter().map(|local| (local.name.to_ascii_lowercase(), local.span)).collect();
    taken.extend(script_name.map(|name| (name.text.to_ascii_lowercase(), name.span)));
    for local in ours {
        if let Some(place) = taken.insert(local.name.to_ascii_lowercase(), local.span) {
            let message = format!("the name `{}` clashes with a local that mathscribe declares", local.name);
            let clash = error(place, message, "if you mean the function's own variable, delete your declaration");
            return Err(clash.help("otherwise rename yours, or give the output a `prefix`"));
        }
    }
    Ok(())
}

/// When an input or output is renamed, the user's code for the old name would fail with no more than a warning.
fn refuse_orphans(splice: &Splice) -> Result<(), Diagnostic> {
    let current = locals(splice);
    let replaced = splice.fills.iter().flat_map(|fill| &splice.lines[fill.replaces.clone()]);
    let mut dropped = Vec::from_iter(replaced.filter_map(declared_by).map(|(_, name)| name));
    dropped.retain(|name| current.iter().all(|local| !local.name.eq_ignore_ascii_case(name)));
    let Some((_, token)) = mentions(splice).find(|(_, token)| token.is_any(&dropped)) else { return Ok(()) };
    let ours = Vec::from_iter(current.iter().filter(|local| local.ours.is_some()).map(|local| local.name.as_str()));
    let message = format!("`{}` was declared between the markers, and no longer is", token.text);
    Err(error(token.span, message, format!("use one of these, or declare it yourself: {}", ours.join(", "))))
}

/// The words in the user's statements, each with the position of its line.
fn mentions<'t>(splice: &Splice<'t>) -> impl Iterator<Item = (usize, &'t HostToken<'t>)> {
    let statements = splice.kept().filter(|(_, line)| !line.starts_with(&LOCAL_TYPES));
    statements.flat_map(|(position, line)| line.code.iter().map(move |token| (position, token)))
}

/// OpenMW skips a `set` of a local that is declared further down. So when the user's code mentions one above the
/// region, as it must to give an input its value, the declarations get a region of their own near the top.
/// `apart` is the fill of that region if the script has one already, and `top` is where a new one goes.
fn hoist(splice: &mut Splice, index: usize, apart: Option<usize>, top: usize) {
    let mut own = locals(splice);
    own.retain(|local| local.ours.is_some_and(|(fill, _)| fill == index));
    let names = Vec::from_iter(own.iter().map(|local| local.name.as_str()));
    let first_use =
        mentions(splice).find(|(_, token)| token.is_any(&names)).map_or(usize::MAX, |(position, _)| position);
    let fill = &mut splice.fills[index];
    let needed_above = first_use.min(fill.replaces.start);
    if apart.is_none() && first_use > needed_above {
        return;
    }
    let rows = own.iter().rev().filter_map(|local| local.ours);
    let mut declarations = Vec::from_iter(rows.map(|(_, row)| fill.new_lines.remove(row)));
    declarations.reverse();
    fill.new_lines.dedup_by(|next, previous| next.is_empty() && previous.is_empty());
    if let Some(apart) = apart.map(|apart| &mut splice.fills[apart]) {
        if apart.replaces.end < needed_above {
            apart.new_lines = declarations;
            return;
        }
        // The user's code has overtaken the region, so it goes from here with its markers.
        apart.replaces = apart.replaces.start - 1..apart.replaces.end + 1;
    }
    let name = markers::locals_of(&splice.fills[index].function);
    let new_lines = [vec![format!("; {BEGIN} {name}")], declarations, vec![format!("; {END} {name}")]].concat();
    splice.fills.push(Fill { replaces: top..top, new_lines, ..splice.fills[index].clone() });
}

/// The position after the `begin` line and the user's declarations that follow it.
fn end_of_declarations(splice: &Splice) -> usize {
    let first_marker = splice.regions.first().map_or(splice.lines.len(), |region| region.lines.start - 1);
    let is_preamble =
        |line: &&HostLine| line.code.is_empty() || line.starts_with(&["begin"]) || line.starts_with(&LOCAL_TYPES);
    let preamble = splice.lines[..first_marker].iter().take_while(is_preamble).count();
    splice.lines[..preamble].iter().rposition(|line| !line.code.is_empty()).map_or(0, |last| last + 1)
}

/// Puts unused locals in a region, so that one of them is the 34th of the type.
fn skip_faulty_place(splice: &mut Splice, ty: &'static str) -> Result<(), Diagnostic> {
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
    local.ours.is_some() || mentions(splice).any(|(_, token)| token.is_any(&[&local.name]))
}

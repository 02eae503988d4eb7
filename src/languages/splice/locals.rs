//! A snippet's locals among the user's own: no clash of names, and each declared before its first use.

use std::collections::HashMap;

use super::calls::SHARED;
use super::lines::{HostLine, HostToken};
use super::{Fill, Splice, markers};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::languages::emit::{BEGIN_MARKER as BEGIN, END_MARKER as END};
use crate::languages::script::error;

/// The words that declare one, in MWScript or ObScript.
pub const LOCAL_TYPES: [&str; 8] = ["float", "short", "long", "int", "ref", "reference", "string_var", "array_var"];

pub struct Local {
    pub name: String,
    pub ty: &'static str,
    /// Its line, or else the marker of the region that declares it.
    pub span: Span,
    /// The fill and the new line that declare it, unless it is the user's.
    pub ours: Option<(usize, usize)>,
}

/// With `at_top`, no declaration stays among the statements.
pub fn declare(splice: &mut Splice, at_top: bool) -> Result<(), Diagnostic> {
    // What an earlier build put in a region of locals is not the user's.
    let mut apart = Vec::new();
    for index in 0..splice.fills.len() {
        let fill = &splice.fills[index];
        let region = splice.regions.iter().find(|region| region.is_named(&markers::locals_of(&fill.function)));
        let region = region.filter(|_| !fill.is_call || fill.function == SHARED);
        let empty = Fill { new_lines: Vec::new(), ..fill.clone() };
        let emptied = region.map(|region| Fill { marker: region.marker, replaces: region.lines.clone(), ..empty });
        apart.push(emptied.is_some().then_some(splice.fills.len()));
        splice.fills.extend(emptied);
    }
    refuse_clashes(splice)?;
    refuse_orphans(splice)?;
    let top = end_of_declarations(splice);
    for (index, apart) in apart.into_iter().enumerate() {
        hoist(splice, index, apart, top, at_top);
    }
    splice.fills.sort_by_key(|fill| (fill.replaces.start, fill.replaces.end));
    Ok(())
}

fn declared<'t>(mut words: impl Iterator<Item = &'t str>) -> Option<(&'static str, &'t str)> {
    let first = words.next()?;
    Some((LOCAL_TYPES.into_iter().find(|ty| ty.eq_ignore_ascii_case(first))?, words.next()?))
}

pub fn declared_by<'t>(line: &HostLine<'t>) -> Option<(&'static str, &'t str)> {
    declared(line.code.iter().map(|token| token.text).filter(|text| *text != ","))
}

/// Every local of the resulting script, in order.
pub fn locals(splice: &Splice) -> Vec<Local> {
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
        splice.kept().find(|(_, line)| line.starts_with(splice.facts.heads)).and_then(|(_, line)| line.code.get(1));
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
pub fn mentions<'t>(splice: &Splice<'t>) -> impl Iterator<Item = (usize, &'t HostToken<'t>)> {
    let statements = splice.kept().filter(|(_, line)| !line.starts_with(&LOCAL_TYPES));
    statements.flat_map(|(position, line)| line.code.iter().map(move |token| (position, token)))
}

/// OpenMW skips a `set` of a local that is declared further down. So when the user's code mentions one above the
/// region, as it must to give an input its value, the declarations get a region of their own near the top.
/// `apart` is the fill of that region if the script has one already, and `top` is where a new one goes.
fn hoist(splice: &mut Splice, index: usize, apart: Option<usize>, top: usize, at_top: bool) {
    let mut own = locals(splice);
    own.retain(|local| local.ours.is_some_and(|(fill, _)| fill == index));
    let names = Vec::from_iter(own.iter().map(|local| local.name.as_str()));
    let first_use =
        mentions(splice).find(|(_, token)| token.is_any(&names)).map_or(usize::MAX, |(position, _)| position);
    let fill = &mut splice.fills[index];
    let needed_above = first_use.min(fill.replaces.start);
    let stays = if fill.is_call { own.is_empty() } else { !at_top && first_use > needed_above };
    if stays && apart.is_none() {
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

/// The position after the script's first line and the user's declarations that follow it.
fn end_of_declarations(splice: &Splice) -> usize {
    let first_marker = splice.regions.first().map_or(splice.lines.len(), |region| region.lines.start - 1);
    let is_preamble = |line: &&HostLine| {
        line.code.is_empty() || line.starts_with(splice.facts.heads) || line.starts_with(&LOCAL_TYPES)
    };
    let preamble = splice.lines[..first_marker].iter().take_while(is_preamble).count();
    splice.lines[..preamble].iter().rposition(|line| !line.code.is_empty()).map_or(0, |last| last + 1)
}

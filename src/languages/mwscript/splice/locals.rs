//! A snippet's locals among the user's own: no clash of names, each declared before its first use, and no 34th in use.

use std::collections::HashMap;

use super::lines::{Line, Token};
use super::markers::{self, BEGIN, END, Region};
use super::{Fill, Plan};
use crate::base::diagnostic::{Diagnostic, Severity, Span};
use crate::games::limits::mwscript::{FAULTY_LOCAL, LOCAL_TYPES, LOCALS_OF_A_TYPE, NAME_LENGTH};

struct Local {
    name: String,
    ty: &'static str,
    /// Its line, or else the marker of the region that declares it.
    span: Span,
    /// The fill and the new line that declare it, unless it is the user's.
    ours: Option<(usize, usize)>,
}

pub fn declare(plan: &mut Plan, regions: &[Region]) -> Result<(), Diagnostic> {
    // What an earlier build put in a region of locals is not the user's.
    let mut apart = Vec::new();
    for index in 0..plan.fills.len() {
        let fill = &plan.fills[index];
        let region = regions.iter().find(|region| region.is_named(&markers::locals_of(&fill.function)));
        let emptied =
            region.map(|region| Fill { marker: region.marker, ..fill.beside(region.lines.clone(), Vec::new()) });
        apart.push(emptied.is_some().then_some(plan.fills.len()));
        plan.fills.extend(emptied);
    }
    refuse_clashes(plan)?;
    refuse_orphans(plan)?;
    let top = end_of_declarations(plan, regions);
    for (index, apart) in apart.into_iter().enumerate() {
        hoist(plan, index, apart, top);
    }
    plan.fills.sort_by_key(|fill| (fill.replaces.start, fill.replaces.end));
    LOCAL_TYPES.into_iter().try_for_each(|ty| skip_faulty_place(plan, ty))
}

fn declared<'t>(mut words: impl Iterator<Item = &'t str>) -> Option<(&'static str, &'t str)> {
    let first = words.next()?;
    Some((LOCAL_TYPES.into_iter().find(|ty| ty.eq_ignore_ascii_case(first))?, words.next()?))
}

fn declared_by<'t>(line: &Line<'t>) -> Option<(&'static str, &'t str)> {
    declared(line.code.iter().map(|token| token.text).filter(|text| *text != ","))
}

/// Every local of the resulting script, in order.
fn locals(plan: &Plan) -> Vec<Local> {
    let theirs = plan.kept().filter_map(|(position, line)| {
        let (ty, name) = declared_by(line)?;
        Some(((position, 1), Local { name: name.to_owned(), ty, span: line.span, ours: None }))
    });
    let ours = plan.fills.iter().enumerate().flat_map(|(index, fill)| {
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

fn refuse_clashes(plan: &Plan) -> Result<(), Diagnostic> {
    let script_name = plan.kept().find(|(_, line)| line.starts_with(&["begin"])).and_then(|(_, line)| line.code.get(1));
    let (ours, theirs): (Vec<_>, Vec<_>) = locals(plan).into_iter().partition(|local| local.ours.is_some());
    let mut taken: HashMap<String, Span> =
        theirs.iter().map(|local| (local.name.to_ascii_lowercase(), local.span)).collect();
    taken.extend(script_name.map(|name| (name.text.to_ascii_lowercase(), name.span)));
    for local in ours {
        if let Some(place) = taken.insert(local.name.to_ascii_lowercase(), local.span) {
            return Err(Diagnostic::error(format!(
                "the name `{}` clashes with a local that mathscribe declares",
                local.name
            ))
            .at(place)
            .help("if you mean the function's own variable, delete your declaration")
            .help("otherwise rename yours, or give the output a `prefix`"));
        }
    }
    Ok(())
}

/// When an input or output is renamed, the user's code for the old name would fail with no more than a warning.
fn refuse_orphans(plan: &Plan) -> Result<(), Diagnostic> {
    let current = locals(plan);
    let replaced = plan.fills.iter().flat_map(|fill| &plan.lines[fill.replaces.clone()]);
    let mut dropped = Vec::from_iter(replaced.filter_map(declared_by).map(|(_, name)| name));
    dropped.retain(|name| current.iter().all(|local| !local.name.eq_ignore_ascii_case(name)));
    let Some((_, token)) = mentions(plan).find(|(_, token)| token.is_any(&dropped)) else { return Ok(()) };
    let ours = Vec::from_iter(current.iter().filter(|local| local.ours.is_some()).map(|local| local.name.as_str()));
    Err(Diagnostic::error(format!("`{}` was declared between the markers, and no longer is", token.text))
        .at(token.span)
        .help(format!("use one of these, or declare it yourself: {}", ours.join(", "))))
}

/// The words in the user's statements, each with the position of its line.
fn mentions<'t>(plan: &Plan<'t>) -> impl Iterator<Item = (usize, &'t Token<'t>)> {
    let statements = plan.kept().filter(|(_, line)| !line.starts_with(&LOCAL_TYPES));
    statements.flat_map(|(position, line)| line.code.iter().map(move |token| (position, token)))
}

/// OpenMW skips a `set` of a local that is declared further down. So when the user's code mentions one above the
/// region, as it must to give an input its value, the declarations get a region of their own near the top.
/// `apart` is the fill of that region if the script has one already, and `top` is where a new one goes.
fn hoist(plan: &mut Plan, index: usize, apart: Option<usize>, top: usize) {
    let mut own = locals(plan);
    own.retain(|local| local.ours.is_some_and(|(fill, _)| fill == index));
    let names = Vec::from_iter(own.iter().map(|local| local.name.as_str()));
    let first_use = mentions(plan).find(|(_, token)| token.is_any(&names)).map_or(usize::MAX, |(position, _)| position);
    let fill = &mut plan.fills[index];
    let needed_above = first_use.min(fill.replaces.start);
    if apart.is_none() && first_use > needed_above {
        return;
    }
    let rows = own.iter().rev().filter_map(|local| local.ours);
    let mut declarations = Vec::from_iter(rows.map(|(_, row)| fill.new_lines.remove(row)));
    declarations.reverse();
    fill.new_lines.dedup_by(|next, previous| next.is_empty() && previous.is_empty());
    if let Some(apart) = apart.map(|apart| &mut plan.fills[apart]) {
        if apart.replaces.end < needed_above {
            apart.new_lines = declarations;
            return;
        }
        // The user's code has overtaken the region, so it goes from here with its markers.
        apart.replaces = apart.replaces.start - 1..apart.replaces.end + 1;
    }
    let name = markers::locals_of(&plan.fills[index].function);
    let region = [vec![format!("; {BEGIN} {name}")], declarations, vec![format!("; {END} {name}")]].concat();
    plan.fills.push(plan.fills[index].beside(top..top, region));
}

/// The position after the `begin` line and the user's declarations that follow it.
fn end_of_declarations(plan: &Plan, regions: &[Region]) -> usize {
    let first_marker = regions.first().map_or(plan.lines.len(), |region| region.lines.start - 1);
    let is_preamble =
        |line: &&Line| line.code.is_empty() || line.starts_with(&["begin"]) || line.starts_with(&LOCAL_TYPES);
    let preamble = plan.lines[..first_marker].iter().take_while(is_preamble).count();
    plan.lines[..preamble].iter().rposition(|line| !line.code.is_empty()).map_or(0, |last| last + 1)
}

/// Puts unused locals in a region, so that one of them is the 34th of the type.
fn skip_faulty_place(plan: &mut Plan, ty: &'static str) -> Result<(), Diagnostic> {
    let mut all = locals(plan);
    let taken = Vec::from_iter(all.iter().map(|local| local.name.to_ascii_lowercase()));
    all.retain(|local| local.ty == ty);
    let mut count = all.len();
    if let Some(faulty) = all.get(FAULTY_LOCAL - 1).filter(|local| is_used(plan, local)) {
        let nearest =
            all[..FAULTY_LOCAL].iter().enumerate().rev().find_map(|(place, local)| Some((place, local.ours?)));
        if let Some((place, (index, row))) = nearest {
            let fill = &mut plan.fills[index];
            let stem = &fill.symbol[..fill.symbol.len().min(NAME_LENGTH - "_skip_float999".len())];
            let names = (1..).map(|number| format!("{stem}_skip_{ty}{number}"));
            let free = names.filter(|name| !taken.contains(&name.to_ascii_lowercase())).take(FAULTY_LOCAL - place);
            let remark = format!("; Unused, because this script's {FAULTY_LOCAL}th {ty} would misbehave.");
            fill.new_lines.splice(row..row, std::iter::once(remark).chain(free.map(|name| format!("{ty} {name}"))));
            count += FAULTY_LOCAL - place;
        } else {
            let message =
                format!("this is the script's {FAULTY_LOCAL}th `{ty}`, which misbehaves in the original game");
            let warning = Diagnostic::new(Severity::Warning, message).at(faulty.span);
            plan.notes.push(warning.help("declare an unused local in its place"));
        }
    }
    if count > LOCALS_OF_A_TYPE {
        return Err(Diagnostic::error(format!(
            "the script would have {count} `{ty}` locals, and Morrowind allows {LOCALS_OF_A_TYPE}"
        ))
        .at(plan.fills[0].marker)
        .help("split the script, or emit the function as a global script with `form = \"script\"` and a `path`"));
    }
    Ok(())
}

/// One of ours counts as used even if only another script would set it.
fn is_used(plan: &Plan, local: &Local) -> bool {
    local.ours.is_some() || mentions(plan).any(|(_, token)| token.is_any(&[&local.name]))
}

//! Builds the tree of a `fn`, a `let` or an `out`.

use super::expression::expression;
use super::tree::{BindingSyntax, Clause, ClauseKind, FnSyntax, Name, Parameter, TableSyntax};
use super::{Pair, Rule, number, optional_part, part, parts, span_of};
use crate::base::diagnostic::Diagnostic;
use crate::base::table::Interpolation;
use crate::formula::{OutOfRange, Tolerance};

const LINE_ENDS: [char; 2] = ['\r', '\n'];

pub fn function(pair: Pair, source: &str) -> Result<FnSyntax, Diagnostic> {
    let name = name(&part(&pair, Rule::name));
    let parameters = parameters(&part(&pair, Rule::parameters))?;
    let condition = at_most_one(&pair, Rule::condition, "join the conditions with `and`")?;
    let condition = condition.map(|clause| expression(part(&clause, Rule::expression))).transpose()?;
    let body = match (optional_part(&pair, Rule::block), annotation(&pair)) {
        (Some(_), Some(ty)) => {
            return Err(Diagnostic::error("a `fn` with `{ }` has no type of its own")
                .at(ty.span)
                .help(format!("give the type to an output: `out name: {} = ...`", ty.text)));
        }
        (Some(block), None) => parts(&block, Rule::binding).map(binding).collect::<Result<_, _>>()?,
        (None, _) => {
            let mut result = short_form(&pair)?;
            result.name.span = name.span;
            vec![result]
        }
    };
    let docs = comments_above(&source[..span_of(&pair).start]);
    Ok(FnSyntax { name, docs, parameters, within: within(&pair)?, condition, body })
}

/// The output of a `fn` without braces, or of a bare expression.
pub fn short_form(pair: &Pair) -> Result<BindingSyntax, Diagnostic> {
    let value = expression(part(pair, Rule::expression))?;
    let span = value.span;
    let name = Name { text: "result".to_owned(), span };
    let (ty, within) = (annotation(pair), within(pair)?);
    Ok(BindingSyntax { is_output: true, name, parameters: None, ty, value, within, span })
}

pub fn binding(pair: Pair) -> Result<BindingSyntax, Diagnostic> {
    Ok(BindingSyntax {
        is_output: optional_part(&pair, Rule::kw_out).is_some(),
        name: name(&part(&pair, Rule::name)),
        parameters: optional_part(&pair, Rule::parameters).as_ref().map(parameters).transpose()?,
        ty: annotation(&pair),
        value: expression(part(&pair, Rule::expression))?,
        within: within(&pair)?,
        span: span_of(&pair),
    })
}

pub fn table(pair: &Pair) -> Result<TableSyntax, Diagnostic> {
    let kind = optional_part(pair, Rule::table_kind).map(|kind| name(&kind));
    let interpolation = match kind.as_ref().map(|kind| (kind.text.as_str(), kind.span)) {
        None | Some(("linear", _)) => Interpolation::Linear,
        Some(("smooth", _)) => Interpolation::Smooth,
        Some(("step", _)) => Interpolation::Step,
        Some((other, span)) => {
            let error = Diagnostic::error(format!("`{other}` is no kind of table")).at(span);
            return Err(error.help("the kinds are `linear`, `smooth` and `step`"));
        }
    };
    let (path, rows) = (optional_part(pair, Rule::path).as_ref().map(path), parts(pair, Rule::row));
    Ok(TableSyntax {
        name: name(&part(pair, Rule::name)),
        interpolation,
        path,
        rows: rows.map(|row| span_of(&row)).collect(),
    })
}

pub fn path(pair: &Pair) -> Name {
    Name { text: pair.as_str().trim_matches(['"', '“', '”']).to_owned(), span: span_of(pair) }
}

fn parameters(pair: &Pair) -> Result<Vec<Parameter>, Diagnostic> {
    parts(pair, Rule::parameter).map(parameter).collect()
}

pub fn parameter(pair: Pair) -> Result<Parameter, Diagnostic> {
    let ends = optional_part(&pair, Rule::range).into_iter().flat_map(|range| parts(&range, Rule::expression));
    let range = ends.map(expression).collect::<Result<Vec<_>, _>>()?.try_into().ok();
    let clauses = pair.clone().into_inner().filter_map(clause).collect::<Result<_, _>>()?;
    Ok(Parameter { name: name(&part(&pair, Rule::name)), ty: annotation(&pair), range, clauses })
}

fn clause(pair: Pair) -> Option<Result<Clause, Diagnostic>> {
    let kind = match pair.as_rule() {
        Rule::exact => {
            let values = parts(&part(&pair, Rule::arguments), Rule::expression).map(expression);
            values.collect::<Result<_, _>>().map(ClauseKind::Exact)
        }
        Rule::clamped => Ok(ClauseKind::OutOfRange(OutOfRange::Clamped)),
        Rule::wrapped => Ok(ClauseKind::OutOfRange(OutOfRange::Wrapped)),
        _ => return None,
    };
    Some(kind.map(|kind| Clause { kind, span: span_of(&pair) }))
}

pub fn name(pair: &Pair) -> Name {
    Name { text: pair.as_str().to_owned(), span: span_of(pair) }
}

fn annotation(pair: &Pair) -> Option<Name> {
    optional_part(pair, Rule::annotation).map(|annotation| name(&part(&annotation, Rule::type_name)))
}

fn within(pair: &Pair) -> Result<Option<Tolerance>, Diagnostic> {
    let clause = at_most_one(pair, Rule::within, "to allow the larger of two errors, write `within 1% or 0.001`")?;
    clause.map(|clause| number::tolerance(part(&clause, Rule::tolerance))).transpose()
}

fn at_most_one<'a>(pair: &Pair<'a>, rule: Rule, advice: &str) -> Result<Option<Pair<'a>>, Diagnostic> {
    let mut clauses = parts(pair, rule);
    let first = clauses.next();
    match clauses.next().and_then(|second| second.into_inner().next()) {
        Some(keyword) => {
            Err(Diagnostic::error(format!("`{}` is given twice", keyword.as_str())).at(span_of(&keyword)).help(advice))
        }
        None => Ok(first),
    }
}

/// The unbroken run of comment lines above the line on which `before` ends.
fn comments_above(before: &str) -> Vec<String> {
    let mut rest = before.trim_end_matches(|character| !LINE_ENDS.contains(&character));
    let lines = std::iter::from_fn(|| {
        let above = rest.strip_suffix("\r\n").or_else(|| rest.strip_suffix(LINE_ENDS))?;
        let line = above.rsplit(LINE_ENDS).next()?;
        rest = &above[..above.len() - line.len()];
        Some(line)
    });
    let mut comments: Vec<String> = lines
        .map_while(|line| line.trim_start_matches('\u{feff}').trim().strip_prefix('#'))
        .map(|comment| comment.trim_start_matches('#').trim().to_owned())
        .collect();
    comments.reverse();
    comments
}

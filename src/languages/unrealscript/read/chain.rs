//! A name or a call with what follows it, as in `Bounds[I].Min.X` or `class'Aim'.static.Lead(V)`.

use super::expression::expecting;
use super::function::UnrealReader;
use super::{Rule, UnrealPair, structs};
use crate::base::diagnostic::{Diagnostic, Severity, Span};
use crate::languages::script::{
    DataShape, Hole, Lvalue, OwnCall, Reading, Typed, child, error, optional, span, unknown, unsupported,
};
use crate::program::{Expr, Program, Statement, Type};

pub enum Reached {
    Value(Typed),
    /// With the statements that work out its indices, or make the call that gives it.
    Lvalue(Vec<Statement>, Lvalue),
}

/// What starts a chain, past any words that only say that it is of this class.
struct ChainStart<'t> {
    head: UnrealPair<'t>,
    rest: Vec<UnrealPair<'t>>,
    is_default: bool,
    is_of_class: bool,
}

fn is_word(part: &UnrealPair, words: &[&str]) -> bool {
    part.as_rule() == Rule::name && words.iter().any(|word| word.eq_ignore_ascii_case(part.as_str()))
}

impl<'a> UnrealReader<'a> {
    fn start<'t>(&self, chain: &UnrealPair<'t>) -> ChainStart<'t> {
        let mut rest = Vec::from_iter(chain.clone().into_inner());
        let first = rest[0].as_str().to_ascii_lowercase();
        let class = first.strip_prefix("class").map(|name| name.trim_matches([' ', '\'']).rsplit('.').next());
        let is_own_class = rest[0].as_rule() == Rule::string && class.flatten() == Some(&self.class.name);
        let mut skipped = usize::from(is_own_class || is_word(&rest[0], &["self", "class"]));
        let is_default = rest.get(skipped).is_some_and(|part| is_word(part, &["default"]));
        skipped += usize::from(is_default || rest.get(skipped).is_some_and(|part| is_word(part, &["static", "const"])));
        let skipped = if skipped < rest.len() && rest[skipped].as_rule() != Rule::index { skipped } else { 0 };
        let head = rest.drain(..=skipped).next_back().expect("a chain has a first part");
        ChainStart { head, rest, is_default: is_default && skipped > 0, is_of_class: skipped > 0 }
    }

    /// The call with which a chain starts, if that is to one of the class's own functions.
    pub fn own_call_in<'t>(&self, chain: &UnrealPair<'t>) -> Option<UnrealPair<'t>> {
        (chain.as_rule() == Rule::chain).then(|| self.start(chain).head).filter(|head| self.signature(head).is_some())
    }

    pub fn chain(&self, chain: &UnrealPair) -> Reading<Reached> {
        let start = self.start(chain);
        start.rest.iter().try_fold(self.head(&start)?, |whole, part| self.part(whole, part, span(chain)))
    }

    pub fn chain_value(&self, chain: &UnrealPair) -> Reading<Typed> {
        self.value(self.chain(chain)?, chain)
    }

    pub fn value(&self, operand: Reached, chain: &UnrealPair) -> Reading<Typed> {
        let (file, at) = (self.builder.file, span(chain));
        let (mut before, place) = match operand {
            Reached::Value(value) => return Ok(value),
            Reached::Lvalue(before, place) => (before, place),
        };
        let ty = place.single_type(file).ok_or_else(|| match place.model() {
            Lvalue::Opaque => unknown(at, &format!("what `{}` holds", chain.as_str().trim_end())),
            _ => unsupported(at, "arithmetic on a whole struct or array"),
        })?;
        if before.is_empty() {
            return Ok(Typed { expr: place.read(file), ty, span: at });
        }
        let expr = file.computed(ty, |result| {
            before.push(Statement::Set(result, place.read(file)));
            before
        });
        Ok(Typed { expr, ty, span: at })
    }

    fn head(&self, start: &ChainStart) -> Reading<Reached> {
        let (head, at) = (&start.head, span(&start.head));
        let inner = || self.operators(child(head, Rule::expression));
        Ok(Reached::Value(match head.as_rule() {
            Rule::name => return self.named(start),
            Rule::call => return self.call(head),
            Rule::bracket => Typed { span: at, ..inner()? },
            Rule::cast => structs::cast(inner()?, &self.class.layout_named(child(head, Rule::cast_type).as_str()), at)?,
            Rule::string if start.rest.is_empty() => return Err(unsupported(at, "text")),
            _ => return Ok(Reached::Lvalue(Vec::new(), Lvalue::Opaque)),
        }))
    }

    fn named(&self, ChainStart { head, rest, is_default, is_of_class }: &ChainStart) -> Reading<Reached> {
        let (name, at) = (head.as_str().to_ascii_lowercase(), span(head));
        let member = || self.class.members.get(&if *is_default { format!("default.{name}") } else { name.clone() });
        let of_constant = || self.builder.file.members.get(&name).map(|id| id.map_or(Lvalue::Opaque, Lvalue::Variable));
        let declared = self.locals.get(&name).filter(|_| !is_of_class).or_else(member).cloned().or_else(of_constant);
        if let Some(place) = declared {
            return Ok(Reached::Lvalue(Vec::new(), place));
        }
        let literal = |expr: &Expr| Typed { expr: expr.clone(), ty: Program::default().type_of(expr), span: at };
        if let Some(value) = self.class.literals.get(&name) {
            return Ok(Reached::Value(literal(value)));
        }
        // As a struct, an enum's values are its fields.
        let in_enum =
            rest.first().map(|part| (part.as_str(), format!("{name}.{}", part.as_str().to_ascii_lowercase())));
        if let Some((field, value)) = in_enum.and_then(|(field, key)| Some((field, self.class.literals.get(&key)?))) {
            let held = self.builder.file.declare(None, Type::Int);
            let place = Lvalue::Fields(vec![(field.to_owned(), Lvalue::Variable(held))]);
            return Ok(Reached::Lvalue(vec![Statement::Set(held, value.clone())], place));
        }
        // In Unreal Engine 3, the values of every class's enums are in scope.
        let may_be_enum = self.target.has_choice_operator && name.contains('_');
        let is_of_engine =
            ["none", "class", "name", "outer", "global"].contains(&name.as_str()) || name.starts_with('`');
        if !(may_be_enum
            || is_of_engine
            || !rest.is_empty() && rest[0].as_rule() != Rule::index && self.target.has_choice_operator)
        {
            self.builder.meaning(head.as_str(), at)?;
        }
        Ok(Reached::Lvalue(Vec::new(), Lvalue::Opaque))
    }

    fn call(&self, call: &UnrealPair) -> Reading<Reached> {
        let Some(signature) = self.signature(call) else { return self.native_call(call).map(Reached::Value) };
        let (file, at) = (self.builder.file, span(call));
        if signature.returns == DataShape::Opaque {
            return Err(unsupported(at, "a result that is not a number"));
        }
        let own = self.own_call(call, signature)?;
        if let Some(ty) = signature.returns.single_type() {
            return Ok(Reached::Value(self.builder.value_of(file.hole(None, ty, Hole::Call(own)), at)));
        }
        let place = Lvalue::declare(file, None, &signature.returns);
        let made = file.hole(None, Type::Float, Hole::Call(OwnCall { elements: place.variables(), ..own }));
        Ok(Reached::Lvalue(vec![Statement::Set(made, Expr::Var(made))], place))
    }

    fn part(&self, whole: Reached, part: &UnrealPair, at: Span) -> Reading<Reached> {
        let (mut before, place) = match whole {
            _ if part.as_rule() == Rule::call => return Err(unknown(span(part), "what this gives")),
            Reached::Value(value) if part.as_rule() == Rule::name => {
                return structs::field(value, part).map(Reached::Value);
            }
            Reached::Value(_) => return Err(error(span(part), "this follows something that is no array", "remove it")),
            Reached::Lvalue(before, place) => (before, place),
        };
        let found = match (place.model(), optional(part, Rule::expression)) {
            (Lvalue::Opaque, _) => Some(Lvalue::Opaque),
            (_, Some(index)) => self.element(&place, index, &mut before)?,
            _ => place.field(part.as_str(), self.builder.file),
        };
        let missing = || match place.single_type(self.builder.file) {
            Some(ty) if part.as_rule() == Rule::name => structs::no_field(ty, part),
            Some(_) => error(span(part), "this follows something that is no array", "remove it"),
            None => unknown(at, "this part of a struct"),
        };
        Ok(Reached::Lvalue(before, found.ok_or_else(missing)?))
    }

    fn element(&self, array: &Lvalue, index: UnrealPair, before: &mut Vec<Statement>) -> Reading<Option<Lvalue>> {
        let may_change =
            |part: UnrealPair| matches!(part.as_rule(), Rule::step | Rule::change) || self.signature(&part).is_some();
        let has_effect = index.clone().into_inner().flatten().any(may_change);
        let index = self.operators(index).and_then(|index| Ok(expecting(Type::Int, index)?.expr));
        // To put off this fault would lose what else the index does.
        let index =
            index.map_err(|fault| if has_effect { Diagnostic { severity: Severity::Error, ..fault } } else { fault });
        let (index, held) =
            (self.builder.file.or_unknown(index, Type::Int)?, self.builder.file.declare(None, Type::Int));
        let literal = if let Expr::Int(literal) = index { usize::try_from(literal).ok() } else { None };
        before.extend(literal.is_none().then_some(Statement::Set(held, index)));
        Ok(array.part(&|array| match (array, literal) {
            (Lvalue::Elements(elements), Some(index)) => elements.get(index).or(elements.last()).cloned(),
            (Lvalue::Elements(elements), None) => Some(Lvalue::Picked(held, elements.clone())),
            _ => None,
        }))
    }

    /// Each value in a struct or an array that is used whole, with what must run first.
    pub fn whole_parts(&self, expression: &UnrealPair, types: &[Type]) -> Reading<(Vec<Statement>, Vec<Expr>)> {
        let (file, at) = (self.builder.file, span(expression));
        if let Some(Reached::Lvalue(before, place)) =
            structs::lone_chain(expression).map(|chain| self.chain(&chain)).transpose()?
        {
            let singles = place.singles();
            if singles.iter().map(|single| single.single_type(file)).eq(types.iter().map(|&ty| Some(ty))) {
                return Ok((before, singles.iter().map(|single| single.read(file)).collect()));
            }
            return Err(unknown(at, &format!("what `{}` holds", expression.as_str().trim_end())));
        }
        Err(unsupported(at, "arithmetic on a whole struct or array"))
    }
}

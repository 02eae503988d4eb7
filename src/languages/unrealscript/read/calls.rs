//! UnrealScript's calls: to the class's own functions, to natives, and to the game.

use super::chain::Reached;
use super::expression::expecting;
use super::function::UnrealReader;
use super::{Rule, UnrealPair, structs};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::languages::script::{
    DataShape, Formal, Hole, Lvalue, OwnCall, Reading, Signature, Typed, child, children, described, error,
    is_deferred, native_named, optional, own_calls, span, unknown, unsupported,
};
use crate::program::{Expr, Native, Statement, Type, VarId};

/// `None` for one that is skipped, as in `Trace(A, , B)`.
fn arguments<'t>(call: &UnrealPair<'t>) -> Vec<Option<UnrealPair<'t>>> {
    let parts = Vec::from_iter(call.clone().into_inner().skip(1));
    let mut arguments =
        Vec::from_iter(parts.split(|part| part.as_rule() == Rule::comma).map(|one| one.first().cloned()));
    while arguments.pop_if(|last| last.is_none()).is_some() {}
    arguments
}

impl<'a> UnrealReader<'a> {
    pub fn signature(&self, call: &UnrealPair) -> Option<&'a Signature> {
        self.builder.signature(optional(call, Rule::name).filter(|_| call.as_rule() == Rule::call)?.as_str())
    }

    pub fn own_call(&self, call: &UnrealPair, signature: &Signature) -> Reading<OwnCall> {
        let file = self.builder.file;
        let read = |formal: &Formal, argument: UnrealPair| {
            let (before, mut values) = match formal.layout.single_type() {
                Some(ty) => (Vec::new(), vec![expecting(ty, self.operators(argument.clone())?)?.expr]),
                None => self.whole_parts(&argument, &formal.layout.types())?,
            };
            if let Some((before, place)) = self.place_of(&argument).filter(|_| formal.is_out) {
                if !before.is_empty() {
                    let message = "mathscribe does not support an `out` argument with a varying index";
                    return Err(error(span(&argument), message, "go through a local"));
                }
                self.assigned.borrow_mut().extend(place.variables());
            }
            if !before.is_empty() {
                let first = |result| [before, vec![Statement::Set(result, values[0].clone())]].concat();
                values[0] = file.computed(formal.layout.types()[0], first);
            }
            Ok(values)
        };
        file.call(signature, arguments(call), span(call), read)
    }

    fn place_of(&self, expression: &UnrealPair) -> Option<(Vec<Statement>, Lvalue)> {
        self.named_place(&structs::lone_chain(expression)?)
    }

    /// Of a chain with no call in it. To read calls again at each level of their nesting would double the time.
    fn named_place(&self, chain: &UnrealPair) -> Option<(Vec<Statement>, Lvalue)> {
        let is_plain = |part: UnrealPair| matches!(part.as_rule(), Rule::name | Rule::index);
        match chain.clone().into_inner().all(is_plain).then(|| self.chain(chain))? {
            Ok(Reached::Lvalue(before, place)) => Some((before, place)),
            _ => None,
        }
    }

    /// Of a statement whose value does not matter or cannot be known: what it may still change.
    pub fn run_calls_in(&mut self, item: &UnrealPair) -> Reading<()> {
        let mut changed = Vec::new();
        for part in item.clone().into_inner().flatten() {
            changed.extend(self.changed_by(&part));
        }
        for (chain, is_certain) in own_calls(item, |chain| self.own_call_in(chain).is_some())? {
            let call = self.own_call_in(&chain).expect("it is one of the class's own");
            let signature = self.signature(&call).expect("it is one of the class's own");
            let (returns, call) = (signature.returns.single_type(), self.own_call(&call, signature)?);
            self.builder.run(call, returns.unwrap_or(Type::Float), is_certain);
        }
        for (id, reason) in changed {
            let value = self.builder.file.hole(None, self.builder.type_of(id), Hole::Unknown(reason));
            self.builder.push(Statement::Set(id, Expr::Var(value)), span(item));
        }
        Ok(())
    }

    /// A local that the game is given before it has a value is there for the game to fill.
    fn changed_by(&self, part: &UnrealPair) -> Vec<(VarId, Diagnostic)> {
        let variables = |expression: &UnrealPair| self.place_of(expression).map(|(_, place)| place.variables());
        let (ids, reason): (Vec<VarId>, _) = match part.as_rule() {
            Rule::call if self.signature(part).is_none() => {
                let given = children(part, Rule::expression).filter_map(|argument| variables(&argument)).flatten();
                let is_unset = |id: &VarId| self.builder.is_own(*id) && !self.assigned.borrow().contains(id);
                let what = format!("what `{}` puts in its arguments", child(part, Rule::name).as_str());
                (given.filter(is_unset).collect(), unknown(span(part), &what))
            }
            Rule::stepped | Rule::expression => {
                let parts = Vec::from_iter(part.clone().into_inner());
                let is_stepped = optional(part, Rule::step).is_some();
                let targets = parts.windows(2).filter(|pair| pair[1].as_rule() == Rule::change).map(|pair| &pair[0]);
                let chains = targets.chain(is_stepped.then_some(part)).filter_map(|one| optional(one, Rule::chain));
                let places = chains.filter_map(|chain| self.named_place(&chain));
                (places.flat_map(|(_, place)| place.variables()).collect(), change_inside(span(part)))
            }
            _ => return Vec::new(),
        };
        ids.into_iter().map(|id| (id, reason.clone())).collect()
    }

    /// Reads a `vect()` or a `rot()`.
    fn struct_literal(&self, ty: Type, arguments: Vec<UnrealPair>, at: Span) -> Reading<Typed> {
        if arguments.len() != ty.width() {
            return Err(error(at, format!("{} has three fields", described(ty)), "give a number for each"));
        }
        let field = |argument: &UnrealPair| {
            let is_named =
                structs::lone_chain(argument).is_some_and(|name| self.class.value_of(name.as_str()).is_some());
            if !is_named && structs::only(argument, Rule::number).is_none() {
                let help = "set the fields of a variable one by one, or add a literal, as in `A + vect(50, 0, 0)`";
                return Err(error(span(argument), "`vect()` and `rot()` take only literal numbers", help));
            }
            let value = self.operators(argument.clone())?;
            match value.expr {
                expr if ty != Type::Rotator || value.ty != Type::Float => Ok(expr),
                Expr::Float(whole) if whole.fract() == 0.0 => Ok(Expr::Int(whole as i32)),
                _ => Err(error(value.span, "a rotator's fields are ints", "write a whole number: a turn is 65536")),
            }
        };
        Ok(Typed { expr: Expr::Pack(ty, arguments.iter().map(field).collect::<Reading<_>>()?), ty, span: at })
    }

    fn array_count(&self, array: &UnrealPair) -> Reading<Typed> {
        match self.place_of(array).as_ref().map(|(_, place)| place.model()) {
            Some(Lvalue::Elements(all)) => {
                Ok(Typed { expr: Expr::Int(all.len() as i32), ty: Type::Int, span: span(array) })
            }
            _ => Err(unknown(span(array), "the size of this array")),
        }
    }

    pub fn native_call(&self, call: &UnrealPair) -> Reading<Typed> {
        let (name, mut arguments) = (child(call, Rule::name), Vec::from_iter(children(call, Rule::expression)));
        let native = match (name.as_str().to_ascii_lowercase().as_str(), &arguments[..]) {
            ("log", _) => return Err(error(span(&name), "`Log` prints text", "the natural logarithm is `Loge`")),
            ("vect", _) => return self.struct_literal(Type::Vector, arguments, span(call)),
            ("rot", _) => return self.struct_literal(Type::Rotator, arguments, span(call)),
            ("arraycount", [array]) => return self.array_count(array),
            (ty, [value]) if self.class.layout_named(ty) == DataShape::Byte => {
                return structs::cast(self.operators(value.clone())?, &DataShape::Byte, span(call));
            }
            ("dot" | "cross", _) => {
                let help = format!("write it between its vectors: `A {} B`", name.as_str());
                return Err(error(span(&name), "this is an operator, not a function", help));
            }
            ("quatslerp", [_, _, _, _]) if self.target.spelling(Native::QuatSlerpShortest).is_some() => {
                let shortest = self.operators(arguments.remove(3))?;
                match shortest.expr {
                    Expr::Bool(true) => Native::QuatSlerpShortest,
                    Expr::Bool(false) => Native::QuatSlerp,
                    _ => return Err(unsupported(shortest.span, "anything but `true` or `false` here")),
                }
            }
            _ => native_named(self.target, name.as_str(), arguments.len(), span(&name))?,
        };
        let arguments = arguments.into_iter().zip(native.parameters()).map(|(argument, &ty)| {
            let value = expecting(ty, self.operators(argument)?)?;
            if ty == Type::Int && value.ty == Type::Float {
                let message = format!("`{}` is for ints, so it cuts off this float's fraction", name.as_str());
                self.faults.warn(value.span, message, "use `FMin`, `FMax` or `FClamp` for floats");
            }
            Ok(value.expr)
        });
        Ok(Typed::native(native, arguments.collect::<Reading<_>>()?, span(call)))
    }

    /// Puts off the fault of a value that cannot be known, and does what else its statement may do.
    pub fn or_unknown(&mut self, value: Reading<Expr>, ty: Type, item: &UnrealPair) -> Reading<Expr> {
        if value.as_ref().is_err_and(is_deferred) {
            self.run_calls_in(item)?;
        }
        self.builder.file.or_unknown(value, ty)
    }
}

pub fn change_inside(at: Span) -> Diagnostic {
    unsupported(at, "changing a variable inside an expression")
}

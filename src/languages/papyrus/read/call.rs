//! Papyrus's calls: to `Math`, to the script's own functions, and to the game.

use super::function::PapyrusReader;
use super::{PapyrusPair, Rule};
use crate::languages::script::{
    DataShape, Formal, Hole, OwnCall, Reading, Signature, Typed, bits, child, children, error, native_named, optional,
    own_calls, span, unknown, unsupported,
};
use crate::program::{Native, Type, VarId};

/// The extenders' functions on bits that we never emit.
const ONLY_READ: [&str; 2] = ["Math.LogicalNot", "Math.LogicalXor"];

impl PapyrusReader<'_> {
    pub fn call(&self, call: &PapyrusPair, depth: usize) -> Reading<Typed> {
        let (callee, at) = (child(call, Rule::callee), span(call));
        if let Some(signature) = self.signature(call) {
            let ty = signature.returns.single_type().ok_or_else(|| unsupported(at, "a result that is not a number"))?;
            let result = self.builder.file.hole(None, ty, Hole::Call(self.own_call(call, signature, depth)?));
            return Ok(self.builder.value_of(result, at));
        }
        let imported = format!("Math.{}", callee.as_str());
        let mut spellings = self.context.target.natives().map(|(_, spelling)| spelling).chain(ONLY_READ);
        let is_imported =
            self.context.imports_math && spellings.any(|spelling| spelling.eq_ignore_ascii_case(&imported));
        let name = if is_imported { &imported } else { callee.as_str() };
        let arguments: Vec<_> = children(call, Rule::expression).collect();
        let argument = |index: usize, ty: Type| self.convert(self.operators(arguments[index].clone(), depth + 1)?, ty);
        let has_bits = self.context.target.spelling(Native::BitAnd).is_some();
        let on_bits =
            match (ONLY_READ.iter().position(|known| has_bits && known.eq_ignore_ascii_case(name)), arguments.len()) {
                (Some(0), 1) => Some(bits::complement(argument(0, Type::Int)?)),
                (Some(1), 2) => Some(
                    self.builder
                        .file
                        .of_integers([argument(0, Type::Int)?, argument(1, Type::Int)?], bits::exclusive_or),
                ),
                _ => None,
            };
        if let Some(expr) = on_bits {
            return Ok(Typed { expr, ty: Type::Int, span: at });
        }
        let native = native_named(self.context.target, name, arguments.len(), span(&callee))?;
        if arguments.len() > 1 && optional(call, Rule::label).is_some() {
            return Err(unknown(at, "the names of this function's parameters"));
        }
        let arguments = native.parameters().iter().enumerate().map(|(index, &ty)| argument(index, ty));
        Ok(Typed::native(native, arguments.collect::<Reading<_>>()?, at))
    }

    pub fn signature(&self, call: &PapyrusPair) -> Option<&Signature> {
        let callee = optional(call, Rule::callee)?.as_str();
        let is_own = |owner: &str| {
            ["self"].into_iter().chain(self.context.script_name).any(|own| own.eq_ignore_ascii_case(owner))
        };
        let name = callee.split_once('.').filter(|(owner, _)| is_own(owner)).map_or(callee, |(_, name)| name);
        self.builder.signature(name)
    }

    fn own_call(&self, call: &PapyrusPair, signature: &Signature, depth: usize) -> Reading<OwnCall> {
        let (mut given, mut place) = (Vec::new(), 0);
        for part in call.clone().into_inner().skip(1) {
            if part.as_rule() == Rule::label {
                let name = child(&part, Rule::name);
                let named =
                    signature.parameters.iter().position(|formal| formal.name.eq_ignore_ascii_case(name.as_str()));
                place = named
                    .ok_or_else(|| error(span(&name), "the function has no such parameter", "check its spelling"))?;
            } else {
                given.resize(given.len().max(place + 1), None);
                given[place] = Some(part);
                place += 1;
            }
        }
        let read = |formal: &Formal, argument: PapyrusPair| {
            if let DataShape::Elements(length, _) = formal.layout {
                return self.passed_array(&argument, length);
            }
            let ty = formal.layout.single_type().ok_or_else(|| unsupported(span(&argument), "passing a struct"))?;
            Ok(vec![self.convert(self.operators(argument, depth + 1)?, ty)?])
        };
        self.builder.file.call(signature, given, span(call), read)
    }

    /// Makes a call for its effects. If it returns an array, that goes to `elements`.
    pub fn run_call(&mut self, call: &PapyrusPair, elements: Vec<VarId>, is_certain: bool) -> Reading<()> {
        let Some(signature) = self.signature(call) else { return Ok(()) };
        let ty = signature.returns.single_type().unwrap_or(Type::Float);
        let call = OwnCall { elements, ..self.own_call(call, signature, 0)? };
        self.builder.run(call, ty, is_certain);
        Ok(())
    }

    /// Of a line whose value does not matter, only the calls to the script's own functions can.
    pub fn run_calls_in(&mut self, line: &PapyrusPair) -> Reading<()> {
        let calls = own_calls(line, |call| self.signature(call).is_some())?;
        calls.iter().try_for_each(|(call, is_certain)| self.run_call(call, Vec::new(), *is_certain))
    }
}

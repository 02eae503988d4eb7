//! Papyrus's calls: to `Math`, to the script's own functions, and to the game.

use super::function::PapyrusReader;
use super::{PapyrusPair, Rule};
use crate::languages::script::{
    Hole, OwnCall, Reading, Signature, Typed, child, children, native_named, optional, own_calls, span, unknown,
    unsupported,
};
use crate::program::{Type, VarId};

impl PapyrusReader<'_> {
    pub fn call(&self, call: &PapyrusPair, depth: usize) -> Reading<Typed> {
        let (callee, at) = (child(call, Rule::callee), span(call));
        if let Some(signature) = self.signature(call) {
            let ty = signature.returns.ok_or_else(|| unsupported(at, "a result that is not a number"))?;
            let result = self.builder.file.hole(None, ty, Hole::Call(self.own_call(call, signature, depth)?));
            return Ok(self.builder.value_of(result, at));
        }
        let imported = format!("Math.{}", callee.as_str());
        let is_imported = self.context.imports_math
            && self.context.target.natives().any(|(_, spelling)| spelling.eq_ignore_ascii_case(&imported));
        let name = if is_imported { &imported } else { callee.as_str() };
        let arguments: Vec<_> = children(call, Rule::expression).collect();
        let native = native_named(self.context.target, name, arguments.len(), span(&callee))?;
        if optional(call, Rule::label).is_some() {
            return Err(unknown(at, "a call with named arguments"));
        }
        let arguments = arguments.into_iter().zip(native.parameters());
        let arguments = arguments.map(|(argument, &ty)| self.convert(self.operators(argument, depth + 1)?, ty));
        Ok(Typed::native(native, arguments.collect::<Reading<_>>()?, at))
    }

    pub fn signature(&self, call: &PapyrusPair) -> Option<&Signature> {
        let callee = optional(call, Rule::callee)?.as_str();
        let is_own = |owner: &str| {
            ["self"].into_iter().chain(self.context.script_name).any(|own| own.eq_ignore_ascii_case(owner))
        };
        let name = callee.split_once('.').filter(|(owner, _)| is_own(owner)).map_or(callee, |(_, name)| name);
        self.builder.file.signature(name)
    }

    fn own_call(&self, call: &PapyrusPair, signature: &Signature, depth: usize) -> Reading<OwnCall> {
        if let Some(label) = optional(call, Rule::label) {
            return Err(unsupported(span(&label), "named arguments"));
        }
        let read = |ty, argument| self.convert(self.operators(argument, depth + 1)?, ty);
        self.builder.file.call(signature, children(call, Rule::expression).collect(), span(call), read)
    }

    /// Makes a call for its effects. If it returns an array, that goes to `elements`.
    pub fn run_call(&mut self, call: &PapyrusPair, elements: Vec<VarId>) -> Reading<()> {
        let Some(signature) = self.signature(call) else { return Ok(()) };
        let ty = signature.returns.unwrap_or(Type::Float);
        let call = OwnCall { elements, ..self.own_call(call, signature, 0)? };
        self.builder.run(call, ty);
        Ok(())
    }

    /// Of a line whose value does not matter, only the calls to the script's own functions can.
    pub fn run_calls_in(&mut self, line: &PapyrusPair) -> Reading<()> {
        own_calls(line, |call| self.signature(call).is_some())?
            .iter()
            .try_for_each(|call| self.run_call(call, Vec::new()))
    }
}

//! What lies between an UnrealScript class's functions: its variables, constants and defaults.

use super::{Rule, UnrealPair, check_name, declared_type};
use crate::languages::script::{Faults, Signature, SymbolTable, child, children, constant, optional, span};
use crate::program::{Expr, Program};

pub fn add_variables(file: &mut SymbolTable, declaration: &UnrealPair) {
    for declarator in children(declaration, Rule::declarator) {
        let ty = declared_type(declaration).filter(|_| optional(&declarator, Rule::size).is_none());
        file.add_member(child(&declarator, Rule::name).as_str(), ty, None);
    }
}

pub fn add_constant(file: &mut SymbolTable, declaration: &UnrealPair) {
    let value = constant(child(declaration, Rule::rest).as_str());
    let ty = value.as_ref().map(|value| Program::default().type_of(value));
    file.add_member(child(declaration, Rule::name).as_str(), ty, value);
}

/// Takes the lines such as `Speed=2.5`, and passes over the rest.
pub fn add_defaults(file: &mut SymbolTable, defaults: &UnrealPair) {
    let mut subobjects = 0usize;
    for line in defaults.as_str().split(['\n', '{', '}']) {
        let line = line.split("//").next().unwrap_or_default().trim().to_ascii_lowercase();
        subobjects += usize::from(line.starts_with("begin object"));
        subobjects = subobjects.saturating_sub(usize::from(line.starts_with("end object")));
        let Some((name, value)) = line.split_once('=').filter(|_| subobjects == 0) else { continue };
        if let Some(&Some(id)) = file.members.get(name.trim()) {
            file.initial.insert(id, constant(value.trim_end_matches(';')));
        }
    }
}

pub fn add_signature(file: &mut SymbolTable, head: &UnrealPair, function: usize, faults: &Faults) {
    let name = child(head, Rule::name);
    check_name(&name, faults);
    let parameter = |parameter: UnrealPair| {
        let default = match optional(&parameter, Rule::expression) {
            Some(value) => constant(value.as_str()),
            None => optional(&parameter, Rule::OPTIONAL).map(|_| Expr::Int(0)),
        };
        (declared_type(&parameter), default)
    };
    let parameters = children(head, Rule::parameter).map(parameter).collect();
    let signature = Signature { function, parameters, returns: declared_type(head) };
    faults.recover(file.add_signature(name.as_str(), span(&name), signature, false));
}

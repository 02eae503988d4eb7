//! What lies between an UnrealScript class's functions: its types, variables and constants.

use std::collections::HashMap;

use super::{Rule, UnrealPair, check_name};
use crate::base::diagnostic::Span;
use crate::games::Target;
use crate::languages::script::{
    DataShape, Faults, Formal, Lvalue, Signature, SymbolTable, child, children, constant, maths_type, optional, span,
    unknown,
};
use crate::program::{Expr, Program, Type};

/// The structs of `Object` that hold only numbers, and that no type of ours stands for.
const STRUCTS: [(&str, &str, &str); 10] = [
    ("vector2d", "float", "X Y"),
    ("vector4", "float", "X Y Z W"),
    ("plane", "float", "X Y Z W"),
    ("intpoint", "int", "X Y"),
    ("color", "byte", "B G R A"),
    ("range", "float", "Min Max"),
    ("rangevector", "range", "X Y Z"),
    ("box", "vector", "Min Max"),
    ("twovectors", "vector", "V1 V2"),
    ("coords", "vector", "Origin XAxis YAxis ZAxis"),
];

/// As `Object.uc` has them. Those after the first two came with Unreal Engine 3.
const CONSTANTS: [(&str, &str); 9] = [
    ("pi", "3.1415926535897932"),
    ("maxint", "0x7fffffff"),
    ("index_none", "-1"),
    ("radtodeg", "57.295779513082321600"),
    ("degtorad", "0.017453292519943296"),
    ("unrrottorad", "0.00009587379924285"),
    ("radtounrrot", "10430.3783504704527"),
    ("degtounrrot", "182.0444"),
    ("unrrottodeg", "0.00549316540360483"),
];

/// Every name here is in lower case.
#[derive(Default)]
pub struct Class {
    pub name: String,
    pub file: SymbolTable,
    /// Each variable, and as `default.name` the value that it starts with.
    pub members: HashMap<String, Lvalue>,
    /// Those that cannot be bound to another value: an enum's, a macro's and the engine's.
    pub literals: HashMap<String, Expr>,
    types: HashMap<String, DataShape>,
}

impl Class {
    pub fn new(target: &Target, macros: HashMap<String, Option<String>>) -> Self {
        let mut class = Self { file: SymbolTable { may_inherit: true, ..SymbolTable::default() }, ..Self::default() };
        for (name, ty, fields) in STRUCTS {
            let fields = fields.split(' ').map(|field| (field.to_owned(), class.layout_named(ty))).collect();
            class.types.insert(name.to_owned(), DataShape::Fields(fields));
        }
        let known = &CONSTANTS[..if target.has_choice_operator { CONSTANTS.len() } else { 2 }];
        let of_macros =
            macros.iter().filter_map(|(name, body)| Some((name.as_str(), body.as_ref()?.trim_matches(['(', ')']))));
        let texts = known.iter().copied().chain(of_macros);
        class.literals.extend(texts.filter_map(|(name, text)| Some((name.to_owned(), constant(text)?))));
        class
    }

    pub fn layout_named(&self, name: &str) -> DataShape {
        let name = name.to_ascii_lowercase();
        let name = name.strip_prefix(&format!("{}.", self.name)).unwrap_or(&name);
        let built_in = || if name == "byte" { DataShape::Byte } else { maths_type(name).into() };
        self.types.get(name).cloned().unwrap_or_else(built_in)
    }

    /// Of a function's result, or of what a declaration declares.
    pub fn layout(&self, declaration: &UnrealPair, declarator: Option<&UnrealPair>) -> DataShape {
        let ty = optional(declaration, Rule::type_name)
            .or_else(|| optional(declaration, Rule::name).filter(|_| declaration.as_rule() == Rule::enumeration));
        let layout = ty.map(|ty| self.layout_named(ty.as_str())).unwrap_or_default();
        let Some(size) = declarator.and_then(|declarator| optional(declarator, Rule::size)) else { return layout };
        let size = size.as_str().trim();
        match self.value_of(size).or_else(|| self.value_of(&format!("{size}.enumcount"))) {
            Some(Expr::Int(count @ 1..)) => DataShape::Elements(count as usize, layout.into()).bounded(),
            _ => DataShape::Opaque,
        }
    }

    /// Of a literal, or of a constant's name.
    pub fn value_of(&self, text: &str) -> Option<Expr> {
        let name = text.trim().to_ascii_lowercase();
        let of_constant = || self.file.initial.get(&(*self.file.members.get(&name)?)?)?.clone();
        constant(&name).or_else(|| self.literals.get(&name).cloned()).or_else(of_constant)
    }

    pub fn add_variables(&mut self, declaration: &UnrealPair) {
        for declarator in children(declaration, Rule::declarator) {
            let (layout, name) = (self.layout(declaration, Some(&declarator)), child(&declarator, Rule::name).as_str());
            for name in [name.to_owned(), format!("default.{name}")] {
                let place = Lvalue::declare(&self.file, Some(&name), &layout);
                self.file.initial.extend(place.variables().into_iter().map(|id| (id, None)));
                self.members.insert(name.to_ascii_lowercase(), place);
            }
        }
    }

    pub fn add_constant(&mut self, declaration: &UnrealPair) {
        let value = constant(child(declaration, Rule::rest).as_str());
        let ty = value.as_ref().map(|value| Program::default().type_of(value));
        self.file.add_member(child(declaration, Rule::name).as_str(), ty, value);
    }

    pub fn add_enum(&mut self, declaration: &UnrealPair) {
        let ty = child(declaration, Rule::name).as_str().to_ascii_lowercase();
        let names = children(declaration, Rule::enumerator).map(|name| name.as_str().to_ascii_lowercase());
        for (value, name) in (0..).zip(names.chain(["enumcount".to_owned()])) {
            self.literals.insert(format!("{ty}.{name}"), Expr::Int(value));
            self.literals.extend((name != "enumcount").then_some((name, Expr::Int(value))));
        }
        self.types.insert(ty, DataShape::Byte);
        self.add_variables(declaration);
    }

    /// Takes the items from its head to its closing brace. A struct with defaults of its own is not followed.
    pub fn add_struct(&mut self, items: &[UnrealPair]) {
        let parent = optional(&items[0], Rule::type_name).map(|parent| self.layout_named(parent.as_str()));
        let mut fields = match parent {
            None => Some(Vec::new()),
            Some(DataShape::Fields(fields)) => Some(fields),
            Some(_) => None,
        };
        for item in &items[1..] {
            match item.as_rule() {
                Rule::variables => fields.iter_mut().for_each(|fields| {
                    let field =
                        |one: UnrealPair| (child(&one, Rule::name).as_str().to_owned(), self.layout(item, Some(&one)));
                    fields.extend(children(item, Rule::declarator).map(field));
                }),
                Rule::open_block | Rule::close_block | Rule::empty => {}
                _ => fields = None,
            }
        }
        let name = child(&items[0], Rule::name).as_str().to_ascii_lowercase();
        if maths_type(&name).is_none() {
            self.types.insert(name, fields.map_or(DataShape::Opaque, DataShape::Fields).bounded());
        }
    }

    /// `name` has the function's state before it.
    pub fn add_signature(&mut self, head: &UnrealPair, name: &str, function: usize, faults: &Faults) {
        let own_name = child(head, Rule::name);
        check_name(&own_name, faults);
        let parameters = children(head, Rule::parameter).map(|parameter| self.formal(&parameter)).collect();
        let signature = Signature { function, parameters, returns: self.layout(head, None) };
        faults.recover(self.file.add_signature(name, span(&own_name), signature, false));
    }

    pub fn formal(&self, parameter: &UnrealPair) -> Formal {
        let declarator = child(parameter, Rule::declarator);
        let (name, layout) =
            (child(&declarator, Rule::name).as_str().to_owned(), self.layout(parameter, Some(&declarator)));
        let of_text = |at: Span, text: &str| {
            let is_number = layout.single_type().is_some_and(|ty| !Type::is_struct(ty));
            self.value_of(text).filter(|_| is_number).ok_or_else(|| unknown(at, "this default"))
        };
        let default = match optional(parameter, Rule::expression) {
            Some(value) => Some(of_text(span(&value), value.as_str())),
            None => optional(parameter, Rule::OPTIONAL).map(|_| Ok(Expr::Int(0))),
        };
        let is_out = optional(parameter, Rule::OUT).is_some() && optional(parameter, Rule::CONST).is_none();
        Formal { name, layout, default, is_out }
    }
}

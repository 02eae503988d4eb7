//! Fallout 4's structs. They are passed by reference, so one is followed only while it has a single name.

use super::function::PapyrusReader;
use super::{Context, PapyrusPair, Rule, declared_type, is_array, single_type, starting_value};
use crate::languages::script::{DataShape, Lvalue, RETURNED, Reading, child, optional, span, unknown};
use crate::program::{Expr, Statement};

impl Context<'_> {
    /// Takes the lines from `Struct` to `EndStruct`.
    pub fn add_struct(&mut self, lines: &[PapyrusPair]) {
        let field = |line: &PapyrusPair| {
            let value =
                if optional(line, Rule::expression).is_some() { starting_value(line) } else { Some(Expr::Int(0)) };
            (child(line, Rule::name).as_str().to_owned(), single_type(line).filter(|_| value.is_some()), value)
        };
        let fields = lines.iter().filter(|line| line.as_rule() == Rule::declaration).map(field).collect();
        self.structs.insert(child(&lines[0], Rule::name).as_str().to_ascii_lowercase(), fields);
    }

    fn fields_of(&self, declaration: &PapyrusPair) -> Option<&[super::StructField]> {
        let name = optional(declaration, Rule::type_name).filter(|_| !is_array(declaration))?;
        let own = self.script_name.map(|script| format!("{script}:").to_ascii_lowercase()).unwrap_or_default();
        let name = name.as_str().to_ascii_lowercase();
        self.structs.get(name.strip_prefix(&own).unwrap_or(&name)).map(Vec::as_slice)
    }

    pub fn layout(&self, declaration: &PapyrusPair) -> DataShape {
        match self.fields_of(declaration).filter(|_| declared_type(declaration).is_none()) {
            Some(fields) => {
                DataShape::Fields(fields.iter().map(|(name, ty, _)| (name.clone(), (*ty).into())).collect()).bounded()
            }
            None => single_type(declaration).into(),
        }
    }
}

/// Whether the lines use a name for anything but its fields, its declaration and a `Return`.
fn is_shared(name: &str, lines: &[PapyrusPair]) -> bool {
    lines.iter().any(|line| {
        let is_itself = |part: &PapyrusPair| part.as_str().trim().eq_ignore_ascii_case(name);
        let returns_it = line.as_rule() == Rule::return_line
            && optional(line, Rule::expression).is_some_and(|value| is_itself(&value));
        let declared = optional(line, Rule::name).filter(|_| line.as_rule() == Rule::declaration);
        let is_bare = |part: PapyrusPair| {
            let after = &part.get_input()[part.as_span().end()..];
            part.as_rule() == Rule::name
                && is_itself(&part)
                && !after.starts_with('.')
                && Some(&part) != declared.as_ref()
        };
        !returns_it && line.clone().into_inner().flatten().any(is_bare)
    })
}

impl PapyrusReader<'_> {
    /// For a parameter, or a local that starts as a new struct.
    pub fn declare_struct(&mut self, declaration: &PapyrusPair, layout: &DataShape) -> Lvalue {
        let name = child(declaration, Rule::name).as_str();
        let place = Lvalue::declare(self.builder.file, Some(name), layout);
        if !is_shared(name, self.lines) {
            self.structs.insert(name.to_ascii_lowercase(), place.clone());
        }
        place
    }

    /// Says whether the line declares a struct.
    pub fn create_struct(&mut self, line: &PapyrusPair) -> Reading<bool> {
        let (context, layout) = (self.context, self.context.layout(line));
        let DataShape::Fields(_) = layout else { return Ok(false) };
        self.declare(line, None)?;
        self.structs.remove(&child(line, Rule::name).as_str().to_ascii_lowercase());
        if optional(line, Rule::new_array).is_none() {
            return self.run_calls_in(line).map(|()| true);
        }
        let fields = context.fields_of(line).unwrap_or_default().iter();
        let values = fields.filter_map(|(_, ty, value)| ty.and(value.clone()));
        for (id, value) in self.declare_struct(line, &layout).variables().into_iter().zip(values) {
            self.builder.push(Statement::Set(id, value), span(line));
        }
        Ok(true)
    }

    /// Of `name.field`.
    pub fn field(&self, name: &str, member: &PapyrusPair) -> Option<crate::program::VarId> {
        let field = optional(member, Rule::name)?.as_str();
        if name.eq_ignore_ascii_case("self") {
            return *self.builder.file.members.get(&field.to_ascii_lowercase())?;
        }
        self.structs.get(&name.to_ascii_lowercase())?.field(field, self.builder.file)?.variables().pop()
    }

    pub fn declare_returned_struct(&mut self, layout: &DataShape) {
        self.builder.draft.outputs = Lvalue::declare(self.builder.file, Some(RETURNED), layout).variables();
    }

    pub fn return_struct(&mut self, line: &PapyrusPair) -> Reading<()> {
        self.run_calls_in(line)?;
        let name = optional(line, Rule::expression).map(|value| value.as_str().trim().to_ascii_lowercase());
        let fields = name.and_then(|name| self.structs.get(&name)).map(Lvalue::variables).unwrap_or_default();
        for (index, output) in self.builder.draft.outputs.clone().into_iter().enumerate() {
            let value =
                fields.get(index).map(|&id| Expr::Var(id)).ok_or_else(|| unknown(span(line), "what this struct holds"));
            let value = self.builder.file.or_unknown(value, self.builder.type_of(output))?;
            self.builder.push(Statement::Set(output, value), span(line));
        }
        Ok(())
    }
}

//! Finds the variable that each of the user's values is meant for.

use crate::base::diagnostic::Diagnostic;
use crate::driver::audit::names::{Likeness, likeness, name_of};
use crate::program::{Program, Type, VarId};

/// Takes one number: a variable, or a field of one.
struct InputSlot {
    id: VarId,
    variable: String,
    field: Option<&'static str>,
    ty: Type,
    is_required: bool,
    value: Option<f64>,
}

/// Makes the variables that get a value the program's inputs, and returns their numbers in the machine's order.
/// All of its own inputs must be among them.
pub fn bind(program: &mut Program, optional: &[VarId], values: &[(String, Vec<f64>)]) -> Result<Vec<f64>, Diagnostic> {
    let mut inputs = Inputs::new(program, optional);
    for (name, numbers) in values {
        for (name, &number) in inputs.names_for(name, numbers.len())?.iter().zip(numbers) {
            inputs.give(name, number)?;
        }
    }
    if let Some(missing) = inputs.slots.iter().find(|slot| slot.is_required && slot.value.is_none()) {
        return Err(inputs.error(format!("`{}` has no value", missing.name())));
    }
    let (ids, numbers) = inputs.slots.iter().filter_map(|slot| Some((slot.id, slot.value?))).unzip();
    program.inputs = ids;
    program.inputs.dedup();
    Ok(numbers)
}

struct Inputs {
    slots: Vec<InputSlot>,
    help: String,
}

impl Inputs {
    fn new(program: &Program, optional: &[VarId]) -> Self {
        let others = optional.iter().filter(|id| !program.inputs.contains(id));
        let mut slots = Vec::new();
        for (index, &id) in program.inputs.iter().chain(others).enumerate() {
            let ty = program.variables[id.0].ty;
            slots.extend((0..ty.width()).map(|field| InputSlot {
                id,
                variable: name_of(program, id).to_owned(),
                field: ty.fields().get(field).copied(),
                ty: ty.scalar(),
                is_required: index < program.inputs.len(),
                value: None,
            }));
        }
        let names: Vec<_> = program.inputs.iter().map(|&id| name_of(program, id)).collect();
        let help = match names[..] {
            [] => "the script has no inputs".to_owned(),
            _ => format!("give NAME=VALUE for each of its inputs: {}", names.join(", ")),
        };
        Self { slots, help }
    }

    fn error(&self, problem: String) -> Diagnostic {
        Diagnostic::error(problem).help(&self.help)
    }

    /// A name for each number of a value: `v.x`, `v.y` and `v.z` for `v=1,2,3`.
    fn names_for(&self, name: &str, count: usize) -> Result<Vec<String>, Diagnostic> {
        let fields = |ty: Type| ty.fields().iter().map(|field| format!("{name}.{field}")).collect::<Vec<_>>();
        let mut structs = [Type::Quat, Type::Vector, Type::Rotator].into_iter().map(fields);
        let is_number = !self.find(name).is_empty();
        match structs.find(|names| names.iter().all(|name| !self.find(name).is_empty())) {
            Some(names) if names.len() == count => Ok(names),
            Some(names) if count > 1 || !is_number => {
                let example = ["1", "2", "3", "4"][..names.len()].join(",");
                Err(Diagnostic::error(format!("`{name}` takes {} numbers", names.len()))
                    .help(format!("put commas between them and no spaces, as in {name}={example}")))
            }
            _ if count == 1 => Ok(vec![name.to_owned()]),
            _ if is_number => {
                Err(Diagnostic::error(format!("`{name}` takes one number"))
                    .help("write decimals with a dot, as in 1.5"))
            }
            _ => Err(self.error(format!("the script has no vector or rotator named `{name}`"))),
        }
    }

    /// The places of the slots that suit a name best.
    fn find(&self, name: &str) -> Vec<usize> {
        let rank = |slot: &InputSlot| Some((slot.likeness(name)?, !slot.is_required));
        let Some(best) = self.slots.iter().filter_map(rank).min() else { return Vec::new() };
        (0..self.slots.len()).filter(|&index| rank(&self.slots[index]) == Some(best)).collect()
    }

    fn give(&mut self, name: &str, value: f64) -> Result<(), Diagnostic> {
        let problem = match self.find(name)[..] {
            [] => format!("the script has no input named `{name}`"),
            [index] if self.slots[index].value.is_some() => format!("`{}` is given twice", self.slots[index].name()),
            [index] => {
                check_value(name, value, self.slots[index].ty)?;
                self.slots[index].value = Some(value);
                return Ok(());
            }
            ref several => {
                let names: Vec<_> = several.iter().map(|&index| self.slots[index].name()).collect();
                format!("`{name}` could be any of {}", names.join(", "))
            }
        };
        Err(self.error(problem))
    }
}

impl InputSlot {
    fn name(&self) -> String {
        self.field.map_or_else(|| self.variable.clone(), |field| format!("{}.{field}", self.variable))
    }

    fn likeness(&self, name: &str) -> Option<Likeness> {
        let name = match self.field {
            Some(field) => name.rsplit_once('.').filter(|(_, given)| given.eq_ignore_ascii_case(field))?.0.to_owned(),
            None if self.variable.eq_ignore_ascii_case(name) => return Some(Likeness::Same),
            // Where there are no structs, `v.x` is a variable of its own.
            None => name.replace('.', "_"),
        };
        likeness(&self.variable, &name)
    }
}

pub fn check_value(name: &str, value: f64, ty: Type) -> Result<(), Diagnostic> {
    let (fits, wanted) = match ty {
        Type::Int => (f64::from(value as i32) == value, "a whole number from -2147483648 to 2147483647"),
        Type::Short => (f64::from(value as i16) == value, "a whole number from -32768 to 32767"),
        Type::Bool => (value == 0.0 || value == 1.0, "0 or 1"),
        _ => ((value as f32).is_finite() || !value.is_finite(), "a number between -3.4e38 and 3.4e38"),
    };
    if fits {
        Ok(())
    } else {
        Err(Diagnostic::error(format!("`{name}` cannot hold {value:?}")).help(format!("give it {wanted}")))
    }
}

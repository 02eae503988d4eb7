//! Structs and arrays. Each number in one is a variable of its own, named like `Bounds.Min` or `Table[2]`.

use super::file::SymbolTable;
use crate::base::graph::Comparison;
use crate::program::{Expr, Native, Statement, Type, VarId};

/// A larger struct or array is not followed.
const MOST_PARTS: usize = 600;

#[derive(Clone, Default, PartialEq)]
pub enum DataShape {
    /// Text, an object or anything else that has no maths.
    #[default]
    Opaque,
    Single(Type),
    Byte,
    Fields(Vec<(String, DataShape)>),
    Elements(usize, Box<DataShape>),
}

/// What can be read or assigned.
#[derive(Clone)]
pub enum Lvalue {
    Opaque,
    Variable(VarId),
    /// An `Int` that wraps at 256.
    Byte(VarId),
    /// Of a vector, a rotator or a quat.
    Component(VarId, usize),
    Fields(Vec<(String, Lvalue)>),
    Elements(Vec<Lvalue>),
    /// The one at the index that a variable holds. An index past either end counts as that end.
    Picked(VarId, Vec<Lvalue>),
}

impl From<Option<Type>> for DataShape {
    fn from(ty: Option<Type>) -> Self {
        ty.map_or(Self::Opaque, Self::Single)
    }
}

impl DataShape {
    fn parts(&self) -> usize {
        match self {
            Self::Fields(fields) => 1 + fields.iter().map(|(_, field)| field.parts()).sum::<usize>(),
            Self::Elements(count, element) => count.saturating_mul(element.parts()),
            _ => 1,
        }
    }

    pub fn bounded(self) -> Self {
        if (1..=MOST_PARTS).contains(&self.parts()) { self } else { Self::Opaque }
    }

    /// Of each of its variables.
    pub fn types(&self) -> Vec<Type> {
        match self {
            Self::Opaque => Vec::new(),
            Self::Single(ty) => vec![*ty],
            Self::Byte => vec![Type::Int],
            Self::Fields(fields) => fields.iter().flat_map(|(_, field)| field.types()).collect(),
            Self::Elements(count, element) => element.types().repeat(*count),
        }
    }

    /// `None` for a struct or an array.
    pub fn single_type(&self) -> Option<Type> {
        matches!(self, Self::Single(_) | Self::Byte).then(|| self.types()[0])
    }
}

pub fn as_byte(value: Expr) -> Expr {
    Expr::Native(Native::BitAnd, vec![value, Expr::Int(0xff)])
}

impl Lvalue {
    pub fn declare(file: &SymbolTable, name: Option<&str>, layout: &DataShape) -> Self {
        let part =
            |suffix: String, layout| Self::declare(file, name.map(|name| name.to_owned() + &suffix).as_deref(), layout);
        match layout {
            DataShape::Opaque => Self::Opaque,
            DataShape::Single(ty) => Self::Variable(file.declare(name, *ty)),
            DataShape::Byte => Self::Byte(file.declare(name, Type::Int)),
            DataShape::Fields(fields) => Self::Fields(
                fields.iter().map(|(field, layout)| (field.clone(), part(format!(".{field}"), layout))).collect(),
            ),
            DataShape::Elements(count, element) => {
                Self::Elements((0..*count).map(|index| part(format!("[{index}]"), element)).collect())
            }
        }
    }

    /// The places in it that hold one value each, in the order of [`DataShape::types`].
    pub fn singles(&self) -> Vec<Self> {
        match self {
            Self::Opaque => Vec::new(),
            Self::Fields(fields) => fields.iter().flat_map(|(_, field)| field.singles()).collect(),
            Self::Elements(elements) => elements.iter().flat_map(Self::singles).collect(),
            Self::Picked(index, choices) => {
                let each = Vec::from_iter(choices.iter().map(Self::singles));
                let across = |part: usize| Self::Picked(*index, each.iter().map(|parts| parts[part].clone()).collect());
                (0..each[0].len()).map(across).collect()
            }
            single => vec![single.clone()],
        }
    }

    /// Every variable that it may stand for.
    pub fn variables(&self) -> Vec<VarId> {
        match self {
            Self::Variable(id) | Self::Byte(id) | Self::Component(id, _) => vec![*id],
            Self::Picked(_, choices) => choices.iter().flat_map(Self::variables).collect(),
            _ => self.singles().iter().flat_map(Self::variables).collect(),
        }
    }

    /// It, or its first choice, which has the form of all.
    pub fn model(&self) -> &Self {
        if let Self::Picked(_, choices) = self { choices[0].model() } else { self }
    }

    /// `None` unless it holds one value.
    pub fn single_type(&self, file: &SymbolTable) -> Option<Type> {
        match *self.model() {
            Self::Variable(id) | Self::Byte(id) => Some(file.variables.borrow()[id.0].ty),
            Self::Component(id, _) => Some(file.variables.borrow()[id.0].ty.scalar()),
            _ => None,
        }
    }

    /// The same part of each choice.
    pub fn part(&self, of: &impl Fn(&Self) -> Option<Self>) -> Option<Self> {
        let Self::Picked(index, choices) = self else { return of(self) };
        Some(Self::Picked(*index, choices.iter().map(|choice| choice.part(of)).collect::<Option<_>>()?))
    }

    pub fn field(&self, name: &str, file: &SymbolTable) -> Option<Self> {
        self.part(&|place| match place {
            Self::Fields(fields) => {
                fields.iter().find(|(field, _)| field.eq_ignore_ascii_case(name)).map(|(_, field)| field.clone())
            }
            Self::Variable(id) => {
                let index = place.single_type(file)?.fields().iter().position(|field| field.eq_ignore_ascii_case(name));
                Some(Self::Component(*id, index?))
            }
            _ => None,
        })
    }

    /// Of a single.
    pub fn read(&self, file: &SymbolTable) -> Expr {
        match *self {
            Self::Variable(id) | Self::Byte(id) => Expr::Var(id),
            Self::Component(id, index) => Expr::Field(Expr::Var(id).into(), index),
            _ => file.computed(self.single_type(file).expect("it holds one value"), |result| {
                vec![self.for_its_choice(&|choice| Statement::Set(result, choice.read(file)))]
            }),
        }
    }

    /// To a single.
    pub fn assign(&self, value: Expr, file: &SymbolTable) -> Vec<Statement> {
        let store = |place: &Self, value: Expr| match *place {
            Self::Component(id, index) => Statement::SetField(id, index, value),
            Self::Byte(id) => Statement::Set(id, as_byte(value)),
            _ => Statement::Set(place.variables()[0], value),
        };
        if !matches!(self, Self::Picked(..)) {
            return vec![store(self, value)];
        }
        let held = file.declare(None, self.single_type(file).expect("it holds one value"));
        vec![Statement::Set(held, value), self.for_its_choice(&|choice| store(choice, Expr::Var(held)))]
    }

    fn for_its_choice(&self, act: &dyn Fn(&Self) -> Statement) -> Statement {
        fn among(index: VarId, first: usize, choices: &[Lvalue], act: &dyn Fn(&Lvalue) -> Statement) -> Statement {
            let (low @ [_, ..], high) = choices.split_at(choices.len() / 2) else {
                return choices[0].for_its_choice(act);
            };
            let middle = first + low.len();
            let test = Expr::Compare(Comparison::Less, Expr::Var(index).into(), Expr::Int(middle as i32).into());
            Statement::If(test, vec![among(index, first, low, act)], vec![among(index, middle, high, act)])
        }
        if let Self::Picked(index, choices) = self { among(*index, 0, choices, act) } else { act(self) }
    }
}

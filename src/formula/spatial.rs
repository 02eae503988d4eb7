//! Vectors and rotators. The graph holds only their components, so that everything that measures a formula sees
//! plain numbers. These records say which nodes belong together, for a game that has such types itself.

use std::ops::Range;

use crate::base::graph::NodeId;

/// The units in a whole turn of a rotator.
pub const TURN: f64 = 65536.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Triple {
    Vector,
    Rotator,
}

impl Triple {
    /// The type, and the function that makes one.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vector => "vec",
            Self::Rotator => "rot",
        }
    }

    pub fn axes(self) -> [&'static str; 3] {
        match self {
            Self::Vector => ["x", "y", "z"],
            Self::Rotator => ["pitch", "yaw", "roll"],
        }
    }
}

/// One of three inputs or outputs that stand next to each other and share a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Component {
    pub of: Triple,
    pub axis: usize,
}

impl Component {
    /// `here.x`.
    pub fn of_name(self, name: &str) -> String {
        format!("{name}.{}", self.of.axes()[self.axis])
    }
}

/// The name of one number of a value, as in `gap_x`.
pub fn scalar_name(name: &str, component: Option<Component>) -> String {
    component.map_or_else(|| name.to_owned(), |part| format!("{name}_{}", part.of.axes()[part.axis]))
}

/// The positions that each input or output as written takes up: three for a vector or a rotator, and otherwise one.
pub(super) fn groups(components: impl Iterator<Item = Option<Component>>) -> Vec<Range<usize>> {
    let group = |(start, component): (usize, Option<Component>)| match component {
        None => Some(start..start + 1),
        Some(Component { axis, .. }) => (axis == 0).then_some(start..start + 3),
    };
    components.enumerate().filter_map(group).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Spatial {
    /// (vector, vector)
    Add,
    Subtract,
    /// Per component.
    Multiply,
    Dot,
    Cross,
    /// (vector)
    Negate,
    Length,
    Normalize,
    Rotation,
    /// (vector, number)
    Scale,
    Divide,
    /// (rotator)
    Direction,
    /// (vector, rotator)
    Rotate,
    Unrotate,
    /// (rotator, rotator)
    Compose,
    /// (rotator, rotator, number)
    Slerp,
}

impl Spatial {
    /// `None` for a number.
    pub fn parameters(self) -> &'static [Option<Triple>] {
        use Spatial::*;
        const VEC: Option<Triple> = Some(Triple::Vector);
        const ROT: Option<Triple> = Some(Triple::Rotator);
        match self {
            Add | Subtract | Multiply | Cross | Dot => &[VEC, VEC],
            Negate | Normalize | Length | Rotation => &[VEC],
            Scale | Divide => &[VEC, None],
            Direction => &[ROT],
            Rotate | Unrotate => &[VEC, ROT],
            Compose => &[ROT, ROT],
            Slerp => &[ROT, ROT, None],
        }
    }

    /// `None` for a number.
    pub fn result(self) -> Option<Triple> {
        match self {
            Self::Dot | Self::Length => None,
            Self::Rotation | Self::Compose | Self::Slerp => Some(Triple::Rotator),
            _ => Some(Triple::Vector),
        }
    }
}

/// Says that `results` are what `operation` gives for `args`, in which a vector or a rotator is three nodes.
#[derive(Clone, Debug)]
pub struct SpatialCall {
    pub operation: Spatial,
    pub args: Vec<NodeId>,
    pub results: Vec<NodeId>,
}

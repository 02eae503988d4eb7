//! The root of a sum of squares, by the game's `hypot`: one call for each side after the first.

use super::Writer;
use crate::base::graph::NodeId;
use crate::base::interval::Interval;
use crate::program::Native;
use crate::synthesis::builder::{Number, Value};
use crate::synthesis::lower::Step;

/// With more, squares that are needed anyway could be cheaper to add up.
const MOST_SIDES: usize = 4;

impl<'b> Writer<'b> {
    /// The sum, which is already written, is then dead code.
    pub(super) fn by_hypot(&self, sum: NodeId) -> Option<Value<'b>> {
        if !self.code.abilities.prefers(Native::Hypot) {
            return None;
        }
        let sides = self.sides(sum, &self.lowering.lowered.readers())?;
        let call = |a, b| self.code.native(Native::Hypot, &[a, b], Interval::at_least(0.0));
        let is_worthwhile = (2..=MOST_SIDES).contains(&sides.len()) && self.value(sum).as_constant().is_none();
        is_worthwhile.then(|| sides.into_iter().reduce(call))?
    }

    /// The values whose squares add up to the node.
    fn sides(&self, id: NodeId, readers: &[u32]) -> Option<Vec<Value<'b>>> {
        if self.site_at[id.index()].is_some_and(|index| self.choices[index].is_some()) {
            return None;
        }
        let (node, is_private) = (&self.lowering.lowered.graph[id], readers[id.index()] == 1);
        let sides_of = |index: usize| self.sides(node.args[index], readers);
        match node.op {
            Step::WholePower(2) => Some(vec![self.read(id, node.args[0])]),
            Step::Multiply if node.args[0] == node.args[1] => Some(vec![self.read(id, node.args[0])]),
            Step::Add if is_private => Some([sides_of(0)?, sides_of(1)?].concat()),
            Step::Offset(square) if is_private && square.0 > 0.0 => {
                Some([sides_of(0)?, vec![self.code.float(square.0.square_root())]].concat())
            }
            _ => None,
        }
    }
}

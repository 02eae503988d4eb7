//! Puts the game's own vector operations in place of their components' arithmetic.

use std::collections::HashMap;

use super::GraphExpander;
use crate::base::graph::{NodeId, Scalar};
use crate::formula::{Formula, Spatial, SpatialCall, Triple};
use crate::program::Native;
use crate::synthesis::lower::Step;

/// Which of the game's vector operations may be used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NativeVectors {
    All,
    /// Those on rotators work in whole units, and maybe from a table, which a tight tolerance rules out.
    WithoutRotators,
    None,
}

/// The formula's vector operations, each due once its last node has been expanded.
pub struct Calls<'a> {
    due: HashMap<NodeId, Vec<&'a SpatialCall>>,
    /// What stands for each result as a whole. A constant component keeps its own node for other readers.
    wholes: HashMap<&'a [NodeId], Vec<NodeId>>,
}

impl<'a> Calls<'a> {
    pub fn new(formula: &'a Formula) -> Self {
        let mut due: HashMap<NodeId, Vec<&SpatialCall>> = HashMap::new();
        for call in &formula.spatial_calls {
            if let Some(&last) = call.args.iter().chain(&call.results).max() {
                due.entry(last).or_default().push(call);
            }
        }
        Self { due, wholes: HashMap::new() }
    }

    /// The expanded nodes for the written `ids`, in which every three in a row may be a whole.
    pub fn find(&self, ids: &[NodeId], moved: &[NodeId]) -> Vec<NodeId> {
        let find = |part: &[NodeId]| {
            self.wholes.get(part).cloned().unwrap_or_else(|| part.iter().map(|id| moved[id.index()]).collect())
        };
        ids.chunks(3).flat_map(find).collect()
    }
}

impl GraphExpander {
    pub(super) fn use_native_vectors(&mut self, last: NodeId, calls: &mut Calls, moved: &mut [NodeId]) {
        for call in calls.due.remove(&last).unwrap_or_default() {
            let operands = calls.find(&call.args, moved);
            if !self.is_native(call.operation, &operands) {
                continue;
            }
            let shadows = call.results.iter().cycle().take(3).map(|id| moved[id.index()]);
            let args: Vec<NodeId> = shadows.chain(operands).collect();
            let ty = if call.operation.result() == Some(Triple::Rotator) { Scalar::Int } else { Scalar::Float };
            let natives: Vec<NodeId> = (0..call.results.len())
                .map(|axis| self.typed(Step::Spatial(call.operation, axis), &args, ty))
                .collect();
            for (result, &native) in call.results.iter().zip(&natives) {
                if !self.lowered.graph[moved[result.index()]].args.is_empty() {
                    moved[result.index()] = native;
                }
            }
            calls.wholes.insert(&call.results, natives);
        }
    }

    fn is_native(&self, operation: Spatial, operands: &[NodeId]) -> bool {
        use Spatial::*;
        let uses_rotators = matches!(operation, Rotation | Direction | Rotate | Unrotate | Compose | Slerp);
        match self.style.native_vectors {
            NativeVectors::None => false,
            NativeVectors::WithoutRotators if uses_rotators => false,
            _ if operands.iter().all(|&id| self.lowered.constant(id).is_some()) => false,
            _ if operation == Slerp => self.abilities.has(Native::QuatFromRotator),
            // Putting a vector together costs more than these save.
            _ if matches!(operation, Add | Subtract | Multiply | Negate | Scale | Divide) => {
                operands.chunks_exact(3).all(|parts| self.lowered.is_whole(parts, 0))
            }
            _ => true,
        }
    }
}

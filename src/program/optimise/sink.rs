//! Moves work that only one arm of an `if` needs into that arm.

use std::{mem, slice};

use super::{Usage, visit};
use crate::program::{Program, Statement, VarId};

/// An `if` is not moved where it would nest deeper than this.
const DEEPEST: usize = 6;

pub fn sink(program: &mut Program) {
    let mut sinker =
        Sinker { usage: Usage::of(program), demands: vec![Demand::default(); program.variables.len()], visit: 0 };
    sinker.block(&mut program.body, 0);
}

#[derive(Clone, Copy, PartialEq)]
enum Home {
    /// An arm of the `if` at this index of the block.
    Arm(usize, bool),
    Block,
}

/// What the rest of a block does with a variable.
#[derive(Clone, Copy, Default)]
struct Demand {
    /// The visit that this belongs to. It saves clearing the table for each block.
    visit: usize,
    place: Option<Home>,
    reads: usize,
    writes: usize,
}

struct Sinker {
    usage: Usage,
    demands: Vec<Demand>,
    visit: usize,
}

impl Sinker {
    fn block(&mut self, block: &mut Vec<Statement>, depth: usize) {
        if block.iter().any(|statement| matches!(statement, Statement::If(..))) {
            self.visit += 1;
            let mut places = vec![Home::Block; block.len()];
            for (index, statement) in block.iter().enumerate().rev() {
                places[index] = self.place(statement, depth);
                self.record(statement, index, places[index]);
            }
            *block = distribute(mem::take(block), &places);
        }
        block.iter_mut().flat_map(visit::blocks_mut).for_each(|inner| self.block(inner, depth + 1));
    }

    fn demand(&mut self, id: VarId) -> &mut Demand {
        let demand = &mut self.demands[id.0];
        if demand.visit != self.visit {
            *demand = Demand { visit: self.visit, ..Demand::default() };
        }
        demand
    }

    fn place(&mut self, statement: &Statement, depth: usize) -> Home {
        let alone = slice::from_ref(statement);
        let mut can_move = match statement {
            Statement::Set(..) => true,
            Statement::If(..) => depth + visit::nesting(alone) < DEEPEST,
            _ => false,
        };
        if !can_move {
            return Home::Block;
        }
        let mut reads = Vec::new();
        visit::each_read_in(alone, &mut |id| reads.push(id));
        reads.sort_unstable();
        can_move &= reads.iter().all(|&id| self.demand(id).writes == 0);
        let mut place = None;
        visit::each_write_in(alone, &mut |id| {
            let (demand, uses) = (*self.demand(id), self.usage[id]);
            let own_reads = reads.partition_point(|&read| read <= id) - reads.partition_point(|&read| read < id);
            // In a loop, the statement's own reads may be of what it wrote on the pass before.
            can_move &= !(uses.is_interface || (uses.read_in_loop && own_reads > 0));
            can_move &= demand.writes == 0 && demand.reads + own_reads == uses.reads;
            place = common(place, demand.place);
        });
        place.filter(|_| can_move).unwrap_or(Home::Block)
    }

    fn record(&mut self, statement: &Statement, index: usize, place: Home) {
        let alone = slice::from_ref(statement);
        let mut read = |id, place| {
            let demand = self.demand(id);
            demand.reads += 1;
            demand.place = common(demand.place, Some(place));
        };
        match (statement, place) {
            (Statement::If(condition, then, otherwise), Home::Block) => {
                visit::each_read(condition, &mut |id| read(id, Home::Block));
                visit::each_read_in(then, &mut |id| read(id, Home::Arm(index, true)));
                visit::each_read_in(otherwise, &mut |id| read(id, Home::Arm(index, false)));
            }
            _ => visit::each_read_in(alone, &mut |id| read(id, place)),
        }
        visit::each_write_in(alone, &mut |id| self.demand(id).writes += 1);
    }
}

fn common(one: Option<Home>, other: Option<Home>) -> Option<Home> {
    match (one, other) {
        (Some(one), Some(other)) if one != other => Some(Home::Block),
        _ => one.or(other),
    }
}

fn distribute(block: Vec<Statement>, places: &[Home]) -> Vec<Statement> {
    let mut arrivals = vec![[Vec::new(), Vec::new()]; block.len()];
    let mut kept = Vec::with_capacity(block.len());
    for (index, mut statement) in block.into_iter().enumerate() {
        for (arm, arrived) in visit::blocks_mut(&mut statement).zip(mem::take(&mut arrivals[index])) {
            arm.splice(..0, arrived);
        }
        match places[index] {
            Home::Arm(host, is_first) => arrivals[host][usize::from(!is_first)].push(statement),
            Home::Block => kept.push(statement),
        }
    }
    kept
}

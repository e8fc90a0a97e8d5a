//! Smaller inputs that are still legal. An edit lowers some values, and all that depends on them follows: blocks lose
//! rounds, texts lose letters, indices move down, a permutation closes its gaps and a tree its lost edges.

use std::ops::Range;

use super::graph::Components;
use super::model::{Kind, Property, Spec};
use super::walk::{Replay, State, Stop, Values, Visitor};

#[derive(Clone, Debug)]
pub struct Edit {
    var: usize,
    /// Which of its values.
    indices: Range<usize>,
    change: Change,
}

#[derive(Clone, Debug)]
enum Change {
    /// Lowers a size, and drops these of the things that it counts.
    Drop(Range<usize>),
    /// Goes this part of the way to the simplest value: 1/2^n, and one step at the least.
    Lower(u32),
    /// Makes these letters of a text the first of its alphabet.
    Blank(Range<usize>),
    /// Swaps a value with the next, if that is less.
    Swap,
}

/// All of `0..count`, then its halves, and so on down to single indices.
fn pieces(count: usize) -> impl Iterator<Item = Range<usize>> + Send {
    let lengths = std::iter::successors((count > 0).then_some(count), |&length| {
        (length > 1).then(|| length.div_ceil(2))
    });
    lengths.flat_map(move |length| {
        (0..count).step_by(length).rev().map(move |start| start..count.min(start + length))
    })
}

impl Spec {
    /// Edits that make the input shorter, the boldest first.
    pub fn drops<'a>(&'a self, values: &'a Values) -> impl Iterator<Item = Edit> + Send + 'a {
        (0..self.vars.len()).filter(|&var| self.vars[var].is_size).flat_map(move |var| {
            values.0[var].numbers.iter().enumerate().flat_map(move |(index, &size)| {
                let size = usize::try_from(size).unwrap_or(0);
                let least = usize::try_from(self.vars[var].range.0).unwrap_or(0);
                let pairs = (0..size.saturating_sub(1)).map(|start| start..start + 2);
                let dropped = pieces(size).chain(pairs).filter(move |piece| size - piece.len() >= least);
                dropped.map(move |piece| Edit { var, indices: index..index + 1, change: Change::Drop(piece) })
            })
        })
    }

    /// Edits that make its values simpler.
    pub fn simplifications<'a>(&'a self, values: &'a Values) -> impl Iterator<Item = Edit> + Send + 'a {
        (0..self.vars.len()).flat_map(move |var| {
            let own = &self.vars[var];
            let numbers = &values.0[var].numbers;
            let is_tag = own.name.is_empty();
            let edit = move |indices, change| Edit { var, indices, change };
            let count = if is_tag || (own.is_size && !own.is_text()) { 0 } else { numbers.len() };
            let whole = move |indices| {
                edit(indices, if own.is_text() { Change::Blank(0..usize::MAX) } else { Change::Lower(0) })
            };
            let singly = (0..count).flat_map(move |index| {
                let (bits, length) = if own.is_text() {
                    (0, numbers[index] as usize)
                } else {
                    (128 - numbers[index].unsigned_abs().leading_zeros(), 0)
                };
                let swap = numbers
                    .get(index + 1)
                    .filter(|&&next| !own.is_text() && next < numbers[index])
                    .map(|_| edit(index..index + 2, Change::Swap));
                let changes = (1..=bits).map(Change::Lower).chain(pieces(length).skip(1).map(Change::Blank));
                changes.map(move |change| edit(index..index + 1, change)).chain(swap)
            });
            // Values that have to stay equal, or in their order, go down together.
            let together = (1..if count > 1 && !own.is_text() { 4 } else { 0 })
                .map(move |part| edit(0..count, Change::Lower(part)));
            pieces(count).map(whole).chain(together).chain(singly)
        })
    }

    /// `None` where the edit changes nothing, or comes out illegal.
    pub fn edited(&self, values: &Values, edit: &Edit) -> Option<Values> {
        let mut editor = Editor {
            spec: self,
            edit,
            old: Replay::new(values),
            new: Values::empty(self),
            current: vec![0; self.vars.len()],
            is_active: false,
            dropped: vec![0..0; self.blocks.len()],
            starts: vec![0; self.vars.len()],
        };
        self.walk(&mut editor).ok()?;
        Some(editor.new).filter(|new| new != values && self.check(new).is_ok())
    }
}

/// Walks the old values, and keeps the new ones beside them.
struct Editor<'a> {
    spec: &'a Spec,
    edit: &'a Edit,
    old: Replay<'a>,
    new: Values,
    /// The latest new value of each variable.
    current: Vec<i128>,
    /// Whether the latest value of the edit's variable is one that it changes.
    is_active: bool,
    /// The rounds that the current run of each block loses.
    dropped: Vec<Range<usize>>,
    /// Where each variable's new values start, for the current run of its block.
    starts: Vec<usize>,
}

impl Editor<'_> {
    /// Which of `old` things go, if `new` are to stay.
    fn surplus(&self, old: usize, new: i128) -> Result<Range<usize>, Stop> {
        let length = usize::try_from(new).ok().and_then(|new| old.checked_sub(new)).ok_or(Stop::Exhausted)?;
        let start = if let Change::Drop(piece) = &self.edit.change {
            piece.start.min(old - length)
        } else {
            old - length
        };
        Ok(start..start + length)
    }

    /// The ends of the edges in `block`, if they make a tree that loses some.
    fn tree_of(&self, block: usize) -> Option<&[usize]> {
        let tree =
            self.spec.blocks[block].predicates.iter().find(|predicate| predicate.property == Property::Tree);
        tree.filter(|_| !self.dropped[block].is_empty()).map(|tree| &tree.vars[..])
    }

    fn new_number(&mut self, var: usize, old: i128, index: usize) -> i128 {
        let own = &self.spec.vars[var];
        let (least, most) = own.bounds(&self.current, false);
        let is_index = || {
            own.upper.iter().any(|bound| {
                bound
                    .expr
                    .vars()
                    .iter()
                    .any(|&limit| limit == self.edit.var || self.spec.vars[limit].kind == Kind::Position)
            })
        };
        let is_target = var == self.edit.var && self.is_active;
        let wanted = match &self.edit.change {
            Change::Drop(piece) if is_target => old - piece.len() as i128,
            Change::Drop(piece) if self.is_active && !own.is_size && is_index() => {
                old - (old - piece.start as i128).clamp(0, piece.len() as i128)
            }
            Change::Lower(part) if is_target => {
                let way = old - 0.min(most).max(least);
                old - way.signum() * (way.abs() >> part).max(1)
            }
            Change::Swap if is_target => {
                self.old.values.0[var].numbers[2 * self.edit.indices.start + 1 - index]
            }
            _ => old,
        };
        if self.spec.predicates_of(var).any(|predicate| predicate.property == Property::Permutation)
            && var != self.edit.var
        {
            return old;
        }
        wanted.min(most).max(least)
    }

    /// Each lost edge is contracted, and the vertices that are left are numbered anew in their order.
    fn contract(&mut self, block: usize, ends: &[usize], state: &State) {
        let count = state.counts[block];
        let old =
            |var: usize| &self.old.values.0[var].numbers[self.old.used[var].0 - count..self.old.used[var].0];
        let first =
            self.spec.vertices(ends, &state.current).0.min(if ends.len() == 1 { 1 } else { i128::MAX });
        let vertex = |var: usize, round: usize| ((old(var)[round] - first) as usize).min(count);
        let mut components = Components::new(count + 1);
        for round in self.dropped[block].clone() {
            match *ends {
                [u, v] => components
                    .join(vertex(u, round).max(vertex(v, round)), vertex(u, round).min(vertex(v, round))),
                _ => components.join(round + 1, vertex(ends[0], round)),
            };
        }
        let kept: Vec<usize> = (0..=count).filter(|&vertex| components.find(vertex) == vertex).collect();
        for &var in ends {
            let rounds = (0..count).filter(|round| !self.dropped[block].contains(round));
            for (new, round) in self.new.0[var].numbers[self.starts[var]..].iter_mut().zip(rounds) {
                let root = components.find(vertex(var, round));
                *new = first + kept.partition_point(|&other| other < root) as i128;
            }
        }
    }
}

impl Visitor for Editor<'_> {
    fn value(&mut self, var: usize, state: &mut State) -> Result<i128, Stop> {
        let own = &self.spec.vars[var];
        let index = self.old.used[var].0;
        let (old, letters) = self.old.take(var)?;
        if var == self.edit.var {
            self.is_active = self.edit.indices.contains(&index);
        }
        for block in self.spec.enclosing(own.block) {
            let round = state.round(self.spec, Some(block)).0;
            let dropped = &self.dropped[block];
            if dropped.contains(&round) {
                return Ok(old);
            }
            let round = if round < dropped.start { round } else { round - dropped.len() };
            self.current[self.spec.blocks[block].position] = round as i128 + 1;
            for &beside in &self.spec.blocks[block].beside {
                self.current[beside] =
                    *self.new.0[beside].numbers.get(self.starts[beside] + round).ok_or(Stop::Exhausted)?;
            }
        }
        let new = self.new_number(var, old, index);
        if let Kind::Text(alphabet) = &own.kind {
            let gone = self.surplus(letters.len(), new)?;
            let start = self.new.0[var].letters.len();
            self.new.0[var].letters.extend([&letters[..gone.start], &letters[gone.end..]].concat());
            if let (Change::Blank(piece), true) = (&self.edit.change, var == self.edit.var && self.is_active)
            {
                let blanked = self.new.0[var].letters[start..].iter_mut().take(piece.end).skip(piece.start);
                blanked.for_each(|letter| *letter = alphabet[0]);
            }
        }
        self.current[var] = new;
        self.new.0[var].numbers.push(new);
        Ok(old)
    }

    fn start_block(&mut self, id: usize, state: &mut State) -> Result<(), Stop> {
        let block = &self.spec.blocks[id];
        let is_gone = self
            .spec
            .enclosing(block.parent)
            .any(|outer| self.dropped[outer].contains(&state.round(self.spec, Some(outer)).0));
        let count = if is_gone { Some(state.counts[id] as i128) } else { block.count.value(&self.current) };
        self.dropped[id] = self.surplus(state.counts[id], count.ok_or(Stop::Exhausted)?)?;
        (block.position..block.end).for_each(|var| self.starts[var] = self.new.0[var].numbers.len());
        Ok(())
    }

    fn end_block(&mut self, block: usize, state: &State) -> Result<(), Stop> {
        if let Some(ends) = self.tree_of(block).map(<[usize]>::to_vec) {
            self.contract(block, &ends, state);
        }
        for predicate in
            self.spec.blocks[block].predicates.iter().filter(|one| one.property == Property::Permutation)
        {
            let var = predicate.vars[0];
            let numbers = &mut self.new.0[var].numbers[self.starts[var]..];
            let mut sorted = numbers.to_vec();
            sorted.sort_unstable();
            if !self.dropped[block].is_empty() {
                numbers
                    .iter_mut()
                    .for_each(|number| *number = 1 + sorted.partition_point(|other| other < number) as i128);
            }
        }
        Ok(())
    }
}

//! The values of an input, and the one walk through a layout by which they are read, written, checked, made and edited.

use judge_base::cancel::Cancel;

use super::expr::Expr;
use super::model::{Block, Comparison, Kind, Node, Relation, Spec};

/// The largest input: 10 million numbers, or 40 million characters.
pub const MOST_WEIGHT: usize = 40_000_000;
pub const NUMBER_WEIGHT: usize = 4;
/// From this length on, it pays to find out whether an array is plain.
const LONG_ARRAY: usize = 32;
/// A plain array is taken in pieces of this length, so that a cancel is noticed between them.
const LONGEST_PIECE: usize = 1 << 14;
/// A walk looks at its cancel once in this many rounds.
const ROUNDS_PER_LOOK: usize = 64;
/// Rounds that hold no value add no weight, so those that cannot be skipped have a limit of their own.
const MOST_EMPTY_ROUNDS: usize = 1_000_000;

/// An input apart from its text: all the values of each variable, in order.
#[derive(Clone, Debug, PartialEq)]
pub struct Values(pub(super) Vec<Column>);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    pub numbers: Vec<i128>,
    /// For text, whose numbers are lengths: the characters of all values, end to end.
    pub letters: Vec<u8>,
}

impl Values {
    pub(super) fn empty(spec: &Spec) -> Self {
        Self(vec![Column::default(); spec.vars.len()])
    }
}

/// Why a walk ended early.
#[derive(Debug, PartialEq)]
pub enum Stop {
    TooLarge,
    /// There are no more values.
    Exhausted,
    Cancelled,
    Wrong(String),
}

/// The state says how far a walk has come.
pub struct State {
    /// These are the latest values of the variables, and after them the slots that rules use.
    pub current: Vec<i128>,
    /// The number of rounds of each block, as of its latest start.
    pub counts: Vec<usize>,
    /// For `Block::beside`: the values of a variable in the latest run of its block.
    kept: Vec<Option<Vec<i128>>>,
    weight: usize,
    values: usize,
    rounds: usize,
    empty_rounds: usize,
    pub cancel: Cancel,
}

impl State {
    pub fn new(spec: &Spec, cancel: &Cancel) -> Self {
        let is_kept = |var| spec.blocks.iter().any(|block| block.beside.contains(&var));
        Self {
            current: vec![0; spec.slot_count()],
            counts: vec![0; spec.blocks.len()],
            kept: (0..spec.vars.len()).map(|var| is_kept(var).then(Vec::new)).collect(),
            weight: 0,
            values: 0,
            rounds: 0,
            empty_rounds: 0,
            cancel: cancel.clone(),
        }
    }

    /// The round that `block` is in, from 0, and how many it has. Outside all blocks there is one.
    #[inline]
    pub fn round(&self, spec: &Spec, block: Option<usize>) -> (usize, usize) {
        block.map_or((0, 1), |block| {
            (self.current[spec.blocks[block].position] as usize - 1, self.counts[block])
        })
    }

    pub fn has_room_for(&self, weight: i128) -> bool {
        weight <= MOST_WEIGHT.saturating_sub(self.weight) as i128
    }
}

pub trait Visitor {
    /// The next value of `var`.
    fn value(&mut self, var: usize, state: &mut State) -> Result<i128, Stop>;

    /// A short cut through an array of integers that only have bounds, the same for all. After the first, it takes
    /// up to `count` more values at once, and returns how many. The walk goes on from there.
    fn more_values(&mut self, _var: usize, _count: usize, _place: &mut State) -> usize {
        0
    }

    fn end_line(&mut self) -> Result<(), Stop> {
        Ok(())
    }

    /// The walk skips rounds that hold no value. This stands for their `count` empty lines.
    fn empty_lines(&mut self, _count: usize) {}

    fn start_block(&mut self, _block: usize, _place: &mut State) -> Result<(), Stop> {
        Ok(())
    }

    /// With `None`, the end of the input.
    fn end_round(&mut self, _block: Option<usize>, _place: &State) -> Result<(), Stop> {
        Ok(())
    }

    fn end_block(&mut self, _block: usize, _place: &State) -> Result<(), Stop> {
        Ok(())
    }
}

impl Spec {
    pub(super) fn walk(&self, visitor: &mut impl Visitor) -> Result<(), Stop> {
        self.walk_until(visitor, &Cancel::default())
    }

    pub(super) fn walk_until(&self, visitor: &mut impl Visitor, cancel: &Cancel) -> Result<(), Stop> {
        let mut state = State::new(self, cancel);
        self.walk_nodes(&self.layout, visitor, &mut state)?;
        visitor.end_round(None, &state)
    }

    fn walk_nodes(&self, nodes: &[Node], visitor: &mut impl Visitor, state: &mut State) -> Result<(), Stop> {
        for node in nodes {
            match node {
                Node::Value(var) => {
                    let value = visitor.value(*var, state)?;
                    state.current[*var] = value;
                    state.values += 1;
                    state.weight += if self.vars[*var].is_text() { value as usize } else { NUMBER_WEIGHT };
                    if let Some(kept) = &mut state.kept[*var] {
                        kept.push(value);
                    }
                }
                Node::EndLine => visitor.end_line()?,
                Node::Block(block) => self.walk_block(*block, visitor, state)?,
                Node::Either(tag, branches) => {
                    self.walk_nodes(&branches[state.current[*tag] as usize], visitor, state)?
                }
            }
        }
        if state.weight > MOST_WEIGHT { Err(Stop::TooLarge) } else { Ok(()) }
    }

    fn walk_block(&self, id: usize, visitor: &mut impl Visitor, state: &mut State) -> Result<(), Stop> {
        let block = &self.blocks[id];
        let count = block.count.value(&state.current).filter(|&count| count >= 0).ok_or_else(|| {
            Stop::Wrong(format!("the count in {} is negative", self.quote(self.vars[block.position].at.line)))
        })?;
        let empty_lines = self.lines_without_values(&block.body, block.position, &state.current);
        let least_weight = match (empty_lines, block.body.first()) {
            (Some(lines), _) => lines.saturating_mul(NUMBER_WEIGHT as i128),
            (_, Some(Node::Value(var))) if !self.vars[*var].is_text() => NUMBER_WEIGHT as i128,
            _ => 1,
        };
        if !state.has_room_for(count.saturating_mul(least_weight)) {
            return Err(Stop::TooLarge);
        }
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        state.counts[id] = count;
        state.kept[block.position..block.end].iter_mut().flatten().for_each(Vec::clear);
        visitor.start_block(id, state)?;
        if let (Some(lines), 2..) = (empty_lines, count) {
            // The rounds are all alike, so the first stands for the others.
            self.walk_round(id, 0, visitor, state)?;
            let skipped = lines as usize * (count - 1);
            state.weight += skipped * NUMBER_WEIGHT;
            visitor.empty_lines(skipped);
            return visitor.end_block(id, state);
        }
        let mut plain = (count >= LONG_ARRAY).then(|| self.plain_array(block, state)).flatten();
        let mut round = 0;
        while round < count {
            self.walk_round(id, round, visitor, state)?;
            round += 1;
            if let Some(var) = plain {
                let wanted = LONGEST_PIECE.min(count - round);
                let taken = visitor.more_values(var, wanted, state);
                plain = plain.filter(|_| taken == wanted);
                state.weight += taken * NUMBER_WEIGHT;
                round += taken;
            }
            state.rounds += 1;
            if (plain.is_some() || state.rounds.is_multiple_of(ROUNDS_PER_LOOK)) && state.cancel.is_set() {
                return Err(Stop::Cancelled);
            }
        }
        visitor.end_block(id, state)
    }

    #[inline]
    fn walk_round(
        &self,
        id: usize,
        round: usize,
        visitor: &mut impl Visitor,
        state: &mut State,
    ) -> Result<(), Stop> {
        let block = &self.blocks[id];
        state.current[block.position] = round as i128 + 1;
        for &var in &block.beside {
            state.current[var] =
                state.kept[var].as_ref().and_then(|kept| kept.get(round)).copied().unwrap_or_default();
        }
        let values_before = state.values;
        self.walk_nodes(&block.body, visitor, state)?;
        state.empty_rounds += usize::from(state.values == values_before);
        if state.empty_rounds > MOST_EMPTY_ROUNDS {
            return Err(Stop::TooLarge);
        }
        visitor.end_round(Some(id), state)
    }

    /// How many empty lines `nodes` make, if they hold no value whatever the variables from `first` on are.
    /// In JSON, an empty list counts as a line.
    fn lines_without_values(&self, nodes: &[Node], first: usize, current: &[i128]) -> Option<i128> {
        nodes.iter().try_fold(0, |lines: i128, node| {
            let more = match node {
                Node::Value(_) | Node::Either(..) => return None,
                Node::EndLine => 1,
                Node::Block(id) => {
                    let Block { count, body, .. } = &self.blocks[*id];
                    match count
                        .value(current)
                        .filter(|&rounds| rounds >= 0 && count.last_var() < Some(first))?
                    {
                        0 => self.json.is_some().into(),
                        rounds => rounds.saturating_mul(self.lines_without_values(body, first, current)?),
                    }
                }
            };
            Some(lines.saturating_add(more))
        })
    }

    /// The variable of `block`, if `Visitor::more_values` may take its values.
    fn plain_array(&self, block: &Block, state: &State) -> Option<usize> {
        let [Node::Value(var)] = block.body[..] else { return None };
        let is_outer = |expr: &Expr| expr.last_var().is_none_or(|last| last < block.position);
        let is_bound = |Comparison { left, relation, right, .. }: &Comparison| {
            matches!(relation, Relation::Less | Relation::AtMost)
                && [(left, right), (right, left)]
                    .iter()
                    .any(|(own, other)| **own == Expr::Var(var) && is_outer(other))
        };
        let is_summed = self.totals.iter().flat_map(|total| &total.terms).any(|(summed, _)| *summed == var);
        let own = &self.vars[var];
        let is_compared = !block.beside.is_empty()
            || state.kept[var].is_some()
            || !own.rules.is_empty()
            || self.is_recalled(var);
        (own.kind == Kind::Integer && !is_summed && !is_compared && own.comparisons.iter().all(is_bound))
            .then_some(var)
    }
}

/// Hands out values that are already there.
pub struct Replay<'a> {
    pub values: &'a Values,
    /// How many numbers and letters of each column are used up.
    pub used: Vec<(usize, usize)>,
}

impl<'a> Replay<'a> {
    pub fn new(values: &'a Values) -> Self {
        Self { values, used: vec![(0, 0); values.0.len()] }
    }

    /// The next `count` numbers of `var`, or as many as there are, without using them up.
    pub fn peek(&self, var: usize, count: usize) -> &'a [i128] {
        let rest = &self.values.0[var].numbers[self.used[var].0..];
        &rest[..count.min(rest.len())]
    }

    /// The letters are empty for all but text.
    #[inline]
    pub fn take(&mut self, var: usize) -> Result<(i128, &'a [u8]), Stop> {
        let column = &self.values.0[var];
        let (numbers, letters) = &mut self.used[var];
        let Some(&number) = column.numbers.get(*numbers) else { return Err(Stop::Exhausted) };
        *numbers += 1;
        if column.letters.is_empty() {
            return Ok((number, &[]));
        }
        let start = std::mem::replace(letters, *letters + number as usize);
        Ok((number, column.letters.get(start..*letters).ok_or(Stop::Exhausted)?))
    }
}

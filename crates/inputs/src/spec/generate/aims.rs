//! Shapes that aim at the bounds which the usual shapes miss.
//!
//! Making whole inputs to see what they miss would take too long. A sketch has one value for each variable.

use fastrand::Rng;
use judge_base::cancel::Cancel;

use super::Generator;
use crate::spec::Constants;
use crate::spec::expr::Range;
use crate::spec::model::{Kind, Node, Spec};
use crate::spec::reach::Reach;
use crate::spec::shape::{Aim, Pattern, Shape, Sizes, Split};
use crate::spec::walk::State;

/// The search for aims ends after this many sketches, so that a spec with many names takes no long time.
const MOST_SKETCHES: usize = 2000;

impl Spec {
    /// Shapes for the bounds that neither `usual` nor the least input has, each with its name.
    pub(in crate::spec) fn aimed_shapes(&self, usual: &[(String, Shape)]) -> Vec<(String, Shape)> {
        let mut sketcher = Sketcher::new(self);
        let mut reach = Reach::default();
        for shape in usual.iter().map(|(_, shape)| *shape).chain([Shape::LEAST]) {
            sketcher.note(shape, &mut reach);
        }
        let mut aimed = Vec::new();
        // An aim at a later variable often takes earlier ones to their bounds too.
        for var in (0..self.vars.len().min(u128::BITS as usize)).rev() {
            let is_open = self.vars[var].has_bounds() && self.ends_with(var).is_none();
            let Some((least, most)) = is_open.then(|| self.attainable(var)).flatten() else { continue };
            for (word, sign, bound) in [("greatest", 1, most), ("least", -1, least)] {
                let reached = reach.of(var).map(|(least, most)| (sign * least).max(sign * most));
                if reached < Some(sign * bound)
                    && let (best, shape) = sketcher.best_aim(var, sign)
                    && best > reached
                {
                    sketcher.note(shape, &mut reach);
                    aimed.push((format!("the {word} {}", self.vars[var].number_name()), shape));
                }
            }
        }
        aimed
    }
}

struct Sketcher<'a> {
    generator: Generator<'a>,
    state: State,
    sketches: usize,
}

impl<'a> Sketcher<'a> {
    fn new(spec: &'a Spec) -> Self {
        let caps = vec![i128::MAX; spec.vars.len()];
        let generator =
            Generator::new(spec, Shape::default(), u64::MAX, &caps, Constants::NONE, 0, Rng::with_seed(1));
        Self { generator, state: State::new(spec, &Cancel::default()), sketches: 0 }
    }

    /// Notes the values that `shape` gives for certain.
    fn note(&mut self, shape: Shape, reach: &mut Reach) {
        for is_last_round in [false, true] {
            for (var, value) in self.sketch(shape, is_last_round).unwrap_or_default() {
                let is_certain = self.generator.spec.vars[var].is_size
                    || matches!(self.generator.pattern_of(var), Pattern::Least | Pattern::Greatest);
                if is_certain {
                    reach.note(var, value);
                }
            }
        }
    }

    /// The shape that makes `sign` times `var` greatest, with that product. Of equals, it takes the smaller input.
    fn best_aim(&mut self, var: usize, sign: i128) -> (Option<i128>, Shape) {
        let own_bit = u128::from(sign > 0) << var;
        let shape = |earlier: u128| Shape {
            sizes: Sizes::Least,
            split: Split::Uneven,
            aim: Some(Aim { var, greatest: earlier | own_bit }),
            ..Shape::default()
        };
        let mut score = |earlier: u128| {
            self.sketches += 2;
            let rounds =
                [false, true].into_iter().filter(|_| self.sketches <= MOST_SKETCHES).collect::<Vec<_>>();
            let values =
                rounds.into_iter().filter_map(|is_last| self.sketch(shape(earlier), is_last)).flatten();
            let value = values.filter(|(own, _)| *own == var).map(|(_, value)| sign * value).max();
            (value, earlier.count_zeros(), earlier)
        };
        let mut climb = |start: u128| {
            let flips = (0..var).chain((0..var).rev());
            flips.fold(score(start), |best, flipped| best.max(score(best.2 ^ 1 << flipped)))
        };
        let (value, _, earlier) = climb(0).max(climb((1 << var) - 1));
        (value, shape(earlier))
    }

    /// Each variable with its value in the first or the last round of its block. Returns `None` where one has none.
    fn sketch(&mut self, shape: Shape, is_last_round: bool) -> Option<Vec<(usize, i128)>> {
        let Self { generator, state, .. } = self;
        let spec = generator.spec;
        generator.shape = shape;
        generator.with_soft = shape != Shape::LEAST;
        generator.sums.restart();
        let mut values = Vec::new();
        let mut end_of_empty_block = 0;
        for (var, own) in spec.vars.iter().enumerate() {
            if var < end_of_empty_block {
                continue;
            }
            if let (Kind::Position, Some(id)) = (&own.kind, own.block) {
                let block = &spec.blocks[id];
                let count = usize::try_from(block.count.value(&state.current)?).ok()?;
                // What a sum leaves for the last round depends on all the others.
                let is_summed = (block.position..block.end).any(|inner| generator.sums.limits(inner));
                state.counts[id] = count;
                state.current[var] = if is_last_round && !is_summed { count as i128 } else { 1 };
                end_of_empty_block = if count == 0 { block.end } else { 0 };
                continue;
            }
            let range = Some(generator.range(var, state)).filter(|(least, most)| least <= most)?;
            let mut value = match own.is_size {
                true => generator.choose_size(var, range, state),
                false => generator.choose_value(var, range, state),
            };
            if !generator.fits(var, value, &mut state.current) {
                generator.tried = 0;
                value = generator.nearest(var, value, range, state)?;
            }
            state.current[var] = value;
            generator.sums.add(var, &state.current);
            values.push((var, value));
        }
        Some(values)
    }
}

impl Generator<'_> {
    /// The value that the shape's aim gives the size `var`. Even at its least, it leaves a round for the aim's variable.
    pub(super) fn aimed_size(&self, var: usize, (least, most): Range, state: &mut State) -> Option<i128> {
        let aim = self.shape.aim.filter(|aim| var <= aim.var)?;
        if self.pattern_of(var) == Pattern::Greatest {
            return Some(most);
        }
        let leaves_a_round = |&value: &i128| {
            state.current[var] = value;
            let counts =
                self.spec.enclosing(self.spec.vars[aim.var].block).map(|id| &self.spec.blocks[id].count);
            counts
                .filter(|count| count.last_var() == Some(var))
                .all(|count| count.value(&state.current) > Some(0))
        };
        Some((least..=most).take(4).find(leaves_a_round).unwrap_or(least))
    }

    /// The branch after `tag` in which the aim's variable lies, or else the first.
    pub(super) fn aimed_branch(&self, tag: usize) -> i128 {
        let holds_aim = |node: &Node| {
            self.shape.aim.is_some_and(|aim| match node {
                Node::Value(var) => *var == aim.var,
                Node::Block(id) => self.spec.blocks[*id].contains(aim.var),
                _ => false,
            })
        };
        let branches =
            self.spec.eithers().find(|(own, _)| *own == tag).map_or(&[][..], |(_, branches)| branches);
        let branch = branches.iter().position(|nodes| nodes.iter().any(holds_aim));
        branch.unwrap_or(0) as i128
    }
}

//! Values that are made for a whole run of a block at once: edges, permutations, sorted and distinct arrays.

use super::{Generator, graphs, patterns};
use crate::spec::expr::Range;
use crate::spec::graph;
use crate::spec::model::{Comparison, LARGEST, Predicate, Property};
use crate::spec::shape::{Graph, Pattern};
use crate::spec::walk::{Column, MOST_WEIGHT, NUMBER_WEIGHT, State, Stop};

impl Generator<'_> {
    pub(super) fn plan_edges(&mut self, block: usize, state: &mut State) -> Result<(), Stop> {
        let spec = self.spec;
        let graph = self.shape.graph;
        let count = state.counts[block];
        let Some((ends, properties)) = &self.edges[block] else { return Ok(()) };
        let (first, last) = spec.vertices(ends, &state.current);
        let [u, v] = ends[..] else {
            // Where a parent has to come before its child, the numbers stay as they are.
            let is_rising = spec.vars[ends[0]].bounded_by().any(|var| var == spec.blocks[block].position);
            let parents = graphs::parents(graph, count + 1, !is_rising, &mut self.random);
            self.plans[ends[0]] = parents.into_iter().map(|parent| first.min(1) + parent as i128).collect();
            return Ok(());
        };
        if graph == Graph::Random && !properties.iter().any(|property| property.is_of_graph()) {
            return Ok(());
        }
        let mut allows = |from, to| {
            state.current[u] = from;
            state.current[v] = to;
            let is_of_ends = |one: &&Comparison| {
                [u, v].iter().all(|&end| one.left.mentions(end) || one.right.mentions(end))
            };
            spec.vars[u.max(v)].comparisons.iter().filter(is_of_ends).all(|one| one.holds(&state.current))
        };
        let may_rise = allows(first, last);
        let may_fall = allows(last, first);
        let may_loop = allows(first, first);
        let vertices = (last - first + 1).clamp(0, (MOST_WEIGHT / NUMBER_WEIGHT) as i128) as usize;
        // Each edge of a tree has a child of its own, so the child goes to an end whose values are distinct.
        let is_child = [u, v].map(|end| self.roles[end].is_distinct);
        let has_child = is_child.contains(&true);
        let reaches = spec.blocks[block].predicates.iter().find(|one| one.property == Property::Reaches);
        let vertex = |index: usize| {
            let value = reaches?.arguments.get(index)?.value(&state.current)?;
            Some((value.clamp(first, last.max(first)) - first).min(u32::MAX.into()) as usize)
        };
        let source = vertex(0);
        let target = vertex(1);
        let may_relabel = (!has_child && reaches.is_none()) || (may_rise && may_fall);
        let rules = graphs::Rules { may_loop, has_child, may_relabel, has_target: target.is_some() };
        let graph = if is_child == [true; 2] { Graph::Path } else { graph };
        let Some(mut edges) = graphs::edges(graph, properties, vertices, count, rules, &mut self.random)
        else {
            if has_child {
                self.note_room(block, vertices as i128 - 1, state);
            }
            return Err(Stop::Exhausted);
        };
        if let Some(source) = source {
            graphs::lead(&mut edges, source, target);
        }
        for (a, b) in &mut edges {
            if is_child == [true, false] {
                std::mem::swap(a, b);
            }
            let is_wrong_way = (a < b && !may_rise) || (a > b && !may_fall);
            if is_wrong_way && has_child {
                *a = vertices - 1 - *a;
                *b = vertices - 1 - *b;
            } else if is_wrong_way {
                std::mem::swap(a, b);
            }
        }
        match [u, v].map(|end| self.roles[end].is_sorted) {
            [true, _] => edges.sort_unstable(),
            [_, true] => edges.sort_by_key(|edge| edge.1),
            _ => {}
        }
        (self.plans[u], self.plans[v]) =
            edges.into_iter().map(|(a, b)| (first + a as i128, first + b as i128)).unzip();
        Ok(())
    }

    /// Opens a way through the grid of `rows` that has just been made, unless it has one. The way goes right and down.
    pub(super) fn open_path(&mut self, path: &Predicate, rows: usize, state: &State) {
        let var = path.vars[0];
        let own = &self.spec.vars[var];
        let open: Vec<i128> = path.arguments.iter().filter_map(|cell| cell.value(&state.current)).collect();
        let Column { numbers, letters } = &mut self.values.0[var];
        let count = if own.is_text() { rows } else { rows * own.block.map_or(0, |row| state.counts[row]) };
        let first_number = numbers.len() - count;
        let numbers = &mut numbers[first_number..];
        let first_letter =
            if own.is_text() { letters.len() - numbers.iter().sum::<i128>() as usize } else { 0 };
        let letters = &mut letters[first_letter..];
        let (is_open, width) = self.spec.open_cells(var, (numbers, letters), &open, state);
        let Some(&floor) =
            open.first().filter(|_| is_open.len() == rows * width && !graph::has_path(&is_open, width))
        else {
            return;
        };
        let mut moves = [vec![1; width - 1], vec![width; rows.saturating_sub(1)]].concat();
        self.random.shuffle(&mut moves);
        let mut cell = 0;
        for step in [0].into_iter().chain(moves) {
            cell += step;
            match is_open.get(cell) {
                Some(false) if own.is_text() => letters[cell] = floor as u8,
                Some(false) => numbers[cell] = floor,
                _ => {}
            }
        }
    }

    /// Plans the values of a `distinct(x, y)` whose bounds stay the same, as distinct points of a box.
    pub(super) fn plan_tuples(&mut self, block: usize, state: &mut State) -> Result<(), Stop> {
        let spec = self.spec;
        let count = state.counts[block];
        let is_free = |&var: &usize| {
            let is_alone = spec.predicates_of(var).count() == 1 && !self.sums.limits(var);
            is_alone
                && spec.vars[var].rules.is_empty()
                && self.roles[var].is_steady
                && self.plans[var].is_empty()
                && !spec.vars[var].is_size
        };
        let mut tuples =
            spec.blocks[block].predicates.iter().filter(|one| one.property == Property::Distinct);
        let Some(Predicate { vars, .. }) =
            tuples.find(|one| count > 0 && one.vars.len() > 1 && one.vars.iter().all(is_free))
        else {
            return Ok(());
        };
        state.current[spec.blocks[block].position] = 1;
        // Each side of the box has its least value, its step and its number of values.
        let mut sides = Vec::new();
        for &var in vars {
            let range =
                Some(self.range(var, state)).filter(|(least, most)| least <= most).ok_or(Stop::Exhausted)?;
            let ((least, most), step) =
                spec.vars[var].stepped(self.capped(var, range, count, state), &state.current);
            sides.push((least, step, (most - least) / step + 1));
        }
        let points = sides.iter().fold(1, |points: i128, side| points.saturating_mul(side.2));
        if points > LARGEST {
            return Ok(());
        }
        let Some(mut chosen) =
            patterns::distinct(self.pattern_of(vars[0]), (0, points - 1), count, &mut self.random)
        else {
            self.note_room(block, points, state);
            return Err(Stop::Exhausted);
        };
        for (&var, (least, step, values)) in vars.iter().zip(sides).rev() {
            self.plans[var] = chosen.iter().map(|point| least + point % values * step).collect();
            chosen.iter_mut().for_each(|point| *point /= values);
        }
        Ok(())
    }

    /// Plans the `count` values of `var` in `range`, at its first value in a run of its block.
    pub(super) fn plan_values(
        &mut self,
        var: usize,
        mut range: Range,
        count: usize,
        state: &mut State,
    ) -> Result<(), Stop> {
        let own = &self.spec.vars[var];
        let role = &self.roles[var];
        let pattern = self.pattern_of(var);
        let (_, step) = own.stepped(range, &state.current);
        if role.is_distinct_in_sum {
            // Distinct values may pass their even share of the sum by as much as others then stay below it.
            let bounds = own.stepped(own.bounds(&state.current, false), &state.current).0;
            let share = self.sums.narrow(var, bounds, 1, None, state).1.min(range.1);
            let spread = (count as i128 - 1).saturating_mul(step);
            range.1 = share.saturating_add(spread / 2).max(range.0.saturating_add(spread)).min(bounds.1);
        }
        // All but collisions are planned as numbers of steps from the least value.
        let last = (range.1 - range.0) / step;
        let random = &mut self.random;
        let is_free = role.is_steady && !role.is_in_tuple;
        let may_collide = is_free && step == 1 && !role.is_distinct_in_sum;
        let mut plan = match may_collide
            .then(|| patterns::colliding(pattern, range, count, !role.is_distinct))
            .flatten()
        {
            _ if role.is_permutation => {
                patterns::distinct(pattern, (1, count as i128), count, random).ok_or(Stop::Exhausted)?
            }
            Some(colliding) => colliding,
            None => {
                let is_distinct = is_free && (role.is_distinct || pattern == Pattern::Distinct);
                let mut steps =
                    is_distinct.then(|| patterns::distinct(pattern, (0, last), count, random)).flatten();
                if steps.is_none() && role.is_sorted {
                    // Values that have to rise leave room for those after them.
                    let room = if role.is_distinct { count as i128 - 1 } else { 0 };
                    let range = (0, (last - room).max(0));
                    steps = Some(
                        (0..count)
                            .map(|at| patterns::number(pattern, range, (at, count), 0, self.salt, random))
                            .collect(),
                    );
                }
                steps.unwrap_or_default().into_iter().map(|steps| range.0 + steps * step).collect()
            }
        };
        if role.is_sorted {
            plan.sort_unstable();
        }
        self.plans[var] = plan;
        Ok(())
    }
}

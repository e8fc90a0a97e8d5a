//! Turning comparisons into bounds on each variable, in terms of those before it.
//!
//! This is Fourier-Motzkin elimination, from the last variable to the first: in `1 <= l < r <= n`, `r` lies in
//! `l+1..=n`, so `l` is at most `n-1`, so `n` is at least 2. Values that are chosen in order within these bounds
//! leave room for all later ones. Validation goes by the comparisons as they were written.

use super::expr::{Expr, Op, text_count};
use super::model::{Bound, Comparison, Kind, LARGEST, Mistake, Property, Relation, Spec, Step};

/// What is derived past these is dropped, so that no spec takes long.
const MOST_BOUNDS: usize = 8;
const MOST_NODES: usize = 40;

#[derive(Clone, Copy)]
pub struct Origin {
    pub is_soft: bool,
    pub line: usize,
}

impl Spec {
    pub(super) fn work_out_bounds(&mut self) -> Result<(), Mistake> {
        for total in self.totals.clone().iter().filter(|total| total.is_sum()) {
            for ((_, term), (most, line)) in
                total.terms.iter().flat_map(|term| Some(term).zip(total.most.as_ref()))
            {
                if term.vars().iter().all(|&var| self.is_never_negative(var)) {
                    self.require(term, most, Origin { is_soft: false, line: *line });
                }
            }
        }
        for var in (0..self.vars.len()).rev() {
            self.solve_rules(var);
            self.eliminate(var);
        }
        (0..self.vars.len()).try_for_each(|var| self.set_range(var))?;
        self.check_totals()?;
        self.leave_room_for_totals();
        self.mark_sizes();
        self.limit_sub_tests();
        Ok(())
    }

    pub(super) fn add_own_bounds(&mut self, var: usize) {
        let this = Expr::Var(var);
        let own = self.vars[var].clone();
        let is_json = self.json.is_some();
        let mut between = |least: i128, most: Option<Expr>, line| {
            self.isolate(var, &this, &Expr::Number(least), false, Origin { is_soft: false, line });
            most.into_iter()
                .for_each(|most| self.isolate(var, &this, &most, true, Origin { is_soft: false, line }));
        };
        match &own.kind {
            Kind::Word(words) => between(0, Some(Expr::Number(words.len() as i128 - 1)), own.at.line),
            // An empty token cannot be told from a missing one.
            Kind::Text(_) => between(i128::from(!is_json), None, own.at.line),
            _ => {}
        }
        if let (Some((format, line)), Kind::Text(alphabet)) = (&own.format, &own.kind) {
            let (least, most) = format.lengths(alphabet);
            between(least as i128, most.map(|most| Expr::Number(most as i128)), *line);
        }
        for predicate in self.predicates_of(var).cloned().collect::<Vec<_>>() {
            let origin = Origin { is_soft: false, line: predicate.line };
            let count = own.block.map_or(Expr::Number(0), |block| self.blocks[block].count.clone());
            let most = match (predicate.property, predicate.vars.len()) {
                (Property::Permutation, _) => count,
                (Property::Tree, 1) if own.comparisons.is_empty() => count.plus(1),
                _ => continue,
            };
            self.require(&Expr::Number(1), &this, origin);
            self.require(&this, &most, origin);
        }
        let steps = own.comparisons.iter().enumerate().filter_map(|(index, one)| step_in(one, index, var));
        self.vars[var].step = steps.max_by_key(|step| step.modulus.number().unwrap_or(LARGEST));
        let of_step = self.vars[var].step.as_ref().map(|step| step.comparison);
        for (_, one) in own.comparisons.iter().enumerate().filter(|(index, _)| Some(*index) != of_step) {
            for (small, large) in one.orders() {
                self.require(&small, &large, Origin { is_soft: false, line: one.line });
            }
        }
    }

    /// In `sum(a) = s` over `a[n]`, `s` lies between `n` times the least `a` and `n` times the greatest.
    fn leave_room_for_totals(&mut self) {
        for total in self.totals.clone().iter().filter(|total| total.is_sum()) {
            let [term @ (var, _)] = &total.terms[..] else { continue };
            let levels = self.least_per_round(total, term);
            if let (Some((most, line)), Some((_, least))) =
                (total.most.as_ref().filter(|most| most.0.last_var().is_some()), levels.last())
            {
                self.require(least, most, Origin { is_soft: true, line: *line });
            }
            if let (Some((least, line)), [(Some(block), Expr::Var(_)), _]) = (&total.least, &levels[..]) {
                let most = self.blocks[*block].count.with(Op::Mul, &Expr::Number(self.vars[*var].range.1));
                self.require(least, &most, Origin { is_soft: true, line: *line });
            }
        }
    }

    fn is_never_negative(&self, var: usize) -> bool {
        let is_enough = |bound: &Bound| match bound.expr {
            Expr::Var(other) => self.is_never_negative(other),
            _ => bound.expr.number().is_some_and(|least| least >= 0),
        };
        self.vars[var].lower.iter().any(is_enough)
    }

    /// Makes `small <= large` a bound on the last variable in it, if it can be solved for that.
    fn require(&mut self, small: &Expr, large: &Expr, origin: Origin) {
        let Some(var) = small.last_var().max(large.last_var()) else { return };
        match (small, large) {
            (Expr::Binary(Op::Max, a, b), _) => {
                [a, b].into_iter().for_each(|part| self.require(part, large, origin))
            }
            (_, Expr::Binary(Op::Min, a, b)) => {
                [a, b].into_iter().for_each(|part| self.require(small, part, origin))
            }
            _ => self.solve(var, small, large, origin),
        }
    }

    /// Makes `small <= large` a bound on `var`, or where it cannot be solved for that, one of its needs.
    pub(super) fn solve(&mut self, var: usize, small: &Expr, large: &Expr, origin: Origin) {
        let uses = |side: &Expr| side.vars().iter().filter(|&&other| other == var).count();
        match (uses(small), uses(large)) {
            (1, 0) => self.isolate(var, small, large, true, origin),
            (0, 1) => self.isolate(var, large, small, false, origin),
            _ => self.need(var, small, large),
        }
    }

    fn need(&mut self, var: usize, small: &Expr, large: &Expr) {
        let needs = &mut self.vars[var].needs;
        let need = (small.clone(), large.clone());
        if small != large && needs.len() < MOST_BOUNDS && !needs.contains(&need) {
            needs.push(need);
        }
    }

    /// Solves `side <= limit`, or `side >= limit`, for `var`. A factor is taken to be positive: where it is not, the
    /// division by it has no value, and the bound is passed over.
    fn isolate(&mut self, var: usize, side: &Expr, limit: &Expr, is_upper: bool, origin: Origin) {
        let (op, inner, other, is_first) = match side {
            Expr::Var(_) => return self.add_bound(var, limit, is_upper, origin),
            Expr::Abs(inner) if is_upper => {
                self.isolate(var, inner, limit, true, origin);
                return self.isolate(var, inner, &limit.negated(), false, origin);
            }
            Expr::Binary(op, a, b) if a.mentions(var) => (*op, a, b, true),
            Expr::Binary(op, a, b) => (*op, b, a, false),
            _ => return,
        };
        let (limit, is_upper) = match (op, is_first, is_upper) {
            (Op::Add, ..) => (limit.with(Op::Sub, other), is_upper),
            (Op::Sub, true, _) => (limit.with(Op::Add, other), is_upper),
            (Op::Sub, false, _) => (other.with(Op::Sub, limit), !is_upper),
            (Op::Mul, _, true) => (limit.with(Op::Div, other), true),
            (Op::Mul, _, false) => (limit.plus(-1).with(Op::Div, other).plus(1), false),
            (Op::Div, true, true) => (limit.plus(1).with(Op::Mul, other).plus(-1), true),
            (Op::Div, true, false) => (limit.with(Op::Mul, other), false),
            (Op::Div, false, false) => (other.with(Op::Div, limit), true),
            (Op::Max, _, true) | (Op::Min, _, false) => (limit.clone(), is_upper),
            (.., true) => return self.need(var, side, limit),
            (.., false) => return self.need(var, limit, side),
        };
        self.isolate(var, inner, &limit, is_upper, origin);
    }

    pub(super) fn add_bound(
        &mut self,
        var: usize,
        expr: &Expr,
        is_upper: bool,
        Origin { is_soft, line }: Origin,
    ) {
        let bounds = if is_upper { &mut self.vars[var].upper } else { &mut self.vars[var].lower };
        let covers = |a: &Bound, b: &Bound| {
            let numbers = a.expr.number().zip(b.expr.number());
            (!a.is_soft || b.is_soft)
                && numbers.map_or(a.expr == b.expr, |(a, b)| if is_upper { a <= b } else { a >= b })
        };
        let new = Bound { expr: expr.clone(), is_soft, line };
        let has_room =
            expr.number().is_some() || (bounds.len() < MOST_BOUNDS && expr.node_count() < MOST_NODES);
        if has_room && !bounds.iter().any(|old| covers(old, &new)) {
            bounds.retain(|old| !covers(&new, old));
            bounds.push(new);
        }
    }

    /// Requires of the variables before `var` what leaves it a value.
    fn eliminate(&mut self, var: usize) {
        let own = self.vars[var].clone();
        let mut needed = Vec::new();
        if let (Kind::Position, Some(block)) = (&own.kind, own.block) {
            let count = &self.blocks[block].count;
            needed.push((Expr::Number(0), count.clone(), true, own.at.line));
            needed.extend(own.upper.iter().map(|most| (count.clone(), most.expr.clone(), true, most.line)));
            needed.extend(
                own.lower.iter().map(|least| (least.expr.clone(), Expr::Number(1), true, least.line)),
            );
        } else {
            let avoids =
                own.comparisons.iter().any(|one| one.relation == Relation::Unequal && one.vars().len() > 1);
            for (least, most) in
                own.lower.iter().flat_map(|least| own.upper.iter().map(move |most| (least, most)))
            {
                let line = least.line.max(most.line);
                needed.push((least.expr.clone(), most.expr.clone(), least.is_soft || most.is_soft, line));
                if own.step.is_some() {
                    needed.push((
                        Expr::Number(1),
                        self.value_count(var, &least.expr, &most.expr),
                        true,
                        line,
                    ));
                }
                if let (Some(trend), Some(block)) = (&own.trend, own.block.map(|block| &self.blocks[block])) {
                    let span = most.expr.with(Op::Sub, &least.expr);
                    let rise = block.count.plus(-1).with(Op::Mul, &trend.gap);
                    let is_fixed = span.last_var() < Some(block.position);
                    needed.extend(is_fixed.then_some((rise, span, true, trend.line)));
                }
                needed.extend(avoids.then(|| (least.expr.plus(1), most.expr.clone(), true, line)));
                needed.extend(
                    self.room_for_distinct(var, &least.expr, &most.expr).map(|(a, b)| (a, b, true, line)),
                );
            }
        }
        needed.extend(
            self.room_for_graphs(var).into_iter().map(|(small, large, line)| (small, large, true, line)),
        );
        for (small, large, is_soft, line) in needed {
            let Some(earlier) = small.last_var().max(large.last_var()) else { continue };
            let is_beside = own.block.is_some_and(|block| self.blocks[block].beside.contains(&earlier));
            let is_soft = is_soft || (self.vars[earlier].scopes != own.scopes && !is_beside);
            self.require(&small, &large, Origin { is_soft, line });
        }
    }

    /// How many values `var` can take from `least` to `most`.
    fn value_count(&self, var: usize, least: &Expr, most: &Expr) -> Expr {
        let Some(Step { modulus, remainder, .. }) = &self.vars[var].step else {
            return most.with(Op::Sub, least).plus(1);
        };
        let steps_up_to = |end: &Expr| end.with(Op::Sub, remainder).with(Op::Div, modulus);
        steps_up_to(most).with(Op::Sub, &steps_up_to(&least.plus(-1)))
    }

    /// What a `distinct` needs of the length of its block, where `var` has values from `least` to `most`.
    /// In each pair, the first is at most the second.
    pub(super) fn room_for_distinct(&self, var: usize, least: &Expr, most: &Expr) -> Option<(Expr, Expr)> {
        let block =
            &self.blocks[self.vars[var].block.filter(|_| self.has_property(var, Property::Distinct))?];
        let values = match &self.vars[var].kind {
            Kind::Text(letters) => texts_up_to(letters.len(), least, most),
            _ => self.value_count(var, least, most),
        };
        let varies = |other| block.contains(other) || block.beside.contains(&other);
        (!values.vars().into_iter().any(varies)).then(|| (block.count.clone(), values))
    }

    /// What the graphs whose first end is `var` need of their number of edges, each with its line.
    /// In each pair, the first is at most the second.
    pub(super) fn room_for_graphs(&self, var: usize) -> Vec<(Expr, Expr, usize)> {
        let Some(block) = self.vars[var].block.map(|block| &self.blocks[block]) else { return Vec::new() };
        let mut needed = Vec::new();
        for predicate in
            self.predicates_of(var).filter(|one| one.vars.len() == 2 && one.vars.iter().min() == Some(&var))
        {
            let (Some(first), Some(last)) = self.vertex_range(&predicate.vars) else { continue };
            let edges = block.count.clone();
            let others = last.with(Op::Sub, &first);
            let pairs = others.plus(1).with(Op::Mul, &others).with(Op::Div, &Expr::Number(2));
            let limits = match predicate.property {
                Property::Simple => vec![(edges, pairs)],
                Property::Connected => vec![(others, edges)],
                Property::Reaches if predicate.arguments.len() == 1 => vec![(others, edges)],
                Property::Tree => vec![(others.clone(), edges.clone()), (edges, others)],
                Property::Dag => vec![(Expr::Number(1), others)],
                _ => Vec::new(),
            };
            needed.extend(limits.into_iter().map(|(small, large)| (small, large, predicate.line)));
        }
        needed
    }

    fn set_range(&mut self, var: usize) -> Result<(), Mistake> {
        let own = &self.vars[var];
        if let (Kind::Position, Some(block)) = (&own.kind, own.block) {
            let most = self.range_of(&self.blocks[block].count).map_or(LARGEST, |(_, most)| most);
            if most < 0 {
                return Err(own.at.mistake("this count is always negative"));
            }
            self.vars[var].range = (1, most.clamp(1, LARGEST));
            return Ok(());
        }
        let ranges = |bounds: &'_ [Bound]| -> Vec<_> {
            bounds
                .iter()
                .filter(|bound| !bound.is_soft)
                .filter_map(|bound| Some((self.range_of(&bound.expr)?, bound.line)))
                .collect()
        };
        let least = ranges(&own.lower).into_iter().map(|(range, line)| (range.0, line)).max();
        let most = ranges(&own.upper).into_iter().map(|(range, line)| (range.1, line)).min();
        let name = own.number_name();
        let (Some((least, one)), Some((most, other))) = (least, most) else {
            let advice = match (least, most) {
                (None, None) => format!(
                    "no bounds; add a line such as `1 <= {name} <= 10^9`, or `{name} in [a-z]` for text"
                ),
                (None, _) => format!("no lower bound; add a line such as `1 <= {name}`"),
                _ => format!("no upper bound; add a line such as `{name} <= 10^5`"),
            };
            return Err(own.at.mistake(format!("`{name}` has {advice}")));
        };
        let is_constant = |step: &&Step| step.modulus.number().and(step.remainder.number()).is_some();
        let stepped = own.step.as_ref().filter(is_constant).and_then(|step| step.narrow((least, most), &[]));
        let (least, most) = stepped.map_or((least, most), |(range, _)| range);
        if least > most {
            let lines = if one == other {
                self.quote(one)
            } else {
                format!("{} and {}", self.quote(one), self.quote(other))
            };
            return Err(self
                .start_of(one.max(other))
                .mistake(format!("`{name}` would be at least {least} and at most {most}, by {lines}")));
        }
        if least < -LARGEST || most > LARGEST {
            return Err(own.at.mistake(format!(
                "`{name}` may pass 10^36; so long a number needs plain bounds, as in `1 <= {name} <= 10^100`"
            )));
        }
        if own.is_prime() && most > u64::MAX.into() {
            return Err(own.at.mistake(format!("`{name}` is prime, so it has to stay below 2^64")));
        }
        self.vars[var].range = (least, most);
        Ok(())
    }
}

/// The step in `comparison`, if that has the form `var % m = r` or `var % 2 != r`.
pub fn step_in(comparison: &Comparison, index: usize, var: usize) -> Option<Step> {
    let Comparison { left, relation, right, .. } = comparison;
    [(left, right), (right, left)].into_iter().find_map(|(side, other)| {
        let Expr::Binary(Op::Rem, dividend, modulus) = side else { return None };
        let remainder = match (relation, modulus.number(), other.number()) {
            (Relation::Equal, ..) => other.clone(),
            (Relation::Unequal, Some(2), Some(avoided @ (0 | 1))) => Expr::Number(1 - avoided),
            _ => return None,
        };
        let is_solved = **dividend == Expr::Var(var) && !modulus.mentions(var) && !remainder.mentions(var);
        is_solved.then(|| Step { modulus: (**modulus).clone(), remainder, comparison: index })
    })
}

/// How many texts have a length from `least` to `most`.
fn texts_up_to(letters: usize, least: &Expr, most: &Expr) -> Expr {
    let base = Expr::Number(letters as i128);
    match most.number() {
        _ if letters == 1 => most.with(Op::Sub, least).plus(1),
        Some(most) if text_count(letters, most) > LARGEST => Expr::Number(LARGEST),
        _ if least == most => base.with(Op::Pow, most),
        _ => {
            let difference = base.with(Op::Pow, &most.plus(1)).with(Op::Sub, &base.with(Op::Pow, least));
            difference.with(Op::Div, &base.plus(-1))
        }
    }
}

//! How large the inputs of a spec are, and which variables decide that.

use super::expr::{Expr, Op};
use super::model::{At, Kind, Mistake, Node, Property, Spec, Total, Var};
use super::walk::{MOST_WEIGHT, NUMBER_WEIGHT, Values};

/// A limit on other values counts as a size up to this: the `n` of `1 <= u <= n`, but not a modulus.
const LARGEST_SIZE: i128 = 10_000_000;
/// A size with a limit up to this, such as the length of a word, does not grow along with the others.
const SMALL_LIMIT: i128 = 100;

/// How the sizes of an input grow together. The first with the greatest limit stands for them all.
#[derive(Clone, Debug)]
pub struct Scale {
    pub name: String,
    pub largest: u64,
    /// A real number is held as an integer that is this many times as large.
    pub unit: u64,
    /// By variable, for those that grow.
    limits: Vec<Option<i128>>,
}

impl Scale {
    /// The most that each variable may be in an input of `size`. Large limits keep their proportions.
    pub(super) fn caps(&self, size: u64) -> impl Iterator<Item = i128> {
        self.limits.iter().map(move |&limit| match limit {
            None => i128::MAX,
            Some(most) if size >= self.largest => most,
            Some(most) if most >= i128::from(self.largest) => size.into(),
            Some(most) => {
                let share = (most as f64 * size as f64 / self.largest as f64).ceil() as i128;
                share.max(SMALL_LIMIT.min(size.into())).min(most)
            }
        })
    }
}

impl Spec {
    pub(super) fn mark_sizes(&mut self) {
        for var in (0..self.vars.len()).rev() {
            let own = &self.vars[var];
            let bounds_more = |later: &Var| {
                (later.is_size || later.block != own.block) && later.bounded_by().any(|other| other == var)
            };
            let is_size = own.is_text()
                || self.is_count(var)
                || (own.range.1 <= LARGEST_SIZE
                    && !self.is_compared_by_place(var)
                    && self.vars[var..].iter().any(bounds_more));
            self.vars[var].is_size = is_size && own.kind != Kind::Position;
        }
    }

    pub(super) fn is_count(&self, var: usize) -> bool {
        self.blocks.iter().any(|block| block.count.mentions(var))
    }

    /// Whether the rounds of the outer block have sizes of their own, as sub-tests do and a list of points does not.
    pub(super) fn has_sized_sub_tests(&self) -> bool {
        self.sub_tests.is_some() && self.vars.iter().skip(1).any(|var| var.is_size)
    }

    /// Whether `var` comes once in an input or a sub-test.
    pub(super) fn is_single(&self, var: usize) -> bool {
        self.vars[var].block.is_none()
            || (self.vars[var].block == self.sub_tests && self.has_sized_sub_tests())
    }

    fn is_compared_by_place(&self, var: usize) -> bool {
        self.blocks.iter().any(|block| block.beside.contains(&var))
    }

    pub fn has_sizes(&self) -> bool {
        self.vars.iter().any(|var| var.is_size)
    }

    /// Of the largest inputs that the spec allows.
    pub fn scale(&self) -> Scale {
        self.scale_to(self.vars.iter().map(|var| var.range.1).collect())
    }

    /// Of inputs with the proportions of `values`.
    pub fn scale_of(&self, values: &Values) -> Scale {
        self.scale_to(
            values.0.iter().map(|column| column.numbers.iter().copied().max().unwrap_or(0)).collect(),
        )
    }

    /// With no size, as in `n` alone, the numbers stand for one.
    fn scale_to(&self, greatest: Vec<i128>) -> Scale {
        let has_sizes = self.has_sizes();
        let grows = |var: &Var| if has_sizes { var.is_size } else { var.is_number() };
        let limits: Vec<_> =
            self.vars.iter().zip(greatest).map(|(var, most)| grows(var).then_some(most)).collect();
        let leading = self
            .vars
            .iter()
            .zip(&limits)
            .rev()
            .filter_map(|(var, most)| Some((var, (*most)?)))
            .max_by_key(|(_, most)| *most);
        let (name, largest) =
            leading.map_or(("size".into(), 1), |(var, most)| (var.number_name(), most.max(1)));
        let unit = match leading.map(|(var, _)| &var.kind) {
            Some(&Kind::Real(places)) => 10u64.saturating_pow(places),
            _ => 1,
        };
        Scale { name, unit, largest: u64::try_from(largest).unwrap_or(u64::MAX), limits }
    }

    /// `expr` with every variable from `first` on as small as it can be.
    pub(super) fn least_from(&self, first: usize, mut expr: Expr) -> Expr {
        while let Some(var) = expr.last_var().filter(|&var| var >= first) {
            let own = &self.vars[var];
            let bounds = own
                .lower
                .iter()
                .filter(|bound| !bound.is_soft && bound.expr.number().is_none() && expr.node_count() < 40);
            let least =
                bounds.fold(Expr::Number(own.range.0), |least, bound| least.with(Op::Max, &bound.expr));
            expr = expr.replacing(var, &least);
        }
        expr
    }

    /// What one round of each block around `var` adds to a total at the least, from the inside out; and last, all of them.
    pub(super) fn least_per_round(
        &self,
        total: &Total,
        (var, term): &(usize, Expr),
    ) -> Vec<(Option<usize>, Expr)> {
        let mut found = Vec::new();
        let mut amount = term.clone();
        for id in self.enclosing(self.vars[*var].block).take_while(|&block| Some(block) != total.scope) {
            found.push((Some(id), amount.clone()));
            let own = &self.vars[*var];
            let is_distinct =
                amount == Expr::Var(*var) && own.range.0 >= 0 && self.has_property(*var, Property::Distinct);
            let op = match &own.kind {
                _ if !is_distinct || own.block != Some(id) => Op::Mul,
                Kind::Text(letters) => Op::DistinctSum(letters.len() as u8),
                _ => Op::DistinctSum(1),
            };
            amount = self.blocks[id].count.with(op, &self.least_from(self.blocks[id].position, amount));
        }
        found.push((total.scope, amount));
        found
    }

    pub(super) fn check_totals(&self) -> Result<(), Mistake> {
        for total in self.totals.iter().filter(|total| total.is_sum()) {
            let (Some((most, line)), [term]) = (&total.most, &total.terms[..]) else { continue };
            if self.is_in_branch(term.0) {
                continue;
            }
            let least = self.least_per_round(total, term).pop().and_then(|(_, all)| self.range_of(&all));
            if let Some(((least, _), (_, most))) =
                least.zip(self.range_of(most)).filter(|(least, most)| least.0 > most.1)
            {
                return Err(self.start_of(*line).mistake(format!(
                    "the other bounds make this sum at least {least}, which is more than {most}"
                )));
            }
        }
        Ok(())
    }

    /// Where sub-tests at their limits would make an input that no site has, a `sum` was most likely forgotten.
    pub(super) fn limit_sub_tests(&mut self) {
        let is_summed = self.totals.iter().any(|total| total.is_sum() && total.scope.is_none());
        let Some(block) =
            self.sub_tests.filter(|_| !is_summed && self.weight(&self.layout) > MOST_WEIGHT as f64)
        else {
            return;
        };
        let sizes =
            (0..self.vars.len()).filter(|&var| self.vars[var].is_size && self.vars[var].block == Some(block));
        self.assumed_sums = sizes.map(|var| (var, self.vars[var].range.1)).collect();
    }

    /// Of the largest input, were there no totals.
    fn weight(&self, nodes: &[Node]) -> f64 {
        let weight = |node: &Node| match node {
            Node::Value(var) if self.vars[*var].is_text() => self.vars[*var].range.1 as f64,
            Node::Value(_) => NUMBER_WEIGHT as f64,
            Node::EndLine => 0.0,
            Node::Block(id) => {
                self.vars[self.blocks[*id].position].range.1 as f64 * self.weight(&self.blocks[*id].body)
            }
            Node::Either(_, branches) => {
                branches.iter().map(|branch| self.weight(branch)).fold(0.0, f64::max)
            }
        };
        nodes.iter().map(weight).sum()
    }

    pub(super) fn start_of(&self, line: usize) -> At {
        let text = self.lines.get(line.wrapping_sub(1)).map_or("", String::as_str);
        At { line, column: 1 + text.chars().take_while(|c| c.is_whitespace()).count() }
    }
}

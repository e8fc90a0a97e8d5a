//! What a spec says, with every name resolved. Variables are numbered in the order in which they are read.

use super::expr::{Expr, Op, Range};
use super::format::Format;
use super::rule::Rule;
use super::rule_bounds::Trend;
use super::stock::Stock;

/// Keeps the difference of any two values, and a small multiple of it, within 128 bits.
pub const LARGEST: i128 = 10i128.pow(36);

#[derive(Clone, Debug, Default)]
pub struct Spec {
    pub(super) layout: Vec<Node>,
    /// Set where the inputs are LeetCode's.
    pub(super) json: Option<super::json::Json>,
    pub(super) vars: Vec<Var>,
    pub(super) blocks: Vec<Block>,
    pub(super) totals: Vec<Total>,
    pub(super) stocks: Vec<Stock>,
    /// The block whose rounds may be sub-tests.
    pub(super) sub_tests: Option<usize>,
    /// Limits on the sums of variables, which only the generator heeds.
    pub(super) assumed_sums: Vec<(usize, i128)>,
    /// The lines of the source, without comments.
    pub(super) lines: Vec<String>,
    pub output: Option<super::OutputRule>,
    /// Whether it is a draft in which some limit has not been replaced.
    pub has_guesses: bool,
    /// The promises of the statement that the spec does not hold.
    pub unread: Vec<String>,
}

/// Something wrong at a place in the source. Both numbers count from 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    pub at: At,
    pub message: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct At {
    pub line: usize,
    pub column: usize,
}

impl At {
    pub fn mistake(self, message: impl Into<String>) -> Mistake {
        Mistake { at: self, message: message.into() }
    }
}

#[derive(Clone, Debug)]
pub enum Node {
    Value(usize),
    EndLine,
    Block(usize),
    /// The branch that the variable's word chooses.
    Either(usize, Vec<Vec<Node>>),
}

/// A `repeat` or an array.
#[derive(Clone, Debug)]
pub struct Block {
    pub count: Expr,
    pub body: Vec<Node>,
    pub parent: Option<usize>,
    /// The variable `i`. Those after it, up to `end`, lie in the block.
    pub position: usize,
    pub end: usize,
    pub is_array: bool,
    /// Variables of an earlier block of the same length, which are compared with this one's place by place.
    pub beside: Vec<usize>,
    pub predicates: Vec<Predicate>,
}

/// One place in the layout. A name that is written twice makes two.
#[derive(Clone, Debug, Default)]
pub struct Var {
    pub name: String,
    pub at: At,
    pub kind: Kind,
    /// The innermost that it lies in.
    pub block: Option<usize>,
    /// The blocks and branches that it lies in, each by a number of its own.
    pub scopes: Vec<usize>,
    /// A count that the input does not give: `n?`.
    pub is_hidden: bool,
    /// Whether a real number has to be written with all its decimals.
    pub has_all_decimals: bool,
    /// Those that can be checked once this variable is read.
    pub comparisons: Vec<Comparison>,
    /// A text may have a format, which the line with this number gives it.
    pub format: Option<(Format, usize)>,
    pub rules: Vec<Rule>,
    pub trend: Option<Trend>,
    pub lower: Vec<Bound>,
    pub upper: Vec<Bound>,
    /// Comparisons that later values need and that make no bound, each as "the first is at most the second".
    pub needs: Vec<(Expr, Expr)>,
    pub step: Option<Step>,
    /// Over all inputs.
    pub range: Range,
    /// Whether it says how large the input is.
    pub is_size: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    Integer,
    /// Held as an integer, times ten to this power.
    Real(u32),
    /// From these characters. Its number is its length.
    Text(Vec<u8>),
    /// Its number is the word's place in this list.
    Word(Vec<String>),
    Position,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub left: Expr,
    pub relation: Relation,
    pub right: Expr,
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
}

impl Comparison {
    /// Lists the variables on both sides, with repeats.
    pub fn vars(&self) -> Vec<usize> {
        [self.left.vars(), self.right.vars()].concat()
    }

    /// Returns what the comparison implies, as pairs whose first is at most the second.
    pub fn orders(&self) -> Vec<(Expr, Expr)> {
        let Self { left, right, .. } = self;
        match (self.relation, left) {
            (_, Expr::IsPrime(inner)) => vec![(Expr::Number(2), (**inner).clone())],
            (Relation::Less, _) => vec![(left.plus(1), right.clone())],
            (Relation::AtMost, _) => vec![(left.clone(), right.clone())],
            (Relation::Equal, _) => vec![(left.clone(), right.clone()), (right.clone(), left.clone())],
            (Relation::Unequal, _) => Vec::new(),
        }
    }

    #[inline]
    pub fn holds(&self, current: &[i128]) -> bool {
        let (Some(left), Some(right)) = (self.left.value(current), self.right.value(current)) else {
            return false;
        };
        match self.relation {
            Relation::Less => left < right,
            Relation::AtMost => left <= right,
            Relation::Equal => left == right,
            Relation::Unequal => left != right,
        }
    }
}

/// In terms of earlier variables.
#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    pub expr: Expr,
    /// Needed only if some later block is not empty.
    pub is_soft: bool,
    pub line: usize,
}

/// What `a % 2 = 1` says of `a`, in terms of earlier variables.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub modulus: Expr,
    pub remainder: Expr,
    /// Its index among the variable's comparisons.
    pub comparison: usize,
}

impl Step {
    /// Narrows a range to the first and the last value with the remainder, and also returns the modulus.
    pub fn narrow(&self, (least, most): Range, current: &[i128]) -> Option<(Range, i128)> {
        let modulus = self.modulus.value(current).filter(|modulus| (1..=LARGEST).contains(modulus))?;
        let remainder = self.remainder.value(current)?.rem_euclid(modulus);
        let first = least.checked_add(remainder.checked_sub(least)?.rem_euclid(modulus))?;
        let last = most.checked_sub(most.checked_sub(remainder)?.rem_euclid(modulus))?;
        Some(((first, last), modulus))
    }
}

/// Of all the values of `vars` in one run of a block.
#[derive(Clone, Debug)]
pub struct Predicate {
    pub property: Property,
    pub vars: Vec<usize>,
    /// These are the source and any target of a `reaches`, or the open cells of a `path`.
    pub arguments: Vec<Expr>,
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Property {
    Distinct,
    Sorted,
    Permutation,
    /// Of two variables, edges; of one, the parents of all vertices but the first.
    Tree,
    Simple,
    Connected,
    Dag,
    Reaches,
    /// The variable is a cell or a row of a grid, and the predicate belongs to the block of the rows.
    Path,
}

impl Property {
    pub fn is_of_graph(self) -> bool {
        !matches!(self, Self::Distinct | Self::Sorted | Self::Permutation | Self::Path)
    }
}

/// A `sum` or a `count`, and its limits, each with its line.
#[derive(Clone, Debug, Default)]
pub struct Total {
    /// What is added when each of these variables is read.
    pub terms: Vec<(usize, Expr)>,
    /// A `count` adds, in place of a term, how many of the values or letters are among these.
    pub counted: Vec<Expr>,
    /// With a modulus, the limits are on the remainder of the sum.
    pub modulus: Option<Expr>,
    /// It starts over with each round of this block.
    pub scope: Option<usize>,
    pub least: Option<(Expr, usize)>,
    pub most: Option<(Expr, usize)>,
}

impl Total {
    /// Returns whether the limits are on a plain sum, and not on a count or a remainder.
    pub fn is_sum(&self) -> bool {
        self.counted.is_empty() && self.modulus.is_none()
    }

    pub fn counts(&self, value: i128, current: &[i128]) -> bool {
        self.counted.iter().any(|counted| counted.value(current) == Some(value))
    }

    pub fn has_term_of(&self, var: usize) -> bool {
        self.terms.iter().any(|(own, _)| *own == var)
    }

    /// Returns the values of the least and the greatest total, as far as there are limits.
    pub fn limits(&self, current: &[i128]) -> [Option<i128>; 2] {
        [&self.least, &self.most].map(|limit| limit.as_ref()?.0.value(current))
    }
}

impl Var {
    /// What it may be after the values in `current`. The range may be empty.
    #[inline]
    pub fn bounds(&self, current: &[i128], with_soft: bool) -> Range {
        let (mut least, mut most) = self.range;
        for bound in &self.lower {
            if let (true, Some(value)) = (with_soft || !bound.is_soft, bound.expr.value(current)) {
                least = least.max(value).min(LARGEST + 1);
            }
        }
        for bound in &self.upper {
            if let (true, Some(value)) = (with_soft || !bound.is_soft, bound.expr.value(current)) {
                most = most.min(value).max(-LARGEST - 1);
            }
        }
        (least, most)
    }

    /// Narrows `range` to the values that the variable's step allows, and also returns how far apart they are.
    #[inline]
    pub fn stepped(&self, range: Range, current: &[i128]) -> (Range, i128) {
        self.step.as_ref().and_then(|step| step.narrow(range, current)).unwrap_or((range, 1))
    }

    /// The variables in its bounds.
    pub fn bounded_by(&self) -> impl Iterator<Item = usize> {
        self.lower
            .iter()
            .chain(&self.upper)
            .filter(|bound| !bound.is_soft)
            .flat_map(|bound| bound.expr.vars())
    }

    pub fn has_letter_rules(&self) -> bool {
        self.rules.iter().any(|rule| rule.is_of_letters)
    }

    pub fn is_prime(&self) -> bool {
        let is_of_name =
            |one: &Comparison| matches!(&one.left, Expr::IsPrime(inner) if matches!(**inner, Expr::Var(_)));
        self.comparisons.iter().any(is_of_name)
    }

    pub fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Text(_))
    }

    pub fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Integer | Kind::Real(_))
    }

    /// As a constraint would name its number.
    pub fn number_name(&self) -> String {
        if self.is_text() { format!("len({})", self.name) } else { self.name.clone() }
    }
}

impl Block {
    pub fn contains(&self, var: usize) -> bool {
        (self.position..self.end).contains(&var)
    }
}

impl Spec {
    /// `block` and those around it, from the inside out.
    pub(super) fn enclosing(&self, block: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(block, |&block| self.blocks[block].parent)
    }

    pub(super) fn predicates_of(&self, var: usize) -> impl Iterator<Item = &Predicate> {
        let all = self.vars[var].block.into_iter().flat_map(|block| &self.blocks[block].predicates);
        all.filter(move |predicate| predicate.vars.contains(&var))
    }

    /// Whether `property` is asked of `var` alone.
    pub(super) fn has_property(&self, var: usize, property: Property) -> bool {
        self.predicates_of(var).any(|one| one.property == property && one.vars.len() == 1)
    }

    /// Whether `var` lies under an `either`, so that a round may lack it.
    pub(super) fn is_in_branch(&self, var: usize) -> bool {
        self.vars[var].scopes.len() > self.enclosing(self.vars[var].block).count()
    }

    /// Lists the first token of each `either`, with its lines.
    pub(super) fn eithers(&self) -> impl Iterator<Item = (usize, &[Vec<Node>])> {
        self.blocks.iter().flat_map(|block| &block.body).chain(&self.layout).filter_map(|node| match node {
            Node::Either(tag, branches) => Some((*tag, &branches[..])),
            _ => None,
        })
    }

    pub(super) fn range_of(&self, expr: &Expr) -> Option<Range> {
        expr.range(&|var| self.vars[var].range)
    }

    /// The first and the last vertex of a graph: the bounds of its `ends` that do not depend on the round.
    pub(super) fn vertex_range(&self, ends: &[usize]) -> (Option<Expr>, Option<Expr>) {
        let varies = |var| self.vars[ends[0]].block.is_some_and(|block| self.blocks[block].contains(var));
        let is_fixed = |bound: &&Bound| !bound.is_soft && !bound.expr.vars().into_iter().any(varies);
        let join = |op| move |a: Expr, b: Expr| if a == b { a } else { a.with(op, &b) };
        let tightest = |bounds: &[Bound], op| {
            bounds.iter().filter(is_fixed).map(|bound| bound.expr.clone()).reduce(join(op))
        };
        let vars = || ends.iter().map(|&end| &self.vars[end]);
        let first = vars().filter_map(|var| tightest(&var.lower, Op::Max)).reduce(join(Op::Min));
        let last = vars().filter_map(|var| tightest(&var.upper, Op::Min)).reduce(join(Op::Max));
        (first, last)
    }

    /// The values of `vertex_range`. An end that has no value makes the range empty.
    pub(super) fn vertices(&self, ends: &[usize], current: &[i128]) -> Range {
        let value = |end: Option<Expr>| Some(end?.value(current)?.clamp(-LARGEST, LARGEST));
        let (first, last) = self.vertex_range(ends);
        (value(first).unwrap_or(LARGEST), value(last).unwrap_or(-LARGEST))
    }

    /// A line of the source, as a message names it.
    pub(super) fn quote(&self, line: usize) -> String {
        let text = self.lines.get(line.wrapping_sub(1)).map_or("", |text| text.trim());
        format!("`{text}` (input.spec:{line})")
    }
}

//! The kinds of input that setters try, and which of them a spec allows.

use fastrand::Rng;

use super::model::{Block, Kind, Node, Property, Spec, Var};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shape {
    pub(super) sizes: Sizes,
    pub(super) split: Split,
    /// Of arrays, text and all that repeats.
    pub(super) values: Pattern,
    /// Of values that stand alone, such as the `k` of `n k`.
    pub(super) singles: Pattern,
    pub(super) graph: Graph,
    /// The line of each `either`, after a first quarter of any lines.
    pub(super) branch: Option<usize>,
    /// Whether values are no further from zero than the size of the input.
    pub(super) is_small: bool,
    pub(super) aim: Option<Aim>,
    /// Where this is set, each variable gets a style at random.
    pub(super) variety: Option<Variety>,
}

/// The variety says how large an input with random styles is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variety {
    /// Its sizes are anything up to the size that is asked for.
    AnySize,
    /// Its sizes are the greatest that the size allows.
    FullSize,
    /// It has this many sub-tests, each in styles of its own.
    Packed(u32),
}

/// Takes one variable to a bound, by making it and each variable before it least or greatest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aim {
    pub var: usize,
    /// One bit for each variable, which is set where that is to be greatest.
    pub greatest: u128,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sizes {
    Least,
    /// And equal, where one has to give way to the next.
    #[default]
    Greatest,
    /// Of the sizes in a block or outside all, the first is greatest and the others are least.
    Tall,
    /// The first is only as large as the second needs it to be.
    Wide,
    /// All but the first are half of what they may be.
    Halved,
    Random,
}

/// Into how many parts a limited sum is divided.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Split {
    /// One sub-test, but of any other parts the most.
    #[default]
    Usual,
    One,
    Some,
    Most,
    /// The most, of which the first takes all that it can.
    Uneven,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Pattern {
    #[default]
    Random,
    Least,
    Greatest,
    Equal,
    Distinct,
    Sorted,
    Reversed,
    Alternating,
    /// A few values, at random.
    Few,
    /// All least but the last.
    LastDiffers,
    /// For `l <= r`: `l` least and `r` greatest.
    Widest,
    Winding,
    /// Each value is the position after its own, and the last is the first.
    Cycle,
    CollidingInCpp,
    SumsCollidingInCpp,
    CollidingInPython,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Graph {
    #[default]
    Random,
    Path,
    /// With its edges listed from the far end.
    ReversedPath,
    Star,
    Caterpillar,
    Deep,
    /// Long paths branch off each other.
    Branching,
    /// A path is closed where there is an edge to spare.
    Cycle,
    Binary,
}

const GRAPHS: [(Graph, &str); 8] = [
    (Graph::Path, "a path"),
    (Graph::Star, "a star"),
    (Graph::Deep, "a deep tree"),
    (Graph::Caterpillar, "a caterpillar"),
    (Graph::ReversedPath, "a path listed from its far end"),
    (Graph::Binary, "a binary tree"),
    (Graph::Branching, "a deep tree with long branches"),
    (Graph::Cycle, "one long cycle"),
];

/// Each with the pattern of single values, and its name for numbers, for text and for a grid.
#[rustfmt::skip]
const PATTERNS: [(Pattern, Pattern, [&str; 3]); 14] = [
    (Pattern::Greatest, Pattern::Greatest, ["all values greatest", "the last letter throughout", "a full grid"]),
    (Pattern::Least, Pattern::Greatest, ["all values least", "one letter throughout", "an empty grid"]),
    (Pattern::Winding, Pattern::Greatest, ["", "", "a winding grid"]),
    (Pattern::Widest, Pattern::Greatest, ["the widest ranges", "", ""]),
    (Pattern::Sorted, Pattern::Equal, ["sorted values", "sorted letters", ""]),
    (Pattern::Reversed, Pattern::Greatest, ["values in falling order", "letters in falling order", ""]),
    (Pattern::Distinct, Pattern::Greatest, ["small distinct values", "the alphabet over and over", ""]),
    (Pattern::Equal, Pattern::Equal, ["all values equal", "", ""]),
    (Pattern::Alternating, Pattern::Random, ["least and greatest values in turn", "a string of period two", "a chequered grid"]),
    (Pattern::LastDiffers, Pattern::Random, ["all values least but the last", "one letter but for the last", ""]),
    (Pattern::Few, Pattern::Random, ["a few values at random", "two letters at random", "a grid with few walls"]),
    (Pattern::CollidingInCpp, Pattern::Greatest, ["values that collide in C++'s unordered_map", "", ""]),
    (Pattern::SumsCollidingInCpp, Pattern::Greatest, ["prefix sums that collide in C++'s unordered_map", "", ""]),
    (Pattern::CollidingInPython, Pattern::Greatest, ["values that collide in Python's dict", "", ""]),
];

/// Below this no hash table can be filled with collisions.
const LEAST_FOR_COLLISIONS: i128 = 100_000;
/// Up to this size values are small too, for the sake of a brute that counts up to them.
const TINY: u64 = 10;

impl Shape {
    pub const LEAST: Self = Self {
        sizes: Sizes::Least,
        split: Split::Usual,
        values: Pattern::Least,
        singles: Pattern::Least,
        graph: Graph::Random,
        branch: None,
        is_small: false,
        aim: None,
        variety: None,
    };

    pub(super) fn varied(random: &mut Rng, variety: Variety) -> Self {
        let sizes = match (variety, random.u8(..6)) {
            (Variety::FullSize, 0) => Sizes::Halved,
            (Variety::FullSize, _) => Sizes::Greatest,
            _ => Sizes::Random,
        };
        let graph = GRAPHS.get(random.usize(..2 * GRAPHS.len())).map_or(Graph::Random, |(graph, _)| *graph);
        let branch = Some(random.usize(..12)).filter(|&branch| branch < 3);
        Self { sizes, graph, branch, variety: Some(variety), ..Self::default() }
    }

    /// Mostly plain random, and at times one of the patterns.
    pub(super) fn random(random: &mut Rng, size: u64) -> Self {
        let plain = Self { sizes: Sizes::Random, is_small: size <= TINY || random.bool(), ..Self::default() };
        // The last two patterns are the collisions, which need large inputs.
        let pattern = PATTERNS[random.usize(..PATTERNS.len() - 3)].0;
        let graph = GRAPHS[random.usize(..GRAPHS.len())].0;
        match random.u8(..8) {
            0 => Self { values: pattern, ..plain },
            1 => Self { values: Pattern::Few, graph, ..plain },
            _ => plain,
        }
    }
}

impl Spec {
    /// Those that can differ for this spec, each in plain words, the likeliest to fail a solver first.
    pub fn shapes(&self) -> Vec<(String, Shape)> {
        let values = || {
            (0..self.vars.len()).filter(|&var| {
                !self.vars[var].is_size
                    && !self.vars[var].name.is_empty()
                    && self.vars[var].kind != Kind::Position
            })
        };
        let numbers = || values().filter(|&var| !self.is_single(var)).map(|var| &self.vars[var]);
        let has_numbers = numbers().next().is_some();
        let has_grid = (0..self.vars.len()).any(|var| self.is_cell(var));
        let has_text = !has_grid && self.vars.iter().any(Var::is_text);
        let has_singles = values().any(|var| self.is_single(var));
        let usual = Shape::default();

        let mut patterns = Vec::new();
        for (values, singles, [of_numbers, of_text, of_grid]) in PATTERNS {
            let suits_numbers = match values {
                Pattern::Widest => (0..self.vars.len()).any(|var| self.range_start(var).is_some()),
                Pattern::CollidingInCpp | Pattern::SumsCollidingInCpp | Pattern::CollidingInPython => {
                    numbers().any(|var| var.range.1 >= LEAST_FOR_COLLISIONS)
                }
                _ => has_numbers,
            };
            let names = [(has_grid, of_grid), (has_text, of_text), (suits_numbers, of_numbers)];
            if let Some((_, name)) = names.into_iter().find(|(applies, name)| *applies && !name.is_empty()) {
                patterns.push((name.to_owned(), Shape { values, singles, ..usual }));
            }
        }
        let mut others = Vec::new();
        let mut add =
            |applies: bool, name: &str, shape| others.extend(applies.then(|| (name.to_owned(), shape)));
        let parts = if self.sub_tests.is_some() { "sub-tests" } else { "parts" };
        add(self.has_parts(), &format!("the most {parts}, all tiny"), Shape { split: Split::Most, ..usual });
        add(
            self.has_parts() && self.sub_tests.is_none(),
            "one huge part",
            Shape { split: Split::One, values: Pattern::Least, ..usual },
        );
        let has_graph = (0..self.blocks.len()).any(|block| self.edges_of(block).is_some());
        let is_tree =
            self.blocks.iter().flat_map(|block| &block.predicates).any(|one| one.property == Property::Tree);
        for (graph, name) in GRAPHS {
            add(has_graph && (graph != Graph::Cycle || !is_tree), name, Shape { graph, ..usual });
        }
        add(
            has_graph,
            "a path, with the widest and greatest values",
            Shape { graph: Graph::Path, values: Pattern::Widest, ..usual },
        );
        let is_pointer = |var: &Var| var.bounded_by().any(|limit| self.is_count(limit));
        add(
            numbers().any(is_pointer) && !has_graph,
            "one long cycle",
            Shape { values: Pattern::Cycle, ..usual },
        );
        for (branch, word) in self.branch_words().iter().enumerate() {
            add(
                true,
                &format!("mostly `{word}` lines"),
                Shape { branch: Some(branch), values: Pattern::Widest, ..usual },
            );
        }
        add(has_singles, "single values greatest", Shape { singles: Pattern::Greatest, ..usual });
        add(has_singles, "single values least", Shape { singles: Pattern::Least, ..usual });
        add(
            has_singles && has_numbers,
            "single values least, the others greatest",
            Shape { singles: Pattern::Least, values: Pattern::Greatest, ..usual },
        );
        let mut sizes = (0..self.vars.len()).filter(|&var| self.vars[var].is_size);
        if let Some((first, second)) = sizes.find_map(|var| Some((var, self.next_size(var)?))) {
            let [first, second] = [first, second].map(|var| self.vars[var].number_name());
            add(true, &format!("{first} greatest and {second} least"), Shape { sizes: Sizes::Tall, ..usual });
            add(true, &format!("{first} least and {second} greatest"), Shape { sizes: Sizes::Wide, ..usual });
            let halved = Shape { sizes: Sizes::Halved, values: Pattern::LastDiffers, ..usual };
            add(true, &format!("{second} half its limit, and all least but the last"), halved);
        }
        add(
            self.has_parts(),
            &format!("some {parts} of middling size"),
            Shape { split: Split::Some, ..usual },
        );
        add(
            self.has_parts(),
            &format!("many {parts}, the first one huge"),
            Shape { split: Split::Uneven, ..usual },
        );

        let first = if self.has_parts() && self.sub_tests.is_some() {
            "random values in one sub-test"
        } else {
            "random values"
        };
        let mut shapes = vec![(first.to_owned(), usual)];
        let mut patterns = patterns.into_iter();
        let mut others = others.into_iter();
        while patterns.len() + others.len() > 0 {
            shapes.extend(patterns.next().into_iter().chain(others.next()));
        }
        // These come early, since they are mostly small, and no other shape stands in for them.
        let aimed = self.aimed_shapes(&shapes);
        let start = shapes.len().min(3);
        shapes.splice(start..start, aimed);
        shapes
    }

    /// Tells whether the rounds of the outer block look like sub-tests, and not like the items of one list.
    pub fn has_sub_tests(&self) -> bool {
        self.has_sized_sub_tests()
            || (self.sub_tests.is_some() && self.vars[0].name.eq_ignore_ascii_case("t"))
    }

    fn has_parts(&self) -> bool {
        (0..self.vars.len()).any(|var| self.divides_a_sum(var))
    }

    /// Whether `var` counts the rounds of a block in which a size with a limited sum lies.
    pub(super) fn divides_a_sum(&self, var: usize) -> bool {
        let sums = self.totals.iter().filter(|total| total.is_sum() && total.most.is_some());
        let summed = sums
            .flat_map(|total| &total.terms)
            .map(|(summed, _)| *summed)
            .chain(self.assumed_sums.iter().map(|sum| sum.0));
        summed.filter(|&summed| self.vars[summed].is_size).any(|summed| {
            self.enclosing(self.vars[summed].block).any(|block| self.blocks[block].count.mentions(var))
        })
    }

    pub(super) fn next_size(&self, var: usize) -> Option<usize> {
        (var + 1..self.vars.len())
            .find(|&next| self.vars[next].is_size && self.vars[next].scopes == self.vars[var].scopes)
    }

    /// The `l` that an `r` of the same round cannot be less than.
    pub(super) fn range_start(&self, var: usize) -> Option<usize> {
        let own = &self.vars[var];
        let mut below =
            own.lower.iter().filter(|bound| !bound.is_soft).filter_map(|bound| bound.expr.last_var());
        below.find(|&start| {
            own.block.is_some() && self.vars[start].block == own.block && self.vars[start].is_number()
        })
    }

    /// Whether `var` is a row of characters in a grid, or a number in a table, with few kinds of cell.
    pub(super) fn is_cell(&self, var: usize) -> bool {
        let own = &self.vars[var];
        let mut rows = self
            .enclosing(own.block)
            .filter(|&block| Some(block) != self.sub_tests || self.blocks.len() == 1);
        match &own.kind {
            Kind::Text(letters) => {
                rows.next().is_some() && letters.len() < 10 && own.bounded_by().next().is_some()
            }
            _ => own.is_number() && rows.count() > 1 && own.range.1 - own.range.0 < 10,
        }
    }

    /// The variables of `block` that a predicate makes a graph of. In a spec that has none, the first pair
    /// that looks like edges: two numbers with the same bounds, which a size limits.
    pub(super) fn edges_of(&self, block: usize) -> Option<(Vec<usize>, Vec<Property>)> {
        let predicates = &self.blocks[block].predicates;
        if let Some(first) = predicates.iter().find(|predicate| predicate.property.is_of_graph()) {
            let is_on_edges = |vars: &[usize]| {
                vars.len() == first.vars.len() && vars.iter().all(|var| first.vars.contains(var))
            };
            let all = predicates.iter().filter(|predicate| is_on_edges(&predicate.vars));
            return Some((first.vars.clone(), all.map(|predicate| predicate.property).collect()));
        }
        let pair = |block: &Block| {
            let [Node::Value(u), Node::Value(v), ..] = block.body[..] else { return None };
            let limits =
                |var: usize| self.vars[var].bounded_by().filter(|&limit| self.vars[limit].is_size).max();
            let is_alike =
                self.vars[u].range == self.vars[v].range && limits(u).is_some() && limits(u) == limits(v);
            (is_alike && self.range_start(v).is_none() && !self.vars[u].is_size && !self.vars[v].is_size)
                .then(|| vec![u, v])
        };
        let is_declared =
            self.blocks.iter().flat_map(|block| &block.predicates).any(|one| one.property.is_of_graph());
        let (first, ends) =
            self.blocks.iter().enumerate().find_map(|(id, block)| Some((id, pair(block)?)))?;
        let is_free = predicates.iter().all(|predicate| predicate.vars == ends);
        (first == block && !is_declared && is_free)
            .then(|| (ends, predicates.iter().map(|one| one.property).collect()))
    }

    fn branch_words(&self) -> &[String] {
        let tags = self.eithers().next().map(|(tag, _)| &self.vars[tag].kind);
        if let Some(Kind::Word(words)) = tags { words } else { &[] }
    }
}

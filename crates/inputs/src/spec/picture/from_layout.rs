//! Finds the figures of a plain input, by the layout's blocks, its predicates and the customary names.

use super::{Figure, GraphForm, Picture, letters};
use crate::spec::expr::Expr;
use crate::spec::model::{Kind, Property, Relation, Spec};
use crate::spec::plain;
use crate::spec::walk::{Replay, State, Stop, Values, Visitor};

/// Two numbers with these names and one range are an edge, also where no predicate says so.
const ENDS: [[&str; 2]; 3] = [["u", "v"], ["a", "b"], ["from", "to"]];

/// A round is the whole input, or one turn of a block.
#[derive(Default)]
struct Round {
    cells: Vec<Cell>,
    runs: Vec<Run>,
}

struct Cell {
    var: usize,
    number: i128,
    text: String,
}

/// A run holds all turns of a block.
struct Run {
    block: usize,
    rounds: Vec<Round>,
    /// These are the values of the variables when the block began.
    current: Vec<i128>,
}

struct Recorder<'a> {
    spec: &'a Spec,
    replay: Replay<'a>,
    round: Round,
    /// Each open run comes with the round that it lies in.
    open: Vec<(Run, Round)>,
}

impl Visitor for Recorder<'_> {
    fn value(&mut self, var: usize, _: &mut State) -> Result<i128, Stop> {
        let (number, letters) = self.replay.take(var)?;
        let mut text = Vec::new();
        plain::write_value(&mut text, &self.spec.vars[var].kind, number, letters);
        self.round.cells.push(Cell { var, number, text: String::from_utf8_lossy(&text).into() });
        Ok(number)
    }

    fn start_block(&mut self, block: usize, state: &mut State) -> Result<(), Stop> {
        let run = Run { block, rounds: Vec::new(), current: state.current.clone() };
        self.open.push((run, std::mem::take(&mut self.round)));
        Ok(())
    }

    fn end_round(&mut self, _: Option<usize>, _: &State) -> Result<(), Stop> {
        if let Some((run, _)) = self.open.last_mut() {
            run.rounds.push(std::mem::take(&mut self.round));
        }
        Ok(())
    }

    fn end_block(&mut self, _: usize, _: &State) -> Result<(), Stop> {
        if let Some((run, outer)) = self.open.pop() {
            self.round = outer;
            self.round.runs.push(run);
        }
        Ok(())
    }
}

pub fn pictures(spec: &Spec, values: &Values) -> Vec<Picture> {
    let mut recorder =
        Recorder { spec, replay: Replay::new(values), round: Round::default(), open: Vec::new() };
    if spec.walk(&mut recorder).is_err() {
        return Vec::new();
    }
    let whole = &recorder.round;
    let sub_tests =
        whole.runs.iter().filter(|run| Some(run.block) == spec.sub_tests).flat_map(|run| &run.rounds);
    let rounds = [(None, whole)].into_iter().chain((1..).map(Some).zip(sub_tests));
    let of_round = |(sub_test, round)| {
        Finder { spec, round }.figures().into_iter().map(move |figure| Picture { sub_test, figure })
    };
    rounds.flat_map(of_round).collect()
}

struct Finder<'a> {
    spec: &'a Spec,
    round: &'a Round,
}

impl Finder<'_> {
    fn figures(&self) -> Vec<Figure> {
        let grids = self.round.runs.iter().filter_map(|run| self.grid(run));
        grids.chain(self.graph().or_else(|| self.points())).collect()
    }

    /// Lists the numbers that stand right in the round's blocks, in the order of the layout.
    fn columns(&self) -> Vec<usize> {
        let is_column = |&var: &usize| self.spec.vars[var].is_number() && self.run_of(var).is_some();
        (0..self.spec.vars.len()).filter(is_column).collect()
    }

    fn run_of(&self, var: usize) -> Option<&Run> {
        self.round.runs.iter().find(|run| Some(run.block) == self.spec.vars[var].block)
    }

    fn column(&self, var: usize) -> Vec<&Cell> {
        let rounds = self.run_of(var).into_iter().flat_map(|run| &run.rounds);
        rounds.flat_map(|round| &round.cells).filter(|cell| cell.var == var).collect()
    }

    /// Finds the first two neighbouring columns that have `names`.
    fn pair(&self, names: [&str; 2]) -> Option<[usize; 2]> {
        let columns = self.columns();
        let mut pairs = columns.windows(2).map(|pair| [pair[0], pair[1]]);
        pairs.find(|pair| {
            pair.map(|var| self.spec.vars[var].name.to_lowercase()) == names
                && !pair.iter().any(|&var| self.spec.is_in_branch(var))
                && self.column(pair[0]).len() == self.column(pair[1]).len()
        })
    }

    /// The rows of a grid are texts or arrays whose length the spec holds the same for all.
    fn grid(&self, run: &Run) -> Option<Figure> {
        let block = &self.spec.blocks[run.block];
        let is_fixed = |length: &Expr| length.last_var().is_none_or(|var| var < block.position);
        let row = |round: &Round| match (&round.cells[..], &round.runs[..]) {
            ([cell], []) => {
                let var = &self.spec.vars[cell.var];
                let is_pinned = |length: &Expr| var.upper.iter().any(|upper| upper.expr == *length);
                let is_row = var.lower.iter().any(|lower| is_fixed(&lower.expr) && is_pinned(&lower.expr));
                (var.is_text() && is_row).then(|| letters(&cell.text))
            }
            ([], [inner]) if is_fixed(&self.spec.blocks[inner.block].count) => {
                let cell = |round: &Round| match (&round.cells[..], &round.runs[..]) {
                    ([cell], []) => Some(cell.text.clone()),
                    _ => None,
                };
                inner.rounds.iter().map(cell).collect()
            }
            _ => None,
        };
        // Sub-tests that are one line of a constant length each are no grid.
        let is_counted_as_tests =
            matches!(block.count, Expr::Var(var) if self.spec.vars[var].name.eq_ignore_ascii_case("t"));
        Some(Figure::Grid { rows: run.rounds.iter().map(row).collect::<Option<_>>()? })
            .filter(|_| !is_counted_as_tests)
    }

    /// Only the first list of edges is drawn, since a later one of that look holds queries.
    fn graph(&self) -> Option<Figure> {
        let predicates = self.round.runs.iter().flat_map(|run| &self.spec.blocks[run.block].predicates);
        let predicates = Vec::from_iter(predicates.filter(|one| one.property.is_of_graph()));
        let by_name =
            || ENDS.into_iter().filter_map(|names| self.pair(names)).find(|ends| self.are_ends(ends));
        let ends = predicates.first().map(|one| one.vars.clone()).or_else(|| by_name().map(Vec::from))?;
        let properties: Vec<Property> =
            predicates.iter().filter(|one| one.vars == ends).map(|one| one.property).collect();

        let run = self.run_of(*ends.last()?)?;
        let numbers = |var| self.column(var).into_iter().map(|cell| cell.number);
        let (first, mut last) = self.spec.vertices(&ends, &run.current);
        let pairs: Vec<(i128, i128)> = match ends[..] {
            [from, to] => numbers(from).zip(numbers(to)).collect(),
            _ => {
                last = first + run.rounds.len() as i128;
                numbers(ends[0]).zip(first + 1..).collect()
            }
        };
        let weight = |round: &Round| {
            let others = round.cells.iter().filter(|cell| !ends.contains(&cell.var));
            Vec::from_iter(others.map(|cell| cell.text.as_str())).join(", ")
        };
        let edges = pairs.into_iter().zip(&run.rounds).map(|((from, to), round)| (from, to, weight(round)));
        let counted_by = match ends[..] {
            [_] => self.spec.blocks[run.block].count.vars(),
            _ => self.spec.vertex_range(&ends).1?.vars(),
        };
        let values = self.values_of_vertices(&ends, &counted_by);
        Some(Figure::graph(GraphForm::of(&properties), first..=last, &values, edges.collect()))
    }

    /// The ends of an edge go from 0 or 1 to a size. An `a` that is at most its `b` starts a range.
    fn are_ends(&self, ends: &[usize; 2]) -> bool {
        let [from, to] = ends.map(|var| &self.spec.vars[var]);
        let is_range = to.comparisons.iter().any(|one| {
            one.relation == Relation::AtMost && [&one.left, &one.right] == ends.map(Expr::Var).each_ref()
        });
        let is_counted = |var: usize| {
            let mut sizes = self.spec.vars[var].upper.iter().flat_map(|bound| bound.expr.vars());
            sizes.any(|size| self.spec.vars[size].name.eq_ignore_ascii_case("n"))
        };
        from.kind == Kind::Integer
            && from.block == to.block
            && (0..=1).contains(&from.range.0)
            && ends.iter().all(|&var| is_counted(var))
            && (!is_range || from.name.eq_ignore_ascii_case("u"))
    }

    /// Returns the first array that has a value for each vertex.
    fn values_of_vertices(&self, ends: &[usize], counted_by: &[usize]) -> Vec<String> {
        let is_of_vertices = |var: &usize| {
            let block = self.spec.vars[*var].block.map(|block| &self.spec.blocks[block]);
            block.is_some_and(|block| {
                matches!(block.count, Expr::Var(size) if counted_by.contains(&size))
                    && !ends.iter().any(|&end| block.contains(end))
            })
        };
        let cells =
            self.columns().into_iter().find(is_of_vertices).into_iter().flat_map(|var| self.column(var));
        cells.map(|cell| cell.text.clone()).collect()
    }

    fn points(&self) -> Option<Figure> {
        let pair = self.pair(["x", "y"])?;
        // Sub-tests that hold two numbers each are no set of points.
        let count = &self.spec.blocks[self.run_of(pair[0])?.block].count;
        if !count.vars().iter().any(|&var| self.spec.vars[var].name.eq_ignore_ascii_case("n")) {
            return None;
        }
        let [xs, ys] = pair.map(|var| self.column(var).into_iter().map(|cell| cell.text.parse().ok()));
        Some(Figure::Points { points: xs.zip(ys).map(|(x, y)| Some([x?, y?])).collect::<Option<_>>()? })
    }
}

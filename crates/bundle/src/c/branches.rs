//! Follows `#if` to `#endif`: which branches are left out, and which the site's compiler will choose among.

/// The undecided branches around a line, outermost first, each by a number of its own.
#[derive(Clone, Default)]
pub struct Place(Vec<usize>);

impl Place {
    /// Whether the compiler, when it reads `later`, is sure to have read this.
    pub fn covers(&self, later: &Self) -> bool {
        later.0.starts_with(&self.0)
    }

    pub fn is_unconditional(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Taken,
    Skipped,
    Undecided,
    /// An include guard: it stays in the text, and after its `#endif` the header has surely been read.
    Guard,
}

/// From an `#if` to its `#endif`.
struct Group {
    /// One of its branches has been written with a directive before it.
    is_written: bool,
    /// No later branch can be taken.
    is_settled: bool,
    outcome: Outcome,
    outside: Place,
}

#[derive(Default)]
pub struct Branches {
    groups: Vec<Group>,
    count: usize,
    pub place: Place,
}

impl Branches {
    pub fn depth(&self) -> usize {
        self.groups.len()
    }

    pub fn is_skipping(&self) -> bool {
        self.groups.last().is_some_and(|group| group.outcome == Outcome::Skipped)
    }

    /// Makes all that follows conditional.
    pub fn make_conditional(&mut self) {
        self.count += 1;
        self.place.0.push(self.count);
    }

    pub fn open(&mut self) {
        let is_settled = self.is_skipping();
        let outside = self.place.clone();
        self.groups.push(Group { is_written: false, is_settled, outcome: Outcome::Skipped, outside });
    }

    /// Starts the next branch of the open group, and gives the directive that starts it in the bundle.
    pub fn enter(&mut self, outcome: Outcome) -> Option<&'static str> {
        let group = self.groups.last_mut()?;
        self.place = group.outside.clone();
        group.outcome = if group.is_settled { Outcome::Skipped } else { outcome };
        group.is_settled |= outcome == Outcome::Taken;
        let directive = match (group.outcome, group.is_written) {
            (Outcome::Skipped, _) | (Outcome::Taken, false) => return None,
            (Outcome::Taken, true) => "else",
            (_, false) => "if",
            (_, true) => "elif",
        };
        group.is_written = true;
        if outcome != Outcome::Guard {
            self.make_conditional();
        }
        Some(directive)
    }

    /// Whether the bundle needs the `#endif`.
    pub fn close(&mut self) -> bool {
        self.groups.pop().is_some_and(|group| {
            self.place = group.outside;
            group.is_written
        })
    }
}

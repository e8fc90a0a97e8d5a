//! This module follows `#if` to `#endif`: which branches are left out, and which the site's compiler will choose among.

/// A branch path lists the undecided branches around a line, outermost first, each by a number of its own.
#[derive(Clone, Default)]
pub struct BranchPath(Vec<usize>);

impl BranchPath {
    /// Says whether a compiler that reads a line at `later` is sure to have read one at this path.
    pub fn covers(&self, later: &Self) -> bool {
        later.0.starts_with(&self.0)
    }

    pub fn is_unconditional(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Decision {
    Taken,
    Skipped,
    Undecided,
    /// An include guard stays in the text, and after its `#endif` the header has surely been read.
    Guard,
}

/// A group runs from an `#if` to its `#endif`.
struct IfGroup {
    /// One of the group's branches has been written with a directive before it.
    is_written: bool,
    /// No later branch can be taken.
    is_settled: bool,
    decision: Decision,
    outside: BranchPath,
}

#[derive(Default)]
pub struct Branches {
    groups: Vec<IfGroup>,
    count: usize,
    pub branch_path: BranchPath,
}

impl Branches {
    pub fn depth(&self) -> usize {
        self.groups.len()
    }

    pub fn is_skipping(&self) -> bool {
        self.groups.last().is_some_and(|group| group.decision == Decision::Skipped)
    }

    /// Makes all that follows conditional.
    pub fn make_conditional(&mut self) {
        self.count += 1;
        self.branch_path.0.push(self.count);
    }

    pub fn open(&mut self) {
        let is_settled = self.is_skipping();
        let outside = self.branch_path.clone();
        self.groups.push(IfGroup { is_written: false, is_settled, decision: Decision::Skipped, outside });
    }

    /// Starts the next branch of the open group, and gives the directive that starts it in the bundle.
    pub fn enter(&mut self, decision: Decision) -> Option<&'static str> {
        let group = self.groups.last_mut()?;
        self.branch_path = group.outside.clone();
        group.decision = if group.is_settled { Decision::Skipped } else { decision };
        group.is_settled |= decision == Decision::Taken;
        let directive = match (group.decision, group.is_written) {
            (Decision::Skipped, _) | (Decision::Taken, false) => return None,
            (Decision::Taken, true) => "else",
            (_, false) => "if",
            (_, true) => "elif",
        };
        group.is_written = true;
        if decision != Decision::Guard {
            self.make_conditional();
        }
        Some(directive)
    }

    /// Closes the open group, and says whether the bundle needs its `#endif`.
    pub fn close(&mut self) -> bool {
        self.groups.pop().is_some_and(|group| {
            self.branch_path = group.outside;
            group.is_written
        })
    }
}

//! Runs `judge spec`.

use std::sync::Arc;

use anyhow::Result;
use judge_engine::operations::spec::{self, Report};
use judge_engine::workspace::Workspace;

use super::Status;
use super::options::Jobs;
use crate::report;

const EXAMPLES: &str = "\
Example:
  judge spec maze      drafts problems/maze/input.spec; run it again to check
  judge import maze -  reads it from a pasted statement

An input.spec reads like the statement:

  t
  repeat t:
      n k
      a[n]

  1 <= t <= 10^4
  1 <= k <= n <= 2*10^5
  -10^9 <= a <= 10^9
  sum(n) <= 2*10^5

Also: s in [a-z], len(s) = n, count(s, \"A\") = 1, decimals(x) <= 4, distinct(a),
sorted(a), permutation(p), tree(u, v), simple(u, v), connected(u, v),
dag(u, v), and `either:` over lines like `1 l r`.
A LeetCode class needs only the constraints, such as 1 <= len(nums) <= 10^5.

Exit status: 0 every case meets it, 1 a case breaks it, 2 the spec is wrong.";

/// Draft an input.spec, or hold the cases against it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The problem [default: the one whose folder you are in]
    problem: Option<String>,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = Arc::new(Workspace::find()?);
    let problem = workspace.problem_or_current(args.problem.as_deref())?;
    let session = Jobs::default().session()?;
    let report =
        report::with_progress(session.start(&workspace, move |pipeline| spec::run(pipeline, &problem)))?;
    report::spec::print(&report)?;
    Ok(match report {
        Report::Checked { rejections, .. } if !rejections.is_empty() => Status::Failed,
        _ => Status::Passed,
    })
}

//! `judge spec`.

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;

use super::Status;
use crate::cancel::Cancel;
use crate::files;
use crate::leetcode::Layout;
use crate::limits::MIB;
use crate::pipeline::Pipeline;
use crate::report::terminal::{self, BOLD, GREEN, RED, paint};
use crate::run::{Engine, Events};
use crate::spec::{self, GUESS, Spec};
use crate::text::{counted, visible, visible_lines};
use crate::workspace::{CaseFiles, Problem, SPEC_FILE, Workspace, cases};

const MOST_SHOWN: usize = 20;
/// A draft is made from the smallest cases, up to this much in all.
const MOST_DRAFTED_FROM: u64 = 8 * MIB;

const EXAMPLES: &str = "\
Example:
  judge spec maze      drafts problems/maze/input.spec; run it again to check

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
    let workspace = Workspace::find()?;
    let problem = workspace.problem_or_current(args.problem.as_deref())?;
    let signature = match problem.is_leetcode() {
        true => Pipeline::new(&workspace, &Engine::new(None)?, &Events::default()).signature(&problem)?,
        false => None,
    };
    let cases = cases::find(&problem.cases, &terminal::warn)?;
    let Some(path) = &problem.spec else { return draft(&problem, cases, signature.as_ref()) };
    let spec = Spec::load(path, signature.as_ref())?;
    let check = |case: &CaseFiles| {
        let violation = spec.read(&files::read_clean(&case.input)?).err();
        Ok(violation.map(|violation| {
            format!("{}  {}\n", paint(BOLD, visible(&case.name)), visible(violation.to_string()))
        }))
    };
    let broken: Vec<String> =
        cases.par_iter().map(check).filter_map(Result::transpose).collect::<Result<_>>()?;
    if !broken.is_empty() {
        let shown = broken[..broken.len().min(MOST_SHOWN)].concat();
        terminal::print(&format!(
            "{shown}{}: input.spec rejects {} of {}\n",
            paint(RED.bold(), "failed"),
            broken.len(),
            counted(cases.len(), "case")
        ))?;
        return Ok(Status::Failed);
    }
    // Constraints that each can hold may still not hold together.
    if cases.is_empty() {
        spec.random(1, 10, &Cancel::default()).map_err(|refusal| anyhow!(refusal.message))?;
    }
    let scale = spec.scale();
    let sizes = visible(format!("{} goes up to {}", scale.name, scale.largest));
    terminal::print(&format!(
        "{}: input.spec accepts {}; {sizes}\n",
        paint(GREEN.bold(), "passed"),
        counted(cases.len(), "case")
    ))?;
    if spec.has_guesses {
        terminal::note(&format!(
            "some lines are still marked `{GUESS}`; put in the statement's limits, and remove the marks"
        ));
    }
    Ok(Status::Passed)
}

fn draft(problem: &Problem, mut cases: Vec<CaseFiles>, signature: Option<&Layout>) -> Result<Status> {
    let path = problem.folder.join(SPEC_FILE);
    let by_hand = format!("write {} as `judge spec --help` shows", files::shown(&path));
    ensure!(!cases.is_empty(), "{} has no case to draft a spec from; add one, or {by_hand}", problem.name);
    let size = |case: &CaseFiles| case.input.metadata().map_or(0, |file| file.len());
    cases.sort_by_cached_key(size);
    let mut inputs = Vec::new();
    let mut total = 0;
    for case in &cases {
        total += size(case);
        if total <= MOST_DRAFTED_FROM {
            inputs.push(files::read_clean(&case.input)?);
        }
    }
    let text = spec::draft(&Vec::from_iter(inputs.iter().map(Vec::as_slice)), signature, spec::Fit::Tight)
        .filter(|_| !inputs.is_empty());
    let text = text.with_context(|| format!("no usual layout fits the cases; {by_hand}"))?;
    ensure!(files::create(&path, &text)?, "{} is there already", files::shown(&path));
    terminal::print(&format!("{}\n", visible_lines(&text)))?;
    terminal::eprint(&format!("\nwrote {} from {}\n", files::shown(&path), counted(inputs.len(), "case")));
    Ok(Status::Passed)
}

//! Says what became of a problem from Competitive Companion.

use judge_base::files;
use judge_base::text::{shortened, visible};
use judge_engine::import::companion::{Received, Task};
use judge_engine::workspace::hints;

use super::terminal::{BOLD, paint};
use super::{Remark, placed};

pub fn summary(task: &Task, received: &Received) -> String {
    let problem = &received.problem;
    let solver = files::shown(problem.sources().next().map_or(&problem.folder, |(_, path)| path));
    let mut samples: String =
        placed::render(&received.samples).lines().map(|line| format!("  {line}\n")).collect();
    samples.extend(
        received.interactions.iter().map(|path| format!("  sample to read: {}\n", files::shown(path))),
    );
    format!(
        "{}  {}\n  {} {solver}\n{samples}",
        paint(BOLD, visible(&problem.name)),
        shortened(&visible(&task.name), 80),
        if received.is_new { "created" } else { "kept" },
    )
}

pub fn advice(task: &Task, received: &Received) -> Vec<Remark> {
    let settings = files::shown(&received.problem.folder.join("problem.toml"));
    let mut advice = Vec::new();
    if task.interactive == Some(true) {
        advice.push(Remark::new("note", hints::interactive(&received.problem.name)));
    } else if received.is_new && task.has_decimal_answers() {
        let hint = format!(
            "the answers have decimals; if the statement allows an error, set `tolerance` in {settings}"
        );
        advice.push(Remark::new("note", hint));
    }
    if let Some(contest) = &received.other_contest {
        let hint =
            format!("its `url` in {settings} is of another contest; change that to submit it in {contest}");
        advice.push(Remark::new("warning", hint));
    }
    advice
}

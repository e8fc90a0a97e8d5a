//! Shows how much room a package's time limit leaves on either side.

use std::collections::BTreeSet;

use judge_base::limits::Time;
use judge_base::text::{counted, visible};
use judge_engine::package::Plan;
use judge_engine::run::Results;

use super::terminal::{BOLD, DIM, YELLOW, paint};

pub fn render(plan: &Plan, results: &Results) -> String {
    let Some(timing) = &plan.timing else {
        return format!("{}  skipped\n\n", paint(BOLD, visible(&results.suite.problem)));
    };
    let row = |head: &str, text: String| format!("  {}{text}\n", paint(DIM, format!("{head:<18}")));
    let wish = |is_met: bool, factor: f64, side: &str| match is_met {
        true => String::new(),
        false => paint(YELLOW, format!("; the package wants it {factor}x {side} the limit")),
    };
    let accepted = timing.slowest_accepted(results);
    let too_slow = timing.fastest_too_slow(results);
    // That far past the limit a submission is stopped, so it would take longer still.
    let was_stopped = too_slow.is_some_and(|(time, _)| time >= timing.limit.mul_f64(timing.too_slow_factor));
    let at_least = if was_stopped { "at least " } else { "" };

    let mut lines = row("time limit", format!("{}, from {}", Time(timing.limit), timing.source));
    if let Some((time, name)) = accepted {
        let wish =
            wish(time.mul_f64(timing.accepted_factor) <= timing.limit, timing.accepted_factor, "below");
        lines += &row("slowest accepted", format!("{}, {}{wish}", Time(time), visible(name)));
    }
    if let Some((time, name)) = too_slow {
        let wish = wish(was_stopped, timing.too_slow_factor, "above");
        lines += &row("fastest too slow", format!("{at_least}{}, {}{wish}", Time(time), visible(name)));
    }
    if let Some(((fast, _), (slow, _))) = accepted.zip(too_slow) {
        lines +=
            &row("margin", format!("{at_least}{:.1}x", slow.as_secs_f64() / fast.as_secs_f64().max(1e-6)));
    }
    if !plan.tools.is_empty() {
        let tools = Vec::from_iter(plan.tools.values().map(visible).collect::<BTreeSet<_>>());
        lines += &row("run with", tools.join(", "));
    }
    if !plan.skipped.is_empty() {
        lines += &row("skipped", counted(plan.skipped.len(), "submission"));
    }
    lines + "\n"
}

//! Shows what stands below a failure: the line of the crash, the input, the diff or the output, and stderr.

use judge_base::files;
use judge_base::limits::Size;
use judge_base::text::{self, counted, visible};
use judge_engine::check::{Excerpt, Location};
use judge_engine::run::{Evidence, Hotspot, SubTest, Transcript};
use judge_process::Side;

use super::diff::{self, Gutter};
use super::terminal::{self, CYAN, DIM, PLAIN, RED, YELLOW, heading};

/// A text that its excerpt does not hold whole shows this many lines.
const EXCERPT_LINES: usize = 8;
/// A long stderr shows this many of its first lines, and this many of its last.
const STDERR_LINES: (usize, usize) = (12, 8);

/// `sub_test` is shown in place of the start of the input.
pub fn render(evidence: &Evidence, input_name: &str, sub_test: Option<&SubTest>) -> String {
    let gutter = Gutter::fitting(evidence.difference.as_ref()).and(sub_test.map(|one| &one.input));
    let of_pass = format!("of pass {}", evidence.earlier_passes + 1);
    let input_name = if evidence.earlier_passes > 0 { &of_pass } else { input_name };
    let mut block: String = match sub_test {
        Some(sub_test) => failing_sub_test(sub_test, input_name, &gutter),
        None => evidence.input.iter().map(|input| start_of("input", input_name, input, &gutter)).collect(),
    };
    block.extend(evidence.difference.as_ref().map(|difference| diff::render(difference, &gutter)));
    block.extend(evidence.output.as_ref().map(|output| start_of("output", "", output, &gutter)));
    block.extend(evidence.transcript.as_ref().map(|transcript| conversation(transcript, &gutter)));
    block + &quoted(if evidence.is_trace { "trace" } else { "stderr" }, &evidence.stderr, &gutter)
}

fn failing_sub_test(sub_test: &SubTest, file: &str, gutter: &Gutter) -> String {
    format!("{}\n{}", how_it_fails(sub_test), start_of("its input", file, &sub_test.input, gutter))
}

pub fn how_it_fails(SubTest { number, count, fails_alone, .. }: &SubTest) -> String {
    let alone = match fails_alone {
        true => "fails, and alone too",
        false => "fails only after others, and passes alone: is some state left over from the one before?",
    };
    format!("sub-test {number} of {count} {alone}")
}

pub fn source_line(location: &Location) -> String {
    let mut block = located("crash", location);
    block.extend(location.in_library.as_deref().map(|inner| located("in the library", inner)));
    block
}

pub fn hotspot(hotspot: &Hotspot) -> String {
    located(&share_of_time(hotspot), &hotspot.location)
}

pub fn share_of_time(hotspot: &Hotspot) -> String {
    format!("{:.0}% of the time", 100.0 * hotspot.share)
}

fn located(name: &str, Location { file, line, code, .. }: &Location) -> String {
    let gutter = Gutter::fitting(None);
    let code = text::shortened(&text::visible_lines(code.trim()), gutter.room());
    heading(name, &format!("{}:{line}", files::shown(file)))
        + &gutter.line(" ", Some(*line as u64), &code, RED)
}

/// Shows what a program or a compiler wrote to stderr, under the heading `name`.
pub fn quoted(name: &str, stderr: &str, gutter: &Gutter) -> String {
    let mut colours = String::new();
    let (first, last) = STDERR_LINES;
    let shown = |line| terminal::with_colours(line, &mut colours, 2 * gutter.room());
    let mut lines: Vec<String> = stderr.trim_matches('\n').lines().map(shown).collect();
    if lines.len() > first + last + 1 {
        lines.splice(first..lines.len() - last, ["…".to_owned()]);
    }
    let lines: String = lines.iter().map(|line| gutter.line(" ", None, line, PLAIN)).collect();
    if stderr.trim().is_empty() { String::new() } else { heading(name, "") + &lines }
}

fn start_of(name: &str, file: &str, excerpt: &Excerpt, gutter: &Gutter) -> String {
    let mut lines: Vec<_> = excerpt.lines.iter().filter(|line| line.exists()).collect();
    if (lines.len() as u64) < excerpt.line_count {
        lines.truncate(EXCERPT_LINES);
    }
    let is_whole = lines.len() as u64 == excerpt.line_count
        && lines.iter().all(|line| line.bytes.len() <= gutter.room());
    let extent = match excerpt.size {
        0 => "(empty)".to_owned(),
        _ if is_whole => String::new(),
        size => format!("({}, {})", counted(excerpt.line_count as usize, "line"), Size(size)),
    };
    let mut block = heading(name, format!("{file} {extent}").trim());
    block.extend(lines.iter().map(|line| gutter.context(line)));
    if (lines.len() as u64) < excerpt.line_count {
        block += &gutter.ellipsis();
    }
    block
}

pub fn conversation(transcript: &Transcript, gutter: &Gutter) -> String {
    if transcript.lines.is_empty() {
        return heading("conversation", "(nothing was said)");
    }
    let mut block = heading("conversation", "> solver  < interactor");
    if transcript.skipped > 0 {
        block += &gutter.line(
            " ",
            None,
            &format!("… {}", counted(transcript.skipped as usize, "earlier line")),
            DIM,
        );
    }
    for (side, line) in &transcript.lines {
        let unfinished = if line.ends_with(b"\n") { "" } else { "  (no newline)" };
        let said = text::shortened(&visible(line.strip_suffix(b"\n").unwrap_or(line)), gutter.room());
        let (sign, colour) = speaker(*side);
        block += &gutter.line(sign, None, &(said + unfinished), colour);
    }
    block
}

pub fn speaker(side: Side) -> (&'static str, anstyle::Style) {
    match side {
        Side::Solver => (">", CYAN),
        Side::Interactor => ("<", YELLOW),
    }
}

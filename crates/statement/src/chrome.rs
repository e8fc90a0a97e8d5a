//! Finds the title of a statement, and drops the lines of a site that a copy brings along.

use crate::answer::is_sentence;
use crate::heading::{Heading, Role};
use crate::outline;

/// These lines stand around a title.
const BUTTONS: &str = "Editorial,Solved,Attempted,Easy,Medium,Hard,Topics,Companies,Hint,premium lock icon,/,\
    Task,Submit,Results,Statistics,Tests,Analysis,Hacking,Queue,题目,提交记录,讨论,题解,视频讲解";
/// A line that starts with one of these ends the statement. CSES follows it with the name of its chapter.
const FOOTERS: &str = "Codeforces (c) Copyright,Seen this question in a real interview,Copyright Since 2012,\
    Please log in to submit,难度：,关于洛谷,在洛谷，,Introductory Problems,Sorting and Searching,Dynamic Programming,\
    Graph Algorithms,Range Queries,Tree Algorithms,String Algorithms,Advanced Techniques,Additional Problems";
/// These labels may stand between a statement and its footer. With no footer, they could be an answer.
const ABOVE_FOOTERS: &str =
    "Language,Source Code,Rule,RuleGlossary,Facebook,FacebookTwitter,Telegram,言語,ルール";

/// In bytes.
const LONGEST_TITLE: usize = 160;

/// Leaves only the statement in `lines`, and returns its title. `limits` is the place where the limits stood.
pub fn trim(lines: &mut Vec<&str>, limits: Option<usize>) -> Option<String> {
    let place = find_title(lines, limits);
    let title = place.map(|place| title(lines[place]));
    lines.drain(..place.map_or(0, |place| place + 1));
    lines.drain(..start(lines));
    lines.truncate(end(lines));
    title.filter(|title| !title.is_empty())
}

fn start(lines: &[&str]) -> usize {
    let top = &lines[..first_heading(lines).unwrap_or(0)];
    let is_legend = lines
        .get(top.len())
        .and_then(|line| Heading::read(line))
        .is_some_and(|heading| heading.role == Role::Legend);
    if is_legend && !top.iter().any(|line| is_sentence(line) || line.contains(['≤', '<', '\\', '`'])) {
        return top.len();
    }
    lines.iter().take_while(|line| is_filler(line)).count()
}

fn end(lines: &[&str]) -> usize {
    let mut last_output = 0;
    let mut label = None;
    let mut end = None;
    let mut place = 0;
    for piece in outline::pieces(lines) {
        let line = piece[0].trim_end();
        if Heading::is_output(line) {
            (last_output, label, end) = (place, None, None);
        } else if last_output > 0 && FOOTERS.split(',').any(|footer| line.starts_with(footer)) {
            end = end.or(label).or(Some(place));
        } else if ABOVE_FOOTERS.split(',').any(|label| line == label) || line.starts_with("Rule Glossary") {
            label = label.or(Some(place));
        }
        place += piece.len();
    }
    let kept = &lines[..end.unwrap_or(lines.len())];
    kept.iter().rposition(|line| !line.trim().is_empty()).map_or(0, |last| last + 1)
}

fn first_heading(lines: &[&str]) -> Option<usize> {
    lines.iter().position(|line| Heading::read(line).is_some() && !is_filler(line))
}

fn is_filler(line: &str) -> bool {
    let line = line.trim();
    line.is_empty() || BUTTONS.split(',').any(|button| line == button)
}

fn find_title(lines: &[&str], limits: Option<usize>) -> Option<usize> {
    let top = &lines[..first_heading(lines)?];
    let first = top.iter().position(|line| !is_filler(line))?;
    if top[first].starts_with("# ") || top[first].starts_with("## ") {
        return Some(first);
    }
    let above_limits = top.get(..limits.unwrap_or(0)).unwrap_or_default();
    let is_above_button =
        |place: usize| top.get(place + 1).is_some_and(|next| !next.is_empty() && is_filler(next));
    let numbered = (above_limits.iter().rposition(|line| has_number(line))).or_else(|| {
        (0..top.len()).find(|&place| has_number(top[place]) && (place == first || is_above_button(place)))
    });
    // Nothing but its place marks a title with no number, so no prose may be lost with it.
    let is_label = |line: &&str| {
        !is_sentence(line) && !line.contains(['$', '`', '=', '≤', '<']) && line.len() <= LONGEST_TITLE
    };
    let plain = above_limits.iter().rposition(|line| !is_filler(line)).unwrap_or(first);
    numbered.or(Some(plain).filter(|&place| top[..=place].iter().all(is_label)))
}

/// Whether `line` starts as `B2. `, `C - `, `127. `, `P1001 ` or `AcWing 844` do.
fn has_number(line: &str) -> bool {
    let Some((first, rest)) = line.trim_start().split_once(' ') else { return false };
    let is_id = |id: &str| {
        let digits = id.strip_prefix(|c: char| c.is_ascii_uppercase()).unwrap_or(id);
        !id.is_empty() && digits.chars().all(|c| c.is_ascii_digit()) || id == "Ex"
    };
    let is_numbered = first.strip_suffix('.').is_some_and(is_id)
        || is_id(first)
            && (rest.starts_with("- ") || first.len() > 4 && first.starts_with(char::is_alphabetic))
        || first == "AcWing";
    is_numbered && line.len() <= LONGEST_TITLE
}

fn title(line: &str) -> String {
    let line = line.trim_start_matches(['#', ' ']).trim_end().trim_end_matches(" Editorial");
    let link = line.strip_prefix('[').and_then(|link| link.split_once("](http"));
    let mut words: Vec<&str> = link.map_or(line, |(text, _)| text).split_whitespace().collect();
    if has_number(line) && words.first() == words.get(1) {
        words.remove(0);
    }
    words.join(" ").replace(char::is_control, "")
}

//! The title, the limits and the names of files.

use std::fmt;
use std::time::Duration;

use judge_base::limits::{GIB, KIB, MIB};

use crate::heading::Heading;
use crate::{chrome, outline};

#[derive(Default)]
pub struct Header {
    pub title: Option<String>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

/// A label stands before those that it starts with.
const LIMIT_LABELS: &str = "time limit per test,memory limit per test,cpu time limit,time limit,memory limit,\
    时间限制,内存限制,空间限制,时/空限制,実行時間制限,メモリ制限";
const SECONDS: [(&str, f64); 2] =
    [("s,sec,secs,second,seconds,秒", 1.0), ("ms,msec,milliseconds,毫秒", 0.001)];
const BYTES: [(&str, u64); 3] = [
    ("kb,kib,kilobytes", KIB),
    ("m,mb,mib,megabyte,megabytes,mebibytes", MIB),
    ("gb,gib,gigabyte,gigabytes", GIB),
];
const STREAMS: [&str; 4] = ["standard input", "standard output", "stdin", "stdout"];

/// In bytes. A longer line is prose, whatever it starts with.
const LONGEST_LINE: usize = 160;

impl Header {
    /// Returns the header of `text`, and the lines of the statement below it.
    pub fn split(text: &str) -> (Self, Vec<&str>) {
        let mut header = Self::default();
        let (mut body, limits) = header.take_limits(&text.lines().collect::<Vec<_>>());
        header.title = chrome::trim(&mut body, limits);
        (header, body)
    }

    /// Reads the limits and the files. Returns the other lines, and how many of them stand before the first limit.
    pub fn take_limits<'a>(&mut self, lines: &[&'a str]) -> (Vec<&'a str>, Option<usize>) {
        let mut body = Vec::new();
        let mut first = None;
        let mut is_below_heading = false;
        let mut rest = lines;
        while let Some(piece) = outline::pieces(rest).next() {
            // A value stands on the line of its label, or on the next one that has text.
            let next = rest.iter().skip(1).take(3).position(|line| !line.trim().is_empty());
            let mut read = |line: &str| self.read_limits(line) || !is_below_heading && self.read_file(line);
            let length = match piece {
                [line] if line.len() > LONGEST_LINE || line.trim().is_empty() => None,
                [line] if read(line) => Some(1),
                [line] => {
                    next.filter(|next| read(&format!("{line} {}", rest[next + 1]))).map(|next| next + 2)
                }
                _ => None,
            };
            if length.is_some() {
                first.get_or_insert(body.len());
            } else {
                is_below_heading |= Heading::is_output(piece[0]);
                body.extend(piece);
            }
            rest = &rest[length.unwrap_or(piece.len())..];
        }
        (body, first)
    }

    /// Returns whether `line` holds limits and nothing else. Of a range, the upper end counts.
    fn read_limits(&mut self, line: &str) -> bool {
        let Some(line) = plain(line) else { return false };
        let line = line.to_lowercase();
        if !LIMIT_LABELS.split(',').any(|label| line.starts_with(label)) {
            return false;
        }
        let values = LIMIT_LABELS.split(',').fold(line, |rest, label| rest.replace(label, " "));
        let mut rest = values.as_str();
        let mut time = None;
        let mut memory = None;
        loop {
            rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
            if rest.is_empty() {
                break;
            }
            let (number, after) = split_while(rest, |c| c.is_ascii_digit() || c == '.');
            let (unit, after) = split_while(after.trim_start(), char::is_alphabetic);
            let Some(number) = number.parse::<f64>().ok().filter(|number| (0.001..1e7).contains(number))
            else {
                return false;
            };
            match (factor(&SECONDS, unit), factor(&BYTES, unit)) {
                (Some(seconds), _) => {
                    time = Some(Duration::from_millis((number * seconds * 1e3).round() as u64))
                }
                (_, Some(bytes)) => memory = Some((number * (bytes / KIB) as f64) as u64 * KIB),
                _ => return false,
            }
            rest = after;
        }
        self.time_limit = self.time_limit.or(time);
        self.memory_limit = self.memory_limit.or(memory);
        time.is_some() || memory.is_some()
    }

    /// Returns whether `line` says where the input comes from, or where the output goes.
    fn read_file(&mut self, line: &str) -> bool {
        let Some(line) = plain(line) else { return false };
        let is_name = |name: &str| {
            let is_part = |part: &str| part.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
            name.split_once('.').is_some_and(|(stem, extension)| {
                !stem.is_empty()
                    && is_part(stem)
                    && ["in", "out", "txt", "dat", "ans"].contains(&&*extension.to_lowercase())
            })
        };
        for (label, file) in [("input", &mut self.input_file), ("output", &mut self.output_file)] {
            if line.get(..label.len()).is_some_and(|start| start.eq_ignore_ascii_case(label)) {
                let name = line[label.len()..].trim_start_matches(" file").trim_start_matches([':', ' ']);
                if is_name(name) {
                    file.get_or_insert(name.into());
                }
                return is_name(name) || STREAMS.contains(&name);
            }
        }
        false
    }
}

/// Writes the header as Markdown that [`Header::split`] reads back.
impl fmt::Display for Header {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let size = |bytes: u64| match bytes % MIB {
            0 => format!("{} MiB", bytes / MIB),
            _ => format!("{} KiB", bytes / KIB),
        };
        let lines = [
            self.title.as_ref().map(|title| format!("# {title}")),
            self.time_limit.map(|time| format!("Time limit: {} s", time.as_secs_f64())),
            self.memory_limit.map(|bytes| format!("Memory limit: {}", size(bytes))),
            self.input_file.as_ref().map(|name| format!("Input file: {name}")),
            self.output_file.as_ref().map(|name| format!("Output file: {name}")),
        ];
        lines.iter().flatten().try_for_each(|line| write!(out, "{line}\n\n"))
    }
}

/// Returns a short line without Markdown's marks.
fn plain(line: &str) -> Option<String> {
    let line = line.trim_start_matches([' ', '\t', '#', '*', '-', '>']).trim_end();
    (line.len() <= LONGEST_LINE).then(|| line.replace(['*', '$', '`'], ""))
}

fn split_while(text: &str, is_wanted: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start_matches(is_wanted).len())
}

fn factor<T: Copy>(units: &[(&str, T)], unit: &str) -> Option<T> {
    units.iter().find(|(names, _)| names.split(',').any(|name| name == unit)).map(|&(_, factor)| factor)
}

//! Brings what a statement says into problem.toml, and leaves what the user wrote there.

use std::str::FromStr;

use anyhow::Result;
use judge_base::files::{self, About};
use judge_base::limits::{MIB, Size, Time};
use judge_statement::Statement;
use toml_edit::{DocumentMut, Item, Value, value};

use crate::pipeline::Pipeline;
use crate::workspace::{Epsilon, FileName, Problem};

/// Each of these keys says a part of what `tolerance` says.
const PARTIAL_TOLERANCES: [&str; 2] = ["abs-tolerance", "rel-tolerance"];

#[derive(Default)]
pub struct Changes {
    pub added: Vec<String>,
    pub kept: Vec<KeptSetting>,
}

/// Both are lines such as `time-limit = "2s"`.
pub struct KeptSetting {
    pub own: String,
    pub stated: String,
}

/// Returns the settings of a problem.toml for the statement, which was fetched from `url` if there is one.
pub fn wanted(pipeline: Pipeline, statement: &Statement, url: Option<&str>) -> Result<DocumentMut> {
    let mut wanted = DocumentMut::new();
    wanted.extend(statement.title.as_ref().map(|title| ("title", value(title))));
    let sites = pipeline.workspace.config.sites()?;
    if let Some((url, site)) = url.zip(url.and_then(|url| sites.serving(url))) {
        wanted["url"] = value(url);
        site.write_comparison(&mut wanted);
    }
    wanted.extend(statement.is_leetcode.then(|| ("form", value("leetcode"))));
    wanted.extend(statement.is_interactive.then(|| ("interactive", value(true))));
    let has_several_answers = statement.has_several_answers && !statement.is_interactive;
    wanted.extend(has_several_answers.then(|| ("several-answers", value(true))));
    wanted.extend(statement.ignores_case.then(|| ("ignore-case", value(true))));

    let time = statement.time_limit.map(|time| format!("{}s", time.as_secs_f64()));
    let memory = statement.memory_limit.map(|bytes| format!("{}MiB", bytes as f64 / MIB as f64));
    let file = |name: &Option<String>| name.clone().filter(|_| !statement.is_interactive);
    let texts = [
        ("time-limit", checked::<Time>(pipeline, time)),
        ("memory-limit", checked::<Size>(pipeline, memory)),
        ("input-file", checked::<FileName>(pipeline, file(&statement.input_file))),
        ("output-file", checked::<FileName>(pipeline, file(&statement.output_file))),
    ];
    wanted.extend(texts.into_iter().filter_map(|(key, text)| Some((key, value(text?)))));
    let tolerance = checked::<Epsilon>(pipeline, statement.tolerance.map(|error| format!("{error:e}")));
    wanted.extend(tolerance.and_then(|text| Some(("tolerance", Item::Value(text.parse().ok()?)))));
    Ok(wanted)
}

/// Leaves out, with a warning, a value that problem.toml would refuse.
fn checked<T: FromStr<Err = String>>(pipeline: Pipeline, text: Option<String>) -> Option<String> {
    let warn =
        |reason: &String| pipeline.events.warn(&format!("a setting of the statement is left out: {reason}"));
    text.filter(|text| text.parse::<T>().inspect_err(warn).is_ok())
}

pub fn all_new(wanted: &DocumentMut) -> Changes {
    Changes { added: wanted.iter().map(|(key, item)| line(key, item)).collect(), kept: Vec::new() }
}

pub fn merge(problem: &Problem, wanted: &DocumentMut, replaces: bool) -> Result<Changes> {
    let path = problem.file("problem.toml")?;
    let text = if path.exists() { files::read_text(&path)? } else { String::new() };
    let mut own: DocumentMut = text.parse().reading(&path)?;
    let mut changes = Changes::default();
    for (key, stated) in wanted.iter() {
        let partial = PARTIAL_TOLERANCES.into_iter().filter(|_| key == "tolerance");
        let mut rivals = partial.clone().chain([key]).filter_map(|rival| Some((rival, own.get(rival)?)));
        match rivals.next() {
            Some((rival, item)) if rival == key && means_the_same(key, item, stated) => {}
            Some((rival, item)) if !replaces => {
                changes.kept.push(KeptSetting { own: line(rival, item), stated: line(key, stated) })
            }
            _ => {
                partial.for_each(|rival| _ = own.remove(rival));
                set(&mut own[key], stated);
                changes.added.push(line(key, stated));
            }
        }
    }
    if !changes.added.is_empty() {
        files::replace(&path, own.to_string())?;
    }
    Ok(changes)
}

/// Writes `line`, such as `tolerance = 1e-6`, into problem.toml.
pub fn add_setting(problem: &Problem, line: &str) -> Result<()> {
    merge(problem, &line.parse()?, true).map(drop)
}

/// A comment beside the old value stays.
fn set(place: &mut Item, new: &Item) {
    let decor = place.as_value().map(Value::decor).cloned();
    *place = new.clone();
    if let Some((value, decor)) = place.as_value_mut().zip(decor) {
        *value.decor_mut() = decor;
    }
}

fn means_the_same(key: &str, one: &Item, other: &Item) -> bool {
    fn as_type<T: FromStr + PartialEq>([one, other]: [String; 2]) -> bool {
        one.parse::<T>().ok() == other.parse().ok()
    }
    let texts = [one, other].map(|item| item.as_str().map_or_else(|| written(item), String::from));
    match key {
        "time-limit" => as_type::<Time>(texts),
        "memory-limit" => as_type::<Size>(texts),
        "tolerance" => as_type::<f64>(texts),
        _ => as_type::<String>(texts),
    }
}

fn line(key: &str, item: &Item) -> String {
    format!("{key} = {}", written(item))
}

/// Returns a value as TOML has it, without its comment.
fn written(item: &Item) -> String {
    item.as_value().map(|value| value.clone().decorated("", "").to_string()).unwrap_or_default()
}

//! Receives a problem as the Competitive Companion extension sends it.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, bail};
use judge_base::limits::{Size, Time};
use judge_toolchain::digest;
use judge_toolchain::sites::{self, Sites};
use serde::Deserialize;
use toml_edit::{DocumentMut, value};

use crate::pipeline;
use crate::workspace::case_writer::{self, CaseText, CaseWriter, Placed};
use crate::workspace::scaffold::Template;
use crate::workspace::{FileName, Problem, Workspace};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub name: String,
    /// `group` is the site, and often the contest.
    group: Option<String>,
    #[serde(default)]
    url: String,
    pub interactive: Option<bool>,
    /// The memory limit is in MiB.
    memory_limit: Option<f64>,
    /// The time limit is in milliseconds.
    time_limit: Option<f64>,
    tests: Vec<Sample>,
    input: Option<Channel>,
    output: Option<Channel>,
    batch: Option<Batch>,
}

#[derive(Hash, Deserialize)]
struct Sample {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Channel {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

/// A contest comes as `size` tasks with one `id`.
#[derive(Deserialize)]
struct Batch {
    id: String,
    size: usize,
}

/// `Receiver` turns tasks into problems, and keeps those of one batch apart.
pub struct Receiver<'a> {
    workspace: &'a Workspace,
    template: &'a Template,
    /// `batches` holds the tasks so far of each batch that is not complete, by the batch's id.
    batches: HashMap<String, Vec<Arrival>>,
}

struct Arrival {
    /// `contents` is a digest of the task's title and samples.
    contents: String,
    /// `problem` is `None` where the task was refused.
    problem: Option<String>,
}

impl<'a> Receiver<'a> {
    pub fn new(workspace: &'a Workspace, template: &'a Template) -> Self {
        Self { workspace, template, batches: HashMap::new() }
    }

    /// Makes the problem unless the workspace has it, and adds the samples that it lacks.
    pub fn receive(&mut self, task: &mut Task) -> Result<Received> {
        let contents = digest((&task.name, &task.tests));
        let mut earlier =
            task.batch.as_ref().and_then(|batch| self.batches.remove(&batch.id)).unwrap_or_default();
        let others = earlier.iter().filter(|arrival| arrival.contents != contents);
        let taken: Vec<&String> = others.flat_map(|arrival| &arrival.problem).collect();
        let received = task.receive(self.workspace, self.template, &taken);
        earlier
            .push(Arrival { contents, problem: received.as_ref().ok().map(|one| one.problem.name.clone()) });
        if let Some(batch) = task.batch.as_ref().filter(|batch| earlier.len() < batch.size) {
            self.batches.insert(batch.id.clone(), earlier);
        }
        let received = received?;
        self.workspace.sync_manifest([&received.problem], &|_| {})?;
        pipeline::warm_up(self.workspace, [&received.problem]);
        Ok(received)
    }

    /// Tells whether the batch of `task`, which has been received, has no more to come.
    pub fn is_complete(&self, task: &Task) -> bool {
        task.batch.as_ref().is_none_or(|batch| !self.batches.contains_key(&batch.id))
    }
}

pub struct Received {
    pub problem: Problem,
    pub is_new: bool,
    pub samples: Vec<Placed>,
    /// `interactions` holds the samples of an interactive problem, which are no cases.
    pub interactions: Vec<PathBuf>,
    /// `other_contest` is the contest that was sent, where the problem was here already with the address of another.
    pub other_contest: Option<String>,
}

impl Task {
    /// `taken` are the problems that other tasks of its batch have become.
    fn receive(&mut self, workspace: &Workspace, template: &Template, taken: &[&String]) -> Result<Received> {
        // The extension posts to every judge that listens, and only one of them may make the problem.
        let _lock = workspace.lock_problems()?;
        let sites = workspace.config.sites()?;
        if let Some(url) = sites.own_page(&self.url, &self.name) {
            self.url = url;
        }
        let name = self.problem_name(&sites);
        let (problem, is_new) = match self.find_in(workspace, &sites, &name, taken)? {
            Some(problem) => (problem, false),
            None => (
                workspace.create_problem(&workspace.free_name(&name), template, &self.settings(&sites)?)?,
                true,
            ),
        };
        let mut writer = CaseWriter::open(&problem.cases)?;
        let mut samples = vec![];
        let mut interactions = vec![];
        for (Sample { input, output }, number) in self.tests.iter().zip(1..) {
            if self.interactive == Some(true) {
                interactions.push(problem.add_interaction(number, input, output)?);
            } else {
                let input = CaseText::read(input.as_bytes())?;
                let answer = CaseText::read(output.as_bytes())?;
                samples.push(writer.offer(case_writer::numbered("sample/"), &input, Some(&answer))?);
            }
        }
        let contest = |url: &str| sites.identify(url)?.contest;
        let stored = problem.settings.url.as_deref().and_then(contest);
        let other_contest = contest(&self.url).filter(|sent| stored.is_some_and(|stored| stored != *sent));
        Ok(Received { problem, is_new, samples, interactions, other_contest })
    }

    /// DOMjudge runs on any host, and its problems come as `A: Title`, mostly with no URL.
    fn is_from_domjudge(&self) -> bool {
        self.group.as_deref() == Some("DOMjudge")
    }

    fn problem_name(&self, sites: &Sites) -> String {
        if self.is_from_domjudge() {
            let (label, title) = self.name.split_once(": ").unwrap_or((&self.name, ""));
            return sites::name_from(&format!("dj-{title}"), label);
        }
        sites.problem_name(&self.url).unwrap_or_else(|| sites::name_from(&self.name, ""))
    }

    /// Finds the task's problem, whatever it has been renamed to. An address that names no problem of a known site may
    /// be that of a page with several, so there the title counts too. Failing that, it is a problem called `name` that
    /// has no `url`.
    fn find_in(
        &self,
        workspace: &Workspace,
        sites: &Sites,
        name: &str,
        taken: &[&String],
    ) -> Result<Option<Problem>> {
        let id = sites.identify(&self.url);
        let has_title = |problem: &Problem| problem.settings.title.as_ref() == Some(&self.name);
        let is_this = |problem: &Problem| {
            problem.settings.url.as_ref().is_some_and(|url| match id.as_ref().zip(sites.identify(url)) {
                Some((id, other)) => id.is_same(&other),
                None if url.is_empty() || self.is_from_domjudge() => *url == self.url && has_title(problem),
                None => *url == self.url && (has_title(problem) || problem.settings.title.is_none()),
            })
        };
        // Loading every problem is slow, and one whose problem.toml lacks a word of the key is another.
        let key = id.as_ref().map_or(self.url.to_ascii_lowercase(), |id| id.key().join("/"));
        let words: Vec<&str> = key.split(|c: char| !c.is_ascii_alphanumeric()).collect();
        let may_be_this = |name: &&String| {
            let text = std::fs::read_to_string(workspace.problems_folder().join(name).join("problem.toml"));
            text.map(|text| text.to_lowercase())
                .map_or(true, |text| words.iter().all(|word| text.contains(word)))
        };
        let names = workspace.problem_names()?;
        let free = names.iter().filter(|name| !taken.contains(name));
        let candidates = free.filter(may_be_this).filter_map(|name| workspace.problem(name).ok());
        if let Some(problem) = candidates.filter(is_this).min_by_key(|problem| !has_title(problem)) {
            return Ok(Some(problem));
        }
        // One whose problem.toml is broken may be this very problem, so that is an error.
        let same_name = workspace.has_problem(name).then(|| workspace.problem(name)).transpose()?;
        let is_unclaimed =
            |problem: &Problem| problem.settings.url.is_none() && !taken.contains(&&problem.name);
        Ok(same_name.filter(|problem| is_unclaimed(problem) && !self.url.is_empty()))
    }

    fn settings(&self, sites: &Sites) -> Result<DocumentMut> {
        let mut settings = DocumentMut::new();
        settings["title"] = value(&self.name);
        settings["url"] = value(&self.url);
        let mut site = sites.serving(&self.url);
        if site.is_none() && self.is_from_domjudge() {
            settings["site"] = value(&site.insert(sites.domjudge()?).name);
        }
        site.inspect(|site| site.write_comparison(&mut settings));
        if self.interactive == Some(true) {
            settings["interactive"] = value(true);
        }
        for (key, channel) in [("input-file", &self.input), ("output-file", &self.output)] {
            let Some(Channel { kind, file_name }) =
                channel.as_ref().filter(|one| !one.kind.starts_with("std"))
            else {
                continue;
            };
            match file_name.as_ref().filter(|_| kind == "file").map(|name| name.parse()) {
                Some(Ok(FileName(name))) => settings[key] = value(name),
                Some(Err(reason)) => bail!("`{}` is refused: {reason}", self.name),
                None => bail!(
                    "`{}` reads or writes a file that has no fixed name, which is unsupported",
                    self.name
                ),
            }
        }
        let time = self
            .time_limit
            .map(|ms| format!("{}s", ms.round() / 1e3))
            .filter(|text| text.parse::<Time>().is_ok());
        let memory = self
            .memory_limit
            .map(|mib| format!("{}MiB", mib.round()))
            .filter(|text| text.parse::<Size>().is_ok());
        for (key, limit) in [("time-limit", time), ("memory-limit", memory)] {
            settings.extend(limit.map(|limit| (key, value(limit))));
        }
        Ok(settings)
    }

    /// The extension sends no tolerance, so the user has to be told where one may be needed.
    pub fn has_decimal_answers(&self) -> bool {
        let is_decimal = |token: &str| token.contains('.') && token.parse::<f64>().is_ok();
        self.tests.iter().any(|sample| sample.output.split_whitespace().any(is_decimal))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::Settings;

    #[test]
    fn whatever_is_sent_makes_a_usable_name_and_settings() {
        let samples = [
            r#"{"name":"A. \"迷宫\"\n[x]","url":"https://codeforces.com/contest/1/problem/A","memoryLimit":256,"timeLimit":1500,"tests":[]}"#,
            r#"{"name":"\u001b'''","url":"http://x.y/a.php?id=%41&b=--","memoryLimit":null,"timeLimit":-1e30,"tests":[]}"#,
            r#"{"name":"A: 迷宫 --","group":"DOMjudge","url":"","interactive":true,"tests":[]}"#,
        ];
        let sites = Sites::new(&Default::default()).unwrap();
        let mut parsed = 0;
        for task in judge_base::fuzz::mutants(&samples, 5000)
            .filter_map(|bytes| serde_json::from_slice::<Task>(&bytes).ok())
        {
            let settings: Settings =
                toml_edit::de::from_str(&task.settings(&sites).unwrap().to_string()).unwrap();
            assert_eq!(settings.title.as_ref(), Some(&task.name));
            let words_are_plain = task
                .problem_name(&sites)
                .split('-')
                .all(|word| !word.is_empty() && word.bytes().all(|b| b.is_ascii_alphanumeric()));
            assert!(words_are_plain, "{}", task.url);
            parsed += 1;
        }
        assert!(parsed > 200, "{parsed}");
    }
}

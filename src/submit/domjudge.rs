//! DOMjudge, through its contest API.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::body::{Body, encoded};
use super::http::{Client, Endpoint};
use super::remote::{self, Judgement, Receipt, Remote, Ruling, Status};
use super::{Submission, credentials};
use crate::files;

/// A server, and what the user's .netrc holds for it.
pub struct Account {
    server: Endpoint,
    contest: Option<String>,
    login: String,
    password: String,
}

/// A contest, a problem, a language or a submission.
#[derive(Deserialize)]
struct Entry {
    id: String,
    name: Option<String>,
    label: Option<String>,
    /// A contest's is spelled one way, and a problem's the other.
    shortname: Option<String>,
    short_name: Option<String>,
    #[serde(default)]
    extensions: Vec<String>,
    entry_point_required: Option<bool>,
}

impl Entry {
    fn answers_to(&self, wanted: &str) -> bool {
        let names = [&self.label, &self.shortname, &self.short_name, &self.name];
        names.into_iter().flatten().chain([&self.id]).any(|name| name.eq_ignore_ascii_case(wanted))
    }

    fn shown(&self) -> String {
        let short = self.label.as_ref().or(self.shortname.as_ref()).unwrap_or(&self.id);
        self.name.as_ref().map_or(short.clone(), |name| format!("{short} ({name})"))
    }
}

impl Account {
    pub fn read(submission: &Submission) -> Result<Self> {
        let table = submission.site.table();
        let from_page = || {
            ["/team/", "/public/"]
                .into_iter()
                .find_map(|area| Some(submission.url?.split_once(area)?.0.to_owned()))
        };
        let url = submission.site.server().or_else(from_page);
        let url = url.with_context(|| {
            format!("where is the DOMjudge server? Set `url` under {table}, or SUBMITBASEURL")
        })?;
        let server = Endpoint::new(&url).context("cannot use the DOMjudge server's address")?;
        let path = std::env::var_os("NETRC")
            .map_or_else(|| credentials::in_home(".netrc"), |path| Ok(PathBuf::from(path)))?;
        let text = if path.exists() { files::read_text(&path)? } else { String::new() };
        let host = server.host();
        let (login, password) =
            credentials::netrc(&text, host.trim_matches(['[', ']'])).with_context(|| {
                format!(
                    "{} needs the line `machine {host} login YOUR_NAME password YOUR_PASSWORD`",
                    path.display()
                )
            })?;
        let stock_contest = || std::env::var("SUBMITCONTEST").ok().filter(|contest| !contest.is_empty());
        Ok(Self {
            server,
            contest: submission.site.settings.contest.clone().or_else(stock_contest),
            login,
            password,
        })
    }

    pub fn facts(&self, submission: &Submission) -> Vec<(&'static str, String)> {
        vec![
            ("to", self.server.to_string()),
            ("as", self.login.clone()),
            ("contest", self.contest.clone().unwrap_or("the one that is active".into())),
            ("problem", submission.problem.to_owned()),
        ]
    }

    pub fn log_in<'a>(&'a self, submission: &'a Submission) -> Result<Session<'a>> {
        let mut client = Client::new(&self.server)?;
        let basic = STANDARD.encode(format!("{}:{}", self.login, self.password));
        client.conceal(&self.password);
        client.conceal(&basic);
        client.authenticate("authorization", format!("Basic {basic}"));
        let table = submission.site.table();
        let list = |url: String| get::<Vec<Entry>>(&client, &url, None);

        let contests = list(self.server.below("api/contests"))?;
        let is_wanted = |entry: &Entry| self.contest.as_ref().is_none_or(|wanted| entry.answers_to(wanted));
        let remedy = format!("set `contest` under {table}, or SUBMITCONTEST");
        let contest = only(&client, contests, is_wanted, "contest", &remedy)?;
        let api = self.server.below(&format!("api/contests/{}", encoded(&contest.id)));

        let problems = list(format!("{api}/problems"))?;
        let by_name = problems.iter().any(|entry| entry.answers_to(submission.problem));
        let wanted = submission.title.filter(|_| !by_name).unwrap_or(submission.problem);
        let remedy = "name the problem after its label, or give its `title` in problem.toml";
        let problem = only(&client, problems, |entry| entry.answers_to(wanted), "problem", remedy)?;

        let extension = files::extension(submission.bundle.file_name.as_ref());
        let is_wanted = |entry: &Entry| match submission.language() {
            Ok(wanted) => entry.answers_to(wanted),
            Err(_) => entry.extensions.contains(&extension),
        };
        let remedy = format!("set {}", submission.language_key());
        let language = only(&client, list(format!("{api}/languages"))?, is_wanted, "language", &remedy)?;
        Ok(Session { account: self, submission, client, api, contest, problem, language })
    }
}

fn get<T: DeserializeOwned>(client: &Client, url: &str, patience: Option<Duration>) -> Result<T> {
    let reply = client.get(url, patience)?;
    ensure!(reply.status != 401, "DOMjudge does not accept the login and password in your .netrc");
    client.json(reply)
}

/// Never a guess among several: a submission to the wrong problem costs a penalty.
fn only(
    client: &Client,
    entries: Vec<Entry>,
    is_wanted: impl Fn(&Entry) -> bool,
    noun: &str,
    remedy: &str,
) -> Result<Entry> {
    ensure!(!entries.is_empty(), "DOMjudge shows you no {noun}; has the contest begun?");
    let offered = entries.iter().map(|entry| client.quote(&entry.shown())).collect::<Vec<_>>().join(", ");
    match <[Entry; 1]>::try_from(entries.into_iter().filter(is_wanted).collect::<Vec<_>>()) {
        Ok([entry]) => Ok(entry),
        Err(_) => bail!("cannot tell which {noun} is meant; {remedy}. DOMjudge has {offered}"),
    }
}

pub struct Session<'a> {
    account: &'a Account,
    submission: &'a Submission<'a>,
    client: Client,
    api: String,
    contest: Entry,
    problem: Entry,
    language: Entry,
}

#[derive(Deserialize)]
struct Judging {
    submission_id: Option<String>,
    judgement_type_id: Option<String>,
    valid: Option<bool>,
}

impl Remote for Session<'_> {
    fn facts(&self) -> Vec<(&'static str, String)> {
        let entries = [("contest", &self.contest), ("problem", &self.problem), ("language", &self.language)];
        let account = [("to", self.account.server.to_string()), ("as", self.account.login.clone())];
        account
            .into_iter()
            .chain(entries.map(|(label, entry)| (label, self.client.quote(&entry.shown()))))
            .collect()
    }

    fn history(&self) -> String {
        self.account.server.below("team")
    }

    fn send(&self) -> Result<Receipt> {
        let submission = self.submission;
        let mut fields = vec![("problem", self.problem.id.as_str()), ("language", &self.language.id)];
        if self.language.entry_point_required == Some(true) {
            fields.push((
                "entry_point",
                submission.bundle.main_class.as_ref().unwrap_or(&submission.bundle.file_name),
            ));
        }
        let body = Body::upload(&fields, "code[]", submission.bundle);
        let reply =
            remote::post_once(&self.client, &format!("{}/submissions", self.api), body, &self.history())?;
        let unclear = |error| remote::unclear(&error, &self.history());
        let id = self.client.json::<Entry>(reply).map_err(unclear)?.id;
        if id.is_empty() || id.len() > 64 || encoded(&id) != id {
            return Err(unclear(anyhow!("DOMjudge sent a garbled submission id")));
        }
        Ok(Receipt { page: self.account.server.below(&format!("team/submission/{id}")), id })
    }

    fn status(&self, receipt: &Receipt, patience: Duration) -> Result<Status> {
        let url = format!("{}/judgements?submission_id={}", self.api, receipt.id);
        let judgings: Vec<Judging> = get(&self.client, &url, Some(patience))?;
        let counts = |judging: &Judging| {
            judging.valid != Some(false) && judging.submission_id.as_ref().is_none_or(|id| *id == receipt.id)
        };
        let Some(code) = judgings.into_iter().rfind(counts).and_then(|judging| judging.judgement_type_id)
        else {
            return Ok(Status::Pending("waiting".into()));
        };
        let (ruling, words) = match code.as_str() {
            "AC" => (Ruling::Accepted, "Accepted"),
            "CE" => (Ruling::Rejected, "Compile Error"),
            "MLE" => (Ruling::Rejected, "Memory Limit Exceeded"),
            "NO" => (Ruling::Rejected, "No Output"),
            "OLE" => (Ruling::Rejected, "Output Limit Exceeded"),
            "RTE" => (Ruling::Rejected, "Run Time Error"),
            "TLE" => (Ruling::Rejected, "Time Limit Exceeded"),
            "WA" => (Ruling::Rejected, "Wrong Answer"),
            "JU" => return Ok(Status::Pending("judging".into())),
            "IE" | "JE" => (Ruling::Failed, "Judge Error"),
            other => (Ruling::Rejected, other),
        };
        Ok(Status::Judged(Judgement { ruling, words: self.client.quote(words), feedback: None }))
    }
}

//! Submits to DOMjudge, through its contest API.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use judge_base::files;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::api::{self, Judgement, JudgementType, Receipt, Remote, Status};
use super::body::{Body, encoded};
use super::credentials::{self, Credentials};
use super::http::{Client, Endpoint};
use super::{Details, Submission};

/// `Account` is a server, and what the user's .netrc holds for it.
pub struct Account {
    server: Endpoint,
    contest: Option<String>,
    credentials: Credentials,
}

/// `Entry` is a contest, a problem, a language or a submission.
#[derive(Deserialize)]
struct Entry {
    id: String,
    name: Option<String>,
    label: Option<String>,
    /// A contest's short name is spelled one way, and a problem's the other.
    shortname: Option<String>,
    short_name: Option<String>,
    #[serde(default)]
    extensions: Vec<String>,
    entry_point_required: Option<bool>,
}

impl Entry {
    fn is_named(&self, wanted: &str) -> bool {
        let names = [&self.label, &self.shortname, &self.short_name, &self.name];
        names.into_iter().flatten().chain([&self.id]).any(|name| name.eq_ignore_ascii_case(wanted))
    }

    /// Tells whether `title` is the entry's name, alone or after its label as in `A: Hello`.
    fn has_title(&self, title: &str) -> bool {
        let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        let is_name = |text: &str| self.name.as_deref().is_some_and(|name| plain(name) == plain(text));
        let is_label = |text: &str| self.label.as_deref().is_some_and(|label| plain(label) == plain(text));
        let mut splits = [':', '.'].into_iter().filter_map(|mark| title.split_once(mark));
        is_name(title) || is_label(title) || splits.any(|(label, name)| is_label(label) && is_name(name))
    }

    fn shown(&self) -> String {
        let short = self.label.as_ref().or(self.shortname.as_ref()).unwrap_or(&self.id);
        self.name.as_ref().map_or(short.clone(), |name| format!("{short} ({name})"))
    }
}

impl Account {
    pub fn read(submission: &Submission) -> Result<Self> {
        let table = submission.site.table();
        let page = submission.url.as_ref().map(|url| url.0.to_string()).unwrap_or_default();
        let from_page =
            ["/team/", "/public/"].into_iter().find_map(|area| Some(page.split_once(area)?.0.to_owned()));
        let url = submission.site.server().or(from_page);
        let url = url.with_context(|| {
            format!("where is the DOMjudge server? Set `url` under {table}, or SUBMITBASEURL")
        })?;
        let server = Endpoint::new(&url).context("cannot use the DOMjudge server's address")?;
        let path = std::env::var_os("NETRC")
            .map_or_else(|| credentials::in_home(".netrc"), |path| Ok(PathBuf::from(path)))?;
        let host = server.host();
        let credentials = credentials::netrc(&credentials::read(&path)?, host.trim_matches(['[', ']']))
            .ok_or_else(|| {
                format!(
                    "{} needs the line `machine {host} login YOUR_NAME password YOUR_PASSWORD`",
                    path.display()
                )
            });
        let from_environment = std::env::var("SUBMITCONTEST").ok().filter(|contest| !contest.is_empty());
        Ok(Self {
            server,
            contest: submission.site.settings.contest.clone().or(from_environment),
            credentials,
        })
    }

    pub fn details(&self, submission: &Submission) -> Details {
        vec![
            ("to", self.server.to_string()),
            ("as", credentials::user(&self.credentials)),
            ("contest", self.contest.clone().unwrap_or("the one that is active".into())),
            ("problem", submission.title.as_ref().unwrap_or(&submission.problem).clone()),
        ]
    }

    pub fn log_in(self, submission: Submission) -> Result<Session> {
        let (login, password) = self.credentials.as_ref().map_err(|missing| anyhow!("{missing}"))?;
        let mut client = Client::new(&self.server)?;
        let basic = STANDARD.encode(format!("{login}:{password}"));
        client.add_secret(password);
        client.add_secret(&basic);
        client.authenticate("authorization", format!("Basic {basic}"));
        let table = submission.site.table();
        let list = |url: String| get::<Vec<Entry>>(&client, &url, None);

        let contests = list(self.server.below("api/contests"))?;
        let is_wanted = |entry: &Entry| self.contest.as_ref().is_none_or(|wanted| entry.is_named(wanted));
        let remedy = format!("set `contest` under {table}, or SUBMITCONTEST");
        let contest = only(&client, contests, is_wanted, "contest", &remedy)?;
        let api = self.server.below(&format!("api/contests/{}", encoded(&contest.id)));

        let problem = choose_problem(&client, list(format!("{api}/problems"))?, &submission)?;

        let extension = files::extension(submission.upload.file_name.as_ref());
        let is_wanted = |entry: &Entry| match submission.language() {
            Ok(wanted) => entry.is_named(wanted),
            Err(_) => entry.extensions.contains(&extension),
        };
        let remedy = format!("set {}", submission.language_key());
        let language = only(&client, list(format!("{api}/languages"))?, is_wanted, "language", &remedy)?;
        Ok(Session { account: self, submission, client, api, contest, problem, language })
    }
}

fn get<T: DeserializeOwned>(client: &Client, url: &str, timeout: Option<Duration>) -> Result<T> {
    let reply = client.get(url, timeout)?;
    ensure!(reply.status != 401, "DOMjudge does not accept the login and password in your .netrc");
    client.json(reply)
}

/// Returns the problem that the title fits, or with no title the name. A name or a URL that is another's is refused.
fn choose_problem(client: &Client, problems: Vec<Entry>, submission: &Submission) -> Result<Entry> {
    let name = &submission.problem;
    let url_id = submission.url.as_ref().and_then(|url| url.find("problems/{id}")?.remove("{id}"));
    let name_is_known = problems.iter().any(|entry| entry.is_named(name));
    let url_id = url_id.filter(|id| problems.iter().any(|entry| entry.id == *id));
    let fits = |entry: &Entry| {
        submission.title.as_ref().map_or(name_is_known, |title| entry.has_title(title))
            && (!name_is_known || entry.is_named(name))
            && url_id.is_none_or(|id| entry.id == id)
    };
    let title = submission.title.as_ref().map(|title| format!(", its `title` is `{}`", client.quote(title)));
    let url = url_id.map(|id| format!(", its `url` has the id {id}"));
    let remedy = format!(
        "it is called `{name}` here{}{}, and no one problem fits that.\n\
         Give it the right `title` in problem.toml, and a name that is no other problem's label or id",
        title.unwrap_or_default(),
        url.unwrap_or_default()
    );
    only(client, problems, fits, "problem", &remedy)
}

/// Never guesses among several: a submission to the wrong problem costs a penalty.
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

pub struct Session {
    account: Account,
    submission: Submission,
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

impl Remote for Session {
    fn details(&self) -> Details {
        let entries = [("contest", &self.contest), ("problem", &self.problem), ("language", &self.language)];
        let account =
            [("to", self.account.server.to_string()), ("as", credentials::user(&self.account.credentials))];
        account
            .into_iter()
            .chain(entries.map(|(label, entry)| (label, self.client.quote(&entry.shown()))))
            .collect()
    }

    fn history(&self) -> String {
        self.account.server.below("team")
    }

    fn send(&self) -> Result<Receipt> {
        let submission = &self.submission;
        let mut fields = vec![("problem", self.problem.id.as_str()), ("language", &self.language.id)];
        if self.language.entry_point_required == Some(true) {
            fields.push((
                "entry_point",
                submission.upload.main_class.as_ref().unwrap_or(&submission.upload.file_name),
            ));
        }
        let body = Body::upload(&fields, "code[]", &submission.upload);
        let reply =
            api::post_once(&self.client, &format!("{}/submissions", self.api), body, &self.history())?;
        let maybe_sent = |error| api::maybe_sent(&error, &self.history());
        let id = self.client.json::<Entry>(reply).map_err(maybe_sent)?.id;
        if id.is_empty() || id.len() > 64 || encoded(&id) != id {
            return Err(maybe_sent(anyhow!("DOMjudge sent a garbled submission id")));
        }
        Ok(Receipt { page: self.account.server.below(&format!("team/submission/{id}")), id })
    }

    fn status(&self, receipt: &Receipt, timeout: Duration) -> Result<Status> {
        let url = format!("{}/judgements?submission_id={}", self.api, receipt.id);
        let judgings: Vec<Judging> = get(&self.client, &url, Some(timeout))?;
        let counts = |judging: &Judging| {
            judging.valid != Some(false) && judging.submission_id.as_ref().is_none_or(|id| *id == receipt.id)
        };
        let Some(code) = judgings.into_iter().rfind(counts).and_then(|judging| judging.judgement_type_id)
        else {
            return Ok(Status::Pending("waiting".into()));
        };
        let (kind, words) = match code.as_str() {
            "AC" => (JudgementType::Accepted, "Accepted"),
            "CE" => (JudgementType::Rejected, "Compile Error"),
            "MLE" => (JudgementType::Rejected, "Memory Limit Exceeded"),
            "NO" => (JudgementType::Rejected, "No Output"),
            "OLE" => (JudgementType::Rejected, "Output Limit Exceeded"),
            "RTE" => (JudgementType::Rejected, "Run Time Error"),
            "TLE" => (JudgementType::Rejected, "Time Limit Exceeded"),
            "WA" => (JudgementType::Rejected, "Wrong Answer"),
            "JU" => return Ok(Status::Pending("judging".into())),
            "IE" | "JE" => (JudgementType::JudgeError, "Judge Error"),
            other => (JudgementType::Rejected, other),
        };
        Ok(Status::Judged(Judgement { kind, text: self.client.quote(words), feedback: None }))
    }
}

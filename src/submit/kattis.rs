//! Kattis, as its own command-line client speaks to it.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;

use super::body::{Body, without_markup};
use super::http::{Client, Endpoint};
use super::remote::{self, Judgement, Receipt, Remote, Ruling, Status};
use super::{Submission, credentials};
use crate::bundle::{host, web_address};
use crate::files;

/// The user's .kattisrc.
pub struct Account {
    user: String,
    /// `token` or `password`, and its value.
    secret: (&'static str, String),
    login: Endpoint,
    submit: Endpoint,
    submissions: Endpoint,
}

impl Account {
    pub fn read(submission: &Submission) -> Result<Self> {
        let path = credentials::in_home(".kattisrc")?;
        let site = submission.url.and_then(host).unwrap_or("open.kattis.com".into());
        let remedy = format!("save https://{site}/download/kattisrc as {}", path.display());
        ensure!(path.exists(), "Kattis needs your token: {remedy}");
        let values = credentials::ini(&files::read_text(&path)?);
        let lacks = |what: &str| format!("{} has no {what}; {remedy}", path.display());
        let secret = |kind: &'static str| Some((kind, values.get(&format!("user.{kind}"))?.clone()));
        let endpoint = |key: &str, page: &str| {
            let usual = || Some(format!("https://{}/{page}", values.get("kattis.hostname")?));
            let url = values
                .get(&format!("kattis.{key}"))
                .cloned()
                .or_else(usual)
                .with_context(|| lacks("hostname"))?;
            Endpoint::new(&url).with_context(|| format!("cannot use the {key} of {}", path.display()))
        };
        let account = Self {
            user: values.get("user.username").with_context(|| lacks("username"))?.clone(),
            secret: secret("token").or_else(|| secret("password")).with_context(|| lacks("token"))?,
            login: endpoint("loginurl", "login")?,
            submit: endpoint("submissionurl", "submit")?,
            submissions: endpoint("submissionsurl", "submissions")?,
        };
        ensure!(
            account.login.has_same_origin(&account.submit)
                && account.login.has_same_origin(&account.submissions),
            "the addresses in {} are on different hosts, and a login is for one host only; {remedy}",
            path.display()
        );
        Ok(account)
    }

    pub fn facts(&self, submission: &Submission) -> Result<Vec<(&'static str, String)>> {
        let elsewhere = submission.url.and_then(host).filter(|host| *host != self.submit.host());
        let caution =
            elsewhere.map(|host| format!(" (your .kattisrc is not for the problem's host, {host})"));
        Ok(vec![
            ("to", format!("{}{}", self.submit, caution.unwrap_or_default())),
            ("as", self.user.clone()),
            ("problem", problem(submission)),
            ("language", submission.language()?.to_owned()),
        ])
    }

    pub fn log_in<'a>(&'a self, submission: &'a Submission) -> Result<Session<'a>> {
        let mut client = Client::new(&self.login)?;
        let (kind, secret) = &self.secret;
        client.conceal(secret);
        let form = Body::form(&[("user", &self.user), (kind, secret), ("script", "true")]);
        let reply = client.post(&self.login.to_string(), form).map_err(|failure| failure.error)?;
        ensure!(
            !matches!(reply.status, 401 | 403),
            "Kattis does not accept the username and {kind} in your .kattisrc; download it again"
        );
        let reply = client.success(reply)?;
        let cookies = reply
            .headers
            .get_all("set-cookie")
            .into_iter()
            .filter_map(|cookie| cookie.to_str().ok()?.split(';').next());
        let cookies: Vec<&str> = cookies.collect();
        ensure!(!cookies.is_empty(), "Kattis opened no session, and says: {}", client.quote(&reply.body));
        let values = cookies.iter().filter_map(|cookie| Some(cookie.split_once('=')?.1));
        // A short cookie is a preference, and blanking its value would blank the digits of every message.
        values.filter(|value| value.len() >= 8).for_each(|value| client.conceal(value));
        client.authenticate("cookie", cookies.join("; "));
        Ok(Session { account: self, submission, client, facts: self.facts(submission)? })
    }
}

/// The problem's id: the one in its address, or else its name here.
fn problem(submission: &Submission) -> String {
    let in_address = submission.url.and_then(web_address).and_then(|address| {
        let mut parts =
            address.path().split('/').skip_while(|part| !matches!(*part, "problems" | "challenge"));
        parts.nth(1).filter(|id| !id.is_empty()).map(str::to_owned)
    });
    in_address.unwrap_or_else(|| submission.problem.to_lowercase())
}

pub struct Session<'a> {
    account: &'a Account,
    submission: &'a Submission<'a>,
    client: Client,
    facts: Vec<(&'static str, String)>,
}

#[derive(Deserialize)]
struct Progress {
    status_id: u32,
    testcase_index: Option<u32>,
    row_html: Option<String>,
    feedback_html: Option<String>,
}

impl Remote for Session<'_> {
    fn facts(&self) -> Vec<(&'static str, String)> {
        self.facts.clone()
    }

    fn history(&self) -> String {
        self.account.submissions.to_string()
    }

    fn send(&self) -> Result<Receipt> {
        let submission = self.submission;
        let fields = [
            ("submit", "true"),
            ("submit_ctr", "2"),
            ("language", submission.language()?),
            ("mainclass", submission.bundle.main_class.as_deref().unwrap_or_default()),
            ("problem", &problem(submission)),
            ("tag", ""),
            ("script", "true"),
        ];
        let body = Body::upload(&fields, "sub_file[]", submission.bundle);
        let reply = remote::post_once(&self.client, &self.account.submit.to_string(), body, &self.history())?;
        let after = reply.body.split_once("Submission ID: ").map_or("", |(_, after)| after);
        let id: String = after.chars().take_while(char::is_ascii_digit).collect();
        // Kattis refuses with status 200 too, so its words are all there is to go by.
        if id.is_empty() {
            let (words, history) = (self.client.quote(&reply.body), self.history());
            return Err(anyhow!(
                "Kattis did not take the submission, and says: `{words}`\nIf in doubt, look at {history}"
            ));
        }
        Ok(Receipt { page: self.account.submissions.below(&id), id })
    }

    fn status(&self, receipt: &Receipt, patience: Duration) -> Result<Status> {
        let reply = self.client.get(&format!("{}?json", receipt.page), Some(patience))?;
        let progress: Progress = self.client.json(reply)?;
        let case = progress.testcase_index.unwrap_or(0);
        let (ruling, name) = match progress.status_id {
            0..=2 | 4 => return Ok(Status::Pending("waiting".into())),
            3 => return Ok(Status::Pending("compiling".into())),
            5 => return Ok(Status::Pending(format!("running test case {}", case.max(1)))),
            6 => (Ruling::Failed, "Judge Error"),
            8 => (Ruling::Rejected, "Compile Error"),
            9 => (Ruling::Rejected, "Run Time Error"),
            10 => (Ruling::Rejected, "Memory Limit Exceeded"),
            11 => (Ruling::Rejected, "Output Limit Exceeded"),
            12 => (Ruling::Rejected, "Time Limit Exceeded"),
            13 => (Ruling::Rejected, "Illegal Function"),
            14 => (Ruling::Rejected, "Wrong Answer"),
            16 => (Ruling::Accepted, "Accepted"),
            unknown => return Err(anyhow!("Kattis reports the unknown status {unknown}")),
        };
        let mut words = name.to_owned();
        if ruling == Ruling::Rejected && case > 0 {
            words += &format!(" on test case {case}");
        }
        let time = element(progress.row_html.as_deref(), "data-type=\"cpu\"", "</td>")
            .map(|html| self.client.quote(html));
        words.extend(time.filter(|time| !time.is_empty()).map(|time| format!(" ({time})")));
        let feedback = element(progress.feedback_html.as_deref(), "<pre", "</pre>");
        let feedback = feedback.map(|html| self.client.censor(&without_markup(html, "")));
        Ok(Status::Judged(Judgement { ruling, words, feedback }))
    }
}

/// What stands between the opening tag that holds `mark` and `end`.
fn element<'a>(html: Option<&'a str>, mark: &str, end: &str) -> Option<&'a str> {
    let (_, inside) = html?.split_once(mark)?.1.split_once('>')?;
    Some(inside.split_once(end)?.0)
}

//! Fetches a problem's page: one request, under the judge's own name, with no credentials.

use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::http::{Client, Endpoint};

pub const COPY_THE_PAGE: &str = "copy the page in your browser, or save it, and give that to `judge import`";

const DEADLINE: Duration = Duration::from_secs(20);
/// The address of a login page has one of these. Codeforces calls its own `enter`.
const LOGIN_WORDS: [&str; 6] = ["login", "signin", "sign_in", "sign-in", "/enter", "/auth"];

pub fn fetch(url: &str) -> Result<String> {
    let endpoint = Endpoint::public(url)?;
    let host = endpoint.host();
    let client = Client::new(&endpoint)?;
    let reply = client.get(&endpoint.to_string(), Some(DEADLINE))?;
    let header =
        |name| reply.headers.get(name).map(|value| client.quote(&String::from_utf8_lossy(value.as_bytes())));
    match (reply.status, header("location")) {
        (300..=399, Some(target)) if LOGIN_WORDS.iter().any(|word| target.to_lowercase().contains(word)) => {
            bail!("{host} wants a login for this page\n{COPY_THE_PAGE}")
        }
        (300..=399, Some(target)) => {
            bail!("{host} redirects to {target}\nimport that address, or {COPY_THE_PAGE}")
        }
        (status @ (401 | 403 | 429 | 503), _) => {
            bail!("{host} refuses (status {status}), as a login or a bot check does\n{COPY_THE_PAGE}")
        }
        (200..=299, _) => {}
        (status, _) => {
            bail!("{host} gives no page there (status {status})\ncheck the address, or {COPY_THE_PAGE}")
        }
    }
    let kind = header("content-type").unwrap_or("text/".into()).to_lowercase();
    ensure!(
        kind.starts_with("text/") || kind.contains("html"),
        "{host} sends {kind}, which is no text; copy its text"
    );
    Ok(reply.body)
}

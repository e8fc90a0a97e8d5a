//! Speaks HTTP to the sites that have an interface for scripts. Nothing is retried and no redirect is followed, so a
//! submission goes out once, and credentials go only where they were addressed.

use std::io::ErrorKind;
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use judge_base::files::About;
use judge_base::limits::Size;
use judge_base::text;
use judge_toolchain::sites::Url;
use ureq::http::{HeaderMap, Request, request};
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};
use ureq::{Agent, Error, Timeout};

use super::body::{Body, encoded, without_markup};
use super::proxy;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const REPLY_TIMEOUT: Duration = Duration::from_secs(60);
const LARGEST_REPLY: u64 = 8 << 20;

/// An endpoint is an address that requests go to.
#[derive(Clone)]
pub struct Endpoint(Url);

impl Endpoint {
    /// Takes only an address that credentials may be sent to.
    pub fn new(url: &str) -> Result<Self> {
        let endpoint = Self::public(url)?;
        let is_private = endpoint.0.origin().starts_with("https:") || endpoint.is_on_this_machine();
        ensure!(is_private, "{endpoint} is not HTTPS, so it would send your credentials in the clear");
        Ok(endpoint)
    }

    /// Takes any web address, for requests that carry no credentials.
    pub fn public(url: &str) -> Result<Self> {
        // The address is left out of these two messages: it may hold a password.
        let parsed = Url::parse(url).context("it is no web address; write it like https://judge.example/")?;
        ensure!(!url.contains('@'), "a name or a password does not belong in the address");
        Ok(Self(parsed))
    }

    pub fn host(&self) -> String {
        self.0.host()
    }

    pub fn has_same_origin(&self, other: &Self) -> bool {
        self.0.origin().eq_ignore_ascii_case(&other.0.origin())
    }

    fn is_on_this_machine(&self) -> bool {
        let host = self.host();
        host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }

    /// Returns the address with `rest` after a slash.
    pub fn below(&self, rest: &str) -> String {
        format!("{}/{rest}", self.to_string().trim_end_matches('/'))
    }
}

impl std::fmt::Display for Endpoint {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.0.fmt(formatter)
    }
}

pub struct Client {
    agent: Agent,
    host: String,
    /// `proxy_variable` is the variable that names the proxy in use.
    proxy_variable: Option<&'static str>,
    /// The credential is sent with every request.
    credential: Option<(&'static str, String)>,
    secrets: Vec<String>,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

/// `NoReply` is a request that got no reply.
pub struct NoReply {
    pub error: anyhow::Error,
    pub may_have_arrived: bool,
}

impl Client {
    pub fn new(server: &Endpoint) -> Result<Self> {
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but it builds in a fraction of the time"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls =
            TlsConfig::builder().unversioned_rustls_crypto_provider(provider).root_certs(trusted_roots()?);
        let proxy = if server.is_on_this_machine() { None } else { proxy::from_environment(&server.0.0)? };
        let (proxy_variable, proxy) = proxy.unzip();
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(proxy)
            .http_status_as_error(false)
            .max_redirects(0)
            // A connection that went stale while the user was deciding would lose the submission.
            .max_idle_connections(0)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .user_agent(concat!("judge/", env!("CARGO_PKG_VERSION")));
        Ok(Self {
            agent: config.build().new_agent(),
            host: server.host(),
            proxy_variable,
            credential: None,
            secrets: Vec::new(),
        })
    }

    /// `secret` is blanked out of whatever the server says.
    pub fn add_secret(&mut self, secret: &str) {
        self.secrets
            .extend([secret.to_owned(), encoded(secret)].into_iter().filter(|secret| !secret.is_empty()));
        self.secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    }

    pub fn authenticate(&mut self, header: &'static str, value: String) {
        self.credential = Some((header, value));
    }

    pub fn get(&self, url: &str, timeout: Option<Duration>) -> Result<Reply> {
        let timeout = timeout.unwrap_or(REPLY_TIMEOUT).min(REPLY_TIMEOUT);
        self.exchange(Request::get(url), (), timeout).map_err(|failure| failure.error)
    }

    pub fn post(&self, url: &str, body: Body) -> Result<Reply, NoReply> {
        self.exchange(Request::post(url).header("content-type", body.content_type), body.bytes, REPLY_TIMEOUT)
    }

    fn exchange(
        &self,
        mut head: request::Builder,
        body: impl ureq::AsSendBody,
        timeout: Duration,
    ) -> Result<Reply, NoReply> {
        if let Some((name, value)) = &self.credential {
            head = head.header(*name, value);
        }
        let attempt = || {
            let request =
                self.agent.configure_request(head.body(body)?).timeout_global(Some(timeout)).build();
            let (head, body) = self.agent.run(request)?.into_parts();
            let body = body.into_with_config().limit(LARGEST_REPLY).read_to_vec()?;
            Ok(Reply {
                status: head.status.as_u16(),
                headers: head.headers,
                body: String::from_utf8_lossy(&body).into(),
            })
        };
        attempt().map_err(|error| self.failure(error))
    }

    fn failure(&self, error: Error) -> NoReply {
        let through = self.proxy_variable.map(|variable| format!(" (through the proxy in {variable})"));
        let host = format!("{}{}", self.host, through.unwrap_or_default());
        let tls = match &error {
            Error::Io(cause) => cause.get_ref().and_then(|cause| cause.downcast_ref()),
            Error::Rustls(cause) => Some(cause),
            _ => None,
        };
        let (may_have_arrived, reason) = match (&error, tls) {
            (_, Some(rustls::Error::InvalidCertificate(why))) => (
                false,
                format!(
                    "the certificate of {host} is not trusted ({why}); SSL_CERT_FILE can name its authority"
                ),
            ),
            (Error::Io(cause), _) if cause.kind() == ErrorKind::ConnectionRefused => {
                (false, format!("cannot connect to {host}"))
            }
            (
                Error::HostNotFound
                | Error::ConnectionFailed
                | Error::Timeout(Timeout::Resolve | Timeout::Connect),
                _,
            ) => (false, format!("cannot connect to {host}")),
            (Error::ConnectProxyFailed(why), _) => (false, format!("cannot connect to {host}: {why}")),
            (Error::Timeout(_), _) => (true, format!("{host} did not answer in time")),
            (Error::Io(cause), None) if is_dropped(cause.kind()) => {
                (true, format!("{host} dropped the connection"))
            }
            (Error::BodyExceedsLimit(_), _) => {
                (true, format!("{host} sent more than {}", Size(LARGEST_REPLY)))
            }
            (Error::Protocol(_) | Error::LargeResponseHeader(..), _) => {
                (true, format!("{host} sent a garbled reply"))
            }
            _ => (true, format!("cannot talk to {host}: {}", self.quote(&error.to_string()))),
        };
        NoReply { error: anyhow!(reason), may_have_arrived }
    }

    /// Returns the server's text with no secret in it.
    pub fn redact(&self, words: &str) -> String {
        self.secrets.iter().fold(words.to_owned(), |words, secret| words.replace(secret, "***"))
    }

    /// Returns the server's text as one short line, with no markup and no secret.
    pub fn quote(&self, words: &str) -> String {
        let plain = self.redact(&without_markup(&self.redact(words), " "));
        text::shortened(&plain.split_whitespace().collect::<Vec<_>>().join(" "), 200)
    }

    /// Passes a reply that says all went well, and explains any other.
    pub fn success(&self, reply: Reply) -> Result<Reply> {
        let host = &self.host;
        let status = reply.status;
        let header = |name| {
            reply.headers.get(name).map(|value| self.quote(&String::from_utf8_lossy(value.as_bytes())))
        };
        match status {
            200..300 => Ok(reply),
            300..400 => bail!(
                "{host} redirects to {} (status {status})",
                header("location").unwrap_or("nowhere".into())
            ),
            429 => {
                let seconds = header("retry-after").and_then(|wait| wait.parse::<u32>().ok());
                let wait = seconds.map_or("a while".to_owned(), |seconds| format!("{seconds} s"));
                bail!("{host} has had too many requests (status 429); wait {wait}")
            }
            500.. => bail!("{host} has a server error (status {status})"),
            _ => {
                let json: serde_json::Value = serde_json::from_str(&reply.body).unwrap_or_default();
                let words = self.quote(json["message"].as_str().unwrap_or(&reply.body));
                bail!("{host} refuses (status {status}){}{words}", if words.is_empty() { "" } else { ": " })
            }
        }
    }

    pub fn json<T: serde::de::DeserializeOwned>(&self, reply: Reply) -> Result<T> {
        let body = self.success(reply)?.body;
        serde_json::from_str(&body)
            .map_err(|_| anyhow!("{} sent a garbled reply: `{}`", self.host, self.quote(&body)))
    }
}

fn is_dropped(kind: ErrorKind) -> bool {
    use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    matches!(kind, BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof)
}

/// Returns Mozilla's authorities, unless `SSL_CERT_FILE` names others, as a contest's own server may need.
fn trusted_roots() -> Result<RootCerts> {
    let Some(path) = std::env::var_os("SSL_CERT_FILE").filter(|path| !path.is_empty()).map(PathBuf::from)
    else {
        return Ok(RootCerts::WebPki);
    };
    let pem = std::fs::read(&path).reading(&path).context("SSL_CERT_FILE is of no use")?;
    let certificates = parse_pem(&pem).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    Ok(RootCerts::new_with_certs(&certificates.collect::<Vec<_>>()))
}

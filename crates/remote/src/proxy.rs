//! Finds the proxy that the environment names. ureq's own choice puts `ALL_PROXY` first, and connects directly when it
//! cannot use a proxy.

use anyhow::{Context, Result};
use ureq::ProxyProtocol::{Http, Https};
use ureq::http::Uri;

/// The first of these variables that is set counts.
const VARIABLES: [&str; 6] =
    ["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY", "http_proxy", "HTTP_PROXY"];

/// Returns the proxy for `server`, with the variable that names it.
pub fn from_environment(server: &Uri) -> Result<Option<(&'static str, ureq::Proxy)>> {
    let Some((variable, address)) = first_set(&VARIABLES) else { return Ok(None) };
    if first_set(&["no_proxy", "NO_PROXY"]).is_some_and(|(_, hosts)| is_exempt(server, &hosts)) {
        return Ok(None);
    }
    let proxy = ureq::Proxy::new(&address).ok().filter(|proxy| matches!(proxy.protocol(), Http | Https));
    // The address is left out of the message: it may hold a password.
    let proxy = proxy.with_context(|| {
        format!(
            "{variable} names no HTTP proxy, and no other kind is supported; \
             set https_proxy like http://host:port, or list {} in no_proxy",
            server.host().unwrap_or_default()
        )
    })?;
    Ok(Some((variable, proxy)))
}

fn first_set(variables: &[&'static str]) -> Option<(&'static str, String)> {
    variables.iter().find_map(|&variable| {
        let value = std::env::var_os(variable)?.to_string_lossy().trim().to_owned();
        (!value.is_empty()).then_some((variable, value))
    })
}

/// As in curl, a name in the list stands for its subdomains too.
fn is_exempt(server: &Uri, hosts: &str) -> bool {
    let hosts =
        hosts.split([',', ' ']).map(|host| host.trim_start_matches('.')).filter(|host| !host.is_empty());
    hosts
        .fold(ureq::Proxy::builder(Http), |matcher, host| {
            matcher.no_proxy(host).no_proxy(&format!(".{host}"))
        })
        .build()
        .is_ok_and(|matcher| matcher.is_no_proxy(server))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listed_name_covers_itself_and_its_subdomains() {
        let server = Uri::from_static("https://Open.judge.invalid/login");
        for hosts in ["*", "open.judge.invalid", ".open.judge.invalid", "a, JUDGE.invalid", "*.judge.invalid"]
        {
            assert!(is_exempt(&server, hosts), "{hosts}");
        }
        for hosts in [",", ".", "udge.invalid", "open", "x.open.judge.invalid"] {
            assert!(!is_exempt(&server, hosts), "{hosts}");
        }
    }
}

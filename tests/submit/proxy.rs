use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::lab_for;
use crate::server::{Server, reply};
use crate::support::{Run, eventually};

/// Submits to a stand-in for the site at `host`. Also returns how often that was connected to.
fn submit(host: &str, variables: &[(&str, &str)]) -> (Run, Arc<AtomicUsize>) {
    let site = TcpListener::bind("127.0.0.1:0").unwrap();
    let hostname = format!("{host}:{}", site.local_addr().unwrap().port());
    let connections = Arc::new(AtomicUsize::new(0));
    let counter = connections.clone();
    std::thread::spawn(move || {
        for _stream in site.incoming() {
            counter.fetch_add(1, Ordering::SeqCst);
        }
    });
    let lab = lab_for("", "[sites.kattis]\nlanguages.shell = 'Bash'");
    lab.write(
        "home/.kattisrc",
        format!("[user]\nusername: ann\ntoken: t0ken\n[kattis]\nhostname: {hostname}\n"),
    );
    let run = Run::of(lab.submission("--yes --site kattis").envs(variables.iter().copied()));
    run.exits(2).says("nothing was submitted").never_says("s3cret");
    (run, connections)
}

/// 127.0.0.1 in a spelling that the judge takes for another machine's name.
const REMOTE: &str = "127.1";

fn refusing_proxy() -> Server {
    Server::new(|_| reply("407 Proxy Authentication Required", ""))
}

#[test]
fn the_most_specific_variable_names_the_proxy() {
    let other = refusing_proxy();
    let socks = other.url.replace("http", "socks5");
    for (variable, rival) in [
        ("HTTPS_PROXY", ("ALL_PROXY", socks.as_str())),
        ("https_proxy", ("all_proxy", &socks)),
        ("https_proxy", ("HTTPS_PROXY", &other.url)),
        ("HTTPS_PROXY", ("https_proxy", "")),
        ("HTTPS_PROXY", ("NO_PROXY", "localhost,27.1")),
        ("ALL_PROXY", ("http_proxy", &other.url)),
        ("HTTP_PROXY", ("ALL_PROXY", "")),
    ] {
        let proxy = refusing_proxy();
        let (run, direct) = submit(REMOTE, &[(variable, &proxy.url.replace("//", "//ann:s3cret@")), rival]);
        run.says(&format!("through the proxy in {variable}")).says("407");
        let [tunnel] = &proxy.requests("CONNECT 127.1:")[..] else { panic!("{variable} was not used") };
        assert_eq!(tunnel.header("proxy-authorization"), "Basic YW5uOnMzY3JldA==");
        assert_eq!(direct.load(Ordering::SeqCst), 0);
    }
    assert!(other.requests("").is_empty());
}

#[test]
fn a_proxy_that_cannot_be_used_is_never_passed_over() {
    let proxy = refusing_proxy();
    let silent = Server::new(|_| String::new());
    let with_scheme = |scheme: &str| proxy.url.replace("http://", &format!("{scheme}://ann:s3cret@"));
    for (variable, address, words) in [
        ("ALL_PROXY", with_scheme("socks5"), "ALL_PROXY names no HTTP proxy"),
        ("https_proxy", with_scheme("socks5h"), "https_proxy names no HTTP proxy"),
        ("HTTPS_PROXY", with_scheme("htp"), "HTTPS_PROXY names no HTTP proxy"),
        ("HTTPS_PROXY", with_scheme("http "), "HTTPS_PROXY names no HTTP proxy"),
        ("HTTPS_PROXY", silent.url.clone(), "through the proxy in HTTPS_PROXY"),
    ] {
        let (run, direct) = submit(REMOTE, &[(variable, &address), ("HTTP_PROXY", &proxy.url)]);
        run.says(words);
        assert_eq!(direct.load(Ordering::SeqCst), 0);
    }
    assert!(proxy.requests("").is_empty());
}

#[test]
fn no_proxy_and_this_machine_are_reached_directly() {
    let proxy = refusing_proxy();
    let socks = proxy.url.replace("http", "socks5");
    for (host, variables) in [
        (REMOTE, [("HTTPS_PROXY", proxy.url.as_str()), ("NO_PROXY", "localhost, 127.1")]),
        (REMOTE, [("ALL_PROXY", &socks), ("no_proxy", "*")]),
        ("127.0.0.1", [("HTTPS_PROXY", &proxy.url), ("ALL_PROXY", &socks)]),
    ] {
        let (run, direct) = submit(host, &variables);
        run.never_says("proxy");
        assert!(eventually(|| direct.load(Ordering::SeqCst) == 1), "{variables:?}");
    }
    assert!(proxy.requests("").is_empty());
}

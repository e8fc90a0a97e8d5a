//! Serves the little HTTP that browser extensions and the judge's own page speak to this machine.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use judge_base::cancel::Cancel;

const LARGEST_HEAD: usize = 16 << 10;
const LARGEST_BODY: usize = 32 << 20;
/// This many connections are served at once. Further connections wait in the kernel's queue, which is `BACKLOG` long.
const THREADS: usize = 128;
const BACKLOG: i32 = 4096;
const TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Debug)]
pub struct Incoming {
    pub method: String,
    pub path: String,
    headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Incoming {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Tells whether an extension or a program sent this. Any page can post here, and must not be served.
    pub fn is_from_extension(&self) -> bool {
        let foreign_origin = self.header("origin").is_some_and(|origin| match origin.split_once("://") {
            Some((scheme, _)) => !scheme.ends_with("-extension"),
            // Firefox hides an extension's origin at times, and every browser a sandboxed page's.
            None => origin != "null" || !self.needs_preflight(),
        });
        !foreign_origin
    }

    /// Tells whether a program, or a page that this very server has served, sent this.
    pub fn is_from_own_page(&self) -> bool {
        self.header("origin").is_none_or(|origin| origin.strip_prefix("http://") == self.header("host"))
            && self.header("host").is_some()
    }

    /// A page that rebinds its own host name to this machine could read the replies.
    fn has_foreign_host(&self) -> bool {
        self.header("host").is_some_and(|host| {
            let name = host.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(':').unwrap_or(host);
            !["localhost", "127.0.0.1", "[::1]"].iter().any(|own| own.eq_ignore_ascii_case(name))
        })
    }

    /// Tells whether a page could send this only with the server's permission (CORS), which is never given here.
    fn needs_preflight(&self) -> bool {
        let media_type = self.header("content-type").and_then(|value| value.split(';').next());
        media_type.is_some_and(|media_type| media_type.trim().eq_ignore_ascii_case("application/json"))
            || self.header("cph-submit").is_some()
    }
}

/// `Reply` is where the answer to one request goes.
pub struct Reply<'a>(&'a TcpStream);

impl Reply<'_> {
    pub fn send(self, status: u16, body: &str) -> io::Result<()> {
        let kind = if body.starts_with('{') { "application/json" } else { "text/plain; charset=utf-8" };
        self.send_with(status, &[("Content-Type", kind)], body)
    }

    pub fn send_with(mut self, status: u16, headers: &[(&str, &str)], body: &str) -> io::Result<()> {
        let reason = if status < 400 { "OK" } else { "Refused" };
        let own: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head = format!("{own}Content-Length: {}\r\nConnection: close", body.len());
        self.0.write_all(format!("HTTP/1.1 {status} {reason}\r\n{head}\r\n\r\n{body}").as_bytes())
    }
}

/// `Server` holds a port of the loopback addresses until it is dropped.
pub struct Server {
    pub port: u16,
    stop: Cancel,
    /// `acceptors` holds the thread that accepts connections, for each address.
    acceptors: Vec<(SocketAddr, JoinHandle<()>)>,
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop.set();
        for (address, acceptor) in self.acceptors.drain(..) {
            // Only a connection wakes an acceptor on every system.
            if TcpStream::connect_timeout(&address, TIMEOUT).is_ok() {
                let _ = acceptor.join();
            }
        }
    }
}

/// Serves `port`, or a free one for 0. `admits` is asked before a body is read, and `handle` sees only the whole
/// requests that it has let in.
pub fn serve(
    port: u16,
    admits: impl Fn(&Incoming) -> bool + Send + Sync + 'static,
    handle: impl Fn(Incoming, Reply) + Send + Sync + 'static,
) -> io::Result<Server> {
    let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    let port = first.local_addr()?.port();
    let second = match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
        // `localhost` would reach whoever holds it.
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => return Err(error),
        bound => bound.ok(),
    };
    let (sender, connections) = mpsc::sync_channel(0);
    let shared = Arc::new((Mutex::new(connections), admits, handle));
    for _ in 0..THREADS {
        let shared = shared.clone();
        thread::Builder::new().spawn(move || {
            let (connections, admits, handle) = &*shared;
            for stream in std::iter::from_fn(|| connections.lock().ok()?.recv().ok()) {
                let _ = handle_connection(&stream, admits, handle);
            }
        })?;
    }
    let mut server = Server { port, stop: Cancel::default(), acceptors: Vec::new() };
    for listener in std::iter::once(first).chain(second) {
        // Past std's queue of 128 the kernel drops a connection, and its client tries again only after a second.
        rustix::net::listen(&listener, BACKLOG)?;
        let address = listener.local_addr()?;
        let stop = server.stop.clone();
        let sender = sender.clone();
        let acceptor = thread::Builder::new().spawn(move || {
            for stream in listener.incoming().take_while(|_| !stop.is_set()).flatten() {
                let _ = sender.send(stream);
            }
        })?;
        server.acceptors.push((address, acceptor));
    }
    Ok(server)
}

fn handle_connection(
    stream: &TcpStream,
    admits: &impl Fn(&Incoming) -> bool,
    handle: &impl Fn(Incoming, Reply),
) -> io::Result<()> {
    stream.set_read_timeout(Some(TIMEOUT))?;
    stream.set_write_timeout(Some(TIMEOUT))?;
    match read_request(stream, admits) {
        Ok(request) => handle(request, Reply(stream)),
        Err((status, reason)) => {
            Reply(stream).send(status, reason)?;
            // Closing on unread bytes would reset the connection before the refusal is read.
            stream.shutdown(std::net::Shutdown::Write)?;
            io::copy(&mut stream.take(2 * LARGEST_BODY as u64), &mut io::sink())?;
        }
    }
    Ok(())
}

type Refusal = (u16, &'static str);

fn read_request(mut stream: impl Read, admits: impl Fn(&Incoming) -> bool) -> Result<Incoming, Refusal> {
    const CUT_SHORT: Refusal = (400, "the request is cut short");
    let mut head = vec![0; LARGEST_HEAD];
    let mut filled = 0;
    let mut request = loop {
        if filled == head.len() {
            return Err((431, "the headers are too large"));
        }
        filled += stream.read(&mut head[filled..]).ok().filter(|&count| count > 0).ok_or(CUT_SHORT)?;
        if let Some(request) = parse_head(&head[..filled])? {
            break request;
        }
    };
    if request.has_foreign_host() || !admits(&request) {
        return Err((403, "this address or sender is refused"));
    }
    if request.header("transfer-encoding").is_some() {
        return Err((411, "Content-Length is needed"));
    }
    let length = request.header("content-length").unwrap_or("0");
    let length: usize = length.parse().map_err(|_| (400, "Content-Length is no number"))?;
    if length > LARGEST_BODY {
        return Err((413, "the body is over 32 MiB"));
    }
    request.body.truncate(length);
    let missing = (length - request.body.len()) as u64;
    stream.take(missing).read_to_end(&mut request.body).map_err(|_| CUT_SHORT)?;
    if request.body.len() == length { Ok(request) } else { Err(CUT_SHORT) }
}

/// Returns the request with as much of its body as came along, or `None` while the head is incomplete.
fn parse_head(bytes: &[u8]) -> Result<Option<Incoming>, Refusal> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut head = httparse::Request::new(&mut headers);
    let httparse::Status::Complete(end) = head.parse(bytes).map_err(|_| (400, "this is not HTTP"))? else {
        return Ok(None);
    };
    let owned =
        |header: &httparse::Header| (header.name.into(), String::from_utf8_lossy(header.value).into());
    Ok(Some(Incoming {
        method: head.method.unwrap_or_default().to_owned(),
        path: head.path.unwrap_or_default().to_owned(),
        headers: head.headers.iter().map(owned).collect(),
        body: bytes[end..].to_vec(),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mangled_request_is_refused_or_whole() {
        let samples = [
            "POST / HTTP/1.1\r\nHost: localhost:1\r\nOrigin: moz-extension://a\r\nContent-Length: 7\r\n\r\n{\"a\":1}",
            "GET /getSubmit HTTP/1.1\r\nHost: [::1]:2\r\nOrigin: https://a.b\r\nTransfer-Encoding: chunked\r\n\r\n",
        ];
        let mut served = 0;
        for request in judge_base::fuzz::mutants(&samples, 20_000)
            .filter_map(|bytes| read_request(&bytes[..], Incoming::is_from_extension).ok())
        {
            assert_eq!(
                request.body.len(),
                request.header("content-length").map_or(0, |text| text.parse().unwrap())
            );
            assert!(!request.header("origin").is_some_and(|origin| origin.starts_with("https://")));
            served += 1;
        }
        assert!(served > 100, "{served}");
    }
}

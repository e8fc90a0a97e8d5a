//! An HTTP server that records what it is asked.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

#[derive(Clone, Debug)]
pub struct Request {
    /// `GET /path`.
    pub line: String,
    headers: HashMap<String, String>,
    pub body: String,
}

impl Request {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }

    /// The parts of a multipart body, by what follows `name=`.
    pub fn parts(&self) -> Vec<(&str, &str)> {
        let boundary = self.header("content-type").strip_prefix("multipart/form-data; boundary=").unwrap();
        let inside = self.body.strip_suffix(&format!("--{boundary}--\r\n")).unwrap();
        let parts = inside.split(&format!("--{boundary}\r\n")).skip(1).collect::<Vec<_>>();
        let parts = parts.into_iter().map(|part| part.split_once("\r\n\r\n").unwrap());
        let name = |head| str::lines(head).next()?.strip_prefix("Content-Disposition: form-data; name=");
        parts.map(|(head, value)| (name(head).unwrap(), value.strip_suffix("\r\n").unwrap())).collect()
    }
}

/// A whole reply. `status` may be followed by header lines.
pub fn reply(status: &str, body: &str) -> String {
    format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}", body.len())
}

pub fn ok(body: &str) -> String {
    reply("200 OK", body)
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub fn new(answer: impl FnMut(&Request) -> String + Send + 'static) -> Self {
        Self::start(None, answer)
    }

    pub fn start(
        tls: Option<Arc<rustls::ServerConfig>>,
        mut answer: impl FnMut(&Request) -> String + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url =
            format!("http{}://{}", if tls.is_some() { "s" } else { "" }, listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = requests.clone();
        std::thread::spawn(move || {
            let mut record = |request: Request| {
                log.lock().unwrap().push(request.clone());
                answer(&request)
            };
            for stream in listener.incoming().flatten() {
                match &tls {
                    None => attend(stream, &mut record),
                    Some(tls) => attend(
                        rustls::StreamOwned::new(rustls::ServerConnection::new(tls.clone()).unwrap(), stream),
                        &mut record,
                    ),
                };
            }
        });
        Self { url, requests }
    }

    /// Those whose first line starts with `start`.
    pub fn requests(&self, start: &str) -> Vec<Request> {
        self.requests
            .lock()
            .unwrap()
            .iter()
            .filter(|request| request.line.starts_with(start))
            .cloned()
            .collect()
    }
}

fn attend(stream: impl Read + Write, answer: &mut dyn FnMut(Request) -> String) -> Option<()> {
    let mut stream = BufReader::new(stream);
    let mut lines = stream.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let line = lines.next()?.strip_suffix(" HTTP/1.1")?.to_owned();
    let header =
        |line: String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()));
    let headers: HashMap<_, _> = lines.filter_map(header).collect();
    let length = headers.get("content-length").map_or(0, |length| length.parse().unwrap());
    let body = std::io::read_to_string(stream.by_ref().take(length)).ok()?;
    stream.get_mut().write_all(answer(Request { line, headers, body }).as_bytes()).ok()?;
    stream.get_mut().flush().ok()
}

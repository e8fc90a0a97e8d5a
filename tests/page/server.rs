use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::serve;
use crate::support::{Lab, eventually};

/// Returns the status and the whole reply.
fn request(address: &str, method: &str, headers: &str, body: &str) -> (u16, String) {
    let (host, path) = address.strip_prefix("http://").unwrap().split_once('/').unwrap();
    let own = [("Host", host.to_owned()), ("Content-Length", body.len().to_string())];
    let own = own
        .iter()
        .filter(|(name, _)| !headers.contains(name))
        .map(|(name, value)| format!("{name}: {value}\r\n"));
    let mut stream = TcpStream::connect(host).unwrap();
    write!(stream, "{method} /{path} HTTP/1.1\r\n{}{headers}\r\n{body}", own.collect::<String>()).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    (reply[9..12].parse().unwrap(), reply)
}

fn post(address: &str, route: &str, body: Value) -> (u16, Value) {
    let (status, reply) = request(&format!("{address}{route}"), "POST", "", &body.to_string());
    (status, serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap())
}

fn state(address: &str) -> Value {
    post(address, "ask", json!({ "ask": "state", "seen": 0, "rows": 100 })).1
}

fn lab() -> Lab {
    let lab = Lab::workspace();
    lab.write("problems/private/main.sh", "cat").case("cases/private/1", "1\n", "1\n");
    lab
}

#[test]
fn only_its_own_page_with_the_secret_is_served() {
    let lab = lab();
    let (_judge, address) = serve(&lab);
    let (origin, secret) = address.trim_end_matches('/').rsplit_once('/').unwrap();
    let (status, page) = request(&address, "GET", "", "");
    assert!(status == 200 && page.contains("Content-Security-Policy: default-src 'none'"), "{page}");
    let question = r#"{"ask":"state","seen":0,"rows":1}"#;
    let ask = format!("{address}ask");
    assert!(request(&ask, "POST", &format!("Origin: {origin}\r\n"), question).1.contains("private"));
    for (target, headers, wanted) in [
        (format!("{origin}/ask"), "", 403),
        (format!("{origin}/{}/ask", &secret[1..]), "", 403),
        (format!("{origin}/{}/ask", "0".repeat(secret.len())), "", 403),
        (ask.clone(), "Host: elsewhere.example\r\n", 403),
        (ask.clone(), "Origin: https://elsewhere.example\r\n", 403),
        (ask.clone(), "Origin: http://127.0.0.1:1\r\n", 403),
        (ask.clone(), "Origin: null\r\n", 403),
        (ask.clone(), "Content-Length: 99999999\r\n", 413),
    ] {
        let (status, reply) = request(&target, "POST", headers, question);
        assert!(status == wanted && !reply.contains("private"), "{target} {headers}: {reply}");
    }
    assert_eq!(request(&format!("{address}../../judge.toml"), "GET", "", "").0, 404);
    assert_eq!(lab.path(".judge/address").metadata().unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn the_browser_gets_an_address_that_works_once() {
    let lab = lab();
    let _judge =
        lab.start_command(lab.command("ui").env("BROWSER", "sh -c 'echo $0 > draft; mv draft opened'"));
    assert!(eventually(|| lab.path("opened").exists()));
    let [first, second] = [(); 2].map(|()| request(lab.read("opened").trim(), "GET", "", ""));
    let stored = lab.read(".judge/address");
    let secret = stored.split_whitespace().last().unwrap();
    assert!(!lab.read("opened").contains(secret) && first.1.contains(&format!("Location: /{secret}/")));
    assert_eq!([first.0, second.0], [303, 403]);
}

#[test]
fn no_request_reaches_outside_the_workspace_or_over_a_newer_file() {
    let lab = lab();
    lab.write("outside/main.sh", "cat")
        .write("outside/1.in", "kept")
        .write("problems/private/input.spec", "n");
    let (_judge, address) = serve(&lab);
    let before = [lab.files("cases"), lab.files("outside")];
    let texts = json!({ "input": "new", "answer": null });
    let outside = lab.path("outside/1.in");
    for edit in [
        json!({ "edit": "add-case", "problem": "../outside", "name": "", "texts": texts, "validates": false }),
        json!({ "edit": "add-case", "problem": "private", "name": "../../outside/2", "texts": texts, "validates": false }),
        json!({ "edit": "save-case", "problem": "private", "name": "1", "texts": texts, "base": texts, "validates": false }),
        json!({ "edit": "save-case", "problem": "private", "name": "1", "texts": texts, "base": null, "validates": false }),
        json!({ "edit": "save-spec", "problem": "private", "text": "m", "base": "" }),
        json!({ "edit": "remove", "problem": "private", "case": "*" }),
        json!({ "edit": "remove", "problem": "private", "case": outside }),
        json!({ "edit": "rename", "problem": "private", "case": "1", "name": "../../outside/3" }),
        json!({ "edit": "new-problem", "name": "../outside/new" }),
    ] {
        assert_eq!(post(&address, "edit", edit.clone()).0, 422, "{edit}");
    }
    let upload = "{\"problem\":\"private\",\"files\":[[\"../../work/outside/4.in\",1]]}\nx";
    assert_eq!(request(&format!("{address}upload"), "POST", "", upload).0, 422);
    assert_eq!([lab.files("cases"), lab.files("outside")], before);
    assert_eq!(lab.read("cases/private/1.in") + &lab.read("problems/private/input.spec"), "1\nn");
}

#[test]
fn a_contest_that_two_judges_receive_is_made_once_and_opens_at_its_start() {
    let lab = Lab::workspace();
    let (_judge, address) = serve(&lab);
    let port = state(&address)["companionPort"].clone();
    let listener = lab.start("listen --port 0");
    listener.wait_for("click", 1);
    let other = listener.log().split_once("port ").unwrap().1.split(';').next().unwrap().to_owned();
    for letter in ["A", "B", "C"] {
        let url = format!("https://codeforces.com/contest/9/problem/{letter}");
        let tests = [json!({ "input": letter, "output": "1" })];
        let task = json!({ "name": letter, "url": url, "tests": tests, "batch": { "id": "x", "size": 3 } });
        for port in [&other, &port.to_string()] {
            assert_eq!(request(&format!("http://127.0.0.1:{port}/"), "POST", "", &task.to_string()).0, 200);
        }
    }
    listener.wait_for("cf-9-c", 1);
    assert!(eventually(|| state(&address)["messages"].as_array().unwrap().len() == 3));
    let state = state(&address);
    assert_eq!(
        (state["problems"].as_array().unwrap().len(), &state["problem"]["name"]),
        (3, &json!("cf-9-a"))
    );
    assert!(!listener.log().contains("error") && !state.to_string().contains("\"error\""), "{state}");
}

#[test]
fn many_cases_and_a_large_one_come_as_excerpts() {
    let lab = lab();
    (2..=150).for_each(|number| _ = lab.case(&format!("cases/private/{number}"), "1\n", "1\n"));
    lab.case("cases/private/large", "7\n".repeat(500_000), "7\n".repeat(400_000) + "8\n");
    let (_judge, address) = serve(&lab);
    assert!(eventually(|| !state(&address)["problem"]["headline"].is_null()));
    let problem = state(&address)["problem"].take();
    assert_eq!((problem["rows"].as_array().unwrap().len(), &problem["firstFailure"]), (101, &json!("large")));
    let card = post(&address, "ask", json!({ "ask": "card", "problem": "private", "case": "large" })).1;
    assert!(card.to_string().len() < 50_000 && card["texts"].is_null());
    assert_eq!(
        card["answer"]["lines"][24],
        json!({ "number": 400_001, "isChanged": true, "parts": ["", "8", ""] })
    );
}

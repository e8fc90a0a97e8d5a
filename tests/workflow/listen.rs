use std::io::{Read, Write};
use std::net::TcpStream;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{Background, Lab};

fn listen(lab: &Lab, flags: &str) -> (Background, u16) {
    let judge = lab.start(&format!("listen --port 0 --lang shell {flags}"));
    judge.wait_for("or a contest", 1);
    let port = judge.log().split("port ").nth(1).unwrap().split(';').next().unwrap().parse().unwrap();
    (judge, port)
}

fn send(port: u16, request: &str) -> u16 {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    let mut reply = String::new();
    stream.write_all(request.as_bytes()).and_then(|()| stream.read_to_string(&mut reply)).unwrap();
    assert!(!reply.to_lowercase().contains("access-control-"), "it lets web pages in: {reply}");
    reply[9..12].parse().unwrap()
}

fn post(port: u16, headers: &str, body: &Value) -> u16 {
    let body = body.to_string();
    send(port, &format!("POST / HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len()))
}

fn task(url: &str, batch_size: usize) -> Value {
    json!({"name": "迷宫\"\n[x]\u{1b}[2J", "group": "", "url": url, "memoryLimit": 64, "timeLimit": 1500,
           "tests": [{"input": "1\n", "output": "1\n"}, {"input": "2\n", "output": "2\n"}],
           "input": {"type": "stdin"}, "output": {"type": "stdout"}, "batch": {"id": "b", "size": batch_size}})
}

#[test]
fn a_contest_arrives_whole_past_a_stalled_connection() {
    let lab = Lab::workspace();
    let (mut judge, port) = listen(&lab, "--once");
    let _stalled = TcpStream::connect(("127.0.0.1", port)).unwrap();
    for index in ["A", "B"] {
        let problem = task(&format!("https://codeforces.com/contest/7/problem/{index}"), 2);
        assert_eq!(post(port, "Host: localhost:1\r\nOrigin: moz-extension://x\r\n", &problem), 200);
    }
    assert!(judge.child.wait().unwrap().success());
    assert!(!judge.log().contains('\x1b'));
    let listed = lab.judge("list");
    listed.exits(0).says("cf-7-a").says("cf-7-b").says("1.5 s, 64 MiB").says(r#"迷宫"\n[x]\u{1b}[2J"#);
    lab.write("problems/cf-7-a/main.sh", "printf '  '; cat").test("cf-7-a").gives("AC AC");
}

#[test]
fn an_extension_whose_origin_is_hidden_is_heard() {
    let lab = Lab::workspace();
    let (judge, port) = listen(&lab, "--once");
    let headers = "Host: localhost:1\r\nOrigin: null\r\nContent-Type: application/json\r\n";
    assert_eq!(post(port, headers, &task("https://codeforces.com/contest/7/problem/A", 1)), 200);
    judge.wait_for("2 cases added", 1);
}

#[test]
fn receiving_again_changes_nothing_even_after_a_rename() {
    let lab = Lab::workspace();
    let (mut judge, port) = listen(&lab, "");
    post(port, "", &task("https://codeforces.com/contest/7/problem/A", 1));
    judge.wait_for("2 cases added", 1);
    for folder in ["problems", "cases"] {
        std::fs::rename(lab.path(&format!("{folder}/cf-7-a")), lab.path(&format!("{folder}/mine"))).unwrap();
    }
    let before = lab.write("problems/mine/main.sh", "my work").files("");
    post(port, "", &task("https://codeforces.com/problemset/problem/7/A", 1));
    judge.wait_for("2 cases already there", 1);
    assert_eq!((lab.files(""), lab.read("problems/mine/main.sh")), (before, "my work".into()));
    assert_eq!(judge.end_with(Signal::INT), Some(130));
}

#[test]
fn web_pages_and_nonsense_are_refused() {
    let lab = Lab::workspace();
    let (judge, port) = listen(&lab, "");
    let mut problem = task("https://example.org/1", 1);
    for header in [
        "Origin: https://example.org",
        "origin: http://localhost",
        "Origin: https://example.org\r\nContent-Type: application/json",
        "Origin: null",
        "Origin: null\r\nContent-Type: text/plain",
        "Origin: null\r\nContent-Type: text/plain; application/json",
        "Origin: null\r\nContent-Type: application/json\r\nHost: example.org",
        "Host: example.org",
    ] {
        assert_eq!(post(port, &format!("{header}\r\n"), &problem), 403, "{header}");
    }
    let preflight = "Origin: null\r\nAccess-Control-Request-Headers: content-type,cph-submit";
    assert_eq!(send(port, &format!("OPTIONS / HTTP/1.1\r\n{preflight}\r\n\r\n")), 403);
    assert_eq!(post(port, "", &json!({"name": 5})), 400);
    assert_eq!(send(port, "POST / HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n"), 413);
    assert_eq!(send(port, "GET / HTTP/1.1\r\n\r\n"), 405);
    problem["input"] = json!({"type": "regex", "pattern": ".*[.]in"});
    post(port, "", &problem);
    judge.wait_for("unsupported", 1);
    assert_eq!(lab.files(""), ["judge.toml"]);
    lab.judge(&format!("listen --port {port}")).exits(2).says("cannot listen on port");
}

/// Sends `tasks` as one contest, and returns what the judge printed.
fn receive(lab: &Lab, tasks: impl IntoIterator<Item = Value>) -> String {
    let (mut judge, port) = listen(lab, "--once");
    let tasks: Vec<Value> = tasks.into_iter().collect();
    for mut task in tasks.clone() {
        task["batch"]["size"] = tasks.len().into();
        assert_eq!(post(port, "", &task), 200);
    }
    assert!(judge.child.wait().unwrap().success(), "{}", judge.log());
    judge.log()
}

fn problems(lab: &Lab) -> Vec<String> {
    lab.files("problems")
        .iter()
        .filter_map(|file| file.strip_suffix("/problem.toml"))
        .map(String::from)
        .collect()
}

#[test]
fn a_problem_is_known_by_its_site_contest_and_index() {
    let lab = Lab::workspace();
    let own = "[sites.own]\nlike = 'codeforces'\nhosts = ['own.invalid']\n";
    lab.write("judge.toml", lab.read("judge.toml") + own);
    lab.write("problems/cf-d10/problem.toml", "url = 'https://codeforces.com/contest/207/problem/D10'");
    lab.write("problems/cf-d10/main.sh", "");
    let urls = [
        "http://codeforc.es/problemset/problem/207/d10?locale=ru",
        "https://codeforces.com/gym/100001/problem/D10",
        "https://codeforces.net/problemset/gymProblem/100001/D10",
        "https://own.invalid/contest/207/problem/D10",
        "https://open.kattis.com/contests/old/problems/hello",
        "https://open.kattis.com/problems/hello",
    ];
    receive(&lab, urls.map(|url| task(url, 1)));
    assert_eq!(problems(&lab), ["cf-100001-d10", "cf-d10", "hello", "own-207-d10"]);
    assert!(lab.read("problems/own-207-d10/problem.toml").contains("compare = \"tokens\""));
    lab.write("problems/hello/problem.toml", format!("url = '{}'", urls[4]));
    let log = receive(&lab, [task("https://open.kattis.com/contests/new/problems/hello", 1)]);
    assert!(log.contains("is of another contest"), "{log}");
}

fn titled(title: &str, url: &str, input: &str) -> Value {
    json!({"name": title, "url": url, "tests": [{"input": input, "output": "0\n"}], "batch": {"id": "b"}})
}

#[test]
fn a_task_of_the_complete_problemset_gets_its_own_address() {
    let lab = Lab::workspace();
    let page = "https://codeforces.com/gym/1001/problems?locale=en";
    receive(&lab, [titled("A. Mr. X", page, "1\n"), titled("B2. Hard", page, "2\n")]);
    receive(&lab, [titled("B2. Трудная", "https://codeforces.com/gym/1001/problem/B2", "2\n")]);
    assert_eq!(lab.files("cases").len(), 4);
    assert_eq!(problems(&lab), ["cf-1001-a", "cf-1001-b2"]);
    assert!(
        lab.read("problems/cf-1001-a/problem.toml").contains("https://codeforces.com/gym/1001/problem/A\"")
    );
}

#[test]
fn two_tasks_of_a_batch_are_never_one_problem() {
    for url in ["https://example.org/round", "https://cses.fi/problemset/task/1", ""] {
        let lab = Lab::workspace();
        let tasks =
            [("One", "1\n"), ("Two", "1\n"), ("Two", "3\n")].map(|(title, input)| titled(title, url, input));
        for _ in 0..2 {
            receive(&lab, tasks.clone());
            let inputs =
                problems(&lab).into_iter().map(|name| lab.read(&format!("cases/{name}/sample/1.in")));
            assert_eq!(inputs.collect::<String>(), "1\n1\n3\n", "{url}");
            assert_eq!(lab.files("cases").len(), 6, "{url}");
        }
    }
}

#[test]
fn tasks_that_come_singly_from_one_unknown_page_stay_apart() {
    let lab = Lab::workspace();
    for title in ["One", "Two", "One"] {
        receive(&lab, [titled(title, "https://example.org/round", "1\n")]);
    }
    assert_eq!(problems(&lab), ["example-round", "example-round-2"]);
}

#[test]
fn domjudge_problems_are_known_by_their_titles() {
    let lab = Lab::workspace();
    lab.write("judge.toml", lab.read("judge.toml") + "[sites.regional]\nlike = 'domjudge'\n");
    lab.write("problems/problem/problem.toml", "title = 'C: Old'\nurl = ''")
        .write("problems/problem/main.sh", "");
    let tasks = ["A: Hello World", "A: Warm-up", "B: 迷宫", "C: Old", "A: Hello World"]
        .map(|name| json!({"name": name, "group": "DOMjudge", "url": "", "tests": [], "batch": {"id": "b"}}));
    receive(&lab, tasks);
    assert_eq!(problems(&lab), ["dj-b", "dj-hello-world-a", "dj-warm-up-a", "problem"]);
    assert!(lab.read("problems/dj-b/problem.toml").contains("site = \"regional\""));
}

#[test]
fn an_interactive_sample_is_kept_and_is_no_case() {
    let lab = Lab::workspace();
    let mut problem = task("https://codeforces.com/contest/7/problem/A", 1);
    problem["interactive"] = true.into();
    problem["tests"] = json!([{"input": "<\n", "output": "? 5\n! 4\n"}]);
    receive(&lab, [problem.clone(), problem]);
    assert_eq!(lab.files("cases"), ["cf-7-a/sample/1.interaction"]);
    let sample = lab.read("cases/cf-7-a/sample/1.interaction");
    assert_eq!(sample, "The interactor writes:\n<\n\nThe solver writes:\n? 5\n! 4\n");
    assert!(lab.read("problems/cf-7-a/problem.toml").contains("interactive = true"));
}

#[test]
fn a_burst_of_posts_loses_none() {
    const COUNT: usize = 300;
    let lab = Lab::workspace();
    let (mut judge, port) = listen(&lab, "--once");
    // All are open at once, and none waits for its reply.
    let streams: Vec<_> = (0..COUNT).map(|_| TcpStream::connect(("127.0.0.1", port)).unwrap()).collect();
    for (number, mut stream) in streams.into_iter().enumerate() {
        let body = task(&format!("https://cses.fi/problemset/task/{number}"), COUNT).to_string();
        write!(stream, "POST / HTTP/1.1\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }
    assert!(judge.child.wait().unwrap().success());
    assert_eq!(problems(&lab).len(), COUNT);
}

#[test]
fn a_round_receives_problems_and_judges_what_is_saved() {
    let lab = Lab::workspace();
    let (judge, port) = listen(&lab, "--watch");
    for index in ["A", "B"] {
        assert_eq!(
            post(port, "", &task(&format!("https://codeforces.com/contest/7/problem/{index}"), 2)),
            200
        );
    }
    judge.wait_for("2 cases added", 2);
    std::thread::sleep(std::time::Duration::from_millis(200));
    lab.write("problems/cf-7-a/main.sh", "cat");
    judge.wait_for("passed: 2 AC", 1);
    assert!(!judge.log().contains("failed"), "{}", judge.log());
}

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use rustix::process::Signal;

use crate::support::{Lab, eventually};
use crate::{open, serve};

const MARKUP: &str = "<img src=x onerror=document.title='run'>";

#[test]
fn cases_are_judged_edited_accepted_and_removed_by_keys() {
    let lab = Lab::workspace();
    lab.write("problems/p/main.sh", "cat; echo '<b>said</b>' >&2").case("cases/p/1", "1\n", "1\n");
    lab.case("cases/p/2", format!("{MARKUP} 5\n"), format!("{MARKUP} 6\n"));
    let Some((_judge, mut page)) = open(&lab) else { return };
    page.sees("[data-pane=answer] mark", "6").sees("[data-pane=output] mark", "5").sees_no(".job");
    page.sees("[data-pane=input]", MARKUP)
        .sees("[data-pane=stderr]", "<b>said</b>")
        .sees_no("#cards :is(img, b)");
    assert_eq!(page.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);

    page.press("y").sees("dialog", "Replace the answer?").press("Enter").sees("#status", "passed: 2 AC");
    page.press("u").sees("#status", "1 AC, 1 WA").sees("mark", "6");
    page.press("x").sees("#status", "passed: 1 AC").press("Enter").sees("[data-pane=stderr]", "said");

    page.press("a")
        .types("typed")
        .press("Ctrl+Enter")
        .sees("[data-case='2'] [data-pane=output]", "typed")
        .sees_no(".job");
    page.press("j").press("y").sees("#status", "passed: 2 AC");
    page.press("m").types("edge/typed").press("Enter").sees("[data-case='edge/typed']", "AC");
    assert_eq!(lab.read("cases/p/edge/typed.in") + &lab.read("cases/p/edge/typed.out"), "typed\ntyped\n");

    lab.case("more/big/7", "0.5\r\n", "0.5000001\r\n").case("loose/8", "8\n", "8\n");
    page.drop_in(&[&lab.path("loose/8.in"), &lab.path("loose/8.out")]).sees("[data-case='8']", "AC");
    page.drop_in(&[&lab.path("more")]).sees("mark", "0.5000001").click("Set tolerance = 1e-6");
    page.sees("#status", "passed: 4 AC");
}

#[test]
fn an_edit_outlasts_a_run_a_reload_a_restart_and_a_change_on_disk() {
    let lab = Lab::workspace();
    lab.write("problems/p/main.sh", "cat").case("cases/p/1", "1\n", "1\n");
    lab.write("problems/p/input.spec", "n\n1 <= n <= 9\n");
    let Some((mut judge, mut page)) = open(&lab) else { return };
    page.sees("#status", "passed").press("e").sees("textarea:focus", "1").types("mine");
    lab.write("problems/p/main.sh", "echo 2");
    page.sees("#status", "1 WA").sees("textarea:focus", "mine").sees_no(".conflict");

    assert_eq!(judge.end_with(Signal::INT), Some(130));
    page.sees("#offline", "has stopped");
    lab.write("cases/p/1.out", "theirs\n");
    let (_judge, address) = serve(&lab);
    page.sees_no("#offline").sees(".conflict", "theirs").evaluate("window.isOld = true");
    page.go_to(&address).wait_until("!window.isOld").sees("textarea", "mine").sees(".conflict", "theirs");
    assert_eq!(lab.read("cases/p/1.in"), "1\n");

    page.click("Save mine")
        .sees(".conflict", "input.spec rejects")
        .click("Save it anyway")
        .sees_no("textarea");
    assert_eq!(lab.read("cases/p/1.in"), "1\nmine\n");
    page.press("u");
    assert!(
        eventually(|| std::fs::read(lab.path("cases/p/1.out")).is_ok_and(|answer| answer == b"theirs\n"))
    );
}

#[test]
fn a_key_acts_only_on_what_the_page_shows() {
    let lab = Lab::workspace();
    lab.write("problems/q/main.sh", "cat").case("cases/q/1", "1\n", "1\n");
    lab.write("problems/p/main.sh", "cat").case("cases/p/1", "1\n", "1\n").case("cases/p/2", "seen\n", "2\n");
    let Some((_judge, mut page)) = open(&lab) else { return };
    page.sees("mark", "seen").sees_no(".job").press("y").sees("dialog", "Replace the answer?");
    lab.write("problems/p/main.sh", "sed s/seen/other/");
    page.sees("mark", "other").press("Enter").sees(".message", "nothing was accepted");
    assert_eq!(lab.read("cases/p/2.out"), "2\n");

    page.press("k").press("R").sees("#status .unsure", "1 alone passed");
    page.press("x").sees(".message", "Undo").press("]").sees("h1", "q");
    assert_eq!(page.evaluate("document.querySelector('.undoable')"), serde_json::Value::Null);
}

#[test]
fn a_program_that_takes_the_port_of_a_stopped_judge_is_not_sent_the_secret() {
    let lab = Lab::workspace();
    lab.write("problems/p/main.sh", "cat").case("cases/p/1", "1\n", "1\n");
    let Some((mut judge, mut page)) = open(&lab) else { return };
    let address = lab.read(".judge/address");
    let (port, secret) = address.trim().split_once(' ').unwrap();
    page.sees("#status", "passed");
    judge.end_with(Signal::INT);
    page.sees("#offline", "has stopped");
    let other = TcpListener::bind(format!("127.0.0.1:{port}")).unwrap();
    page.press("r");
    for mut stream in other.incoming().flatten().take(3) {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let head: String = lines.take_while(|line| !line.is_empty()).collect();
        assert!(head.starts_with("GET /proof/") && !head.contains(secret), "{head}");
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\nConnection: close\r\n\r\nok").unwrap();
    }
}

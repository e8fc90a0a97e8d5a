//! `judge ui`: its server through a socket, and its page in Chromium.

mod browser;
mod cases;
mod problems;
mod searches;
mod server;
#[path = "../support/mod.rs"]
mod support;

use browser::Browser;
use support::{Background, Lab};

/// Starts the judge, and returns it with the address that it has printed.
fn serve(lab: &Lab) -> (Background, String) {
    // A submission must reach neither the user's own browser nor their clipboard.
    let mut command = lab.command("ui --no-open");
    let judge =
        lab.start_command(command.env("BROWSER", "true").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"));
    judge.wait_for("/\n", 1);
    let address = judge.log().lines().next().unwrap().to_owned();
    (judge, address)
}

/// Returns `None` where there is no Chromium.
fn open(lab: &Lab) -> Option<(Background, Browser)> {
    support::has("chromium").then(|| {
        let (judge, address) = serve(lab);
        let mut browser = Browser::start();
        browser.go_to(&address).sees("h1", "");
        (judge, browser)
    })
}

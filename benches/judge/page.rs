//! Times the page of `judge ui` in Chromium: a save, opening much at once, and doing nothing.

use std::cell::RefCell;
use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::browser::Browser;
use crate::measure::{Contender, race};
use crate::outputs::{TOKENS, by_line, numbers};
use crate::site::{SUM_C, Site};

const IDLE: Duration = Duration::from_secs(10);

/// A judge that runs until it is dropped.
struct Background {
    process: Child,
    stdout: BufReader<ChildStdout>,
}

impl Background {
    fn start(site: &Site, line: &str) -> Result<Self> {
        let mut process = site.command(line).stdout(Stdio::piped()).spawn()?;
        Ok(Self { stdout: BufReader::new(process.stdout.take().context("no pipe")?), process })
    }

    fn line_with(&mut self, text: &str) -> Result<String> {
        let mut lines = (&mut self.stdout).lines().map_while(Result::ok);
        lines.find(|line| line.contains(text)).context("the judge has ended")
    }

    fn cpu_ticks(&self) -> Result<u64> {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.process.id()))?;
        Ok(stat.split(' ').skip(13).take(2).flat_map(str::parse::<u64>).sum())
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub fn page(site: &Site) -> Result<()> {
    if site.run("chromium --version").is_err() {
        println!("\nthe page is left out, since Chromium is not installed");
        return Ok(());
    }
    let mut browser = Browser::start();
    save(&mut browser)?;
    open(&mut browser, "300 problems", "#problems [data-name=p299]", |site| {
        (0..300).try_for_each(|number| {
            site.write(&format!("problems/p{number}/main.c"), [SUM_C])?;
            site.sums(&format!("cases/p{number}"), 3)
        })
    })?;
    open(&mut browser, "10,000 cases", ".card", |site| {
        site.write("problems/p/main.c", [SUM_C])?;
        site.sums("cases/p", 10_000)
    })?;
    open(&mut browser, "a case of 49 MB, with a wrong answer", ".card mark", |site| {
        site.write("problems/p/main.c", [SUM_C])?;
        site.write("cases/p/1.in", numbers(TOKENS, by_line))?;
        site.write("cases/p/1.out", numbers(TOKENS, by_line))
    })
}

/// Each save makes the solver print another wrong answer, which shows that the verdict is the new one.
fn save(browser: &mut Browser) -> Result<()> {
    let sites = [Site::new()?, Site::new()?];
    let save = |site: &Site, number: u32| site.write("problems/p/main.sh", [format!("echo edit{number}")]);
    for site in &sites {
        site.write("judge.toml", ["[languages.shell]\nextensions = ['sh']\nrun = 'sh {source}'\n"])?;
        site.sums("cases/p", 3)?;
        save(site, 100)?;
    }
    let mut terminal = Background::start(&sites[0], "judge --watch")?;
    let mut page = Background::start(&sites[1], "judge ui --no-open")?;
    terminal.line_with("edit100")?;
    browser.go_to(&page.line_with("http://")?).sees("mark", "edit100");
    let mut edits = [100..u32::MAX, 100..u32::MAX].map(|numbers| numbers.skip(1));
    let [in_terminal, in_page] = &mut edits;
    let in_terminal = Contender::new("the terminal", || {
        let number = in_terminal.next().context("too many edits")?;
        save(&sites[0], number)?;
        terminal.line_with(&format!("edit{number}")).map(|_| None)
    });
    let in_page = Contender::new("the page", || {
        let number = in_page.next().context("too many edits")?;
        save(&sites[1], number)?;
        browser.sees("mark", &format!("edit{number}"));
        Ok(None)
    });
    race("from a save to its verdict", 21, vec![in_terminal, in_page])?;

    browser.call("Performance.enable", serde_json::json!({}));
    std::thread::sleep(Duration::from_secs(1));
    let before = (page.cpu_ticks()?, busy_seconds(browser)?);
    std::thread::sleep(IDLE);
    let ticks = page.cpu_ticks()? - before.0;
    let busy = (busy_seconds(browser)? - before.1) * 1e3;
    println!("\nin {IDLE:?} of rest, the judge used {ticks} clock ticks of CPU, and the page {busy:.1} ms");
    Ok(())
}

fn busy_seconds(browser: &mut Browser) -> Result<f64> {
    let reply = browser.call("Performance.getMetrics", serde_json::json!({}));
    let mut metrics = reply["metrics"].as_array().into_iter().flatten();
    let tasks = metrics.find(|metric| metric["name"] == "TaskDuration");
    tasks.and_then(|metric| metric["value"].as_f64()).context("Chromium has no such metric")
}

/// Times a load of the page up to the element `shown`, beside the load of one small problem.
fn open(browser: &mut Browser, title: &str, shown: &str, fill: impl Fn(&Site) -> Result<()>) -> Result<()> {
    let (small, large) = (Site::new()?, Site::new()?);
    small.write("problems/p/main.c", [SUM_C])?;
    small.sums("cases/p", 3)?;
    fill(&large)?;
    let browser = &RefCell::new(browser);
    let contender = |name, site: &Site, shown: String| {
        site.write("judge.toml", [""])?;
        let mut judge = Background::start(site, "judge ui --no-open")?;
        let address = judge.line_with("http://")?;
        anyhow::Ok(Contender::new(name, move || {
            let _running = &judge;
            let mut browser = browser.borrow_mut();
            browser.go_to("about:blank").sees_no("h1").go_to(&address).sees(".card", "");
            browser.wait_until(&format!("document.querySelector({shown:?}) != null"));
            Ok(None)
        }))
    };
    let contenders =
        vec![contender("3 cases", &small, ".card".into())?, contender(title, &large, shown.into())?];
    race(&format!("opening the page on {title}"), 7, contenders)
}

//! Runs `judge listen`.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use judge_engine::import::Listener;
use judge_engine::import::companion::{Receiver, Task};
use judge_engine::workspace::{Problem, Workspace};

use super::{Status, complain, test, watch};
use crate::report::{Remark, received, terminal};

const EXAMPLES: &str = "\
Examples:
  judge listen         then click the extension's + on a problem or a contest
  judge listen --watch --lang cpp";

/// A contest has no end marker, so `--once` stops waiting for the rest after this long.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// Receive problems from Competitive Companion in the browser
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Listen on this port [default: the first free one that the extension posts to]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Stop after one problem, or one contest
    #[arg(long)]
    once: bool,
    /// Run a round: also judge whatever is saved
    #[arg(short, long, conflicts_with = "once")]
    watch: bool,
    /// The language of new solvers [default: judge.toml's, or rust]
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = Workspace::find()?;
    let template = workspace.template(args.lang.as_deref())?;
    let listener = Listener::start(args.port)?;
    let port = listener.port();
    terminal::note(&format!(
        "listening on port {port}; click Competitive Companion's + on a problem or a contest"
    ));

    let mut receiver = Receiver::new(&workspace, &template);
    if args.watch {
        let receiver = RefCell::new(receiver);
        let receive_all = || {
            listener.warnings().for_each(|warning| terminal::warn(&warning));
            let tasks = std::iter::from_fn(|| listener.next(Duration::ZERO));
            tasks
                .flat_map(|mut task| {
                    receive(&mut task, &mut receiver.borrow_mut()).inspect_err(|error| _ = complain(error))
                })
                .collect()
        };
        let mut args = test::Args::default();
        args.selection.is_every_problem = true;
        return watch::run(&args, &Default::default(), Some(&receive_all));
    }

    let interrupt = judge_process::cancel_on_interrupt()?;
    let mut status = Status::Passed;
    let mut last = None::<Instant>;
    loop {
        interrupt.check()?;
        listener.warnings().for_each(|warning| terminal::warn(&warning));
        let Some(mut task) = listener.next(Duration::from_millis(50)) else {
            if args.once && last.is_some_and(|last| last.elapsed() > LONGEST_PAUSE) {
                bail!("the rest of the contest did not come");
            }
            continue;
        };
        if let Err(error) = receive(&mut task, &mut receiver) {
            status = status.max(complain(&error));
        }
        last = Some(Instant::now());
        if args.once && receiver.is_complete(&task) {
            return Ok(status);
        }
    }
}

/// Makes the problem unless the workspace has it, and prints what was done.
fn receive(task: &mut Task, receiver: &mut Receiver) -> Result<Problem> {
    let received = receiver.receive(task)?;
    terminal::print(&received::summary(task, &received))?;
    received::advice(task, &received).iter().for_each(Remark::eprint);
    Ok(received.problem)
}

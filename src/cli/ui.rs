//! Runs `judge ui`.

use anyhow::Result;
use judge_engine::workspace::Workspace;
use judge_process::desktop;

use super::Status;
use super::options::Jobs;
use crate::report::terminal;
use crate::ui::Ui;

const EXAMPLES: &str = "\
Examples:
  judge ui              then paste a problem's page into it; ? lists the keys
  judge ui --no-open    only print the address";

/// Open a live page that judges each save, beside your editor
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Do not open the browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = Workspace::find()?;
    let session = args.jobs.session()?;
    let ui = Ui::serve(&workspace, &session.stop)?;
    terminal::print(&format!("{}\n", ui.address()))?;
    terminal::note("whoever has that address can run code as you; Ctrl-C ends the judge");
    if !args.no_open {
        let address = ui.address_for_one_visit();
        std::thread::spawn(move || desktop::open(&address));
    }
    match ui.run(&workspace, &session)? {}
}

//! Headers are made where nobody waits: in a process of its own, which outlasts the judge.

use std::fs::File;
use std::process::ExitCode;
use std::time::Duration;

use judge_base::cancel::Cancel;
use judge_process::{lower_priority, start_detached, started_as};

use super::store::{self, HeaderClaim};
use super::{Mode, PrecompiledHeader, make};

/// The judge's executable makes headers when it is started under this name.
const PROCESS_NAME: &str = "judge-precompile";
const LIFETIME: Duration = Duration::from_secs(900);
/// The store holds twice as many headers, so one call's headers never push each other out.
const MOST_AT_ONCE: usize = 4;
/// Each judge that is timing cases has a shared lock on this file.
const TIMING_LOCK: &str = ".timing";

/// Starts to make the first few of `headers`, apart from any that exists or that a process is making.
pub fn warm_up(headers: impl Iterator<Item = PrecompiledHeader>) {
    if Mode::current() != Mode::Background {
        return;
    }
    let mut keys = std::collections::HashSet::new();
    let distinct = headers.filter(|header| keys.insert(header.key.clone())).take(MOST_AT_ONCE);
    let wanted = distinct.filter(|header| header.is_missing() && HeaderClaim::take(&header.key).is_some());
    let arguments: Vec<String> = wanted.filter_map(|header| serde_json::to_string(&header).ok()).collect();
    if !arguments.is_empty() {
        let _ = start_detached(PROCESS_NAME, &arguments);
    }
}

/// Makes headers, if this process was started to.
pub fn serve_if_warm_up() -> Option<ExitCode> {
    let arguments = started_as(PROCESS_NAME)?;
    let headers = arguments
        .filter_map(|text| serde_json::from_slice::<PrecompiledHeader>(text.as_encoded_bytes()).ok());
    // The claims come first, since a process of low priority may wait long for a core.
    let claimed: Vec<_> =
        headers.filter_map(|header| Some((HeaderClaim::take(&header.key)?, header))).collect();
    if lower_priority().is_err() {
        return Some(ExitCode::FAILURE);
    }
    let Ok(timing) = store::open(TIMING_LOCK) else { return Some(ExitCode::FAILURE) };
    let is_timing = || timing.try_lock().map(|()| timing.unlock()).is_err();
    let deadline = Cancel::default().within(LIFETIME);
    // A cache folder that has been deleted is not made again.
    for (_claim, header) in claimed.into_iter().take_while(|_| store::folder().is_dir()) {
        let _ = make::if_missing(&header, &deadline, &is_timing);
    }
    Some(ExitCode::SUCCESS)
}

/// While a pause lives, no header is compiled in the background.
#[must_use]
pub struct Pause {
    _lock: Option<File>,
}

/// Pauses while cases are timed. Low priority is not enough: a compiler also takes cache and memory bandwidth.
pub fn pause_warm_up() -> Pause {
    Pause { _lock: store::open(TIMING_LOCK).ok().filter(|lock| lock.lock_shared().is_ok()) }
}

//! The state is all that the page shows. A request can wait for it to change.

use std::collections::{HashMap, VecDeque};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use judge_engine::workspace::Workspace;

use super::open_problem::OpenProblem;
use super::view::overview::{Listed, Message, Progress};
use super::view::search::Search;
use super::view::submission::Submission;
use crate::report::Remark;

/// A waiting request is answered after this long in any case, which frees the thread of a page that was closed.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const MOST_MESSAGES: usize = 20;

#[derive(Default)]
pub struct State {
    /// The version grows with each change, also from one start of the judge to the next.
    pub version: u64,
    /// `is_ready` is false until the problems have been read.
    pub is_ready: bool,
    pub root: String,
    pub companion_port: Option<u16>,
    pub problems: Vec<Listed>,
    pub open: Option<OpenProblem>,
    pub jobs: Vec<Progress>,
    /// Each problem keeps its last search until one of its programs is saved.
    pub searches: HashMap<String, Search>,
    pub submission: Option<Submission>,
    pub messages: VecDeque<Message>,
}

impl State {
    pub fn say(&mut self, label: &'static str, text: impl Into<String>) {
        self.tell(Remark::new(label, text));
    }

    pub fn tell(&mut self, remark: Remark) {
        self.add_message(remark, None);
    }

    /// A message that comes again takes the place of its earlier self.
    pub fn add_message(&mut self, remark: Remark, undo: Option<String>) {
        self.version += 1;
        self.messages.retain(|earlier| earlier.remark.text != remark.text);
        self.messages.push_back(Message { id: self.version, remark, undo });
        if self.messages.len() > MOST_MESSAGES {
            self.messages.pop_front();
        }
    }

    pub fn open_named(&self, name: &str) -> Result<&OpenProblem> {
        self.open.as_ref().filter(|open| open.name == name).context("another problem is open by now")
    }
}

pub struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

impl Shared {
    pub fn new(workspace: &Workspace) -> Self {
        let version = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_micros() as u64);
        let state = State { version, root: workspace.root.to_string_lossy().into(), ..State::default() };
        Self { state: state.into(), changed: Condvar::new() }
    }

    pub fn read(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.read();
        state.version += 1;
        let result = change(&mut state);
        self.changed.notify_all();
        result
    }

    /// Waits until the state has another version than `seen`.
    pub fn after(&self, seen: u64) -> MutexGuard<'_, State> {
        let is_old = |state: &mut State| state.version == seen || !state.is_ready;
        self.changed
            .wait_timeout_while(self.read(), LONGEST_WAIT, is_old)
            .unwrap_or_else(PoisonError::into_inner)
            .0
    }
}

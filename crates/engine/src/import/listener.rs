//! Runs the server that Competitive Companion posts to.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result};
use judge_base::text::shortened;
use judge_remote::loopback::{self, Incoming, Reply, Server};

use super::companion::Task;

/// The extension posts to each of these ports. The last is also where cph-submit polls, so it is the last resort.
const PORTS: [u16; 7] = [10043, 10045, 10042, 6174, 4244, 1327, 27121];

/// `Listener` answers each post at once, since the extension waits only half a second, and queues its task.
pub struct Listener {
    server: Server,
    tasks: Receiver<Task>,
    warnings: Receiver<String>,
}

impl Listener {
    /// Listens on `port`, or else on the first free one that the extension posts to.
    pub fn start(port: Option<u16>) -> Result<Self> {
        let (task_sender, tasks) = mpsc::channel();
        let (warning_sender, warnings) = mpsc::sync_channel(16);
        let handle = move |request: Incoming, reply: Reply| {
            let _ = match serde_json::from_slice(&request.body) {
                _ if request.method != "POST" => reply.send(405, "only POST is served"),
                Ok(task) => {
                    // The reply goes first, since `--once` may exit as soon as it has the task.
                    let replied = reply.send(200, "");
                    let _ = task_sender.send(task);
                    replied
                }
                Err(error) => {
                    let warning = shortened(&format!("a request held no problem: {error}"), 200);
                    let _ = warning_sender.try_send(warning.clone());
                    reply.send(400, &warning)
                }
            };
        };
        let serve = |port| loopback::serve(port, Incoming::is_from_extension, handle.clone());
        let server = match port {
            Some(port) => serve(port).with_context(|| format!("cannot listen on port {port}")),
            None => PORTS.into_iter().find_map(|port| serve(port).ok()).context(
                "every port that the extension posts to is taken; add one in its settings, and name it with --port",
            ),
        };
        Ok(Self { server: server?, tasks, warnings })
    }

    pub fn port(&self) -> u16 {
        self.server.port
    }

    pub fn next(&self, timeout: Duration) -> Option<Task> {
        self.tasks.recv_timeout(timeout).ok()
    }

    /// Returns a warning for each post since the last call that held no task.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.try_iter()
    }
}

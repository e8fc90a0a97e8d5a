//! Keeps the page's port and secret from one start to the next.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use judge_base::files::{self, About};
use judge_engine::workspace::Workspace;
use ring::hmac;
use ring::rand::SystemRandom;
use tempfile::NamedTempFile;

const SECRET_BYTES: usize = 16;

pub struct Address {
    pub port: u16,
    pub secret: String,
}

impl Address {
    pub fn load(workspace: &Workspace) -> Option<Self> {
        let text = files::read_text(&path(workspace)).ok()?;
        let (port, secret) = text.trim().split_once(' ')?;
        let is_whole =
            secret.len() == 2 * SECRET_BYTES && secret.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_whole.then_some(Self { port: port.parse().ok()?, secret: secret.into() })
    }

    /// Only the user may read the file, which is how a temporary one is made.
    pub fn save(&self, workspace: &Workspace) -> Result<()> {
        let path = path(workspace);
        workspace.keep_cache_from_git()?;
        let mut draft = NamedTempFile::new_in(workspace.cache()).writing(&path)?;
        writeln!(draft, "{} {}", self.port, self.secret).writing(&path)?;
        draft.persist(&path).map(drop).map_err(|failure| failure.error).writing(&path)
    }
}

fn path(workspace: &Workspace) -> PathBuf {
    workspace.cache().join("address")
}

pub fn new_secret() -> Result<String> {
    let random = ring::rand::generate(&SystemRandom::new())
        .map_err(|_| anyhow!("the system gives no random numbers"))?;
    let bytes: [u8; SECRET_BYTES] = random.expose();
    Ok(hex(&bytes))
}

/// Shows a page that this server knows the secret, without giving it away.
pub fn proof(secret: &str, challenge: &str) -> String {
    hex(hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes()), challenge.as_bytes()).as_ref())
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Takes the same time wherever the two differ.
pub fn is_same(secret: &str, given: &str) -> bool {
    let differences = secret.bytes().zip(given.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
    secret.len() == given.len() && differences == 0
}

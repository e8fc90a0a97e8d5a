//! The user's clipboard, browser and editor, through the programs that every desktop has for them.

use std::env;
use std::io::{Seek, Write};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use judge_base::file_system::LIST_SEPARATOR;
use judge_base::text::split_command;

use super::backend;

/// This editor is used where the user has named none.
pub const EDITOR: &str = if cfg!(windows) { "notepad" } else { "vi" };

/// The key that ends what is typed at a terminal.
pub const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };

/// A terminal in its usual mode keeps this much of a line, and silently drops the rest.
pub const LONGEST_PASTED_LINE: usize = if cfg!(windows) {
    4094
} else if cfg!(target_os = "macos") {
    1023
} else {
    4095
};

/// A program that has not failed by then is taken to be doing its job: a browser runs on for hours.
const TIMEOUT: Duration = Duration::from_secs(2);

pub fn copy(text: &str) -> bool {
    let own: &[&[&str]] = if cfg!(windows) {
        &[]
    } else if cfg!(target_os = "macos") {
        // It reads its input in the locale's encoding.
        &[&["env", "LC_ALL=en_US.UTF-8", "pbcopy"]]
    } else {
        &[
            &["wl-copy", "--type", "text/plain"],
            &["xclip", "-selection", "clipboard"],
            &["xsel", "--clipboard", "--input"],
        ]
    };
    // WSL has it too.
    let for_windows = || text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    own.iter().any(|words| launch(words, text.as_bytes())) || launch(&["clip.exe"], &for_windows())
}

/// Opens `url` in a browser, and says whether that worked. It is a web address, so no program takes it for an option.
pub fn open(url: &str) -> bool {
    let usual: &[&str] = if cfg!(windows) {
        // Not `start`: cmd would run what follows an `&` in the address.
        &["rundll32 url.dll,FileProtocolHandler"]
    } else if cfg!(target_os = "macos") {
        &["open"]
    } else if ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| env::var_os(name).is_some()) {
        &["wslview", "xdg-open"]
    } else {
        &["wslview"]
    };
    let own = env::var("BROWSER").unwrap_or_default();
    let commands = own.split(LIST_SEPARATOR).chain(usual.iter().copied());
    commands.filter_map(split_command).filter(|words| !words.is_empty()).any(|mut words| {
        if !words.iter().any(|word| word.contains("%s")) {
            words.push("%s".into());
        }
        launch(&words.iter().map(|word| word.replace("%s", url)).collect::<Vec<_>>(), b"")
    })
}

/// Starts a desktop program. It must outlive the judge, so it does not run under a launcher.
fn launch(words: &[impl AsRef<str>], input: &[u8]) -> bool {
    let attempt = || {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input)?;
        stdin.rewind()?;
        let mut command = Command::new(words[0].as_ref());
        backend::detach(&mut command).args(words[1..].iter().map(AsRef::as_ref));
        let mut child = command.stdin(stdin).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let started = Instant::now();
        while started.elapsed() < TIMEOUT {
            if let Some(status) = child.try_wait()? {
                return Ok(status.success());
            }
            thread::sleep(Duration::from_millis(5));
        }
        std::io::Result::Ok(true)
    };
    attempt().unwrap_or(false)
}

//! The user's clipboard, browser and editor, through the programs that every desktop has for them.

use std::env;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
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
/// PowerShell takes seconds to start.
const PASTE_TIMEOUT: Duration = Duration::from_secs(10);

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

/// Returns the text on the clipboard, from the first program that gives any.
pub fn paste() -> Option<File> {
    const POWERSHELL: &str = "[Console]::OutputEncoding = [Text.Encoding]::UTF8; Get-Clipboard -Raw";
    let own: &[&[&str]] = if cfg!(windows) {
        &[]
    } else if cfg!(target_os = "macos") {
        &[&["env", "LC_ALL=en_US.UTF-8", "pbpaste"]]
    } else {
        &[
            &["wl-paste", "--type", "text"],
            &["xclip", "-selection", "clipboard", "-out"],
            &["xsel", "--clipboard", "--output"],
        ]
    };
    let for_windows: &[&str] = &["powershell.exe", "-NoProfile", "-Command", POWERSHELL];
    own.iter().chain([&for_windows]).find_map(|words| output_of(words))
}

fn output_of(words: &[&str]) -> Option<File> {
    let mut output = tempfile::tempfile().ok()?;
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).stdin(Stdio::null()).stdout(output.try_clone().ok()?).stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    let status = wait_at_most(&mut child, PASTE_TIMEOUT).ok().flatten();
    if status.is_none() {
        let _ = child.kill().and_then(|()| child.wait());
    }
    (status?.success() && output.rewind().is_ok()).then_some(output)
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
        io::Result::Ok(wait_at_most(&mut child, TIMEOUT)?.is_none_or(|status| status.success()))
    };
    attempt().unwrap_or(false)
}

fn wait_at_most(child: &mut Child, time: Duration) -> io::Result<Option<ExitStatus>> {
    let started = Instant::now();
    while child.try_wait()?.is_none() && started.elapsed() < time {
        thread::sleep(Duration::from_millis(5));
    }
    child.try_wait()
}

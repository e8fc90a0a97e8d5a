//! This module reads what one run of cargo announces with `--message-format=json`.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::Deserialize;

#[derive(Deserialize)]
struct CargoMessage {
    target: MessageTarget,
    executable: Option<PathBuf>,
    /// An artifact is fresh if an earlier run made it.
    fresh: Option<bool>,
    message: Option<Diagnostic>,
}

#[derive(Deserialize)]
struct MessageTarget {
    name: String,
    kind: Vec<String>,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    rendered: Option<String>,
}

/// The messages are kept by the name of their binary. `None` stands for the libraries.
#[derive(Default)]
pub struct Messages {
    executables: HashMap<Option<String>, PathBuf>,
    errors: HashMap<Option<String>, String>,
    warnings: HashMap<Option<String>, String>,
    pub compiled_a_library: bool,
}

impl Messages {
    pub fn read(stdout: &[u8]) -> Self {
        let mut all = Self::default();
        for line in stdout.split(|&byte| byte == b'\n') {
            let Ok(CargoMessage { target, executable, fresh, message }) = serde_json::from_slice(line) else {
                continue;
            };
            let bin = (target.kind == ["bin"]).then_some(target.name);
            all.compiled_a_library |= bin.is_none() && fresh == Some(false);
            if let Some(executable) = executable {
                all.executables.insert(bin, executable);
            } else if let Some(Diagnostic { level, rendered }) = message {
                match &*level {
                    "error" => all.errors.entry(bin).or_default().extend(rendered),
                    "warning" => all.warnings.entry(bin).or_default().extend(rendered),
                    _ => {}
                }
            }
        }
        all
    }

    /// A failed build leaves the old executable in place, so only this run's word counts.
    pub fn executable(&self, bin: &str) -> Option<&PathBuf> {
        self.executables.get(&Some(bin.to_owned()))
    }

    pub fn warnings(&self, bin: &str) -> &str {
        self.warnings.get(&Some(bin.to_owned())).map_or("", String::as_str)
    }

    pub fn errors(&self, bin: &str) -> Option<&String> {
        self.errors.get(&Some(bin.to_owned())).or(self.errors.get(&None))
    }
}

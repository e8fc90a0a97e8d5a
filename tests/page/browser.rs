//! Drives a headless Chromium by its DevTools protocol, over two pipes.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

/// With these flags Chromium reaches nothing but the loopback address.
const FLAGS: [&str; 9] = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

pub struct Browser {
    pub process: Child,
    commands: ChildStdin,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    last_id: u64,
    _profile: TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let profile = TempDir::new().unwrap();
        let mut command = Command::new("sh");
        // Chromium reads from descriptor 3, and writes to 4.
        command.args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"]).args(FLAGS);
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let commands = process.stdin.take().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, commands, replies, session: None, last_id: 0, _profile: profile };
        let permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"];
        browser.call("Browser.grantPermissions", json!({ "permissions": permissions }));
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        let mut attached =
            browser.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }));
        browser.session = Some(attached["sessionId"].take());
        browser.call("Runtime.enable", json!({}));
        browser.call("Log.enable", json!({}));
        browser.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        let beside_editor = json!({ "width": 400, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        browser.call("Emulation.setDeviceMetricsOverride", beside_editor);
        browser
    }

    /// An exception in the page, or a breach of its security policy, fails the test.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let mut message = json!({ "id": self.last_id, "method": method, "params": params });
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        self.commands.write_all(format!("{message}\0").as_bytes()).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            bytes.pop().expect("Chromium has ended");
            let mut reply: Value = serde_json::from_slice(&bytes).unwrap();
            assert!(reply["method"] != "Runtime.exceptionThrown", "{reply:#}");
            assert!(reply["params"]["entry"]["source"] != "security", "{reply:#}");
            if reply["id"] == self.last_id {
                return reply["result"].take();
            }
        }
    }

    /// Returns null while the page is loading.
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let params = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut evaluated = self.call("Runtime.evaluate", params);
        assert!(evaluated["exceptionDetails"].is_null(), "{evaluated:#}");
        evaluated["result"]["value"].take()
    }

    pub fn go_to(&mut self, address: &str) -> &mut Self {
        self.call("Page.navigate", json!({ "url": address }));
        self
    }

    /// Waits until a visible element that `selector` finds has `text` in it, or in its value.
    #[track_caller]
    pub fn sees(&mut self, selector: &str, text: &str) -> &mut Self {
        self.wait_until(&format!("{}.length > 0", found(selector, text)))
    }

    #[track_caller]
    pub fn sees_no(&mut self, selector: &str) -> &mut Self {
        self.wait_until(&format!("{}.length == 0", found(selector, "")))
    }

    #[track_caller]
    pub fn wait_until(&mut self, condition: &str) -> &mut Self {
        let started = Instant::now();
        while self.evaluate(condition) != true {
            if started.elapsed() > Duration::from_secs(60) {
                let page = self.evaluate("document.body.innerText");
                panic!("never {condition} in:\n{}", page.as_str().unwrap_or_default());
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        self
    }

    /// `key` is one character, `Enter`, `Escape` or `Tab`, with `Ctrl+` before it if need be.
    pub fn press(&mut self, key: &str) -> &mut Self {
        let (modifiers, key) = key.strip_prefix("Ctrl+").map_or((0, key), |key| (2, key));
        let (code, text) = match key {
            "Enter" => (13, "\r"),
            "Escape" => (27, ""),
            "Tab" => (9, ""),
            _ => (key.to_uppercase().as_bytes()[0], key),
        };
        let text = if modifiers == 0 { text } else { "" };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code, "modifiers": modifiers, "text": text });
            self.call("Input.dispatchKeyEvent", event);
        }
        self
    }

    pub fn types(&mut self, text: &str) -> &mut Self {
        self.call("Input.insertText", json!({ "text": text }));
        self
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) -> &mut Self {
        self.sees("button", label).evaluate(&format!("{}[0].click()", found("button", label)));
        self
    }

    /// Puts `html` on the real clipboard, and pastes it.
    pub fn paste(&mut self, html: &str) -> &mut Self {
        let fill =
            format!("event.clipboardData.setData('text/html', {}); event.preventDefault()", json!(html));
        self.evaluate(&format!("document.oncopy = event => {{ {fill} }}"));
        self.press("Ctrl+c").press("Ctrl+v")
    }

    pub fn drop_in(&mut self, paths: &[&Path]) -> &mut Self {
        let data = json!({ "items": [], "files": paths, "dragOperationsMask": 1 });
        for kind in ["dragEnter", "dragOver", "drop"] {
            self.call("Input.dispatchDragEvent", json!({ "type": kind, "x": 200, "y": 400, "data": data }));
        }
        self
    }
}

fn found(selector: &str, text: &str) -> String {
    let has_text = format!("(one.textContent + (one.value ?? '')).includes({})", json!(text));
    format!(
        "[...document.querySelectorAll({})].filter(one => one.checkVisibility() && {has_text})",
        json!(selector)
    )
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.commands.write_all(b"{\"id\":0,\"method\":\"Browser.close\"}\0");
        let _ = std::io::copy(&mut self.replies, &mut std::io::sink());
        let _ = self.process.wait();
    }
}

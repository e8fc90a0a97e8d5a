//! Reads the files in which the sites' own clients keep credentials. No message quotes from them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// `Credentials` holds a user name and its secret, or what to do about their absence, which does not stop a dry run.
pub type Credentials = Result<(String, String), String>;

/// Returns the user name, to show.
pub fn user(credentials: &Credentials) -> String {
    credentials.as_ref().map_or_else(|missing| format!("nobody yet; {missing}"), |(name, _)| name.clone())
}

/// A missing file is empty.
pub fn read(path: &Path) -> Result<String> {
    if path.exists() { judge_base::files::read_text(path) } else { Ok(String::new()) }
}

pub fn in_home(name: &str) -> Result<PathBuf> {
    Ok(std::env::home_dir().with_context(|| format!("cannot look for {name}: HOME is not set"))?.join(name))
}

/// Returns the values of an INI file as `section.key`, in the dialect of Python's configparser.
pub fn ini(text: &str) -> BTreeMap<String, String> {
    let mut values = BTreeMap::new();
    let mut section = "";
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with(['#', ';'])) {
        if let Some((name, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            section = name.trim();
        } else if let Some((key, value)) = line.split_once([':', '=']).filter(|(_, value)| !value.is_empty())
        {
            values
                .insert(format!("{section}.{}", key.trim()).to_lowercase(), value.trim().replace("%%", "%"));
        }
    }
    values
}

/// Returns the login and the password that a .netrc holds for `host`. Its `default` entry is for no host in particular,
/// so it is never used.
pub fn netrc(text: &str, host: &str) -> Option<(String, String)> {
    let mut rest = text;
    let mut is_ours = false;
    let mut login = None;
    let mut password = None;
    while let Some(keyword) = next_word(&mut rest) {
        match keyword.as_str() {
            "machine" | "default" if is_ours => break,
            "machine" => is_ours = next_word(&mut rest)?.eq_ignore_ascii_case(host),
            "login" | "user" => login = next_word(&mut rest).filter(|_| is_ours),
            "password" => password = next_word(&mut rest).filter(|_| is_ours),
            "account" => drop(next_word(&mut rest)),
            "macdef" => rest = rest.split_once("\n\n").map_or("", |(_, after)| after),
            comment if comment.starts_with('#') => {
                rest = rest.split_once('\n').map_or("", |(_, after)| after)
            }
            _ => {}
        }
    }
    login.zip(password)
}

fn next_word(rest: &mut &str) -> Option<String> {
    let text = Some(rest.trim_start()).filter(|text| !text.is_empty())?;
    let is_quoted = text.starts_with('"');
    let mut characters = text[usize::from(is_quoted)..].chars();
    let mut word = String::new();
    while is_quoted || !characters.as_str().starts_with(char::is_whitespace) {
        match characters.next() {
            Some('"') if is_quoted => break,
            Some('\\') => word.extend(characters.next()),
            Some(character) => word.push(character),
            None => break,
        }
    }
    *rest = characters.as_str();
    Some(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn netrc_gives_only_what_is_written_for_the_host() {
        let text = "# machine a login no password no\nmachine b login bee password machine\n\
                    macdef x\nmachine a login no password no\n\n\
                    machine A\n  login \"an n\"\n  password #p\\\"w\nmachine c login cee\ndefault login any password one\n";
        assert_eq!(netrc(text, "a"), Some(("an n".into(), "#p\"w".into())));
        assert_eq!(netrc(text, "b"), Some(("bee".into(), "machine".into())));
        assert_eq!((netrc(text, "c"), netrc(text, "d")), (None, None));
    }

    #[test]
    fn ini_takes_either_separator() {
        let values = ini("# a: b\n[User]\n Token = a:b=c \nempty:\n[kattis]\nloginurl: https://k/login\n");
        let pairs: Vec<_> = values.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect();
        assert_eq!(pairs, [("kattis.loginurl", "https://k/login"), ("user.token", "a:b=c")]);
    }
}

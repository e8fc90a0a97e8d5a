//! What a problem's URL says: a name for it, and how its site compares output.

use toml_edit::{DocumentMut, value};

use crate::workspace::scaffold::LONGEST_NAME;

struct Site {
    /// A part of the host name, which mirrors share.
    label: &'static str,
    /// Goes before a problem's id, where that alone would not say enough.
    prefix: &'static str,
    compare: &'static str,
    ignore_case: bool,
}

const SITES: [Site; 6] = [
    Site { label: "codeforces", prefix: "cf", compare: "tokens", ignore_case: false },
    Site { label: "atcoder", prefix: "", compare: "tokens", ignore_case: false },
    Site { label: "kattis", prefix: "", compare: "tokens", ignore_case: true },
    Site { label: "cses", prefix: "cses", compare: "tokens", ignore_case: false },
    Site { label: "luogu", prefix: "luogu", compare: "lines", ignore_case: false },
    Site { label: "acwing", prefix: "acwing", compare: "lines", ignore_case: false },
];

/// Parts of a path that tell no problem from another.
const FILLER: [&str; 12] = [
    "contest",
    "contests",
    "problem",
    "problems",
    "problemset",
    "gymproblem",
    "gym",
    "task",
    "tasks",
    "content",
    "description",
    "view",
];

pub struct Origin<'a> {
    url: &'a str,
    labels: Vec<String>,
    site: Option<&'static Site>,
    /// Of the path; for an unknown site, then the values of the query.
    parts: Vec<String>,
}

impl<'a> Origin<'a> {
    pub fn of(url: &'a str) -> Self {
        let lowered = url.to_ascii_lowercase();
        let address = lowered.split_once("://").map_or(lowered.as_str(), |(_, address)| address);
        let address = address.split('#').next().unwrap_or_default();
        let (address, query) = address.split_once('?').unwrap_or((address, ""));
        let (host, path) = address.split_once('/').unwrap_or((address, ""));
        let labels: Vec<String> = host.split('.').map(String::from).collect();
        let site = SITES.iter().find(|site| labels.iter().any(|label| label == site.label));
        let values =
            query.split('&').filter(|_| site.is_none()).filter_map(|pair| Some(pair.split_once('=')?.1));
        let is_telling =
            |part: &&str| !FILLER.contains(part) && !part.ends_with(".php") && !part.contains('%');
        let parts =
            path.split('/').chain(values).filter(is_telling).map(slug).filter(|part| !part.is_empty());
        Self { url, labels, site, parts: parts.collect() }
    }

    /// Such as `cf-1850-a`, `abc300-a` or `acwing-846`.
    pub fn name(&self) -> String {
        let is_generic = |label: &&String| ["com", "org", "net", "edu", "ac", "co"].contains(&label.as_str());
        let owner =
            self.labels.iter().rev().skip(1).find(|label| !is_generic(label)).map_or("", String::as_str);
        // An index such as `A` or `B2` means something only with its contest.
        let is_index = self.parts.last().is_some_and(|last| last.len() <= 2);
        let id = &self.parts[self.parts.len().saturating_sub(if is_index { 2 } else { 1 })..];
        let mut name = slug(&format!("{}-{}", self.site.map_or(owner, |site| site.prefix), id.join("-")));
        // Room for a number that tells two of a name apart.
        name.truncate(LONGEST_NAME - 8);
        if name.is_empty() { "problem".to_owned() } else { slug(&name) }
    }

    /// A known site has several addresses for one problem.
    pub fn is_same_problem(&self, url: &str) -> bool {
        let other = Origin::of(url);
        let is_same_site = self.site.zip(other.site).is_some_and(|(ours, theirs)| ours.label == theirs.label);
        self.url == url || (is_same_site && self.name() == other.name())
    }

    /// Adds the URL, and the site's way of comparing, to a problem.toml.
    pub fn describe(&self, settings: &mut DocumentMut) {
        settings["url"] = value(self.url);
        if let Some(site) = self.site {
            settings["compare"] = value(site.compare);
            if site.ignore_case {
                settings["ignore-case"] = value(true);
            }
        }
    }
}

fn slug(text: &str) -> String {
    text.split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_from_urls() {
        for (url, name) in [
            ("https://codeforces.com/contest/1850/problem/A", "cf-1850-a"),
            ("https://m1.codeforces.com/problemset/problem/1850/B2?locale=en", "cf-1850-b2"),
            ("https://atcoder.jp/contests/abc300/tasks/abc300_a?lang=en", "abc300-a"),
            ("https://open.kattis.com/contests/x/problems/hello", "hello"),
            ("https://cses.fi/problemset/task/1193/", "cses-1193"),
            ("https://www.luogu.com.cn/problem/P1001#submit", "luogu-p1001"),
            ("https://www.acwing.com/problem/content/description/846/", "acwing-846"),
            ("https://acm.hdu.edu.cn/showproblem.php?pid=1000", "hdu-1000"),
            ("https://example.org/../../迷宫", "example"),
            ("", "problem"),
        ] {
            assert_eq!(Origin::of(url).name(), name);
        }
    }
}

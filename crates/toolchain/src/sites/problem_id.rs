//! This module tells which problem an address stands for, and what to call it here.

use super::{Site, Sites, Url};

/// A name has at most 64 characters, and this limit leaves room for a number that tells two of a name apart.
const LONGEST_NAME: usize = 56;

/// These parts of a path tell no problem from another.
const FILLER: &str = "contest contests problem problems problemset gym task tasks content description view";

#[derive(Debug)]
pub struct ProblemId {
    site: String,
    pub contest: Option<String>,
    pub index: String,
    /// The index is unique on the whole site, as Kattis's `hello` is and Codeforces' `A` is not.
    is_site_wide: bool,
}

impl ProblemId {
    /// Returns what tells the problem from the site's others, in lower case.
    pub fn key(&self) -> Vec<String> {
        let contest = self.contest.iter().filter(|_| !self.is_site_wide);
        contest.chain([&self.index]).map(|part| part.to_ascii_lowercase()).collect()
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.site == other.site && self.key() == other.key()
    }
}

impl Site {
    pub fn identify(&self, url: &Url) -> Option<ProblemId> {
        let captures = self.settings.problem_paths.iter().flatten().find_map(|pattern| url.find(pattern))?;
        let part = |name| captures.get(name).map(|part| part.to_string());
        Some(ProblemId {
            site: self.name.clone(),
            contest: part("{contest}"),
            index: part("{id}").or(part("{index}"))?,
            is_site_wide: captures.contains_key("{id}"),
        })
    }
}

impl Sites {
    pub fn identify(&self, url: &str) -> Option<ProblemId> {
        self.serving(url)?.identify(&Url::parse(url)?)
    }

    /// Returns the problem's own address, where `url` is a page with all of a contest's problems and `title` starts
    /// with an index. Codeforces has such a page: `/contest/9/problems` and `A. Tiles` give `/contest/9/problem/A`.
    pub fn own_page(&self, url: &str, title: &str) -> Option<String> {
        let page = Url::parse(url)?;
        let contest = page.0.path().strip_suffix("/problems")?;
        let (index, _) =
            title.split_once(". ").filter(|(index, _)| index.chars().all(|c| c.is_ascii_alphanumeric()))?;
        let own = format!("{}{contest}/problem/{index}", page.origin());
        self.identify(&own)?.contest.map(|_| own)
    }

    /// Returns a name such as `cf-1850-a`, `abc300-a` or `hdu-1000`.
    pub fn problem_name(&self, url: &str) -> Option<String> {
        let prefix = self.serving(url).and_then(|site| site.settings.prefix.clone());
        let id = self.identify(url);
        let url = Url::parse(url)?;
        let parts = id.map_or_else(|| guess_key(&url), |id| id.key());
        Some(name_from(&format!("{}-{}", prefix.unwrap_or_else(|| owner(&url)), parts.join("-")), ""))
    }
}

/// Returns the owner's part of the host, such as `hdu` of acm.hdu.edu.cn.
fn owner(url: &Url) -> String {
    let is_generic = |label: &&str| ["com", "org", "net", "edu", "ac", "co"].contains(label);
    url.host().rsplit('.').skip(1).find(|label| !is_generic(label)).unwrap_or_default().to_owned()
}

/// Returns the end of the path or the query. It is good enough for a name, but two problems may share it.
fn guess_key(url: &Url) -> Vec<String> {
    let values =
        url.0.query().unwrap_or_default().split('&').filter_map(|pair| Some(pair.split_once('=')?.1));
    let is_filler = |part: &str| FILLER.split(' ').any(|word| word.eq_ignore_ascii_case(part));
    let parts = url.0.path().split('/').chain(values);
    let parts = parts.filter(|part| !is_filler(part) && !part.ends_with(".php") && !part.contains('%'));
    let mut parts: Vec<String> = parts.map(slug).filter(|part| !part.is_empty()).collect();
    // An index such as `A` or `B2` means something only with its contest.
    let is_index = parts.last().is_some_and(|last| last.len() <= 2);
    parts.split_off(parts.len().saturating_sub(if is_index { 2 } else { 1 }))
}

/// Makes a problem's name of as much of `text` as fits before `label`.
pub fn name_from(text: &str, label: &str) -> String {
    let mut text = slug(text);
    let mut label = slug(label);
    label.truncate(LONGEST_NAME / 2);
    text.truncate(LONGEST_NAME - label.len());
    Some(slug(&format!("{text}-{label}"))).filter(|name| !name.is_empty()).unwrap_or("problem".into())
}

fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_from_urls() {
        let sites = Sites::new(&Default::default()).unwrap();
        for (url, name) in [
            ("https://codeforces.com/contest/1850/problem/A", "cf-1850-a"),
            ("https://m1.codeforces.com/problemset/problem/1850/B2?locale=en", "cf-1850-b2"),
            ("http://codeforc.es/gym/100001/problem/D10", "cf-100001-d10"),
            (
                "https://codeforces.net/edu/course/2/lesson/6/1/practice/contest/283911/problem/A",
                "cf-283911-a",
            ),
            ("https://atcoder.jp/contests/abc300/tasks/abc300_a?lang=en", "abc300-a"),
            ("https://open.kattis.com/contests/x/problems/hello", "hello"),
            ("https://cses.fi/problemset/task/1193/", "cses-1193"),
            ("https://cses.fi/430/task/A", "cses-430-a"),
            ("https://www.luogu.com.cn/problem/P1001#submit", "luogu-p1001"),
            ("https://www.acwing.com/problem/content/description/846/", "acwing-846"),
            ("https://leetcode.com/problems/word-ladder/description/", "leetcode-word-ladder"),
            ("https://acm.hdu.edu.cn/showproblem.php?pid=1000", "hdu-1000"),
            ("https://example.org/../../迷宫", "example"),
        ] {
            assert_eq!(sites.problem_name(url).unwrap(), name);
        }
    }
}

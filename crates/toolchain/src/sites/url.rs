//! This module reads web addresses, and matches their paths to patterns such as `/contest/{contest}/problem/{index}`.

use std::collections::BTreeMap;

use http::Uri;

/// An address is http or https, and nothing else that a browser or a shell could be handed.
#[derive(Clone)]
pub struct Url(pub Uri);

/// The map holds the part of a path that stands for each `{name}` of a pattern.
type Captures<'a> = BTreeMap<&'a str, &'a str>;

impl Url {
    pub fn parse(text: &str) -> Option<Self> {
        let uri: Uri = text.trim().parse().ok()?;
        (matches!(uri.scheme_str(), Some("http" | "https")) && uri.host().is_some()).then_some(Self(uri))
    }

    pub fn host(&self) -> String {
        self.0.host().unwrap_or_default().to_ascii_lowercase()
    }

    /// Returns the scheme, the host and the port.
    pub fn origin(&self) -> String {
        let authority = self.0.authority().map_or("", |authority| authority.as_str());
        format!("{}://{authority}", self.0.scheme_str().unwrap_or_default())
    }

    /// Looks for `pattern` anywhere in the path.
    pub fn find<'a>(&'a self, pattern: &'a str) -> Option<Captures<'a>> {
        let pattern = segments(pattern);
        segments(self.0.path()).windows(pattern.len().max(1)).find_map(|path| capture(&pattern, path))
    }

    /// Returns the address of `page` with its `{names}` filled in, if the whole path fits `pattern`.
    pub fn rewrite(&self, pattern: &str, page: &str) -> Option<String> {
        let captures = capture(&segments(pattern), &segments(self.0.path()))?;
        let mut page = captures.iter().fold(page.to_owned(), |page, (name, part)| page.replace(name, part));
        // The query may say which contest a submission counts for, as on Luogu.
        if let Some(query) = self.0.query().filter(|_| !page.contains('?')) {
            page.insert_str(page.find('#').unwrap_or(page.len()), &format!("?{query}"));
        }
        Some(format!("{}/{}", self.origin(), page.trim_start_matches('/')))
    }
}

fn segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|part| !part.is_empty()).collect()
}

fn capture<'a>(pattern: &[&'a str], path: &[&'a str]) -> Option<Captures<'a>> {
    let pairs = pattern.iter().copied().zip(path.iter().copied());
    let (captures, literals): (Vec<_>, Vec<_>) = pairs.partition(|(wanted, _)| wanted.starts_with('{'));
    let fits = literals.iter().all(|(wanted, found)| wanted.eq_ignore_ascii_case(found));
    (fits && pattern.len() == path.len()).then(|| captures.into_iter().collect())
}

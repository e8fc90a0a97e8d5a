//! A `[sites.NAME]` table: what is known of an online judge.

use std::collections::BTreeMap;
use std::str::FromStr;

use judge_base::limits::{Size, Time};
use judge_compare::Spacing;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::SiteBuild;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
pub struct SiteSettings {
    /// The site whose settings fill in those that are left out.
    pub like: Option<String>,
    /// The hosts of its problem pages; their subdomains count too.
    pub hosts: Option<Vec<String>>,
    /// Patterns for a part of a problem's path, with `{contest}` and `{index}`, or with a site-wide `{id}`.
    pub problem_paths: Option<Vec<String>>,
    /// What the names of its problems start with here.
    pub prefix: Option<String>,
    /// What a new problem.toml gets.
    pub compare: Option<Spacing>,
    pub ignore_case: Option<bool>,
    pub route: Option<Route>,
    pub form: Option<Form>,
    pub edition: Option<Edition>,
    pub source_limit: Option<Size>,
    /// The crates that its Rust compiler offers.
    pub crates: Option<Vec<String>>,
    /// The Python packages that it offers, by the judge's name for the language.
    pub packages: BTreeMap<String, Vec<String>>,
    /// How it builds each language, by the judge's name for it.
    pub build: BTreeMap<String, SiteBuild>,
    /// The C and C++ headers, and folders of them, that it offers beside the standard ones.
    pub headers: Option<Vec<String>>,
    /// How the C and C++ directives that it does not compile begin, and the Python imports that fail there.
    pub rejects: Option<Vec<String>>,
    /// The Java class that it runs, outside any package; `public` for whichever class is public.
    pub java_class: Option<String>,
    /// What the site calls each language, by the judge's name for it.
    pub languages: BTreeMap<String, String>,
    /// For those of `languages` that are numbers, the names on its submit page.
    pub language_names: BTreeMap<String, String>,
    /// From the path of a problem page, with `{names}` in it, to the path of its submit page.
    pub submit_pages: BTreeMap<String, String>,
    /// DOMjudge's address.
    pub url: Option<String>,
    /// On DOMjudge or Kattis.
    pub contest: Option<String>,
    /// Where cph-submit polls.
    pub port: Option<u16>,
    /// How long to wait for the verdict, or for cph-submit.
    pub wait: Option<Time>,
}

impl SiteSettings {
    /// These settings, with `base` filling the gaps.
    pub(super) fn over(self, base: Self) -> Self {
        let mut build = base.build;
        for (language, own) in self.build {
            let base = build.entry(language.to_lowercase()).or_default();
            base.standard = own.standard.or(base.standard.take());
            base.flags = own.flags.or(base.flags.take());
        }
        Self {
            like: self.like,
            hosts: self.hosts.or(base.hosts),
            problem_paths: self.problem_paths.or(base.problem_paths),
            prefix: self.prefix.or(base.prefix),
            compare: self.compare.or(base.compare),
            ignore_case: self.ignore_case.or(base.ignore_case),
            route: self.route.or(base.route),
            form: self.form.or(base.form),
            edition: self.edition.or(base.edition),
            source_limit: self.source_limit.or(base.source_limit),
            crates: self.crates.or(base.crates),
            packages: base.packages.into_iter().chain(self.packages).collect(),
            build,
            headers: self.headers.or(base.headers),
            rejects: self.rejects.or(base.rejects),
            java_class: self.java_class.or(base.java_class),
            languages: base.languages.into_iter().chain(self.languages).collect(),
            language_names: base.language_names.into_iter().chain(self.language_names).collect(),
            submit_pages: base.submit_pages.into_iter().chain(self.submit_pages).collect(),
            url: self.url.or(base.url),
            contest: self.contest.or(base.contest),
            port: self.port.or(base.port),
            wait: self.wait.or(base.wait),
        }
    }
}

/// How a submission gets to the site.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Route {
    #[default]
    Browser,
    CphSubmit,
    Domjudge,
    Kattis,
}

/// What the site wants of a solution.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    #[default]
    Program,
    Leetcode,
}

impl FromStr for Form {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        judge_base::text::choose(text, [("program", Self::Program), ("leetcode", Self::Leetcode)])
    }
}

/// A Rust edition: `2021`, or `"2021"` as Cargo.toml has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edition(pub u16);

impl<'de> Deserialize<'de> for Edition {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Year {
            Number(u16),
            Text(String),
        }
        let year = match Year::deserialize(from) {
            Ok(Year::Number(year)) => Some(year),
            Ok(Year::Text(year)) => year.parse().ok(),
            Err(_) => None,
        };
        let edition = year.filter(|year| *year >= 2015 && (year - 2015) % 3 == 0).map(Edition);
        edition.ok_or_else(|| D::Error::custom("this is no Rust edition; write 2015, 2018, 2021 or 2024"))
    }
}

//! judge.toml.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::settings::read_toml;
use super::{Settings, SiteSettings};
use crate::build::{Language, Languages};
use crate::files;

pub struct Config {
    pub defaults: Settings,
    /// What `judge new` and `judge listen` start a solver in.
    pub language: String,
    pub languages: Languages,
    pub sites: BTreeMap<String, SiteSettings>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
struct Stored {
    language: Option<String>,
    defaults: Settings,
    languages: BTreeMap<String, Language>,
    sites: BTreeMap<String, SiteSettings>,
}

impl Config {
    pub fn standard() -> Result<Self> {
        Self::from(Stored::default())
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::from(read_toml(path)?).with_context(|| files::shown(path))
    }

    fn from(Stored { language, defaults, languages, sites }: Stored) -> Result<Self> {
        if defaults.title.is_some() || defaults.url.is_some() || !defaults.expect.is_empty() {
            bail!("`title`, `url` and `expect` belong in a problem.toml, not under [defaults]");
        }
        let language = language.unwrap_or_else(|| "rust".to_owned());
        Ok(Self { defaults, language, languages: Languages::new(languages)?, sites })
    }
}

//! Recognises a problem package, in which only some of the files are cases.

use std::collections::BTreeMap;
use std::io::BufRead;

use anyhow::{Result, bail};
use judge_base::text;
use quick_xml::events::Event;

const POLYGON_FILE: &str = "problem.xml";

pub struct Package<'a> {
    /// `root` is empty, or ends with `/`.
    root: &'a str,
    pub format: Format,
}

#[derive(Clone, Copy)]
pub enum Format {
    Kattis,
    /// The number is the index of the package's problem.xml in the list of files.
    Polygon(usize),
}

impl<'a> Package<'a> {
    /// Returns the package among `paths`, if any. Several are an error: their cases belong to different problems.
    pub fn find(paths: &[&'a str]) -> Result<Option<Self>> {
        let polygon = paths.iter().enumerate().filter_map(|(index, path)| {
            let (root, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
            file.eq_ignore_ascii_case(POLYGON_FILE).then_some((root, Format::Polygon(index)))
        });
        let kattis = paths.iter().filter_map(|path| Some((kattis_root(path)?, Format::Kattis)));
        // A converted package is both, and counts as the later.
        let mut packages: Vec<_> = polygon.chain(kattis).collect::<BTreeMap<_, _>>().into_iter().collect();
        packages.dedup_by(|(inner, _), (outer, _)| inner.starts_with(*outer));
        if let [(first, _), (second, _), more @ ..] = &packages[..] {
            bail!(
                "it holds {} problems ({}, {}{}); import the folder of one, unpacked",
                packages.len(),
                text::visible(first),
                text::visible(second),
                if more.is_empty() { "" } else { ", ..." }
            );
        }
        Ok(packages.pop().map(|(root, format)| Self { root, format }))
    }

    /// Returns the part of `path` that names a case, or why it is none.
    pub fn case_path<'p>(&self, path: &'p str) -> Result<&'p str, &'static str> {
        let below = path.strip_prefix(self.root).unwrap_or_default();
        match self.format {
            Format::Kattis => {
                in_kattis_data(below).ok_or("outside the package's data/sample and data/secret")
            }
            Format::Polygon(_) => below.strip_prefix("tests/").ok_or("outside the package's tests/"),
        }
    }
}

fn kattis_root(path: &str) -> Option<&str> {
    let mut starts = std::iter::once(0).chain(path.match_indices('/').map(|(slash, _)| slash + 1));
    starts.find(|&start| in_kattis_data(&path[start..]).is_some()).map(|start| &path[..start])
}

fn in_kattis_data(path: &str) -> Option<&str> {
    path.strip_prefix("data/").filter(|below| below.starts_with("sample/") || below.starts_with("secret/"))
}

/// Returns how many tests a problem.xml lists for `tests/`. The checker and the validators have unnamed test sets.
pub fn polygon_test_count(xml: impl BufRead) -> Result<Option<usize>> {
    let mut reader = quick_xml::Reader::from_reader(xml);
    let mut buffer = Vec::new();
    let mut in_tests = false;
    let mut in_count = false;
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) if tag.name().as_ref() == "testset" => {
                in_tests = tag.try_get_attribute("name")?.is_some_and(|name| name.value.as_ref() == "tests");
            }
            Event::Start(tag) => in_count = in_tests && tag.name().as_ref() == "test-count",
            Event::Text(count) if in_count => return Ok(Some(count.trim().parse()?)),
            Event::Eof => return Ok(None),
            _ => {}
        }
    }
}

//! From a problem's address to the page on which it is submitted.

use std::collections::BTreeMap;

use crate::bundle::web_address;

/// Where no pattern fits, it is the problem's own page: many sites have the editor there.
pub fn for_submitting(url: &str, pages: &BTreeMap<String, String>) -> Option<String> {
    let address = web_address(url)?;
    let origin = format!("{}://{}", address.scheme_str()?, address.authority()?);
    let mut page = pages.iter().find_map(|(pattern, page)| fill(pattern, address.path(), page));
    // The query may say which contest the submission counts for, as on Luogu.
    if let (Some(page), Some(query)) = (page.as_mut().filter(|page| !page.contains('?')), address.query()) {
        page.insert_str(page.find('#').unwrap_or(page.len()), &format!("?{query}"));
    }
    Some(
        page.map_or_else(|| address.to_string(), |page| format!("{origin}/{}", page.trim_start_matches('/'))),
    )
}

/// `page` with each `{name}` replaced by the part of `path` that stands where `pattern` has it.
fn fill(pattern: &str, path: &str, page: &str) -> Option<String> {
    let [pattern, path] =
        [pattern, path].map(|text| text.split('/').filter(|part| !part.is_empty()).collect::<Vec<_>>());
    let start = (pattern.len() == path.len()).then(|| page.to_owned())?;
    pattern.into_iter().zip(path).try_fold(start, |page, (wanted, found)| match wanted.starts_with('{') {
        true => Some(page.replace(wanted, found)),
        false => wanted.eq_ignore_ascii_case(found).then_some(page),
    })
}

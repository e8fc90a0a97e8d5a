//! Accepts exactly the inputs that README.md describes.

mod input;

use std::collections::HashSet;

fn main() -> Result<(), algo::scan::Error> {
    let (first, _, list) = input::read()?;
    if first.len() > 10 {
        return Err(format!("expected words of 1 to 10 letters, found {}", first.len()).into());
    }
    if !(1..=5000).contains(&list.len()) {
        return Err(format!("expected a list of 1 to 5000 words, found {}", list.len()).into());
    }
    let mut seen = HashSet::new();
    match list.iter().find(|&word| !seen.insert(word)) {
        Some(word) => Err(format!("the list holds `{word}` twice").into()),
        None => Ok(()),
    }
}

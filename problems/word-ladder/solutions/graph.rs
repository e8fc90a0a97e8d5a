//! Build the whole graph first, by trying 26 letters at each position of each word; then BFS.

#[path = "../input.rs"]
mod input;

use algo::bfs::Bfs;
use std::collections::HashMap;

struct Solution;

impl Solution {
    pub fn ladder_length(begin_word: String, end_word: String, word_list: Vec<String>) -> i32 {
        let index: HashMap<&[u8], usize> = word_list.iter().map(String::as_bytes).zip(0..).collect();
        let Some(&last) = index.get(end_word.as_bytes()) else { return 0 };

        let neighbours = |word: &String| {
            let mut found = Vec::new();
            let mut changed = word.clone().into_bytes();
            for (position, own) in word.bytes().enumerate() {
                for letter in (b'a'..=b'z').filter(|&letter| letter != own) {
                    changed[position] = letter;
                    found.extend(index.get(&changed[..]));
                }
                changed[position] = own;
            }
            found
        };
        let graph: Vec<Vec<usize>> = word_list.iter().chain([&begin_word]).map(neighbours).collect();

        let first = index.get(begin_word.as_bytes()).copied().unwrap_or(word_list.len());
        let search = Bfs::new(vec![false; graph.len()], [first]);
        let steps = search.distance_to(|&word| word == last, |&word| graph[word].iter().copied());
        steps.map_or(0, |steps| steps as i32 + 1)
    }
}

fn main() -> Result<(), algo::scan::Error> {
    let (first, last, list) = input::read()?;
    println!("{}", Solution::ladder_length(first, last, list));
    Ok(())
}

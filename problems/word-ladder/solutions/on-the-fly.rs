//! BFS with no graph: try 26 letters at each position of a word only once the search has reached it.

#[path = "../input.rs"]
mod input;

use algo::bfs::Bfs;
use std::collections::HashSet;

struct Solution;

impl Solution {
    pub fn ladder_length(begin_word: String, end_word: String, word_list: Vec<String>) -> i32 {
        let listed: HashSet<&[u8]> = word_list.iter().map(String::as_bytes).collect();
        let Some(&last) = listed.get(end_word.as_bytes()) else { return 0 };

        let neighbours = |word: &&[u8]| {
            let mut found = Vec::new();
            for position in 0..word.len() {
                let mut changed = word.to_vec();
                for letter in b'a'..=b'z' {
                    changed[position] = letter;
                    found.extend(listed.get(&changed[..]).copied());
                }
            }
            found
        };
        let search = Bfs::new(HashSet::new(), [begin_word.as_bytes()]);
        search.distance_to(|&word| word == last, neighbours).map_or(0, |steps| steps as i32 + 1)
    }
}

fn main() -> Result<(), algo::scan::Error> {
    let (first, last, list) = input::read()?;
    println!("{}", Solution::ladder_length(first, last, list));
    Ok(())
}

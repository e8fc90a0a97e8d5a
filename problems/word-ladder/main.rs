//! LeetCode 127 by bidirectional BFS, over words that are grouped by wildcard pattern.

mod buckets;
mod input;

use algo::bfs::Bfs;
use algo::bidirectional;
use buckets::Buckets;

struct Solution;

impl Solution {
    pub fn ladder_length(begin_word: String, end_word: String, mut word_list: Vec<String>) -> i32 {
        let Some(last) = word_list.iter().position(|word| *word == end_word) else { return 0 };
        if begin_word == end_word {
            return 1;
        }
        let first = word_list.len();
        word_list.push(begin_word);

        // Both searches may empty the same buckets: before one needs a bucket that the other took, they have met.
        let buckets = Buckets::new(word_list);
        let neighbours = |&word: &usize| buckets.take_neighbours(word);
        let search_from = |word| Bfs::new(vec![false; first + 1], [word]);
        let steps = bidirectional::distance(search_from(first), search_from(last), neighbours, neighbours);
        steps.map_or(0, |steps| steps as i32 + 1)
    }
}

fn main() -> Result<(), algo::scan::Error> {
    let (first, last, list) = input::read()?;
    println!("{}", Solution::ladder_length(first, last, list));
    Ok(())
}

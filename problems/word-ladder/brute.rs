//! Level by level, comparing every word of a level with every word not used yet.

mod input;

struct Solution;

impl Solution {
    pub fn ladder_length(begin_word: String, end_word: String, word_list: Vec<String>) -> i32 {
        if !word_list.contains(&end_word) {
            return 0;
        }
        let adjacent = |a: &str, b: &str| a.bytes().zip(b.bytes()).filter(|(a, b)| a != b).count() == 1;
        let (mut level, mut unused) = (vec![begin_word], word_list);
        let mut length = 1;
        while !level.contains(&end_word) {
            (level, unused) =
                unused.into_iter().partition(|word| level.iter().any(|old| adjacent(old, word)));
            if level.is_empty() {
                return 0;
            }
            length += 1;
        }
        length
    }
}

fn main() -> Result<(), algo::scan::Error> {
    let (first, last, list) = input::read()?;
    println!("{}", Solution::ladder_length(first, last, list));
    Ok(())
}

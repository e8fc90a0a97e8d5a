//! The benchmark's inputs, the same on every run.

use crate::layout;
use crate::map::Map;
use algo::random::Rng;
use std::collections::HashSet;

pub const SHAPES: [&str; 4] = ["open", "scattered", "winding", "snake"];

/// A square maze whose two corners are open.
pub fn walls(shape: &str, side: usize) -> Vec<Vec<bool>> {
    let rng = &mut Rng::new(1);
    let mut walls = match shape {
        "open" => layout::scattered(rng, side, side, 0),
        "scattered" => layout::scattered(rng, side, side, 30),
        "winding" => layout::winding(rng, side, side),
        _ => layout::snake(rng, side, side),
    };
    // Room around the corners, so that neither is shut in by chance.
    for row in 0..8 {
        walls[row][..8].fill(false);
        walls[side - 1 - row][side - 8..].fill(false);
    }
    walls
}

pub fn maze(walls: &[Vec<bool>]) -> String {
    let line =
        |row: &Vec<bool>| row.iter().map(|&wall| if wall { "1" } else { "0" }).collect::<Vec<_>>().join(" ");
    format!("{0} {0}\n{1}\n", walls.len(), walls.iter().map(line).collect::<Vec<_>>().join("\n"))
}

pub fn labyrinth(walls: &[Vec<bool>]) -> String {
    Map { walls: walls.to_vec(), a: (0, 0), b: (walls.len() - 1, walls.len() - 1) }.to_string()
}

/// `count` words, as LeetCode's test box holds them, with a ladder from the first made to the last. In a `bush`
/// each is one letter off any earlier word; in a `chain`, off the one before, so that a search meets them all.
pub fn words(shape: &str, count: usize, length: usize) -> String {
    let mut rng = Rng::new(1);
    let mut words = vec![vec![b'a'; length]];
    let mut seen: HashSet<_> = words.iter().cloned().collect();
    while words.len() < count {
        let parent = if shape == "chain" { words.len() - 1 } else { rng.below(words.len()) };
        let mut word = words[parent].clone();
        word[rng.below(length)] = b'a' + rng.below(26) as u8;
        if seen.insert(word.clone()) {
            words.push(word);
        }
    }
    let mut words: Vec<_> =
        words.iter().map(|word| format!("\"{}\"", String::from_utf8_lossy(word))).collect();
    let ends = format!("{}\n{}", words[0], words[count - 1]);
    rng.shuffle(&mut words);
    format!("{ends}\n[{}]\n", words.join(","))
}

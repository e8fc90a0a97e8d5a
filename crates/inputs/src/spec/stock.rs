//! A stock is what some lines of an `either` add and others take away, such as the items of a stack or a set.

use std::collections::HashMap;

#[derive(Clone, Debug)]
pub struct Stock {
    /// The stock is empty at the start of each run of this block.
    pub block: usize,
    /// This variable is the first token of the lines.
    pub tag: usize,
    /// The first line adds, the second takes away, and any others only need what they name to be there.
    pub uses: Vec<Use>,
    pub line: usize,
}

/// A use says what one line of the `either` does with the stock.
#[derive(Clone, Debug)]
pub struct Use {
    pub branch: usize,
    /// These variables say which item is meant. Without any, all items are alike.
    pub keys: Vec<usize>,
    /// This variable says how many are meant. Without it, one is.
    pub amount: Option<usize>,
}

/// An item has the number and the letters of each key.
pub type Item = Vec<(i128, Vec<u8>)>;

#[derive(Default)]
pub struct Contents {
    /// Each item that is present has its amount here.
    pub items: Vec<(Item, i128)>,
    indices: HashMap<Item, usize>,
}

impl Stock {
    /// Finds the use of the line that `branch` chooses, with its rank among the uses.
    pub fn use_in(&self, branch: i128) -> Option<(usize, &Use)> {
        self.uses.iter().enumerate().find(|(_, one)| one.branch as i128 == branch)
    }
}

impl Contents {
    /// Applies the use of this `rank`, and returns whether there is enough for it.
    pub fn apply(&mut self, rank: usize, item: Item, amount: i128) -> bool {
        let index = *self.indices.entry(item.clone()).or_insert_with(|| {
            self.items.push((item, 0));
            self.items.len() - 1
        });
        let present = self.items[index].1;
        let left = if rank == 0 { present.saturating_add(amount) } else { present.saturating_sub(amount) };
        if rank < 2 {
            self.items[index].1 = left;
        }
        if self.items[index].1 == 0 {
            self.indices.remove(&self.items.swap_remove(index).0);
            if let Some((moved, _)) = self.items.get(index) {
                self.indices.insert(moved.clone(), index);
            }
        }
        left >= 0
    }
}

// Paste LeetCode's code over this. It needs no `struct Solution` and no main.
impl Solution {}

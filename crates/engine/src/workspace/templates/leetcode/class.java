// Paste LeetCode's code over this. It needs no imports and no main.
class Solution {
}

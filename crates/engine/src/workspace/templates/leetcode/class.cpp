// Paste LeetCode's code over this. It needs no includes and no main.
class Solution {
public:
};

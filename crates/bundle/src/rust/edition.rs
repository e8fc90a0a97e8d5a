//! These edits let code of an older edition keep its meaning in a newer one.

use std::ops::Range;

use super::tokens::RustToken;

pub fn upgrades(tokens: &[RustToken], from: u16, to: u16) -> Vec<(Range<usize>, &'static str)> {
    let crosses = |edition| from < edition && edition <= to;
    let upgrade = |(at, token): (usize, &RustToken)| {
        let before = |distance| at.checked_sub(distance).map_or("", |at| tokens[at].text);
        let is_fragment = before(1) == ":" && before(3) == "$";
        match token.text {
            _ if before(1) == "$" => None,
            "try" if crosses(2018) => Some((token.start..token.start, "r#")),
            "gen" if crosses(2024) => Some((token.start..token.start, "r#")),
            "pat" if crosses(2021) && is_fragment => Some((token.range(), "pat_param")),
            "expr" if crosses(2024) && is_fragment && has_rule_for_placeholder(tokens) => {
                Some((token.range(), "expr_2021"))
            }
            // `0...9` is a pattern. After a comma, `...` ends the parameters of a C function.
            "." if crosses(2021) && before(1) == ".." && before(2) != "," => {
                (tokens[at - 1].end() == token.start).then(|| (token.range(), "="))
            }
            _ => None,
        }
    };
    tokens.iter().enumerate().filter_map(upgrade).collect()
}

/// From 2024 on, `expr` also matches `_` and `const { }`, and could take them from a later rule.
fn has_rule_for_placeholder(tokens: &[RustToken]) -> bool {
    tokens.iter().any(|token| matches!(token.text, "_" | "const"))
}

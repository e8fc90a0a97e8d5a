//! LeetCode's form: a class with no `main`, in each language that has a driver.

mod cases;
mod classics;
mod languages;
mod spec;
#[path = "../support/mod.rs"]
mod support;
mod workflow;

use support::Lab;

const URL: &str = "url = 'https://leetcode.com/problems/made-up/'\n";

/// A workspace with the problem `p`.
fn problem(file: &str, source: &str) -> Lab {
    let lab = Lab::workspace().sharing_headers();
    lab.write("problems/p/problem.toml", URL).write(&format!("problems/p/{file}"), source);
    lab
}

/// As `cases/p/0`, `cases/p/1` and so on.
fn add_cases(lab: &Lab, cases: &[(&str, &str)]) {
    for (index, (input, answer)) in cases.iter().enumerate() {
        lab.case(&format!("cases/p/{index}"), input, answer);
    }
}

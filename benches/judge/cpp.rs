//! Times the wait for a C++ verdict. The goal in each race is at most 0.35x the plain compiler.

use std::cell::Cell;

use anyhow::Result;

use crate::measure::{finish, race};
use crate::site::Site;

const BFS: &str = r#"#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, m;
    cin >> n >> m;
    vector<string> grid(n);
    for (auto& row : grid) cin >> row;
    vector<vector<int>> steps(n, vector<int>(m, -1));
    queue<pair<int, int>> open;
    open.push({0, 0});
    steps[0][0] = 0;
    for (; !open.empty(); open.pop()) {
        auto [r, c] = open.front();
        for (auto [a, b] : {pair{r + 1, c}, {r - 1, c}, {r, c + 1}, {r, c - 1}}) {
            if (a < 0 || a >= n || b < 0 || b >= m || grid[a][b] != '.' || steps[a][b] >= 0) continue;
            steps[a][b] = steps[r][c] + 1;
            open.push({a, b});
        }
    }
    cout << steps[n - 1][m - 1] << '\n';
}
"#;

const PRAGMAS: &str = "#pragma GCC optimize(\"O3,unroll-loops\")\n";
const SANITIZERS: &str =
    "-Og -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS";

pub fn edits(site: &Site) -> Result<()> {
    site.write("judge.toml", [""])?;
    for number in 1..=3 {
        site.write(&format!("cases/bfs/{number}.in"), [format!("1 {number}\n{}\n", ".".repeat(number))])?;
        site.write(&format!("cases/bfs/{number}.out"), [format!("{}\n", number - 1)])?;
    }
    let edits = Cell::new(0);
    let sanitizers = format!("-std=gnu++20 {SANITIZERS}");
    for (title, top, flags, judge) in [
        ("edit a C++ solver, get the verdict", "", "-std=gnu++20 -O2", "judge"),
        ("the same, with a pragma first", PRAGMAS, "-std=gnu++20 -O2", "judge"),
        ("the same, with --debug", "", &sanitizers, "judge --debug"),
        ("edit, bundle and prove", "", "-std=c++23 -O2", "judge bundle bfs --site codeforces"),
    ] {
        let edit = || {
            edits.set(edits.get() + 1);
            site.write("problems/bfs/main.cpp", [top, BFS, &format!("int edits = {};\n", edits.get())])
        };
        edit()?;
        finish(site.command(judge).env("JUDGE_PRECOMPILE", "wait"), 0)?;
        let plain = site.contender("g++, the build alone", &format!("g++ {flags} problems/bfs/main.cpp"));
        race(title, 7, [plain, site.contender("judge", judge)].map(|one| one.after(edit)).into())?;
    }
    Ok(())
}

//! Times runs in which the judge mostly waits: a long interaction, and a solver that never ends.

use std::time::Duration;

use anyhow::Result;

use crate::measure::{Contender, race};
use crate::site::Site;

const ASK: &str = r#"#include <stdio.h>
int main(void) {
    for (int turn = 0, reply; turn < 100000; turn++) {
        printf("%d\n", turn);
        fflush(stdout);
        if (scanf("%d", &reply) != 1 || reply != turn) return 1;
    }
}
"#;

const ECHO: &str = r#"#include <stdio.h>
int main(void) {
    for (int number; scanf("%d", &number) == 1; fflush(stdout)) printf("%d\n", number);
}
"#;

pub fn interaction(site: &Site) -> Result<()> {
    site.compile("ask", ASK)?;
    site.compile("echo", ECHO)?;
    site.sums("cases", 1)?;
    site.run("mkfifo back")?;
    race(
        "100,000 round trips of an interaction",
        9,
        vec![
            site.contender("two pipes", "sh -c './echo < back | ./ask > back'"),
            site.contender("judge", "judge test ask.c --interactor echo.c --cases cases --time-limit 20"),
        ],
    )
}

pub fn endless(site: &Site) -> Result<()> {
    site.compile("endless", "int main(void) { for (;;) {} }")?;
    site.sums("cases", 12)?;
    let limits = Contender::new("12 limits / 2", || {
        std::thread::sleep(Duration::from_secs(6));
        Ok(None)
    });
    let line = "judge test --command ./endless --cases cases --time-limit 1 -j 2";
    race("an endless solver on 12 cases, 2 jobs", 3, vec![limits, site.failing("judge", line)])
}

//! Times generating and validating by input.spec, and probing.

use anyhow::Result;

use crate::measure::race;
use crate::site::Site;

const SPEC: &str = "n\na[n]\nn = 10^6\n-10^9 <= a <= 10^9\n";

const GENERATOR: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(void) { puts("1000000"); for (int i = 0; i < 1000000; i++) printf("%d ", rand() % 2000000001 - 1000000000); }
"#;

const READER: &str = r#"#include <stdio.h>
int main(void) { long x, sum = 0; while (scanf("%ld", &x) == 1) sum += x; printf("%ld\n", sum); }
"#;

pub fn million_numbers(site: &Site) -> Result<()> {
    site.write("judge.toml", [""])?;
    site.write("problems/sum/input.spec", [SPEC])?;
    site.write("problems/sum/main.c", [READER])?;
    site.compile("generator", GENERATOR)?;
    site.compile("reader", READER)?;
    let clear = || site.run("rm -rf cases");
    let add = "judge add sum --generate 1 --size 1000000000 --no-validate";
    race(
        "generate 10^6 numbers into a case",
        11,
        vec![
            site.contender("printf in C", "sh -c './generator > generated'"),
            site.contender("judge", add).after(clear),
        ],
    )?;
    race(
        "validate a case of 10^6 numbers",
        11,
        vec![
            site.contender("scanf in C", "sh -c './reader < cases/sum/gen/1.in'"),
            site.contender("judge", "judge spec sum"),
        ],
    )?;
    probe(site)
}

fn probe(site: &Site) -> Result<()> {
    site.write("problems/sum/input.spec", [SPEC.replace("n = 10^6", "1 <= n <= 2*10^5")])?;
    site.write("problems/sum/problem.toml", ["time-limit = '1s'\n"])?;
    site.write("problems/sum/solutions/overflow.c", [READER.replace("sum += x", "sum = (int)sum + (int)x")])?;
    let quadratic = "for (volatile long i = sum++; i > 0; i--) {}";
    site.write("problems/sum/solutions/quadratic.c", [READER.replace("sum += x;", quadratic)])?;
    let clear = || site.run("rm -rf cases");
    race(
        "probe a C solver, n up to 2*10^5, limit 1 s; the median has no build in it",
        5,
        vec![
            site.failing("an overflow", "judge probe sum --solution overflow").after(clear),
            site.failing("a quadratic one", "judge probe sum --solution quadratic").after(clear),
        ],
    )
}

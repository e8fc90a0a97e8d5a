//! Naming the sub-test that fails.

use crate::spec::{SUMS, sums};
use crate::support::Lab;

/// Of 40 sub-tests, the 31st has a 77.
fn lab(solver: &str, answer: impl Fn(usize, usize) -> String) -> Lab {
    let lab = Lab::workspace();
    let numbers = (1..=40).map(|place| (place, if place == 31 { 77 } else { place }));
    let input: String = numbers.clone().map(|(_, number)| format!("2\n{number} 1\n")).collect();
    lab.case(
        "cases/p/1",
        format!("40\n{input}"),
        numbers.map(|(place, number)| answer(place, number + 1)).collect::<String>(),
    );
    lab.write("problems/p/main.sh", solver);
    lab
}

fn plain(_: usize, sum: usize) -> String {
    format!("{sum}\n")
}

#[test]
fn a_wrong_answer_or_a_crash_names_its_sub_test() {
    for bug in ["[ $x = 77 ] && x=0", "[ $x = 77 ] && exit 3"] {
        let lab = lab(&sums(bug), plain);
        lab.judge("p").exits(1).says("sub-test 31 of 40 fails, and alone too").says("63 │ 77 1");
        let found = &lab.write("problems/p/input.spec", SUMS).test("p").json()["sub_tests"][0];
        assert_eq!(
            (&found["number"], &found["line"], &found["fails_alone"]),
            (&31.into(), &62.into(), &true.into())
        );
    }
}

#[test]
fn state_that_is_left_over_is_told_apart() {
    let solver = sums("[ \"$last\" = 77 ] && [ $s = 0 ] && x=0; [ $s = 0 ] && last=$x");
    lab(&solver, plain).judge("p").says("sub-test 32 of 40 fails only after others");
    let numbered = solver.replace("echo $s", "k=$((k + 1)); echo \"Case #$k: $s\"");
    lab(&numbered, |place, sum| format!("Case #{place}: {sum}\n"))
        .judge("p")
        .says("sub-test 32 of 40 fails only after others");
}

#[test]
fn answers_may_differ_in_length() {
    let solver =
        sums("[ $x = 77 ] && x=0").replace("echo $s", "[ $s -lt 20 ] && [ $s -gt 1 ] && echo small; echo $s");
    let answer = |_, sum| format!("{}{sum}\n", if sum < 20 { "small\n" } else { "" });
    lab(&solver, answer).judge("p").says("sub-test 31 of 40 fails, and alone too");
}

#[test]
fn the_rows_of_a_list_are_no_sub_tests() {
    let lab = Lab::workspace();
    lab.write(
        "problems/p/main.sh",
        "read n; s=0; while read x; do [ $x = 7 ] && x=0; s=$((s + x)); echo $s; done",
    );
    lab.case("cases/p/running-sums", "4\n1\n2\n3\n7\n", "1\n3\n6\n13\n").case(
        "cases/p/one-answer",
        "2\n7\n1\n",
        "8\n",
    );
    lab.judge("p").exits(1).says("2 WA").never_says("sub-test");
}

#[test]
fn lines_that_are_broken_otherwise_blame_no_other_sub_test() {
    let solver = sums("[ $x = 77 ] && x=0");
    let spaced = |_, sum| format!("{sum}\n\n");
    lab(&solver, spaced).judge("p --compare tokens").says("sub-test 31 of 40 fails, and alone too");
    lab(&solver, spaced).judge("p").exits(1).says("line 2").never_says("sub-test");
    let spread = solver.replace("echo $s", "echo is; echo $s");
    let lab = lab(&spread, |_, sum| format!("is {sum}\n"));
    lab.judge("p --compare tokens").exits(1).says("`78`").never_says("sub-test");
}

#[test]
fn stress_packs_sub_tests_and_goes_on_where_a_pack_is_too_much_for_the_brute() {
    let lab = Lab::workspace();
    lab.write("problems/p/input.spec", SUMS).write("problems/p/brute.sh", sums("true"));
    lab.write("problems/p/main.sh", sums("[ $t -ge 40 ] && x=0"));
    lab.judge("stress p --seed 1 --runs 205 --shrink-time 0.1").exits(1).says("WA in run 203");

    std::fs::remove_dir_all(lab.path("cases")).unwrap();
    let filling = format!("[ $t -ge 40 ] && {} fill 3000", crate::support::rogue());
    lab.write("problems/p/main.sh", sums("true")).write("problems/p/brute.sh", sums(&filling));
    lab.judge("stress p --seed 1 --runs 204").exits(0).says("on many sub-tests at once");
}

use super::*;
use crate::leetcode::{Callable, Type};
use crate::spec::source::{Constraint, Origin};

fn bytes<'a>(inputs: &[&'a str]) -> Vec<&'a [u8]> {
    inputs.iter().map(|input| input.as_bytes()).collect()
}

fn stated(layout: Vec<Item>, constraints: &[&str]) -> Source {
    let constraint = |&text: &&str| Constraint { text: text.into(), origin: Origin::Statement };
    Source { layout, constraints: constraints.iter().map(constraint).collect(), ..Source::default() }
}

fn added(source: Source, inputs: &[&str], signature: Option<&Signature>) -> Option<Vec<String>> {
    Some(complete(source, &bytes(inputs), signature)?.guesses().map(String::from).collect())
}

#[test]
fn completing_adds_only_what_is_missing() {
    let rows: [(&str, &[&str], &[&str]); 13] = [
        ("2\n5 7\n", &["1 <= n <= 9", "0 <= a <= 99"], &[]),
        ("2\n5 7\n", &["1 <= n", "a <= 99"], &["n <= 2", "5 <= a"]),
        ("2\n5 105\n", &["1 <= n <= 9"], &["5 <= a <= 104+1"]),
        ("3 8\n", &["1 <= n <= m"], &["m <= 8"]),
        ("1001 7\n", &["1 <= n <= 10^9"], &["7 <= m <= 7"]),
        ("3 aba\n", &["1 <= n <= 9", "len(m) = n"], &["m in [ab]"]),
        ("3 121\n", &["1 <= n <= 9", "len(m) = n"], &["m in [12]"]),
        ("3 aba\n", &["1 <= n <= 9", "m in [a-z]"], &["len(m) = n"]),
        ("7 aba\n", &["1 <= n <= 9"], &["m in [ab]", "len(m) <= 3"]),
        ("0.25\n", &["0 <= n <= 1"], &["decimals(n) <= 2"]),
        ("0.25 1\n", &["0.1 <= n <= 1"], &["1 <= m <= 1"]),
        ("0.12345678\n", &["0.1 <= n <= 1"], &["decimals(n) <= 8"]),
        ("4\n1 2\n2 3\n2 4\n", &["2 <= n <= 99", "tree(x, y)"], &["1 <= x <= n", "1 <= y <= n"]),
    ];
    for (input, constraints, guesses) in rows {
        let source = stated(draft_layout(&bytes(&[input])).unwrap(), constraints);
        assert_eq!(added(source, &[input], None).expect(input), guesses, "{input}{constraints:?}");
    }
}

#[test]
fn a_name_that_no_input_has_gets_a_modest_range() {
    let layout = || draft_layout(&bytes(&["3 8 5\n"])).unwrap();
    let guesses = added(stated(layout(), &["50 <= n", "len(k) <= n"]), &[], None).unwrap();
    assert_eq!(guesses, ["k in [a-z]", "n <= 59", "1 <= m <= 10"]);
}

#[test]
fn no_guess_mends_a_source_that_rejects_an_input() {
    let layout = || draft_layout(&bytes(&["3 8\n"])).unwrap();
    assert_eq!(added(stated(layout(), &["n <= 2"]), &["3 8\n"], None), None);
    assert_eq!(added(stated(layout(), &["z <= 2"]), &["3 8\n"], None), None);
    assert_eq!(added(stated(layout(), &[]), &["3\n"], None), None);
}

#[test]
fn parameters_are_completed_too() {
    let parameters = vec![("s".into(), Type::Text), ("words".into(), Type::List(Type::Text.into()))];
    let signature = Signature { first: Callable { name: "f".into(), parameters }, methods: Vec::new() };
    let source = stated(Vec::new(), &["s in [a-z]", "1 <= s.length <= 9", "1 <= words[i].length <= 5"]);
    let guesses = added(source, &["\"ab\"\n[\"x\",\"yx\"]\n"], Some(&signature)).unwrap();
    assert_eq!(guesses, ["words[i] in [xy]", "len(words) <= 2"]);
}

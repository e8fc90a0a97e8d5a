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

fn drafted(inputs: &[&str], fit: Fit) -> String {
    let source = draft(&bytes(inputs), None, fit).unwrap();
    let spec = source.compile(None).unwrap();
    assert!(inputs.iter().all(|input| spec.read(input.as_bytes()).is_ok()), "{source}");
    source.to_string()
}

#[test]
fn a_tight_draft_has_the_relations_that_all_inputs_show() {
    let rows: [(&[&str], &str); 7] = [
        (&["10 25\n", "40 40\n", "7 30\n"], "n <= m"),
        (&["3\n10 25\n40 40\n7 30\n"], "x <= y"),
        (&["3\n20 20 50\n", "2\n7 90\n"], "sorted(a)"),
        (&["4\n30 20 50 11\n", "4\n90 7 20 8\n"], "distinct(a)"),
        (&["4\n9 8\n8 9\n9 9\n7 70\n", "4\n9 8\n8 7\n7 7\n70 7\n"], "distinct(x, y)"),
        (&["4 5\n2 1\n1 3\n3 2\n4 3\n4 1\n"], "simple(x, y)"),
        (&["3\n3 1 2\n"], "permutation(a)"),
    ];
    for (inputs, relation) in rows {
        let has_relation = |fit| drafted(inputs, fit).lines().any(|line| line.starts_with(relation));
        assert!(has_relation(Fit::Tight) && !has_relation(Fit::Loose), "{}", drafted(inputs, Fit::Tight));
    }
    assert!(!drafted(&["3\n20 20 50\n", "2\n90 7\n"], Fit::Tight).contains("sorted"));
}

#[test]
fn queries_are_told_from_edges() {
    let rows = [
        ("9 5\n1 2 8\n2 7 3\n1 4 4\n2 9 1\n1 1 9\n", Some("1 x y\n        2 z u\n")),
        ("5\nadd 4\ndel 4\nadd 7\nadd 9\ndel 7\n", Some("\"add\" x\n        \"del\" y\n")),
        ("2\n2\n1 7\n2 8 9\n3\n3\n1 9\n2 6 6\n", Some("2 y z\n            3\n")),
        ("9 5\n1 2\n1 8\n1 9\n2 7\n2 3\n", None),
        ("5\n1 0\n0 1\n1 1\n0 0\n1 0\n", None),
    ];
    for (input, branches) in rows {
        let text = drafted(&[input], Fit::Tight);
        assert!(branches.map_or(!text.contains("either"), |branches| text.contains(branches)), "{text}");
    }
}

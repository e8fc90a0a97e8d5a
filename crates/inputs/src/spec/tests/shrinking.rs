use super::*;

/// Takes the first edit that keeps `fails`, until there is none.
fn shrunk(source: &str, input: &str, fails: impl Fn(&Values) -> bool) -> String {
    let spec = parse(source);
    let mut values = spec.read(input.as_bytes()).unwrap();
    loop {
        let edits = spec.drops(&values).chain(spec.simplifications(&values));
        let Some(smaller) = edits.filter_map(|edit| spec.edited(&values, &edit)).find(&fails) else {
            return text_of(&spec, &values);
        };
        values = smaller;
    }
}

#[test]
fn shrinking_follows_the_structure() {
    let has = |var: usize, least: i128| {
        move |values: &Values| values.0[var].numbers.iter().any(|&number| number >= least)
    };
    assert_eq!(shrunk(SUMS, "3\n2 2\n1 -2\n4 3\n5 900 7 8\n1 1\n3\n", has(5, 777)), "1\n1 1\n777\n");
    assert_eq!(shrunk(TREE, "5\n4 2 1\n2 5 2\n3 5 70\n1 4 3\n", has(4, 50)), "2\n2 1 50\n");
    assert_eq!(shrunk(GRID, "3 4\n#.A#\n....\n.#.B\n", |_| true), "2 2\nA.\n.B\n");
    assert_eq!(
        shrunk(QUERIES, "4 3\n5 6 7 8\n1 2 9\n2 3 4\n1 4 4\n", |values| !values.0[8].numbers.is_empty()),
        "1 1\n1\n2 1 1\n"
    );
    let falls = |values: &Values| !values.0[2].numbers.is_sorted();
    assert_eq!(shrunk("n\np[n]\n1 <= n <= 9\npermutation(p)", "5\n1 2 5 3 4\n", falls), "2\n2 1\n");
    assert_eq!(
        shrunk("s\ns in [a-z]\n|s| <= 99", "hello\n", |values| values.0[0].letters.ends_with(b"lo")),
        "lo\n"
    );
}

//! Reading specs and inputs, and drafting.

use super::*;

#[test]
fn constraints_are_read_as_statements_spell_them() {
    let spellings = [
        "1 ≤ n ≤ 2·10^5",
        r"$1 \le n \leq 2\cdot 10^{5}$",
        "1 <= n <= 2 × 10⁵",
        "(1≤n≤200 000).",
        "1<=n<=200,000",
        "2e5 >= n > 0",
        r"- $1 \le n \le 2 \times 10^5$",
        r"1 \leq n \leq 200\,000",
        "1 <= n <= 2.0 * 10**5",
        "0 < 2n < 400002",
        "1 <= n; n <= min(10^9, 4*10^5/2)",
        r"1 \le n \le \frac{4 \cdot 10^5}{2}",
    ];
    for spelling in spellings {
        assert_eq!(parse(&format!("\u{feff}n\r\n{spelling}\r\n")).vars[0].range, (1, 200_000), "{spelling}");
    }
    let arrays = [
        "−10^9 ≤ a_i ≤ 10⁹",
        "|aᵢ| ≤ 1e9",
        r"-10^9 \le a_{i} \le 10^9 (1 \le i \le n)",
        "-10^9 <= a[i] <= 10^9",
        r"* $-10^9 \le a\_i \le 10^9$",
        r"-10^9 \le a_1, a_2, \dots, a_n \le 10^9",
        "-10^9 ≤ ai ≤ 10^9, 1 ≤ n ≤ 5",
    ];
    for spelling in arrays {
        assert_eq!(
            parse(&format!("n\na[n]\n1 <= n <= 9\n{spelling}")).vars[2].range,
            (-1_000_000_000, 1_000_000_000),
            "{spelling}"
        );
    }
    let two = parse("n m\n1 <= n <= 5, 2 <= m <= 7");
    assert_eq!([two.vars[0].range, two.vars[1].range], [(1, 5), (2, 7)]);
}

#[test]
fn mistakes_have_a_place_and_a_remedy() {
    let mistakes = [
        ("n\na[m]\n1 <= n, a <= 9", (2, 3), "no line of the layout has `m`"),
        ("n\n1 <= N <= 9", (2, 6), "did you mean `n`"),
        ("n k\n1 <= n <= 9", (1, 3), "`k` has no bounds"),
        ("n\n1 <= n", (1, 1), "no upper bound"),
        ("s\ns in [a-z]", (1, 1), "`len(s) <= 10^5`"),
        ("n k\n1 <= n <= 9\n10 <= k <= n", (3, 1), "at least 10 and at most 9"),
        ("t\nrepeat t:\n n\n5 <= t, n <= 9\nsum(n) <= 20", (5, 1), "at least 25"),
        ("n\nrepeat n\n a", (2, 9), "expected `:`"),
        ("n\nrepeat n:\na", (2, 10), "indented"),
        ("n\na_1 a_2 ... a_n", (2, 9), "`a[n]`"),
        ("n\na[n]\na_i < a_j", (3, 7), "neighbours"),
        ("n\na[n]\ndistnct(a)", (3, 1), "did you mean `distinct`"),
        ("x\nx in [1, 10^9]", (2, 6), "1 <= x <= 10^9"),
        ("x\n1 <= x + 1 <= 10^100", (2, 15), "plain bound"),
        ("s\ns in [a-z]\n1 <= s <= 5", (3, 6), "`len(s)`"),
        ("n\n- 1 <= n <= 5", (2, 1), "bullet"),
        ("n m\na[n]\nb[m]\na <= b", (4, 1), "different blocks"),
        ("n\nrepeat n:\n a\nrepeat n:\n a\ndistinct(a)", (6, 10), "rename one"),
        ("n n", (1, 3), "another name"),
    ];
    for (source, (line, column), remedy) in mistakes {
        let Mistake { at, message } = Spec::parse(source).unwrap_err();
        assert!(
            (at.line, at.column) == (line, column) && message.contains(remedy),
            "{source}: {at:?} {message}"
        );
    }
}

#[test]
fn violations_name_the_line_and_the_constraint() {
    let cases = [
        (
            SUMS,
            "1\n2 3\n1 2\n",
            "line 2: k = 3 with n = 2, which breaks `1 <= k <= n <= 2*10^5` (input.spec:6)",
        ),
        (SUMS, "1\n\n3 1\n1 2\n", "line 4: expected value 3 of 3 of `a`, found the end of the input"),
        (SUMS, "1\n1 1\n1 2\n", "line 3: expected the end of the line, found `2`"),
        (SUMS, "1\n1 1\n1\n7", "line 4: expected the end of the input, found `7`"),
        (SUMS, "1\n1 1\n01\n", "line 3: expected an integer"),
        (SUMS, "1\n999999999999 1\n1\n", "line 2: n = 999999999999"),
        (TREE, "4\n1 2 0\n2 1 0\n3 4 0\n", "line 3: the edge 2 1 closes a cycle"),
        (GRID, "1 2\nAx\n", "line 2: character 2 of `row` is `x`"),
        (GRID, "2 2\nA.\nAB\n", "line 3: the count up to here is 2"),
        (QUERIES, "1 1\n5\n3 1 1\n", "line 3: expected `1` or `2`, found `3`"),
        (SPECS[4], "3 3\n1 2\n2 3\n1 2\n", "line 4: the edge 1 2 comes twice"),
        (SPECS[4], "4 3\n1 2\n2 3\n1 3\n", "do not connect 1 with 4"),
        (SPECS[5], "3 3\n0 1\n1 2\n2 0\n", "make a cycle"),
        (SPECS[7], "3\n1 3\n", "p = 3 with i = 2"),
        (SPECS[8], "3\n3 2\n", "closes a cycle"),
        (SPECS[9], "3\n2 1 2\n", "values 1 and 3 are the same"),
        (SPECS[10], "2 9\n2 1\n", "value 2 is less"),
        (SPECS[11], "2\n1 5\n9 5\n", "line 3: b = 5 with a = 5"),
        (SPECS[15], "2 5\n2 2\n", "the sum up to here is 4"),
        (SPECS[18], "1\n-1.501 0.5\n", "x = -1.501"),
        (SPECS[18], "1\n1 0.1234\n", "at most 3 decimals"),
        (SPECS[20], "a\nb\nc\nd\nc\n", "line 5: values 1 and 3"),
    ];
    for (source, input, wanted) in cases {
        let found = parse(source).read(input.as_bytes()).unwrap_err().to_string();
        assert!(found.contains(wanted), "{input:?}: {found}");
    }
    for input in ["1\r\n2 1\r\n 5  -3 \r\n\r\n", "\n1\n2 1\n5\t-3"] {
        assert!(parse(SUMS).read(input.as_bytes()).is_ok(), "{input:?}");
    }
    assert!(["1\n\n", "1\n"].iter().all(|input| parse(SPECS[7]).read(input.as_bytes()).is_ok()));
}

#[test]
fn drafts_find_the_usual_layouts() {
    let drafts: [(&[&str], &str, &str); 10] = [
        (&["2\n2\n1 9\n3\n5 6 7\n"], "t\nrepeat t:\n    n\n    a[n]\n", "1 <= a <= 9"),
        (&["4\n1 2\n2 3\n2 4\n"], "n\nrepeat n-1:\n    x y\n", "tree(x, y)"),
        (&["2 3\n.#.\n..#\n"], "n m\nrepeat n:\n    x\n", "len(x) = m"),
        (&["2 3\n1 2 3\n4 5 6\n", "1 4\n1 1 1 1\n"], "n m\nrepeat n:\n    a[m]\n", "1 <= a <= 6"),
        (
            &["4 3\n5 6 7 8\n1 2\n2 1 3\n1 4\n"],
            "n m\na[n]\nrepeat m:\n    either:\n        1 x\n        2 y z\n",
            "1 <= x <= n",
        ),
        (&["3 3\n9 8 7\n1 2\n1 3\n2 2\n"], "n m\na[n]\nrepeat m:\n    x y\n", "x <= y"),
        (&["4\n2 4 1 3\n"], "n\na[n]\n", "permutation(a)"),
        (&["3 9\n2 5 6\n1 7\n3 1 2 3\n"], "n m\nrepeat n:\n    k a[k]\n", "1 <= k <= 3"),
        (
            &["3\n1\na\n2\nab\nba\n3\naab\nbab\nbba\n"],
            "t\nrepeat t:\n    n\n    repeat n:\n        x\n",
            "len(x) = n",
        ),
        (&["0.5 abc\n"], "n m\n", "decimals(n) <= 1"),
    ];
    for (inputs, layout, guess) in drafts {
        let inputs: Vec<&[u8]> = inputs.iter().map(|input| input.as_bytes()).collect();
        let text = draft(&inputs, None, crate::spec::Fit::Tight).unwrap().to_string();
        assert!(text.contains(&format!("\n{layout}\n")) && text.contains(guess), "{text}");
        assert!(inputs.iter().all(|input| parse(&text).read(input).is_ok()), "{text}");
    }
}

#[test]
fn sub_tests_are_cut_out_whole() {
    let parts = parse(SUMS).sub_tests(b"3\n1 1\n5\n\n2 1\n6 7\n1 1\n8").unwrap();
    assert_eq!((parts.count(), parts.line(1), parts.only(1..2)), (3, 5, b"1\n2 1\n6 7\n".to_vec()));
    assert_eq!(parts.only(2..3), b"1\n1 1\n8\n");
    assert!(parse(TREE).sub_tests(b"2\n1 2 3\n").is_none());
}

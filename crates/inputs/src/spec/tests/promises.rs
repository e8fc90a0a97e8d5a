//! Each everyday promise is checked, generated in every shape at full size, and kept by shrinking.

use fastrand::Rng;
use judge_base::fuzz;

use super::generating::assert_accepted;
use super::*;

const ARRAY: &str = "n\na[n]\n1 <= n <= 300\n";
const VALUES: &str = "n\na[n]\n1 <= n <= 300\n-1 <= a <= 10^9\n";
const PAIRS: &str = "n\nrepeat n:\n l r\n1 <= n <= 300\n";
const TESTS: &str = "t\nrepeat t:\n n\n a[n]\n1 <= t <= 20\n1 <= n <= 300\nsum(n) <= 300\n";
const MATRIX: &str = "n\nrepeat n:\n m[n]\n1 <= n <= 20\n0 <= m <= 9\n";
const ROWS: &str = "n\nrepeat n:\n row\n1 <= n <= 20\nlen(row) = n\n";
const TEXT: &str = "s\n1 <= len(s) <= 300\n";
const EDGES: &str = "n m\nrepeat m:\n u v\n2 <= n <= 300\n1 <= m <= 300\n1 <= u, v <= n\n";
const CALLS: &str = "q\nrepeat q:\n either:\n  1 x\n  2 x\n  \"get\"\n1 <= q <= 300\n";
const WORDS: &str = "n\nrepeat n:\n w\nt\n1 <= n <= 300\nw, t in [ab]\n";

/// A promise has the start of its spec, its own lines, legal inputs, and illegal ones. A `/` ends a line of input.
type Promise = (&'static str, &'static str, &'static [&'static str], &'static [&'static str]);

fn assert_held(promises: &[Promise]) {
    let mut random = Rng::with_seed(fuzz::seed());
    for (start, lines, legal, illegal) in promises {
        let source = format!("{start}{lines}");
        let spec = parse(&source);
        for input in legal.iter().chain(*illegal) {
            let read = spec.read(input.replace('/', "\n").as_bytes());
            assert_eq!(read.is_ok(), legal.contains(input), "{input:?}: {read:?}\n{source}");
        }
        let scale = spec.scale();
        for (name, shape) in spec.shapes().into_iter().chain([("least".into(), Shape::LEAST)]) {
            let values =
                generated(&spec, shape, u64::MAX).unwrap_or_else(|no| panic!("{name}: {no:?}\n{source}"));
            let size = spec.scale_of(&values).largest;
            assert!(shape != Shape::default() || size + 1 >= scale.largest, "size {size}\n{source}");
            assert!(spec.read(&spec.write(&values)).is_ok(), "{name}\n{source}");
        }
        for size in 1..12 {
            let values = spec.random(random.u64(..), size, &Cancel::default());
            assert_accepted(
                &spec,
                values.unwrap_or_else(|no| panic!("{no:?}\n{source}")),
                &mut random,
                &source,
            );
        }
    }
}

#[test]
fn alternatives_and_texts_that_differ_are_held() {
    assert_held(&[
        (ARRAY, "a = -1 or 1 <= a <= n", &["2/-1 2"], &["2/0 2", "2/1 3"]),
        (ARRAY, "a_i = 0 or 10^8 <= a_i <= 10^9 (1 <= i <= n)", &["2/0 100000000"], &["1/5"]),
        (PAIRS, "|l|, |r| <= 1\nl != 0 or r != 0", &["2/0 1/1 0"], &["2/0 1/0 0"]),
        (PAIRS, "l = r = -1 or 1 <= l <= r <= 10^9", &["2/-1 -1/1 2"], &["1/-1 1", "1/0 0", "1/2 1"]),
        (PAIRS, "(l = 1, 1 <= r <= 5) or (l = 2 and r = 0)", &["2/1 5/2 0"], &["1/2 5", "1/1 0"]),
        (PAIRS, "l in \"L\" \"R\"\n0 <= r <= 999\nl = \"L\" or r = 7", &["2/L 1/R 7"], &["1/R 1"]),
        (
            "n\na[n]\nb[n]\n1 <= n <= 300\n",
            "0 <= a, b <= 999\na = 0 or b = 0",
            &["2/0 1/1 0"],
            &["2/0 1/0 1"],
        ),
        ("s t\n", "s, t in [ab]\n|s| <= 2\n|t| = |s|\ns != t", &["a b"], &["ab ab"]),
        (TEXT, "s in [no]\ns != \"n\"", &["no"], &["n"]),
        ("t\nn\nw[n]\n1 <= n <= 300\n", "w, t in [ab]\n|w|, |t| <= 2\nw != t", &["a/2/b aa"], &["a/2/b a"]),
        (
            "n\nv[n]\nw[n]\n1 <= n <= 300\n",
            "v, w in [ab]\n|v|, |w| <= 1\nv != w",
            &["2/a b/b a"],
            &["2/a b/b b"],
        ),
    ]);
}

#[test]
fn subscripts_are_held() {
    assert_held(&[
        (VALUES, "a_1 = 1\na_i != a_{i+1}", &["3/1 2 1"], &["2/2 1", "3/1 2 2"]),
        (VALUES, "a[n] = 0", &["2/5 0"], &["2/0 5"]),
        (VALUES, "a_i != a_j", &["3/1 2 3"], &["3/1 2 1"]),
        (VALUES, "a_1 <= a_i", &["3/1 3 2"], &["3/2 3 1"]),
        (VALUES, "a_i = a_{n+1-i}", &["3/1 3 1"], &["3/1 3 3"]),
        (VALUES, "a_i = 0 (2 <= i <= n)", &["2/5 0"], &["2/0 5"]),
        (VALUES, "|a_i - a_{i-1}| <= 1", &["3/1 2 1"], &["2/1 3"]),
        (VALUES, "a_i < a_{i+1} (1 <= i < n)\na_1 = 0\nn >= 2\na_n = 10^6", &["2/0 1000000"], &["2/0 1"]),
        (VALUES, "sorted(a)\na_n = 7", &["2/0 7"], &["2/0 8"]),
        (ARRAY, "1 <= a <= 300\na_i > a_{i+1}", &["2/2 1"], &["2/2 2"]),
        (ARRAY, "1 <= a <= 10^18\na_{i+1} % a_i = 0", &["3/2 6 6"], &["2/2 3"]),
        (ARRAY, "permutation(a)\na_n = 1", &["2/2 1"], &["2/1 2"]),
        (ARRAY, "1 <= a <= n\ndistinct(a)\na_n = 1", &["2/2 1"], &["2/1 2"]),
        (ARRAY, "a in {-1, 1}\na_i != a_{i+1}", &["2/-1 1"], &["2/1 1"]),
        (TESTS, "1 <= a <= n\na_i < a_{i+1}", &["2/2/1 2/1/1"], &["1/2/1 1"]),
        (PAIRS, "1 <= l < r <= 600\nr_i < l_{i+1}", &["2/1 2/3 4"], &["2/1 2/2 4"]),
        (PAIRS, "1 <= l, r <= 20\nl_i != l_j or r_i != r_j", &["2/1 2/2 1"], &["2/1 2/1 2"]),
        (MATRIX, "m[i][j] = m[j][i]\nm[i][i] = 0", &["2/0 3/3 0"], &["2/0 3/2 0", "2/0 3/3 1"]),
        (MATRIX, "m[1][1] = 0\nm_{n,n} = 0", &["2/0 3/2 0"], &["2/1 3/2 0", "2/0 3/2 1"]),
        (MATRIX, "m[i][j] <= m[i+1][j]", &["2/5 3/5 4"], &["2/5 3/5 2"]),
        (
            "n\na[n]\nu v\n2 <= n <= 300\n",
            "0 <= a <= 9\n1 <= u, v <= n\na[u] <= a[v]",
            &["2/5 3/2 1"],
            &["2/5 3/1 2"],
        ),
        (TEXT, "s in [0-9]\ns[1] != \"0\"\ns[len(s)] < \"5\"", &["104"], &["014", "105"]),
        (TEXT, "s in [ab]\ns_i != s_{i+1}", &["aba"], &["abb"]),
        (TEXT, "s in [01]\nlen(s) = 1 or s_1 != \"0\"", &["0", "10"], &["01"]),
        ("t\nrepeat t:\n s\n1 <= t <= 9\n", "s in [01]\n|s| <= 50\ns_1 = \"1\"", &["2/10/1"], &["2/10/01"]),
        (WORDS, "|w|, |t| <= 2\nw_i != w_{i+1}\nw_1 != t", &["2/aa/ab/ab"], &["2/a/a/b", "2/a/b/a"]),
        (ROWS, "row in [.#]\nrow[1][1] = \".\"\nrow[n][n] = \".\"", &["2/.#/#."], &["2/../.#", "2/#./.."]),
        (ROWS, "row in [01]\nrow_{i,j} = row_{j,i}", &["2/01/10"], &["2/01/00"]),
    ]);
}

#[test]
fn primes_multiples_and_counts_are_held() {
    assert_held(&[
        (VALUES, "prime(a)", &["2/2 999999937"], &["2/2 9", "1/1"]),
        (VALUES, "prime(a)\ndistinct(a)", &["2/2 3"], &["2/3 3"]),
        (PAIRS, "1 <= l, r <= 10^18\ngcd(l, r) = 1", &["1/4 9"], &["1/6 9"]),
        (VALUES, "sum(a) % 2 = 0\ncount(a, 1) >= 1", &["2/1 3"], &["2/1 2", "2/2 2"]),
        (VALUES, "sum(a) % 7 != 0\ndistinct(a)\nsorted(a)", &["2/1 3"], &["2/3 4"]),
        (VALUES, "count(a, 5) = 1\ndistinct(a)", &["2/5 3"], &["2/3 4"]),
        (VALUES, "count(a, 5) >= 1\ncount(a, 9) >= 1\nsorted(a)", &["2/5 9"], &["2/5 5"]),
        (ARRAY, "1 <= a <= 9\nsum(a) % n = 0", &["2/1 3"], &["2/1 2"]),
        (ARRAY, "1 <= a <= 2*n\na % 2 = 1\ndistinct(a)", &["2/3 1"], &["2/1 1", "2/1 2"]),
        (ARRAY, "0 <= a <= 1\ncount(a, 1) = n/2", &["2/0 1"], &["2/1 1", "2/0 0"]),
        (
            TESTS,
            "1 <= a <= 99\nsum(a) % 2 = 1\ncount(a, n % 9 + 1) <= 2",
            &["2/1/1/1/3"],
            &["2/1/2/1/3", "1/4/5 5 5 2"],
        ),
        (TESTS, "1 <= a <= 99\ncount(a, 7) >= 1", &["2/1/7/1/7"], &["2/1/7/1/3"]),
        (MATRIX, "count(m, 0) = 1", &["2/1 2/0 3"], &["2/0 2/0 3"]),
    ]);
}

#[test]
fn long_integers_and_formats_are_held() {
    assert_held(&[
        (
            "n\n",
            "1 <= n <= 10^40",
            &["1", "10000000000000000000000000000000000000000"],
            &["0", "01", "-1", "10000000000000000000000000000000000000001"],
        ),
        ("n\n", "0 <= n < 10^2000", &["0", "10"], &["00"]),
        (
            "n\n",
            "17 < n < 2^128",
            &["18", "340282366920938463463374607431768211455"],
            &["17", "340282366920938463463374607431768211456"],
        ),
        ("l r\n", "1 <= l < r <= 5e100", &["9 10"], &["10 10", "10 9"]),
        (ARRAY, "1 <= a_i <= 10^50\ndistinct(a)", &["2/9 10"], &["2/9 9"]),
        ("s\n", "s in [a-z]\ndistinct(letters(s))", &["abc"], &["aba"]),
        ("s\n", "s in [a-z]\ns_i != s_j", &["abc"], &["aba"]),
        (TEXT, "s in [()]\nbalanced(s)", &["(())()"], &["())(", "(("]),
        (TEXT, "s in [x()\\[\\]]\nbalanced(s)", &["x", "([x])"], &["([)]"]),
        ("s\n", "s in [A-G][#b]?[0-9]", &["C#4", "A0"], &["C#", "#4", "Cb#4"]),
        (TEXT, "s in [a-c]+[a-z]{1,2}[0-9]*", &["aa", "abzz12"], &["a", "azzz", "a1"]),
    ]);
}

#[test]
fn what_has_to_be_reachable_is() {
    assert_held(&[
        (EDGES, "reaches(u, v, 1, n)", &["3 1/1 3", "3 2/2 3/1 2"], &["3 1/3 1", "3 2/1 2/3 2"]),
        (EDGES, "reaches(u, v, 1, n)\nu < v\nsimple(u, v)", &["3 1/1 3"], &["3 1/1 2"]),
        (EDGES, "reaches(u, v, n)\ndag(u, v)", &["3 2/3 1/1 2"], &["3 2/3 1/2 1"]),
        (MATRIX, "path(m, 0)", &["2/0 1/0 0", "1/0"], &["2/0 1/1 0", "1/1"]),
        (
            ROWS,
            "row in [.#]\npath(row, \".\")",
            &["5/.#.../.#.#./.#.#./.#.#./...#."],
            &["2/.#/#.", "3/.#./.#./.#."],
        ),
    ]);
}

#[test]
fn queries_depend_on_earlier_ones() {
    assert_held(&[
        (CALLS, "1 <= x <= 10^9\ncount(either, \"get\") >= 1", &["2/get/1 5"], &["2/1 5/2 5"]),
        (
            CALLS,
            "1 <= x <= 9\ncount(either, 2) = 1\ncount(either, 1) >= 1",
            &["2/2 1/1 5"],
            &["3/1 5/2 5/2 5"],
        ),
        (CALLS, "1 <= x <= 10^9\nstock(1, 2, \"get\")", &["3/1 5/get/2 7"], &["1/2 5", "3/1 5/2 5/get"]),
        (
            CALLS,
            "1 <= x <= 10^9\nstock(1 x, 2 x)\ncount(either, 2) >= 1",
            &["4/1 5/1 5/2 5/2 5"],
            &["2/1 5/2 7", "3/1 5/2 5/2 5"],
        ),
        (CALLS, "x in [a-z]\n|x| <= 5\nstock(1 x, 2 x)", &["2/1 ab/2 ab"], &["2/1 ab/2 ba"]),
        (CALLS, "1 <= x <= 10^9\nstock(1 * x, 2 * x)", &["3/1 5/2 3/2 2"], &["3/1 5/2 3/2 3"]),
    ]);
}

//! Every line is held exactly, or refused.

use fastrand::Rng;
use judge_base::fuzz;

use super::*;

const LAYOUT: &str = "n k x y\na[n]\nb[n]\np[n-1]\nrepeat n:\n m[n]\ns\n";

#[test]
fn a_line_that_cannot_be_held_is_refused_with_its_column() {
    let refused = [
        ("a_0 = 1", 1, "counts from 1"),
        ("p[n] = 0", 1, "no such value"),
        ("a_max <= 5", 1, "has `max`"),
        ("n_i <= 5", 1, "too many subscripts"),
        ("ai < bj", 6, "many before it"),
        ("a_i <= a_n", 8, "many before it"),
        ("p[p[i]] != i", 1, "many before it"),
        ("a_i < a_{2i}", 7, "many before it"),
        ("a_i = a[i % 100]", 7, "only `+`"),
        ("a_1 <= a", 8, "needs one too"),
        ("a_1 <= i", 8, "subscript too"),
        ("k = 1 or 2", 10, "each side"),
        ("k = 1 or", 9, "each side"),
        ("k = 1 or distinct(a)", 10, "each side"),
        ("1 <= n <= 5, k = 1 or k = 2", 14, "how far"),
        ("k = 1 or sum(a) = 2", 10, "alone"),
        ("s in [ab]\ns[1] = \"c\"", 8, "not among the characters"),
        ("s in [ab]\ns < \"b\"", 1, "`!=`"),
        ("gcd(a) = 1", 1, "two or more"),
        ("a_1 in {1, 2}", 1, "each value"),
        ("s_1 in [a]", 1, "each value"),
        ("sum(a_1) <= 5", 5, "each value"),
        ("sorted(a_2)", 8, "each value"),
        ("a_i = 0 (0 <= i < 5)", 1, "counts from 1"),
        ("a = 0 (1 <= i < n)", 8, "not all"),
        ("a_i = 0 (i % 2 = 0)", 10, "remove them"),
        ("p_i < i (2 <= i <= n)", 1, "counts from 1"),
        ("0 < a_2, ..., a_n", 5, "not all"),
        ("0 < a_1, a_3, ..., a_n", 15, "dots"),
        ("0 < k, ..., y", 8, "dots"),
        ("a(i) <= 5", 2, "`a_i`"),
        ("n <= 2,5*10^5", 8, "`2.5*10^5`"),
        ("0,5 <= x", 3, "with a point"),
        ("0,500 <= x", 1, "one number or two"),
        ("1 <= n <= 50,100 <= k", 11, "one number or two"),
        ("k <= max(n-1,100,x)", 12, "one number or two"),
        ("n <= 100.000", 6, "`100000`"),
        ("n = 1~100", 6, "range"),
        ("n <= 105", 6, "`10^5`, or `104+1`"),
        ("-1018 <= n", 2, "10^18"),
        ("n < 109 + 7", 5, "10^9"),
        ("k <= min(n, 2·105)", 15, "10^5"),
        ("x < 230", 5, "2^30"),
        ("10-9 <= x", 1, "10^-9"),
        ("k <= 100/2(n)", 11, "divisor"),
        (r"k < \frac{n}{2}", 5, "rounded"),
        ("0.5 <= x <= 3/2", 13, "rounded"),
        ("k != x != y", 6, "which pairs"),
        ("1 <= k <= n, x <= y <= 9", 14, "line of its own"),
        ("s in [^a]", 6, "may occur"),
        (r"s in [\d]", 6, "`[0-9]`"),
        ("s in [L, R]", 6, "`[LR]`"),
        ("s in ['a'-'z']", 6, "nothing between"),
        ("s in [a..z]", 6, "nothing between"),
        ("s in [+-/]", 6, "goes last"),
        ("s in [a-z ]", 6, "no spaces"),
        ("x in (1, 5)", 6, "`1 < x < 5`"),
        ("x in {1-5}", 7, "each value"),
        ("a in {1, -1}\nsorted(a)", 8, "rising order"),
        ("s in [ab]\ncount(s, \"ab\") = 0", 10, "single characters"),
        ("sum(b) <= a", 1, "comes before"),
    ];
    for (line, column, remedy) in refused {
        let source = format!("{LAYOUT}{line}");
        let Err(Mistake { at, message }) = Spec::parse_unbounded(&source, None) else {
            panic!("{line} is taken")
        };
        assert_eq!((at.line, at.column), (source.lines().count(), column), "{line}: {message}");
        assert!(message.contains(remedy), "{line}: {message}");
    }
}

#[test]
fn a_line_that_is_taken_means_what_it_says() {
    let held: [(&str, &[&str], &[&str]); 18] = [
        ("x\n0.5 <= x <= 2.5", &["1.25", "0.5", "2"], &["0.499999", "2.51"]),
        ("x\n10^-9 <= x <= 1", &["0.000000001"], &["0"]),
        ("x y z\n0.0 <= x <= y <= z <= 1", &["0.1 0.2 0.3"], &["0.1 0.4 0.3"]),
        ("n x\n1 <= n <= 9\n0.5 <= x <= n", &["2 1.5"], &["2.5 1.5"]),
        ("n\n1 <= n <= 2.5*10^5", &["250000"], &["1.5", "250001"]),
        ("x\n1.000 <= x <= 2.500\ndecimals(x) = 3", &["2.500"], &["2.5", "2.501"]),
        ("x\n0.5 <= x <= 9\n\\lfloor x \\rfloor = 2", &["2.9"], &["3"]),
        ("n\n-106+1 <= n <= 105+1", &["-105", "106"], &["-106", "107"]),
        ("u v w\n0 <= u, v, w <= 9\nu != v, w <= 5", &["1 9 1"], &["1 1 2", "1 2 6"]),
        ("a b c\na, b, c <= 9\n1 <= a, b, 0 <= c", &["1 5 0"], &["1 0 0"]),
        ("n m\n1<=n<=5,1<=m<=1,500", &["5 1500"], &["6 1"]),
        ("n\np[n-1]\n1 <= n <= 9\n1 <= p_i <= n (2 <= i <= n)", &["2\n2"], &["2\n3"]),
        ("n\na[n]\n1 <= n <= 9\n1 <= a_0, ..., a_{n-1} <= 5", &["2\n1 5"], &["2\n6 1"]),
        (
            "n\nrepeat n:\n k b[k_i]\n1 <= n, k <= 9\n0 <= b_{i,j} < k_i (1 <= i <= n, 1 <= j <= k_i)",
            &["1\n2 0 1"],
            &["1\n2 0 2"],
        ),
        ("a[2]\nrepeat 1:\n i j\n1 <= a_i <= 5\n1 <= i <= j <= 2", &["5 5\n1 2"], &["5 6\n1 2"]),
        ("s\ns_i in [a\\-c]\n|s| <= 5", &["a-c"], &["b"]),
        ("s\ns in [^v<>]\n|s| <= 5", &["^v"], &["a"]),
        ("s\ns in [abc]\n|s| <= 5\ncount(s, \"a\", \"b\") = 2", &["acb"], &["acc"]),
    ];
    for (source, legal, illegal) in held {
        let spec = parse(source);
        for input in legal.iter().chain(illegal) {
            assert_eq!(spec.read(input.as_bytes()).is_ok(), legal.contains(input), "{input:?} by {source}");
        }
    }
}

/// An input of `n k`, `a[n]` and `b[n]`.
#[derive(Debug)]
struct Input {
    k: i64,
    a: Vec<i64>,
    b: Vec<i64>,
}

/// The value of a formula for an input and the subscripts `i` and `j`, from 0. It shares no code with the judge.
type Meaning = Box<dyn Fn(&Input, usize, usize) -> i64>;

/// The text of a formula that binds at least as tightly as `level`: 0 for a sum, 1 for a product, 2 for a factor.
fn formula(random: &mut Rng, depth: u32, level: u32, picks: &mut bool) -> (String, Meaning) {
    if depth == 0 || random.u8(..3) == 0 {
        let number = random.i64(0..6);
        let mut spelled = |spellings: &[&str]| random.choice(spellings).unwrap().to_string();
        let choice: u8 = spelled(&["0", "1", "2", "3", "4", "4", "5"]).parse().unwrap();
        let name = spelled(&["a", "a_i", "a[i]", "aᵢ", "ai", "a_{i}"]);
        return match (choice, number) {
            (0, _) => (number.to_string(), Box::new(move |_, _, _| number)),
            (1, 0..3) => ("k".into(), Box::new(|input, _, _| input.k)),
            (1, _) => ("n".into(), Box::new(|input, _, _| input.a.len() as i64)),
            (2, 0..3) => ("i".into(), Box::new(|_, i, _| i as i64 + 1)),
            (3, _) => (name.replacen('a', "b", 1), Box::new(|input, i, _| input.b[i])),
            (5, 0..3) => {
                *picks = true;
                match number {
                    0 => ("a_1".into(), Box::new(|input, _, _| input.a[0])),
                    1 => ("b[n]".into(), Box::new(|input, _, _| input.b[input.b.len() - 1])),
                    _ => ("(a_j+0*b_i)".into(), Box::new(|input, _, j| input.a[j])),
                }
            }
            _ => (name, Box::new(|input, i, _| input.a[i])),
        };
    }
    type Apply = fn(i64, i64) -> i64;
    let forms: [(&str, [u32; 3], Apply); 12] = [
        ("A + B", [0, 0, 1], |a, b| a + b),
        ("A - B", [0, 0, 1], |a, b| a - b),
        ("A − B", [0, 0, 1], |a, b| a - b),
        ("A * B", [1, 1, 2], |a, b| a * b),
        (r"A \cdot B", [1, 1, 2], |a, b| a * b),
        ("A / 2 + B", [0, 1, 1], |a, b| (a as f64 / 2.0).floor() as i64 + b),
        (r"\lfloor \frac{A}{3} \rfloor - B", [0, 0, 1], |a, b| (a as f64 / 3.0).floor() as i64 - b),
        ("A % 3 - B", [0, 1, 1], |a, b| a.rem_euclid(3) - b),
        ("-A^2 + 2(B)", [0, 2, 0], |a, b| -(a * a) + 2 * b),
        ("min(A, B)", [2, 0, 0], i64::min),
        (r"\max(A, B)", [2, 0, 0], i64::max),
        ("|A - B|", [2, 0, 1], |a, b| (a - b).abs()),
    ];
    let (form, [own, left, right], apply) = random.choice(forms).unwrap();
    let (left_text, left) = formula(random, depth - 1, left, picks);
    let (right_text, right) = formula(random, depth - 1, right, picks);
    let text = form.replace('A', &left_text).replace('B', &right_text);
    let text = if own < level { format!("({text})") } else { text };
    (text, Box::new(move |input, i, j| apply(left(input, i, j), right(input, i, j))))
}

#[test]
fn a_random_constraint_accepts_exactly_the_inputs_that_meet_it() {
    type Test = fn(&i64, &i64) -> bool;
    let relations: [(&str, Test); 8] = [
        ("<", i64::lt),
        ("<=", i64::le),
        (r"\le", i64::le),
        (">", i64::gt),
        ("≥", i64::ge),
        ("=", i64::eq),
        ("!=", i64::ne),
        (r"\neq", i64::ne),
    ];
    let mut random = Rng::with_seed(fuzz::seed());
    let mut outcomes = [0; 2];
    for _ in 0..fuzz::rounds(600) {
        let mut picks = false;
        let (left_text, left) = formula(&mut random, 2, 0, &mut picks);
        let (right_text, right) = formula(&mut random, 2, 0, &mut picks);
        let (sign, test) = random.choice(relations).unwrap();
        let (aside, skipped) =
            random.choice([("", 0), ("", 0), (" (1 <= i <= n)", 0), (" (1 < i <= n)", 1)]).unwrap();
        let line = format!("{left_text} {sign} {right_text}{aside}");
        let parsed = Spec::parse(&format!("n k\na[n]\nb[n]\n1 <= n <= 3\n-3 <= k, a, b <= 3\n{line}"));
        // A line may be refused for what it picks, for naming no value at `i`, or because no input meets it.
        let excuses = ["says nothing", "different blocks", "would be at least"];
        let is_unmet = match &parsed {
            Err(mistake) if mistake.message.contains(excuses[2]) => true,
            Err(mistake) => {
                assert!(
                    picks || skipped > 0 || excuses.iter().any(|one| mistake.message.contains(one)),
                    "{line}: {mistake:?}"
                );
                continue;
            }
            Ok(_) => false,
        };
        for _ in 0..20 {
            let n = random.usize(1 + skipped..=3);
            let mut values = |count| Vec::from_iter((0..count).map(|_| random.i64(-3..=3)));
            let input = Input { k: values(1)[0], a: values(n), b: values(n) };
            let is_met =
                (skipped..n).all(|i| (0..n).all(|j| test(&left(&input, i, j), &right(&input, i, j))));
            let text =
                format!("{n} {}\n{:?}\n{:?}\n", input.k, input.a, input.b).replace(['[', ']', ','], "");
            let is_accepted = !is_unmet && parsed.as_ref().unwrap().read(text.as_bytes()).is_ok();
            assert_eq!(is_accepted, is_met, "{line} on {input:?}");
            outcomes[usize::from(is_met)] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 1000), "{outcomes:?}");
}

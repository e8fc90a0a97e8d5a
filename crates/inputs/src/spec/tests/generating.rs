//! Whatever a spec generates, it accepts.

use fastrand::Rng;
use judge_base::fuzz;

use super::*;

/// Checks `values` through their text, and some steps of shrinking from them.
pub fn assert_accepted(spec: &Spec, mut values: Values, random: &mut Rng, source: &str) {
    for _ in 0..6 {
        let text = text_of(spec, &values);
        let read = spec
            .read(text.as_bytes())
            .unwrap_or_else(|violation| panic!("{violation} in\n{text}\nby\n{source}"));
        assert_eq!(read, values, "{source}");
        let edits: Vec<_> = if random.bool() {
            spec.drops(&values).collect()
        } else {
            spec.simplifications(&values).take(200).collect()
        };
        values = random.choice(edits).and_then(|edit| spec.edited(&values, &edit)).unwrap_or(values);
    }
}

#[test]
fn every_shape_and_size_is_made_and_accepted() {
    let mut random = Rng::with_seed(fuzz::seed());
    for source in SPECS {
        let spec = parse(source);
        for round in 0..fuzz::rounds(24) {
            let values = spec
                .random(random.u64(..), 1 + round % 24, &Cancel::default())
                .unwrap_or_else(|refusal| panic!("{refusal:?}\n{source}"));
            assert_accepted(&spec, values, &mut random, source);
        }
        for (name, shape) in spec.shapes().into_iter().chain([("least".into(), Shape::LEAST)]) {
            let values =
                generated(&spec, shape, 40).unwrap_or_else(|refusal| panic!("{name}: {refusal:?}\n{source}"));
            assert_accepted(&spec, values, &mut random, source);
        }
    }
}

#[test]
fn varied_inputs_and_their_mutants_are_accepted() {
    let mut random = Rng::with_seed(fuzz::seed());
    let mut constants = Constants::default();
    constants.add("7 1000 10^18 'ab'");
    for source in SPECS {
        let spec = parse(source);
        let packed = spec.has_sub_tests().then_some(Variety::Packed(9));
        let varieties = [Variety::AnySize, Variety::FullSize].into_iter().chain(packed);
        let mut mutants = 0;
        for (variety, round) in varieties.cycle().zip(0..fuzz::rounds(18)) {
            let made = spec.varied(variety, random.u64(..), 2 + round % 20, &constants, &Cancel::default());
            let values = made.unwrap_or_else(|refusal| panic!("{refusal:?}\n{source}"));
            if let Some(mutant) = spec.mutant(&values, random.u64(..), &constants) {
                assert!(mutant != values && spec.read(&spec.write(&mutant)).is_ok(), "{source}");
                mutants += 1;
            }
            assert_accepted(&spec, values, &mut random, source);
        }
        assert!(mutants > 5, "{source}");
    }
}

pub fn random_spec(random: &mut Rng) -> String {
    let parts = [
        (
            "a[n]",
            &[
                "0 <= a <= 9",
                "-m <= a <= n",
                "1 <= a <= i",
                "permutation(a)",
                "1 <= a <= 99\ndistinct(a)",
                "1 <= a <= m\nsorted(a)",
                "0 <= a\nsum(a) <= 50",
            ][..],
        ),
        (
            "repeat m:\n u v",
            &[
                "1 <= u, v <= n",
                "1 <= u < v <= n",
                "1 <= u, v <= n\nsimple(u, v)",
                "1 <= u, v <= n\ndag(u, v)\nconnected(u, v)",
                "1 <= u, v\nu + v <= n + 1",
            ],
        ),
        (
            "repeat n-1:\n x y",
            &["1 <= x, y <= n\ntree(x, y)", "0 <= y < x < n\ntree(x, y)", "1 <= x, y <= 9\ndistinct(x, y)"],
        ),
        (
            "repeat n:\n s",
            &[
                "s in [.#S]\n|s| = m\ncount(s, \"S\") <= 2",
                "s in [a-z]\n|s| <= 9\ndistinct(s)",
                "s in [ab]\n|s| <= n\nsum(|s|) <= 99",
            ],
        ),
        (
            "repeat m:\n either:\n  1 k b[k]\n  2 k",
            &["0 <= k <= n\n0 <= b <= k", "1 <= k <= 3\ndecimals(b) <= 2\n|b| < 1"],
        ),
    ];
    let mut layout = String::from("n m\n");
    let mut constraints = format!(
        "{} <= n <= {}\n{}\n",
        random.u8(1..4),
        random.u8(4..30),
        random.choice(["1 <= m <= 20", "1 <= m <= n", "n <= m <= 2n", "1 <= m\nn*m <= 60"]).unwrap()
    );
    for (lines, choices) in parts {
        if random.bool() {
            layout += &format!("{lines}\n");
            constraints += &format!("{}\n", random.choice(choices).unwrap());
        }
    }
    if random.bool() {
        layout = format!("t\nrepeat t:\n {}\n", layout.trim().replace('\n', "\n "));
        constraints += "1 <= t <= 9\nsum(n) <= 40\n";
    }
    layout + &constraints
}

#[test]
fn a_random_spec_accepts_what_it_generates_and_shrinks_to() {
    let mut random = Rng::with_seed(fuzz::seed());
    let mut made = 0;
    let rounds = fuzz::rounds(300);
    for _ in 0..rounds {
        let source = random_spec(&mut random);
        let spec = parse(&source);
        if let Ok(values) = spec.random(random.u64(..), random.u64(1..30), &Cancel::default()) {
            assert_accepted(&spec, values, &mut random, &source);
            made += 1;
        }
    }
    // Some of these specs have no input at all.
    assert!(made > rounds * 9 / 10, "{made} of {rounds}");
}

#[test]
fn nothing_panics_on_a_damaged_spec_or_input() {
    let mut random = Rng::with_seed(fuzz::seed());
    let mut parsed = 0;
    for bytes in fuzz::mutants(&SPECS, 4000) {
        let source = String::from_utf8_lossy(&bytes);
        let Ok(spec) = Spec::parse(&source) else { continue };
        parsed += 1;
        let is_small = spec.vars.iter().all(|var| !var.is_size || var.range.0 < 50)
            && spec.blocks.iter().all(|block| block.count.node_count() < 4 && block.count.number().is_none());
        if is_small && let Ok(values) = generated(&spec, random.choice(spec.shapes()).unwrap().1, 4) {
            let text = text_of(&spec, &values);
            assert_accepted(&spec, values, &mut random, &source);
            for input in fuzz::mutants(&[&text], 1).take(3) {
                let _ = (spec.read(&input), draft(&[&input], None, crate::spec::Fit::Loose));
            }
        }
    }
    assert!(parsed > 200, "{parsed}");
}

#[test]
fn shapes_are_what_their_names_say() {
    let spec = parse(SUMS);
    assert_eq!(text_of(&spec, &generated(&spec, Shape::LEAST, 1).unwrap()), "1\n1 1\n-1000000000\n");
    assert_eq!(shaped(SUMS, "all values greatest", 2), "1\n2 2\n1000000000 1000000000\n");
    let most = spec.read(shaped(SUMS, "the most sub-tests", u64::MAX).as_bytes()).unwrap();
    assert_eq!(spec.describe(&most), "t = 10000, n = 20");
    assert_eq!(shaped(GRID, "winding", 5), "5 5\nA....\n####.\n.....\n.####\n....B\n");
    let edges = |name| shaped(&TREE.replace("10^9", "0"), name, 5).replace(" 0\n", ",");
    assert_eq!(
        [edges("a path"), edges("a star"), edges("caterpillar")],
        ["5\n1 2,2 3,3 4,4 5,", "5\n1 2,1 3,1 4,1 5,", "5\n1 2,1 3,3 4,3 5,"]
    );
    assert!(shaped(QUERIES, "mostly `2`", 9).ends_with("2 1 9\n2 1 9\n"));
    for (name, sizes) in [("random", "100 100\n"), ("n greatest", "10000 1\n"), ("n least", "1 10000\n")] {
        assert!(shaped(SPECS[12], name, u64::MAX).starts_with(sizes), "{name}");
    }
    let tree = parse(TREE);
    assert_eq!(text_of(&tree, &generated(&tree, Shape::LEAST, 1).unwrap()), "1\n");
}

#[test]
fn an_input_past_the_limit_is_refused_before_it_is_made() {
    for source in
        ["n\na[n]\n1 <= n, a <= 10^18", "s\ns in [a]\n|s| <= 10^12", "n\nrepeat n:\n a\n1 <= n, a <= 2*10^7"]
    {
        assert!(generated(&parse(source), Shape::default(), u64::MAX).unwrap_err().is_too_large);
    }
}

#[test]
fn a_long_array_is_held_to_its_bounds_like_a_short_one() {
    let spec = parse("n k\na[n]\n1 <= n, k <= 100\n-5 < a <= k");
    let with = |token: &str| format!("50 7\n{}{token} {}\n", "1 ".repeat(40), "2 ".repeat(9));
    let values = spec.read(with("7").as_bytes()).unwrap();
    assert_eq!(text_of(&spec, &values), with("7").replace(" \n", "\n"));
    for (token, wanted) in [
        ("8", "a = 8 with k = 7"),
        ("-5", "a = -5"),
        ("x", "value 41 of 50"),
        ("\n", "value 41 of 50"),
        ("", "value 50 of 50"),
    ] {
        let found = spec.read(with(token).as_bytes()).unwrap_err().to_string();
        assert!(found.starts_with("line 2") && found.contains(wanted), "{token:?}: {found}");
    }
    let rising = shaped("n\na[n]\n1 <= n <= 50\n1 <= a <= 50", "sorted", 50);
    assert!(rising.split_whitespace().skip(1).eq((1..=50).map(|number| number.to_string())), "{rising}");
}

#[test]
fn tight_constraints_are_met_at_the_greatest_size_that_they_allow() {
    let words = "n\nrepeat n:\n s\n1 <= n <= 1000\ns in [ab]\ndistinct(s)\n";
    let array = "n\na[n]\n1 <= n <= 1000\n1 <= a <= 600\ndistinct(a)\n";
    let tree = "n\nrepeat n-1:\n a b\n2 <= n <= 300\n1 <= a, b <= n\ntree(a, b)\n";
    let specs = [
        // There are 2 + 4 + ... + 64 words of up to 6 letters, with 642 letters in all.
        (format!("{words}|s| <= 99\nsum(|s|) <= 642"), 126),
        (format!("{words}|s| <= 3"), 14),
        (format!("{array}a % 2 = 1"), 300),
        (format!("{array}a % 2 != 0\nsorted(a)"), 300),
        (format!("{array}a % 3 != 0"), 400),
        (format!("{array}sum(a) <= 5050"), 100),
        (format!("{tree}a < b\ndistinct(b)"), 300),
        (format!("{tree}a < b\ndistinct(a)\nsorted(b)"), 300),
        (format!("{tree}distinct(a)\ndistinct(b)"), 300),
        ("n\nrepeat n:\n x y\n1 <= n <= 1000\n1 <= x, y <= 20\ndistinct(x, y)".into(), 400),
        ("n k\na[n]\n1 <= n <= 200\n1 <= k <= 10^9\n1 <= a <= 10^6\na % k = 0\ndistinct(a)".into(), 200),
    ];
    for (source, greatest) in specs {
        let spec = parse(&source);
        for (name, shape) in spec.shapes() {
            let values = generated(&spec, shape, u64::MAX)
                .unwrap_or_else(|refusal| panic!("{name}: {refusal:?}\n{source}"));
            assert!(spec.read(&spec.write(&values)).is_ok(), "{name}\n{source}");
            assert!(
                shape != Shape::default() || values.0[0].numbers == [greatest],
                "{}\n{source}",
                spec.describe(&values)
            );
        }
        assert!((0..20).all(|seed| spec.random(seed, 1 + seed, &Cancel::default()).is_ok()), "{source}");
    }
}

#[test]
fn empty_rounds_are_skipped() {
    let spec = parse("n\nrepeat n:\n repeat 0:\n  x\n1 <= n <= 10^18\n1 <= x <= 2");
    let text = text_of(&spec, &generated(&spec, Shape::default(), u64::MAX).unwrap());
    assert_eq!(text, "1000000000000000000\n");
    assert!(spec.read(text.as_bytes()).is_ok());
    assert_eq!(shaped("n m\nrepeat n:\n a[m]\n1 <= n, a <= 3\nm = 0", "random", 3), "3 0\n\n\n\n");
}

#[test]
fn the_generator_stops_when_cancelled_and_admits_when_it_gives_up() {
    let cancel = Cancel::default();
    let sparse = parse("a b\n2 <= a, b <= 10^9\n(a * b) % 1000000007 = 12345");
    assert!(sparse.random(1, 10, &cancel).unwrap_err().message.contains("could not make"));
    cancel.set();
    for source in [SUMS, TREE, GRID] {
        let spec = parse(source);
        let refusal = spec.generate(Shape::default(), 1, 1000, &spec.scale(), &cancel).unwrap_err();
        assert_eq!(refusal.message, "interrupted");
    }
}

//! Every name reaches both of its bounds, or is reported.

use fastrand::Rng;
use judge_base::fuzz;

use super::*;

fn reach_of_shapes(spec: &Spec) -> Reach {
    let mut reach = Reach::default();
    for shape in spec.shapes().into_iter().map(|(_, shape)| shape).chain([Shape::LEAST]) {
        if let Ok(values) = generated(spec, shape, u64::MAX) {
            spec.note_reach(&mut reach, &values);
        }
    }
    reach
}

#[test]
fn the_shapes_reach_every_bound_that_can_be_reached() {
    let pairs = "t\nrepeat t:\n n k\n1 <= t <= 1000\n1 <= k <= n <= 1000\nsum(n) <= 1000";
    let spec = parse(pairs);
    assert_eq!(spec.describe_reach(&reach_of_shapes(&spec)), "t = 1000, n = 1000");
    let others = [
        pairs,
        "t\nrepeat t:\n n\n0 <= t <= 100\n3 <= n <= 10^9\nsum(n) <= 200",
        "n\na[n]\n2 <= n <= 50\n1 <= a <= 1000\nsum(a) <= 100",
        "a b c\n1 <= a, b, c <= 1000\na + b + c <= 1000",
        "n\nrepeat n:\n x y\n1 <= n <= 50\n1 <= x, y <= 10^9\nx * y <= 10^9",
        "q\nrepeat q:\n either:\n  1 x\n  2 k\n1 <= q <= 50\n1 <= x, k <= 500\nsum(k) <= 500",
    ];
    // The limits are lowered to keep the test quick.
    let lowered = [("10^5", "90"), ("10^4", "60"), ("000", "0"), ("500", "50")];
    let usual =
        SPECS.map(|source| lowered.iter().fold(source.to_owned(), |text, (old, new)| text.replace(old, new)));
    let mut missed = Vec::new();
    for source in usual.iter().map(String::as_str).chain(others) {
        let spec = parse(source);
        missed.extend(spec.unreached(&reach_of_shapes(&spec)).into_iter().map(|bound| (bound, source)));
    }
    assert_eq!(missed, []);
}

#[test]
fn missed_bounds_are_listed() {
    let spec = parse("n x\ns\n1 <= n <= 9\nn % 2 = 0\n0.5 <= x <= 1\ndecimals(x) <= 1\ns in [a]\n|s| <= 5");
    let mut reach = Reach::default();
    spec.note_reach(&mut reach, &spec.read(b"2 1\naaaaa").unwrap());
    assert_eq!(spec.unreached(&reach), ["n = 8", "x = 0.5", "len(s) = 1"]);
    let unlimited = parse(SUMS.rsplit_once('\n').unwrap().0);
    assert_eq!(unlimited.unreached(&Reach::default()).last().unwrap(), "sum(n) > 200000");
}

#[test]
fn no_legal_value_is_ruled_out() {
    let mut random = Rng::with_seed(fuzz::seed());
    for _ in 0..fuzz::rounds(60) {
        let source = generating::random_spec(&mut random);
        let spec = parse(&source);
        let reach = reach_of_shapes(&spec);
        for var in 0..spec.vars.len() {
            let Some((least, most)) = reach.of(var) else { continue };
            let range = spec.attainable(var);
            assert!(
                range.is_some_and(|range| range.0 <= least && most <= range.1),
                "{var}: {range:?}\n{source}"
            );
        }
    }
}

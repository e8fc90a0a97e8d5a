mod generating;
mod meaning;
mod pictures;
mod promises;
mod reaching;
mod reading;
mod shrinking;

use judge_base::cancel::Cancel;

use super::*;

const SUMS: &str = "t\nrepeat t:\n    n k\n    a[n]\n1 <= t <= 10^4\n1 <= k <= n <= 2*10^5\n-10^9 <= a <= 10^9\nsum(n) <= 2*10^5";
const TREE: &str = "n\nrepeat n-1:\n    u v w\n1 <= n <= 2*10^5\n1 <= u, v <= n\n0 <= w <= 10^9\ntree(u, v)";
const GRID: &str = "n m\nrepeat n:\n  row\n1 <= n, m <= 1000\nrow in [.#AB]  # four kinds\nlen(row) = m\ncount(row, \"A\") = 1\ncount(row, \"B\") = 1";
const QUERIES: &str = "n q\na[n]\nrepeat q:\n\teither:\n\t\t1 k x\n\t\t2 l r\n1 <= n, q <= 2*10^5\n1 <= a, x <= 10^9\n1 <= k <= n\n1 <= l <= r <= n";

/// One for each thing that the language can say.
const SPECS: [&str; 26] = [
    SUMS,
    TREE,
    GRID,
    QUERIES,
    "n m\nrepeat m:\n u v\n1 <= n <= 10^5\n0 <= m <= 2*10^5\n1 <= u < v <= n\nsimple(u, v)\nconnected(u, v)",
    "n m\nrepeat m:\n u v\n1 <= n <= 500\n1 <= m <= n(n-1)/2\n0 <= u, v < n\ndag(u, v)\nsimple(u, v)",
    "n m q\nrepeat m:\n a b\nrepeat q:\n a b\n1 <= n, m, q <= 1000\n1 <= a, b <= n\na != b",
    "n\np[n-1]\n1 <= n <= 1000\n1 <= p <= i",
    "n\np[n-1]\n1 <= n <= 1000\ntree(p)",
    "n\np[n]\n2 <= n <= 1000\npermutation(p)\np != i",
    "n x\na[n]\n1 <= n <= 1000\n1 <= x <= 10^6\n1 <= a <= x\ndistinct(a)\nsorted(a)",
    "n\na[n]\nb[n]\n1 <= n <= 1000\n1 <= a < b <= 10^18",
    "n m\nrepeat n:\n a[m]\n1 <= n, m\nn * m <= 10^4\n|a| <= 5",
    "t\nrepeat t:\n n m\n repeat n:\n  s\n1 <= t <= 100\n1 <= n, m <= 1000\ns in [01]\n|s| = m\nsum(n*m) <= 10^4",
    "t\nrepeat t:\n n\n repeat n:\n  s\n1 <= t <= 100\n1 <= n <= 1000\ns in [a-z]\n1 <= |s| <= 5000\nsum(len(s)) <= 5000",
    "n s\na[n]\n1 <= n <= 100\n1 <= s <= 10^9\n1 <= a <= 50\nsum(a) = s",
    "n\nrepeat n:\n k b[k]\n1 <= n <= 1000\n0 <= k <= n\n1 <= b <= n\ndistinct(b)\nsum(k) <= 2000",
    "n\nrepeat n:\n x y\n1 <= n <= 1000\n-100 <= x, y <= 100\ndistinct(x, y)",
    "n\nrepeat n:\n x r\n1 <= n <= 100\ndecimals(x, r) <= 3\n-1.5 <= x <= 10^4\n0 < r < 1",
    "n\ns\n2 <= n <= 1000\nn % 2 = 0\ns in [()]\nlen(s) = n\ncount(s, \"(\") = n/2",
    "a\nb\nrepeat n?:\n w\na, b, w in [a-z]\n1 <= len(a) <= 10\nlen(b) = len(a)\nlen(w) = len(a)\n1 <= n <= 5000\ndistinct(w)",
    "q\nrepeat q:\n either:\n  \"add\" s\n  \"ask\" s k\n  \"pop\"\n1 <= q <= 1000\ns in [a-c]\n|s| <= 100\n0 <= k < |s|\nsum(|s|) <= 3000",
    "n\nrepeat n:\n a[i]\nop\n1 <= n <= 50\na in {-1, 1}\nop in \"L\" \"R\"",
    "a b c\n1 <= a < b <= 10^18\n0 <= c\na + c <= b",
    "n\nrepeat n:\n s\n1 <= n <= 300\ns in [ab]\n1 <= |s| <= 9\nsorted(s)\ndistinct(s)",
    "k a[n?]\n1 <= k <= 5\n1 <= n <= 100\n0 <= a < 2^k",
];

fn parse(source: &str) -> Spec {
    Spec::parse(source).unwrap_or_else(|mistake| panic!("{mistake:?} in\n{source}"))
}

fn text_of(spec: &Spec, values: &Values) -> String {
    String::from_utf8(spec.write(values)).unwrap()
}

fn generated(spec: &Spec, shape: Shape, size: u64) -> Result<Values, generate::attempts::Refusal> {
    spec.generate(shape, 1, size, &spec.scale(), &Cancel::default())
}

fn shaped(source: &str, name: &str, size: u64) -> String {
    let spec = parse(source);
    let (_, shape) = spec.shapes().into_iter().find(|(own, _)| own.contains(name)).expect(name);
    text_of(&spec, &generated(&spec, shape, size).unwrap())
}

use super::*;

const NEAR: Option<Tolerance> = Some(Tolerance { absolute: 1e-3, relative: 1e-3 });

fn with(spacing: Spacing, tolerance: Option<Tolerance>) -> Comparison {
    Comparison { spacing, tolerance, ..Comparison::default() }
}

/// Compares whole texts by the rules that the manual states.
fn naive(comparison: &Comparison, expected: &[u8], output: &[u8]) -> bool {
    let fold = |text: &[u8]| if comparison.ignore_case { text.to_ascii_lowercase() } else { text.to_vec() };
    let expected = fold(expected);
    let output = fold(output);
    fn tokens(text: &[u8]) -> Vec<&[u8]> {
        text.split(|&byte| is_space(byte)).filter(|token| !token.is_empty()).collect()
    }
    fn lines(text: &[u8]) -> Vec<&[u8]> {
        let trimmed = |line| <[u8]>::iter(line).rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1);
        text[..trimmed(text)].split(|&byte| byte == b'\n').map(|line| &line[..trimmed(line)]).collect()
    }
    let same_tokens = |a: &[u8], b: &[u8]| {
        let a = tokens(a);
        let b = tokens(b);
        let near = |a: &[u8], b: &[u8]| {
            a.len().max(b.len()) <= LONGEST_NUMBER
                && comparison.tolerance.is_some_and(|near| near.admits(a, b, Dialect::Own))
        };
        a.len() == b.len() && a.iter().zip(&b).all(|(a, b)| a == b || near(a, b))
    };
    match (comparison.spacing, comparison.tolerance) {
        (Spacing::Exact, _) => expected == output,
        (Spacing::Tokens, _) => same_tokens(&expected, &output),
        (Spacing::Lines, None) => lines(&expected) == lines(&output),
        (Spacing::Lines, Some(_)) => {
            let a = lines(&expected);
            let b = lines(&output);
            a.len() == b.len() && a.iter().zip(&b).all(|(a, b)| same_tokens(a, b))
        }
    }
}

#[test]
fn streaming_agrees_with_the_naive_rules() {
    let long = "x".repeat(LONGEST_NUMBER);
    let wide = " ".repeat(200);
    let longer = "Y".repeat(400);
    let groups: [&[&str]; 5] = [
        &[" ", "  ", "\t", &wide, ""],
        &["\n", " \n", "\r\n", "\n\n", "\n ", "\x0b"],
        &["1", "1.0", "1.0001", "01", "+1", "1e0", "-1"],
        &["yes", "YES", "é", "\0", "nan"],
        &[&long, &longer, &longer.to_lowercase()],
    ];
    let mut random = fastrand::Rng::with_seed(judge_base::fuzz::seed());
    let mut agreed = [0; 2];
    for _ in 0..judge_base::fuzz::rounds(20_000) {
        let mut expected = Vec::new();
        let mut output = Vec::new();
        let length = random.usize(1..40);
        for _ in 0..length {
            let group = groups[random.usize(..groups.len())];
            let piece = group[random.usize(..group.len())];
            let changed = random.usize(..length) == 0;
            expected.extend(piece.bytes());
            output.extend(if changed { group[random.usize(..group.len())] } else { piece }.bytes());
        }
        if random.u8(..8) == 0 {
            output.truncate(output.len().saturating_sub(random.usize(..4)));
        }
        let spacing = [Spacing::Lines, Spacing::Tokens, Spacing::Exact][random.usize(..3)];
        let tolerance = NEAR.filter(|_| spacing != Spacing::Exact && random.bool());
        let comparison = Comparison { ignore_case: random.bool(), ..with(spacing, tolerance) };
        let wanted = naive(&comparison, &expected, &output);
        assert_eq!(
            comparison.accepts(&expected, &output),
            wanted,
            "{comparison:?}\n{expected:?}\n{output:?}"
        );
        agreed[usize::from(wanted)] += 1;
    }
    assert!(agreed.iter().all(|&count| count > 2000), "both answers have to be common: {agreed:?}");
}

#[test]
fn numbers_match_within_the_tolerance() {
    for (expected, output, matches) in [
        ("0.5", "0.5009", true),
        ("0.5", "0.501", true),
        ("0.5", "0.5011", false),
        ("2000.0", "2001.9", true),
        ("2000.0", "2002.1", false),
        ("2000", "2001", false),
        ("2000", "2001.0", true),
        ("7", "+007", true),
        ("0", "-0", true),
        ("123456789012345678901234567890", "123456789012345678901234567891", false),
        ("nan", "nan", true),
        ("inf", "infinity", false),
        ("1e999", "2e999", false),
        ("1", "0x1", false),
    ] {
        let accepted = with(Spacing::Lines, NEAR).accepts(expected.as_bytes(), output.as_bytes());
        assert_eq!(accepted, matches, "{expected} against {output}");
    }
}

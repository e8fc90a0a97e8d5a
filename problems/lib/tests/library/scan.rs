use algo::random::Rng;
use algo::scan::{Error, Scanner};

#[test]
fn tokens_are_those_of_split_whitespace() {
    for seed in 0..2000 {
        let mut rng = Rng::new(seed);
        let pieces = [" ", "\n", "\r\n", "\t", "a", "-1", "é"];
        let text: String = (0..rng.below(20)).map(|_| pieces[rng.below(pieces.len())]).collect();
        let saved = format!("{}{text}", ["", "\u{feff}"][rng.below(2)]);
        let mut input = Scanner::new(saved.as_bytes());
        for token in text.split_whitespace() {
            assert_eq!(input.token("a token", |bytes| Some(bytes.to_vec())).unwrap(), token.as_bytes());
        }
        input.end().unwrap();
    }
}

#[test]
fn a_token_may_be_longer_than_the_buffer() {
    let text = "x".repeat(200_000);
    assert_eq!(Scanner::new(text.as_bytes()).token("a token", |token| Some(token.len())).unwrap(), 200_000);
}

#[test]
fn integers_reach_the_ends_of_their_type_and_no_further() {
    let signed = |text: &str| Scanner::new(text.as_bytes()).integer("n", i64::MIN..=i64::MAX).ok();
    let unsigned = |text: &str| Scanner::new(text.as_bytes()).integer("n", 0..=u64::MAX).ok();
    for text in ["0", "007", "-1", "-", "--1", "1-", "1.0", "1e3", "٣"] {
        assert_eq!(signed(text), text.parse().ok(), "{text}");
    }
    for edge in [i64::MIN as i128, i64::MAX as i128, u64::MAX as i128] {
        for text in [edge - 1, edge, edge + 1, edge * 10].map(|value| value.to_string()) {
            assert_eq!((signed(&text), unsigned(&text)), (text.parse().ok(), text.parse().ok()), "{text}");
        }
    }
}

#[test]
fn errors_say_what_and_where() {
    fn two_lines(mut input: Scanner<&[u8]>) -> Result<(), Error> {
        input.integer("x", 1..=9)?;
        input.end_line()?;
        input.integer("y", 1..=9)?;
        input.end()
    }
    let errors: [(&[u8], &str); 10] = [
        (b"", "line 1: expected x (1 to 9), found the end of the input"),
        (b"1\n", "line 1: expected y (1 to 9), found the end of the input"),
        (b"1\r\n10\r\n", r#"line 2: expected y (1 to 9), found "10""#),
        (b"1\n\n2", "line 2: expected y (1 to 9), found the end of the line"),
        (b"1\n x 2", r#"line 2: expected y (1 to 9), found "x""#),
        (b"1 2", r#"line 1: expected the end of the line, found "2""#),
        (b"1\n2\n\n3", r#"line 4: expected the end of the input, found "3""#),
        (b"\x1b[2J", r#"line 1: expected x (1 to 9), found "\u{1b}[2J""#),
        (b"\xff\xfe1\0", "line 1: expected x (1 to 9), found text that is not UTF-8"),
        (&[b'7'; 99], r#"line 1: expected x (1 to 9), found "77777777777777777777"... (99 bytes)"#),
    ];
    for (text, message) in errors {
        assert_eq!(two_lines(Scanner::by_lines(text)).unwrap_err().to_string(), message);
    }
}

use judge_base::fuzz;

use super::{copies, markup, pages};
use crate::{LARGEST, Statement};

#[test]
fn what_is_no_statement_is_refused() {
    for (text, cause) in [
        (String::new(), "neither a sample nor"),
        ("<html>Checking your browser</html>".into(), "neither a sample nor"),
        (" ".repeat(LARGEST as usize + 1), "at most 4 MiB"),
        ("Input\n".to_owned() + &"a\n".repeat(200_000), "at most 256 KiB"),
        ("Input\n".repeat(600), "at most 500 headings"),
        ("<div>".repeat(300), "200 deep"),
        (format!("## Input\n{}a", "> ".repeat(300)), "200 deep"),
        (format!("\\section{}", "{".repeat(300)), "200 deep"),
    ] {
        let error = Statement::read(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn damaged_statements_are_read_or_refused() {
    let page = pages::codeforces(r"$$$a_i$$$ <span class='tex-span'>10<sup>5</sup></span>");
    let repeated = copies::codeforces(r"The iii-th line has ai≤105ai≤105a_i \le 10^5.");
    let broken = copies::codeforces("The line has the i\n𝑖\n-th number (ai≤105\n).");
    let statements = [
        pages::ATCODER,
        pages::LEETCODE,
        markup::MARKDOWN,
        markup::TEX,
        copies::ATCODER,
        &page,
        &repeated,
        &broken,
    ];
    for bytes in fuzz::mutants(&statements, 300) {
        let text = String::from_utf8_lossy(&bytes);
        let Ok(statement) = Statement::read(&text) else { continue };
        assert!(
            statement
                .samples
                .iter()
                .all(|sample| sample.input.ends_with('\n') && sample.output.ends_with('\n'))
        );
        assert_eq!(Statement::read(&statement.markdown).ok(), Some(statement), "{text}");
    }
}

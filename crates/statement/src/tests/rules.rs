use super::read;
use crate::Statement;

fn with_output(sentence: &str) -> Statement {
    read(&format!("Input\nOne line has n.\nOutput\n{sentence}"))
}

#[test]
fn a_tolerance_is_read_in_each_notation() {
    for (sentence, wanted) in [
        ("The absolute or relative error may be $10^{-6}$.", Some(1e-6)),
        (r"The error must be at most $5 \cdot 10 ^ {-7}$.", Some(5e-7)),
        ("Its relative error must not exceed 10−9.", Some(1e-9)),
        ("Answers within 1e-5 of the true value are accepted.", Some(1e-5)),
        (r"绝对误差不超过 $0.1$ 或相对误差不超过 $0.5\%$ 即可。", Some(0.005)),
        ("Print the least absolute difference, such as |10 - 1|.", None),
        ("It is guaranteed that the answer differs from 0 by at least 0.01.", None),
        ("The error is at most $10^{-2p}$.", None),
    ] {
        assert_eq!(with_output(sentence).tolerance, wanted, "{sentence}");
    }
}

#[test]
fn several_answers_are_told_from_one() {
    for (sentence, wanted) in [
        ("If there are several ways, print any.", true),
        ("Print the pairs in any order.", true),
        ("Any such path will be accepted.", true),
        ("如有多解，输出任意一组。", true),
        ("If there are several ways, print the least.", false),
        ("You may print any letter in upper case.", false),
        ("The moves can be made in any order.", false),
    ] {
        assert_eq!(with_output(sentence).has_several_answers, wanted, "{sentence}");
    }
}

#[test]
fn letter_case_is_free_only_where_that_is_said() {
    for (sentence, wanted) in [
        ("You can print the answer in any case (upper or lower).", true),
        ("Print YES or NO in any case.", true),
        ("You may output each letter in any register.", true),
        ("The checker is case-insensitive.", true),
        ("Print the number of moves in any case.", false),
        ("The judge is case-sensitive.", false),
    ] {
        assert_eq!(with_output(sentence).ignores_case, wanted, "{sentence}");
    }
}

#[test]
fn an_interactive_problem_needs_no_input() {
    assert!(read("Guess it.\nInteraction\nAsk for a number.").is_interactive);
    assert!(with_output("This is an interactive problem.").is_interactive);
    assert!(!with_output("The game is interactive.").is_interactive);
}

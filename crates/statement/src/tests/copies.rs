use super::{header, read, samples, texts};

pub fn codeforces(input: &str) -> String {
    format!(
        "Home\nThis is an advert, and a long one.\nC2. Piles\ntime limit per test2 seconds\nmemory limit per test\n64 megabytes\n\
         input\nstandard input\noutputstandard output\nCount a good∗ pile.\nExample: one pile.\n\nInput\n{input}\n\nOutput\nPrint it.\n\n\
         Examples\nInputCopy\n111\nnote\nOutputCopy\n1\n1 222\n\n3\nCodeforces (c) Copyright\nThe platform"
    )
}

#[test]
fn a_copy_loses_the_lines_of_the_site() {
    let statement = read(&codeforces("One line has n, at $5 or $6 each (n≤105)."));
    assert_eq!(header(&statement), ("C2. Piles", 2000, 64));
    assert_eq!(samples(&statement), [("111\nnote\n", "1\n1 222\n\n3\n")]);
    assert_eq!(texts(&statement.sections.legend), ["Count a good pile.", "one pile."]);
    assert_eq!(texts(&statement.sections.input), [r"One line has n, at \$5 or \$6 each (n≤105)."]);
    assert!(statement.sections.is_copied && !statement.markdown.contains("advert"));
}

#[test]
fn each_formula_is_kept_once() {
    let marked = r"The line has the $i$-th number ($a_i \le 10^5$) of all.";
    for (copy, wanted) in [
        (r"The line has the iii-th number (ai≤105ai≤105a_i \le 10^5) of all.", marked),
        ("The line has the iii-th number (ai≤105a_i \\le 10^5ai\u{200b}≤105) of all.", marked),
        (
            "The line has the i\n-th number (ai≤105\n) of all.",
            "The line has the i-th number (ai≤105) of all.",
        ),
        (
            "The line has the i\n𝑖\n-th number (ai≤105\n𝑎\n𝑖\n≤\n10\n5\n) of all.",
            "The line has the i-th number (ai≤10^5) of all.",
        ),
    ] {
        let statement = read(&codeforces(copy));
        assert_eq!(texts(&statement.sections.input), [wanted]);
        assert_eq!(statement.sections.is_copied, wanted != marked);
        assert_eq!(samples(&statement), [("111\nnote\n", "1\n1 222\n\n3\n")]);
    }
}

pub const ATCODER: &str = "A - Lamps Editorial\nTime Limit: 2 sec / Memory Limit: 256 MB\n\nScore : \n100\n100 points\n\n\
    Problem Statement\nThere are \n𝑁\nN lamps.\n\nConstraints\n1\n≤\n𝑁\n≤\n1\n0\n5\n1≤N≤10 \n5\n \n\
    𝐴\n𝑖\n≠\n𝑁\n2\nA \ni\n\u{200b}\n \n\u{e020}\n= \n2\nN\n\u{200b}\n \n\
    Input\nThe input is given from Standard Input in this format:\n\n𝑁\nN \n𝐴\n1\nA \n1\n\u{200b}\n \nOutput\nPrint them.\n\n\
    Sample Input 1 Copy\nCopy\n1\n1\nSample Output 1 Copy\nCopy\n1\n1\n1\n1 is the least.\n\n\
    Sample Input 2 Copy\nCopy\n2\nSample Output 2 Copy\nCopy\nNo\nNo lamp is lit.\n\n\
    Sample Input 3 Copy\nCopy\n3\nSample Output 3 Copy\nCopy\nNothing is printed here.\n\n\
    Sample Input 4 Copy\nCopy\n4\nSample Output 4 Copy\nCopy\n2\n2 3\nLanguage\nSource Code\nCopyright Since 2012";

#[test]
fn katex_is_put_together_again() {
    let statement = read(ATCODER);
    assert_eq!(header(&statement), ("A - Lamps", 2000, 256));
    assert_eq!(texts(&statement.sections.legend), ["There are $N$ lamps."]);
    assert_eq!(texts(&statement.sections.constraints), [r"$1 \le N \le 10^{5}$", r"$A_{i} \ne \frac{N}{2}$"]);
    assert_eq!(texts(&statement.sections.input)[1], "$N$ $A_{1}$");
    assert_eq!(samples(&statement), [("1\n1\n", "1\n1\n"), ("2\n", "No\n"), ("4\n", "2\n2 3\n")]);
    assert!(matches!(&statement.doubts[..], [doubt] if doubt.contains("example 3")));
}

#[test]
fn a_sample_in_doubt_is_left_out() {
    for text in [
        "Sample Input\n1\nSample Output\n3\n\nNo solution.",
        "Sample Input\n1\nSample Output\n3\nThe trip cannot be made.",
        "Input\nOne line.\nSample Input 1\tSample Output 1\n1\n3",
    ] {
        let statement = read(text);
        assert_eq!((statement.samples.len(), statement.doubts.len()), (0, 1), "{text}");
    }
}

#[test]
fn acwing_has_its_limits_below() {
    let statement = read(
        "9001. 数灯\n题目\n提交记录\n\n数一数灯。\n\n输入格式\n一个整数 n。\n\n数据范围\n1≤n≤100\n输入样例：\n2\n输出样例：\n3\n\
         难度：简单\n时/空限制：1s / 64MB\n总通过数：5",
    );
    assert_eq!((header(&statement), samples(&statement)), (("9001. 数灯", 1000, 64), vec![("2\n", "3\n")]));
    assert_eq!(texts(&statement.sections.constraints), ["1≤n≤100"]);
}

#[test]
fn leetcode_is_known_by_its_examples() {
    let statement = read(
        "Problem List\n9001. Join\nSolved\nHard\nTopics\nHint\nJoin the words.\nNote: they differ.\n\nExample 1:\n\n\
         Input: s = \"$a$\"\nOutput: 3\nIt is so.\n\nConstraints:\n\n1 <= s.length <= 104\n\
         Seen this question in a real interview before?\n1/5",
    );
    assert_eq!(
        (header(&statement), samples(&statement)),
        (("9001. Join", 0, 0), vec![("s = \"$a$\"\n", "3\n")])
    );
    assert_eq!(texts(&statement.sections.legend), ["Join the words.", "Note: they differ."]);
    assert_eq!(texts(&statement.sections.constraints), ["1 <= s.length <= 104"]);
    assert!(statement.is_leetcode && statement.sections.is_copied);
}

use super::{header, read, samples, texts};
use crate::Block;

pub const MARKDOWN: &str = r"# P9002 排队

## 题目描述

**有** $ a_i * b_i $ 个人，2*n*m 条路，a<b and c>d。

## 输入格式

The first line has the number
of people.
$n \{1\}$

| 编号 | $|n|$ |
| - | - |
| 1 | `a` |

## 输入输出样例

### 输入 #1

```
# 1

```

### 输出 #1

```
2
```

## 说明/提示

**【样例解释】**

因为 $1 < 2$。

对于 $100\%$ 的数据：

- $n$ 是偶数。
";

#[test]
fn markdown_leaves_formulas_and_products_alone() {
    let statement = read(MARKDOWN);
    assert_eq!((header(&statement), samples(&statement)), (("P9002 排队", 0, 0), vec![("# 1\n", "2\n")]));
    let sections = &statement.sections;
    assert_eq!(texts(&sections.legend), ["有 $a_i * b_i$ 个人，2*n*m 条路，a<b and c>d。"]);
    let table = [["编号", "$|n|$"], ["1", "`a`"]].map(|row| row.map(String::from).to_vec());
    assert_eq!(texts(&sections.input[..2]), ["The first line has the number of people.", r"$n \{1\}$"]);
    assert_eq!(sections.input[2..], [Block::Table(table.to_vec())]);
    assert_eq!(texts(&sections.constraints), [r"对于 $100\%$ 的数据：", "$n$ 是偶数。"]);
    assert_eq!(texts(&sections.notes), ["因为 $1 < 2$。"]);
}

#[test]
fn numbers_pair_the_samples_that_stand_apart() {
    let statement = read(
        "## Input\n\n<p>A line has $a &lt; b$.</p>\n\n```input1\n1\n```\n```input2|1\n2\n```\n```output1\n3\n```\n```output2\n4\n```\n",
    );
    assert_eq!(samples(&statement), [("1\n", "3\n"), ("2\n", "4\n")]);
    assert_eq!(texts(&statement.sections.input), ["A line has $a < b$."]);
}

pub const TEX: &str = r"\problemname{Rafts}
\illustration{0.3}{raft.jpg}{A \emph{raft}}
Rafts cost \$5 --- or 10\% more.% This is a comment.

\section*{Input}
One line has~$n$\footnote{It is small.} ($1 \le n
\le 10\,000$) and at most \maxn{} of
\begin{itemize}
  \item ``\texttt{a\_b}'', {\tt --} or \verb|%$|.
\end{itemize}
\begin{tabular}{|c|c|} \hline 1 & $a$ \\ 2 & b \\ \end{tabular}
\section*{Output}
\begin{verbatim}
a  % b
\end{verbatim}
";

#[test]
fn tex_needs_no_samples() {
    let statement = read(TEX);
    assert_eq!((header(&statement), samples(&statement)), (("Rafts", 0, 0), vec![]));
    assert_eq!(texts(&statement.sections.legend), [r"Rafts cost \$5 — or 10% more."]);
    let line = r"One line has $n$ ($1 \le n \le 10\,000$) and at most $\maxn$ of";
    assert_eq!(texts(&statement.sections.input), [line, "“`a_b`”, `--` or `%$`.", "1", "$a$", "2", "b"]);
    assert_eq!(statement.sections.output, [Block::Lines(vec!["a % b".into()])]);
}

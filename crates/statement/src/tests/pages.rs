use super::{header, read, samples, texts};
use crate::Block;

pub const ATCODER: &str = r#"<!DOCTYPE html><html><head><title>B - Lamps</title><script>if (a < b) x = "<p>";</script></head>
<body><nav><a>Contests</a></nav><span class="h2">B - Lamps <a class="btn">Editorial</a></span>
<p>Time Limit: 2.5 sec / Memory Limit: 1024 MiB</p><div id="task-statement"><span class="lang">
<span class="lang-ja"><h3>入力例 1</h3><pre>9</pre><h3>出力例 1</h3><pre>9</pre></span>
<span class="lang-en"><p>Score : <var>200</var> points</p>
<h3>Problem Statement</h3><p>A lamp costs $5, and 2*3*4 <b>lamps</b> are a_b_c.</p>
<h3>Constraints</h3><ul><li><var>1 \le N &lt; 10^5</var><li>Each of<ul><li><code>*</code> and <code>$</code></ul></ul>
<h3>Input</h3><pre><var>N</var> <var>M
S_1</var><var>\ldots</var><var>S_N</var>
</pre><h3>Output</h3><p>Print the lamps.</p>
<h3>Sample Input 1 <span class="btn btn-copy">Copy</span></h3><pre>
2 <var>1</var>
 *&lt; 
```
Output
</pre><h3>Sample Output 1</h3><pre class="prettyprint"><ol><li>1</li><li></li><li>It is lit.</li></ol></pre>
<p>One lamp is lit.</p><pre>*</pre>
<h3>Sample Input 2</h3><pre>0</pre><h3>Sample Output 2</h3><pre>
</pre></span></span></div><footer>Rule</footer></body></html>"#;

#[test]
fn atcoder_gives_its_english_half() {
    let statement = read(ATCODER);
    assert_eq!(header(&statement), ("B - Lamps", 2500, 1024));
    assert_eq!(samples(&statement), [("2 1\n *< \n```\nOutput\n", "1\n\nIt is lit.\n"), ("0\n", "\n")]);
    let sections = &statement.sections;
    assert_eq!(texts(&sections.legend), [r"A lamp costs \$5, and 2*3*4 lamps are a_b_c."]);
    let items = [(0, r"$1 \le N < 10^5$"), (0, "Each of"), (1, "`*` and `$`")];
    assert_eq!(sections.constraints, items.map(|(depth, text)| Block::Item(depth, text.into())));
    assert_eq!(sections.input, [Block::Lines(vec!["$N$ $M$".into(), r"$S_1\ldots S_N$".into()])]);
    assert_eq!(texts(&sections.notes), ["One lamp is lit.", "*"]);
    assert!(!sections.is_copied && !statement.markdown.contains("Contests"));
}

pub fn codeforces(formula: &str) -> String {
    format!(
        r#"<html><body><ul><li>Home</ul><div class="problem-statement"><div class="header"><div class="title">A. Piles</div>
<div class="time-limit"><div class="property-title">time limit per test</div>1 second</div>
<div class="memory-limit"><div class="property-title">memory limit per test</div>256 megabytes</div>
<div class="input-file"><div class="property-title">input</div>piles.in</div>
<div class="output-file"><div class="property-title">output</div>standard output</div></div><div><p>Count the piles.</p></div>
<div class="input-specification"><div class="section-title">Input</div><p>A line has ({formula})&nbsp;or
<span class="tex-font-style-tt">no</span>.</p><p>Note: it is short.</p></div>
<div class="output-specification"><div class="section-title">Output</div><p>Print it.</p></div>
<div class="sample-tests"><div class="section-title">Examples</div><div class="input"><div class="title">Input<div
class="input-output-copier">Copy</div></div><pre><div class="test-example-line">2</div><div class="test-example-line"><br></div><div
class="test-example-line">1 2</div></pre></div><div class="output"><div class="title">Output</div><pre>3<br />4<br /></pre></div></div>
<div class="note"><div class="section-title">Note</div><p>Easy.</p></div></div><div>Copyright</div></body></html>"#
    )
}

#[test]
fn each_way_to_mark_a_formula_gives_its_tex() {
    for formula in [
        r"$$$a_{i} \le 10^{9}$$$$$$^{\text{∗}}$$$",
        r"\(a_{i} \le 10^{9}\)",
        r"$$ a_{i} \le 10^{9} $$",
        r#"<span class="MathJax_Preview">a</span><span class="MathJax"><nobr>ai≤109</nobr><span class="MJX_Assistive_MathML"><math><mi>a</mi></math></span></span><script type="math/tex">a_{i} \le 10^{9}</script>"#,
        r#"<span class="tex-span"><i>a</i><sub><i>i</i></sub>&thinsp;≤&thinsp;10<sup>9</sup></span>"#,
        r#"<span class="katex"><math><mi>a</mi><annotation>a_{i} \le 10^{9}</annotation></math><span class="katex-html">ai≤109</span></span>"#,
        "<math><msub><mi>a</mi><mi>i</mi></msub><mo>≤</mo><msup><mn>10</mn><mn>9</mn></msup></math>",
    ] {
        let statement = read(&codeforces(formula));
        let wanted = [r"A line has ($a_{i} \le 10^{9}$) or `no`.", "Note: it is short."];
        assert_eq!(texts(&statement.sections.input), wanted, "{formula}");
    }
}

#[test]
fn codeforces_names_its_files() {
    let statement = read(&codeforces("$$$n$$$"));
    assert_eq!(header(&statement), ("A. Piles", 1000, 256));
    assert_eq!((statement.input_file.as_deref(), &statement.output_file), (Some("piles.in"), &None));
    assert_eq!(samples(&statement), [("2\n\n1 2\n", "3\n4\n")]);
    assert_eq!(texts(&statement.sections.legend), ["Count the piles."]);
    assert_eq!(texts(&statement.sections.notes), ["Easy."]);
}

#[test]
fn cses_has_its_samples_below_paragraphs() {
    let statement = read(
        r#"<html><h1>CSES</h1><div class="title-block"><h1>Coins</h1></div><div class="content"><ul class="task-constraints">
<li><b>Time limit:</b> 1.00 s</li><li><b>Memory limit:</b> 512 MB</li></ul><div class="md"><p>Count them.</p><h1>Input</h1>
<p>A line has <span class="math math-inline">n</span>.</p><h1>Example</h1><p>Input:</p><pre>3</pre><p>Output:</p><pre>4</pre>
<p>Explanation: add one.</p></div></div></html>"#,
    );
    assert_eq!((header(&statement), samples(&statement)), (("Coins", 1000, 512), vec![("3\n", "4\n")]));
    assert_eq!(texts(&statement.sections.input), ["A line has $n$."]);
}

#[test]
fn kattis_has_its_samples_in_tables() {
    let statement = read(
        r#"<html><h1>Oars</h1><div class="problembody"><h2>Input</h2><p>A line has <span class="tex2jax_process">$n$</span>.</p>
<table class="sample"><tr><th>Sample Input 1</th><th>Sample Output 1</th></tr><tr><td><pre>1 </pre></td><td><pre>2</pre></td></tr>
</table></div><div><span>CPU Time limit</span> <span>4 seconds</span></div><div>Memory limit</div><div>1 GB</div></html>"#,
    );
    assert_eq!((header(&statement), samples(&statement)), (("Oars", 4000, 1024), vec![("1 \n", "2\n")]));
}

#[test]
fn luogu_sends_json() {
    let statement = read(
        r#"<html><script id="lentille-context">{"data":{"problem":{"pid":"P9001","samples":[["1\r\n2","3"]],
"limits":{"time":[500,1500],"memory":[131072]},"content":{"name":"灯","description":"数灯。","formatI":"一个整数 $n$。",
"hint":"样例中 $1<2$。\n\n$1 \\le n \\le 9$。"}}}}</script></html>"#,
    );
    assert_eq!((header(&statement), samples(&statement)), (("P9001 灯", 1500, 128), vec![("1\n2\n", "3\n")]));
    assert_eq!(texts(&statement.sections.constraints), [r"$1 \le n \le 9$。"]);
    assert_eq!(texts(&statement.sections.notes), ["样例中 $1<2$。"]);
}

pub const LEETCODE: &str = r#"<p>Join the <code>words</code>.</p><p><strong class="example">Example 1:</strong></p>
<pre><strong>Input:</strong> words = [&quot;a*&quot;], k = 2
<strong>Output:</strong> [1,
2]
<strong>Explanation:</strong> It is short.</pre><p><strong class="example">Example 2:</strong></p><div class="example-block">
<p><strong>Input:</strong> <span class="example-io">words = ["_$a$  \\"], k = 1</span></p>
<p><strong>Output:</strong> <span class="example-io">"a b"</span></p><p><strong>Explanation:</strong></p><p>So it is.</p></div>
<p><strong>Constraints:</strong></p><ul><li><code>1 &lt;= k<sub>i</sub> &lt;= 10<sup>5</sup></code></li></ul>"#;

#[test]
fn leetcode_has_two_layouts_of_an_example() {
    let statement = read(LEETCODE);
    let wanted =
        [("words = [\"a*\"], k = 2\n", "[1,\n2]\n"), ("words = [\"_$a$  \\\\\"], k = 1\n", "\"a b\"\n")];
    assert_eq!(samples(&statement), wanted);
    assert_eq!(texts(&statement.sections.constraints), ["`1 <= k_i <= 10^5`"]);
    assert!(statement.is_leetcode && !statement.sections.is_copied);
}

#[test]
fn a_sample_in_paragraphs_is_not_guessed() {
    let statement = read("<h2>Sample Input</h2><p>2<br>1 2</p><h2>Sample Output</h2><p>3</p>");
    assert_eq!((statement.samples.len(), statement.doubts.len()), (0, 1));
}

#[test]
fn a_browsers_copy_has_its_formulas_only_as_mathml() {
    let mathjax = |mathml: &str| {
        let attribute = format!("<math>{mathml}</math>").replace('<', "&lt;");
        format!(
            r#"<span class="MathJax" data-mathml="{attribute}"><nobr><span class="math">216</span></nobr></span>"#
        )
    };
    let limit = mathjax("<mn>1</mn><mo>≤</mo><mi>n</mi><mo>≤</mo><msup><mn>2</mn><mn>16</mn></msup>");
    let statement = read(&format!(
        "<!doctype html><h3>Input</h3><p>The only line contains an integer {} ({limit}).</p>\
         <h3>Sample Input</h3><pre>4\n</pre><h3>Sample Output</h3><pre>2\n</pre>",
        mathjax("<mi>n</mi>")
    ));
    assert!(statement.spec(None).unwrap().to_string().ends_with("\n1 <= n <= 2^16\n"));
}

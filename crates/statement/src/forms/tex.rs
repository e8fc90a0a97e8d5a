//! From TeX, as Kattis's problem.tex has it, to HTML.

use anyhow::{Result, ensure};

use super::DEEPEST;

/// These commands put their argument in an element.
const ELEMENTS: [(&str, &str); 8] = [
    ("problemname", "h1"),
    ("section", "h2"),
    ("subsection", "h3"),
    ("subsubsection", "h4"),
    ("paragraph", "h4"),
    ("texttt", "code"),
    ("textsuperscript", "sup"),
    ("textsubscript", "sub"),
];
/// These commands go with as many arguments as the number says. Any other command leaves its arguments as text.
const DROPPED: [(&str, usize); 5] = [
    (
        "includegraphics,label,ref,vspace,hspace,footnote,href,caption,input,usepackage,documentclass,cline,color",
        1,
    ),
    ("textcolor,url", 1),
    ("newcommand,renewcommand,setlength,multicolumn,multirow", 2),
    ("illustration", 3),
    ("centering,hline,noindent", 0),
];
#[rustfmt::skip]
const SYMBOLS: [(&str, &str); 16] = [
    ("ldots", "…"), ("dots", "…"), ("item", "<li>"), ("par", "<p>"), ("newline", "<br>"), ("textbackslash", "\\"),
    ("textless", "&lt;"), ("textgreater", "&gt;"), ("textasciitilde", "~"), ("textasciicircum", "^"),
    ("textunderscore", "_"), ("textquotesingle", "'"), ("quad", " "), ("qquad", " "), ("InputFile", "<h2>Input</h2>"),
    ("OutputFile", "<h2>Output</h2>"),
];
const LIGATURES: [(&str, &str); 6] =
    [("``", "“"), ("''", "”"), ("`", "‘"), ("---", "—"), ("--", "–"), ("~", " ")];
const FORMULAS: [(&str, &str); 4] = [("$$", "$$"), ("$", "$"), ("\\(", "\\)"), ("\\[", "\\]")];

pub fn is_tex(lines: &[&str]) -> bool {
    let starts = ["\\problemname", "\\section", "\\subsection", "\\begin{Input}", "\\InputFile"];
    lines.iter().any(|line| starts.iter().any(|start| line.trim_start().starts_with(start)))
}

pub fn to_html(tex: &str) -> Result<String> {
    let mut converter = Converter { rest: tex, html: String::new(), groups: Vec::new(), tables: 0 };
    while let Some(first) = converter.rest.chars().next() {
        converter.step(first);
        ensure!(converter.groups.len() <= DEEPEST, "a statement can be nested at most {DEEPEST} deep");
    }
    Ok(converter.html)
}

struct Converter<'a> {
    rest: &'a str,
    html: String,
    /// For each open brace, the element that ends with it.
    groups: Vec<Option<&'static str>>,
    /// How many tables are open.
    tables: usize,
}

impl<'a> Converter<'a> {
    fn step(&mut self, first: char) {
        if let Some((_, close)) = FORMULAS.iter().find(|(open, _)| self.skip(open)) {
            let tex = self.formula(close);
            return self.element("var", tex);
        }
        let is_code = self.groups.contains(&Some("code"));
        if !is_code && let Some((_, sign)) = LIGATURES.iter().find(|(source, _)| self.skip(source)) {
            return self.html.push_str(sign);
        }
        self.rest = &self.rest[first.len_utf8()..];
        match first {
            '\\' => self.command(),
            '%' => {
                self.until("\n");
                self.end_line();
            }
            '\n' => {
                self.html.push(' ');
                self.end_line();
            }
            '{' => self.groups.push(None),
            '}' => self.html.extend(self.groups.pop().flatten().map(|name| format!("</{name}>"))),
            '&' if self.tables > 0 => self.html.push_str("<td>"),
            '~' => self.html.push(' '),
            _ => self.html.push_str(&escaped(first.encode_utf8(&mut [0; 4]))),
        }
    }

    fn end_line(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        if self.rest.starts_with('\n') && self.tables == 0 {
            self.html.push_str("<br>");
        }
    }

    fn command(&mut self) {
        let (name, rest) =
            self.rest.split_at(self.rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(self.rest.len()));
        self.rest = rest;
        if name.is_empty() {
            return self.symbol();
        }
        self.skip("*");
        match name {
            "verb" => {
                let delimiter = self.next_char();
                let code = self.until(delimiter);
                self.element("code", code);
            }
            "begin" => self.begin(),
            "end" => self.end(),
            "tt" | "ttfamily" => {
                self.rest = self.rest.trim_start();
                if let Some(group @ None) = self.groups.last_mut() {
                    *group = Some("code");
                    self.html.push_str("<code>");
                }
            }
            _ => {
                if let Some(&(_, element)) = ELEMENTS.iter().find(|row| row.0 == name && self.skip("{")) {
                    self.groups.push(Some(element));
                    self.html.extend(["<", element, ">"]);
                } else if let Some((_, html)) = SYMBOLS.iter().find(|row| row.0 == name) {
                    self.html.push_str(html);
                } else if let Some(&(_, count)) =
                    DROPPED.iter().find(|row| row.0.split(',').any(|known| known == name))
                {
                    (0..count).for_each(|_| _ = self.argument());
                } else if (self.skip("{}") || !self.rest.starts_with('{')) && !is_switch(name) {
                    // A macro of the package may stand for a limit, and must not vanish.
                    self.element("var", &format!("\\{name}"));
                }
            }
        }
    }

    /// Reads a command whose name is one sign.
    fn symbol(&mut self) {
        match self.next_char() {
            "\\" => self.html.push_str(if self.tables > 0 { "<tr><td>" } else { "<br>" }),
            "," | ";" | ":" | "\n" => self.html.push(' '),
            "'" | "\"" | "`" | "-" | "/" | "!" | "@" => {}
            "$" if !self.groups.contains(&Some("code")) => self.html.push_str("\\$"),
            sign => self.html.push_str(&escaped(sign)),
        }
    }

    fn begin(&mut self) {
        let name = self.argument();
        let end = format!("\\end{{{name}}}");
        match name.trim_end_matches('*') {
            "verbatim" | "Verbatim" | "lstlisting" => {
                let text = self.until(&end);
                self.element("pre", text);
            }
            "equation" | "align" | "displaymath" | "math" | "gather" | "eqnarray" => {
                let tex = self.until(&end);
                self.element("var", tex);
            }
            "figure" | "wrapfigure" | "tikzpicture" | "comment" => _ = self.until(&end),
            "itemize" | "enumerate" | "description" => self.html.push_str("<ul>"),
            "tabular" => {
                self.argument();
                self.tables += 1;
                self.html.push_str("<table><tr><td>");
            }
            "Input" | "Output" | "Interaction" => self.element("h2", name),
            _ => self.html.push_str("<br>"),
        }
    }

    fn end(&mut self) {
        match self.argument() {
            "itemize" | "enumerate" | "description" => self.html.push_str("</ul>"),
            "tabular" => {
                self.tables = self.tables.saturating_sub(1);
                self.html.push_str("</table>");
            }
            _ => self.html.push_str("<br>"),
        }
    }

    fn element(&mut self, name: &str, text: &str) {
        self.html.push_str(&format!("<{name}>{}</{name}>", escaped(text)));
    }

    fn skip(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).inspect(|rest| self.rest = rest).is_some()
    }

    fn next_char(&mut self) -> &'a str {
        let (first, rest) = self.rest.split_at(self.rest.chars().next().map_or(0, char::len_utf8));
        self.rest = rest;
        first
    }

    /// Takes the text before `end`, and `end` with it.
    fn until(&mut self, end: &str) -> &'a str {
        let (text, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        text
    }

    /// Takes the text before the `close` that is neither escaped nor inside braces.
    fn formula(&mut self, close: &str) -> &'a str {
        let start = self.rest;
        let mut depth = 0;
        loop {
            let length = start.len() - self.rest.len();
            if self.rest.is_empty() || depth <= 0 && self.skip(close) {
                return &start[..length];
            }
            match self.next_char() {
                "\\" => _ = self.next_char(),
                "{" => depth += 1,
                "}" => depth -= 1,
                _ => {}
            }
        }
    }

    /// Takes an argument in braces, and the optional one before it.
    fn argument(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        if self.skip("[") {
            self.until("]");
        }
        if self.skip("{") { self.formula("}") } else { "" }
    }
}

/// Whether the command only changes how the text looks.
fn is_switch(name: &str) -> bool {
    let switches = "bf,it,em,rm,sf,sl,sc,bfseries,itshape,small,large,Large,footnotesize,smallskip,medskip,bigskip,\
        newpage,clearpage,pagebreak,hfill,vfill,indent";
    switches.split(',').any(|switch| switch == name)
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

//! In Python, indentation says what is in a class.

use super::tokens::{TokenTree, flat, split_commas, texts};
use super::{CONSTRUCTOR, Class, Method, Parameter, SOLUTION, Scan, Syntax, calls, owned};
use crate::leetcode::HIDDEN;

pub fn scan(tokens: &[TokenTree]) -> Scan {
    let words = flat(tokens);
    let mut scan =
        Scan { has_main: reads_stdin(&words), hidden_call: hidden_call(&words), ..Scan::default() };
    let starts: Vec<&str> = blocks(tokens).iter().map(|block| block[0].text).collect();
    scan.only_defines =
        starts.contains(&"def") && starts.iter().all(|word| ["def", "import", "from"].contains(word));
    for block in blocks(tokens) {
        if let ["class", name, ..] = texts(block)[..] {
            let first_line = block.iter().skip(1).take_while(|token| token.indent.is_none()).count();
            let members = blocks(&block[1 + first_line..]);
            let methods = members.into_iter().filter_map(method).collect();
            scan.classes.push(Class {
                name: name.into(),
                methods,
                words: owned(flat(block)),
                ..Class::default()
            });
            scan.own_types.insert(name.into());
        } else {
            scan.has_main |=
                flat(block).windows(2).any(|pair| matches!(pair, ["__name__", "=="] | [SOLUTION, "("]));
        }
    }
    scan
}

fn reads_stdin(words: &[&str]) -> bool {
    let is_call = |words: &[&str]| match *words {
        [before, "input", "("] => ![".", "def"].contains(&before),
        _ => words == ["open", "(", "0"],
    };
    words.contains(&"stdin") || words.contains(&"fileinput") || words.windows(3).any(is_call)
}

/// Returns a name that only the site defines, if the source calls it and does nothing else with it.
fn hidden_call(words: &[&str]) -> Option<&'static str> {
    let is_only_called = |name: &&str| {
        let mut uses = words.windows(3).filter(|words| words[1] == *name).peekable();
        uses.peek().is_some()
            && uses.all(|words| words[2] == "(" && !["def", "class", "."].contains(&words[0]))
    };
    let imports_all = words.windows(2).any(|pair| pair == ["import", "*"]);
    HIDDEN.split(' ').find(is_only_called).filter(|_| !imports_all)
}

/// Returns each line that is indented no more than the first, with the deeper lines below it.
fn blocks<'t, 'a>(tokens: &'t [TokenTree<'a>]) -> Vec<&'t [TokenTree<'a>]> {
    let margin = tokens.first().and_then(|token| token.indent).unwrap_or(0);
    tokens.chunk_by(|_, next| next.indent.is_none_or(|indent| indent > margin)).collect()
}

fn method(block: &[TokenTree]) -> Option<Method> {
    let [TokenTree { text: "def", .. }, TokenTree { text: name, .. }, parameters, body @ ..] = block else {
        return None;
    };
    let parameter = |tokens: &[TokenTree]| Parameter {
        name: tokens[0].text.into(),
        words: owned(flat(tokens)),
        has_default: texts(tokens).contains(&"="),
    };
    let parameters = split_commas(&parameters.inner).map(parameter);
    Some(Method {
        name: if *name == "__init__" { CONSTRUCTOR } else { name }.into(),
        is_public: *name == "__init__" || !name.starts_with('_'),
        parameters: parameters
            .filter(|parameter| !["self", "cls", "/"].contains(&&*parameter.name))
            .collect(),
        calls: calls(body, Syntax::Python),
        ..Method::default()
    })
}

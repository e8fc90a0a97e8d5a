//! C++ and Java declare classes and methods alike, so one outline serves both.

use super::tokens::{TokenTree, flat, items, split_commas, texts};
use super::{CONSTRUCTOR, Class, Method, Parameter, Scan, Syntax, calls, is_word, owned};

const TYPE_KEYWORDS: [&str; 6] = ["class", "struct", "enum", "union", "interface", "record"];
/// These words take brackets and name no method.
const NOT_NAMES: [&str; 5] = ["__attribute__", "decltype", "alignas", "static_assert", "_Pragma"];
/// No case can call a member that has one of these words.
const NOT_CALLABLE: [&str; 5] = ["template", "operator", "friend", "~", "typedef"];

pub fn scan(tokens: &[TokenTree], syntax: Syntax) -> Scan {
    let has_main = match syntax {
        Syntax::Java => flat(tokens).windows(3).any(|words| words == ["void", "main", "("]),
        _ => texts(tokens).windows(2).any(|words| words == ["main", "("]),
    };
    let mut scan = Scan { has_main, ..Scan::default() };
    for item in items(tokens) {
        let words = texts(item);
        if let Some((keyword, name)) = declared_type(&words) {
            scan.own_types.insert(name.into());
            let is_plain = ["class", "struct"].contains(&keyword)
                && !words.contains(&"template")
                && !words.contains(&"enum");
            let body = item.last().filter(|body| body.text == "{" && is_plain);
            scan.classes.extend(body.map(|body| class(name, &body.inner, keyword == "struct", syntax)));
        } else if let Some(&[owner, _, name, _]) =
            words.windows(4).find(|words| matches!(words, [_, "::", _, "("]))
        {
            // A method that is defined outside its class.
            let methods = scan
                .classes
                .iter_mut()
                .filter(|class| class.name == owner)
                .flat_map(|class| &mut class.methods);
            methods
                .filter(|method| method.name == name)
                .for_each(|method| method.calls.extend(calls(item, syntax)));
        }
    }
    scan
}

/// Returns the keyword and the name of the type that `words` declare.
fn declared_type<'a>(words: &[&'a str]) -> Option<(&'a str, &'a str)> {
    let ends_name = ["{", ":", "<", "(", "final", "extends", "implements"];
    words.windows(3).rev().find_map(|window| match *window {
        [keyword, name, next]
            if TYPE_KEYWORDS.contains(&keyword) && is_word(name) && ends_name.contains(&next) =>
        {
            Some((keyword, name))
        }
        _ => None,
    })
}

fn class(name: &str, body: &[TokenTree], is_struct: bool, syntax: Syntax) -> Class {
    let mut class = Class { name: name.into(), words: owned(flat(body)), ..Class::default() };
    let mut is_public = is_struct;
    for member in items(body) {
        let words = texts(member);
        let label = words.windows(2).rfind(|pair| matches!(pair, ["public" | "private" | "protected", ":"]));
        is_public = match syntax {
            Syntax::Java => !words.contains(&"private"),
            _ => label.map_or(is_public, |label| label[0] == "public"),
        };
        let alias = match words[..] {
            [.., name, ";"] if words.contains(&"typedef") => Some(name),
            _ => words.iter().skip_while(|&&word| word != "using").nth(1).copied(),
        };
        match declared_type(&words).map(|(_, name)| name).or(alias) {
            Some(inner) => drop(class.inner_types.insert(inner.into())),
            None => class.methods.extend(method(name, member, is_public, syntax)),
        }
    }
    class
}

fn method(class: &str, member: &[TokenTree], is_public: bool, syntax: Syntax) -> Option<Method> {
    let words = texts(member);
    let mut angles = 0;
    let at = (1..words.len()).find(|&at| {
        angles += i32::from(words[at] == "<") - i32::from(words[at] == ">");
        let is_annotation = words[..at - 1].last() == Some(&"@");
        words[at] == "(" && angles == 0 && !is_annotation && !NOT_NAMES.contains(&words[at - 1])
    })?;
    let (name, before) = words[..at].split_last()?;
    let is_pointer = member[at].inner.first().is_some_and(|token| token.text == "*");
    if !is_word(name) || before.contains(&"=") || is_pointer || (before.is_empty() && *name != class) {
        return None;
    }
    let declared = flat(&member[at].inner);
    let is_generic = declared.contains(&"auto") || declared.windows(2).any(|pair| pair == [".", "."]);
    let is_barred = is_generic
        || words[at..].contains(&"delete")
        || before.iter().any(|word| NOT_CALLABLE.contains(word));
    Some(Method {
        name: if *name == class { CONSTRUCTOR } else { name }.into(),
        is_public: is_public && !(is_barred && syntax == Syntax::Cpp),
        parameters: split_commas(&member[at].inner)
            .filter(|tokens| texts(tokens) != ["void"])
            .map(parameter)
            .collect(),
        calls: calls(&member[at..], syntax),
        ..Method::default()
    })
}

fn parameter(tokens: &[TokenTree]) -> Parameter {
    let declaration = tokens.split(|token| token.text == "=").next().unwrap_or_default();
    Parameter {
        name: texts(declaration).into_iter().rfind(|word| is_word(word)).unwrap_or_default().into(),
        words: owned(flat(declaration)),
        has_default: declaration.len() < tokens.len(),
    }
}

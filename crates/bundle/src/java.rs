//! This module fits a Java solver to a site that looks for `main` in one place. No name in the solver changes.

use judge_toolchain::Classes;

use super::source::{Refusal, SourceFile};

/// This word in place of a class's name says that the site runs whichever class is public.
const ANY_PUBLIC: &str = "public";

pub fn fit(source: &SourceFile, wanted: &str) -> Result<String, Refusal> {
    let mut text = source.text.clone();
    if let Some(package) = Classes::of(&text, "").package {
        let lines = "\n".repeat(text[package.clone()].matches('\n').count());
        text.replace_range(package, &lines);
    }
    let classes = Classes::of(&text, "");
    if classes.main.is_empty() || (wanted == ANY_PUBLIC && classes.main == classes.public) {
        return Ok(text);
    }
    let wanted = if wanted == ANY_PUBLIC { "Main" } else { wanted };
    if classes.main != wanted {
        if let Some(taken) = classes.top_level.iter().find(|class| class.name == wanted) {
            let main = &classes.main;
            let reason = format!(
                "the site runs the class `{wanted}`, but this program starts in `{main}`; rename one"
            );
            return Err(SourceFile { path: source.path.clone(), text }.refuse(taken.keyword, reason));
        }
        let main = classes.main_in_source();
        text += &format!(
            "\npublic class {wanted} {{\n    public static void main(java.lang.String[] args) throws \
             java.lang.Throwable {{\n        {main}.main(args);\n    }}\n}}\n"
        );
    }
    // The file is named after `wanted`, so no other class may be public.
    for class in classes.top_level.iter().rev() {
        match (class.public, class.name == wanted) {
            (Some(at), false) => {
                let length = "public".len() + usize::from(text[at..].starts_with("public "));
                text.replace_range(at..at + length, "");
            }
            (None, true) => text.insert_str(class.keyword, "public "),
            _ => {}
        }
    }
    Ok(text)
}

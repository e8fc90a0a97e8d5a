//! Where an example's answer ends. An empty line may stand between the answers of sub-tests, and also before an
//! explanation that has no heading.

/// What follows an answer, as its first line.
#[derive(Debug, PartialEq)]
pub enum Rest {
    Nothing,
    Explanation(String),
    /// It could be more of the answer, or an explanation.
    Unclear(String),
}

/// The answer at the start of `section`. `description` is the statement before its examples, which spells out
/// the sentences that a program may have to print.
pub fn split(section: &str, description: &str) -> (String, Rest) {
    let mut paragraphs = section.split("\n\n");
    let mut answer = paragraphs.next().unwrap_or_default().to_owned();
    if let Some(split) = split_paragraph(&answer, description) {
        return split;
    }
    let mut rest = Rest::Nothing;
    for paragraph in paragraphs {
        let strange: Vec<&str> =
            paragraph.lines().filter(|line| !is_data(line, &answer, description)).collect();
        let Some(first) = strange.first() else {
            answer.extend(["\n\n", paragraph]);
            continue;
        };
        let is_wordy =
            answer.lines().any(|line| is_sentence(line) || line.ends_with(':') || has_label(line, first));
        let is_explanation = !is_wordy && strange.iter().any(|line| is_sentence(line) && !is_denial(line));
        rest = if is_explanation {
            Rest::Explanation(first.to_string())
        } else {
            Rest::Unclear(first.to_string())
        };
        break;
    }
    (answer.trim_end().into(), rest)
}

/// Splits a paragraph in which prose follows plain data. A copy from AtCoder has no empty line between the two.
fn split_paragraph(paragraph: &str, description: &str) -> Option<(String, Rest)> {
    let is_atcoder = description.contains("from Standard Input");
    let is_prose = |line: &str| {
        let words = words(line);
        let is_phrase =
            words.iter().any(|word| word.len() > 1) && line.contains(' ') && line.ends_with(['.', '!', ':']);
        line.contains(' ') && is_sentence(line) && has_grammar(line)
            || line.contains(['。', '，'])
            || is_atcoder && is_phrase
    };
    let (place, line) = paragraph
        .lines()
        .enumerate()
        .find(|(_, line)| is_prose(line) || line.ends_with(':') || label(line).is_some())?;
    let answer = paragraph.lines().take(place).collect::<Vec<_>>().join("\n");
    // The answer may be empty, and then all is explanation.
    if place == 0 && is_atcoder && is_prose(line) && !description.contains(line) {
        return Some((line.into(), Rest::Unclear(line.into())));
    }
    if place == 0 || !is_prose(line) || is_data(line, &answer, description) {
        return None;
    }
    let is_sure = is_atcoder || !line.is_ascii();
    Some((answer, if is_sure { Rest::Explanation(line.into()) } else { Rest::Unclear(line.into()) }))
}

/// A list of names or of moves has many words too, but no punctuation and none of these.
fn has_grammar(line: &str) -> bool {
    line.contains([',', '.'])
        || words(line).iter().any(|word| ["the", "is", "are", "can", "of"].contains(word))
}

/// Whether `line` is something that a program would print after `answer`.
fn is_data(line: &str, answer: &str, description: &str) -> bool {
    let is_quoted = ['"', '`', '“', '\''].iter().any(|quote| description.contains(&format!("{quote}{line}")));
    if words(line).is_empty() || is_quoted {
        return !line.contains('=') || answer.contains('=') || is_quoted;
    }
    let is_known = |word: &&str| answer.contains(*word) || word.chars().all(|letter| answer.contains(letter));
    let is_token = line.split_whitespace().count() == 1 && !line.contains(['=', ':', '：']);
    let is_numbered_on = answer.lines().any(|known| has_label(known, line))
        && answer.lines().all(|known| label(known) != label(line));
    answer.lines().any(|known| words(known) == words(line))
        || is_numbered_on
        || !is_sentence(line) && (is_token || words(line).iter().all(is_known))
}

/// Its runs of letters.
fn words(line: &str) -> Vec<&str> {
    line.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect()
}

/// The word and the number that a line such as `Case #2: 5` starts with.
fn label(line: &str) -> Option<(&str, &str)> {
    let mut parts = line.split([' ', '#', ':']).filter(|part| !part.is_empty());
    let label = (parts.next()?, parts.next()?);
    (label.0.chars().all(char::is_alphabetic) && label.1.parse::<u64>().is_ok()).then_some(label)
}

/// Whether the labels of both lines have one word.
fn has_label(known: &str, line: &str) -> bool {
    label(known).zip(label(line)).is_some_and(|(known, other)| known.0 == other.0)
}

pub fn is_sentence(line: &str) -> bool {
    let long_words = words(line).iter().filter(|word| word.chars().count() > 1).count();
    line.contains(['。', '，']) || long_words >= 5 || long_words >= 2 && line.ends_with(['.', '!', ':'])
}

/// Such as `No solution.`, which is as likely an answer as an explanation.
fn is_denial(line: &str) -> bool {
    let words = words(line);
    words.len() <= 3 && words.iter().any(|word| ["no", "not", "impossible"].contains(&&*word.to_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answers_of_sub_tests_are_kept() {
        for answer in [
            "Case 1:\n3\n\nCase 2:\n7",
            "Case #1: 3\n\nCase #2: there is no way to do it.",
            "3\n\nIMPOSSIBLE\n\n\n-1.5 2",
            "Alice\n\nBob",
            "Scenario #1\nThey are in 2 teams.\n\nScenario #2\nThey are in 3 teams.",
            "YES\n.#\n\nNO\n\nYES\n# # .",
            "4\n\nThe trip cannot be made.",
        ] {
            let description = "Otherwise print \"The trip cannot be made.\"";
            assert_eq!(split(answer, description), (answer.into(), Rest::Nothing));
        }
    }

    #[test]
    fn an_explanation_is_left_out() {
        for (answer, explanation) in [
            ("2", "It doubles."),
            ("Takahashi", "Takahashi wins by moving first."),
            ("1\n\n2", "We can take the first and the last one"),
            ("Yes", "No operation is needed here."),
            ("3", "たとえば、1 を選びます。"),
        ] {
            let section = format!("{answer}\n\n{explanation}\n\n1 2");
            assert_eq!(split(&section, ""), (answer.into(), Rest::Explanation(explanation.into())));
        }
    }

    #[test]
    fn what_could_be_either_is_not_guessed() {
        for (answer, rest) in [
            ("3", "No solution."),
            ("3", "1+2=3"),
            ("3", "Figure 1"),
            ("The cost is 3.", "The trip cannot be made."),
            ("Case 1: 3", "Case 1: we take the first one."),
        ] {
            assert_eq!(split(&format!("{answer}\n\n{rest}"), "").1, Rest::Unclear(rest.into()));
        }
    }
}

//! Works out which files are inputs, which are their answers, and what the cases are to be called.

use std::collections::BTreeMap;

use judge_base::text;

use super::package::Package;

const INPUT_WORDS: [&str; 3] = ["in", "input", "inputs"];
/// The earlier word wins where a case has two: a Kattis sample's `.out` is only for show.
const ANSWER_WORDS: [&str; 7] = ["ans", "answer", "answers", "expected", "out", "output", "outputs"];

/// A pair names its files by their indices in the list that was read.
pub struct Pair {
    pub name: String,
    pub input: usize,
    pub answer: Option<usize>,
}

pub struct Pairing {
    pub pairs: Vec<Pair>,
    pub unpaired: Vec<(String, &'static str)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Input,
    /// A bare name says nothing of its role, like `01` beside `01.a`.
    Bare,
    /// The number is the answer's rank in `ANSWER_WORDS`.
    Answer(usize),
}

pub fn read(paths: &[&str], package: Option<&Package>, needs_answers: bool) -> Pairing {
    let mut pairs = Vec::new();
    let mut unpaired = Vec::new();
    let mut groups: BTreeMap<String, (String, Vec<(Kind, usize)>)> = BTreeMap::new();
    for (index, &path) in paths.iter().enumerate() {
        let taken = package.map_or(Ok(path), |package| package.case_path(path));
        match (taken, classify(taken.unwrap_or(path))) {
            (Ok(_), Some((kind, name))) => {
                groups.entry(name.to_lowercase()).or_insert((name, Vec::new())).1.push((kind, index));
            }
            (Err(reason), Some((Kind::Input, _))) => unpaired.push((path.to_owned(), reason)),
            _ => {}
        }
    }

    for (name, mut files) in groups.into_values() {
        files.sort_unstable();
        let (inputs, answers) = files.split_at(files.partition_point(|(kind, _)| *kind <= Kind::Bare));
        let is_tied = |files: &[(Kind, usize)]| matches!(files, [(a, _), (b, _), ..] if a == b);
        let lack = match (inputs.first(), answers.first()) {
            (Some((Kind::Bare, _)), None) if !name.ends_with(|c: char| c.is_ascii_digit()) => continue,
            _ if is_tied(inputs) || is_tied(answers) => "another file has the same place",
            (None, _) => "no input",
            (Some(_), None) if needs_answers => "no answer",
            (Some(&(_, input)), answer) => {
                pairs.push(Pair { name, input, answer: answer.map(|&(_, index)| index) });
                continue;
            }
        };
        unpaired.extend(files.iter().map(|&(_, index)| (paths[index].to_owned(), lack)));
    }
    if package.is_none() {
        drop_shared_folders(&mut pairs);
    }
    for pair in pairs.iter_mut().filter(|pair| pair.name.is_empty() || pair.name.ends_with('/')) {
        pair.name.push('1');
    }
    pairs.sort_by(|a, b| text::natural_order(&a.name, &b.name));
    Pairing { pairs, unpaired }
}

fn kind_of(word: &str) -> Option<Kind> {
    let is_it = |known: &&str| known.eq_ignore_ascii_case(word);
    ANSWER_WORDS
        .iter()
        .position(is_it)
        .map(Kind::Answer)
        .or(INPUT_WORDS.iter().any(is_it).then_some(Kind::Input))
}

/// Returns the role of USACO's `I.1` and `O.1`. Elsewhere in a name, one letter says too little.
fn usaco_kind(stem: &str, extension: &str) -> Option<Kind> {
    extension.parse::<u32>().ok()?;
    match stem {
        "I" | "i" => kind_of("in"),
        "O" | "o" => kind_of("out"),
        _ => None,
    }
}

/// Returns what the file is, and its path without the words that say so.
fn classify(path: &str) -> Option<(Kind, String)> {
    let mut folders: Vec<&str> = path.split('/').collect();
    let file = folders.pop()?;
    let by_folder = folders.iter().rev().find_map(|folder| kind_of(folder));
    folders.retain(|folder| kind_of(folder).is_none());

    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    if let Some(kind) = usaco_kind(stem, extension) {
        folders.push(extension);
        return Some((by_folder.unwrap_or(kind), folders.join("/")));
    }
    let is_answer = ["a", "ok", "sol"].iter().any(|known| known.eq_ignore_ascii_case(extension));
    let by_extension = kind_of(if is_answer { "ans" } else { extension });
    let stem = match by_extension {
        Some(_) => stem,
        None if ["txt", "dat"].iter().any(|plain| plain.eq_ignore_ascii_case(extension)) => stem,
        None if extension.starts_with(|c: char| c.is_ascii_digit()) || extension.is_empty() => file,
        None => return None,
    };
    let is_input = |kind: Kind| kind == Kind::Input;
    let marker =
        words(stem).filter_map(|(start, word)| Some((kind_of(word)?, start, start + word.len()))).last();
    // An extension settles it, and leaves the rest of the name alone.
    let marker = marker.filter(|(kind, ..)| {
        by_extension.is_none() && by_folder.is_none_or(|by| is_input(by) == is_input(*kind))
    });
    let name = match marker {
        Some((_, start, end)) => {
            let pieces = [&stem[..start], &stem[end..]].map(|piece| piece.trim_matches(['-', '_', '.', ' ']));
            pieces.into_iter().filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join("-")
        }
        None => stem.to_owned(),
    };
    folders.push(&name);
    Some((
        by_extension.or(by_folder).or(marker.map(|(kind, ..)| kind)).unwrap_or(Kind::Bare),
        folders.join("/"),
    ))
}

/// Returns the runs of letters in `text`, each with where it starts.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_start =
        move |&(at, c): &(usize, char)| c.is_alphabetic() && !text[..at].ends_with(char::is_alphabetic);
    text.char_indices()
        .filter(is_start)
        .map(|(at, _)| (at, text[at..].split(|c: char| !c.is_alphabetic()).next().unwrap_or("")))
}

/// A folder that holds every case, such as `test/`, says nothing about any.
fn drop_shared_folders(pairs: &mut [Pair]) {
    while let Some((top, _)) = pairs.first().and_then(|pair| pair.name.split_once('/')) {
        let prefix = format!("{top}/");
        if !pairs.iter().all(|pair| pair.name.starts_with(&prefix)) {
            return;
        }
        pairs.iter_mut().for_each(|pair| pair.name = pair.name[prefix.len()..].to_owned());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_layouts_pair_up() {
        for (input, answer, name) in [
            ("1.in", "1.out", "1"),
            ("A.IN", "a.ans", "a"),
            ("tests/in/big.txt", "tests/out/big.txt", "big"),
            ("input/input03.txt", "output/output03.txt", "03"),
            ("in/7.in", "out/7.out", "7"),
            ("b.in", "b.ok", "b"),
            ("input1.txt", "output1.txt", "1"),
            ("input.txt", "output.txt", "1"),
            ("tests/01", "tests/01.a", "01"),
            ("test/sample-1.in", "test/sample-1.out", "sample-1"),
            ("sample_input_2.txt", "sample_output_2.txt", "sample-2"),
            ("task.in.3b", "task.out.3b", "task-3b"),
            ("plug-in.in", "plug-in.out", "plug-in"),
            ("I.10", "O.10", "10"),
            ("cowfind/i.1", "cowfind/o.1", "1"),
            ("I.in", "I.out", "I"),
            ("01", "01.A", "01"),
            ("p/data/secret/g1/x.in", "p/data/secret/g1/x.ans", "secret/g1/x"),
        ] {
            let paths = ["README.md", "notes.txt", answer, "input_validators/v.py", input];
            let layout = read(&paths, Package::find(&paths).unwrap().as_ref(), true);
            let pairs: Vec<_> =
                layout.pairs.iter().map(|pair| (pair.name.as_str(), pair.input, pair.answer)).collect();
            assert_eq!((pairs, layout.unpaired), (vec![(name, 4, Some(2))], vec![]), "{input}");
        }
    }

    #[test]
    fn what_is_unclear_is_left_unpaired() {
        let layout = read(&["1.in", "2.out", "3.in", "3.IN", "3.out"], None, true);
        assert!(layout.pairs.is_empty());
        assert_eq!(layout.unpaired[..2], [("1.in".into(), "no answer"), ("2.out".into(), "no input")]);
        assert_eq!(layout.unpaired.len(), 5);
    }
}

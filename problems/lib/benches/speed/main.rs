//! `cargo bench -p problems [-- WORD_LADDER_INPUT...]`: the solvers against their yardsticks, as ratios.

mod inputs;
#[allow(dead_code)]
#[path = "../../jury/layout.rs"]
mod layout;
#[path = "../../jury/map.rs"]
mod map;
mod measure;

use algo::scan::Error;
use measure::{answer, compile, race, scratch};
use std::path::{Path, PathBuf};
use std::process::Command;

const WORD_LADDER: &str = env!("CARGO_BIN_EXE_word-ladder");
const ON_THE_FLY: &str = env!("CARGO_BIN_EXE_word-ladder--on-the-fly");
const GRAPH: &str = env!("CARGO_BIN_EXE_word-ladder--graph");

fn main() -> Result<(), Error> {
    let (flags, files): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|text| text.starts_with("--"));
    // `cargo test --all-targets` runs this too, unoptimised and without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return Ok(());
    }
    approaches(&files)?;
    long_lists()?;
    grids("maze", env!("CARGO_BIN_EXE_maze"), inputs::maze)?;
    grids("labyrinth", env!("CARGO_BIN_EXE_labyrinth"), inputs::labyrinth)
}

fn approaches(files: &[String]) -> Result<(), Error> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let floor = compile("rustc", &["-Copt-level=3", "-Cstrip=symbols"], "floor.rs", "floor")?;
    let own =
        ["random", "dense", "chain"].map(|name| root.join(format!("../cases/word-ladder/large/{name}.in")));
    let has_python = Command::new("python3").arg("--version").output().is_ok();

    println!("word-ladder: time as a multiple of the floor, a program that only reads the input");
    println!("{:24} answer  floor ms   main  on-the-fly   graph  pairwise", "input");
    // Cargo runs a benchmark in its package's folder, but people name files from the workspace's.
    for input in own.into_iter().chain(files.iter().map(|file| root.join("..").join(file))) {
        let name = input.file_name().unwrap_or_default().to_string_lossy();
        std::fs::metadata(&input).map_err(|error| format!("{}: {error}", input.display()))?;
        let mut commands =
            [floor.as_path(), WORD_LADDER.as_ref(), ON_THE_FLY.as_ref(), GRAPH.as_ref()].map(Command::new);
        let answer = answer(&mut commands[1..], &input)?;
        // Whatever follows a slow run starts on cold caches, so the two quick programs take turns apart.
        let ms = [race(&mut commands[..2], &input)?, race(&mut commands[2..], &input)?].concat();
        let pairwise = if has_python && name == "random.in" {
            let mut python = Command::new("python3");
            python.arg(root.join("word-ladder/solutions/pairwise.py"));
            format!("{:.0}", measure::once(&mut python, &input)? / ms[0])
        } else {
            "-".to_string()
        };
        let [main, on_the_fly, graph] = [1, 2, 3].map(|at| ms[at] / ms[0]);
        println!(
            "{name:24} {answer:>6} {:9.2} {main:6.2} {on_the_fly:11.1} {graph:7.1} {pairwise:>9}",
            ms[0]
        );
    }
    Ok(())
}

fn long_lists() -> Result<(), Error> {
    println!("\nword-ladder past its limits");
    println!("shape  letters   words  answer        ms  ns/letter     MiB");
    for (shape, length) in [("bush", 10), ("bush", 30), ("chain", 10), ("chain", 30)] {
        for count in [5000, 50_000, 500_000] {
            let input = save(inputs::words(shape, count, length))?;
            let mut commands = [WORD_LADDER, ON_THE_FLY].map(Command::new);
            // On the longest lists the second opinion alone would take as long as the rest of the benchmark.
            let answer = answer(&mut commands[..if count > 50_000 { 1 } else { 2 }], &input)?;
            let ms = race(&mut commands[..1], &input)?[0];
            let (each, memory) = (ms * 1e6 / (count * length) as f64, memory(WORD_LADDER, &input));
            println!("{shape:6} {length:7} {count:7} {answer:>7} {ms:9.1} {each:10.1} {memory:>7}");
        }
    }
    Ok(())
}

fn grids(problem: &str, solver: &str, write: fn(&[Vec<bool>]) -> String) -> Result<(), Error> {
    println!("\n{problem}: against a plain C++ queue BFS");
    println!("side  shape        answer       ms  ns/cell    MiB  time / C++");
    for side in [1000, 3200] {
        let defines = [format!("-DSIDE={side}"), format!("-D{}", problem.to_uppercase())];
        // Loading the C++ library alone would cost the rival a millisecond.
        let flags = ["-O2", "-std=c++17", "-static-libstdc++", "-static-libgcc", &defines[0], &defines[1]];
        let rival = compile("g++", &flags, "rival.cpp", "rival");
        if let Err(error) = &rival {
            println!("note: the C++ rival is skipped ({error})");
        }
        for shape in inputs::SHAPES {
            let input = save(write(&inputs::walls(shape, side)))?;
            let mut commands = vec![Command::new(solver)];
            commands.extend(rival.iter().map(Command::new));
            let answer = answer(&mut commands, &input)?;
            let ms = race(&mut commands, &input)?;
            let ratio = ms.get(1).map_or("-".to_string(), |rival| format!("{:.2}", ms[0] / rival));
            let (each, memory) = (ms[0] * 1e6 / (side * side) as f64, memory(solver, &input));
            println!("{side}  {shape:10} {answer:>8} {:8.1} {each:8.1} {memory:>6} {ratio:>11}", ms[0]);
        }
    }
    Ok(())
}

fn save(text: String) -> Result<PathBuf, Error> {
    let path = scratch("speed.in");
    std::fs::write(&path, text)?;
    Ok(path)
}

fn memory(program: &str, input: &Path) -> String {
    measure::memory(program, input).map_or("-".to_string(), |mebibytes| format!("{mebibytes:.1}"))
}

//! The Rust bundler is a function from a solver and its libraries to the text of one file.
//!
//! ```text
//! load (files -> tree) -> names (what each path means) -> reach, implicit (what is needed) -> render (edit and splice)
//! ```
//!
//! Nothing is printed from a syntax tree. The output is the original text, less what is not needed, with
//! the first name of some paths rewritten.

mod attributes;
mod calls;
mod code;
mod compact;
mod dependencies;
mod edition;
mod embed;
mod expansion;
mod extern_crates;
mod features;
mod implicit;
mod imports;
mod input;
mod leetcode;
mod load;
mod names;
mod paths;
mod proc_macros;
mod reach;
mod reflection;
mod render;
mod shape;
mod splice;
mod tokens;
mod tree;

pub use input::{Crate, RustInput, SOLVER};

use std::collections::BTreeSet;
use std::{panic, thread};

use super::source::{Refusal, SourceReader};
use dependencies::ExternalCrate;
use names::Names;
use render::Extent;
use tree::ItemId;

/// This stack holds the deepest code that `tokens::too_deep` accepts. Unused pages cost no memory.
const STACK_BYTES: usize = 512 << 20;

#[derive(Debug)]
pub struct RustBundle {
    /// The text is sent to the site.
    pub text: String,
    /// The program is judged here. It is `text`, followed by whatever the site would add.
    pub program: String,
    /// `text` uses these external crates.
    pub dependencies: Vec<ExternalCrate>,
    /// The rest of `program` uses these external crates.
    pub driver_dependencies: Vec<ExternalCrate>,
    pub warnings: Vec<String>,
}

pub fn bundle(input: &RustInput, reader: &mut SourceReader) -> Result<RustBundle, Refusal> {
    thread::scope(|scope| {
        let worker =
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || assemble(input, reader));
        let worker = worker.map_err(|error| {
            Refusal::of(&input.crates[SOLVER].root_file, format!("cannot start a thread: {error}"))
        })?;
        worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

fn assemble(input: &RustInput, reader: &mut SourceReader) -> Result<RustBundle, Refusal> {
    let tree = load::load(input, reader)?;
    let names = Names::resolve(&tree);
    if input.for_leetcode {
        return leetcode::bundle(&names, input, reader);
    }
    whole(&names, &BTreeSet::new(), input, reader)
}

/// Bundles all of the solver but what the site has `provided`.
fn whole(
    names: &Names,
    provided: &BTreeSet<ItemId>,
    input: &RustInput,
    reader: &mut SourceReader,
) -> Result<RustBundle, Refusal> {
    let solver: BTreeSet<_> =
        (0..names.tree.items.len()).filter(|&id| names.tree.root_of(id) == SOLVER).collect();
    let reach = implicit::reach(names, &(&solver - provided), provided);
    let text = render::render(&reach, input, Extent::Program, reader)?;
    let dependencies = dependencies::used(&reach);
    let warnings = reflection::warnings(&reach);
    Ok(RustBundle { program: text.clone(), text, dependencies, driver_dependencies: Vec::new(), warnings })
}

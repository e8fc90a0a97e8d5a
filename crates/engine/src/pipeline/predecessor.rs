//! Keeps the last solver that was only too slow. It is the natural brute for the one that replaces it.

use std::fs;
use std::path::PathBuf;

use judge_base::files;
use judge_toolchain::Program;

use super::{Pipeline, Recipe, Request, Role};
use crate::workspace::Problem;

/// No solution of a problem has this name.
pub const PREDECESSOR: &str = "too slow";
const EXECUTABLE: &str = "program.exe";

impl Pipeline<'_> {
    fn predecessor_folder(&self, problem: &Problem) -> PathBuf {
        self.workspace.cache().join("too-slow").join(&problem.name)
    }

    /// Keeps the source of `program`. Its executable is kept too, since a copy of the source may not find its libraries.
    pub fn keep_as_predecessor(&self, problem: &Problem, program: &Program) {
        let Some(source) = program.inputs.first() else { return };
        let folder = self.predecessor_folder(problem);
        let executable = PathBuf::from(&program.command.executable);
        // It is only a help, so a failure to keep it is no error.
        let _ = fs::remove_dir_all(&folder);
        let _ = fs::read(source)
            .map(|text| files::replace(&folder.join("source").join(files::name(source)), text));
        if executable.starts_with(self.workspace.cache()) && program.interface.is_none() {
            let _ = fs::copy(executable, folder.join(EXECUTABLE));
        }
    }

    /// Adds the predecessor of `solution` to `request`, if one is kept and the solver has changed since.
    pub fn add_predecessor(&self, request: &mut Request, problem: &Problem, solution: &str) -> Option<()> {
        let folder = self.predecessor_folder(problem);
        let kept = files::entries(&folder.join("source")).ok()?.into_iter().find(|path| path.is_file())?;
        let current = problem.solution(solution).ok()?.file().filter(|_| solution == "main")?;
        (fs::read(&kept).ok()? != fs::read(current).ok()?).then_some(())?;
        let executable = judge_toolchain::command(vec![folder.join(EXECUTABLE).into()], &folder, None);
        let recipe = match executable {
            Ok(command) => Recipe::Ready(Ok(request.confine(command).into())),
            Err(_) => Recipe::Source(problem.source(&kept)),
        };
        let role = Role::Solution(PREDECESSOR.into());
        let files = request.files.get(&Role::Solution(solution.into()))?.clone();
        request.files.insert(role.clone(), files);
        request.programs.push((role, recipe));
        Some(())
    }
}

"""Runs the grader in argv[2]. To it, `main` and the first module that it lacks are the solution in argv[1]."""

import atexit
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader

solution, grader = sys.argv[1:3]
sys.argv[:3] = [grader]
sys.path[:1] = [os.path.dirname(solution), os.path.dirname(grader)]
with open(grader, "rb") as file:
    text = file.read()
# An import under a `try` or an `if` is indented, and may be meant to fail.
statements = [
    line.split(b"#")[0]
    for line in text.splitlines()
    if line.startswith((b"import ", b"from "))
]
imported = b" ".join(statements).replace(b",", b" ").decode(errors="replace").split()


class Finder:
    was_used = False

    def __init__(self, names: "list[str]") -> None:
        self.names = names

    def find_spec(
        self, name: str, path: object = None, target: object = None
    ) -> "ModuleSpec | None":
        if name not in self.names:
            return None
        self.names = [name]
        Finder.was_used = True
        return ModuleSpec(name, SourceFileLoader(name, solution), origin=solution)


@atexit.register
def fail_if_unused() -> None:
    """The judge knows this message by its start, and makes it JE."""
    if not Finder.was_used:
        sys.stderr.write(
            "\nthe grader never imported the solution. It has to import `main`, or a module"
            " that does not exist; move a sample solution of that name away.\n"
        )
        sys.stderr.flush()
        os._exit(1)


own_name = os.path.splitext(os.path.basename(solution))[0]
sys.meta_path.insert(sys.meta_path.index(PathFinder), Finder([own_name]))
sys.meta_path[:] = [Finder(["main"]), *sys.meta_path, Finder(imported)]
module = sys.modules["__main__"] = type(sys)("__main__")
module.__file__ = grader
exec(compile(text, grader, "exec"), vars(module))  # noqa: S102

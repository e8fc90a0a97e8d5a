"""Prints, as JSON, where the imports of the solver in argv[1] lead on this interpreter.

Of the user's code, only the statements that change a search path are run.
"""

# ruff: noqa: S102
from __future__ import annotations

import sys

# What is loaded at startup cannot be hidden by a file beside the solver.
PRELOADED = dict(sys.modules)

import os

SOLVER = os.path.abspath(sys.argv[1])
SEARCH_PATH = [entry or os.path.dirname(os.path.realpath(SOLVER)) for entry in sys.path]
STANDARD = os.path.dirname(os.__file__)
# The user's modules must not hide those of this script.
sys.path[:] = [entry for entry in sys.path if entry.startswith(STANDARD)]

import ast
import contextlib
import copy
import functools
import json
import re
from collections.abc import Iterator, Mapping
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import resolve_name

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
IMPORT_FUNCTIONS = ("__import__", "import_module")
CATCHES_IMPORT_ERROR = {
    "ImportError",
    "ModuleNotFoundError",
    "Exception",
    "BaseException",
}


def name_of(node: ast.AST) -> str | None:
    """The last name of `a` or of `a.b`."""
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", None)


def names_in(node: ast.AST) -> set[str | None]:
    return {name_of(inner) for inner in ast.walk(node)}


def strings_in(node: ast.AST) -> list[str]:
    constants = (
        inner.value for inner in ast.walk(node) if isinstance(inner, ast.Constant)
    )
    return [value for value in constants if isinstance(value, str)]


def tests_for_main(test: ast.expr) -> bool:
    return (
        isinstance(test, ast.Compare)
        and [type(operator) for operator in test.ops] == [ast.Eq]
        and names_in(test) == {"__name__", None}
        and strings_in(test) == ["__main__"]
    )


def live_nodes(tree: ast.AST, is_main: bool) -> Iterator[tuple[ast.AST, bool, bool]]:
    """Each node that can run, whether it is under an `if` or a `try`, and whether it is in a function."""
    pending = [(tree, False, False)]
    while pending:
        node, is_optional, in_function = pending.pop()
        yield node, is_optional, in_function
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.If) and tests_for_main(node.test):
            children = list(node.body if is_main else node.orelse)
        elif isinstance(node, ast.If) and name_of(node.test) == "TYPE_CHECKING":
            children = list(node.orelse)
        elif isinstance(node, ast.If):
            is_optional = True
        elif isinstance(node, ast.Try):
            caught = (
                names_in(one.type) if one.type else {"Exception"}
                for one in node.handlers
            )
            is_optional |= any(names & CATCHES_IMPORT_ERROR for names in caught)
        in_function |= isinstance(node, FUNCTIONS)
        pending.extend(
            (child, is_optional, in_function) for child in reversed(children)
        )


def changes_path(statement: ast.stmt) -> bool:
    def is_path(node: ast.AST) -> bool:
        if isinstance(node, ast.Attribute) and node.attr == "path":
            return name_of(node.value) == "sys"
        return name_of(node) in ("__path__", "addsitedir")

    return any(map(is_path, ast.walk(statement)))


def path_changes(node: ast.stmt, read: set[str | None]) -> list[ast.stmt]:
    """The part of `node` that changes a search path or sets a name in `read`."""

    def within(body: list[ast.stmt]) -> list[ast.stmt]:
        parts = [path_changes(inner, read) for inner in reversed(body)]
        return [inner for part in reversed(parts) for inner in part]

    node = copy.copy(node)
    if isinstance(node, ast.Try):
        return within(node.body)
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        node.names = [
            a for a in node.names if (a.asname or a.name).split(".")[0] in read
        ]
        return [node] if node.names else []
    if isinstance(node, (ast.If, ast.For)):
        node.orelse, body = within(node.orelse), within(node.body)
        node.body = body or [ast.fix_missing_locations(ast.Pass())]
        is_needed = bool(body or node.orelse)
    elif isinstance(node, (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr)):
        stores = [
            n for n in ast.walk(node) if isinstance(getattr(n, "ctx", 0), ast.Store)
        ]
        is_needed = changes_path(node) or any(name_of(n) in read for n in stores)
    else:
        is_needed = False
    if is_needed:
        read |= {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
    return [node] if is_needed else []


def kind_of(spec: ModuleSpec) -> str:
    folders = spec.submodule_search_locations or []
    places = [str(spec.origin)] if spec.has_location else folders
    if places and all(re.search("/(site|dist)-packages/", one) for one in places):
        return "installed"
    return (
        "standard" if all(one.startswith(STANDARD + "/") for one in places) else "own"
    )


def source_of(spec: ModuleSpec) -> str | None:
    path = str(spec.origin)
    return path if path.endswith(".py") and os.path.isfile(path) else None


def docstrings(tree: ast.AST | None) -> list[object]:
    """Where each starts and ends, in order."""
    kinds = (ast.Module, ast.ClassDef, ast.FunctionDef)
    owners = [n for n in (ast.walk(tree) if tree else []) if isinstance(n, kinds)]
    found = [owner.body[0] for owner in owners if ast.get_docstring(owner)]
    found.sort(key=lambda node: node.lineno)
    return [((n.lineno, n.col_offset), (n.end_lineno, n.end_col_offset)) for n in found]


def end_of_header(tree: ast.Module, source: bytes) -> tuple[int, int]:
    """The line and column after the shebang, the encoding, the docstring and `from __future__`."""
    lines = source.splitlines()[:2]
    marks = [
        number
        for number, line in enumerate(lines, 1)
        if re.match(rb"#!|\s*#.*coding[:=]", line)
    ]
    last = max(marks, default=0)
    for index, statement in enumerate(tree.body):
        is_docstring = index == 0 and ast.get_docstring(tree) is not None
        if not is_docstring and getattr(statement, "module", None) != "__future__":
            if statement.lineno == last:
                return last, statement.col_offset
            break
        last = statement.end_lineno or last
    return last + 1, 0


class Scanner:
    def __init__(self) -> None:
        self.specs: dict[str, ModuleSpec | None] = {}
        self.trees: dict[str, ast.Module] = {}
        self.standard_seen: set[tuple[str, bool]] = set()
        self.modules: list[dict[str, object]] = []
        self.imports: list[dict[str, object]] = []
        self.refusals: list[dict[str, object]] = []
        self.warnings: list[dict[str, object]] = []
        self.header_end = (1, 0)
        self.without_source: list[str] = []

    def load(self, name: str) -> ModuleSpec | None:
        """Finds a module, and scans it if it is the user's."""
        parent = name.rpartition(".")[0]
        package = self.load(parent) if parent else None
        if name not in self.specs:
            spec = self.specs[name] = find(name, package)
            if spec and kind_of(spec) == "own":
                path, folders = source_of(spec), spec.submodule_search_locations
                ending = ".py" if folders is None else "/__init__.py"
                file = name.replace(".", "/") + ending
                module: dict[str, object] = {
                    "file": file,
                    "path": path,
                    "docstrings": [],
                }
                self.modules.append(module)
                if path:
                    self.scan(path, name, folders)
                    module["docstrings"] = docstrings(self.trees.get(name))
                elif spec.has_location:
                    self.without_source.append(name)
        return self.specs[name]

    def scan(self, path: str, name: str, folders: list[str] | None) -> None:
        with open(path, "rb") as file:
            source = file.read()
        try:
            tree = self.trees[name] = ast.parse(source, path)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            reason = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
            line = getattr(error, "lineno", 0) or 1
            self.refusals.append({"file": path, "line": line, "reason": reason})
            return
        is_main = name == "__main__"
        if is_main:
            self.header_end = end_of_header(tree, source)
        package = name if folders is not None else name.rpartition(".")[0]

        def visit(node: ast.AST, is_certain: bool) -> None:
            place = {"file": path, "line": getattr(node, "lineno", 1)}
            if is_main and name_of(node) == "__file__":
                self.warnings.append(
                    {**place, "reason": "`__file__` is another path on a site, or none"}
                )
            for imported in self.imported_by(node, package):
                if imported:
                    self.follow(imported, place, is_certain)
                else:
                    self.warnings.append(
                        {
                            **place,
                            "reason": "a module whose name is computed is not inlined",
                        }
                    )

        read: set[str | None] = set()
        changes = [path_changes(statement, read) for statement in reversed(tree.body)]
        namespace = {"__file__": path, "__name__": name, "__path__": folders}
        in_functions = []
        for statement in tree.body:
            # A failure here is the solver's, and the proof shows it.
            with contextlib.suppress(Exception):
                exec(compile(ast.Module(changes.pop(), []), path, "exec"), namespace)
            for node, is_optional, in_function in live_nodes(statement, is_main):
                if in_function:
                    in_functions.append((node, is_main and not is_optional))
                else:
                    visit(node, not is_optional)
        for node, is_certain in in_functions:
            visit(node, is_certain)

    def imported_by(self, node: ast.AST, package: str) -> Iterator[str | None]:
        """The modules that `node` may import, and None for one whose name is computed."""
        with contextlib.suppress(ImportError, ValueError):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), package)
                yield base
                names = [alias.name for alias in node.names]
                if names == ["*"] and base in self.trees:
                    lists = [
                        n for n in self.trees[base].body if "__all__" in names_in(n)
                    ]
                    names = [name for one in lists for name in strings_in(one)]
                yield from (f"{base}.{name}" for name in names if name.isidentifier())
            elif isinstance(node, ast.Call) and name_of(node.func) in IMPORT_FUNCTIONS:
                literals = [getattr(argument, "value", None) for argument in node.args]
                name, anchor = [
                    n if isinstance(n, str) else "" for n in literals + [0, 0]
                ][:2]
                yield resolve_name(name, anchor or package) or None

    def follow(self, name: str, place: Mapping[str, object], is_certain: bool) -> None:
        top = name.split(".")[0]
        outermost = self.load(top) if top != "__main__" else None
        if not outermost:
            return
        kind = kind_of(outermost)
        if kind != "own":
            path = (outermost.submodule_search_locations or [str(outermost.origin)])[0]
            found = {"name": top, "kind": kind, "path": path, "is_certain": is_certain}
            self.imports.append({**place, **found})
        if kind == "standard" and hides_standard_module(tuple(sys.path)):
            self.follow_standard(name, is_direct=True)
        if kind == "own":
            self.load(name)
        while self.without_source:
            reason = f"`{self.without_source.pop()}` has no source file to inline"
            self.refusals.append({**place, "reason": reason})

    def follow_standard(self, name: str, is_direct: bool) -> None:
        """Finds the user's heapq.py, for example, which `import queue` would load."""
        spec = self.load(name)
        path = spec and kind_of(spec) == "standard" and source_of(spec)
        if not spec or not path or (name, is_direct) in self.standard_seen:
            return
        self.standard_seen.add((name, is_direct))
        with open(path, "rb") as file:
            tree = ast.parse(file.read())
        package = name if spec.submodule_search_locations else name.rpartition(".")[0]
        # Following the imports of every function would lead through the whole library.
        for node, _, in_function in live_nodes(tree, is_main=False):
            if is_direct or not in_function:
                for imported in filter(None, self.imported_by(node, package)):
                    self.follow_standard(imported, is_direct=False)


def find(name: str, package: ModuleSpec | None) -> ModuleSpec | None:
    spec: ModuleSpec | None
    if name in PRELOADED:
        spec = copy.copy(getattr(PRELOADED[name], "__spec__", None))
    elif "." in name:
        folders = package.submodule_search_locations if package else None
        spec = PathFinder.find_spec(name.rpartition(".")[2], folders or [])
    else:
        finders = [finder for finder in sys.meta_path if hasattr(finder, "find_spec")]
        spec = next(filter(None, (one.find_spec(name, None) for one in finders)), None)
    if spec and spec.submodule_search_locations is not None:
        spec.submodule_search_locations = list(spec.submodule_search_locations)
    return spec


@functools.lru_cache
def hides_standard_module(search_path: tuple[str, ...]) -> bool:
    stems: dict[bool, set[str]] = {True: set(), False: set()}
    for folder in filter(os.path.isdir, search_path):
        if not folder.endswith("-packages"):
            entries = (entry.split(".")[0] for entry in os.listdir(folder))
            stems[folder.startswith(STANDARD)].update(entries)
    return bool(stems[True] & stems[False] - {"", "__pycache__"})


def main() -> None:
    sys.path[:] = SEARCH_PATH
    sys.argv[:] = [SOLVER]
    # A solver runs in an empty folder too.
    os.chdir(os.environ["TMPDIR"])
    sys.setrecursionlimit(20_000)
    scanner = Scanner()
    scanner.scan(SOLVER, "__main__", None)
    fields = ("modules", "imports", "refusals", "warnings", "header_end")
    print(json.dumps({field: getattr(scanner, field) for field in fields}))


main()

def _install_modules(sources: "dict[str, str]") -> None:
    """Lets `import` find the modules below, each in its own namespace."""
    import sys
    from builtins import compile, exec  # The solver may rebind these names.
    from importlib.machinery import ModuleSpec
    from types import ModuleType

    class Importer:
        def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
            for ending in "/__init__.py", ".py":
                file = name.replace(".", "/") + ending
                if file in sources:
                    spec = ModuleSpec(name, self, origin=file)  # type: ignore[arg-type]
                    spec.submodule_search_locations = None if ending == ".py" else []
                    spec.has_location = True
                    return spec
            return None

        def create_module(self, spec: ModuleSpec) -> None:
            return None

        def exec_module(self, module: ModuleType) -> None:
            file = module.__dict__["__file__"]
            code = compile(sources[file][1:], file, "exec", dont_inherit=True)
            exec(code, module.__dict__)  # noqa: S102

    importer = Importer()
    sys.meta_path.insert(0, importer)
    for name in [name for name in sys.modules if importer.find_spec(name)]:
        del sys.modules[name]

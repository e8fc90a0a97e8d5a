"""Python starts once, and forks a script for each request. `unix/fork_server.rs` in `process` has the messages.

Only built-in modules are imported here, so that the script finds the interpreter as it would after a plain start.
"""

import _socket
import atexit
import gc
import os
import sys

LIBRARY = os.path.dirname(os.__file__)
INT_SIZE = 4

sys.argv.pop(0)
script = sys.argv[0]
if sys.path[0] == "":
    sys.path[0] = os.path.dirname(os.path.realpath(script))
with open(script, "rb") as file:
    code = compile(file.read(), script, "exec", dont_inherit=True)
main = type(sys)("__main__")
main.__file__ = script
judge = _socket.socket(fileno=os.dup(0))


def standard_modules() -> str:
    """Lists the modules of the standard library that are loaded. Others may start threads, or draw a seed."""
    paths = (
        (name, str(getattr(module, "__file__", LIBRARY)))
        for name, module in list(sys.modules.items())
    )
    return " ".join(
        name
        for name, path in paths
        if path.startswith(LIBRARY) and "-packages" not in path
    )


def run_script(report_imports: int) -> None:
    """Runs the script, and then the steps of an exit that can print. The other steps take longer than most runs."""
    sys.modules["__main__"] = main
    try:
        exec(code, vars(main))  # noqa: S102
    except SystemExit as stop:
        if not isinstance(stop.code, (int, type(None))) or stop.code:
            raise
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    if report_imports:
        os.write(report_imports, standard_modules().encode())
    sys.stdout.flush()
    # A file that the script left open is flushed when it is freed.
    vars(main).clear()
    if hasattr(gc, "freeze"):
        gc.collect()
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream:
            stream.flush()
    os._exit(0)


def preload(report: int) -> None:
    """Imports what the first run did, so that the later ones need not."""
    with open(report, encoding="utf-8") as names:
        for name in names.read().split():
            try:
                __import__(name)
            except ImportError:
                pass


def serve() -> None:
    is_first = True
    while True:
        request, attached, _, _ = judge.recvmsg(1 << 16, _socket.CMSG_LEN(3 * INT_SIZE))
        streams = memoryview(attached[0][2]).cast("i").tolist()
        arguments = [os.fsdecode(bytes(word)) for word in eval(request[INT_SIZE:])]
        imports, report_imports = os.pipe() if is_first else (0, 0)
        # The collector would otherwise touch every object, and so copy every page.
        if hasattr(gc, "freeze"):
            gc.freeze()
        child = os.fork()
        if child == 0:
            try:
                judge.close()
                for number, stream in enumerate(streams):
                    os.dup2(stream, number)
                    os.close(stream)
                sys.argv += arguments
                run_script(report_imports)
            finally:
                os._exit(1)
        for stream in streams:
            os.close(stream)
        if is_first:
            os.close(report_imports)
            preload(imports)
            is_first = False
        _, status, usage = os.wait4(child, 0)
        if status != 0 or os.listdir():
            return
        reply = f"[{usage.ru_utime + usage.ru_stime:.6f},{usage.ru_maxrss}]".encode()
        judge.sendall(len(reply).to_bytes(INT_SIZE, sys.byteorder) + reply)


serve()

"""Python imports this before a traced solver. It writes to the file that JUDGE_TRACE names, as mod.rs describes."""

from __future__ import annotations

import atexit
import faulthandler
import os
import sys
from types import FrameType

SECONDS_PER_SAMPLE = 0.01

trace = os.open(os.environ["JUDGE_TRACE"], os.O_WRONLY | os.O_APPEND)
solver = os.path.basename(os.environ["JUDGE_TRACED"])
# A site is a line, a function and an instruction in it, so that the branches within one line are told apart.
runs: dict[tuple[int, str, int], int] = {}


def count(frame: FrameType, event: str, _: object) -> object:
    if event == "call":
        if os.path.basename(frame.f_code.co_filename) != solver:
            return None
        frame.f_trace_opcodes = True
    elif frame.f_lineno:
        site = (frame.f_lineno, frame.f_code.co_name + event, frame.f_lasti)
        runs[site] = runs.get(site, 0) + 1
    return count


def write_counts() -> None:
    lines = (
        f"{times} {solver}:{line} {name} {at}\n"
        for (line, name, at), times in runs.items()
    )
    os.write(trace, "".join(lines).encode())


if "JUDGE_SAMPLES" in os.environ:
    # Its thread needs no lock of the interpreter's, so it also sees into one long call such as `sum`.
    faulthandler.dump_traceback_later(SECONDS_PER_SAMPLE, repeat=True, file=trace)
else:
    import threading

    atexit.register(write_counts)
    threading.settrace(count)  # type: ignore[arg-type]
    sys.settrace(count)  # type: ignore[arg-type]

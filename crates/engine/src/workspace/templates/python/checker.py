# `checker INPUT OUTPUT ANSWER` exits with 0 for AC, or with 1 and a reason on stderr for WA.
# ANSWER is the case's .out file, and is empty if the case has none.
import re
import sys
from collections.abc import Iterator
from pathlib import Path


def read_int(solver: Iterator[bytes]) -> int:
    """The solver may print anything, so its numbers are read with this."""
    token = next(solver, None)
    if token is None:
        sys.exit("expected an integer, but the output ended")
    if not re.fullmatch(rb"-?[0-9]{1,100}", token):
        sys.exit(f"expected an integer, got {token[:40].decode(errors='replace')}")
    return int(token)


def main() -> None:
    n = int(Path(sys.argv[1]).read_text().split()[0])
    output = iter(Path(sys.argv[2]).read_bytes().split())

    got = read_int(output)
    if got != n:
        sys.exit(f"expected {n}, got {got}")
    if next(output, None):
        sys.exit("there is more output after the answer")


main()

# Reads an input, and exits with 0 only if it is legal.
import sys


def main() -> None:
    tokens = sys.stdin.read().split()
    if len(tokens) != 1:
        sys.exit("the input must be n alone")
    if not tokens[0].isdecimal() or not 1 <= int(tokens[0]) <= 10**9:
        sys.exit("n must be from 1 to 10^9")


main()

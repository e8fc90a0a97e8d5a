import sys


def main() -> None:
    tokens = (token for line in sys.stdin for token in line.split())
    n = int(next(tokens))
    print(n)


main()

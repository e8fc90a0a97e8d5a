import sys


def main() -> None:
    tokens = iter(sys.stdin.read().split())
    n = int(next(tokens))
    print(n)


main()

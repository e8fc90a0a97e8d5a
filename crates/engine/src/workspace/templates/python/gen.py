# `gen SEED SIZE` prints one legal input, always the same for the same arguments.
import random
import sys


def main() -> None:
    random.seed(int(sys.argv[1]))
    size = int(sys.argv[2])

    print(random.randint(1, size))


main()

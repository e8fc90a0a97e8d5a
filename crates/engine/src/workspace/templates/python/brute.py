# A slow solution that is surely right. `judge stress` takes its output as the answer.
def main() -> None:
    n = int(input())
    print(sum(1 for _ in range(n)))


main()

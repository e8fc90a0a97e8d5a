// `interactor INPUT RESULT ANSWER` talks to the solver on stdin and stdout.
// It exits with 0 for AC, or with 1 and a reason on stderr for WA. A checker, if any, reads RESULT.
#include <stdio.h>
#include <stdlib.h>

#define WRONG(...) (fprintf(stderr, __VA_ARGS__), exit(1))

// The solver may print anything, so its numbers are read with this.
static long long read_int(FILE *solver) {
    char token[20], *end;
    int length;
    if (fscanf(solver, " ") == EOF || fscanf(solver, "%19s%n", token, &length) != 1)
        WRONG("expected an integer, but the output ended\n");
    long long value = strtoll(token, &end, 10);
    if (end != token + length || length > 18) WRONG("expected an integer of at most 18 characters, got %s\n", token);
    return value;
}

int main(int argc, char **argv) {
    if (argc < 3) return 3;  // 3 is the interactor's own failure.
    FILE *input = fopen(argv[1], "r"), *result = fopen(argv[2], "w");
    long long n;
    if (!input || !result || fscanf(input, "%lld", &n) != 1) return 3;

    printf("%lld\n", n);
    fflush(stdout);  // Or the solver would wait for ever.
    long long got = read_int(stdin);
    if (got != n) WRONG("expected %lld, got %lld\n", n, got);
    char extra;
    if (scanf(" %c", &extra) == 1) WRONG("there is more output after the answer\n");
    fprintf(result, "%lld\n", got);
    return 0;
}

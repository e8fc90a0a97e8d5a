// `checker INPUT OUTPUT ANSWER` exits with 0 for AC, or with 1 and a reason on stderr for WA.
// ANSWER is the case's .out file, and is empty if the case has none.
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
    if (argc < 3) return 3;  // 3 is the checker's own failure.
    FILE *input = fopen(argv[1], "r"), *output = fopen(argv[2], "r");
    long long n;
    if (!input || !output || fscanf(input, "%lld", &n) != 1) return 3;

    long long got = read_int(output);
    if (got != n) WRONG("expected %lld, got %lld\n", n, got);
    char extra;
    if (fscanf(output, " %c", &extra) == 1) WRONG("there is more output after the answer\n");
    return 0;
}

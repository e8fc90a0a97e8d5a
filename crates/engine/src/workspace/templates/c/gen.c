// `gen SEED SIZE` prints one legal input, always the same for the same arguments.
#include <stdio.h>
#include <stdlib.h>

static long long between(long long low, long long high) {
    unsigned long long bits = (unsigned long long)rand() << 31 ^ rand();
    return low + (long long)(bits % (high - low + 1));
}

int main(int argc, char **argv) {
    if (argc < 3) return 1;
    srand(strtoull(argv[1], NULL, 10));
    long long size = atoll(argv[2]);

    printf("%lld\n", between(1, size));
    return 0;
}

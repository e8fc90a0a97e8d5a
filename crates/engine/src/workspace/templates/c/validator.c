// Reads an input, and exits with 0 only if it is legal.
#include <stdio.h>
#include <stdlib.h>

static void require(int holds, const char *rule) {
    if (holds) return;
    fprintf(stderr, "%s\n", rule);
    exit(1);
}

int main(void) {
    long long n;
    require(scanf("%lld", &n) == 1 && 1 <= n && n <= 1000000000, "n must be from 1 to 10^9");
    char extra;
    require(scanf(" %c", &extra) != 1, "nothing may follow n");
    return 0;
}

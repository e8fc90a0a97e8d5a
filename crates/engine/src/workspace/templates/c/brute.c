// A slow solution that is surely right. `judge stress` takes its output as the answer.
#include <stdio.h>

int main(void) {
    long long n, count = 0;
    if (scanf("%lld", &n) != 1) return 1;
    while (count < n) count++;
    printf("%lld\n", count);
    return 0;
}

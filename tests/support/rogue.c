/* A solver that carries out its arguments, in pairs of a verb and a number, and then prints "ok". */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void *spin(void *milliseconds) {
    struct timespec now = {0};
    while (now.tv_sec * 1000 + now.tv_nsec / 1000000 < *(long *)milliseconds)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return NULL;
}

static char *map(long mib) {
    char *block = mmap(NULL, mib << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (block == MAP_FAILED) exit(99);
    return block;
}

static int descend(long pages) {
    volatile char page[4000] = {0};
    return pages == 0 ? 0 : descend(pages - 1) + page[7];
}

int main(int count, char **words) {
    pthread_t threads[8];
    long spans[8];
    int started = 0;
    for (int at = 1; at + 1 < count; at += 2) {
        const char *verb = words[at];
        long n = atol(words[at + 1]);
        if (!strcmp(verb, "spin")) spin(&n);
        else if (!strcmp(verb, "thread")) spans[started] = n, pthread_create(threads + started, NULL, spin, spans + started), started++;
        else if (!strcmp(verb, "nap")) usleep(n * 1000);
        else if (!strcmp(verb, "fill")) memset(map(n), 1, n << 20);
        else if (!strcmp(verb, "map")) map(n);
        else if (!strcmp(verb, "stack")) descend(n * 256);
        else if (!strcmp(verb, "signal")) raise(n);
        else if (!strcmp(verb, "exit")) return puts("ok"), n;
        else if (!strcmp(verb, "ignore")) signal(n, SIG_IGN);
        else if (!strcmp(verb, "clones")) {
            /* n more processes carry out the rest. */
            while (n-- > 0 && fork() != 0) {}
            if (n >= 0) freopen("/dev/null", "w", stdout);
        } else return 98;
    }
    while (started > 0) pthread_join(threads[--started], NULL);
    while (wait(NULL) > 0) {}
    puts("ok");
}

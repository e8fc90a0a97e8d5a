// This is linked into a traced build. It writes to the file that JUDGE_TRACE names, as mod.rs describes.
#define _GNU_SOURCE
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

enum { SLOTS = 1 << 14, DEEPEST = 48, HANDLER_FRAMES = 2, MICROSECONDS_PER_SAMPLE = 10000 };

extern char __executable_start, etext;

static int trace = -1;
static uintptr_t load_offset;
static struct {
    uintptr_t address;
    unsigned long runs;
} blocks[SLOTS];

// The compiler puts a call of this at the start of each basic block. Blocks that find the table full are lost.
void __sanitizer_cov_trace_pc(void) {
    uintptr_t address = (uintptr_t)__builtin_return_address(0) - 1;
    for (uintptr_t slot = address; slot < address + 8; slot++) {
        if (blocks[slot % SLOTS].address == address || !blocks[slot % SLOTS].address) {
            blocks[slot % SLOTS].address = address;
            blocks[slot % SLOTS].runs++;
            return;
        }
    }
}

static void write_stack(int signal) {
    (void)signal;
    void *frames[DEEPEST];
    char text[20 * DEEPEST];
    int depth = backtrace(frames, DEEPEST);
    int length = sprintf(text, "Sample\n");
    for (int frame = HANDLER_FRAMES; frame < depth; frame++) {
        // A caller's address is that of the instruction after the call.
        char *address = (char *)frames[frame] - (frame > HANDLER_FRAMES);
        if (address >= &__executable_start && address < &etext) {
            length += sprintf(text + length, "0x%jx\n", (uintmax_t)((uintptr_t)address - load_offset));
        }
    }
    if (write(trace, text, length) < 0) trace = -1;
}

static int note_load_offset(struct dl_phdr_info *executable, size_t size, void *data) {
    (void)size, (void)data;
    load_offset = executable->dlpi_addr;
    return 1;
}

__attribute__((constructor(101))) static void start(void) {
    const char *path = getenv("JUDGE_TRACE");
    if (!path) return;
    trace = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    dl_iterate_phdr(note_load_offset, NULL);
    if (!getenv("JUDGE_SAMPLES")) return;
    // The first call loads the unwinder, which a signal handler must not do.
    void *frame;
    backtrace(&frame, 1);
    struct sigaction action = {.sa_handler = write_stack, .sa_flags = SA_RESTART};
    sigaction(SIGPROF, &action, NULL);
    struct timeval interval = {.tv_usec = MICROSECONDS_PER_SAMPLE};
    setitimer(ITIMER_PROF, &(struct itimerval){interval, interval}, NULL);
}

__attribute__((destructor(101))) static void write_counts(void) {
    FILE *file = trace < 0 ? NULL : fdopen(trace, "a");
    if (!file) return;
    for (int slot = 0; slot < SLOTS; slot++) {
        if (blocks[slot].address) {
            fprintf(file, "%lu 0x%jx\n", blocks[slot].runs, (uintmax_t)(blocks[slot].address - load_offset));
        }
    }
    fflush(file);
}

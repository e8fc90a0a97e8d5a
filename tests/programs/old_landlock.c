// Preloaded, this makes the kernel pass for one with version VERSION of Landlock. It reports that version, and
// refuses a ruleset that asks for more. The kernel checks only what a ruleset asks for, as the older one would.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>

enum { CREATE_RULESET = 444 };

long syscall(long number, ...) {
    long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
    long argument[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++) argument[i] = va_arg(list, long);
    va_end(list);
    if (number == CREATE_RULESET) {
        const uint64_t *handled = (const uint64_t *)argument[0];
        if (VERSION == 0) {
            errno = ENOSYS;
            return -1;
        }
        if (!handled) return VERSION;
        // Versions 1 to 3 have 13 to 15 rights on files, none on the network, and no scopes.
        if (handled[0] >> (12 + VERSION) || handled[1] || handled[2]) {
            errno = EINVAL;
            return -1;
        }
    }
    return real(number, argument[0], argument[1], argument[2], argument[3], argument[4], argument[5]);
}

//! This module recognises failures of what a build puts around a solver: a sanitizer, or a grader.

use judge_base::verdict::{Fault, Verdict};
use judge_process::Ended;

/// A sanitizer prints one of these texts where it cannot start or work. Each comes with its cause.
const SANITIZER_FAILURES: [(&str, &str); 10] = [
    ("ReserveShadowMemoryRange failed", ADDRESS_SPACE),
    ("error while loading shared libraries: libasan", NO_LIBRARY),
    ("error while loading shared libraries: libubsan", NO_LIBRARY),
    ("runtime does not come first", "LD_PRELOAD or /etc/ld.so.preload puts another library before it"),
    ("Interceptors are not working", "DYLD_INSERT_LIBRARIES puts another library before it"),
    ("Shadow memory range interleaves", ADDRESS_LAYOUT),
    ("CHECK failed: sanitizer_allocator_primary64.h", ADDRESS_LAYOUT),
    // A crash of the solver's own has one such line, or two with other text between them.
    ("DEADLYSIGNAL\nAddressSanitizer:DEADLYSIGNAL\nAddressSanitizer:DEADLYSIGNAL", ADDRESS_LAYOUT),
    ("Sanitizer: ERROR: ", "ASAN_OPTIONS or UBSAN_OPTIONS has a mistake"),
    (
        "LeakSanitizer has encountered a fatal error",
        "`detect_leaks` does not work under a debugger or a tracer",
    ),
];
const ADDRESS_SPACE: &str = "it reserves terabytes of address space, which `ulimit -v`, `ulimit -d` or \
    `vm.overcommit_memory = 2` forbids";
const NO_LIBRARY: &str = "its library is missing, or `ulimit -v` leaves no room for it";
const ADDRESS_LAYOUT: &str = "the addresses that it needs are taken; where `sysctl vm.mmap_rnd_bits` is over 28, \
    lower it, or start the judge with `setarch -R`";
/// python_grader.py starts its complaint with these words.
const UNUSED_SOLUTION: &str = "the grader never imported the solution";

/// Returns JE where the run failed through no fault of the solver.
pub fn fault_of_harness(Ended { facts, stderr, .. }: &Ended) -> Option<Fault> {
    if facts.succeeded() {
        return None;
    }
    let message = match SANITIZER_FAILURES.iter().find(|(sign, _)| stderr.contains(sign)) {
        Some((_, cause)) => format!("the sanitizer cannot start: {cause}"),
        None => stderr.lines().find(|line| line.starts_with(UNUSED_SOLUTION))?.to_owned(),
    };
    Some(Verdict::JudgeError.because(message))
}

//! This module tells the headers that come with every compiler from those that someone installed.

use std::path::Path;

/// These are the headers of ISO C, and the usual ones of POSIX, glibc and gcc.
const NAMES: &str = "assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal \
    stdalign stdarg stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string tgmath \
    threads time uchar wchar wctype \
    alloca byteswap dirent dlfcn endian execinfo fcntl features getopt libgen malloc memory poll pthread regex \
    sched search semaphore stdio_ext strings termios ucontext unistd values \
    arm_acle arm_neon cpuid cxxabi mm_malloc omp quadmath";
const FOLDERS: &str =
    "arpa asm backward bits debug decimal experimental ext linux netinet parallel sys tr1 tr2";

pub fn is_standard(path: &Path) -> bool {
    let parts: Vec<_> = path.iter().map(|part| part.to_str().unwrap_or_default()).collect();
    let Some(include) = parts.iter().rposition(|part| *part == "include") else { return false };
    // A folder such as x86_64-linux-gnu can stand at any level.
    let below: Vec<_> = parts[include + 1..]
        .iter()
        .copied()
        .filter(|part| !["-linux", "-mingw32", "-darwin"].iter().any(|system| part.contains(system)))
        .collect();
    let (is_cpp, name) = match &below[..] {
        ["c++", _version, name @ ..] => (true, name),
        _ if path.starts_with("/usr/local/include") => return false,
        name => (false, name),
    };
    let is_among = |list: &str, name: &str| list.split(' ').any(|known| known == name);
    match name {
        [file] => match file.strip_suffix(".h") {
            Some(stem) => is_among(NAMES, stem) || stem.ends_with("intrin"),
            None => is_cpp && !file.contains('.'),
        },
        [folder, ..] => is_among(FOLDERS, folder),
        [] => false,
    }
}

#[test]
fn a_header_is_standard_by_its_place_and_its_name() {
    for (path, wanted) in [
        ("/usr/include/stdio.h", true),
        ("/usr/include/x86_64-linux-gnu/sys/time.h", true),
        ("/usr/include/x86_64-linux-gnu/c++/12/bits/stdc++.h", true),
        ("/usr/local/include/c++/15.1.0/vector", true),
        ("/usr/lib/gcc/x86_64-linux-gnu/12/include/immintrin.h", true),
        ("/usr/include/boost/rational.hpp", false),
        ("/usr/include/gmp.h", false),
        ("/usr/include/c++/12/atcoder/all", false),
        ("/usr/include/c++/12/dbg.hpp", false),
        ("/usr/local/include/stdio.h", false),
        ("/home/a/c++/library/segtree", false),
    ] {
        assert_eq!(is_standard(Path::new(path)), wanted, "{path}");
    }
}

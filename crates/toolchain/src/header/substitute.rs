//! This module writes a `<bits/stdc++.h>` for a library that has none, such as libc++. It is searched for last.

use std::fs;
use std::path::Path;

use anyhow::Result;
use judge_base::files::About;

/// The standard headers are listed by the `__cplusplus` that they need.
const HEADERS: [(u32, &str); 6] = [
    (
        199711,
        "cassert cctype cerrno cfloat climits clocale cmath csetjmp csignal cstdarg cstddef cstdio cstdlib \
         cstring ctime cwchar cwctype algorithm bitset complex deque exception fstream functional iomanip ios \
         iosfwd iostream istream iterator limits list locale map memory new numeric ostream queue set sstream \
         stack stdexcept streambuf string typeinfo utility valarray vector",
    ),
    (
        201103,
        "cfenv cinttypes cstdint cuchar array atomic chrono codecvt condition_variable forward_list future \
         initializer_list mutex random ratio regex scoped_allocator system_error thread tuple type_traits \
         typeindex unordered_map unordered_set",
    ),
    (201402, "shared_mutex"),
    (201703, "any charconv filesystem memory_resource optional string_view variant"),
    (
        202002,
        "barrier bit compare concepts coroutine format latch numbers ranges semaphore source_location span \
         stop_token syncstream version",
    ),
    (202100, "expected flat_map flat_set generator mdspan print spanstream stacktrace stdfloat"),
];

pub fn text() -> String {
    let include = |since: u32, name: &str| {
        format!("#if __cplusplus >= {since} && __has_include(<{name}>)\n#include <{name}>\n#endif\n")
    };
    HEADERS
        .iter()
        .flat_map(|&(since, names)| names.split(' ').map(move |name| include(since, name)))
        .collect()
}

pub fn write(include_folder: &Path) -> Result<()> {
    let bits = include_folder.join("bits");
    fs::create_dir_all(&bits).and_then(|()| fs::write(bits.join("stdc++.h"), text())).writing(&bits)
}

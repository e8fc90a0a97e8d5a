//! Interprets exit codes. A program that crashes exits with the code of its exception.

use crate::{Cause, Exit};

/// A program that was ended from outside exits with this code.
pub const ENDED: u32 = 0xc000_013a;

const EXCEPTIONS: [(u32, Cause, &str); 16] = [
    (0xc000_0005, Cause::InvalidAccess, "access violation"),
    (0xc000_00fd, Cause::StackOverflow, "stack overflow"),
    (0xc000_0094, Cause::Other, "integer division by zero"),
    (0xc000_0095, Cause::Other, "integer overflow in a division"),
    (0xc000_001d, Cause::Other, "illegal instruction, such as a trap for undefined behaviour"),
    (0xc000_0096, Cause::Other, "privileged instruction"),
    (0xc000_0374, Cause::Other, "heap corruption"),
    (0xc000_0017, Cause::Other, "out of memory"),
    (0x8000_0003, Cause::Other, "breakpoint"),
    // Its name is that of a buffer overrun, but `abort` ends in it too.
    (0xc000_0409, Cause::Abort, "aborted"),
    (0x4000_0015, Cause::Abort, "aborted"),
    (0xe06d_7363, Cause::Abort, "uncaught C++ exception"),
    (0xc000_0135, Cause::Other, "a DLL that it needs is not on PATH"),
    (0xc000_0139, Cause::Other, "PATH has another version of a DLL that it needs"),
    (0xc000_007b, Cause::Other, "PATH has a DLL for another processor"),
    (ENDED, Cause::Other, "ended from outside"),
];

pub fn exit_of(code: u32) -> Exit {
    let known = EXCEPTIONS.iter().find(|exception| exception.0 == code).map(|exception| exception.1);
    // The system's other errors start alike. `return -1` does not.
    match known.or((code >> 16 == 0xc000).then_some(Cause::Other)) {
        Some(cause) => Exit::Crash { cause, code: code as i32 },
        None => Exit::Code(code as i32),
    }
}

pub fn describe_crash(code: i32) -> String {
    let known = EXCEPTIONS.iter().find(|exception| exception.0 == code as u32);
    format!("{} (0x{code:08X})", known.map_or("crashed", |exception| exception.2))
}

#[test]
fn a_crash_is_told_from_a_negative_status() {
    assert_eq!(exit_of(0xc000_0005).to_string(), "access violation (0xC0000005)");
    assert_eq!(exit_of(0xc000_008e).to_string(), "crashed (0xC000008E)");
    assert_eq!(exit_of(0xc000_0409).cause(), Some(Cause::Abort));
    assert_eq!([exit_of(u32::MAX), exit_of(3)], [Exit::Code(-1), Exit::Code(3)]);
}

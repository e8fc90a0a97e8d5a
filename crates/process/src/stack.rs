//! On Windows and macOS a program's stack is as large as its executable's header says.
//!
//! The judge writes that field as the last step of linking, and does not ask the linker to. Each linker has its
//! own option for it, a user's `compile` would lack that, and cargo would also pass it to libraries, for which
//! Apple's linker refuses it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use judge_base::file_system::when_free;
use judge_base::files::About;
use judge_base::limits::{GIB, MIB};

/// No linker's default is larger, so a larger stack is the user's own choice.
const LARGEST_DEFAULT: u64 = 16 * MIB;
/// An executable's header lies within this many bytes of its start.
const HEAD: u64 = 64 << 10;

/// Gives a new executable room for deep recursion. Any other file, or none, is left as it is.
pub fn reserve_stack(executable: &Path) -> Result<()> {
    if cfg!(target_os = "linux") || !executable.is_file() {
        return Ok(());
    }
    let is_changed = when_free(|| enlarge(executable)).writing(executable)?;
    if is_changed && cfg!(target_os = "macos") {
        // The linker has signed it, and Apple silicon runs nothing whose signature is out of date.
        let signed =
            Command::new("/usr/bin/codesign").args(["--force", "--sign", "-"]).arg(executable).output();
        let signed = signed.context("cannot run codesign")?;
        ensure!(
            signed.status.success(),
            "codesign failed: {}",
            String::from_utf8_lossy(&signed.stderr).trim()
        );
    }
    Ok(())
}

/// Enlarges the stack in the executable's header, and says whether it changed the file.
fn enlarge(executable: &Path) -> io::Result<bool> {
    let mut file = File::options().read(true).write(true).open(executable)?;
    let mut head = Vec::new();
    (&file).take(HEAD).read_to_end(&mut head)?;
    let is_default =
        |field: &Field| number(&head, field.at, field.width).is_some_and(|old| old <= LARGEST_DEFAULT);
    let Some(field) = in_pe(&head).or_else(|| in_mach_o(&head)).filter(is_default) else { return Ok(false) };
    file.seek(SeekFrom::Start(field.at as u64))?;
    file.write_all(&field.wanted.to_le_bytes()[..field.width])?;
    Ok(true)
}

/// The field of a header that has the size of the stack.
struct Field {
    at: usize,
    width: usize,
    /// The size to write. It can be large, since only what a program touches counts as its memory.
    wanted: u64,
}

/// Finds `SizeOfStackReserve` in a Windows executable.
fn in_pe(head: &[u8]) -> Option<Field> {
    let signature = number(head, 0x3c, 4).filter(|_| head.starts_with(b"MZ"))? as usize;
    let optional_header = head.get(signature..)?.starts_with(b"PE\0\0").then_some(signature + 24)?;
    let at = optional_header + 72;
    match number(head, optional_header, 2)? {
        0x20b => Some(Field { at, width: 8, wanted: GIB }),
        // A 32-bit program has 2 GiB of addresses, and the system's own threads each take a stack of this size.
        0x10b => Some(Field { at, width: 4, wanted: 256 * MIB }),
        _ => None,
    }
}

/// Finds `stacksize` of the command `LC_MAIN` in a macOS executable. Apple's linker allows no more than 512 MiB on
/// Apple silicon.
fn in_mach_o(head: &[u8]) -> Option<Field> {
    const LC_MAIN: u64 = 0x8000_0028;
    let commands = number(head, 16, 4).filter(|_| number(head, 0, 4) == Some(0xfeed_facf))?;
    let starts = std::iter::successors(Some(32), |&at| Some(at + number(head, at + 4, 4)?.max(8) as usize));
    let main = starts.take(commands as usize).find(|&at| number(head, at, 4) == Some(LC_MAIN))?;
    Some(Field { at: main + 16, width: 8, wanted: 512 * MIB })
}

fn number(head: &[u8], at: usize, width: usize) -> Option<u64> {
    Some(head.get(at..at + width)?.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn enlarged(bytes: &[u8]) -> Vec<u8> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        enlarge(file.path()).unwrap();
        std::fs::read(&file).unwrap()
    }

    fn header(fields: &[(usize, u32)]) -> Vec<u8> {
        let mut bytes = vec![0; 400];
        fields.iter().for_each(|&(at, value)| bytes[at..at + 4].copy_from_slice(&value.to_le_bytes()));
        bytes
    }

    #[test]
    fn only_a_default_stack_is_changed() {
        let pe = |magic, stack| {
            header(&[(0, 0x5a4d), (0x3c, 128), (128, 0x4550), (152, magic), (224, stack), (232, 7)])
        };
        assert_eq!(enlarged(&pe(0x20b, 2 << 20)), pe(0x20b, 1 << 30));
        assert_eq!(enlarged(&pe(0x10b, 2 << 20)), pe(0x10b, 256 << 20));
        assert_eq!(enlarged(&pe(0x20b, 64 << 20)), pe(0x20b, 64 << 20));
        let mach_o = |stack| {
            header(&[
                (0, 0xfeed_facf),
                (16, 2),
                (32, 0x19),
                (36, 72),
                (104, 0x8000_0028),
                (108, 24),
                (120, stack),
            ])
        };
        assert_eq!(enlarged(&mach_o(0)), mach_o(512 << 20));
        for other in [&b"#!/bin/sh\n"[..], b"", &pe(0x20b, 1)[..226], &mach_o(0)[..122]] {
            assert_eq!(enlarged(other), other);
        }
    }
}

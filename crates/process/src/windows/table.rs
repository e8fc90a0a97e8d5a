//! The table of all processes, which alone says what their threads are doing.

use std::os::windows::io::{AsRawHandle, OwnedHandle};

use windows_sys::Wdk::System::SystemInformation::{NtQuerySystemInformation, SystemProcessInformation};
use windows_sys::Win32::Foundation::STATUS_INFO_LENGTH_MISMATCH;
use windows_sys::Win32::System::Diagnostics::Debug::{CONTEXT, GetThreadContext};
use windows_sys::Win32::System::Memory::{MEMORY_BASIC_INFORMATION, VirtualQueryEx};
use windows_sys::Win32::System::Threading::{OpenThread, THREAD_GET_CONTEXT};
use windows_sys::Win32::System::WindowsProgramming::{SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION};

use super::account::{Activity, cpu_time};
use super::owned;

/// These thread states are ready, running, on standby, in transition, and ready but not yet given a core.
const RUNNABLE_STATES: [u32; 5] = [1, 2, 3, 6, 7];

/// The buffer for the table. It is made of words for their alignment, and is kept to spare finding its size each
/// time.
#[derive(Default)]
pub struct Table(Vec<u64>);

impl Table {
    pub fn activity(&mut self, pids: &[u32]) -> Activity {
        let mut activity = Activity::default();
        for (process, threads) in self.read(pids) {
            // The two times are the last of the fields that have no public name.
            let time =
                |at: usize| i64::from_le_bytes(std::array::from_fn(|byte| process.Reserved1[at + byte]));
            activity.cpu += cpu_time(time(32), time(40));
            activity.runnable |= threads.iter().any(|thread| RUNNABLE_STATES.contains(&thread.ThreadState));
        }
        activity
    }

    /// Returns the depth in bytes of the deepest stack among the threads of `process`.
    pub fn deepest_stack(&mut self, pid: u32, process: &OwnedHandle) -> Option<u64> {
        let (_, threads) = self.read(&[pid]).pop()?;
        threads.iter().filter_map(|thread| stack_depth(process, thread.ClientId.UniqueThread as u32)).max()
    }

    /// Reads the table, and returns the entries of `pids`.
    fn read(&mut self, pids: &[u32]) -> Vec<(SYSTEM_PROCESS_INFORMATION, Vec<SYSTEM_THREAD_INFORMATION>)> {
        loop {
            let size = size_of_val(&self.0[..]) as u32;
            let mut needed = 0;
            // SAFETY: the buffer has that size.
            match unsafe {
                NtQuerySystemInformation(
                    SystemProcessInformation,
                    self.0.as_mut_ptr().cast(),
                    size,
                    &mut needed,
                )
            } {
                0 => break,
                STATUS_INFO_LENGTH_MISMATCH => self.0.resize(needed.max(size).max(64 << 10) as usize / 4, 0),
                _ => return Vec::new(),
            }
        }
        let mut found = Vec::new();
        let mut entry = self.0.as_ptr().cast::<SYSTEM_PROCESS_INFORMATION>();
        loop {
            // SAFETY: the buffer holds a chain of entries, each followed by those of its threads.
            unsafe {
                let process = entry.read_unaligned();
                let threads = entry.add(1).cast::<SYSTEM_THREAD_INFORMATION>();
                if pids.contains(&(process.UniqueProcessId as u32)) {
                    let each = (0..process.NumberOfThreads as usize)
                        .map(|index| threads.add(index).read_unaligned());
                    found.push((process, each.collect()));
                }
                if process.NextEntryOffset == 0 {
                    return found;
                }
                entry = entry.byte_add(process.NextEntryOffset as usize);
            }
        }
    }
}

/// A stack is one region of memory, so what lies above its pointer is its depth.
fn stack_depth(process: &OwnedHandle, thread: u32) -> Option<u64> {
    use windows_sys::Win32::System::Diagnostics::Debug as debug;

    #[repr(align(16))]
    struct Aligned(CONTEXT);

    let mut context = Aligned(CONTEXT::default());
    let mut region = MEMORY_BASIC_INFORMATION::default();
    #[cfg(target_arch = "x86_64")]
    let flags = debug::CONTEXT_CONTROL_AMD64;
    #[cfg(target_arch = "x86_64")]
    let pointer = |context: &CONTEXT| context.Rsp;
    #[cfg(target_arch = "aarch64")]
    let flags = debug::CONTEXT_CONTROL_ARM64;
    #[cfg(target_arch = "aarch64")]
    let pointer = |context: &CONTEXT| context.Sp;
    context.0.ContextFlags = flags;
    // SAFETY: both structures are live locals, and the address is only asked about.
    let is_known = unsafe {
        let thread = owned(OpenThread(THREAD_GET_CONTEXT, 0, thread)).ok()?;
        GetThreadContext(thread.as_raw_handle(), &mut context.0) != 0
            && VirtualQueryEx(
                process.as_raw_handle(),
                pointer(&context.0) as _,
                &mut region,
                size_of_val(&region),
            ) != 0
    };
    is_known.then_some(region.RegionSize as u64)
}

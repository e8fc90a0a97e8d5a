//! The system calls that a program in the sandbox may make. All others fail with ENOSYS, among them
//! `socket`, io_uring, ptrace, namespaces, keys and System V IPC. Landlock checks paths and signals.

use std::collections::BTreeMap;

use seccompiler::SeccompCmpOp::{Eq, MaskedEq};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
};

macro_rules! calls {
    ($($name:ident)*) => { &[$(libc::$name as i64),*] };
}

const ALLOWED: &[i64] = calls! {
    SYS_read SYS_write SYS_readv SYS_writev SYS_pread64 SYS_pwrite64 SYS_preadv SYS_pwritev SYS_preadv2
    SYS_pwritev2 SYS_lseek SYS_splice SYS_copy_file_range
    SYS_openat SYS_close SYS_close_range SYS_dup SYS_dup3 SYS_fcntl SYS_flock SYS_pipe2 SYS_fsync
    SYS_fdatasync SYS_ftruncate SYS_fallocate
    SYS_fstat SYS_newfstatat SYS_statx SYS_statfs SYS_fstatfs SYS_faccessat SYS_faccessat2 SYS_readlinkat
    SYS_getdents64 SYS_getcwd SYS_chdir SYS_fchdir SYS_umask
    SYS_mkdirat SYS_unlinkat SYS_renameat2 SYS_linkat SYS_symlinkat
    SYS_brk SYS_mmap SYS_munmap SYS_mremap SYS_mprotect SYS_madvise SYS_mincore SYS_msync SYS_membarrier
    SYS_get_mempolicy
    SYS_execve SYS_execveat SYS_exit SYS_exit_group SYS_wait4 SYS_waitid SYS_setpgid SYS_set_tid_address
    SYS_set_robust_list SYS_rseq SYS_futex SYS_prctl SYS_personality
    SYS_kill SYS_tkill SYS_tgkill SYS_rt_sigaction SYS_rt_sigprocmask SYS_rt_sigreturn SYS_rt_sigsuspend
    SYS_rt_sigpending SYS_rt_sigtimedwait SYS_sigaltstack SYS_restart_syscall
    SYS_ppoll SYS_pselect6 SYS_epoll_create1 SYS_epoll_ctl SYS_epoll_pwait SYS_eventfd2 SYS_sendto
    SYS_sendmsg SYS_recvfrom SYS_recvmsg SYS_shutdown SYS_getsockopt SYS_getsockname SYS_getpeername
    SYS_clock_gettime SYS_clock_getres SYS_gettimeofday SYS_nanosleep SYS_clock_nanosleep SYS_times
    SYS_getitimer SYS_setitimer SYS_timer_create SYS_timer_settime SYS_timer_gettime SYS_timer_delete
    SYS_getpid SYS_getppid SYS_gettid SYS_getpgid SYS_getsid SYS_getuid SYS_geteuid SYS_getgid SYS_getegid
    SYS_getresuid SYS_getresgid SYS_getgroups
    SYS_getrusage SYS_getpriority SYS_getcpu SYS_getrandom SYS_sysinfo SYS_uname SYS_sched_yield
    SYS_sched_getaffinity SYS_sched_getparam SYS_sched_getscheduler SYS_sched_get_priority_min
    SYS_sched_get_priority_max
    SYS_seccomp SYS_landlock_create_ruleset SYS_landlock_add_rule SYS_landlock_restrict_self
};

/// x86-64 also has older forms of the allowed calls.
#[cfg(target_arch = "x86_64")]
const ALLOWED_HERE: &[i64] = calls! {
    SYS_open SYS_creat SYS_stat SYS_lstat SYS_access SYS_readlink SYS_getdents SYS_mkdir SYS_rmdir
    SYS_unlink SYS_rename SYS_renameat SYS_link SYS_symlink SYS_dup2 SYS_pipe SYS_poll SYS_select
    SYS_epoll_create SYS_epoll_wait SYS_fork SYS_vfork SYS_pause SYS_alarm SYS_time SYS_getpgrp
    SYS_getrlimit SYS_setrlimit SYS_arch_prctl SYS_sendfile SYS_fadvise64
};
#[cfg(not(target_arch = "x86_64"))]
const ALLOWED_HERE: &[i64] = calls! { SYS_renameat };

/// Landlock does not check these calls, which set a file's mode or date. A linker needs them.
const METADATA: &[i64] = calls! { SYS_fchmod SYS_fchmodat SYS_utimensat };
#[cfg(target_arch = "x86_64")]
const METADATA_HERE: &[i64] = calls! { SYS_chmod };
#[cfg(not(target_arch = "x86_64"))]
const METADATA_HERE: &[i64] = &[];

pub fn filters(is_for_compiler: bool) -> Result<Vec<BpfProgram>, BackendError> {
    let always = |lists: &[&[i64]]| {
        lists.concat().into_iter().map(|call| (call, Vec::new())).collect::<BTreeMap<_, _>>()
    };
    let when = |argument, test, value: u64| {
        SeccompRule::new(vec![SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value)?])
    };
    let namespaces = libc::CLONE_NEWUSER | libc::CLONE_NEWNS | libc::CLONE_NEWPID | libc::CLONE_NEWNET;
    let requests = [
        libc::TCGETS,
        libc::TCGETS2,
        libc::TIOCGWINSZ,
        libc::FIONREAD,
        libc::FIONBIO,
        libc::FIOCLEX,
        libc::FIONCLEX,
    ];
    // A pair of datagram sockets could send to any address.
    let connected = [libc::SOCK_STREAM, libc::SOCK_SEQPACKET].map(|kind| when(1, MaskedEq(0xf), kind as u64));

    let mut allowed = always(&[ALLOWED, ALLOWED_HERE, METADATA, METADATA_HERE]);
    allowed.extend([
        (libc::SYS_clone, vec![when(0, MaskedEq((namespaces | libc::CLONE_PARENT) as u64), 0)?]),
        (
            libc::SYS_ioctl,
            requests.into_iter().map(|request| when(1, Eq, request as _)).collect::<Result<_, _>>()?,
        ),
        (libc::SYS_socketpair, connected.into_iter().collect::<Result<_, _>>()?),
        // A program may make these calls on itself, and on no other process.
        (libc::SYS_prlimit64, vec![when(0, Eq, 0)?]),
        (libc::SYS_sched_setaffinity, vec![when(0, Eq, 0)?]),
    ]);
    let mut filters =
        vec![compile(allowed, SeccompAction::Errno(libc::ENOSYS as u32), SeccompAction::Allow)?];
    if !is_for_compiler {
        // These calls do nothing and succeed, since a build script that ends in `chmod +x` would fail otherwise.
        filters.push(compile(
            always(&[METADATA, METADATA_HERE]),
            SeccompAction::Allow,
            SeccompAction::Errno(0),
        )?);
    }
    Ok(filters)
}

/// Compiles a filter that takes `action` on the calls that fit `rules`.
pub fn compile(
    rules: BTreeMap<i64, Vec<SeccompRule>>,
    otherwise: SeccompAction,
    action: SeccompAction,
) -> Result<BpfProgram, BackendError> {
    SeccompFilter::new(rules, otherwise, action, std::env::consts::ARCH.try_into()?)?.try_into()
}

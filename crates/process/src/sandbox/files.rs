//! Turns a policy into Landlock's rules.

use std::ffi::OsString;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::{fs, io};

use judge_base::file_system;
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    RulesetError, Scope, make_bitflags, path_beneath_rules,
};

use crate::Policy;

/// Every program may read the paths that these globs match. Landlock keeps a program out of the memory, environment
/// and files of others under /proc.
const SYSTEM: [&str; 27] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib*",
    "/nix/store",
    "/gnu/store",
    "/etc/ld.so.*",
    "/etc/ld-musl-*",
    "/etc/localtime",
    "/etc/timezone",
    "/etc/passwd",
    "/etc/group",
    "/etc/nsswitch.conf",
    "/etc/os-release",
    "/etc/debian_version",
    "/etc/java*",
    "/etc/python*",
    "/etc/pypy*",
    "/etc/clang*",
    "/etc/crypto-policies",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
    "/sys/kernel/mm/transparent_hugepage",
];

/// Returns the kernel's version of Landlock, among the versions that differ here. They came with Linux 6.12, 6.2,
/// 5.19 and 5.13.
pub fn version() -> Option<ABI> {
    [ABI::V6, ABI::V3, ABI::V2, ABI::V1].into_iter().find(|&version| empty_ruleset(version).is_ok())
}

/// Makes a ruleset that denies everything that `version` can deny.
fn empty_ruleset(version: ABI) -> Result<RulesetCreated, RulesetError> {
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let ruleset = ruleset.handle_access(AccessFs::from_all(version))?;
    let scopes = Scope::from_all(version);
    if scopes.is_empty() { ruleset.create() } else { ruleset.scope(scopes)?.create() }
}

pub fn ruleset(version: ABI, policy: &Policy, work: &Path) -> io::Result<OwnedFd> {
    let real =
        |paths: &[OsString]| -> Vec<PathBuf> { paths.iter().flat_map(file_system::real_path).collect() };
    // Other launchers' folders hold copies of answers.
    let scratch_folders = work.ancestors().nth(2).into_iter().flat_map(file_system::real_path);
    let hidden: Vec<PathBuf> = real(&policy.hidden).into_iter().chain(scratch_folders).collect();
    let system = SYSTEM
        .iter()
        .flat_map(|pattern| glob::glob(pattern))
        .flatten()
        .flatten()
        .flat_map(file_system::real_path);
    let readable = system.chain(real(&policy.read)).flat_map(|path| without(path, &hidden));
    let writable = real(&policy.write).into_iter().chain([work.into(), "/dev/null".into()]);

    let read = AccessFs::from_read(version);
    // A program may make no links, pipes or sockets, which could mislead the judge when it opens a file there.
    let write = read
        | make_bitflags!(AccessFs::{WriteFile | Truncate | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer});
    let rules = path_beneath_rules(readable, read)
        .chain(path_beneath_rules(real(&policy.list), AccessFs::ReadDir))
        .chain(path_beneath_rules(writable, write & AccessFs::from_all(version)));
    let ruleset =
        empty_ruleset(version).and_then(|empty| empty.add_rules(rules)).map_err(io::Error::other)?;
    Option::from(ruleset).ok_or_else(|| io::Error::other("Landlock is not available"))
}

/// Returns paths that cover all of `path` but `hidden`. Landlock has no rule that takes a right away.
fn without(path: PathBuf, hidden: &[PathBuf]) -> Vec<PathBuf> {
    if hidden.contains(&path) {
        return Vec::new();
    } else if !hidden.iter().any(|one| one.starts_with(&path)) {
        return vec![path];
    }
    // A link gets no rule, which would be one for its target.
    let entries =
        fs::read_dir(&path).into_iter().flatten().flatten().filter(|entry| !entry.path().is_symlink());
    entries.flat_map(|entry| without(entry.path(), hidden)).collect()
}

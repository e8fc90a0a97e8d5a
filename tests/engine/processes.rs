use std::path::Path;

use rustix::process::Signal;

use crate::lab_with;
use crate::support::{Lab, eventually};

/// Leaves a child and a daemon, and notes their ids. The portable backend cannot find a daemon that has a session
/// of its own, so there it has only a process group, which `timeout` makes.
const LITTER: &str = match cfg!(feature = "portable-unix") {
    false => "sleep 300 & echo $! >> pids; (setsid sleep 300 & echo $! >> pids); ",
    true => "sleep 300 & echo $! >> pids; (timeout 300 sleep 300 & echo $! >> pids); ",
};

fn survivors(lab: &Lab) -> usize {
    let stat = |pid| std::fs::read_to_string(Path::new("/proc").join(pid).join("stat")).ok();
    lab.read("pids").lines().filter_map(stat).filter(|stat| !stat.contains(") Z ")).count()
}

fn litter_of_the_judge(lab: &Lab) -> usize {
    std::fs::read_dir(lab.temporary()).unwrap().count()
}

#[test]
fn nothing_outlives_its_case() {
    let lab = lab_with(3);
    lab.test(&lab.script(&format!("{LITTER} echo ok"))).gives("AC AC AC");
    assert_eq!((lab.read("pids").lines().count(), survivors(&lab), litter_of_the_judge(&lab)), (6, 0, 0));
}

#[test]
fn a_child_in_its_own_session_ends_with_a_solver_that_is_stopped() {
    let lab = lab_with(1);
    lab.test(&(lab.script("setsid sleep 300 & echo $! > pids; wait") + " --time-limit 100ms")).gives("TLE");
    assert_eq!(survivors(&lab), 0);
}

#[test]
fn nothing_outlives_the_judge() {
    for (signal, status) in [(Signal::INT, Some(130)), (Signal::TERM, None), (Signal::KILL, None)] {
        let lab = lab_with(2);
        lab.write("pids", "");
        let mut judge =
            lab.start(&format!("test {} -j 2 --time-limit 200", lab.script(&format!("{LITTER} sleep 300"))));
        assert!(eventually(|| lab.read("pids").lines().count() == 4));
        assert_eq!(judge.end_with(signal), status);
        assert!(eventually(|| survivors(&lab) == 0 && litter_of_the_judge(&lab) == 0), "{signal:?}");
    }
}

#[test]
fn a_solver_that_kills_its_launcher_stops_no_other_case() {
    let lab = lab_with(2);
    lab.write("t/1.in", "kill\n");
    let script = format!("read word && {{ {LITTER} echo $$ >> pids; kill -9 $PPID; sleep 300; }}; echo ok");
    lab.test(&(lab.script(&script) + " -j 1")).gives("JE AC").exits(2);
    assert_eq!((lab.read("pids").lines().count(), survivors(&lab)), (3, 0));
}

#[test]
#[cfg_attr(feature = "portable-unix", ignore = "only Linux can promise it")]
fn a_solver_ends_when_the_judge_and_its_launcher_are_killed_together() {
    let lab = lab_with(1);
    let judge = "$(cut -d' ' -f4 /proc/$PPID/stat)";
    let script =
        format!("sleep 300 & echo $! > pids; echo $$ >> pids; sleep 0.2; kill -9 {judge} $PPID; wait");
    assert_eq!(lab.test(&lab.script(&script)).status, None);
    assert!(eventually(|| survivors(&lab) == 0));
}

#[test]
fn stdin_is_a_file_that_can_be_read_again() {
    let lab = Lab::new();
    lab.case("t/1", "a\n", "a\na\n")
        .test(&lab.script("[ -f /dev/stdin ] && cat /dev/stdin /dev/stdin"))
        .gives("AC");
}

#[test]
fn large_streams_cause_no_deadlock() {
    let lab = Lab::new();
    let text = "12345 678\n".repeat(500_000);
    lab.case("t/1", &text, &text).test("--command cat --cases t").gives("AC");
    lab.case("t/1", &text, "ok").test("--command 'echo ok' --cases t").gives("AC");
}

#[test]
fn the_judge_holds_no_output_in_memory() {
    let lab = Lab::new();
    // One token of 60 MB, which a judge with 48 MB of data segment cannot hold.
    lab.case("t/1", vec![b'7'; 60_000_000], [vec![b'7'; 59_999_999], vec![b'8']].concat());
    lab.shell("ulimit -d 48000; judge test --command cat --cases t -j 1").exits(1).says("778`, got `…777");
}

#[test]
fn cases_run_side_by_side() {
    let lab = lab_with(3);
    let meet = "echo >> here; until [ $(wc -l < here) -ge 3 ]; do sleep 0.05; done; echo ok";
    lab.test(&(lab.script(meet) + " -j 3 --time-limit 20")).gives("AC AC AC");
}

#[test]
fn each_case_starts_in_an_empty_folder() {
    let lab = Lab::workspace();
    lab.write("a.sh", "ls -A; mkdir left; touch left/over").case("t/1", "", "").case("t/2", "", "");
    lab.test("a.sh --cases t -j 1").gives("AC AC");
    assert!(!lab.path("left").exists());
}

#[test]
fn a_low_stack_ceiling_is_a_warning() {
    let lab = lab_with(1);
    lab.shell("ulimit -s 8192; judge test --command 'echo ok' --cases t")
        .exits(0)
        .says("a stack of only 8 MiB");
}

#[test]
fn a_suspended_judge_makes_no_solver_idle() {
    let lab = Lab::new();
    lab.case("t/1", "", "y\n".repeat(2_000_000));
    let script = "kill -STOP $(cut -d' ' -f4 /proc/$PPID/stat); touch stopped; yes | head -n 2000000";
    let mut judge = lab.start(&format!("test {} --time-limit 500ms", lab.script(script)));
    assert!(eventually(|| lab.path("stopped").exists()));
    std::thread::sleep(std::time::Duration::from_millis(2500));
    assert_eq!(judge.end_with(Signal::CONT), Some(0), "{}", judge.log());
}

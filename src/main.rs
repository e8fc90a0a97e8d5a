use std::process::ExitCode;

#[cfg(target_os = "linux")]
fn main() -> ExitCode {
    judge::main()
}

#[cfg(not(target_os = "linux"))]
fn main() -> ExitCode {
    eprintln!("error: judge measures programs through Linux, and this system is not Linux");
    if cfg!(windows) {
        eprintln!("Run `wsl --install`, then install and run judge inside WSL.");
    }
    ExitCode::from(2)
}

//! Runs the command as a user does, in an empty folder of its own.

#![allow(dead_code, reason = "each test file uses its own part of this")]

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const DIE_HARD: &str = "Jugs(capacities: [3, 5], goal: Any(4))";
/// Far too large a space for any test to finish.
pub const ENDLESS: &str =
    "Jugs(capacities: [999999999989, 1000000000000], goal: Total(500000000000))";

/// A working folder, which also holds the command's cache.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command with the arguments in `line`, split as a shell does, and its outputs piped.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_puzzlespace"));
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command.env("PUZZLESPACE_CACHE_DIR", self.path(".cache"));
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        restore_default_signals(&mut command);
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    pub fn run_with_input(&self, line: &str, input: &str) -> Ran {
        let mut child = self.command(line).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }
}

/// A shell makes a background job ignore Ctrl-C, and the command keeps what it inherits. Tests that
/// send signals must work wherever they are started from.
#[cfg(unix)]
#[allow(unsafe_code)]
pub fn restore_default_signals(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    let restore = || {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            // SAFETY: the default action needs no handler.
            unsafe { libc::signal(signal, libc::SIG_DFL) };
        }
        Ok(())
    };
    // SAFETY: `signal` is async-signal-safe, so it may be called between fork and exec.
    unsafe { command.pre_exec(restore) };
}

/// Runs the command where there are no files.
pub fn run(line: &str) -> Ran {
    Sandbox::new().run(line)
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no `{text}` in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no `{text}` in:\n{}", self.stderr);
        self
    }

    /// The object on each line of standard output.
    pub fn json(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// One field of each object, as a JSON array.
    pub fn column(&self, field: &str) -> Value {
        self.json().iter().map(|object| object.get(field).expect(field).clone()).collect()
    }
}

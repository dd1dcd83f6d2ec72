//! A temporary folder to run `sim` in.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Output, Stdio};

pub const SIM: &str = env!("CARGO_BIN_EXE_sim");

pub type Row = BTreeMap<String, String>;

pub fn rows(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().collect::<Result<_, _>>().unwrap()
}

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn rows(&self) -> Vec<Row> {
        rows(&self.stdout)
    }
}

/// This is the code of a process that [`interrupt`] has ended.
pub const TERMINATED: i32 = -15;

/// It is the negative of a signal that ended the process, so that no exit code can pass for one.
pub fn code_of(status: ExitStatus) -> Option<i32> {
    #[cfg(unix)]
    let signal = std::os::unix::process::ExitStatusExt::signal(&status);
    #[cfg(not(unix))]
    let signal = None::<i32>;
    status.code().or(signal.map(|signal| -signal))
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { code: code_of(output.status), stdout, stderr }
    }
}

/// The tests share it, so that weights are learned and games are solved only once.
pub const SHARED_CACHE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/cache");

pub struct Workplace(tempfile::TempDir, PathBuf);

impl Workplace {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), SHARED_CACHE.into())
    }

    /// Its cache is its own folder `cache`, and is empty.
    pub fn with_own_cache() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let cache = folder.path().join("cache");
        Self(folder, cache)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in the folder, sorted.
    pub fn listing(&self) -> Vec<String> {
        let names = fs::read_dir(&self.0)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// A line of `sh`, in which `sim` is the program.
    pub fn shell(&self, line: &str) -> Ran {
        let line = format!("sim() {{ \"$0\" \"$@\"; }}; {line}");
        self.program("sh").args(["-c", &line, SIM]).output().unwrap().into()
    }

    /// Starts a command, and waits until it says that its games begin.
    pub fn start_playing(&self, words: &str) -> std::process::Child {
        let log = tempfile::NamedTempFile::new().unwrap();
        let child = self.command(words).stderr(log.reopen().unwrap()).spawn().unwrap();
        eventually(|| {
            let said = fs::read_to_string(&log).unwrap();
            assert!(!said.contains("error"), "sim {words}\n{said}");
            said.contains("kernel ")
        });
        child
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env("AGGRAVATION_CACHE", &self.1);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// `words` are split as a shell would.
    pub fn command(&self, words: &str) -> Command {
        let mut command = self.program(SIM);
        command.args(shlex::split(words).unwrap());
        command
    }

    pub fn run(&self, words: &str) -> Ran {
        self.command(words).output().unwrap().into()
    }

    /// The standard output of a command that must succeed.
    pub fn ok(&self, words: &str) -> String {
        self.exits(0, words).stdout
    }

    #[track_caller]
    pub fn exits(&self, code: i32, words: &str) -> Ran {
        let ran = self.run(words);
        assert_eq!(ran.code, Some(code), "sim {words}\n{}{}", ran.stdout, ran.stderr);
        ran
    }

    pub fn csv(&self, words: &str) -> String {
        self.ok(&format!("{words} --out -"))
    }

    pub fn rows(&self, words: &str) -> Vec<Row> {
        rows(&self.csv(words))
    }

    #[track_caller]
    pub fn assert_refused(&self, words: &str, cause: &str) {
        let ran = self.run(words);
        assert!(
            ran.code == Some(2) && ran.stderr.contains(cause),
            "sim {words}\n{:?} {}",
            ran.code,
            ran.stderr
        );
    }
}

/// Waits for something that another process is about to do. The limit only ends a failed test.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    for _ in 0..12_000 {
        if holds() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("it never happened");
}

#[cfg(unix)]
pub fn signal(child: &std::process::Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}

/// Not by Ctrl-C, which `sim` ignores if these tests were started in the background.
#[cfg(unix)]
pub fn interrupt(child: &std::process::Child) {
    signal(child, rustix::process::Signal::TERM);
}

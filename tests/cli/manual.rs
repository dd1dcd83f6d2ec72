//! Every `sim` command in the manual and in `--help` runs as written.
//!
//! One whose comment speaks of minutes is only started: bad input would end it at once.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use crate::workplace::{Ran, SIM, TERMINATED, Workplace, code_of, interrupt};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn checkout() -> Workplace {
    let here = Workplace::new();
    for folder in ["experiments", "results", "examples/bots"] {
        fs::create_dir_all(here.path(folder)).unwrap();
        for file in files_in(folder).filter(|file| file.is_file()) {
            fs::copy(&file, here.path(folder).join(file.file_name().unwrap())).unwrap();
        }
    }
    here
}

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(|entry| entry.unwrap().path())
}

fn assert_runs(here: &Workplace, line: &str) {
    let (command, comment) = line.split_once(" # ").unwrap_or((line, ""));
    // The Rust tests need no Python.
    if command.contains("python3") && here.program("python3").arg("-V").output().is_err() {
        return;
    }
    let path = format!(
        "{}:{}",
        Path::new(SIM).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut shell = here.program("bash");
    shell.env("PATH", path).args(["-o", "pipefail", "-c", command]);
    if comment.contains("minute") {
        let mut child = shell.spawn().unwrap();
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        let mut first = String::new();
        stderr.read_line(&mut first).unwrap();
        interrupt(&child);
        let code = code_of(child.wait().unwrap());
        assert!(matches!(code, Some(0 | TERMINATED)), "{line}\n{first}");
    } else {
        let ran = Ran::from(shell.output().unwrap());
        let is_verdict = ran.code == Some(1) && ran.stdout.contains("is not better");
        assert!(ran.code == Some(0) || is_verdict, "{line}\n{}", ran.stderr);
    }
}

fn is_command(line: &str) -> bool {
    line.starts_with("sim ") || line.contains("| sim ")
}

fn commands_by_page() -> Vec<Vec<String>> {
    let pages = files_in("docs").filter(|page| page.extension().is_some_and(|it| it == "md"));
    let commands_of = |page: PathBuf| {
        let text = fs::read_to_string(page).unwrap().replace("\\\n", "");
        let blocks = text.split("```sh\n").skip(1);
        let lines = blocks.flat_map(|block| block.lines().take_while(|&line| line != "```"));
        lines.filter(|line| is_command(line)).map(str::to_owned).collect()
    };
    pages.chain([Path::new(ROOT).join("README.md")]).map(commands_of).collect()
}

#[test]
fn the_commands_of_the_manual_run() {
    let pages = commands_by_page();
    assert!(pages.concat().len() > 40);
    for commands in pages {
        let here = checkout();
        commands.iter().for_each(|line| assert_runs(&here, line));
    }
}

#[test]
fn the_tutorials_edit_and_fit_make_a_better_bot() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/bots.md")).unwrap();
    let quoted = |start| page.split('`').find(|it| it.starts_with(start)).unwrap();
    let command = |start| page.lines().find(|it| it.starts_with(start)).unwrap();
    let here = Workplace::new();
    assert_runs(&here, command("sim new"));
    let starter = fs::read_to_string(here.path("my.bot")).unwrap();
    let edited = format!("{}\n{} {}", quoted("love ="), starter.trim_end(), quoted("+ love"));
    here.write("my.bot", edited);
    assert_runs(&here, command("sim tune"));
    assert!(here.ok(&command("sim sprt")["sim ".len()..]).contains("tuned is better"));
}

#[test]
fn every_command_has_examples_that_run() {
    let listing = Workplace::new().ok("--help");
    let commands = listing.lines().skip_while(|&line| line != "Commands:").skip(1);
    let commands =
        commands.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let commands: Vec<&str> = commands.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.len() > 15);
    // An example that the manual has too is run there, unless a later one may need its file.
    let manual = commands_by_page().concat();
    let is_new = |line: &str| {
        line.contains("--out") || line.contains("--save") || !manual.iter().any(|it| it == line)
    };
    for command in commands.into_iter().filter(|&command| command != "help").chain([""]) {
        let here = checkout();
        let help = here.ok(&format!("{command} --help"));
        let examples = help.split_once("Examples:\n").unwrap_or_else(|| panic!("{command}")).1;
        examples
            .lines()
            .map(str::trim)
            .filter(|it| is_command(it) && is_new(it))
            .for_each(|line| assert_runs(&here, line));
    }
}

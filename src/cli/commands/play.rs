//! `sim play`.

use std::io::{BufRead, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};

use clap::Args;

use crate::analysis::{Play, Prompt, ReplayResult};
use crate::cli::args::{Arms, EvalArg, RulesArgs};
use crate::cli::{exit, output};
use crate::error::{Error, Result, ensure};
use crate::lab::{Cancel, Conditions, Options, Output, Results, parse};
use crate::report::PlayView;
use crate::system::{Work, fresh_seed};

/// The flags that a saved game stands in for, unless the rivals are named again.
const TABLE: [&str; 10] = [
    "seed",
    "partner",
    "arm",
    "players",
    "arms",
    "start",
    "real_dice",
    "rules",
    "set",
    "team_size",
];
/// A longer line is read in pieces, none of which is a move.
const LONGEST_LINE: u64 = 1 << 16;

/// Play one game yourself, in the terminal, against any bots
#[derive(Args)]
#[command(
    group(clap::ArgGroup::new("table").args(TABLE).multiple(true).requires("against")),
    after_help = "Examples:
  sim play --against heuristic
  sim play --against mcts,greedy --players 4 --rules wahoo --save family.game
  sim play --resume family.game
  sim play --against person,expert --real-dice"
)]
pub(in crate::cli) struct PlayArgs {
    /// Your rivals, clockwise: strategies, or `person`. The last fills the seats that are left
    #[arg(long, value_name = "A,B,…", required_unless_present = "resume")]
    against: Option<String>,
    /// Who plays your teammates
    #[arg(long, value_name = "S", default_value_t = Play::new("").partner, requires = "team_size")]
    partner: String,
    /// Where you sit [default: the arm that begins]
    #[arg(long, value_name = "A")]
    arm: Option<usize>,
    /// How many players sit at the table
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    /// The arms in use, such as 0,1,3
    #[arg(long, value_name = "A,B,…", value_parser = parse::arms)]
    arms: Option<Arms>,
    /// Begin from this position
    #[arg(long, value_name = "POSITION")]
    start: Option<String>,
    /// Fixes the dice of a new game [default: new ones in a terminal, and else 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse::seed)]
    seed: Option<u64>,
    /// Type in every roll, to follow a game on a real board
    #[arg(long, conflicts_with = "seed")]
    real_dice: bool,
    #[command(flatten)]
    judge: EvalArg,
    /// Where the game is saved as it goes [default: a new file under results/]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on with this saved game, or with that of --save
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    resume: Option<Option<PathBuf>>,
    #[command(flatten)]
    rules: RulesArgs,
}

impl PlayArgs {
    pub fn run(self, mut options: Options) -> Result<u8> {
        let Self { against, partner, arm, players, arms, start, .. } = self;
        options.resume = self.resume.is_some();
        let resumed = self.resume.flatten();
        ensure!(in "save", resumed.is_none() || self.save.is_none() || resumed == self.save, "a game that is resumed stays in its file: leave it out");
        options.out = resumed.or(self.save).map_or(Output::NewFile, Output::File);
        let is_person = std::io::stdin().is_terminal();
        let fresh = fresh_seed()? % 1_000_000;
        let seed = self.seed.or(is_person.then_some(fresh));
        let usual = self.rules.conditions(&mut options)?;
        let conditions =
            Conditions { players, arms, start, seed: seed.unwrap_or(usual.seed), ..usual };
        let mut play = Play::new("");
        play.against = against;
        play.partner = partner;
        play.arm = arm;
        play.conditions = conditions;
        play.real_dice = self.real_dice;
        play.eval = self.judge.eval;
        let mut view = PlayView::new(console::colors_enabled());
        let lines = typed_lines();
        let played = play.play(&options, |prompt: &Prompt, file| {
            output::print(view.prompt(prompt))?;
            let line = next_line(&lines, &options.cancel).or_else(|error| {
                output::print(format!("\n{}", file.map_or(String::new(), how_to_resume)))
                    .and(Err(error))
            })?;
            // A terminal shows what is typed, and ends the line.
            if !is_person {
                output::print(format!(
                    "{}\n",
                    line.as_deref().unwrap_or_default().trim().escape_debug()
                ))?;
            }
            Ok(line)
        });
        output::show(played, |review| view.farewell(review) + &what_next(review))
            .map(|_| exit::DONE)
    }
}

/// They are read on a thread of their own, so that Ctrl-C is heard while a question waits.
fn typed_lines() -> Receiver<Result<String>> {
    let (sender, lines) = sync_channel(0);
    std::thread::spawn(move || {
        std::iter::from_fn(|| read_line().transpose()).try_for_each(|line| sender.send(line))
    });
    lines
}

fn next_line(lines: &Receiver<Result<String>>, cancel: &Cancel) -> Result<Option<String>> {
    while !cancel.is_cancelled() {
        match lines.recv_timeout(Work::TICK) {
            Err(RecvTimeoutError::Timeout) => {}
            line => return line.ok().transpose(),
        }
    }
    Err(Error::Interrupted)
}

fn read_line() -> Result<Option<String>> {
    let mut line = Vec::new();
    let read = std::io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line);
    let count = read.map_err(|error| Error::reading(Path::new("standard input"), error))?;
    Ok((count > 0).then(|| String::from_utf8_lossy(&line).into_owned()))
}

fn what_next(review: &Results<ReplayResult>) -> String {
    match (review.file(), review.winner) {
        (None, _) => String::new(),
        (Some(file), None) => how_to_resume(file),
        (Some(file), Some(_)) => {
            format!("Saved. To step through it: sim replay {} --out game.html\n", quoted(file))
        }
    }
}

fn how_to_resume(file: &Path) -> String {
    format!("Saved. To go on: sim play --resume {}\n", quoted(file))
}

fn quoted(file: &Path) -> String {
    let name = file.to_string_lossy();
    // A name that begins with a dash would be taken for a flag.
    let folder = if name.starts_with('-') { "./" } else { "" };
    shlex::try_quote(&format!("{folder}{name}")).unwrap_or_default().into_owned()
}

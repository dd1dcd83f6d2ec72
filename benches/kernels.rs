//! Times the `sim` command, as ratios in one run. `cargo bench` prints the tables of `docs/speed.md`, and
//! `cargo bench -- rules` prints only the table of that name.

use std::error::Error;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const KERNELS: [&str; 4] = ["scalar", "portable", "avx2", "avx512"];
/// Other work on the machine can only add time, so the quickest of these tries counts.
const TRIES: usize = 3;
const CASES: [(&str, u32); 8] = [
    ("random,random", 400_000),
    ("greedy,greedy", 400_000),
    ("heuristic,heuristic", 100_000),
    ("greedy,greedy --rules hasbro", 300_000),
    ("greedy,greedy --players 6", 60_000),
    ("greedy,greedy --team-size 3", 50_000),
    ("greedy,learned", 100_000),
    ("greedy,mcts", 20_000),
];

const ADDED_FLAGS: [&str; 6] = [
    "--set tries=3",
    "--set third_six=back",
    "--set centre_out_on=1,6",
    "--set tries=3 --set third_six=back --set centre_out_on=1,6",
    "--set arm_holes=7",
    "--measures",
];

fn command(case: &str, games: u32, kernel: &str, threads: u32) -> Command {
    let flags = format!(
        "--strategies {case} --games {games} --kernel {kernel} --threads {threads} --out -"
    );
    let mut command = Command::new(env!("CARGO_BIN_EXE_sim"));
    command.args(flags.split(' ')).stderr(Stdio::null());
    command
}

fn start(case: &str, games: u32, kernel: &str, threads: u32) -> Result<Child> {
    Ok(command(case, games, kernel, threads).stdout(Stdio::null()).spawn()?)
}

/// The seconds until all the runs have ended, or `None` if one fails, as on a CPU without its kernel.
fn seconds(runs: impl Fn() -> Result<Vec<Child>>) -> Result<Option<f64>> {
    let mut quickest = f64::INFINITY;
    for _ in 0..TRIES {
        let began = Instant::now();
        for mut run in runs()? {
            if !run.wait()?.success() {
                return Ok(None);
            }
        }
        quickest = quickest.min(began.elapsed().as_secs_f64());
    }
    Ok(Some(quickest))
}

/// Each kernel against the plain engine.
fn kernels() -> Result<()> {
    println!("| `--strategies` | games/s, one thread | {} |", KERNELS[1..].join(" | "));
    println!("|---|---|---|---|---|");
    for (case, games) in CASES {
        let mut times = Vec::new();
        for kernel in KERNELS {
            times.push(seconds(|| Ok(vec![start(case, games, kernel, 1)?]))?);
        }
        let scalar = times[0].ok_or("the scalar kernel failed")?;
        let quickest = times.iter().flatten().copied().fold(scalar, f64::min);
        let ratio = |time: &Option<f64>| {
            time.map_or("–".to_owned(), |time| format!("{:.1}×", scalar / time))
        };
        let ratios: Vec<String> = times[1..].iter().map(ratio).collect();
        println!("| `{case}` | {:.0} | {} |", f64::from(games) / quickest, ratios.join(" | "));
    }
    Ok(())
}

/// A formula against the bot that it restates.
fn formulas() -> Result<()> {
    println!(
        "| Players | `heuristic.bot`, games/s | as a share of `heuristic`: {} |",
        KERNELS[1..].join(" | ")
    );
    println!("|---|---|---|---|---|");
    for (players, games) in [(2, 300_000), (4, 100_000)] {
        let mut quickest = f64::INFINITY;
        let mut shares = Vec::new();
        for kernel in &KERNELS[1..] {
            let time = |bot: &str| {
                seconds(|| {
                    Ok(vec![start(&format!("{bot},{bot} --players {players}"), games, kernel, 1)?])
                })
            };
            let times = time("heuristic")?.zip(time("examples/bots/heuristic.bot")?);
            quickest = times.map_or(quickest, |(_, formula)| quickest.min(formula));
            shares.push(times.map_or("–".to_owned(), |(built_in, formula)| {
                format!("{:.2}", built_in / formula)
            }));
        }
        println!("| {players} | {:.0} | {} |", f64::from(games) / quickest, shares.join(" | "));
    }
    Ok(())
}

/// Two threads against two separate runs.
fn threads() -> Result<()> {
    println!("| `--strategies` | two threads, as a share of two separate runs |\n|---|---|");
    for (case, games) in [("greedy,greedy", 3_000_000), ("greedy,mcts", 30_000)] {
        let apart =
            seconds(|| Ok(vec![start(case, games, "auto", 1)?, start(case, games, "auto", 1)?]))?;
        let together = seconds(|| Ok(vec![start(case, 2 * games, "auto", 2)?]))?;
        let (apart, together) = apart.zip(together).ok_or("a run failed")?;
        println!("| `{case}` | {:.0}% |", 100.0 * apart / together);
    }
    Ok(())
}

fn rolls_per_second(case: &str, games: u32) -> Result<f64> {
    let result = command(case, games, "auto", 1).output()?.stdout;
    let mut rows = csv::Reader::from_reader(&result[..]);
    let column = rows.headers()?.iter().position(|name| name == "mean_rolls").ok_or("no rolls")?;
    let mean_rolls: f64 = rows.records().next().ok_or("no row")??[column].parse()?;
    let time = seconds(|| Ok(vec![start(case, games, "auto", 1)?]))?.ok_or("a run failed")?;
    Ok(mean_rolls * f64::from(games) / time)
}

/// House rules and measures against the usual game. Rules change a game's length, so this counts rolls.
fn rules() -> Result<()> {
    let tables = [("greedy,greedy", 1_500_000), ("greedy,greedy --players 6", 300_000)];
    println!("| Flags | two players | six players |\n|---|---|---|");
    for flags in ADDED_FLAGS {
        let mut shares = Vec::new();
        for (case, games) in tables {
            let usual = rolls_per_second(case, games)?;
            let changed = rolls_per_second(&format!("{case} {flags}"), games)?;
            shares.push(format!("{:.2}", changed / usual));
        }
        println!("| `{flags}` | {} |", shares.join(" | "));
    }
    Ok(())
}

fn main() -> Result<()> {
    type Table = fn() -> Result<()>;
    let tables: [(&str, Table); 4] =
        [("kernels", kernels), ("formulas", formulas), ("threads", threads), ("rules", rules)];
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    for (name, print) in tables {
        if wanted.as_ref().is_none_or(|wanted| wanted == name) {
            print()?;
            println!();
        }
    }
    Ok(())
}

//! Every kind of job runs on every kernel, as a user's own crate calls it.
//!
//! Cargo gives such a crate no optimiser by default, and stack frames are then at their largest. So
//! `scripts/test` runs this once more without one.

use std::error::Error;
use std::thread;

use aggravation::analysis::{Analyse, CheckBot, Loss, Play, Replay, Source};
use aggravation::env::{Encoding, Environment};
use aggravation::game::{Game, Roll, Rules};
use aggravation::lab::{
    Conditions, Discover, Experiment, Kernel, League, Objective, Options, Run, Sprt, Train, Tune,
};
use aggravation::solver::Table;

/// A program's first thread has no more on Windows.
const STACK: usize = 1 << 20;

type Outcome = Result<Vec<u8>, Box<dyn Error + Send + Sync>>;

/// The job must give the same bytes on every kernel.
fn assert_runs_everywhere(job: fn(&Options) -> Outcome) {
    assert_runs_on(&Kernel::available(), job);
}

/// Without an optimiser, a slow job runs only on the last kernel. That is the widest, and has the largest
/// frames.
fn assert_slow_job_runs(job: fn(&Options) -> Outcome) {
    let kernels = Kernel::available();
    let first = if cfg!(optimised) { 0 } else { kernels.len() - 1 };
    assert_runs_on(&kernels[first..], job);
}

fn assert_runs_on(kernels: &[Kernel], job: fn(&Options) -> Outcome) {
    let run_on = |kernel: Kernel| {
        let mut options = Options::default();
        options.kernel = Some(kernel);
        let thread = thread::Builder::new().stack_size(STACK).spawn(move || job(&options));
        let ended = thread.expect("a thread starts").join().expect("the job does not panic");
        ended.unwrap_or_else(|error| panic!("{kernel}: {error}"))
    };
    let expected = run_on(kernels[0]);
    assert!(!expected.is_empty());
    for &kernel in &kernels[1..] {
        assert!(run_on(kernel) == expected, "{kernel}");
    }
}

#[test]
fn runs() {
    assert_runs_everywhere(|options| {
        let mut all = Vec::new();
        for (strategies, players, team_size) in [
            ("greedy,random", 2, 1),
            ("mcts,expert", 2, 1),
            ("montecarlo:playouts=2,expectiminimax", 2, 1),
            ("learned,heuristic", 4, 1),
            ("learned,shortcut", 6, 1),
            ("learned,cautious", 6, 3),
        ] {
            let mut run = Run::new(strategies);
            run.conditions.players = Some(players);
            run.conditions.team_size = Some(team_size);
            run.games = Some(2);
            run.luck = (players == 2).then(|| "auto".to_owned());
            all.extend(run.play(options)?.csv());
        }
        Ok(all)
    });
}

#[test]
fn tests_leagues_and_experiments() {
    assert_runs_everywhere(|options| {
        let mut sprt = Sprt::new("greedy,random");
        sprt.games = Some(20);
        let mut league = League::new("random,greedy,expert");
        league.games = Some(6);
        let experiment =
            Experiment::new("strategies = 'greedy,random'\nplayers = [2, 3]\ngames = 6");
        Ok([
            sprt.play(options)?.csv(),
            league.play(options)?.csv(),
            experiment.play(options)?.csv(),
        ]
        .concat())
    });
}

#[test]
fn tuning() {
    assert_slow_job_runs(|options| {
        let mut for_wins = Tune::new("shortcut");
        for_wins.games = Some(100);
        for_wins.generations = 1;
        let mut for_loss = Tune::new("shortcut");
        for_loss.objective = Objective::Loss;
        for_loss.decisions = Some(100);
        for_loss.games = Some(20);
        Ok([for_wins.play(options)?.csv(), for_loss.play(options)?.csv()].concat())
    });
}

#[test]
fn training() {
    assert_runs_everywhere(|options| {
        let mut train = Train::default();
        train.games = 2;
        Ok(train.play(options)?.weights.clone())
    });
}

#[test]
fn analysis() {
    assert_slow_job_runs(|options| {
        let mut analyse = Analyse::new("0:b.b.5.7/3:b.b.5.61@0");
        analyse.rollouts = 2;
        analyse.roll = Roll::new(3);
        let mut loss = Loss::new("greedy");
        loss.games = 2;
        let strategies = "greedy,random".to_owned();
        let conditions = Conditions::default();
        let replay = Replay::new(Source::Run { strategies, conditions, game: 1 });
        assert!(CheckBot::new("greedy").check(options, |_| Ok(()))?);
        Ok([analyse.play(options)?.csv(), loss.play(options)?.csv(), replay.play(options)?.csv()]
            .concat())
    });
}

#[test]
fn games_with_people() {
    assert_runs_everywhere(|options| {
        let mut play = Play::new("mcts");
        play.conditions.seed = 1;
        Ok(play.play(options, |_, _| Ok(Some("1".to_owned())))?.csv())
    });
}

#[test]
fn environments() {
    assert_runs_everywhere(|options| {
        let mut environment = Environment::new(4, Game::new(&Rules::czech(), 2, 1)?);
        environment.opponents = Some("learned".to_owned());
        let mut batch = environment.open(options)?;
        let mut step = batch.reset(Some(1))?;
        for _ in 0..40 {
            let first_legal = |mask: &[bool]| mask.iter().take_while(|&&it| !it).count() as i64;
            let actions: Vec<i64> = step.masks.chunks(Encoding::ACTIONS).map(first_legal).collect();
            step = batch.step(&actions)?;
        }
        Ok(step.observations.iter().map(|&cell| cell as u8).collect())
    });
}

#[test]
fn solving() {
    assert_runs_everywhere(|_| {
        let rules = "czech:marbles=1:arms=4:arm_holes=8:first_star=3".parse()?;
        let game = Game::new(&rules, 2, 1)?;
        Ok(Table::solve(&game)?.win(&game.start()).to_le_bytes().to_vec())
    });
}

#[test]
fn discovery() {
    assert_slow_job_runs(|options| {
        let mut discover = Discover::default();
        discover.card = true;
        discover.terms = Some(2);
        discover.decisions = Some(100);
        discover.games = 4;
        discover.conditions.rules = "maedn:marbles=2".parse()?;
        discover.against = "greedy".to_owned();
        discover.eval = Some("race".to_owned());
        Ok(discover.play(options)?.csv())
    });
}

//! Fair seats, honest intervals, and bots that misbehave.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::{
    Conditions, Event, Lead, League, Options, Phase, Run, Simulation, Sprt, Standing, Train,
    Verdict,
};
use crate::error::Error;

use crate::engine::{Deal, Dealer};
use crate::stats::{Meeting, ratings};
use crate::strategy::{Bot, Choice, Decision, Fault, Policy, Strategy};

/// Players, arms and team size.
const TABLES: [(&[usize], usize); 9] = [
    (&[0, 3], 1),
    (&[0, 1], 1),
    (&[0, 1, 3], 1),
    (&[0, 1, 3, 4], 1),
    (&[0, 1, 2, 3, 4], 1),
    (&[0, 1, 2, 3, 4, 5], 1),
    (&[0, 1, 3, 4], 2),
    (&[0, 1, 2, 3, 4, 5], 2),
    (&[0, 1, 2, 3, 4, 5], 3),
];

/// The last of the `strategies` fills the table.
fn at(strategies: &str, (arms, team_size): (&[usize], usize)) -> Simulation {
    Simulation::new(strategies).arms(arms).team_size(team_size).players(arms.len())
}

#[test]
fn a_block_gives_each_entrant_each_side_on_the_same_dice_and_all_orders_are_equally_likely() {
    const BLOCKS: u64 = 72_000;
    for table in TABLES {
        let contest = at("greedy,random", table).contest();
        let sides = contest.entrants.len();
        let players = table.0.len();
        let deals: Vec<Deal> = Dealer::new(&contest, contest.games_of(&(0..BLOCKS))).collect();
        let mut seatings = BTreeMap::new();
        for block in deals.chunks(sides) {
            for side in 0..sides {
                let entrants = block.iter().fold(0, |seen, deal| seen | 1 << deal.entrants[side]);
                assert_eq!(entrants, (1 << sides) - 1);
            }
            assert!(
                block[1..]
                    .iter()
                    .all(|deal| deal.dice == block[0].dice && deal.bots != block[0].bots)
            );
            *seatings.entry(block[0].players).or_insert(0.0) += 1.0;
        }
        let orders = |count: usize| (1..=count).product::<usize>();
        assert_eq!(seatings.len(), orders(sides) * orders(players / sides).pow(sides as u32));
        let expected = BLOCKS as f64 / seatings.len() as f64;
        assert!(
            seatings.values().all(|&seen: &f64| (seen - expected).abs() < 4.5 * expected.sqrt())
        );
    }
}

#[test]
fn equal_bots_come_out_equal_at_every_table_beside_a_weaker_one_too() {
    for table in TABLES {
        for (strategies, first_equal) in [("random", 0), ("random,greedy", 1)] {
            let standings = at(strategies, table).run(30_000).unwrap();
            let equals = &standings[first_equal..];
            let mean = equals.iter().map(|it| it.win_rate).sum::<f64>() / equals.len() as f64;
            for Standing { win_rate, ci_low, ci_high, .. } in equals {
                // Three and a half standard errors.
                assert!(
                    (win_rate - mean).abs() < 0.9 * (ci_high - ci_low),
                    "{table:?}: {standings:#?}"
                );
            }
        }
    }
}

/// The share of 1,000 seeds whose interval holds the first entrant's true rate.
fn coverage(simulation: &Simulation, truth: f64, games: u64) -> f64 {
    let covers = |&seed: &u64| {
        let first = simulation.clone().seed(seed).threads(1).run(games).unwrap().remove(0);
        (first.ci_low..=first.ci_high).contains(&truth)
    };
    (1..=1000).filter(covers).count() as f64 / 1000.0
}

#[test]
fn intervals_of_real_games_cover_as_promised() {
    let short_games = || "czech:marbles=2:arm_holes=8".parse().unwrap();
    for table in [TABLES[0], TABLES[2], TABLES[5], TABLES[6]] {
        let sides = (table.0.len() / table.1) as u64;
        let covered =
            coverage(&at("random", table).rules(short_games()), 1.0 / sides as f64, 150 * sides);
        assert!((0.93..=0.97).contains(&covered), "{table:?}: {covered}");
    }
    // Similar bots split nearly every block, which is where a plain interval fails.
    let similar = Simulation::new("shortcut:love=10,shortcut:love=12").rules(short_games());
    let truth = similar.clone().seed(0).run(2_000_000).unwrap()[0].win_rate;
    assert!(coverage(&similar, truth, 200) >= 0.93);
}

struct Misbehaving(fn(&Decision) -> Choice);

impl Strategy for Misbehaving {
    fn choose(&mut self, decision: &Decision) -> Choice {
        self.0(decision)
    }
}

fn against_greedy(choose: fn(&Decision) -> Choice) -> crate::Result<Vec<Standing>> {
    let bot = Bot::from_closure("bad", &[], move |_| Ok(Box::new(Misbehaving(choose))));
    Simulation::new("bad,greedy").bot(bot).run(100)
}

#[test]
fn a_forfeit_or_an_illegal_move_loses_the_game_and_is_counted() {
    let forfeits: fn(&Decision) -> Choice = |_| Err(Fault::Forfeit("no".into()));
    for choose in [forfeits, |_| Ok(crate::game::Move::give(5))] {
        let standings = against_greedy(choose).unwrap();
        assert_eq!((standings[0].faults, standings[1].wins, standings[1].faults), (100, 100, 0));
    }
}

#[test]
fn an_abort_or_a_panic_ends_the_run_with_an_error() {
    let message = |choose| against_greedy(choose).unwrap_err().to_string();
    assert_eq!(message(|_| Err(Fault::Abort("lost my model".into()))), "lost my model");
    assert_eq!(message(|_| panic!("on purpose")), "strategy `bad` panicked");
}

#[test]
fn a_bot_of_ones_own_comes_before_a_built_in_of_its_name() {
    let own = Bot::new("greedy", "", &[], |_| {
        Ok(Box::new(Misbehaving(|_| Err(Fault::Forfeit("no".into())))))
    });
    assert_eq!(Simulation::new("greedy,random").bot(own).run(10).unwrap()[0].faults, 10);
}

/// Threads beyond the cores come only with time, so a short run cannot have them all.
#[test]
fn a_short_run_starts_few_of_many_threads() {
    static BUILT: AtomicUsize = AtomicUsize::new(0);
    let counted = Bot::new("counted", "", &[], |_| {
        BUILT.fetch_add(1, Ordering::Relaxed);
        Ok(Box::new(Policy::Uniform))
    });
    Simulation::new("counted,random").bot(counted).threads(1024).run(10_000).unwrap();
    assert!(BUILT.load(Ordering::Relaxed) <= 16 * crate::system::Work::cores());
}

#[test]
fn every_phase_that_begins_ends_and_a_setting_is_named() {
    let events = Arc::new(Mutex::new(Vec::new()));
    let mut options = Options::default();
    let heard = events.clone();
    options.observer = Some(Arc::new(move |event| heard.lock().unwrap().push(event)));
    League::new("greedy,learned").play(&options).unwrap();
    let mut open = Vec::new();
    let mut phases = Vec::new();
    let mut games = 0;
    for event in events.lock().unwrap().iter() {
        match *event {
            Event::Begin { phase, .. } => {
                open.push(phase);
                phases.push(phase);
            }
            Event::Advance(steps) if open == [Phase::Playing] => games += steps,
            Event::End => assert!(open.pop().is_some()),
            _ => {}
        }
    }
    phases.dedup();
    assert_eq!(phases, [Phase::Preparing, Phase::Timing, Phase::Playing, Phase::Writing]);
    assert!(open.is_empty() && games == 10_000);

    options.game_records = Some("games.csv".into());
    let failure = Train::default().play(&options).unwrap_err();
    assert!(matches!(failure.error, Error::Setting { name: "game_records", .. }));
}

fn short_games(seed: u64) -> (Conditions, Options) {
    let rules = "czech:marbles=2:arms=4:arm_holes=8".parse().unwrap();
    let mut options = Options::default();
    options.threads = Some(1);
    (Conditions { rules, seed, ..Conditions::default() }, options)
}

/// Two random players are exactly level, which is H0 in one test and H1 in the other.
#[test]
fn less_luck_a_test_of_real_games_keeps_its_error_rates() {
    for (lead, wrong) in
        [(Lead::Elo(0.0, 80.0), Verdict::Better), (Lead::Elo(-80.0, 0.0), Verdict::NotBetter)]
    {
        let errs = |&seed: &u64| {
            let (conditions, mut options) = short_games(seed);
            options.bots.push(Bot::new("coin", "", &[], |_| Ok(Box::new(Policy::Uniform))));
            let test =
                Sprt { conditions, lead, luck: Some("race".into()), ..Sprt::new("coin,random") };
            test.play(&options).unwrap().verdict == Some(wrong)
        };
        // Up to two standard errors above 5%.
        let errors = (0..400).filter(errs).count();
        assert!((4..=28).contains(&errors), "{lead:?}: {errors}");
    }
}

/// The fixed interval of a run would cover the truth only 92 times in 100.
#[test]
fn the_intervals_of_a_test_hold_wherever_it_stops() {
    let covers = |&seed: &u64| {
        let (conditions, mut options) = short_games(seed);
        options.bots.push(Bot::new("coin", "", &[], |_| Ok(Box::new(Policy::Uniform))));
        let test = Sprt { conditions, lead: Lead::Elo(-20.0, 20.0), ..Sprt::new("coin,random") };
        let first = &test.play(&options).unwrap().into_inner().standings[0];
        (first.ci_low..=first.ci_high).contains(&0.5)
    };
    let covered = (0..500).filter(covers).count();
    assert!(covered >= 480, "{covered} of 500");
}

#[test]
fn a_league_times_each_bot_in_real_games() {
    static LARGEST_BATCH: AtomicUsize = AtomicUsize::new(0);
    struct Batched;
    impl Strategy for Batched {
        fn choose(&mut self, decision: &Decision) -> Choice {
            Ok(decision.moves()[0])
        }
        fn choose_many(&mut self, decisions: &[Decision]) -> Vec<Choice> {
            LARGEST_BATCH.fetch_max(decisions.len(), Ordering::Relaxed);
            decisions.iter().map(|decision| self.choose(decision)).collect()
        }
        fn batch_size(&self) -> usize {
            256
        }
    }
    let mut options = Options::default();
    options.bots.push(Bot::new("batched", "", &[], |_| Ok(Box::new(Batched))));
    let league = League { games: Some(2), ..League::new("batched,heuristic") };
    let results = league.play(&options).unwrap();
    assert!(results.ratings.iter().all(|rating| rating.time_per_decision.is_some()));
    // Two games never make such a batch, and neither did a list of positions that was asked in parts.
    assert!(LARGEST_BATCH.load(Ordering::Relaxed) > 16);
}

#[test]
fn less_luck_the_ratings_of_real_games_cover_as_promised() {
    let rated = |seed: u64, games, luck: Option<&str>| {
        let meeting = |(table, bots): (u64, [usize; 2])| {
            let (conditions, options) = short_games(3 * seed + table);
            let names = bots.map(|bot| ["random", "greedy", "heuristic"][bot]).join(",");
            let run = Run {
                conditions,
                games: Some(games),
                luck: luck.map(Into::into),
                ..Run::new(&names)
            };
            let tally = &run.play(&options).unwrap().into_inner().study.cells[0].counts.tallies[0];
            Meeting { bots: bots.to_vec(), tally: tally.scores().clone(), win: tally.win() as f64 }
        };
        ratings(3, &(0..).zip([[0, 1], [0, 2], [1, 2]]).map(meeting).collect::<Vec<_>>()).unwrap()
    };
    let truth = rated(0, 400_000, None);
    let mut covered = 0;
    for seed in 1..=200 {
        let found = rated(seed, 200, Some("race"));
        covered += found
            .iter()
            .zip(&truth)
            .filter(|(it, truth)| (it.low..=it.high).contains(&truth.value))
            .count();
    }
    assert!((558..=594).contains(&covered), "{covered} of 600");
}

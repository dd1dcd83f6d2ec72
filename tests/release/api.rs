//! A program that was written against the release's library. It makes the calls that the manual teaches.

use std::sync::Arc;

use aggravation::eval::{Chances, Evaluator};
use aggravation::game::{Game, Position, Roll, Rules};
use aggravation::rand::RngExt;
use aggravation::search::{Expectiminimax, FlatPlayouts, Mcts};
use aggravation::solver::{TOLERANCE, Table};
use aggravation::strategy::{
    Bot, Choice, Decision, Fault, Feature, Param, Policy, Setup, Strategy, Weights,
};
use aggravation::{Error, Result, Simulation, Standing};

struct Ahead(Game);

impl Evaluator for Ahead {
    fn evaluate(&self, positions: &[Position], chances: &mut Vec<Chances>) {
        chances.extend(positions.iter().map(|position| {
            let mut odds = vec![100; self.0.sides()];
            for &arm in self.0.arms() {
                odds[self.0.side_of(arm)] += self.0.progress(position, arm);
            }
            Chances::of_finished(&self.0, position).unwrap_or(Chances::from_odds(&odds))
        }));
    }
}

const BOUNTY: Param = Param::integer("bounty", 30, 0..=100, "for a capture");
const NOISE: Param = Param::real("noise", 0.5, 0.0..=9.0, "added to each score").effort();
const MOOD: Param = Param::word("mood", &["calm", "tired", "broken"], "whether it plays");
const MOTTO: Param = Param::text("motto", "", "has no effect");
const HOME: Param = Param::weight("home", Feature::Home, &Weights::TUNED, "for coming home");

struct Hunter {
    weights: Weights,
    noise: f64,
    mood: String,
}

impl Strategy for Hunter {
    fn choose(&mut self, decision: &Decision) -> Choice {
        match &*self.mood {
            "tired" if decision.roll() == Roll::new(2) => return Err(Fault::Forfeit("no".into())),
            "broken" => return Err(Fault::Abort("broken".into())),
            _ => {}
        }
        let game = decision.game();
        let position = decision.position();
        let mut rng = decision.rng();
        assert_eq!(decision.side(), game.side_of(position.mover()));
        Ok(decision.best_by(|mv| {
            f64::from(self.weights.score(game, position, mv)) + self.noise * rng.random::<f64>()
        }))
    }

    fn choose_many(&mut self, decisions: &[Decision]) -> Vec<Choice> {
        let wanted = decisions.iter().take_while(|decision| !decision.is_cancelled());
        wanted.map(|decision| self.choose(decision)).collect()
    }

    fn batch_size(&self) -> usize {
        8
    }

    fn policy(&self) -> Option<Policy> {
        None
    }
}

fn hunter(setup: &Setup) -> Result<Box<dyn Strategy>> {
    setup.text(&MOTTO)?;
    let weights = Weights::GREEDY
        .with(Feature::Hit, setup.integer(&BOUNTY)?)
        .with(Feature::Home, setup.integer(&HOME)?);
    Ok(Box::new(Hunter { weights, noise: setup.real(&NOISE)?, mood: setup.text(&MOOD)?.into() }))
}

const HUNTER: Bot = Bot::new("hunter", "captures", &[BOUNTY, NOISE, MOOD, MOTTO, HOME], hunter);

fn wins(simulation: &Simulation, games: u64) -> Vec<u64> {
    simulation.run(games).unwrap().iter().map(|standing| standing.wins).collect()
}

#[test]
fn a_simulation_gives_the_same_standings() {
    fn is_shareable(_: &(impl Clone + Send + Sync)) {}
    let simulation = Simulation::new("hunter:bounty=50:motto='a, b',greedy,hunter:mood=tired")
        .bot(HUNTER)
        .rules(Rules::preset("hasbro").unwrap())
        .arms(&[0, 1, 3])
        .start("0:b.b.5.7/1:b.b.b.b/3:b.b.5.61@1")
        .seed(9)
        .threads(2);
    is_shareable(&simulation);
    let standings: Vec<Standing> = simulation.run(299).unwrap();
    let line = |it: &Standing| {
        let Standing { strategy, spec, arm, games, wins, blocks, unfinished, faults, .. } = it;
        let Standing { win_rate, ci_low, ci_high, fair_share, .. } = it;
        let Standing { mean_rolls, captures, shortcuts, .. } = it;
        format!(
            "{strategy} {spec} {arm:?} {games} {wins} {blocks} {unfinished} {faults} {win_rate:.6} \
             {ci_low:.6} {ci_high:.6} {fair_share:.6} {mean_rolls:.6} {captures:.6} {shortcuts:.6}\n"
        )
    };
    assert_eq!(
        standings.iter().map(line).collect::<String>(),
        include_str!("v0.1.0/standings.txt")
    );
    assert_eq!(standings, simulation.threads(1).run(300).unwrap());
    assert_eq!(wins(&Simulation::new("greedy,random").team_size(2), 100), [98, 2]);
}

#[test]
fn searches_take_any_evaluator() {
    let ahead = |setup: &Setup| Arc::new(Ahead(setup.game().clone()));
    let simulation = Simulation::new("deep,tree:eval=race,flat,plain")
        .bot(Bot::from_closure("deep", &[], move |setup| {
            Ok(Box::new(Expectiminimax::new(ahead(setup), 1).paranoid()))
        }))
        .bot(Bot::new("tree", "", &[Param::EVALUATOR], |setup| {
            Ok(Box::new(Mcts::new(setup.evaluator()?, 20, 0.02, 0.001)))
        }))
        .bot(Bot::from_closure(String::from("flat"), &[], move |setup| {
            Ok(Box::new(FlatPlayouts::new(setup, ahead(setup), Policy::Uniform, 6, 3)))
        }))
        .bot(Bot::new("plain", "", &[], |_| Ok(Box::new(Policy::Weighted(Weights::ZERO)))));
    // The release had 1, 56, 3 and 20, as it took the first of equal moves.
    assert_eq!(wins(&simulation, 80), [17, 40, 10, 13]);
}

#[test]
fn errors_have_the_kinds_that_the_manual_lists() {
    let refused =
        |strategies, games| Simulation::new(strategies).bot(HUNTER).run(games).unwrap_err();
    assert!(matches!(refused("gredy,random", 10), Error::Input(_)));
    assert!(matches!(refused("greedy,random", 0), Error::Setting { name: "games", .. }));
    assert!(matches!(refused("learned:eval=no/such.weights,random", 10), Error::File { .. }));
    let error = refused("hunter:mood=broken,random", 10);
    assert!(matches!(error, Error::Strategy(cause) if cause.to_string() == "broken"));
}

#[test]
fn a_small_game_is_solved() -> Result<()> {
    let table = Table::solve(&Game::new(&"czech:marbles=1".parse()?, 2, 1)?)?;
    let game = table.game();
    let start = table.game().start();
    assert!((table.win(&start) - 0.518_531).abs() < TOLERANCE);
    assert_eq!(table.win_for(&start, 3), 1.0 - table.win(&start));
    let position = game.parse_position("0:5/3:c@0")?;
    let best = table.best_move(&position, &game.moves(&position, Roll::ALL[2])).unwrap();
    assert_eq!(
        format!("{} {:.4}", game.move_text(best), table.move_value(&position, best)),
        "5-47 0.6399"
    );
    Ok(())
}

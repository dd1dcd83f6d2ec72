//! Another program, in any language.

use std::time::Duration;

use aggravation::Result;
use aggravation::strategy::external::{Program, Timeouts};
use aggravation::strategy::{Bot, Param, Setup, Strategy};

const COMMAND: Param = Param::text("cmd", "", "the program and its arguments; no shell runs it");
const TIMEOUT: Param =
    Param::real("timeout", 5.0, 0.001..=86_400.0, "seconds for a move, or it forfeits").effort();
const STARTUP: Param =
    Param::real("startup", 10.0, 0.001..=86_400.0, "seconds to start and greet").effort();

pub const BOT: Bot = Bot::new(
    "exec",
    "a program that speaks the line protocol of docs/protocol.md",
    &[COMMAND, TIMEOUT, STARTUP],
    build,
);

fn build(setup: &Setup) -> Result<Box<dyn Strategy>> {
    let seconds = |param| setup.real(param).map(Duration::from_secs_f64);
    let timeouts = Timeouts { startup: seconds(&STARTUP)?, answer: seconds(&TIMEOUT)? };
    Ok(Box::new(Program::start(setup.text(&COMMAND)?, setup, timeouts)?))
}

//! Earlier texts of built-in formulas. None may ever go: a spec that names one by its checksum must
//! play the same games.

use super::built_in;
use crate::error::Result;
use crate::strategy::{Bot, Defaults};

/// Each name, with the last release that had the text.
const EARLIER: [(&str, Defaults, &str); 1] =
    [("expert", Defaults::V0_2, include_str!("../../../strategies/released/expert-0.2.bot"))];

/// The text of a built-in formula that has this checksum or, without one, that these defaults had.
/// Any other bot stays as it is.
pub(crate) fn as_released(bot: &Bot, checksum: Option<u32>, defaults: Defaults) -> Result<Bot> {
    let is_built_in = built_in().iter().any(|it| it.is_same_formula(bot));
    for (name, release, text) in EARLIER.into_iter().filter(|it| is_built_in && it.0 == bot.name) {
        let earlier = Bot::from_formula(name, text)?;
        let own_checksum = earlier.formula().map(|it| it.checksum());
        if checksum.map_or(defaults <= release, |wanted| own_checksum == Some(wanted)) {
            return Ok(earlier);
        }
    }
    Ok(bot.clone())
}

//! The words that terms are made of: each is a short expression of the formula language.
//!
//! A checkpoint stores terms by their names, so no measure may go or change its meaning.

/// One thing that can be asked of a marble, a move or the position.
#[derive(Clone, Copy)]
pub(super) struct Measure {
    pub name: &'static str,
    /// A condition's words complete "a marble that", or "when". An amount's complete "times".
    pub words: &'static str,
    /// `STARS` and `MARBLES` in it stand for those numbers of the game.
    pub expression: &'static str,
    pub is_condition: bool,
    /// Whether a person at a real board can tell it at once.
    pub is_at_a_glance: bool,
    pub needs_stars: bool,
    /// It is too long to stand in a term, and gets a function of its own.
    pub is_function: bool,
    /// Whether it is also asked of other players' marbles, as a move can change it without a capture.
    pub is_of_others_too: bool,
    pub looks_at: Extent,
}

/// What a measure of a marble depends on. The later ones take longer to work out.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Extent {
    Place,
    Threats,
    /// It goes through other marbles one by one.
    Company,
}

const fn amount(name: &'static str, words: &'static str, expression: &'static str) -> Measure {
    Measure {
        name,
        words,
        expression,
        is_condition: false,
        is_at_a_glance: false,
        needs_stars: false,
        is_function: false,
        is_of_others_too: false,
        looks_at: Extent::Place,
    }
}

const fn condition(name: &'static str, words: &'static str, expression: &'static str) -> Measure {
    Measure { is_condition: true, ..amount(name, words, expression) }
}

impl Measure {
    const fn at_a_glance(self) -> Self {
        Self { is_at_a_glance: true, ..self }
    }

    const fn needs_stars(self) -> Self {
        Self { needs_stars: true, ..self }
    }

    const fn in_function(self) -> Self {
        Self { is_function: true, ..self }
    }

    const fn about_threats(self) -> Self {
        Self { looks_at: Extent::Threats, ..self.of_others_too() }
    }

    const fn of_others_too(self) -> Self {
        Self { is_of_others_too: true, ..self }
    }

    const fn with_company(self) -> Self {
        Self { looks_at: Extent::Company, ..self }
    }

    /// The name of its function, if it has one.
    pub fn function(&self) -> Option<String> {
        let name = self.name;
        let function = if self.is_condition { format!("is_{name}") } else { format!("{name}_of") };
        self.is_function.then_some(function)
    }
}

/// Each asks about `marble`. In their words, "own" and "rival" are as that marble's player sees them.
pub(super) const OF_MARBLE: &[Measure] = &[
    amount("progress", "its progress", "marble.progress"),
    amount("depth", "its depth in home", "marble.depth").at_a_glance(),
    amount("stars_ahead", "the stars ahead of it", "marble.stars_ahead").at_a_glance().needs_stars(),
    amount("stars_behind", "the stars that it has reached or passed (all, in the centre)", "0 if marble.in_base else STARS - marble.stars_ahead").at_a_glance().needs_stars().in_function(),
    amount("holes_to_star", "the holes to its next star", "marble.to_star if marble.stars_ahead else 0").at_a_glance().needs_stars().in_function(),
    amount("holes_left", "the holes of the track ahead of it", "LAST_HOLE - marble.hole if marble.on_track else 0").in_function(),
    amount("closing", "how many of the last 7 holes it has reached (0 in home)", "max(marble.hole + 7 - LAST_HOLE, 0)").at_a_glance().in_function(),
    amount("reach", "its progress (a star counts as nearly home)", "LAST_HOLE if marble.on_star else marble.progress").needs_stars().in_function(),
    amount("threats", "the ways to capture it", "marble.threats").about_threats(),
    amount("risk", "its progress, times the ways to capture it", "marble.threats * marble.progress").about_threats().in_function(),
    amount("barred_rolls", "how closely an own marble is ahead of it (6 at one hole, down to 1 at six)", "max(7 - marble.distance_to(other) for other in marble.owner.marbles if 1 <= marble.distance_to(other) <= 6)").in_function().with_company(),
    amount("chasers", "its rivals anywhere behind it", "sum(other.distance_to(marble) < FAR for rival in marble.owner.rivals for other in rival.marbles)").of_others_too().in_function().with_company(),
    amount("prey", "its rivals anywhere ahead of it", "sum(marble.distance_to(other) < FAR for rival in marble.owner.rivals for other in rival.marbles)").in_function().with_company(),
    amount("steps_left", "its holes to a star, plus the stars after that one", "marble.stars_ahead if marble.on_star else marble.to_star + marble.stars_ahead - 1 if marble.stars_ahead else 0").needs_stars().in_function(),
    amount("rival_hole", "how far along a rival's track it stands", "max(marble.hole_for(rival) + 1 for rival in marble.owner.rivals)").in_function().with_company(),
    amount("quarry", "the progress of the rivals up to 12 holes ahead", "sum(other.progress for rival in marble.owner.rivals for other in rival.marbles if marble.distance_to(other) <= 12)").in_function().with_company(),
    amount("stage", "its stage (0 in base, 1 plus the stars passed, or the top stage on a star or in the centre)", "0 if marble.in_base else STARS + 1 if marble.on_star else STARS + 1 - marble.stars_ahead").at_a_glance().needs_stars().in_function(),
    amount("quarters", "the quarters of the track that it has begun (4 in the centre)", "0 if marble.in_base else 4 if not marble.on_track else 4 if 4 * marble.hole > 3 * LAST_HOLE else 3 if 2 * marble.hole > LAST_HOLE else 2 if 4 * marble.hole > LAST_HOLE else 1").at_a_glance().in_function(),
    amount("hunters", "its rivals up to 12 holes behind it", "sum(other.distance_to(marble) <= 12 for rival in marble.owner.rivals for other in rival.marbles)").of_others_too().in_function().with_company(),
    amount("home_gap", "its holes to the back of home, once no star lies ahead", "MARBLES - marble.depth if marble.in_home else LAST_HOLE + MARBLES - marble.hole if marble.on_track and marble.stars_ahead == 0 else 0").needs_stars().in_function(),
    condition("in_base", "is in base", "marble.in_base").at_a_glance(),
    condition("on_track", "is on the track", "marble.on_track").at_a_glance(),
    condition("in_home", "is in home", "marble.in_home").at_a_glance(),
    condition("in_centre", "is in the centre", "marble.in_centre").at_a_glance(),
    condition("on_start", "is on its start", "marble.hole == 0").at_a_glance(),
    condition("on_star", "is on a star", "marble.on_star").at_a_glance().needs_stars(),
    condition("ready", "is on any star but the last", "marble.on_star and marble.stars_ahead > 0").at_a_glance().needs_stars().in_function(),
    condition("near_star", "is up to 6 holes before a star", "marble.to_star <= 6").at_a_glance().needs_stars(),
    condition("approaching", "is up to 6 holes before any star but the last", "marble.to_star <= 6 and marble.stars_ahead > 1").at_a_glance().needs_stars().in_function(),
    condition("stranded", "is over 6 holes before its next star", "6 < marble.to_star < FAR").at_a_glance().needs_stars(),
    condition("before_stars", "has not reached its first star", "marble.stars_ahead == STARS").at_a_glance().needs_stars(),
    condition("past_stars", "is on the track with no star ahead", "marble.on_track and marble.stars_ahead == 0").at_a_glance().needs_stars().in_function(),
    condition("near_home", "is on the last 6 holes of the track", "marble.hole > LAST_HOLE - 6").at_a_glance(),
    condition("past_half", "is on the second half of the track", "2 * marble.hole > LAST_HOLE").at_a_glance(),
    condition("threatened", "can be captured with one roll", "marble.threats > 0").at_a_glance().about_threats(),
    condition("blocked", "has an own marble up to 5 holes ahead", "any(1 <= marble.distance_to(other) <= 5 for other in marble.owner.marbles)").at_a_glance().in_function().with_company(),
    condition("blocking", "has an own marble up to 5 holes behind", "any(1 <= other.distance_to(marble) <= 5 for other in marble.owner.marbles)").at_a_glance().in_function().with_company(),
    condition("barred", "has an own marble on its next star", "any(0 < marble.distance_to(other) == marble.to_star < FAR for other in marble.owner.marbles)").at_a_glance().in_function().with_company().needs_stars(),
    condition("in_front", "has no own marble ahead on the track", "marble.on_track and all(other.hole <= marble.hole for other in marble.owner.marbles)").at_a_glance().in_function().with_company(),
    condition("settled", "is as deep in home as it can go", "marble.in_home and MARBLES - marble.depth == sum(other.depth > marble.depth for other in marble.owner.marbles)").at_a_glance().in_function().with_company(),
    condition("hunting", "has a rival up to 6 holes ahead", "any(marble.distance_to(other) <= 6 for rival in marble.owner.rivals for other in rival.marbles)").at_a_glance().in_function().with_company(),
    condition("chased", "has a rival up to 12 holes behind", "any(other.distance_to(marble) <= 12 for rival in marble.owner.rivals for other in rival.marbles)").of_others_too().at_a_glance().in_function().with_company(),
    condition("on_rival_start", "is on a rival's start", "any(marble.hole_for(rival) == 0 for rival in marble.owner.rivals)").at_a_glance().in_function().with_company(),
    condition("behind_teammate", "has a teammate up to 6 holes ahead", "any(marble.distance_to(other) <= 6 for mate in marble.owner.teammates for other in mate.marbles)").at_a_glance().in_function().with_company(),
    condition("before_teammate", "has a teammate up to 6 holes behind", "any(other.distance_to(marble) <= 6 for mate in marble.owner.teammates for other in mate.marbles)").at_a_glance().in_function().with_company(),
    condition("on_teammate_start", "is on a teammate's start", "any(marble.hole_for(mate) == 0 for mate in marble.owner.teammates)").at_a_glance().in_function().with_company(),
    condition("stalking", "has a rival up to 12 holes ahead", "any(marble.distance_to(other) <= 12 for rival in marble.owner.rivals for other in rival.marbles)").at_a_glance().in_function().with_company(),
    condition("followed", "has a rival anywhere behind it", "any(other.distance_to(marble) < FAR for rival in marble.owner.rivals for other in rival.marbles)").of_others_too().at_a_glance().in_function().with_company(),
    condition("lurking", "is on the last 14 holes of a rival's track", "any(marble.hole_for(rival) > LAST_HOLE - 14 for rival in marble.owner.rivals)").at_a_glance().in_function().with_company(),
    condition("by_rival_start", "is on the first 6 holes of a rival's track", "any(0 <= marble.hole_for(rival) < 6 for rival in marble.owner.rivals)").at_a_glance().in_function().with_company(),
    condition("intercepting", "has a rival ahead that is on its last 8 holes", "any(marble.distance_to(other) < FAR for rival in marble.owner.rivals for other in rival.marbles if other.hole > LAST_HOLE - 8)").at_a_glance().in_function().with_company(),
    condition("last_out", "is the last of its colour outside home", "not marble.in_home and MARBLES - 1 == sum(other.in_home for other in marble.owner.marbles)").of_others_too().at_a_glance().in_function().with_company(),
];

/// Each is a whole term, and so are its words.
pub(super) const OF_MOVE: &[Measure] = &[
    amount("gain", "each hole that the move gains", "move.gain"),
    amount("capture", "capturing a rival", "move.hit").at_a_glance(),
    amount("captured", "each hole that a captured marble had come", "move.captured"),
    amount(
        "capture_leader",
        "a capture, times the progress of the victim's owner",
        "move.hit * move.victim.owner.progress",
    ),
    condition("hits_teammate", "capturing a teammate", "move.hit < 0").at_a_glance(),
    condition("shortcut", "a hop, or a move into or out of the centre", "move.shortcut")
        .at_a_glance(),
    condition("rolls_again", "keeping the turn", "move.after.on_turn").at_a_glance(),
];

/// A situation is the same for all moves of a decision. It makes a term count for more or for less.
pub(super) const SITUATIONS: &[Measure] = &[
    amount(
        "lead",
        "the lead in progress",
        "me.progress - max(rival.progress for rival in me.rivals)",
    ),
    amount("own_progress", "the own progress", "me.progress"),
    amount(
        "leader_progress",
        "the best rival's progress",
        "max(rival.progress for rival in me.rivals)",
    ),
    amount("waiting", "the own marbles in base", "sum(marble.in_base for marble in me.marbles)").at_a_glance(),
    amount(
        "running",
        "the own marbles on the track",
        "sum(marble.on_track for marble in me.marbles)",
    ).at_a_glance(),
    amount("finished", "the own marbles in home", "sum(marble.in_home for marble in me.marbles)").at_a_glance(),
    amount(
        "rivals_waiting",
        "the rival marbles in base",
        "sum(marble.in_base for rival in me.rivals for marble in rival.marbles)",
    ).at_a_glance(),
    amount(
        "rivals_finished",
        "the rival marbles in home",
        "sum(marble.in_home for rival in me.rivals for marble in rival.marbles)",
    ).at_a_glance(),
    condition(
        "behind",
        "a rival has more progress",
        "any(rival.progress > me.progress for rival in me.rivals)",
    ),
    condition(
        "all_out",
        "no own marble is in base",
        "not any(marble.in_base for marble in me.marbles)",
    ).at_a_glance(),
    condition(
        "rivals_all_out",
        "no rival marble is in base",
        "not any(marble.in_base for rival in me.rivals for marble in rival.marbles)",
    ),
    condition("six", "the roll is a 6", "roll == 6").at_a_glance(),
    condition(
        "star_held",
        "an own marble is on a star",
        "any(marble.on_star for marble in me.marbles)",
    ).at_a_glance()
    .needs_stars(),
    condition(
        "rival_on_star",
        "a rival marble is on a star",
        "any(marble.on_star for rival in me.rivals for marble in rival.marbles)",
    ).at_a_glance()
    .needs_stars(),
    condition("rival_on_last", "a rival has at most one marble outside home", "any(sum(not marble.in_home for marble in rival.marbles) <= 1 for rival in me.rivals)").at_a_glance(),
    condition("rival_on_last_two", "a rival has at most two marbles outside home", "any(sum(not marble.in_home for marble in rival.marbles) <= 2 for rival in me.rivals)").at_a_glance(),
    condition("on_last_two", "at most two own marbles are outside home", "sum(not marble.in_home for marble in me.marbles) <= 2").at_a_glance(),
    amount("deficit", "the progress by which the best rival leads", "max(max(rival.progress for rival in me.rivals) - me.progress, 0)"),
    amount("home_lead", "the lead in marbles in home", "sum(marble.in_home for marble in me.marbles) - max(sum(marble.in_home for marble in rival.marbles) for rival in me.rivals)").at_a_glance(),
    amount("roll_size", "the roll", "roll"),
    condition("rival_near_home", "a rival marble is on its last 8 holes", "any(marble.hole > LAST_HOLE - 8 for rival in me.rivals for marble in rival.marbles)"),
    amount("race_lead", "the lead in progress (a star counts as nearly home)", "sum(reach_of(marble) for marble in me.marbles) - max(sum(reach_of(marble) for marble in rival.marbles) for rival in me.rivals)").needs_stars(),
    amount("leader_reach", "the best rival's progress (a star counts as nearly home)", "max(sum(reach_of(marble) for marble in rival.marbles) for rival in me.rivals)").needs_stars(),
];

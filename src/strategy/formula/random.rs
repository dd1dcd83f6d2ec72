//! Seeded random formulas that use every part of the language.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

/// A grammar: `$N` is a number, `$P` a player, `$M` a marble and `$V` a move. The simplest forms
/// come before the `||`.
const FORMS: [(char, &str); 4] = [
    (
        'N',
        "0|1|2|-3|100|127|999|40000|0.1|1e30|True|k|c|FAR|LAST_HOLE|HAS_HOPS|$M.progress|$M.hole|$M.threats|$P.progress||\
        ($N + $N)|($N - $N)|($N * $N)|($N / $N)|(-$N)|(not $N)|($N and $N)|($N or $N)|($N if $N else $N)|\
        ($N < $N)|($N <= $N > $N)|($N == $N)|($N != $N)|($N >= $N)|abs($N)|min($N, $N)|max($N, $N, $N)|\
        $M.in_base|$M.on_track|$M.on_star|$M.in_centre|$M.in_home|$M.depth|$M.stars_ahead|$M.to_star|\
        $M.hole_for($P)|$M.distance_to($M)|$P.on_turn|$P.arm|len($P.teammates)|len($P.rivals if $N else $P.teammates)|\
        sum(m.progress * $N for m in $P.marbles)|min(m.to_star / 7 for m in $P.marbles if m.hole > $N)|\
        any(m.distance_to($M) < 20 for p in $P.rivals for m in p.marbles)|all(p.progress > $N for p in $P.teammates)|\
        max(p.progress * $N for p in $P.rivals if p.on_turn or $N)|pick($M, $N)|\
        $V.gain|$V.hit|$V.captured|$V.shortcut|$V.random|max(v.random for v in moves)|len(moves)|roll|sum(v.gain * $N for v in moves if v.target.on_track)",
    ),
    ('P', "player|me||$M.owner|($P if $N else $P)|$V.after"),
    ('M', "move.source|move.target|move.victim||($M if $N else $M)|$V.target|$V.victim"),
    ('V', "move||move"),
];

const FILE: &str = "k = param(1.5, -5, 5)
c = k * 3
def pick(marble, n):
    if n > 5:
        n = n - marble.progress
    elif marble.on_star:
        return 0.25
    else:
        n += 1
        if n: return -n
    return n * 2
";

/// `None` if it uses a name that the function does not see.
fn expanded(form: &str, depth: u32, unseen: &[&str], rng: &mut Pcg64Mcg) -> Option<String> {
    let mut parts = form.split('$');
    let mut text = parts.next()?.to_owned();
    for part in parts {
        let (simple, others) =
            FORMS.iter().find(|it| part.starts_with(it.0))?.1.split_once("||")?;
        let goes_deeper =
            depth > 0 && rng.random_ratio(if part.starts_with('N') { 4 } else { 1 }, 5);
        let forms: Vec<&str> = if goes_deeper { others } else { simple }.split('|').collect();
        let attempt = |_| expanded(forms.choose(rng)?, depth.saturating_sub(1), unseen, rng);
        text += &((0..4).find_map(attempt)? + &part[1..]);
    }
    (!unseen.iter().any(|name| text.contains(name))).then_some(text)
}

pub(crate) fn random_formula(rng: &mut Pcg64Mcg) -> String {
    let mut number = |unseen| {
        std::iter::repeat_with(|| expanded("$N + $N", 3, unseen, rng)).flatten().next().unwrap()
    };
    let score = number(&[]);
    let give = number(&["move", "roll"]);
    let worth = number(&["move", "roll", "me"]);
    format!(
        "{FILE}def score(move):\n player = move.after\n return move.gain + {score}\n\
         def give(player): return {give}\n\
         def worth(player): return sum(pick(m, m.threats) for m in player.marbles) + {worth}\n"
    )
}

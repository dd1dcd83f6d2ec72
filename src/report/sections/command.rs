//! The command that gives a file's numbers again.

use super::{grouped, measures};
use crate::game::Game;
use crate::lab::parse;
use crate::store::sheet::{FileKind, ParsedRow, column};
use crate::strategy::syntax;

/// `None` if the file does not hold all that it needs, as one shard does not.
pub(super) fn command(kind: FileKind, rows: &[ParsedRow]) -> Option<String> {
    let row = &rows[0];
    let cell = |column| Some(row.text(column).to_owned()).filter(|text| !text.is_empty());
    let count = |row: &ParsedRow, column| row.number(column).ok().map(|count| count as u64);
    let lineup = syntax::split(row.text(column::LINEUP), ',').ok().filter(|specs| specs.len() > 1);
    let bots = || {
        let bots = grouped(rows, |row| row.text(column::STRATEGY));
        labelled(bots.iter().map(|(label, rows)| (rows[0].text(column::SPEC), Some(*label))))
            .map(|specs| specs.join(","))
    };
    let (name, mut flags) = match kind {
        FileKind::Games | FileKind::Decisions => return None,
        _ if cell(column::SHARD).is_some() => return None,
        FileKind::Run | FileKind::Experiment | FileKind::Board => {
            let run = rows.iter().filter(|it| it.text(column::CELL) == row.text(column::CELL));
            let mut labels = grouped(run, |row| row.text(column::STRATEGY));
            let specs = lineup?.into_iter().map(|spec| {
                let own = labels.iter().position(|(_, rows)| rows[0].text(column::SPEC) == spec);
                (spec, own.map(|own| labels.remove(own).0))
            });
            let specs = labelled(specs)?;
            let games = count(row, column::BLOCKS)? * specs.len() as u64;
            let by = cell(column::ARM).map(|_| "seat".to_owned());
            (
                "",
                vec![
                    ("strategies", Some(specs.join(","))),
                    ("games", Some(games.to_string())),
                    ("by", by),
                    ("measures", measures::are_in(rows).then(String::new)),
                    ("board-records", (kind == FileKind::Board).then(|| "board.csv".to_owned())),
                ],
            )
        }
        FileKind::League => {
            // A file of release 0.1.0 tells a table's games only if each pair met at one.
            let met_once = cell(column::FIELD).is_some()
                || row.optional(column::FAIR_SHARE).ok()? == Some(0.5);
            let is_even = rows.iter().all(|it| it.text(column::GAMES) == row.text(column::GAMES));
            let games = count(row, column::TABLE_GAMES)
                .or(count(row, column::GAMES).filter(|_| met_once && is_even))?;
            let precision = row
                .optional(column::PRECISION)
                .ok()?
                .map(|margin| format!("{}%", (margin * 1e11).round() / 1e9));
            (
                " league",
                vec![
                    ("strategies", Some(bots()?)),
                    ("field", cell(column::FIELD)),
                    ("games", Some(games.to_string())),
                    ("precision", precision),
                    ("timing", cell(column::MICROSECONDS).map(|_| String::new())),
                ],
            )
        }
        FileKind::Losses | FileKind::Mistakes => {
            let games = count(row, column::GAMES)?.to_string();
            let by = (kind == FileKind::Mistakes).then(|| "kind".to_owned());
            (
                " loss",
                vec![
                    ("strategies", Some(bots()?)),
                    ("against", Some(lineup?[1].to_owned())),
                    ("games", Some(games)),
                    ("by", by),
                ],
            )
        }
        FileKind::Terms => (
            "",
            vec![
                ("strategies", cell(column::LINEUP)),
                ("games", Some(count(row, column::GAMES)?.to_string())),
            ],
        ),
        FileKind::Discovery => (" discover", discovery(rows, &lineup?)?),
        FileKind::Tuning | FileKind::Fit => {
            let specs = lineup?;
            let request =
                rows.iter().map(|it| it.text(column::REQUEST)).find(|it| !it.is_empty())?;
            let start = syntax::split(specs[0], '+').ok()?[0];
            let mut flags =
                vec![("strategy", Some(start.to_owned())), ("against", Some(specs[1..].join(",")))];
            let known = |key: &str| {
                ["games", "generations", "step", "bound", "fix", "objective", "decisions"]
                    .into_iter()
                    .find(|it| *it == key)
            };
            let words = request.split_whitespace().map(|word| {
                word.split_once('=')
                    .and_then(|(key, value)| Some((known(key)?, Some(value.to_owned()))))
            });
            flags.extend(words.collect::<Option<Vec<_>>>()?);
            (" tune", flags)
        }
    };
    let arms = parse::arms(row.text(column::ARMS)).ok()?;
    let team_size = count(row, column::TEAM_SIZE)?;
    let game =
        Game::on_arms(&row.text(column::RULES).parse().ok()?, &arms, team_size as usize).ok()?;
    // Shared dice go unsaid, unless copies would now get fresh ones by default.
    let specs = syntax::split(row.text(column::LINEUP), ',').unwrap_or_default();
    let has_copy = |spec: &&str| specs.iter().filter(|other| *other == spec).count() > 1;
    let are_copies = match kind {
        FileKind::League => rows.iter().all(|it| it.text(column::SPEC) == row.text(column::SPEC)),
        _ => specs.iter().all(has_copy),
    };
    let dice = Some(cell(column::DICE).unwrap_or("shared".to_owned()))
        .filter(|it| it != "shared" || are_copies);
    flags.extend([
        ("luck", cell(column::LUCK)),
        ("eval", cell(column::JUDGE)),
        ("rules", cell(column::RULES)),
        ("team-size", (team_size > 1).then(|| team_size.to_string())),
        ("arms", Some(arms.iter().map(usize::to_string).collect::<Vec<_>>().join(","))),
        ("start", cell(column::START).filter(|start| *start != game.position_text(&game.start()))),
        ("dice", dice),
        ("seed", Some(row.seed().ok()?.to_string())),
    ]);
    let mut command = format!("sim{name}");
    for (name, value) in flags.into_iter().filter_map(|(name, value)| Some((name, value?))) {
        if value.is_empty() {
            command += &format!(" --{name}");
            continue;
        }
        // A shell would act on a control character, even inside quotes.
        let value = Some(value).filter(|value| !value.contains(char::is_control))?;
        // A value that begins with a dash would be taken for a flag.
        let joint = if value.starts_with('-') { '=' } else { ' ' };
        command += &format!(" --{name}{joint}{}", shlex::try_quote(&value).ok()?);
    }
    Some(command)
}

/// Flags with their values. One without a value is left out, and one whose value is empty stands alone.
type Flags = Vec<(&'static str, Option<String>)>;

fn discovery(rows: &[ParsedRow], lineup: &[&str]) -> Option<Flags> {
    let request = rows.iter().map(|it| it.text(column::REQUEST)).find(|it| !it.is_empty())?;
    let word = |key: &str| {
        let mut pairs = request.split_whitespace().filter_map(|word| word.split_once('='));
        pairs.find(|pair| pair.0 == key).map(|pair| pair.1.to_owned())
    };
    let kind = word("formula")?;
    let start = syntax::split(lineup[0], '+').ok()?[0];
    Some(vec![
        ("card", (kind == "card").then(String::new)),
        ("save", Some("found.bot".to_owned())),
        ("from", (kind == "added").then(|| start.to_owned())),
        ("terms", word("terms")),
        ("against", Some(lineup[1..].join(","))),
        ("decisions", word("decisions")),
        ("games", word("games")),
    ])
}

/// Each entrant's spec, written so that it gets this label again.
fn labelled<'a>(entrants: impl Iterator<Item = (&'a str, Option<&'a str>)>) -> Option<Vec<String>> {
    let mut labels: Vec<&str> = Vec::new();
    let mut specs = Vec::new();
    for (spec, label) in entrants {
        let Some(label) = label else {
            specs.push(spec.to_owned());
            continue;
        };
        specs.push(labelled_team(spec, without_copy_number(label, &labels))?);
        labels.push(label);
    }
    Some(specs)
}

/// Drops the `#2` that a repeat of an earlier label would get anyway.
fn without_copy_number<'a>(label: &'a str, earlier: &[&str]) -> &'a str {
    let Some((name, _)) = label.rsplit_once('#') else { return label };
    let next = (2..).map(|copy| format!("{name}#{copy}")).find(|it| !earlier.contains(&&**it));
    if earlier.contains(&name) && next.as_deref() == Some(label) { name } else { label }
}

/// A team's label joins those of its members, unless one bot fills the team.
fn labelled_team(spec: &str, label: &str) -> Option<String> {
    let members = syntax::split(spec, '+').ok()?;
    let labels: Vec<&str> = label.splitn(members.len(), '+').collect();
    let is_one_bot = members.iter().all(|member| *member == members[0]);
    if is_one_bot && (labels.len() < members.len() || labels.contains(&"")) {
        return labelled_member(members[0], label);
    }
    let members = members.iter().zip(labels).map(|(spec, label)| labelled_member(spec, label));
    Some(members.collect::<Option<Vec<_>>>()?.join("+"))
}

/// The label is left out if it is the bot's own anyway.
fn labelled_member(spec: &str, label: &str) -> Option<String> {
    let first = syntax::unquoted(syntax::split(spec, ':').ok()?[0]);
    let stem = std::path::Path::new(syntax::without_checksum(&first).0).file_stem()?;
    let labelled = format!("{spec}:label={}", syntax::quoted(label));
    Some(if stem == label { spec.to_owned() } else { labelled })
}

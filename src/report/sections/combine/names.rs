//! Names each of several files by what sets it apart from the others.

use crate::report::sections::{Section, grouped, specs};
use crate::store::sheet::{FileKind, ParsedRow, column};

/// A file with more strategies of its own is named by something else.
const MAX_STRATEGIES: usize = 2;
/// No more of a file's strategies are compared with those of the others.
const MAX_SPECS: usize = 100;
/// If nothing more important sets two files apart, the first of these that does is added.
const DETAILS: [&str; 9] = [
    column::SHARD,
    column::ARMS,
    column::START,
    column::JUDGE,
    column::SEED,
    column::DICE,
    column::GAMES,
    column::REQUEST,
    column::VERSION,
];
const CONDITIONS: [&str; 4] = [column::RULES, column::TEAM_SIZE, column::FIELD, column::LUCK];

/// What a file says of how it came about.
#[derive(Default)]
pub(in crate::report::sections) struct Traits {
    /// The settings that have one value in the whole file.
    settings: Vec<(&'static str, String)>,
    /// The distinct specs of its strategies.
    specs: Vec<String>,
    /// The specs of those whom all its strategies met, where the charts do not show them.
    opponents: Vec<String>,
}

impl Traits {
    pub fn of(kind: FileKind, rows: &[ParsedRow]) -> Self {
        let setting = |name: &'static str| {
            let mut filled = rows.iter().filter(|row| !row.text(name).is_empty());
            let first = filled.next()?;
            let is_shared = filled.all(|row| row.text(name) == first.text(name));
            // A spreadsheet may have made `1.0` of a whole number.
            let text = first.text(name);
            is_shared.then(|| {
                (
                    name,
                    text.strip_suffix(".0")
                        .filter(|_| name != column::VERSION)
                        .unwrap_or(text)
                        .to_owned(),
                )
            })
        };
        let source = if kind == FileKind::League { column::SPEC } else { column::LINEUP };
        let named = rows.iter().flat_map(|row| specs::split(row.text(source), ','));
        let distinct = grouped(named.filter(|spec| !spec.is_empty()), |&spec| spec);
        let opponents = match kind {
            FileKind::League => specs::split(rows[0].text(column::FIELD), ','),
            FileKind::Run | FileKind::Board => Vec::new(),
            _ if rows.iter().all(|row| rivals(row) == rivals(&rows[0])) => rivals(&rows[0]),
            _ => Vec::new(),
        };
        let own = distinct.into_iter().map(|(spec, _)| spec).filter(|it| !opponents.contains(it));
        Self {
            settings: CONDITIONS.into_iter().chain(DETAILS).filter_map(setting).collect(),
            specs: own.take(MAX_SPECS).map(str::to_owned).collect(),
            opponents: opponents
                .iter()
                .filter(|it| !it.is_empty())
                .map(|&it| it.to_owned())
                .collect(),
        }
    }

    /// The opponents of a league against a field.
    pub fn field(&self) -> Option<&str> {
        self.get(column::FIELD)
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.settings.iter().find(|(known, _)| *known == name).map(|(_, value)| &**value)
    }

    fn players(&self) -> Option<String> {
        Some(format!("{} players", self.get(column::ARMS)?.split('+').count()))
    }

    fn teams(&self) -> Option<String> {
        let size = self.get(column::TEAM_SIZE)?;
        Some(if size == "1" { "no teams".to_owned() } else { format!("teams of {size}") })
    }

    fn detail(&self, name: &str) -> Option<String> {
        let value = self.get(name)?;
        Some(match name {
            column::GAMES | column::DICE => format!("{value} {name}"),
            column::REQUEST => value.to_owned(),
            _ => format!("{name} {value}"),
        })
    }
}

/// The distinct specs after the first of a row's line-up.
fn rivals(row: &ParsedRow) -> Vec<&str> {
    let mut rivals = specs::split(row.text(column::LINEUP), ',').split_off(1);
    rivals.dedup();
    rivals
}

/// The words of each file's name so far.
struct Names<'a> {
    files: &'a [Section],
    words: Vec<Vec<String>>,
}

/// The names are distinct, and none is empty.
pub(super) fn of(files: &[Section]) -> Vec<String> {
    let mut names = Names { files, words: vec![Vec::new(); files.len()] };
    let mut tables_differ = names.add(|traits| traits.get(column::RULES).map(str::to_owned));
    tables_differ |= names.add(Traits::players);
    tables_differ |= names.add(Traits::teams);
    // Other rules or players bring their own arms, start and weights, which need no words.
    tables_differ = tables_differ || names.add(|traits| traits.detail(column::ARMS));
    if !tables_differ {
        names.add(|traits| traits.detail(column::START));
    }
    let spec_of = if tables_differ { specs::at_any_table } else { specs::plain };
    names.add_opponents(spec_of);
    let others = names.add_namesakes(spec_of);
    names.add(|traits| traits.get(column::LUCK).map(|_| "luck taken out".to_owned()));

    names.break_ties(others);
    for detail in DETAILS {
        names.break_ties(files.iter().map(|file| file.traits.detail(detail)).collect());
    }
    names.break_ties(files.iter().map(|file| Some(file.file.clone())).collect());
    names.break_ties((1..=files.len()).map(|number| Some(format!("file {number}"))).collect());
    let name = |(words, file): (&Vec<String>, &Section)| {
        let name = if words.is_empty() { file.file.clone() } else { words.join(", ") };
        let caveat = file.table.caveat().map(|caveat| format!(" ({})", caveat.to_lowercase()));
        name + &caveat.unwrap_or_default()
    };
    names.words.iter().zip(files).map(name).collect()
}

impl Names<'_> {
    /// Adds the word to every name that has one, if the files differ in it. Returns whether they do.
    fn add(&mut self, word: impl Fn(&Traits) -> Option<String>) -> bool {
        let words: Vec<_> = self.files.iter().map(|file| word(&file.traits)).collect();
        let differs = words.iter().any(|word| *word != words[0]);
        if differs {
            self.push(words);
        }
        differs
    }

    /// Adds the words if they part two files that have the same name so far.
    fn break_ties(&mut self, words: Vec<Option<String>>) {
        let mut pairs = (0..words.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
        if pairs
            .any(|(one, other)| self.words[one] == self.words[other] && words[one] != words[other])
        {
            self.push(words);
        }
    }

    fn push(&mut self, words: Vec<Option<String>>) {
        self.words.iter_mut().zip(words).for_each(|(name, word)| name.extend(word));
    }

    fn add_opponents(&mut self, spec_of: fn(&str) -> String) {
        let own =
            |traits: &Traits| traits.opponents.iter().map(|it| spec_of(it)).collect::<Vec<_>>();
        let all: Vec<String> = self.files.iter().flat_map(|file| own(&file.traits)).collect();
        self.add(|traits| Some(format!("against {}", listed(&own(traits), &all)?)));
    }

    /// Adds the strategies that have other settings in another file, which their labels would hide.
    /// Returns words for those that only some files have at all, which the charts show anyway.
    fn add_namesakes(&mut self, spec_of: fn(&str) -> String) -> Vec<Option<String>> {
        let own = |file: &Section| file.traits.specs.iter().map(|it| spec_of(it)).collect();
        let lists: Vec<Vec<String>> = self.files.iter().map(own).collect();
        let all: Vec<String> =
            grouped(lists.concat(), String::clone).into_iter().map(|it| it.0).collect();
        let mut namesakes = Vec::new();
        let mut others = Vec::new();
        for (list, file) in lists.iter().zip(self.files) {
            let has_namesake = |spec: &String| {
                let name = specs::bot_name(spec);
                all.iter().any(|other| !list.contains(other) && specs::bot_name(other) == name)
            };
            let unshared = list.iter().filter(|spec| !lists.iter().all(|it| it.contains(spec)));
            let (hidden, shown): (Vec<String>, Vec<String>) =
                unshared.cloned().partition(has_namesake);
            let word = |own: &[String]| match own.len() {
                ..=MAX_STRATEGIES => listed(own, &all).map(|names| format!("with {names}")),
                _ => Some(file.file.clone()),
            };
            namesakes.push(word(&hidden));
            others.push(word(&shown));
        }
        self.push(namesakes);
        others
    }
}

/// `None` if there are no specs.
fn listed(own: &[String], all: &[String]) -> Option<String> {
    let mut names: Vec<String> = own.iter().map(|spec| specs::short_name(spec, all)).collect();
    names.dedup();
    (!names.is_empty()).then(|| names.join(" and "))
}

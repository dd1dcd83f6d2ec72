//! Names each of several files by what sets it apart from the others.

use crate::report::sections::{Section, grouped, specs};
use crate::store::sheet::{FileKind, ParsedRow, column};
use crate::strategy::Param;

/// A file with more strategies of its own is named by something else.
const MAX_STRATEGIES: usize = 3;
/// If nothing more important sets two files apart, the first of these that does is added.
const DETAILS: [&str; 8] = [
    column::ARMS,
    column::START,
    column::JUDGE,
    column::SEED,
    column::DICE,
    column::GAMES,
    column::REQUEST,
    column::VERSION,
];
const CONDITIONS: [&str; 5] =
    [column::RULES, column::TEAM_SIZE, column::FIELD, column::LUCK, column::SHARD];

/// What a file says of how it came about.
#[derive(Default)]
pub(in crate::report::sections) struct Traits {
    /// The settings that have one value in the whole file.
    settings: Vec<(&'static str, String)>,
    /// The distinct specs of its strategies, and of their opponents.
    specs: Vec<String>,
}

impl Traits {
    pub fn of(kind: FileKind, rows: &[ParsedRow]) -> Self {
        let setting = |name: &'static str| {
            let mut filled = rows.iter().filter(|row| !row.text(name).is_empty());
            let first = filled.next()?;
            let is_shared = filled.all(|row| row.text(name) == first.text(name));
            is_shared.then(|| (name, first.shown(name).unwrap_or_default()))
        };
        let source = if kind == FileKind::League { column::SPEC } else { column::LINEUP };
        let named = rows.iter().flat_map(|row| specs::split(row.text(source), ','));
        let distinct = grouped(named.filter(|spec| !spec.is_empty()), |&spec| spec);
        Self {
            settings: CONDITIONS.into_iter().chain(DETAILS).filter_map(setting).collect(),
            specs: distinct.into_iter().map(|(spec, _)| spec.to_owned()).collect(),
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
    names.add_strategies(tables_differ);
    names.add(|traits| traits.get(column::LUCK).map(|_| "less luck".to_owned()));
    names.add(|traits| traits.detail(column::SHARD));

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

    /// Adds each file's field, and the strategies that not all the files have.
    fn add_strategies(&mut self, tables_differ: bool) {
        let follows_table = |key: &str| [Param::EVALUATOR.key, Param::DOUBT.key].contains(&key);
        let plain = |spec: &str| specs::without(spec, |key| tables_differ && follows_table(key));

        let field = |traits: &Traits| -> Vec<String> {
            traits.field().iter().flat_map(|it| specs::split(it, ',')).map(plain).collect()
        };
        let all: Vec<String> = self.files.iter().flat_map(|file| field(&file.traits)).collect();
        self.add(|traits| Some(format!("against {}", listed(&field(traits), &all)?)));

        let own = |file: &Section| file.traits.specs.iter().map(|it| plain(it)).collect();
        let mut lists: Vec<Vec<String>> = self.files.iter().map(own).collect();
        let all = lists.concat();
        let common: Vec<String> = lists[0]
            .iter()
            .filter(|it| lists.iter().all(|list| list.contains(it)))
            .cloned()
            .collect();
        lists.iter_mut().for_each(|list| list.retain(|spec| !common.contains(spec)));
        let word = |(list, file): (&Vec<String>, &Section)| match list.len() {
            ..=MAX_STRATEGIES => listed(list, &all),
            _ => Some(file.file.clone()),
        };
        self.push(lists.iter().zip(self.files).map(word).collect());
    }
}

/// `None` if there are no specs.
fn listed(own: &[String], all: &[String]) -> Option<String> {
    let mut names: Vec<String> = own.iter().map(|spec| specs::short_name(spec, all)).collect();
    names.dedup();
    (!names.is_empty()).then(|| names.join(" and "))
}

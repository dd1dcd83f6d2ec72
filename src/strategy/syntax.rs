//! The punctuation of `a:key=value+b,c:key='x, y'`.
//!
//! A value, or the path of a formula, may stand in single or double quotes, and a quote inside it is doubled.

use crate::error::{Result, ensure, quote};

const QUOTES: [char; 2] = ['\'', '"'];

/// Splits at each `separator` outside quoted values, and trims the parts.
pub(crate) fn split(text: &str, separator: char) -> Result<Vec<&str>> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut open = None;
    let mut previous = ',';
    let mut just_closed = None;
    for (at, letter) in text.char_indices() {
        let begins_name = matches!(previous, ',' | '+');
        let reopens = just_closed.take() == Some(letter);
        if open == Some(letter) {
            just_closed = open.take();
        } else if open.is_none()
            && (reopens || ((previous == '=' || begins_name) && QUOTES.contains(&letter)))
        {
            open = Some(letter);
        } else if open.is_none() && letter == separator && !is_sign(&text[start..at], &text[at..]) {
            parts.push(text[start..at].trim());
            start = at + letter.len_utf8();
        }
        previous = if letter == ' ' { previous } else { letter };
    }
    ensure!(open.is_none(), "{} opens a quote that it does not close", quote(text));
    parts.push(text[start..].trim());
    Ok(parts)
}

/// No name begins with a digit, so the `+` in `budget=1e+3` or `label==1+1` joins no team.
fn is_sign(before: &str, rest: &str) -> bool {
    rest.strip_prefix('+')
        .is_some_and(|after| after.starts_with(|next: char| next.is_ascii_digit()))
        && before.contains('=')
}

/// `name@1a2b3c4d` as its two parts.
pub(crate) fn without_checksum(name: &str) -> (&str, Option<u32>) {
    let is_checksum =
        |text: &str| text.len() == 8 && text.bytes().all(|digit| digit.is_ascii_hexdigit());
    match name.rsplit_once('@') {
        Some((bare, digits)) if is_checksum(digits) => (bare, u32::from_str_radix(digits, 16).ok()),
        _ => (name, None),
    }
}

/// A value as it was meant.
pub(crate) fn unquoted(value: &str) -> String {
    let inside =
        |mark: char| Some((mark.to_string(), value.strip_prefix(mark)?.strip_suffix(mark)?));
    match QUOTES.into_iter().find_map(inside) {
        Some((mark, inside)) => inside.replace(&mark.repeat(2), &mark),
        None => value.to_owned(),
    }
}

/// A value as [`split`] and [`unquoted`] read it back.
pub(crate) fn quoted(value: &str) -> String {
    let is_plain = !value.contains([',', '+', ':', '=', '\'', '"']) && value == value.trim();
    if is_plain { value.to_owned() } else { in_quotes(value) }
}

fn in_quotes(value: &str) -> String {
    format!("'{}'", value.replace('\'', "''"))
}

/// The same spec, in which each name or value with this mark stands in quotes.
pub(crate) fn with_quotes_round(mark: char, spec: &str) -> String {
    let Ok(parts) = split(spec, ':') else { return spec.to_owned() };
    let guarded = |value: &str| match value.contains(mark) {
        true => in_quotes(&unquoted(value)),
        false => value.to_owned(),
    };
    let mut text = guarded(parts[0]);
    for setting in &parts[1..] {
        text += &match setting.split_once('=') {
            Some((key, value)) => format!(":{key}={}", guarded(value)),
            None => format!(":{setting}"),
        };
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_value_survives_quoting() {
        for value in ["plain", "", "a,b+c:d", "it's", "'", "x='y'", " padded ", "\"q\",'"] {
            let lineup = format!("bot:key={},other", quoted(value));
            let entrants = split(&lineup, ',').unwrap();
            assert_eq!(entrants.len(), 2, "{lineup}");
            let setting = split(entrants[0], ':').unwrap()[1];
            assert_eq!(unquoted(setting.strip_prefix("key=").unwrap()), value);
        }
    }
}

//! Numbers as spreadsheets write them: decimal commas, grouped digits and percent signs.

/// Far above any result, and low enough that no sum or axis overflows.
const LARGEST: f64 = 1e20;

/// The value of a cell in a file with this decimal mark, or why it has none.
pub(super) fn parse(cell: &str, file_mark: Option<char>) -> Result<f64, &'static str> {
    const NO_NUMBER: &str = "is not a number between -1e20 and 1e20. Write one such as 0.25";
    let (text, is_percent) = bare(cell);
    let mark = match decimal_mark(cell).or(file_mark) {
        Some(mark) => mark,
        None if text.matches(['.', ',']).count() == 1 => {
            return Err("could be a fraction or thousands. Save the file without digit grouping");
        }
        None if text.contains('.') => ',',
        None => '.',
    };
    let grouping = if mark == '.' { ',' } else { '.' };
    let (whole, fraction) = text.split_once(mark).unwrap_or((&text, ""));
    if whole.split(grouping).skip(1).any(|group| group.len() != 3) {
        return Err(NO_NUMBER);
    }
    let point = if text.contains(mark) { "." } else { "" };
    let mut plain = format!("{}{point}{fraction}", whole.replace(grouping, ""));
    if is_percent {
        // Dividing by 100 would round twice.
        plain += "e-2";
    }
    plain.parse().ok().filter(|value: &f64| value.abs() <= LARGEST).ok_or(NO_NUMBER)
}

/// The decimal mark of a number, unless it has none or could be grouped digits, like `1,234`.
pub(super) fn decimal_mark(cell: &str) -> Option<char> {
    let (text, is_percent) = bare(cell);
    let at = text.rfind(['.', ','])?;
    let whole = text[..at].trim_start_matches(['-', '+']);
    let mark = text[at..].chars().next()?;
    let fraction = &text[at + 1..];
    let ends_like_group = fraction.len() == 3 && fraction.bytes().all(|byte| byte.is_ascii_digit());
    let starts_like_group = (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    let may_group = whole.contains(mark) || ends_like_group && starts_like_group && !is_percent;
    (!may_group).then_some(mark)
}

/// The cell without spaces and percent sign, and whether it had the latter.
fn bare(cell: &str) -> (String, bool) {
    let digits = cell.strip_suffix('%').unwrap_or(cell);
    let spacing = |c: char| c.is_whitespace() || c == '\'' || c == '’';
    (digits.replace(spacing, "").replace('−', "-"), cell.ends_with('%'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_alike_in_every_locale() {
        for cell in ["0.523", "0,523", "52.3%", "52,300 %", "5,23E-01", "+.523"] {
            assert_eq!(parse(cell, None), Ok(0.523), "{cell}");
        }
        for cell in ["1,234,567", "1.234.567", "1 234 567", "1.234.567,0", "1'234'567"] {
            assert_eq!(parse(cell, None), Ok(1_234_567.0), "{cell}");
        }
        assert_eq!(parse("−1,234", Some(',')), Ok(-1.234));
        assert_eq!(parse("1,234", Some('.')), Ok(1234.0));
    }

    #[test]
    fn doubtful_numbers_are_refused() {
        assert!(parse("1,234", None).unwrap_err().contains("thousands"));
        for cell in ["", "%", "NaN", "inf", "1e99", "1,2,3", "0.1.0", "many", "#DIV/0!"] {
            assert!(parse(cell, Some('.')).is_err(), "{cell}");
        }
    }
}

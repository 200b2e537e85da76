//! Reads the cells of a table, and says from them what a column holds.

use crate::check::tables::Holds;
use crate::syntax::MAX_WORDS_IN_A_NAME;
use pest::unicode::{XID_CONTINUE, XID_START};
use unicode_normalization::UnicodeNormalization;

const MAX_NUMBER: i64 = 1_000_000_000;
const MAX_ITEMS: usize = 100;
const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', ' '];

/// A whole number, which a spreadsheet may have dressed up as `+3`, `3.00`, `$3` or `3E+00`. `3.000` could be thousands.
pub fn number(cell: &str) -> Option<i64> {
    let plain = cell.trim_start_matches('\'').nfkc().collect::<String>().replace('−', "-");
    let (sign, digits) = plain.strip_prefix('-').map_or((1, plain.as_str()), |digits| (-1, digits));
    let digits = digits.trim_matches(CURRENCIES);
    let whole = [".0", ",0", ".00", ",00"].iter().find_map(|zeros| digits.strip_suffix(zeros)).unwrap_or(digits);
    let scientific =
        || whole.parse::<f64>().ok().filter(|it| whole.contains("E+") && it.fract() == 0.0).map(|it| it as i64);
    whole
        .parse::<i64>()
        .ok()
        .or_else(scientific)
        .filter(|number| (-MAX_NUMBER..=MAX_NUMBER).contains(number))
        .map(|number| sign * number)
}

/// With no space after its comma, `2,5` could be a fraction.
pub fn numbers(cell: &str) -> Option<Vec<i64>> {
    let items = cell.replace(", ", "\n");
    let all: Vec<i64> = items.split(['\n', ';']).map(|item| number(item.trim())).collect::<Option<_>>()?;
    (all.len() <= MAX_ITEMS).then_some(all)
}

pub fn truth(cell: &str) -> Option<bool> {
    match cell.to_lowercase().as_str() {
        "yes" | "true" | "y" | "x" | "✓" | "✔" => Some(true),
        "no" | "false" | "n" => Some(false),
        _ => None,
    }
}

/// The words of `wood, wood, stone` or `2 wood, stone`, as they are typed. `0` is none.
pub fn words(cell: &str) -> Option<Vec<&str>> {
    let mut all = Vec::new();
    for item in cell.split([',', ';', '\n']).map(str::trim).filter(|item| !item.is_empty() && number(item) != Some(0)) {
        let counted = item.split_once(' ').and_then(|(count, word)| {
            Some((count.trim_end_matches(['x', '×']).parse::<u8>().ok().filter(|_| !count.starts_with('+'))?, word))
        });
        let (count, word) = counted.map_or((1, item), |(count, word)| (count, word.trim_start()));
        let is_word = word.starts_with(XID_START)
            && word.chars().all(|letter| XID_CONTINUE(letter) || matches!(letter, ' ' | '-' | '\'' | '’'))
            && !word.contains(" - ")
            && word.split_whitespace().count() <= MAX_WORDS_IN_A_NAME;
        all.extend(std::iter::repeat_n(is_word.then_some(word)?, count.into()));
        if all.len() > MAX_ITEMS {
            return None;
        }
    }
    Some(all)
}

/// Whether it is a number of some sort, whole or not.
fn is_numeral(cell: &str) -> bool {
    cell.contains(|sign: char| sign.is_ascii_digit())
        && cell.chars().all(|sign| sign.is_ascii_digit() || "+-−.,%/ ".contains(sign) || CURRENCIES.contains(&sign))
}

/// Whether it could be the drawing of a shape.
fn is_drawing(cell: &str) -> bool {
    cell.chars().all(|sign| "Xx./".contains(sign) || sign.is_whitespace())
}

/// What most of some cells hold, none of them blank, and whether the others are slips whether or not a rule reads them.
pub fn meant_by(cells: &[&str]) -> (Holds, bool) {
    let count = |is_it: &dyn Fn(&str) -> bool| cells.iter().filter(|cell| is_it(cell)).count();
    let worded = count(&|cell| words(cell).is_some_and(|words| !words.is_empty()));
    let is_worded = worded > 0 && count(&|cell| words(cell).is_some()) == cells.len();
    let has_lists = count(&|cell| words(cell).is_some_and(|words| words.len() != 1)) > 0;
    let of_words = if has_lists { Holds::Words } else { Holds::Word };
    if !cells.is_empty() && count(&|cell| truth(cell).is_some()) == cells.len() {
        (Holds::Truth, true)
    } else if count(&is_drawing) == cells.len() {
        (Holds::Text, false)
    } else if is_worded && 2 * worded >= cells.len() {
        (of_words, false)
    } else if 2 * count(&is_numeral) >= cells.len() {
        let has_lists = count(&|cell| numbers(cell).is_some_and(|numbers| numbers.len() > 1)) > 0;
        let is_sure = 2 * count(&|cell| numbers(cell).is_some()) > cells.len() && count(&is_numeral) < cells.len();
        (if has_lists { Holds::Numbers } else { Holds::Number }, is_sure)
    } else if 2 * worded > cells.len() {
        (of_words, false)
    } else {
        (Holds::Text, false)
    }
}

/// What a cell fails to be, and how to write that.
pub fn wanted(holds: Holds) -> (&'static str, &'static str) {
    match holds {
        Holds::Number | Holds::Text => {
            ("a whole number", "write digits alone, as in `1200`, or leave it blank for 0; a list is written `2, 5`")
        }
        Holds::Copies => ("a number of copies", "write a whole number from 0 to 1000, or leave it blank for 1"),
        Holds::Truth => ("`yes` or `no`", "a blank cell is `no`"),
        Holds::Word => ("one word", "the other cells of this column each hold a name, such as `action` or `dark red`"),
        Holds::Words => ("a list of words", "write `wood, wood, stone` or `2 wood, stone`"),
        Holds::Numbers => ("a list of whole numbers", "write `2, 5`, with a space after each comma"),
    }
}

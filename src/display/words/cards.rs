//! The cards that a game's tables write out, each in a line or two.

use super::Wording;
use super::english::{capitalised, on_one_line};
use model::equipment::{Card, Field, FieldValue};

impl Wording<'_> {
    /// "8 copies. Cost 3. Needs: wood, wood, stone." and then each of its texts.
    pub(super) fn card_paragraphs(&self, card: &Card) -> Vec<String> {
        let mut facts: Vec<String> =
            (card.copies != 1).then(|| format!("{} copies.", card.copies)).into_iter().collect();
        let mut texts = Vec::new();
        for Field { name, title, value } in &card.fields {
            let title = capitalised(&title.replace('_', " "));
            let listed = |items: Vec<String>| format!("{title}: {}.", items.join(", "));
            match value {
                FieldValue::Text(text) if name == "text" => texts.push(on_one_line(text)),
                FieldValue::Text(text) => texts.push(format!("{title}: {}", on_one_line(text))),
                FieldValue::Number(number) => facts.push(format!("{title} {number}.")),
                FieldValue::Truth(is_so) => facts.extend(is_so.then(|| format!("{title}."))),
                FieldValue::Word(word) => facts.push(listed(vec![self.name(word)])),
                FieldValue::Words(words) => facts.push(listed(words.iter().map(|word| self.name(word)).collect())),
                FieldValue::Numbers(numbers) => facts.push(listed(numbers.iter().map(i64::to_string).collect())),
            }
        }
        facts.extend(texts);
        Some(facts.join(" ")).filter(|all| !all.is_empty()).into_iter().collect()
    }
}

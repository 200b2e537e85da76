//! Cards as sheets of images, in the form that virtual tabletops import.

use super::component::{Component, Sort};
use crate::color::WHITE;
use crate::picture::cards::CARD;
use crate::picture::scene::{ORIGIN, Scene, group, slab};

const MOST_COLUMNS: usize = 10;
const MOST_ROWS: usize = 7;

pub struct DeckImage {
    /// For its file. That of a sheet of faces says its columns, rows and cards.
    pub name: String,
    pub svg: String,
}

pub fn images(game: &str, components: &[Component]) -> Vec<DeckImage> {
    let decks = components.chunk_by(|one, next| (one.sort, &one.back) == (next.sort, &next.back));
    let of_one = |cards: &[Component]| {
        let words = cards[0].back.deck.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty());
        of_a_deck(&Vec::from_iter([game].into_iter().chain(words)).join("-").to_lowercase(), cards)
    };
    decks.filter(|cards| cards[0].sort == Sort::Card).flat_map(of_one).collect()
}

/// The last place of each sheet holds the back, which stands for a card in another's hand.
fn of_a_deck(deck: &str, cards: &[Component]) -> Vec<DeckImage> {
    let faces: Vec<&Scene> = cards.iter().flat_map(Component::copies).map(|card| &card.face).collect();
    let back = Scene::around(group(ORIGIN, cards[0].back.draw(CARD)), CARD);
    let image = |name: String, scene: Scene| {
        let paper = slab(ORIGIN, (scene.width, scene.height), 0.0).fill(WHITE);
        DeckImage { svg: scene.backed(paper).svg(&name), name }
    };
    let sheet = |(number, faces): (usize, &[&Scene])| {
        let columns = (faces.len() + 1).clamp(2, MOST_COLUMNS);
        let rows = (faces.len() + 1).div_ceil(columns).max(2);
        let mut sheet = Scene::space(columns as f32 * CARD.0, rows as f32 * CARD.1);
        for (index, face) in faces.iter().copied().enumerate().chain([(columns * rows - 1, &back)]) {
            sheet.lay(
                face.clone(),
                (((index % columns) as f32 + 0.5) * CARD.0, ((index / columns) as f32 + 0.5) * CARD.1),
            );
        }
        image(format!("{deck}-{}-{columns}x{rows}-{}-cards", number + 1, faces.len()), sheet)
    };
    let mut images: Vec<DeckImage> = faces.chunks(MOST_COLUMNS * MOST_ROWS - 1).enumerate().map(sheet).collect();
    images.push(image(format!("{deck}-back"), back.clone()));
    images
}

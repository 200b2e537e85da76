//! What lies on the table, in the rows of the `layout` and then in the order declared.

use super::cards::CARD;
use super::fans::{self, PileRoom};
use super::lettering::fitted;
use super::piles::TablePile;
use super::scene::{ORIGIN, Scene, slab};
use crate::color::{BLACK, Color, PAPER};
use crate::english::possessive;
use crate::facts::{self, label};
use crate::legend::Legend;
use model::Player;
use model::equipment::StoreStyle;
use model::looks::{Arrangement, GAP};

pub const FAINT: Color = Color([0xc4, 0xdd, 0xcf]);
/// Between two piles.
pub const APART: f32 = 9.0;

/// Something that has a place on the table.
pub struct Fixture<'a> {
    /// As a `layout` calls it.
    pub name: &'a str,
    pub owner: Option<Player>,
    pub content: Content<'a>,
}

pub enum Content<'a> {
    Pile(TablePile<'a>),
    /// A variable's value.
    Value(&'a str),
    /// With its own name, which may be empty.
    Board(Scene, &'a str),
    Sheet(Scene),
}

pub struct Spread<'a> {
    pub legend: &'a Legend<'a>,
    pub fixtures: Vec<Fixture<'a>>,
    /// The layout's, and then one for each row of piles and each score sheet that it leaves out.
    pub rows: Vec<Vec<&'a str>>,
}

impl Fixture<'_> {
    pub fn is_board(&self) -> bool {
        matches!(self.content, Content::Board(..))
    }

    fn is_held(&self) -> bool {
        matches!(&self.content, Content::Pile(pile) if pile.arrangement == Arrangement::Held)
    }

    /// Whether it takes what width it is given.
    fn is_elastic(&self) -> bool {
        use Arrangement::{Fanned, Held, Spread};
        matches!(&self.content, Content::Pile(pile) if matches!(pile.arrangement, Held | Fanned | Spread))
    }
}

impl Spread<'_> {
    /// Whether each player has a row for themselves: it holds only what each has one of.
    fn is_for_seats(&self, row: &[&str]) -> bool {
        let mut named = self.fixtures.iter().filter(|it| row.contains(&it.name));
        self.legend.info.players.len() > 1 && named.all(|it| it.owner.is_some() && !it.is_board())
    }

    fn is_laid(&self, fixture: &Fixture) -> bool {
        self.rows.iter().any(|row| row.contains(&fixture.name))
    }

    /// The rows in the middle, and under them any boards that those leave out.
    pub fn middle(&self, room: PileRoom) -> Scene {
        let rows = self.rows.iter().filter(|row| !self.is_for_seats(row));
        let boards = self.fixtures.iter().filter(|it| it.is_board() && !self.is_laid(it));
        let boards = Scene::wrapped(boards.map(|it| self.draw(it, room, true)), (APART, APART), 1.15 * room.width);
        Scene::column(rows.map(|row| self.row(row, None, room)).chain([boards]), APART)
    }

    /// The shared piles that the layout leaves out. An empty one is drawn only if it has a look.
    pub fn leftovers(&self, room: PileRoom) -> Scene {
        let is_wanted = |it: &&Fixture| match &it.content {
            Content::Pile(pile) => it.owner.is_none() && (pile.count() > 0 || pile.is_staged(self.legend.info)),
            _ => false,
        };
        let piles = self.fixtures.iter().filter(is_wanted).filter(|it| !self.is_laid(it));
        Scene::wrapped(piles.map(|it| self.draw(it, room, false)), (APART, APART), room.width)
    }

    pub fn hand(&self, player: Player, room: PileRoom) -> Scene {
        let held = self.own(player).filter(|it| it.is_held());
        Scene::wrapped(held.map(|it| self.draw(it, room, false)), (2.0 * APART, APART), room.width)
    }

    pub fn in_front(&self, player: Player, room: PileRoom) -> Scene {
        let rows = self.rows.iter().filter(|row| self.is_for_seats(row));
        let others = self.own(player).filter(|it| !it.is_held()).map(|it| self.draw(it, room, false));
        let others = Scene::wrapped(others, (APART, APART), room.width);
        Scene::column(rows.map(|row| self.row(row, Some(player), room)).chain([others]), APART)
    }

    fn own(&self, player: Player) -> impl Iterator<Item = &Fixture<'_>> {
        self.fixtures.iter().filter(move |it| it.owner == Some(player) && !it.is_board() && !self.is_laid(it))
    }

    /// Piles that can close up share the width that the rest leave. A row that is far too wide is broken.
    fn row(&self, names: &[&str], seat: Option<Player>, room: PileRoom) -> Scene {
        let named = |&name: &&str| {
            let is_it = |it: &&Fixture| it.name == name && seat.is_none_or(|seat| it.owner == Some(seat));
            let found: Vec<_> = self.fixtures.iter().filter(is_it).map(Some).collect();
            if found.is_empty() && name == GAP { vec![None] } else { found }
        };
        let members: Vec<Option<&Fixture>> = names.iter().flat_map(named).collect();
        let draw = |member: Option<&Fixture>, room: PileRoom| {
            member.map_or(Scene::space(CARD.0 * room.scale, 0.0), |it| self.draw(it, room, seat.is_none()))
        };
        let (elastic, rigid): (Vec<Option<&Fixture>>, Vec<_>) =
            members.iter().partition(|it| it.is_some_and(Fixture::is_elastic));
        let taken: f32 = rigid.iter().map(|&it| draw(it, room).width + APART).sum();
        let share = (room.width - taken + APART) / elastic.len().max(1) as f32 - APART;
        let each = PileRoom { width: share.max(2.0 * CARD.0 * room.scale + fans::GAP), ..room };
        let has_board = members.iter().flatten().any(|it| it.is_board());
        let widest = room.width * if has_board { 1.15 } else { 1.8 };
        Scene::wrapped(members.iter().map(|&it| draw(it, each)), (APART, APART), widest)
    }

    /// With its name, and its owner's if it does not lie by them.
    pub fn draw(&self, fixture: &Fixture, room: PileRoom, is_in_the_middle: bool) -> Scene {
        let info = self.legend.info;
        let owner = fixture.owner.filter(|_| is_in_the_middle && info.players.len() > 1);
        let name = label(info, if let Content::Board(_, name) = fixture.content { name } else { fixture.name });
        let whose = owner.map(|owner| possessive(&facts::player_name(info, owner)) + " ");
        let name = whose.unwrap_or_default() + &name;
        let (scene, is_named) = match &fixture.content {
            Content::Sheet(sheet) => (sheet.clone(), false),
            Content::Board(board, _) => (board.clone(), self.fixtures.iter().filter(|it| it.is_board()).count() > 1),
            Content::Value(value) => {
                let value = Scene::around(fitted(ORIGIN, 17.0, 42.0, PAPER, &label(info, value)), (48.0, 30.0));
                (value.backed(slab(ORIGIN, (48.0, 30.0), 15.0).tint(BLACK, 0.25)), true)
            }
            Content::Pile(pile) => {
                // Dice and tokens are small already.
                let room = if pile.style == Some(StoreStyle::Cards) { room } else { PileRoom { scale: 1.0, ..room } };
                let is_plain_to_see = (fixture.is_held() && !is_in_the_middle)
                    || pile.is_in_a_row()
                    || self.legend.symbol(pile.declared).is_some();
                (fans::draw(self.legend, pile, room), !is_plain_to_see)
            }
        };
        let size = if fixture.is_board() { 13.0 } else { 10.5 };
        let caption = is_named.then(|| Scene::line(&name, size, scene.width.max(48.0), FAINT));
        Scene::column([scene].into_iter().chain(caption), 3.0)
    }
}

//! The cloth, with the players round it.

use super::fans::PileRoom;
use super::layout::is_folded;
use super::scene::{ORIGIN, Part, Scene, circle, slab};
use super::spread::{APART, Spread};
use crate::color::{BLACK, Color, GOLD, PAPER};
use crate::facts::{self, Caption};
use game::{Status, View};
use model::Player;

const CLOTH: Color = Color([0x27, 0x6b, 0x4f]);
/// The room for things, on a wide screen and on a narrow one.
const WIDE: f32 = 660.0;
const NARROW: f32 = 350.0;
/// A table with little on it is no narrower than this share of the room, or its cards would be huge.
const LEAST_SHARE: f32 = 0.7;
const MARGIN: f32 = 12.0;
/// For a player at one side of the table, and for the piles beside a board.
const FLANK: PileRoom = PileRoom { width: 125.0, scale: 0.62 };
const BESIDE_A_BOARD: f32 = 250.0;
const MOST_OPPOSITE: usize = 3;

pub struct Tabletop<'a> {
    pub spread: Spread<'a>,
    pub view: &'a View,
    /// What is told in words, as it has no place on the table.
    pub facts: Vec<Caption>,
    /// Who sits at the bottom.
    pub near: Player,
    pub is_narrow: bool,
    /// Whether the players are drawn, each with all that they have.
    pub has_seats: bool,
}

pub fn on_the_cloth(contents: Scene) -> Scene {
    let size = (contents.width + 2.0 * MARGIN, contents.height + 2.0 * MARGIN);
    contents.padded(size.0, size.1).backed(slab(ORIGIN, size, 12.0).fill(CLOTH).part(Part::Cloth))
}

impl Tabletop<'_> {
    pub fn draw(&self) -> Scene {
        let width = if self.is_narrow { NARROW } else { WIDE };
        let has_board = self.spread.fixtures.iter().any(|it| it.is_board());
        let middle = self.spread.middle(PileRoom { width, scale: 1.0 });
        let info = self.spread.legend.info;
        // An open table grows, and must not change sides with the piles as it does.
        let is_upright = match info.boards.iter().find(|board| board.is_open) {
            _ if !has_board || self.is_narrow => false,
            Some(open) => !is_folded(info, open),
            None => middle.height > 0.6 * middle.width && middle.width < 0.8 * WIDE,
        };
        let contents = match () {
            _ if is_upright => {
                Scene::row([middle, self.in_a_line(Scene::default(), BESIDE_A_BOARD, 0.75)], 1.5 * APART)
            }
            _ if has_board => {
                let width = middle.width.max(LEAST_SHARE * width);
                self.in_a_line(middle, width, 0.85)
            }
            _ if self.has_seats && !self.is_narrow && self.others().len() > 1 && middle.width < WIDE / 3.0 => {
                self.round_the_middle(middle)
            }
            _ => self.in_a_line(middle, width, 1.0).padded(LEAST_SHARE * width, 0.0),
        };
        on_the_cloth(contents)
    }

    /// Clockwise from the near player.
    fn others(&self) -> Vec<Player> {
        let count = self.spread.legend.info.players.len();
        (1..count).map(|step| Player(((self.near.index() + step) % count) as u16)).collect()
    }

    /// The other players, the middle and the near player, from top to bottom.
    fn in_a_line(&self, middle: Scene, width: f32, scale: f32) -> Scene {
        let room = PileRoom { width, scale };
        // Under a sheet or a long row, dice and a stock would be out of sight on a phone.
        let (has_board, leftovers) = (self.spread.fixtures.iter().any(|it| it.is_board()), self.spread.leftovers(room));
        let shared = Scene::column(if has_board { [middle, leftovers] } else { [leftovers, middle] }, APART);
        let scenes = match self.has_seats {
            true => vec![self.news(width), self.far_seats(&self.others(), width), shared, self.near_seat(room)],
            false => vec![shared],
        };
        Scene::column(scenes, APART)
    }

    /// With a player at each side.
    fn round_the_middle(&self, middle: Scene) -> Scene {
        let others = self.others();
        let [left, opposite @ .., right] = &others[..] else { return middle };
        let flank = |player: Player| {
            let seat = Scene::column([self.plate(player, FLANK.width), self.spread.hand(player, FLANK)], 4.0);
            (seat.padded(FLANK.width, 0.0), self.spread.in_front(player, PileRoom { scale: 0.8, ..FLANK }))
        };
        let [(left, left_front), (right, right_front)] = [*left, *right].map(flank);
        let front = left_front.width.max(right_front.width);
        let room = (WIDE - 2.0 * (FLANK.width + front + 2.0 * APART)).max(140.0);
        let shared = Scene::column([middle, self.spread.leftovers(PileRoom { width: room, scale: 0.9 })], APART);
        let row =
            [left, left_front.padded(front, 0.0), shared.padded(room, 100.0), right_front.padded(front, 0.0), right];
        let near = self.near_seat(PileRoom { width: WIDE, scale: 1.15 });
        Scene::column([self.news(WIDE), self.far_seats(opposite, WIDE), Scene::row(row, APART), near], APART)
    }

    fn far_seats(&self, players: &[Player], width: f32) -> Scene {
        let most = if width < NARROW { 1 } else { MOST_OPPOSITE };
        let rows = players.chunks(most).map(|row| {
            let each = (width + APART) / row.len() as f32 - APART;
            let seat = |&player: &Player| {
                let hand = self.spread.hand(player, PileRoom { width: each, ..FLANK });
                let front = self.spread.in_front(player, PileRoom { width: each, scale: 0.8 });
                // One player opposite has the width to keep all on one line.
                let is_in_line =
                    row.len() == 1 && self.others().len() == 1 && hand.width + front.width + 2.0 * APART <= each;
                let piles = if is_in_line {
                    Scene::shelf([hand, front], 2.0 * APART)
                } else {
                    Scene::column([hand, front], APART)
                };
                Scene::column([self.plate(player, each), piles], 4.0)
                    .padded(if row.len() > 1 { each } else { 0.0 }, 0.0)
            };
            Scene::shelf(row.iter().map(seat), APART)
        });
        Scene::column(rows, APART)
    }

    fn near_seat(&self, room: PileRoom) -> Scene {
        let front = self.spread.in_front(self.near, PileRoom { scale: room.scale.min(0.85), ..room });
        // Cards rise when they can be played, and when they are picked.
        let hand = Scene::column([Scene::space(0.0, 4.0), self.spread.hand(self.near, room)], 0.0);
        let plate = self.plate(self.near, room.width);
        // A table that would be tall is drawn larger with the piles beside the hand.
        let has_rows = !self.spread.rows.is_empty() && self.others().len() == 1;
        match has_rows && front.width + hand.width + 2.0 * APART <= room.width {
            true => Scene::column([Scene::shelf([front, hand], 2.0 * APART), plate], 5.0),
            false => Scene::column([front, hand, plate], 5.0),
        }
    }

    fn news(&self, width: f32) -> Scene {
        let news = self.facts.iter().filter(|fact| fact.owner.is_none());
        Scene::wrapped(news.map(|fact| Scene::line(&fact.text, 13.0, width, PAPER)), (2.0 * APART, 2.0), width)
    }

    /// A player's name, lit while they decide, with their team, score, variables and plain stores.
    fn plate(&self, player: Player, room: f32) -> Scene {
        let (legend, view) = (self.spread.legend, self.view);
        let info = legend.info;
        let is_deciding = view.result.is_none() && matches!(view.status, Status::Decide(it) if it.player == player);
        let has_won = view.result.as_ref().is_some_and(|result| result.winners.contains(&player));
        let fill = if is_deciding || has_won { GOLD } else { CLOTH.mixed(BLACK, 0.35) };
        let standing = match () {
            _ if has_won => " wins",
            _ if view.eliminated.contains(&player) => " is out",
            _ => "",
        };
        let dot = circle(ORIGIN, 4.5).fill(legend.player(player).color).stroke(PAPER, 0.8);
        let dot = self.spread.fixtures.iter().any(|it| it.is_board()).then(|| Scene::around(dot, (9.0, 9.0)));
        let name = Scene::line(&(facts::player_name(info, player) + standing), 13.0, room - 26.0, fill.ink());
        let name = Scene::row(dot.into_iter().chain([name]), 3.0);
        let size = (name.width + 12.0, 20.0);
        let name = name.padded(size.0, size.1).backed(slab(ORIGIN, size, 10.0).fill(fill));

        let allies = info.side_of(player).players.iter().filter(|&&ally| ally != player);
        let allies = allies.map(|&ally| format!("with {}", facts::player_name(info, ally)));
        let score = view.score_texts(player).into_iter().next();
        let own = self.facts.iter().filter(|fact| fact.owner == Some(player));
        // A variable that is the score is not told twice.
        let is_told = |score: &String| own.clone().any(|fact| fact.text.ends_with(&format!(": {score}")));
        let score = score.filter(|score| score != "0" && !is_told(score)).map(|score| format!("score: {score}"));
        let payoff = facts::payoffs(info, view).get(player.index()).map(|payoff| format!("payoff: {payoff}"));
        let notes = allies.chain(own.map(|fact| fact.text.clone())).chain(score).chain(payoff);
        let notes = notes.map(|note| Scene::line(&note, 11.5, room, PAPER).padded(0.0, size.1));
        Scene::wrapped([name].into_iter().chain(notes), (APART, -3.0), room)
    }
}

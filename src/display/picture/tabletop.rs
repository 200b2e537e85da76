//! The cloth on which cards and dice lie, with the players round it.

use super::block::Panel;
use super::cards::{self, PileRoom};
use super::layout::Point;
use crate::color::{Color, PAPER};
use crate::facts::{self, Caption, label};
use crate::legend::Legend;
use crate::piles::{ShownPile, piles};
use game::{Status, View};
use model::equipment::{BoardStyle, StoreStyle};
use model::{Info, Player};

const CLOTH: Color = Color([0x27, 0x6b, 0x4f]);
const FAINT: Color = Color([0xc4, 0xdd, 0xcf]);
const GOLD: Color = Color([0xff, 0xd5, 0x4a]);
const WIDTH: f32 = 600.0;
/// For two players with few cards, which are then drawn larger.
const NARROW_WIDTH: f32 = 380.0;
const FEW_CARDS: usize = 6;
const MARGIN: f32 = 14.0;
const GAP: f32 = 12.0;
const NEAR_HAND: PileRoom = PileRoom { width: WIDTH, scale: 1.2, is_hand: true };
const SIDE_HAND: PileRoom = PileRoom { width: 140.0, scale: 0.7, is_hand: true };
const IN_FRONT: PileRoom = PileRoom { width: 130.0, scale: 0.9, is_hand: false };
const SHARED: PileRoom = PileRoom { width: 260.0, scale: 0.9, is_hand: false };
const MOST_OPPOSITE: usize = 3;

/// Whether the players are drawn, each with all that they have.
pub fn has_seats(info: &Info, view: &View) -> bool {
    info.equipment.board == BoardStyle::Absent || piles(info, view).iter().any(|pile| pile.owner.is_some())
}

pub struct Tabletop<'a> {
    legend: &'a Legend<'a>,
    view: &'a View,
    piles: Vec<ShownPile<'a>>,
    facts: Vec<Caption>,
}

impl<'a> Tabletop<'a> {
    pub fn new(legend: &'a Legend<'a>, view: &'a View) -> Self {
        let info = legend.info;
        let facts = facts::stores(info, view).into_iter().chain(facts::variables(info, view)).collect();
        Self { legend, view, piles: piles(info, view), facts }
    }

    /// The dice, if there is nothing else, so that they can lie on the board.
    pub fn loose_dice(&self) -> Option<Panel> {
        let is_loose = |pile: &ShownPile| pile.style == StoreStyle::Dice && pile.owner.is_none();
        let dice = self.piles.iter().map(|pile| cards::draw(self.legend, pile, SHARED));
        self.piles.iter().all(is_loose).then(|| Panel::row(dice, GAP))
    }

    /// It takes no room in a game that has no use for it. `near` sits at the bottom.
    pub fn draw(&self, near: Player, board_width: f32) -> Panel {
        let contents = match has_seats(self.legend.info, self.view) {
            true => self.with_seats(near, board_width),
            false if self.piles.is_empty() => return Panel::default(),
            false => {
                let has_cards = self.piles.iter().any(|pile| pile.style == StoreStyle::Cards);
                let room = PileRoom { width: board_width.max(SHARED.width) - 2.0 * MARGIN, ..SHARED };
                self.shared(room).padded(board_width - 2.0 * MARGIN, if has_cards { 104.0 } else { 62.0 })
            }
        };
        let size = (contents.width + 2.0 * MARGIN, contents.height + 2.0 * MARGIN);
        backed(contents, size, &format!(r#"class="cloth" rx="22" fill="{CLOTH}""#))
    }

    /// The players follow one another clockwise.
    fn with_seats(&self, near: Player, board_width: f32) -> Panel {
        let count = self.legend.info.players.len();
        let (has_board, cards) = (board_width > 0.0, self.legend.info.equipment.cards.len());
        let has_dice_at_most = self.piles.iter().all(|pile| pile.style == StoreStyle::Dice);
        let width = match () {
            _ if count > 2 => WIDTH,
            _ if has_board => (board_width - 2.0 * MARGIN).max(NARROW_WIDTH),
            _ if has_dice_at_most || (1..=FEW_CARDS).contains(&cards) => NARROW_WIDTH,
            _ => WIDTH,
        };
        let near_hand = PileRoom { width, scale: if has_board { SHARED.scale } else { NEAR_HAND.scale }, ..NEAR_HAND };
        let others: Vec<Player> = (1..count).map(|step| Player(((near.index() + step) % count) as u16)).collect();
        let (flanks, opposite) = match &others[..] {
            [left, opposite @ .., right] => (Some((*left, *right)), opposite),
            opposite => (None, opposite),
        };
        let far_rows = opposite.chunks(MOST_OPPOSITE).map(|row| {
            let room = PileRoom { width: width / row.len() as f32 - GAP, ..SIDE_HAND };
            let seat =
                |&it: &Player| Panel::column([self.plate(it, room), self.hand(it, room), self.in_front(it)], 6.0);
            Panel::row(row.iter().map(|player| seat(player).padded(room.width, 0.0)), GAP)
        });
        let flank = |it: Player| Panel::column([self.plate(it, SIDE_HAND), self.hand(it, SIDE_HAND)], 6.0);
        let middle = match flanks {
            None => self.shared(PileRoom { width, ..SHARED }),
            Some((left, right)) => {
                let [left_front, right_front] = [left, right].map(|player| self.in_front(player));
                let widest = left_front.width.max(right_front.width);
                let room = (width - 2.0 * (SIDE_HAND.width + widest + 2.0 * GAP)).max(IN_FRONT.width);
                let parts = [
                    flank(left).padded(SIDE_HAND.width, 0.0),
                    left_front.padded(widest, 0.0),
                    self.shared(PileRoom { width: room, ..SHARED }).padded(room, 0.0),
                    right_front.padded(widest, 0.0),
                    flank(right).padded(SIDE_HAND.width, 0.0),
                ];
                Panel::row(parts, GAP)
            }
        };
        let middle = middle.padded(width, if has_board || self.piles.is_empty() { 0.0 } else { 116.0 });
        let news = self.facts.iter().filter(|fact| fact.owner.is_none());
        let news = Panel::wrapped(news.map(|fact| Panel::line(&fact.text, 18.0, width, PAPER)), 2.0 * GAP, width);
        let near_seat =
            [self.in_front(near), Panel::space(0.0, 4.0), self.hand(near, near_hand), self.plate(near, near_hand)];
        Panel::column(
            [news.padded(0.0, if has_board { 0.0 } else { 24.0 })]
                .into_iter()
                .chain(far_rows)
                .chain([middle])
                .chain(near_seat),
            6.0,
        )
    }

    fn shared(&self, room: PileRoom) -> Panel {
        let shared = self.piles.iter().filter(|pile| pile.owner.is_none() && !pile.is_empty());
        Panel::wrapped(shared.map(|pile| self.labelled(pile, room)), GAP, room.width)
    }

    /// A player's first pile is held, and the others lie on the table.
    fn hand(&self, player: Player, room: PileRoom) -> Panel {
        self.piles_of(player).next().map(|pile| cards::draw(self.legend, pile, room)).unwrap_or_default()
    }

    fn in_front(&self, player: Player) -> Panel {
        Panel::row(self.piles_of(player).skip(1).map(|pile| self.labelled(pile, IN_FRONT)), GAP)
    }

    fn piles_of(&self, player: Player) -> impl Iterator<Item = &ShownPile<'a>> {
        self.piles.iter().filter(move |pile| pile.owner == Some(player))
    }

    fn labelled(&self, pile: &ShownPile, room: PileRoom) -> Panel {
        let name = Panel::line(&label(self.legend.info, pile.store), 14.0, 90.0, FAINT);
        Panel::column([cards::draw(self.legend, pile, room), name], 2.0)
    }

    /// A player's name, lit while they decide, with their team, score, variables and plain stores.
    fn plate(&self, player: Player, room: PileRoom) -> Panel {
        let (info, view) = (self.legend.info, self.view);
        let is_deciding = view.result.is_none() && matches!(view.status, Status::Decide(it) if it.player == player);
        let has_won = view.result.as_ref().is_some_and(|result| result.winners.contains(&player));
        let fill = if is_deciding || has_won { GOLD } else { CLOTH.mixed(Color([0; 3]), 0.35) };
        let standing = match () {
            _ if has_won => " wins",
            _ if view.eliminated.contains(&player) => " is out",
            _ => "",
        };
        let name = Panel::line(&(facts::player_name(info, player) + standing), 18.0, room.width - 16.0, fill.ink());
        let size = (name.width + 16.0, 26.0);
        let name = backed(name, size, &format!(r#"rx="13" fill="{fill}""#));

        let allies = info.side_of(player).players.iter().filter(|&&ally| ally != player);
        let allies = allies.map(|&ally| format!("with {}", facts::player_name(info, ally)));
        let score = view.score_texts(player).into_iter().next();
        let own = self.facts.iter().filter(|fact| fact.owner == Some(player));
        // A variable that is the score is not told twice.
        let is_told = |score: &String| own.clone().any(|fact| fact.text.ends_with(&format!(": {score}")));
        let score = score.filter(|score| score != "0" && !is_told(score)).map(|score| format!("score: {score}"));
        let payoff = facts::payoffs(info, view).get(player.index()).map(|payoff| format!("payoff: {payoff}"));
        let notes = allies.chain(own.map(|fact| fact.text.clone())).chain(score).chain(payoff);
        let notes = notes.map(|note| Panel::line(&note, 16.0, room.width, PAPER));
        Panel::wrapped([name].into_iter().chain(notes), GAP, room.width)
    }
}

/// On a rectangle of some size and paint.
fn backed(contents: Panel, (width, height): Point, paint: &str) -> Panel {
    let mut block = Panel::space(width, height);
    block.draw((0.0, 0.0), format!(r#"<rect width="{width:.1}" height="{height:.1}" {paint}/>"#), None);
    block.lay(contents, (width / 2.0, height / 2.0));
    block
}

//! The steps of a test, as written. Their names are looked up when the test runs.

use language::syntax::ast::Name;
use model::Interruption;
use model::source::Span;

/// Something written in a test, with its place.
#[derive(Clone)]
pub struct Located<T> {
    pub what: T,
    pub span: Span,
}

/// A test, sorted into what chooses its game, what it is given and what it then does.
#[derive(Clone, Default)]
pub struct TestScript {
    pub game: Option<Name>,
    pub with: Vec<Name>,
    pub without: Vec<Name>,
    pub options: Vec<(Name, Name)>,
    pub from_the_start: bool,
    pub given: Vec<Located<TestFact>>,
    /// Words that the game's failure to load must hold.
    pub load_errors: Vec<Located<String>>,
    pub steps: Vec<Located<TestStep>>,
}

impl TestScript {
    /// Whether it makes a move, or asks about one, before it says anything of the result.
    pub fn plays_on(&self) -> bool {
        let plays = |step: &Located<TestStep>| match &step.what {
            TestStep::Play(_) | TestStep::Chance(_) | TestStep::End(..) => Some(true),
            TestStep::Expect(Claim::Wins(_) | Claim::Drawn | Claim::AllLose | Claim::Unfinished) => Some(false),
            TestStep::Expect(
                Claim::Decides(_) | Claim::Odds { .. } | Claim::MoveCount(1..) | Claim::Reaches(..) | Claim::Legal(_),
            ) => Some(true),
            TestStep::Expect(Claim::Refused { rule, reason, .. }) => {
                (rule.is_some() || reason.is_some()).then_some(true)
            }
            _ => None,
        };
        self.steps.iter().find_map(plays).unwrap_or(false)
    }
}

#[derive(Clone)]
pub enum TestStep {
    Play(Vec<Name>),
    Chance(Name),
    /// An agreed draw has no player.
    End(Interruption, Option<Name>),
    Expect(Claim),
    Snapshot {
        viewer: Option<Name>,
    },
}

/// Something that a position holds.
#[derive(Clone)]
pub enum TestFact {
    Drawing {
        picture: Name,
        legend: Vec<(Name, PieceDescription)>,
    },
    ToMove(Name),
    Vacant(Vec<Name>),
    EmptyStore(Owned),
    /// These tokens or numbers, and no others.
    Contents(Owned, Vec<Name>),
    /// These, from the bottom up, lie so in a pile that is in order.
    Lying(Owned, Vec<Name>, Lie),
    Stored {
        amount: Option<u64>,
        token: Name,
        store: Owned,
    },
    /// Pieces or marks, which only the game can tell apart.
    Placed {
        amount: Option<u64>,
        thing: PieceDescription,
        cells: Vec<Name>,
    },
    /// A variable or a score. Only a score has several values.
    Assigned {
        variable: Owned,
        values: Vec<Name>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lie {
    FaceUp,
    FaceDown,
    Shuffled,
    OnTop,
}

/// `south powers` or `bag`; also `south red` or `south`.
#[derive(Clone)]
pub struct Owned {
    pub owner: Option<Name>,
    pub name: Name,
}

/// `north blue with armor without jolt`. A tag that it is without has the amount 0.
#[derive(Clone)]
pub struct PieceDescription {
    pub noun: Owned,
    pub tags: Vec<(Name, Option<u64>)>,
}

#[derive(Clone)]
pub enum Claim {
    Fact(TestFact),
    Sees { viewer: Name, fact: TestFact, wanted: bool },
    PieceCount(u64, Owned),
    Wins(Name),
    Drawn,
    AllLose,
    PromisesKept,
    Out { player: Name, wanted: bool },
    SeesCells { viewer: Name, cells: Vec<Name>, wanted: bool },
    Unfinished,
    Decides(Name),
    Odds { outcome: Name, chances: u64, out_of: u64 },
    MoveCount(u64),
    Reaches(Name, Vec<Name>),
    Legal(Name),
    Refused { typed: Name, rule: Option<Name>, reason: Option<String> },
    Shown(Name, Vec<Name>),
    Told { viewer: Name, words: String, wanted: bool },
    Fired { rule: Name, wanted: bool },
}

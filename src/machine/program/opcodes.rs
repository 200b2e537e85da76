//! The one table of opcodes.
//!
//! To add one, give it a row here and its work in `interpreter/operations.rs` or `interpreter/deciding.rs`, and pick it
//! in `compiler/emit`. Linking, liveness, the tidying of jumps and the listing all follow the row.
//! Native code calls the handler of any opcode that it has no translation for.

/// Calls a macro with the table.
macro_rules! with_opcodes {
    ($reader:ident) => {
        $reader! {
            // name         reads a, b, c             gives     effect  control

            // Sets. A shift rotates `a` by `small`, and masks it with `c`.
            CopySet         [Set]                     [Set]     Pure    Onward;
            Intersection    [Set, Set]                [Set]     Pure    Onward;
            Union           [Set, Set]                [Set]     Pure    Onward;
            Difference      [Set, Set]                [Set]     Pure    Onward;
            ExclusiveUnion  [Set, Set]                [Set]     Pure    Onward;
            Shift           [Set, Set, Set]           [Set]     Pure    Onward;
            ShiftAnd        [Set, Set, Set]           [Set]     Pure    Onward;
            ShiftOr         [Set, Set, Set]           [Set]     Pure    Onward;
            /// `b` without the shift.
            LessShift       [Set, Set, Set]           [Set]     Pure    Onward;
            /// For these three and `Map`, a `wide` of 1 says that `a` holds one cell at most.
            Run             [Set, Set]                [Set]     Pure    Onward;
            Past            [Set, Set]                [Set]     Pure    Onward;
            Sight           [Set, Set]                [Set]     Pure    Onward;
            Flood           [Set, Set]                [Set]     Pure    Onward;
            /// A flood from cell to cell as the table `small` leads.
            Spread          [Set, Set]                [Set]     Pure    Onward;
            Map             [Set]                     [Set]     Pure    Onward;
            First           [Set]                     [Set]     Pure    Onward;
            Follow          [Set, Set, Set]           [Set]     Pure    Onward;
            SelectSet       [Set, Set, Number]        [Set]     Pure    Onward;
            /// `a` if `b` meets `c`, and otherwise nothing.
            KeepIfMeets     [Set, Set, Set]           [Set]     Pure    Onward;

            // Numbers.
            Copy            [Number]                  [Number]  Pure    Onward;
            Meets           [Set, Set]                [Number]  Pure    Onward;
            CountBoth       [Set, Set]                [Number]  Pure    Onward;
            Lookup          [Set]                     [Number]  Pure    Onward;
            Entry           [Number]                  [Number]  Pure    Onward;
            Distance        [Set, Set]                [Number]  Pure    Onward;
            Lines           [Set]                     [Number]  Pure    Onward;
            /// 1 if the table `small` is found to lead from `a`, through `b`, to `c`. It may give 0 without looking.
            Leads           [Set, Set, Set]           [Number]  Pure    Onward;
            /// The correction `b`, after the cells `a` are flipped in the set at the register `wide`.
            Correct         [Set, Number]             [Number]  Pure    Onward;
            /// For this and `Remember`, `a` corrects the position's digest.
            Repeats         [Number]                  [Number]  Pure    Onward;
            /// Whether the move `wide` would be on offer if the turn of the player `small` began now.
            IsLegal         []                        [Number]  Pure    Onward;
            Snapshot        [Set]                     [Number]  Pure    Onward;
            /// A `wide` of 1 says that it cannot fail or, where `b` is the place of a bit, that it is from 0 to 63.
            Arithmetic      [Number, Number]          [Number]  Pure    Onward;
            /// `a` plus the signed `wide`, kept between `b` and `c`.
            AddWithin       [Number, Number, Number]  [Number]  Pure    Onward;
            Select          [Number, Number, Number]  [Number]  Pure    Onward;
            /// The number at the place `a` in the table `small`; 0 outside it.
            /// The answer to the `ListQuestion` in `small`, about `c`, of the list that is `b` registers after `a`.
            AskList         [Number, Number, Number]  [Number]  Pure    Onward;
            /// A copy of that list, in `wide` registers.
            CopyList        [Number, Number]          [Number]  Pure    Onward;

            // Jumps and loops.
            Jump            []                        []        Pure    Jumps;
            JumpIfMeets     [Set, Set]                []        Pure    Tests;
            JumpIfOutside   [Set, Set]                []        Pure    Tests;
            JumpIfEqual     [Number, Number]          []        Pure    Tests;
            JumpIfLess      [Number, Number]          []        Pure    Tests;
            JumpIfOffers    []                        []        Pure    Tests;
            /// Takes a cell out of `a`, or jumps if it has none.
            Next            [Set]                     [Set]     Acts    MayJump;
            /// Takes the lowest bit out of `a` and gives its place plus `small`, or jumps if it has none.
            NextWord        [Number]                  [Number]  Acts    MayJump;
            Tick            []                        []        Acts    Onward;

            /// Fails, as play has spread past the reach of an open table.
            Overreach       []                        []        Acts    Ends;

            // Calls.
            /// Saves what the call `wide` names, and runs its routine.
            Call            []                        []        Acts    Onward;
            Return          []                        []        Acts    Ends;
            AbandonCalls    []                        []        Acts    Onward;
            /// Tells the callers of the `PieceChange` numbered `small`.
            FollowInCallers [Set, Set]                []        Acts    Onward;
            TimesRunning    []                        [Number]  Pure    Onward;

            // Changes to the state.
            Go              [Set, Set]                []        Acts    MayJump;
            Swap            [Set, Set]                []        Acts    Onward;
            Put             [Set, Set, Set]           []        Acts    Onward;
            Remove          [Set]                     []        Acts    Onward;
            /// Makes the `StackChange` numbered `small`, and gives whether it could be made.
            Restack         [Set, Set]                [Number]  Acts    Onward;
            /// Makes the pieces `a` follow the last `Restack`. Its result is in `a`'s own register.
            FollowStack     [Set]                     [Set]     Pure    Onward;
            /// Makes the `StoreChange` numbered `small`, for the clause `wide`.
            Restock         [Number, Number, Number]  []        Acts    Onward;
            Remember        [Number]                  []        Acts    Onward;
            Forget          []                        []        Acts    Onward;
            SwapSeats       []                        []        Acts    Onward;

            // Turns and decisions.
            Turn            []                        []        Acts    Onward;
            Finish          [Number]                  []        Acts    Ends;
            Answer          [Number]                  []        Acts    Ends;
            Ask             []                        []        Acts    Onward;
            KeepCell        [Set]                     []        Acts    Onward;
            KeepNumber      [Number]                  []        Acts    Onward;
            OfferOne        []                        []        Offers  Onward;
            OfferBoth       [Set, Set]                []        Offers  Onward;
            OfferDifference [Set, Set]                []        Offers  Onward;
            OfferShift      [Set, Set, Set]           []        Offers  Onward;
            /// One choice for each bit of `a`.
            OfferWords      [Number]                  []        Offers  Onward;
            Weigh           [Number]                  []        Acts    Onward;
            /// Counts `a` attempts toward the obligation `small`.
            Attempt         [Number]                  []        Acts    Onward;
            /// `small` is its `Judging`, and `a` is what a playout may draw a line to use up.
            Narrow          [Number]                  []        Acts    MayJump;
            /// Jumps unless a playout is trying a choice of a `Decide` that has the same `small`.
            JumpUnlessTrying []                       []        Pure    MayJump;
            /// Lets that choice stand if `a` holds, and otherwise undoes it.
            Confirm         [Number]                  []        Acts    Onward;
            /// Goes to the chosen move's body, or jumps if nothing was offered. `small` is 0 for chance: see [`TRIED`](super::TRIED).
            Decide          []                        []        Acts    Jumps;

            // What only the plain program has.
            Refuse          []                        []        Acts    Onward;
            Trace           [Any, Any]                []        Acts    Onward;
            Note            [Number]                  []        Acts    Onward;

            /// Marks a place while the program is being built.
            Label           []                        []        Acts    Onward;
        }
    };
}
pub(crate) use with_opcodes;

/// What a register holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Set,
    Number,
    Any,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purity {
    /// It changes nothing but its result.
    Pure,
    Acts,
    /// It adds choices, as the offer `wide` describes them.
    Offers,
}

/// What runs next. The place to jump to is `wide`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Control {
    Onward,
    /// It jumps when its condition equals `small`.
    Tests,
    MayJump,
    /// The next instruction never follows.
    Jumps,
    Ends,
}

struct OpcodeRow {
    name: &'static str,
    reads: &'static [Operand],
    gives: &'static [Operand],
    effect: Purity,
    control: Control,
}

macro_rules! declare {
    ($($(#[$doc:meta])* $name:ident [$($reads:ident),*] [$($gives:ident)?] $effect:ident $control:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u16)]
        pub enum Op {
            $($(#[$doc])* $name,)*
        }

        static ROWS: &[OpcodeRow] = &[$(OpcodeRow {
            name: stringify!($name),
            reads: &[$(Operand::$reads),*],
            gives: &[$(Operand::$gives)?],
            effect: Purity::$effect,
            control: Control::$control,
        }),*];
    };
}
with_opcodes!(declare);

impl Op {
    fn row(self) -> &'static OpcodeRow {
        &ROWS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// What its first so many operands hold.
    pub fn reads(self) -> &'static [Operand] {
        self.row().reads
    }

    /// What it writes to `to`.
    pub fn gives(self) -> Option<Operand> {
        self.row().gives.first().copied()
    }

    /// Whether it changes nothing but its result.
    pub fn is_pure(self) -> bool {
        self.row().effect == Purity::Pure
    }

    /// Whether `wide` names one of the program's offers, which it makes.
    pub fn offers(self) -> bool {
        self.row().effect == Purity::Offers
    }

    /// Whether `wide` is a place that it may jump to.
    pub fn jumps(self) -> bool {
        matches!(self.row().control, Control::Tests | Control::MayJump | Control::Jumps)
    }

    /// Whether it jumps on a condition, which flipping `small` turns round.
    pub fn tests(self) -> bool {
        self.row().control == Control::Tests
    }

    /// Whether the next instruction can follow it.
    pub fn falls_through(self) -> bool {
        !matches!(self.row().control, Control::Jumps | Control::Ends)
    }
}

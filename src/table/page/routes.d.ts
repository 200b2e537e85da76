// Each route's request and answer. This file is written from the types in src/table: after a change to those, run
// `UPDATE_TYPES=1 cargo test -p houserules-table`.

import type * as Formats from "./formats";

export type Routes = {
  "gallery": { request: Empty, answer: Gallery },
  "describe": { request: ChoiceRequest, answer: Description },
  "rulebook": { request: ChoiceRequest, answer: Rulebook },
  "print": { request: ChoiceRequest, answer: Printed },
  "open": { request: OpenRequest, answer: OpenedTable },
  "describe-save": { request: ResumeRequest, answer: SaveDescription },
  "resume": { request: ResumeRequest, answer: OpenedTable },
  "reopen": { request: ReopenRequest, answer: Empty },
  "new-game": { request: NewFileRequest, answer: NewFile },
  "receive": { request: ReceiveRequest, answer: Received },
  "import": { request: ImportRequest, answer: Empty },
  "work": { request: Empty, answer: Work },
  "close": { request: Empty, answer: Empty },
  "table/scene": { request: SceneRequest, answer: Scene },
  "table/news": { request: NewsRequest, answer: News },
  "table/decide": { request: DecideRequest, answer: Decided },
  "table/take-back": { request: TakeBackRequest, answer: Empty },
  "table/things": { request: Empty, answer: Things },
  "table/by-hand": { request: ByHandRequest, answer: Empty },
  "table/why": { request: WhyRequest, answer: Reason },
  "table/hint": { request: Empty, answer: Hint },
  "table/propose": { request: ProposeRequest, answer: Empty },
  "table/resign": { request: ResignRequest, answer: Empty },
  "table/stand-in": { request: StandInRequest, answer: Empty },
  "table/rulebook": { request: Empty, answer: Rulebook },
  "table/print": { request: Empty, answer: Printed },
  "table/record": { request: Empty, answer: Download },
  "table/save": { request: Empty, answer: Download },
  "workshop/print": { request: ChangesRequest, answer: Printed },
  "workshop/files": { request: Empty, answer: FileList },
  "workshop/save": { request: SaveRequest, answer: SavedFile },
  "workshop/delete": { request: DeleteRequest, answer: Empty },
  "workshop/draft": { request: DraftRequest, answer: KeptDraft },
  "workshop/new-rule": { request: NewRuleRequest, answer: NewFile },
  "workshop/rename": { request: RenameRequest, answer: RenamedFile },
  "workshop/templates": { request: Empty, answer: Templates },
  "workshop/check": { request: CheckRequest, answer: Checked },
  "workshop/grid": { request: GridRequest, answer: Grids },
  "workshop/clashes": { request: DraftsRequest, answer: Clashes },
  "workshop/complete": { request: CursorRequest, answer: CompletionList },
  "workshop/explain": { request: CursorRequest, answer: Explanation | null },
  "workshop/reference": { request: DraftsRequest, answer: Reference },
  "workshop/apply": { request: ApplyRequest, answer: Applied },
  "workshop/take-off": { request: TakeOffRequest, answer: TakenOff },
  "workshop/share": { request: DraftsRequest, answer: Parcel },
  "workshop/position": { request: PositionRequest, answer: PositionForm },
  "workshop/play": { request: PositionRequest, answer: OpenedTable },
  "workshop/test-block": { request: TestBlockRequest, answer: TestBlock },
  "workshop/add-test": { request: AddTestRequest, answer: AddedTest },
  "workshop/test": { request: TestRequest, answer: TestResults },
  "workshop/gaps": { request: GapsRequest, answer: Gaps },
  "workshop/accept": { request: SnapshotChange, answer: Accepted },
  "workshop/interplay": { request: InterplayRequest, answer: Encounters },
  "workshop/show-game": { request: ShowGameRequest, answer: OpenedTable },
  "workshop/judge": { request: JudgeRequest, answer: JudgeAnswer },
  "workshop/tune": { request: TuneRequest, answer: TuneAnswer },
  "workshop/simulate": { request: DraftsRequest, answer: Simulated },
};

export type Accepted = { message: string, };

export type AddTestRequest = { drafts: { [key in string]: string },
/**
 * The file that the test joins, with its text and stamp as the editor has them.
 */
name: string, text: string, stamp?: string | null,
/**
 * The test is of the turn that this many entries of the log end in; with none, of the last.
 */
at?: number | null, };

export type AddedTest = {
/**
 * The whole file's.
 */
text: string, title: string, };

export type Applied = { message: string,
/**
 * Whether a move does not fit, so that nothing was changed.
 */
is_stuck: boolean, };

export type ApplyRequest = { drafts: { [key in string]: string },
/**
 * Whether to give up the moves from the first that the new rules refuse.
 */
cut: boolean, };

export type ByHandRequest = {
/**
 * The version of the table that was on the screen.
 */
version: number,
/**
 * As a save holds it, such as `move a1 b2`.
 */
text: string, };

export type CaptionedBoard = { caption: string, picture: string, };

export type ChangesRequest = {
/**
 * An earlier printout, or its manifest. With none, it is the game with no house rules or options.
 */
since?: string | null,
/**
 * With no table, whether the workshop's drafts stand in for their files.
 */
with_drafts: boolean, };

export type CheckRequest = { drafts: { [key in string]: string },
/**
 * The text to colour.
 */
text: string, };

export type Checked = { tokens: Array<Token>, problems: Array<Problem>, };

export type ChoiceRequest = {
/**
 * Whether the workshop's drafts stand in for their files.
 */
with_drafts: boolean, game: string, with: Array<string>, without: Array<string>, options: { [key in string]: string }, opening?: Array<string>, };

/**
 * A [`GameChoice`], as pages send it and as it is kept.
 */
export type ChosenRules = { game: string, with: Array<string>, without: Array<string>, options: { [key in string]: string }, opening?: Array<string>, };

export type Clashes = { clashes: Array<ShownClash>, };

export type CompletionList = {
/**
 * What has been typed of the word.
 */
word: TextPlace, items: Formats.Completion[], };

export type Confirming = "before_chance" | "always";

export type CountedWord = { name: string, emblem: ShownEmblem, most: number, };

export type CursorRequest = { drafts: { [key in string]: string }, name: string, text: string, offset: number, };

export type DecideRequest = {
/**
 * The version of the table that the move answers.
 */
version: number,
/**
 * Exact texts.
 */
decisions: Array<string>,
/**
 * A line as the terminal takes it.
 */
typed?: string | null,
/**
 * Whether to make the afterthought that may follow.
 */
afterthought: boolean,
/**
 * When to leave the last step of a turn of several unplayed, for the person to confirm. With none, never.
 */
confirm?: Confirming | null, };

export type Decided = {
/**
 * Whether nothing was played, so that it can be confirmed.
 */
is_held: boolean, };

export type DeleteRequest = { name: string,
/**
 * That of the file as the page knows it.
 */
stamp: string, };

/**
 * What a choice of rules comes to.
 */
export type Description = { title: string, credit: string, doc: string, picture: string, players: Array<ShownEmblem>, options: Array<GameOption>, rules: Array<SwitchableRule>, house_rules: Array<Named>,
/**
 * The files that have drafts, whether or not those were used.
 */
drafted: Array<string>, };

export type Download = { name: string, text: string, };

export type DraftRequest = { name: string,
/**
 * With none, the draft is dropped.
 */
text?: string | null, stamp?: string | null, };

/**
 * A request about the rules as they are edited.
 */
export type DraftsRequest = { drafts: { [key in string]: string }, };

/**
 * A request or an answer with nothing to say.
 */
export type Empty = Record<symbol, never>;

/**
 * What `interplay --json` prints.
 */
export type Encounters = Formats.Interplay;

export type Explanation = { word: TextPlace, about: Formats.Hover, definition: TextPlace | null, };

export type FileList = { files: Array<RuleFile>,
/**
 * The file to open first: the last of the user's own, or else the game's.
 */
main: string | null, };

/**
 * A test's game, to be opened on the board.
 */
export type FoundGame = { moves: Array<FoundMove>, save: string, };

export type FoundMove = { by: string, move: string, };

export type Gallery = { folder: string, games: Array<GameCard>, files: Array<string>,
/**
 * Newest first.
 */
tables: Array<TableCard>,
/**
 * The game that `serve` was given.
 */
featured: ChosenRules | null, };

export type GameCard = { game: string, is_shipped: boolean, title: string, credit: string,
/**
 * For a game that does not load, its first error.
 */
doc: string, picture: string | null, };

export type GameOption = { name: string, doc: string, value: string, choices: Array<string>, range: [number, number] | null, };

export type Gaps = { noticed: number, missed: number, untried: number,
/**
 * The first of those that were missed.
 */
gaps: Array<ShownGap>, };

export type GapsRequest = { drafts: { [key in string]: string },
/**
 * The file whose rules are changed.
 */
name: string, };

export type Grid = { name: string,
/**
 * The first holds the headings.
 */
rows: Array<GridRow>, };

export type GridRequest = { name: string, text: string,
/**
 * A file that was dropped, to be read in place of the text.
 */
bytes?: Array<number> | null,
/**
 * The text's grids, as they are now to be.
 */
changed?: Array<Grid> | null, };

export type GridRow = {
/**
 * Its place among the text's rows. A new one has none.
 */
place: number | null, cells: Array<string>, };

export type Grids = { text: string,
/**
 * Those of the text before any change.
 */
grids: Array<Grid>, };

/**
 * The step that people who share a screen must take before the next of them can decide.
 */
export type Handover = { "kind": "close" } | { "kind": "open", seat: number, player: string, };

export type Hint = {
/**
 * Its exact text.
 */
decision: string,
/**
 * Its short form.
 */
text: string, advice: string, cells: Array<string>, };

export type ImportRequest = { name: string, bytes: Array<number>,
/**
 * Whether it may take the place of another file of that name.
 */
replace: boolean, };

export type InterplayRequest = { drafts: { [key in string]: string },
/**
 * The file whose rules are studied.
 */
name: string, };

/**
 * What `judge --json` prints, with the text of the save in place of its name.
 */
export type JudgeAnswer = { example: string | null,
/**
 * The file's rules that can be judged by themselves, where it has more than one part.
 */
parts: Array<string>, };

export type JudgeRequest = { drafts: { [key in string]: string },
/**
 * The file whose rules are judged, together. Given none, or a game's own, the whole game is.
 */
name?: string | null,
/**
 * One rule, to be judged by itself in place of the file.
 */
rule?: string | null, seconds?: number | null, };

export type KeptDraft = { warning: string | null, };

/**
 * 128 random bits, in hexadecimal.
 */
export type Key = string;

export type LogEntry = { by: string, text: string, lines: Array<string>, motions: Array<Motion>,
/**
 * What a page should stop to show before it goes on, such as who took a trick.
 */
caption: string | null,
/**
 * Whether something is cleared away that only a scene from `midway` shows.
 */
has_still: boolean, };

export type Motion = { "kind": "move", from: string, to: string, } | { "kind": "swap", one: string, other: string, } | { "kind": "remove", from: string, };

export type Named = { name: string, doc: string, };

export type NewFile = { name: string, };

export type NewFileRequest = {
/**
 * As a person would write it: `Tough kings`.
 */
name: string,
/**
 * Whether it starts as a card game, with a CSV file, and not as a board game.
 */
has_cards: boolean, };

export type NewRuleRequest = { name: string,
/**
 * One of the game's own. With none, the rule is a limit on turns.
 */
template?: string | null, };

/**
 * The little that a page needs, to know whether to ask for a scene.
 */
export type News = { version: number,
/**
 * By seat.
 */
connected: Array<boolean>, };

export type NewsRequest = {
/**
 * The news that the page has. The answer waits for other news.
 */
after?: News | null, is_leaving: boolean, };

export type OpenRequest = { choice: ChosenRules,
/**
 * Whether the workshop's drafts stand in for their files.
 */
with_drafts: boolean,
/**
 * `here`, `link` or a bot.
 */
seats: Array<string>, clock_seconds?: number | null, increment_seconds: number, };

export type OpenedTable = {
/**
 * The host's.
 */
key: Key, };

export type Parcel = { version: number, title: string,
/**
 * It names its own files as if they were in the current folder.
 */
choice: ChosenRules, files: { [key in string]: string },
/**
 * Of all the rules, the shipped ones too.
 */
digest: string, };

export type PieceToPlace = {
/**
 * Its owner and its kind.
 */
name: string, picture: string, };

/**
 * A position with its picture, and what can be put in one.
 */
export type PositionForm = { position: Formats.Position, picture: string, players: Array<string>, stack_height: number, pieces: Array<PieceToPlace>, tags: Array<CountedWord>, marks: Array<CountedWord>, stores: Array<StoreToFill>, variables: Array<[string, string]>, };

export type PositionRequest = { drafts: { [key in string]: string }, position?: Formats.Position | null,
/**
 * With no position, the table's after this many entries of the log is described, or else the game's start.
 */
at?: number | null, };

export type Printed = { name: string, text: string,
/**
 * What a whole set holds, for a later print to be compared with.
 */
manifest: string, is_empty: boolean, };

export type Problem = { is_error: boolean, message: string, place: ProblemPlace | null,
/**
 * The other places that have a part in it.
 */
notes: Array<ProblemNote>, };

export type ProblemNote = { message: string, place: ProblemPlace | null, };

export type ProblemPlace = { file: string, line: number, column: number, start: number, end: number, };

export type ProposalKind = "undo" | "draw" | "rematch";

export type ProposeRequest = {
/**
 * With none, the proposal that stands is turned down.
 */
what?: ProposalKind | null,
/**
 * The id of the proposal that this answers. If that no longer stands, nothing is done.
 */
answers?: number | null,
/**
 * The version of the table that was on the screen. If another game has begun since, nothing is done.
 */
version?: number | null, };

export type Reason = { text: string,
/**
 * The rule that refuses it.
 */
rule: Named | null,
/**
 * Its file and line, which only the host is told.
 */
place: string | null, };

/**
 * Anybody may have written it, or a newer Houserules.
 */
export type ReceiveRequest = Parcel;

export type Received = { choice: ChosenRules, warning: string | null, };

export type Reference = { entries: Formats.ReferenceEntry[],
/**
 * What the game gives a house rule to hook.
 */
names: string, };

export type RenameRequest = { name: string, to: string, };

export type RenamedFile = { name: string,
/**
 * The files that use its old name.
 */
still_naming_it: Array<string>, };

export type ReopenRequest = {
/**
 * The host's.
 */
key: string, };

export type ResignRequest = {
/**
 * With none, of several seats at one screen it is the one that is to decide.
 */
seat?: number | null,
/**
 * The version of the table that was on the screen. If another game has begun since, nothing is done.
 */
version?: number | null, };

export type ResumeRequest = { name: string, bytes: Array<number>,
/**
 * Without these, the save's bots play on, and its people all sit at the owner's screen.
 */
seats?: Array<string> | null, };

export type Rewrite = { start: number, end: number, text: string, };

/**
 * A file as it is stored, as it is played and as it is being edited.
 */
export type RuleFile = { name: string,
/**
 * Where it is saved, from the served folder.
 */
path: string, text: string, stamp: string | null, is_stored: boolean,
/**
 * Empty for a file that has yet to join the game.
 */
in_play: string,
/**
 * Whether that is the text in the editor: its draft, if it has one.
 */
is_applied: boolean, draft: ShownDraft | null, is_shipped: boolean,
/**
 * Whether it can be taken off the game.
 */
is_house_rule: boolean,
/**
 * The text inside the program, of a shipped file that has been saved over.
 */
original: string | null, };

export type Rulebook = { text: string,
/**
 * HTML, in which every text is escaped.
 */
article: string, style: string,
/**
 * The article and its style as a file of their own.
 */
page: string, };

export type SaveDescription = { title: string, players: Array<ShownEmblem>, seats: Array<string>, };

export type SaveRequest = { name: string, text: string,
/**
 * That of the file when editing began; none if it was not on disk.
 */
stamp?: string | null,
/**
 * Writes under a new name beside the file.
 */
as_copy: boolean, };

export type SavedFile = { stamp: string, path: string, };

export type Scene = { version: number,
/**
 * A move is in time if it answers this version or a later one.
 */
game_version: number, title: string,
/**
 * Whether it has cards or dice, among which to draw is something else.
 */
has_things: boolean,
/**
 * The rules that the game is played with besides its own.
 */
house_rules: Array<Named>, picture: string, headline: string,
/**
 * The headline of the game as it stands, even where an earlier moment is shown.
 */
present_headline: string, awaits_me: boolean,
/**
 * That the table cannot be kept. Only the host is told why.
 */
warning: string | null,
/**
 * What others have changed at this table, oldest first.
 */
changes: Array<ShownChange>, is_over: boolean, is_thinking: boolean, seat: number | null, can_act: boolean, is_host: boolean,
/**
 * Whether all the seats of this screen are out of the game.
 */
is_out: boolean,
/**
 * The seat that this screen would resign.
 */
seat_to_resign: number | null, shares_secrets: boolean, curtain: Handover | null, sides: Array<ShownSide>, legend: Array<ShownEmblem>, prompt: ShownPrompt | null, afterthoughts: Array<Named>, proposal: ShownProposal | null, proposal_news: string | null, log: Array<LogEntry>, story: Array<ShownTurn>,
/**
 * By player, where `sides` is by seat.
 */
players: Array<ShownEmblem>, announcement: string | null, series: Array<ShownSeriesGame>, at: number, is_midway: boolean, stores: Array<ShownStore>, variables: Array<[string, string]>, };

/**
 * How a page wants to look at its table.
 */
export type SceneRequest = {
/**
 * The version that the page has. The answer waits for another.
 */
after?: number | null,
/**
 * Which of its seats' secrets to show, where people share a screen.
 */
seat?: number | null,
/**
 * Shows the game as it was after this many entries of the log.
 */
at?: number | null,
/**
 * Shows it as it was part of the way through the last of those entries, if that has a still.
 */
midway: boolean,
/**
 * The exact texts of a turn's last step, which is pictured as if it had been played.
 */
trying: Array<string>, flip: boolean,
/**
 * Whether the picture is for a phone.
 */
narrow: boolean, };

export type ShowGameRequest = { drafts: { [key in string]: string }, moves: Array<FoundMove>,
/**
 * For a test's game, which has a start and options of its own. It holds the same moves.
 */
save?: string | null,
/**
 * The game that was last shown. If the table still holds just that, it is used again.
 */
shown: Array<FoundMove>, };

export type ShownArg = { "kind": "cell", "value": string } | { "kind": "way", "value": string } | { "kind": "word", "value": string } | { "kind": "number", "value": string };

export type ShownCapture = { name: string,
/**
 * `None` where the kind was not seen.
 */
picture: string | null, count: number, };

export type ShownChange = { id: number, text: string, };

export type ShownChoice = { text: string, move: string, args: Array<ShownArg>,
/**
 * The cells, links, cards and dice that it chooses, as the picture names them.
 */
clicks: Array<string>,
/**
 * Whether it is the next decision's, to be made once this one is declined.
 */
after_stop: boolean,
/**
 * For a first pick, the move that opens its choice of several things, to be made before it.
 */
opener: string | null,
/**
 * Where it lays a tile.
 */
placement: ShownPlacement | null, };

export type ShownClash = { problem: Problem,
/**
 * For a broken promise, the game that breaks it.
 */
moves: Array<FoundMove> | null,
/**
 * For a test that fails, its game as far as that.
 */
game: FoundGame | null, };

export type ShownDial = { name: string, value: string, line: string | null, };

export type ShownDraft = { text: string,
/**
 * That of the file when editing began.
 */
stamp: string | null, };

/**
 * How a player or a word is shown.
 */
export type ShownEmblem = { name: string, symbol: string, color: string, ink: string, doc: string, };

/**
 * The boards that show a failure, and what would accept it.
 */
export type ShownExhibit = { boards: Array<CaptionedBoard>, snapshot: SnapshotChange | null, rewrite: Rewrite | null, };

export type ShownFailure = { name: string, doc: string,
/**
 * The workshop's file that holds the test, if one does.
 */
file: string | null, exhibits: Array<ShownExhibit>, };

export type ShownGap = { problem: Problem,
/**
 * A test that would notice it, and its game.
 */
test: string | null, game: FoundGame | null, };

export type ShownMove = { title: string,
/**
 * The special rule that gives it.
 */
rule: Named | null, doc: string, is_free: boolean, is_secret: boolean, };

export type ShownNote = { text: string, rule: Named | null,
/**
 * Whether it came before the turn's moves.
 */
is_early: boolean, };

export type ShownPlacement = { tile: string, turn: number,
/**
 * Those that it covers.
 */
cells: Array<string>, };

export type ShownPrompt = { starts_turn: boolean, continues_chain: boolean, choices: Array<ShownChoice>, moves: { [key in string]: ShownMove }, words: { [key in string]: ShownEmblem },
/**
 * What players call each word that can be chosen.
 */
names: { [key in string]: string }, can_take_back: boolean,
/**
 * In a choice of several things, what has been picked and how many are left.
 */
picks_left: string | null,
/**
 * The picture of each kind of piece that can be chosen.
 */
pieces: { [key in string]: string },
/**
 * For each tile and turn, as in `ell 3`, a picture of its parts.
 */
tiles: { [key in string]: string },
/**
 * A turn past so many is of the tile turned over.
 */
turns_in_a_round: number,
/**
 * The rule that asks, with no name if it is the game itself, and what it asks for.
 */
question: Named | null, };

export type ShownProposal = { id: number, what: ProposalKind, by: string, is_mine: boolean,
/**
 * Whether this screen's consent is needed.
 */
asks_me: boolean, };

export type ShownSeriesGame = { result: string,
/**
 * By player.
 */
scores: Array<number>,
/**
 * How many entries of the log there are up to its end.
 */
at: number, };

export type ShownSide = { player: ShownEmblem, occupant: string,
/**
 * A guest's key, which only the host is sent.
 */
invitation: Key | null,
/**
 * Whether its link has ever been opened.
 */
has_joined: boolean,
/**
 * Whether this screen may have a bot stand in for its person.
 */
can_seat_bot: boolean,
/**
 * Whether a bot stands in, and this screen may give the seat back.
 */
can_seat_person: boolean, is_deciding: boolean, is_out: boolean, team_mates: Array<string>,
/**
 * As in `+2`, once the game is over, if the rules pay more than a win.
 */
payoff: string | null, score: Array<number>, captured: Array<ShownCapture>, clock_ms: number | null, increment_ms: number, is_clock_running: boolean, stores: Array<ShownStore>, variables: Array<[string, string]>, };

export type ShownStore = { name: string, tokens: Array<[ShownEmblem, number]>,
/**
 * How much it holds that cannot be seen.
 */
unseen: number, };

export type ShownTurn = { round: number | null, player: number, moves: string, rules: Array<Named>, notes: Array<ShownNote>,
/**
 * The result of the game of a series that it ended.
 */
result: string | null,
/**
 * How many entries there are up to its end.
 */
at: number, };

/**
 * What `simulate --json` prints.
 */
export type Simulated = Formats.Simulation;

export type SnapshotChange = {
/**
 * That of the rule file, from the served folder.
 */
path: string, title: string,
/**
 * With none, the snapshot is dropped.
 */
text: string | null, };

export type StandInRequest = { seat: number,
/**
 * With none, the seat goes back to its person.
 */
bot?: string | null,
/**
 * The version of the table that was on the screen. If another game has begun since, nothing is done.
 */
version?: number | null, };

export type StoreToFill = { name: string, tokens: Array<WordToPlace>, most: number, };

export type SwitchableRule = { name: string, title: string, doc: string, };

export type TableCard = { key: Key, title: string, headline: string, is_over: boolean,
/**
 * In seconds since 1970.
 */
last_played: number | null, };

export type TakeBackRequest = {
/**
 * The version of the table that was on the screen.
 */
version: number,
/**
 * The thing to put back, of several that have been picked. With none, it is the last step.
 */
pick?: string | null, };

export type TakeOffRequest = { drafts: { [key in string]: string },
/**
 * The house rule's file.
 */
name: string, cut: boolean, };

export type TakenOff = {
/**
 * The rules that are left.
 */
choice: ChosenRules | null,
/**
 * At a table, how its game fares under them.
 */
applied: Applied | null, };

export type Templates = {
/**
 * The game's own, and then the one that fits any game.
 */
templates: Array<Named>, };

export type TestBlock = { text: string, };

export type TestBlockRequest = {
/**
 * The text that the test will join, so that it can take a name of its own.
 */
text: string, };

export type TestRequest = { drafts: { [key in string]: string },
/**
 * Whether to write all the snapshots that are new or have changed.
 */
update: boolean, };

export type TestResults = { passed: number, failures: Array<ShownFailure>, can_update: boolean, };

export type TextPlace = { file: string, start: number, end: number, };

/**
 * What the host can see of the table, and what can be put on it.
 */
export type Things = { version: number, picture: string, turn: string,
/**
 * What each store that the host sees holds.
 */
held: { [key in string]: { [key in string]: number } },
/**
 * The stores whose things can be turned over.
 */
ordered: Array<string>, has_tiles: boolean, players: Array<string>, stack_height: number, pieces: Array<PieceToPlace>, tags: Array<CountedWord>, marks: Array<CountedWord>, stores: Array<StoreToFill>, variables: Array<[string, string]>, };

/**
 * Its start, its end, and the name of its colour.
 */
export type Token = [number, number, string];

/**
 * What `tune --json` prints, with the edited files in place of the diff.
 */
export type TuneAnswer = { edits: Array<TunedFile>,
/**
 * All that could have been varied.
 */
dials: Array<ShownDial>, };

export type TuneRequest = { drafts: { [key in string]: string },
/**
 * The file whose rule is tuned. Given none, or a game's own, the whole game is.
 */
name?: string | null,
/**
 * As `tune --vary` takes them.
 */
vary?: Array<string> | null, seconds?: number | null, };

export type TunedFile = { name: string, before: string, after: string, };

export type WhyRequest = { cells: Array<string>, };

export type WordToPlace = { name: string, emblem: ShownEmblem, };

export type Work = {
/**
 * Each draft and its snapshots, named by the paths that they would be saved to.
 */
drafts: Array<Download>,
/**
 * A save of each game, unless it holds a guest's secrets.
 */
saves: Array<Download>, };

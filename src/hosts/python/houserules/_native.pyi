from array import array
from collections.abc import Mapping, Sequence
from typing import Any, final

from typing_extensions import Self

__all__ = ["Game", "State", "__version__", "games", "load", "run_command"]
__version__: str

def load(game: str, rules: list[str], without: list[str], options: dict[str, str], texts: dict[str, str]) -> Game: ...
def games() -> list[str]:
    """The names of the shipped games."""

def run_command(arguments: list[str]) -> int: ...

@final
class Game:
    """Compiled rules. It never changes, and threads can share it."""

    @property
    def name(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def players(self) -> list[str]:
        """In playing order. Seat `n` plays player `n` until a rule swaps the seats."""

    @property
    def options(self) -> dict[str, str]: ...
    @property
    def cells(self) -> list[str]: ...
    @property
    def coordinates(self) -> list[tuple[int, int]]:
        """Each cell's column and row, from 0 at the bottom left. On a hex board, columns count half cells."""

    @property
    def has_secrets(self) -> bool: ...
    @property
    def has_chance(self) -> bool: ...
    @property
    def payoff_bound(self) -> int:
        """No payoff is further from 0."""

    @property
    def planes(self) -> list[str]:
        """An observation starts with one number for each of these on each cell."""

    @property
    def features(self) -> list[str]:
        """The rest of an observation."""

    def action_count(self, *, chance: bool = False) -> int:
        """Every action is below this. Chance's are numbered apart from the players'."""

    def action_text(self, action: int, *, chance: bool = False) -> str:
        """What an action means, in any state."""

    def start(self, position: Mapping[str, Any] | None = None) -> State:
        """The first decision of a game, or of the turn that a position waits for."""

    def simulate(self, players: Sequence[str], games: int = 100, *, seed: int = 0) -> dict[str, Any]:
        """What `houserules simulate --json` prints for these bots. It uses every core, and releases the GIL."""

    def _repr_svg_(self) -> str: ...
    def __deepcopy__(self, _memo: object) -> Self: ...
    @staticmethod
    def _compile(json: str) -> Game: ...

@final
class State:
    """A game at one decision, or at its end. It never changes, and it holds the secrets."""

    @property
    def game(self) -> Game: ...
    @property
    def seat(self) -> int | None:
        """Who decides. `None` for chance, and at the end."""

    @property
    def player(self) -> str | None:
        """The side that this seat now plays."""

    @property
    def is_chance(self) -> bool: ...
    @property
    def is_over(self) -> bool: ...
    @property
    def winners(self) -> list[str]: ...
    @property
    def payoffs(self) -> list[float]:
        """By seat, and 0 until the end. Unless the rules say otherwise, a win is 1 and a loss -1."""

    @property
    def turns(self) -> int:
        """How many have been completed."""

    @property
    def moves(self) -> list[str]:
        """The decisions so far, chance's and secret ones included."""

    def history(self) -> list[int]:
        """The same, as the actions that `step` takes."""

    def resample(self, seat: int, *, seed: int = 0) -> State:
        """A state that the seat cannot tell from this one. What it has not seen is drawn afresh, as a bot imagines it."""

    def legal(self) -> list[str]: ...
    def odds(self) -> list[tuple[str, float]]:
        """Each legal decision with its probability. A player's are all alike."""

    def play(self, text: str) -> State:
        """The state after one of `legal()`, or after anything that `houserules play` takes, such as `c3xe5xg7`."""

    def actions(self) -> list[int]:
        """The legal actions, in rising order."""

    def action_odds(self) -> list[tuple[int, float]]: ...
    def step(self, action: int) -> State: ...
    def position(self) -> dict[str, Any]:
        """The whole truth, in the form that the command line reads and writes."""

    def observation(self, seat: int | None = None) -> array[float]:
        """What a seat or, with none, everybody sees now. `Game.planes` and `Game.features` name the numbers."""

    def information_state(self, seat: int | None = None) -> str:
        """The same for two states exactly if the seat, or with none an onlooker, cannot tell them apart by all it saw."""

    def text(self, seat: int | None = None) -> str:
        """The board as a seat sees it or, with none, as everybody does."""

    def svg(self, seat: int | None = None) -> str: ...
    def playouts(self, count: int = 1, *, seed: int = 0, max_turns: int = 1000) -> list[list[float] | None]:
        """The payoffs of random games from here; `None` for one that is unfinished. It releases the GIL."""

    def _repr_svg_(self) -> str: ...
    def __deepcopy__(self, _memo: object) -> Self: ...

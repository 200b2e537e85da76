"""Any game as an OpenSpiel game. It needs the `open-spiel` extra.

Importing this also registers `houserules`, so `pyspiel.load_game("houserules(game=hex,options=size:5)")` works.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
import pyspiel

from . import Game, Name, Options, State, _names, _settings, load

DEFAULTS: dict[str, str | int] = {
    "game": "tic-tac-toe",
    "rules": "",
    "options": "",
    "without": "",
    "texts": "",
    "max_turns": 1000,
}
ACTIONS_PER_TURN = 100
"""OpenSpiel needs a bound on a game's length in actions. A game that averages more is cut short."""
TRIAL_GAMES = 32
Type = pyspiel.GameType
Private = pyspiel.PrivateInfoType


def game(
    game: Name,
    rules: Iterable[Name] = (),
    options: Options | None = None,
    *,
    without: Iterable[str] = (),
    texts: Mapping[str, str] | None = None,
    max_turns: int = 1000,
) -> "SpielGame":
    """Takes what `houserules.load` does. After `max_turns` a game ends, with nothing for anybody."""
    # OpenSpiel makes a game again from its parameters, which are single words.
    params = {
        "game": quote(os.fspath(game)),
        "rules": "+".join(map(quote, _names(rules))),
        "options": _pack(_settings(options)),
        "without": "+".join(map(quote, _names(without))),
        "texts": _pack(texts or {}),
        "max_turns": max_turns,
    }
    return SpielGame(params)


def _pack(pairs: Mapping[str, str]) -> str:
    return "+".join(f"{quote(name)}:{quote(value)}" for name, value in pairs.items())


def _words(packed: str) -> list[str]:
    return [unquote(word) for word in packed.split("+") if word]


def _pairs(packed: str) -> dict[str, str]:
    pairs = (pair.partition(":") for pair in packed.split("+") if pair)
    return {unquote(name): unquote(value) for name, _, value in pairs}


def _game_type(title: str, seats: range, has_chance: bool, has_secrets: bool, utility: Any) -> Any:
    return Type(
        short_name="houserules",
        long_name=title,
        dynamics=Type.Dynamics.SEQUENTIAL,
        chance_mode=Type.ChanceMode.EXPLICIT_STOCHASTIC if has_chance else Type.ChanceMode.DETERMINISTIC,
        information=Type.Information.IMPERFECT_INFORMATION if has_secrets else Type.Information.PERFECT_INFORMATION,
        utility=utility,
        reward_model=Type.RewardModel.TERMINAL,
        max_num_players=seats[-1],
        min_num_players=seats[0],
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=DEFAULTS,
    )


def _seems_zero_sum(rules: Game, max_turns: int) -> bool:
    """Rules can pay anything, so this goes by random games. Among more than two, one of them must have a winner."""
    results = [payoffs for payoffs in rules.start().playouts(TRIAL_GAMES, max_turns=max_turns) if payoffs]
    return all(sum(payoffs) == 0 for payoffs in results) and (len(rules.players) == 2 or any(map(any, results)))


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """OpenSpiel's players are the seats."""

    def __init__(self, params: Mapping[str, Any] | None = None) -> None:
        given: dict[str, Any] = {**DEFAULTS, **(params or {})}
        self.rules = rules = load(
            unquote(given["game"]),
            _words(given["rules"]),
            _pairs(given["options"]),
            without=_words(given["without"]),
            texts=_pairs(given["texts"]),
        )
        self.max_turns: int = given["max_turns"]
        seats = len(rules.players)
        is_zero_sum = _seems_zero_sum(rules, self.max_turns)
        info = pyspiel.GameInfo(
            num_distinct_actions=rules.action_count(),
            max_chance_outcomes=rules.action_count(chance=True) if rules.has_chance else 0,
            num_players=seats,
            min_utility=-rules.payoff_bound,
            max_utility=rules.payoff_bound,
            utility_sum=0.0 if is_zero_sum else None,
            max_game_length=min(self.max_turns * ACTIONS_PER_TURN, 2**30),
        )
        utility = Type.Utility.ZERO_SUM if is_zero_sum else Type.Utility.GENERAL_SUM
        game_type = _game_type(rules.title, range(seats, seats + 1), rules.has_chance, rules.has_secrets, utility)
        super().__init__(game_type, info, given)

    def __reduce__(self) -> tuple[Any, ...]:
        # OpenSpiel's own pickling restores only its half of the object.
        return SpielGame, (self.get_parameters(),)

    def new_initial_state(self) -> "SpielState":
        return SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        return int(self.max_game_length()) if self.rules.has_chance else 0

    def make_py_observer(self, iig_obs_type: Any = None, params: Mapping[str, Any] | None = None) -> "Observer":
        if params:
            raise ValueError(f"an observation takes no parameters, but was given {params}")
        return Observer(self.rules, iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False))


class SpielState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self.state: State = game.rules.start()
        self.max_turns = game.max_turns
        self.actions_left: int = game.max_game_length()

    def current_player(self) -> int:
        if self.is_terminal():
            return int(pyspiel.PlayerId.TERMINAL)
        return int(pyspiel.PlayerId.CHANCE) if self.state.seat is None else self.state.seat

    def _legal_actions(self, player: int) -> list[int]:
        return self.state.actions()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return self.state.action_odds()

    def _apply_action(self, action: int) -> None:
        self.state = self.state.step(action)
        self.actions_left -= 1

    def _action_to_string(self, player: int, action: int) -> str:
        return self.state.game.action_text(action, chance=player == pyspiel.PlayerId.CHANCE)

    def is_terminal(self) -> bool:
        return self.state.is_over or self.state.turns >= self.max_turns or self.actions_left <= 0

    def returns(self) -> list[float]:
        return self.state.payoffs

    def resample_from_infostate(self, player_id: int, rng: Callable[[], float]) -> "SpielState":
        other: SpielState = self.get_game().new_initial_state()
        for action in self.state.resample(player_id, seed=int(rng() * 2**53)).history():
            other.apply_action(action)
        return other

    def __str__(self) -> str:
        return f"{self.state}{'; '.join(self.state.moves)}"

    def _repr_svg_(self) -> str:
        return self.state.svg()


class Observer:
    """The view of an onlooker, of one seat or of each seat. With perfect recall it has no tensor."""

    def __init__(self, game: Game, kind: Any) -> None:
        self.recalls: bool = kind.perfect_recall
        self.is_public: bool = kind.public_info
        self.whose, self.seats = kind.private_info, len(game.players)
        if self.recalls and not self.is_public and game.has_secrets and self.whose != Private.NONE:
            raise ValueError("what a seat recalls cannot be parted from what is public; ask for `public_info` too")
        views, shape = len(self._viewers(0)), (len(game.planes), len(game.cells))
        on_cells = shape[0] * shape[1]
        self.tensor = None if self.recalls else np.zeros(views * (on_cells + len(game.features)), np.float32)
        self.dict = {}
        if self.tensor is not None:
            each = (views,) if views > 1 else ()
            planes, features = self.tensor[: views * on_cells], self.tensor[views * on_cells :]
            self.dict = {"planes": planes.reshape(*each, *shape), "features": features.reshape(*each, -1)}

    def _viewers(self, player: int) -> list[int | None]:
        if self.whose == Private.ALL_PLAYERS:
            return list(range(self.seats))
        return [None] if self.whose == Private.NONE else [player]

    def set_from(self, state: SpielState, player: int) -> None:
        if self.tensor is not None:
            views = np.array([state.state.observation(viewer) for viewer in self._viewers(player)])
            if not self.is_public:
                views[views == np.asarray(state.state.observation())] = 0
            planes, features = np.hsplit(views, [self.dict["planes"].size // len(views)])
            self.tensor[:] = np.concatenate([planes.ravel(), features.ravel()])

    def string_from(self, state: SpielState, player: int) -> str:
        told = state.state.information_state if self.recalls else state.state.text
        if self.is_public:
            return "\n".join(told(viewer) for viewer in self._viewers(player))
        public = told(None).splitlines()
        lines = (line for viewer in self._viewers(player) for line in told(viewer).splitlines())
        return "" if self.recalls else "\n".join(line for line in lines if line not in public)


pyspiel.register_game(_game_type("Houserules", range(1, 17), True, True, Type.Utility.GENERAL_SUM), SpielGame)

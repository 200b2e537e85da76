"""Every shipped game, under PettingZoo's and OpenSpiel's own tests."""

import pickle
from functools import partial
from operator import truediv

import pyspiel
import pytest
from open_spiel.python import observation
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability, minimax
from pettingzoo.test import api_test, seed_test

import houserules

# It advises against what PettingZoo's own board games do too: named agents, and a mask beside the observation.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")


@pytest.mark.parametrize("name", houserules.games())
def test_pettingzoo_api(name: str) -> None:
    env = houserules.pettingzoo.env(name, max_turns=20)
    for agent in env.possible_agents:
        env.action_space(agent).seed(1)
    api_test(env, num_cycles=100)


def test_a_seed_fixes_an_environment() -> None:
    seed_test(lambda: houserules.pettingzoo.env("magic-hats", max_turns=20), num_cycles=50)


def test_an_environment_rewards_the_winner_and_masks_what_is_illegal() -> None:
    env = houserules.pettingzoo.env("tic-tac-toe", rules=["misere"])
    env.reset()
    first, second = env.agents
    for action in (1, 4, 2, 5):
        env.step(action)
    assert env.observe(first)["action_mask"].tolist() == [0, 0, 0, 1, 0, 0, 1, 1, 1, 1]
    assert not env.observe(second)["action_mask"].any()
    with pytest.raises(houserules.IllegalMove):
        env.step(1)
    env.step(3)
    assert (env.rewards, env.terminations[first]) == ({first: -1, second: 1}, True)


@pytest.mark.parametrize("name", houserules.games())
def test_open_spiel_random_simulation(name: str) -> None:
    pyspiel.random_sim_test(houserules.open_spiel.game(name, max_turns=12), num_sims=1, serialize=False, verbose=False)


def test_an_open_spiel_game_is_made_again_from_its_name() -> None:
    texts = {"my rule.rules": "rule mine { forbid move(to) when to in row(1) }"}
    game = houserules.open_spiel.game("hex", ["my rule.rules"], {"size": 4}, texts=texts)
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)
    for again in (pyspiel.load_game(str(game)), pickle.loads(pickle.dumps(game))):
        assert len(again.new_initial_state().legal_actions()) == 12


def test_alpha_beta_finds_a_win_in_tic_tac_toe() -> None:
    game = houserules.open_spiel.game("tic-tac-toe")
    state = game.new_initial_state().child(5).child(2)
    assert minimax.alpha_beta_search(game, state, maximizing_player_id=0)[0] == 1


@pytest.mark.parametrize("name", ["kuhn-poker", "goofspiel", "evade"])
def test_a_resampled_state_looks_the_same_to_its_player(name: str) -> None:
    state = houserules.open_spiel.game(name).new_initial_state()
    while state.current_player() != 1:
        state.apply_action(state.legal_actions()[0])
    others = [state.resample_from_infostate(1, partial(truediv, n, 20)) for n in range(20)]
    assert {other.information_state_string(1) for other in others} == {state.information_state_string(1)}
    assert len({tuple(other.history()) for other in others}) > 1


def test_cfr_finds_the_value_of_kuhn_poker() -> None:
    game = houserules.open_spiel.game("kuhn-poker")
    solver = cfr.CFRPlusSolver(game)
    for _ in range(200):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    value = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)[0]
    assert value == pytest.approx(-1 / 18, abs=1e-3)
    assert exploitability.exploitability(game, policy) < 1e-2


def seen_of_deals(**kind: object) -> list[tuple[str, list[float]]]:
    """What the first seat observes of the deals jack-queen, jack-king and queen-king."""
    game = houserules.open_spiel.game("kuhn-poker")
    observer = observation.make_observation(game, pyspiel.IIGObservationType(**{"perfect_recall": False, **kind}))
    seen = []
    for picks in ((0, 0), (0, 1), (1, 1)):
        state = game.new_initial_state()
        for pick in picks:
            state.apply_action(state.legal_actions()[pick])
        observer.set_from(state, 0)
        seen.append((observer.string_from(state, 0), [] if observer.tensor is None else observer.tensor.tolist()))
    return seen


@pytest.mark.parametrize("recalls", [False, True])
def test_an_observation_holds_the_hands_that_it_is_asked_for(recalls: bool) -> None:
    private = pyspiel.PrivateInfoType
    one, same_hand, other_hand = seen_of_deals(perfect_recall=recalls, private_info=private.NONE)
    assert one == same_hand == other_hand
    one, same_hand, other_hand = seen_of_deals(perfect_recall=recalls, private_info=private.SINGLE_PLAYER)
    assert one == same_hand != other_hand
    one, same_hand, other_hand = seen_of_deals(perfect_recall=recalls, private_info=private.ALL_PLAYERS)
    assert one != same_hand != other_hand


def test_a_private_observation_holds_nothing_that_is_public() -> None:
    one, same_hand, other_hand = seen_of_deals(public_info=False)
    assert one == same_hand != other_hand
    assert sum(one[1]) == 2, "whose view it is, and one card"
    nothing = seen_of_deals(public_info=False, private_info=pyspiel.PrivateInfoType.NONE)[0]
    assert (nothing[0], any(nothing[1])) == ("", False)

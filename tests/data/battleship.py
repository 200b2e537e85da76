"""Prints random games of OpenSpiel's Battleship, for tests/suite/shapes.rs: python battleship.py GAMES > battleship.txt

A line is the winner, and then `action:digest:outcome` for each decision. The digest is of all the legal actions.
"""

import random
import sys

import pyspiel

game = pyspiel.load_game(
    "battleship",
    {
        "board_width": 10,
        "board_height": 10,
        "ship_sizes": "[5;4;3;3;2]",
        "ship_values": "[1;1;1;1;1]",
        "num_shots": 100,
        "allow_repeated_shots": False,
    },
)
random.seed(1)
for _ in range(int(sys.argv[1])):
    state, steps = game.new_initial_state(), []
    while not state.is_terminal():
        legal = state.legal_actions()
        action = random.choice(legal)
        steps.append(f"{action}:{sum((each + 1) ** 3 for each in legal)}")
        state.apply_action(action)
    seen = [state.information_state_string(player).split("/") for player in (0, 1)]
    shots = [iter([part[-1] for part in parts if part.startswith("shot_")]) for parts in seen]
    outcomes = ["-" if number < 10 else next(shots[number % 2]) for number in range(len(steps))]
    print(int(state.returns()[1] > 0), *map(":".join, zip(steps, outcomes, strict=True)))

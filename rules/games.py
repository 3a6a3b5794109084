"""The rule sets on offer. A new game is a folder and one line here."""

from typing import Any

from rules.fight import Fight
from rules.gurps import game as gurps
from rules.names import find
from rules.pool import game as pool
from rules.ruleset import RuleSet

GAMES: dict[str, RuleSet] = {
    "pool": pool,
    "gurps": gurps,
}
DEFAULT_RULES = next(iter(GAMES))
FORMS = {name: game.form for name, game in GAMES.items()}


def game_named(rules: str) -> RuleSet:
    return GAMES[find(rules, GAMES, "rule set")]


def game_of(fight: Fight[Any]) -> RuleSet:
    return GAMES[fight.rules]

"""Damage dice, and what a fighter's strength gives."""

from typing import Literal

from msgspec import Struct, structs

Kind = Literal["cr", "cut", "imp", "pi-", "pi", "pi+", "pi++", "burn", "cor", "tox", "fat"]
PIERCING: tuple[Kind, ...] = ("pi-", "pi", "pi+", "pi++")

# Thrust below ST 100 (B16): the highest ST that each entry covers, its dice and its adds.
_THRUST = (
    *((2, 1, -6), (4, 1, -5), (6, 1, -4), (8, 1, -3), (10, 1, -2), (12, 1, -1), (14, 1, 0)),
    *((16, 1, 1), (18, 1, 2), (20, 2, -1), (22, 2, 0), (24, 2, 1), (26, 2, 2), (28, 3, -1)),
    *((30, 3, 0), (32, 3, 1), (34, 3, 2), (36, 4, -1), (38, 4, 0), (44, 4, 1), (49, 5, 0)),
    *((54, 5, 2), (59, 6, 0), (64, 7, -1), (69, 7, 1), (74, 8, 0), (79, 8, 2), (84, 9, 0)),
    *((89, 9, 2), (94, 10, 0), (99, 10, 2)),
)


class Damage(Struct, frozen=True, omit_defaults=True):
    """(`dice`d + `adds`) x `times`. With no dice it is a flat amount."""

    dice: int
    adds: int = 0
    kind: Kind = "cr"
    times: int = 1
    divisor: float = 1  # of armor

    def plus(self, adds: int) -> "Damage":
        return structs.replace(self, adds=self.adds + adds)

    def __str__(self) -> str:
        amount = f"{self.dice}d{f'{self.adds:+}' if self.adds else ''}" if self.dice else str(self.adds)
        times = f"x{self.times}" if self.times != 1 else ""
        divisor = f"({self.divisor:g})" if self.divisor != 1 else ""
        return f"{amount}{times}{divisor} {self.kind}"


def thrust(st: int) -> Damage:
    for highest, dice, adds in _THRUST:
        if st <= highest:
            return Damage(dice, adds)
    return Damage(st // 10 + 1)

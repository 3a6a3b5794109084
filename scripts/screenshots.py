"""Photographs the local table in Chromium: `python scripts/screenshots.py [FOLDER]`.

With no folder, it remakes the README's picture. With one, it saves every screen that players see, at phone
and desktop widths. Needs the `dev` extra, and Chromium on PATH.
"""

import asyncio
import shutil
import sys
from importlib.resources import files
from pathlib import Path
from typing import Any
from unittest.mock import patch

from playwright.async_api import BrowserType

from bot.local.script import Script
from bot.local.table import Table, open_table, texts

WIDTHS = {"phone": 400, "desktop": 900}
README_PICTURE = Path(__file__).parent.parent / "docs" / "round.png"


def example(rules: str, *, until: str) -> list[str]:
    lines = (files("bot.local") / "examples" / f"{rules}.play").read_text(encoding="utf-8").splitlines()
    return lines[: next(n for n, line in enumerate(lines) if line.startswith(until))]


async def shoot(table: Table, lines: list[str], pictures: dict[Path, int], *, holding: str) -> None:
    """Play the lines, then photograph the newest message that holds this text."""
    script = Script(table, lambda event: None)
    for line in lines:
        await script.run(line)
    seen = reversed(table.messages(table.user))
    message = next(m for m in seen if holding in "".join(texts(m)))
    async with table.env.preview(table.channel, viewers=[table.user]) as preview:
        for path, width in pictures.items():
            await preview.screenshot(path, target=message, viewport=(width, 1600), allow_incomplete=True)


async def main(folder: Path | None) -> None:
    def both(name: str) -> dict[Path, int]:
        return {folder / f"{name}-{device}.png": width for device, width in WIDTHS.items()} if folder else {}

    async with open_table() as table:
        first_round = example("pool", until="# Round 2")
        await shoot(table, first_round, both("result") or {README_PICTURE: 620}, holding="I vault")
        if folder is None:
            return
        await shoot(table, ["as Ana", "click Attack"], both("menu"), holding="A target")
        await shoot(table, ["click Swing faster 1", "click Bandit 3"], both("plan"), holding="to hit")
        await shoot(table, ["/odds target:Bandit 5"], both("odds"), holding="Faster 1")
        await shoot(table, [], both("board"), holding="__foes__")
    async with open_table() as table:
        await shoot(table, example("gurps", until="click Retreat"), both("prompt"), holding="defend!")
    async with open_table() as table:
        await shoot(table, example("gurps", until="# The fight is yours"), both("turn"), holding="Double")


if __name__ == "__main__":
    launch = BrowserType.launch

    async def launch_installed(self: BrowserType, **options: Any) -> Any:
        options["executable_path"] = shutil.which("chromium")
        return await launch(self, **options)

    with patch.object(BrowserType, "launch", launch_installed):
        asyncio.run(main(Path(sys.argv[1]) if sys.argv[1:] else None))

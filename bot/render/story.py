"""Events as Markdown: a story first, with the arithmetic one step behind it in small print."""

from collections.abc import Iterable

from bot.render.text import plain
from rules.events import Event
from rules.ruleset import RuleSet
from rules.secrecy import for_players
from rules.table.story import tell
from rules.views import Passage
from rules.words import clip

_LONGEST_NOTE_DETAIL = 1500  # a whole imported sheet would bury the channel


def passages(game: RuleSet, events: Iterable[Event], *, vetted: bool = False) -> list[Passage]:
    """For the whole channel, unless the events are already `vetted` for their reader."""
    return [tell(game, event if vetted else for_players(event)) for event in events]


def blocks(told: Iterable[Passage]) -> list[str]:
    """One for each exchange, with all that followed from it."""
    runs: list[list[Passage]] = []
    for passage in told:
        if passage.kind == "sequel" and runs and runs[-1][0].kind in ("exchange", "sequel"):
            runs[-1].append(passage)
        else:
            runs.append([passage])
    return [_block(run) for run in runs]


def _block(run: list[Passage]) -> str:
    first = run[0]
    aside = f" · {plain(first.aside)}" if first.aside else ""
    if first.kind == "heading":
        return f"__**{plain(first.title)}**{aside}__" if aside else f"### {plain(first.title)}"
    if first.kind == "note":
        stress = f"**{plain(first.stress)}**" if first.stress else ""
        detail = f"\n-# {plain(clip(first.detail, _LONGEST_NOTE_DETAIL))}" if first.detail else ""
        return f"{first.icon} {stress}{plain(first.outcome)}{detail}"
    lead = f"`{first.lead}` " if first.lead else ""
    lines = [f"{lead}**{plain(first.title)}**{aside}"] if first.title else []
    lines += [f"> {plain(line)}" for passage in run for line in passage.say.splitlines()]
    if outcomes := [outcome for passage in run if (outcome := _outcome(passage))]:
        icon = next((passage.icon for passage in reversed(run) if passage.icon), "")
        lines.append(f"{icon} {' · '.join(outcomes)}".strip())
    if details := [plain(passage.detail) for passage in run if passage.detail]:
        lines.append(f"-# {' · '.join(details)}")
    return "\n".join(lines)


def _outcome(passage: Passage) -> str:
    parts = [plain(passage.outcome), passage.stress and f"**{plain(passage.stress)}**"]
    return ": ".join(part for part in parts if part)

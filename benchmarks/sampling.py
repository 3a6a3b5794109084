"""The launcher, under a profiler that samples CPU time from SIGUSR1 until the bot stops. Argument: PORT"""

import signal
import sys
from collections import Counter
from types import FrameType

from benchmarks.launcher import launch

# A sample goes to the innermost frame whose module starts with one of these.
_PARTS: dict[str | tuple[str, ...], str] = {
    "rules.": "the rules",
    "bot.render.": "rendering",
    ("bot.store.", "aiosqlite"): "storage",
    ("bot.", "cogs."): "the rest of the bot",
    "discord.": "discord.py",
    "aiohttp.": "aiohttp",
    "asyncio.": "asyncio",
}
_samples: Counter[str] = Counter()


def _sample(number: int, frame: FrameType | None) -> None:
    while frame:
        for prefix, part in _PARTS.items():
            if frame.f_globals.get("__name__", "").startswith(prefix):
                _samples[part] += 1
                return
        frame = frame.f_back


if __name__ == "__main__":
    signal.signal(signal.SIGPROF, _sample)
    signal.signal(signal.SIGUSR1, lambda *_: signal.setitimer(signal.ITIMER_PROF, 0.002, 0.002))
    launch(int(sys.argv[1]))
    signal.setitimer(signal.ITIMER_PROF, 0)
    print(", ".join(f"{part} {count / _samples.total():.0%}" for part, count in _samples.most_common()))

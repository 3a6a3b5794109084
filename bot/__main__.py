"""`python -m bot` is the `crossguard` command."""

import sys

from bot.cli import main

sys.exit(main())

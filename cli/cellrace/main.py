"""The `cellrace` command: its subcommands, and one line for each wrong call."""

import io
import os
import re
import sys
from importlib.metadata import version
from pkgutil import resolve_name

from cyclopts import App, CycloptsError, config

from cellrace.errors import UsageError

# Each is imported when it is called, so that `cellrace deal` does not wait for the services.
COMMANDS = {
    "serve": "cellrace.serve:serve",
    "gateway": "cellrace.services:gateway",
    "game": "cellrace.services:game",
    "daily": "cellrace.services:daily",
    "deal": "cellrace.deal_commands:deal",
    "solve": "cellrace.deal_commands:solve",
    "replay": "cellrace.deal_commands:replay",
    "bot": "cellrace.bot:bot",
    "status": "cellrace.status:status",
    "health": "cellrace.health:health",
    "backup": "cellrace.backups:backup",
    "restore": "cellrace.backups:restore",
    "repair": "cellrace.repair:repair",
    "new-archive": "cellrace.new_archive:new_archive",
    "admin": "cellrace.admin:admin",
}


def make_app(called: str | None = None) -> App:
    """The command, with only the subcommand `called` if there is such a one."""
    app = App(
        name="cellrace",
        help="Real-time multiplayer FreeCell. Every setting is a flag and a CELLRACE_* variable.",
        version=_version,
        config=config.Env("CELLRACE_", command=False),
        result_action="return_value",
    )
    for name in [called] if called in COMMANDS else COMMANDS:
        app.command(resolve_name(COMMANDS[name]), name=name)
        # A group of commands would otherwise print the version of cyclopts.
        for each in (app[name], *(app[name][inner] for inner in app[name])):
            each.version = _version
    return app


def _version() -> str:
    return version("cellrace")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name or a path may hold what the terminal's encoding does not.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = make_app(*sys.argv[1:2])(sys.argv[1:], print_error=False, exit_on_error=False)
    except (CycloptsError, UsageError) as error:
        message = " ".join(str(error).split())
        if isinstance(error, CycloptsError):
            # It quotes the words that it did not expect, and a URL may hold a secret.
            message = re.sub("://.*", "://…", message)
        print(f"cellrace: {message}", file=sys.stderr)
        status = 2
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        # Python would complain again when it flushes the closed pipe on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 141
    sys.exit(status or 0)

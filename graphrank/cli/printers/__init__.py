"""How each command prints what its function returns. Most need nothing but `analyses.tables`.

A printer gets the `Call`, and makes it. Its keywords are further options, declared as a public
function's are. A command with no public function is its printer alone.
"""

# The commands with a printer of their own, by its module. It is named as their last word.
PRINTED_BY = {
    "analyses": ["rank", "history", "news", "compare", "report", "export"],
    "forecasts": ["backtest", "predict", "simulate", "bracket", "select", "duals"],
    "studies": ["study dominance", "study leagues", "study schedule"],
    "graph": ["demo", "load", "recompute", "list", "drop", "serve"],
    "queries": ["query", "browse"],
    "server": ["db start", "db stop", "db status", "db password", "db backup", "db restore"],
}
PRINTERS = {command: module for module, commands in PRINTED_BY.items() for command in commands}


def printer_of(command: str) -> tuple[str, str]:
    """Its name and its module, which is imported only when the command runs."""
    name = command.split()[-1] if command in PRINTERS else "tables"
    return name, f"{__name__}.{PRINTERS.get(command, 'analyses')}"

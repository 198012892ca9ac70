"""Whether anything has changed, for the price of one round trip.

Neo4j numbers its committed transactions, and a session's bookmark holds the latest number. Each
write under graphrank's lock counts itself as it commits. What is left over is the edit clock: the
number of transactions by anyone else. While it stands still, nobody has edited the graph, not even
between a read and a write of ours.

A bookmark's form is not promised. With one of another form, every write moves the clock, so games
are read more often, and nothing is written just to note a reading.
"""

import base64
import re

from graphrank.store.database import Database
from graphrank.store.statements import statement

# In PackStream: a list of one database's id and transaction number, then an empty list.
BOOKMARK = re.compile(
    rb"\x91\xcc\x10(?P<database>.{16})(?:([\x00-\x7f])|\xc9(.{2})|\xca(.{4})|\xcb(.{8}))\x90", re.S
)


def position(database: Database) -> str:
    """Text that changes with every committed write, by graphrank or by anyone else."""
    return _look(database)[0]


def edit_clock(database: Database) -> str:
    """Text that changes with every write but those under the lock. Read it before the games."""
    before, (bookmark, own_writes) = position(database), _look(database)
    # With a write landing meanwhile, or a bookmark of another form, every write moves the clock.
    if before != bookmark or not re.fullmatch(r"FB:[\w+/]+=*", bookmark):
        return bookmark
    if not (found := BOOKMARK.fullmatch(base64.b64decode(bookmark.removeprefix("FB:")))):
        return bookmark
    transactions = int.from_bytes(b"".join(found.groups(b"")[1:]))
    return f"{found['database'].hex()}:{transactions - own_writes}"


def outlasts_our_writes(clock: str) -> bool:
    """Whether this reading is worth storing. If not, to store it would move the clock."""
    return re.fullmatch(r"[0-9a-f]{32}:-?\d+", clock) is not None


def _look(database: Database) -> tuple[str, int]:
    with database.session() as session:
        (writes,) = session.execute_read(lambda reader: reader.run(statement("own-writes")).value())
        return " ".join(sorted(session.last_bookmarks().raw_values)), writes

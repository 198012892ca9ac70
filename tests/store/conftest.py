import pytest


@pytest.fixture
def write(tmp_path):
    """Save a CSV whose rows are separated by spaces, and return its path."""

    def write(rows, name="games.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n".join(rows.split()) + "\n", encoding="utf-8")
        return path

    return write

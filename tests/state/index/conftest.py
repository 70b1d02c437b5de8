import pytest
from libraries import Library


@pytest.fixture
def library(tmp_path):
    library = Library(tmp_path / "dropdesk.db")
    library.database.set_meta("model", "toy")
    yield library
    library.database.close()

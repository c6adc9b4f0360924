import pytest

from nblab.state.storage.database import Database


@pytest.fixture(scope="session", autouse=True)
def temporary_home(tmp_path_factory):
    """No test reads or writes the work of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NBLAB_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture
def database(tmp_path):
    """Each call opens the same store again, as another process would."""
    opened = []
    yield lambda budget=2**30: opened.append(Database(tmp_path / "home", budget)) or opened[-1]
    for each in opened:
        each.close()

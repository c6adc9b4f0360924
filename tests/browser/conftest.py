import pytest
from browser.screen import Screen
from serving import chromium, serve


@pytest.fixture(scope="session")
def browser():
    with chromium() as instance:
        yield instance


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """The URL of `nblab`, started in an empty folder. Without a browser it is never started."""
    with serve(cwd=tmp_path_factory.mktemp("server")) as url:
        yield url


@pytest.fixture
def screen(browser, server):
    """Opens fresh browsers on the server."""
    screens = []
    yield lambda server=server, **options: screens.append(Screen(browser, server, **options)) or screens[-1]
    for opened in screens:
        opened.context.close()

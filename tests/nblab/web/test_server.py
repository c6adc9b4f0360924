"""What the server adds to Streamlit's: compressed scripts, host names, the cookie, and the page for phones."""

import gzip
import json
import os
import re
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from serving import NBLAB, serve

pytestmark = pytest.mark.slow


def get(url, **headers):
    with build_opener(ProxyHandler({})).open(Request(url, headers=headers)) as response:
        return response.headers, response.read()


@pytest.fixture(scope="module", params=["", "/lab"])
def server(request):
    settings = os.environ | {
        "STREAMLIT_SERVER_BASE_URL_PATH": request.param,
        "NBLAB_HOSTS": "https://Lab.test/, *.uni.test",
    }
    with serve(NBLAB, "--no-browser", env=settings, base=request.param) as url:
        yield url


def test_the_main_script_is_the_same_in_under_half_the_bytes(server):
    script = re.search(r'src="\.(/static/js/index[^"]+)"', get(f"{server}/")[1].decode())[1]
    plain = get(server + script)[1]
    headers, packed = get(server + script, **{"Accept-Encoding": "gzip, br"})
    assert (headers["Content-Encoding"], gzip.decompress(packed)) == ("gzip", plain)
    assert len(packed) < len(plain) / 2


def test_a_phone_gets_a_cookie_and_is_told_of_a_wrong_code(server):
    headers, page = get(f"{server}/join", Accept="text/html")
    assert b"Join a class" in page
    assert "HttpOnly" in headers["Set-Cookie"]
    assert "No class has this code" in json.loads(get(f"{server}/join/step?code=1")[1])["problem"]


@pytest.mark.parametrize("host", ["localhost:8501", "[::1]:8501", "127.0.0.2", "lab.test:443", "maths.uni.test"])
def test_loopback_and_named_hosts_are_answered(server, host):
    assert b"Join a class" in get(f"{server}/join", Host=host)[1]


@pytest.mark.parametrize("path", ["/", "/join/step?code=1", "/_stcore/health", "/_stcore/stream"])
@pytest.mark.parametrize("host", ["other.test", "localhost.other.test"])
def test_another_host_is_refused_and_told_the_way_in(server, host, path):
    socket = {"Upgrade": "websocket", "Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A" * 22 + "=="}
    with closing(HTTPConnection(urlsplit(server).netloc)) as connection:
        upgrade = socket | {"Connection": "Upgrade"} if path.endswith("stream") else {}
        connection.request("GET", urlsplit(server).path + path, headers={"Host": f"{host}:8501"} | upgrade)
        refusal = connection.getresponse()
        assert refusal.status == 403
        assert f"NBLAB_HOSTS={host} " in refusal.read().decode()

"""Behind a proxy that drops unknown cookies, and in another site's frame."""

import os
import re
import socket
from contextlib import contextmanager, suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from serving import serve

pytestmark = pytest.mark.slow
CSV = "colour,fruit\n" + "red,cherry\ngreen,quince\n" * 10


@contextmanager
def listening(handle):
    """The port of a server on loopback that gives each request's head, and its handler, to `handle`."""

    class Handler(StreamRequestHandler):
        def handle(self):
            head = b""
            while (line := self.rfile.readline()).strip():
                head += line
            with suppress(OSError):
                handle(head, self)

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as listener:
        listener.daemon_threads = True
        Thread(target=listener.serve_forever, daemon=True).start()
        yield listener.server_address[1]
        listener.shutdown()


def copy(read, destination):
    with suppress(OSError, ValueError):
        while chunk := read(65536):
            destination.sendall(chunk)
        destination.shutdown(socket.SHUT_WR)


@pytest.fixture
def proxy(server):
    """The URL of a proxy that passes on only Streamlit's own cookies."""

    def forward(head, client):
        known = b"; ".join(re.findall(rb"_streamlit_\w+=[^;\r]+", head))
        head = re.sub(rb"(?im)^cookie:[^\r]*", lambda _: b"Cookie: " + known, head)
        head = re.sub(rb"(?im)^connection: keep-alive", b"Connection: close", head)
        with socket.create_connection(("127.0.0.1", urlsplit(server).port)) as upstream:
            upstream.sendall(head + b"\r\n")
            Thread(target=copy, args=(client.rfile.read1, upstream), daemon=True).start()
            copy(upstream.recv, client.connection)

    with listening(forward) as port:
        yield f"http://127.0.0.1:{port}"


def test_behind_a_proxy_an_upload_outlasts_a_reload_and_is_nobody_elses(screen, proxy):
    tab = screen(server=proxy).open("").upload(CSV)
    tab.page.reload()
    tab.shows("quince")
    stranger = screen(server=proxy).open(tab.page.url).shows("the data is not in the link")
    assert "quince" not in stranger.page.content()


def test_a_browser_that_stores_nothing_is_told_what_a_reload_loses(screen, proxy):
    tab = screen(server=proxy)
    tab.page.add_init_script("Object.defineProperty(Storage.prototype, 'nblab_visitor', {get() { throw Error() }})")
    sidebar = tab.open("").page.get_by_test_id("stSidebar")
    expect(sidebar).to_contain_text("This browser blocks cookies here")
    expect(sidebar).not_to_contain_text("Kept for this browser")


def test_behind_a_proxy_each_phone_counts_once(screen, proxy):
    lecturer = screen(server=proxy).open("lessons", lesson="gaussian-line", step=1)
    lecturer.page.get_by_role("button", name="Start a class").click()
    link = lecturer.main.get_by_role("img", name="/join?code=").get_attribute("alt")
    for phone in (screen(width=390).page, screen(width=390).page):
        phone.goto(link)
        phone.get_by_role("button", name="A closed curve").click()
        expect(phone.get_by_role("button", pressed=True)).to_be_visible(timeout=30_000)
        phone.reload()
        expect(phone.get_by_role("button", pressed=True)).to_have_text("A closed curve", timeout=30_000)
    assert link.startswith(proxy)
    lecturer.shows("2 students have joined")


@contextmanager
def course_site(page, lab):
    """The lab's frame, in a page of another site."""
    reply = f'HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<iframe src="{lab}" width=1300 height=740></iframe>'
    with listening(lambda head, client: client.wfile.write(reply.encode())) as port:
        page.goto(f"http://localhost:{port}")
        yield page.frame_locator("iframe")


def test_in_another_sites_frame_the_page_leads_to_a_tab_that_can_upload(screen, server):
    page = screen().page
    with course_site(page, f"{server}/predict?data=iris") as lab, page.context.expect_page() as opened:
        lab.get_by_text("Uploading needs a cookie").wait_for()
        assert lab.locator("input[type=file]").count() == 0
        lab.get_by_role("link", name="Open in its own tab").click()
    opened.value.locator("input[type=file]").wait_for(state="attached", timeout=60_000)
    assert opened.value.url == f"{server}/predict?data=iris"


def test_with_the_documented_settings_a_frame_uploads_and_keeps_the_file(screen):
    settings = {"STREAMLIT_SERVER_XSRF_COOKIE_SAME_SITE": "none", "STREAMLIT_SERVER_XSRF_COOKIE_PARTITIONED": "true"}
    page = screen().page
    with serve(env=os.environ | settings) as server, course_site(page, server) as lab:
        lab.locator("input[type=file]").set_input_files({"name": "a.csv", "mimeType": "", "buffer": CSV.encode()})
        expect(lab.locator("body")).to_contain_text("quince", timeout=60_000)
        page.frames[1].goto(page.frames[1].url)
        expect(lab.locator("body")).to_contain_text("quince", timeout=60_000)

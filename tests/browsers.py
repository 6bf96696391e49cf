"""Real browsers and a real reverse proxy, all kept to this machine."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
_NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
    server {{
        listen 127.0.0.1:{port};
        location /tools/concepts/ {{
            proxy_pass {server}/;
            proxy_set_header Host $http_host;
            client_max_body_size 10k;
        }}
        location /host-replaced/ {{ proxy_pass {server}/; }}
    }}
}}"""


def program(package, *other_names):
    """A missing one skips the test, except in CI."""
    folders = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    found = next(filter(None, (shutil.which(name, path=folders) for name in (package, *other_names))), None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{package} is not on PATH: apt-get install {package}")
    return found


def launch(playwright, name="chromium", **options):
    if name == "chromium":
        path = program("chromium", "chromium-browser", "google-chrome")
        return playwright.chromium.launch(executable_path=path, args=QUIET, **options)
    # This channel drives an ordinary Firefox, where the default needs Playwright's own build.
    path, offline = program("firefox-esr", "firefox"), {"network.dns.disabled": True}
    return playwright.firefox.launch(channel="moz-firefox", executable_path=path, firefox_user_prefs=offline, **options)


def wait_for(condition, pause=time.sleep):
    for _ in range(600):
        if result := condition():
            return result
        pause(0.05)
    raise TimeoutError


@contextmanager
def proxied(server, folder):
    """The address of an nginx that has the server under /tools/concepts/ and /host-replaced/."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    (folder / "nginx.conf").write_text(_NGINX.format(port=port, server=server))
    with subprocess.Popen([program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            wait_for((folder / "nginx.pid").exists)  # which it writes once it listens
            yield f"http://127.0.0.1:{port}"
        finally:
            nginx.terminate()

"""workflows/mirror.sh, against a server of invented files on loopback."""

import hashlib
import os
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from workbench import snapshot, write

SCRIPT = Path(__file__).parents[1] / "workflows/mirror.sh"
FIRST = "pubmed26n0001.xml.gz"
pytestmark = pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")


def publish(name, content, part="baseline"):
    write(f"nlm/{part}/{name}", content)
    write(f"nlm/{part}/{name}.md5", f"MD5({name})= {hashlib.md5(content).hexdigest()}\n")


@pytest.fixture(params=["http", "file"])
def mirror(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    publish(FIRST, b"one")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "nlm")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        place = f"127.0.0.1:{server.server_port}" if request.param == "http" else tmp_path / "nlm"
        env = os.environ | {"NLM_URL": f"{request.param}://{place}", "no_proxy": "127.0.0.1"}
        yield lambda part="baseline": subprocess.run(
            [SCRIPT, part, "our dumps"], env=env, capture_output=True, text=True
        )
        server.shutdown()


def test_only_missing_and_corrupt_files_are_fetched(mirror):
    publish("pubmed26n0002.xml.gz", b"two")
    assert mirror().returncode == 0
    write("our dumps/baseline/pubmed26n0002.xml.gz", b"twx")
    inode = Path("our dumps/baseline", FIRST).stat().st_ino
    assert mirror().returncode == 0
    assert snapshot("our dumps") == snapshot("nlm")
    assert Path("our dumps/baseline", FIRST).stat().st_ino == inode


def test_a_download_that_fails_its_checksum_is_not_kept(mirror):
    write(f"nlm/baseline/{FIRST}", b"onx")
    done = mirror()
    assert done.returncode == 1 and FIRST in done.stderr and not snapshot("our dumps")


def test_a_folder_keeps_to_one_year(mirror):
    mirror()
    before = snapshot("our dumps")
    publish("pubmed27n1300.xml.gz", b"new", "updatefiles")
    done = mirror("updatefiles")
    assert done.returncode == 1 and "new folder" in done.stderr and snapshot("our dumps") == before

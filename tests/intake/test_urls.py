"""URLs: a web server and an S3 server, both started here on loopback.

The S3 tests need SeaweedFS's `weed` on the PATH, and are skipped without it. .ci/run installs it.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import fsspec
import pytest

from chempipe import Corpus
from chempipe.intake import intake, urls
from chempipe.locations import public_url
from workbench import archive, article, citation, medline, snapshot, titles, write

KEY, SECRET = "invented-key", "invented-secret"


@pytest.fixture(autouse=True)
def no_other_address(bench, monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(("AWS_", "FSSPEC_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    for name in "AWS_SHARED_CREDENTIALS_FILE", "AWS_CONFIG_FILE":
        monkeypatch.setenv(name, str(tmp_path / "absent"))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setattr(urls, "_PAUSES", (0, 0))


def all_that_is_kept():
    stored = [*snapshot("corpus").values(), *snapshot("annotations").values()]
    return b"".join(stored).decode(errors="replace")


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://me:p@ss@host/a@b.xml", "https://host/a@b.xml"),
        ("https://token@host:8080/a.xml#part", "https://host:8080/a.xml"),
        ("https://host:8080/a@b.xml", "https://host:8080/a@b.xml"),
        ("s3://key:se/cr+et@bucket/a", "s3://bucket/a"),
    ],
)
def test_a_url_is_shown_without_its_credentials(url, shown):
    assert public_url(url) == shown


def test_any_file_system_of_fsspecs_is_read(bench):
    write("in/deep/a.xml", article(1, "One"))
    url = Path("in").resolve().as_uri()
    assert Corpus(create=True).ingest(url).documents == 1
    assert bench.json("ingest", url)["unchanged"] == 1
    assert "fsspec knows no such URL" in bench.run("ingest", "nonsense://a", status=1).stderr


@pytest.fixture
def web(bench):
    """Serves the folder `site`. Each status in `web.faults` answers one request."""

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            server.gets.append(self.path)
            self.send_error(server.faults.pop()) if server.faults else super().do_GET()

        def log_message(self, *args):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory="site"))
    server.faults, server.gets = [], []
    server.url = f"http://me:{SECRET}@127.0.0.1:{server.server_port}"
    threading.Thread(target=partial(server.serve_forever, 0.01), daemon=True).start()
    with server:
        yield server
        server.shutdown()


def test_a_web_servers_files_and_archives(bench, web):
    medline("site/pubmed26n0001.xml.gz", citation(1, "One"))
    archive("site/a.tar.gz", {"two.txt": "Two"})
    archive("site/b.zip", {"three.txt": "Three"})
    write("site/four.txt", "Four")
    given = [f"{web.url}/{name}?token={SECRET}" for name in sorted(snapshot("site"))]
    web.faults += [503]
    said = bench.run("annotate", *given).stderr + bench.run("status", "--inputs").stdout
    assert titles() == [("1", "One"), ("four", "Four"), ("three", "Three"), ("two", "Two")]
    assert Path("annotations/pubmed26n0001-000.pubtator").exists()
    web.gets.clear()
    assert bench.json("ingest", *given)["unchanged"] == 4 and not web.gets

    for faults, message in (
        ([], "nothing is there"),
        ([403] * 9, "denied"),
        ([500] * 9, "status 500"),
    ):
        web.faults[:] = faults
        said += (error := bench.run("ingest", f"{web.url}/no?token={SECRET}", status=1).stderr)
        assert message in error
    assert SECRET not in said + all_that_is_kept()
    assert bench.json("remove", *given[:2])["documents"] == 2


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    """An S3 server whose bucket `open` anyone may read."""
    if not shutil.which("weed"):
        pytest.skip("SeaweedFS is not installed")
    folder = tmp_path_factory.mktemp("s3")
    owner = {"accessKey": KEY, "secretKey": SECRET}
    identities = [
        {"name": "owner", "credentials": [owner], "actions": ["Admin", "Read", "List", "Write"]},
        {"name": "anonymous", "actions": ["Read:open", "List:open"]},
    ]
    write(folder / "s3.json", json.dumps({"identities": identities}))
    names = [
        f"{part}.port{kind}"
        for part in ("s3", "master", "volume", "filer")
        for kind in ("", ".grpc")
    ]
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in names]
        ports = [one.getsockname()[1] for one in sockets]
    options = [f"-{name}={port}" for name, port in zip(names, ports, strict=True)]
    options += ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-dir=."]
    options += ["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-master.peers=none"]
    options += ["-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock", "-volume.max=32"]
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(["weed", "server", *options], cwd=folder, stderr=log)
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if server.poll() is not None or not probe.connect_ex(("127.0.0.1", ports[0])):
                    break
            time.sleep(0.1)
        assert server.poll() is None, (folder / "log").read_text()[-2000:]
        yield f"http://127.0.0.1:{ports[0]}"
    finally:
        server.kill()
        server.wait()


@pytest.fixture
def s3(endpoint, no_other_address, monkeypatch):
    """The owner's client. chempipe's own has the endpoint, and no credentials."""
    monkeypatch.setenv("AWS_ENDPOINT_URL", endpoint)
    fsspec.get_filesystem_class("s3").clear_instance_cache()
    owner = fsspec.filesystem("s3", key=KEY, secret=SECRET, endpoint_url=endpoint)
    for bucket in {"open", "closed"} - set(owner.ls("")):
        owner.mkdir(bucket)
    return owner


def put(s3, folder, number, text, version=1):
    stem = f"{folder}/PMC{number}.{version}/PMC{number}.{version}"
    s3.pipe({f"{stem}.xml": article(number, text, version).encode(), f"{stem}.txt": b"Text"})


def test_a_public_bucket_is_read_anonymously_and_then_only_what_is_new(bench, s3, monkeypatch):
    monkeypatch.setattr(urls, "_PAGE", 3)
    monkeypatch.setattr(intake, "FEW_FILES", 0)
    fetched, fetch = [], urls._s3_object
    monkeypatch.setattr(urls, "_s3_object", lambda url: fetched.append(url) or fetch(url))
    for number in range(1, 6):
        put(s3, "open/pmc", number, "First")
    put(s3, "open/pmc-other", 9, "Not asked for")
    summary = bench.json("annotate", "s3://open/pmc")
    assert (summary["documents"], summary["ingested"]["passed_over"], len(fetched)) == (5, 5, 5)

    fetched.clear()
    put(s3, "open/pmc", 1, "First")  # the same bytes, and so the same ETag
    put(s3, "open/pmc", 2, "Changed")
    put(s3, "open/pmc", 3, "Corrected", version=2)
    assert bench.json("annotate", "s3://open/pmc/")["annotated"] == len(fetched) == 2
    assert titles()[:3] == [("PMC1", "First"), ("PMC2", "Changed"), ("PMC3", "Corrected")]
    shutil.rmtree("corpus/documents")
    assert bench.json("annotate")["documents"] == 5
    assert bench.json("remove", "s3://open/pmc/PMC3*")["documents"] == 4
    assert bench.json("ingest", "s3://open/pmc/PMC3")["files"] == 2
    assert "no input files" in bench.run("ingest", "s3://open/absent/", status=1).stderr


def test_credentials_open_a_bucket_and_are_kept_nowhere(bench, s3, monkeypatch):
    s3.pipe("closed/a.tar.gz", archive("a.tar.gz", {"a.txt": "One"}).read_bytes())
    s3.pipe("closed/b.txt", b"Two")
    said = bench.run("annotate", "s3://closed", f"s3://{KEY}:{SECRET}@closed", status=1).stderr
    assert "access was denied" in said and "AWS_ACCESS_KEY_ID" in said
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", KEY)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)
    said += bench.run("annotate", "s3://closed/a.tar.gz", "s3://closed/b.txt").stderr
    assert titles() == [("a", "One"), ("b", "Two")]
    assert "invented-" not in said + all_that_is_kept()


def test_the_pmc_workflow(s3):
    put(s3, "open", 77, "Lithium caused tremor.")
    script = Path(__file__).parents[2] / "workflows/pmc.sh"
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "PMC_SOURCE": "s3://open/PMC*"}
    subprocess.run([script, "pmc", "--gpus", "0"], env=environment, check=True)
    assert titles("pmc/annotations") == [("PMC77", "Lithium caused tremor.")]

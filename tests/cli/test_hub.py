"""Publishing, against a stand-in for the Hugging Face Hub on the loopback address."""

import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Hub(BaseHTTPRequestHandler):
    def do_POST(self):
        body, server = self.rfile.read(int(self.headers["Content-Length"])), self.server
        status, answer = 200, {}
        if self.headers["Authorization"] != "Bearer right":
            status, answer = 401, {"error": "Invalid token"}
        elif self.path == "/api/repos/create":
            server.created = request = json.loads(body)
            prefix = "datasets/" if request.get("type") == "dataset" else ""
            answer = {"url": f"{server.address}/{prefix}ada/{request['name']}"}
        elif "/preupload/" in self.path:
            files = json.loads(body)["files"]
            answer = {
                "files": [
                    {"path": each["path"], "uploadMode": "regular", "shouldIgnore": False} for each in files
                ]
            }
        elif "/commit/" in self.path:
            entries = [
                entry["value"] for entry in map(json.loads, body.splitlines()) if entry["key"] == "file"
            ]
            server.commits[self.path] = {
                entry["path"]: base64.b64decode(entry["content"]) for entry in entries
            }
            answer = {"commitUrl": f"{server.address}/ada/k/commit/0", "commitOid": "0"}
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.address, server.commits = f"http://127.0.0.1:{server.server_port}", {}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        settings = {"HF_ENDPOINT": server.address, "HF_TOKEN": "right", "HF_HOME": str(tmp_path / "home")}
        for name, value in (
            settings | {"HF_HUB_DISABLE_XET": "1", "HF_HUB_OFFLINE": "0", "no_proxy": "*"}
        ).items():
            monkeypatch.setenv(name, value)
        yield server
        server.shutdown()


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_one_flag_publishes_a_dataset_or_a_model_whole_and_in_private(cli, hub, tmp_path):
    cli("generate", "k", "--episodes", 20, "--out", tmp_path / "d", "--push-to-hub", "ada/k")
    assert hub.created.get("private") or hub.created.get("visibility") == "private"
    cli(
        "train",
        tmp_path / "d",
        "--width",
        24,
        "--max-steps",
        1,
        "--out",
        tmp_path / "m",
        "--push-to-hub",
        "ada/k",
    )
    assert hub.commits == {
        "/api/datasets/ada/k/commit/main": contents(tmp_path / "d"),
        "/api/models/ada/k/commit/main": contents(tmp_path / "m"),
    }


def test_a_heuristic_is_published_with_its_card(cli, hub, tmp_path):
    cli("heuristic", "k", "--rounds", 1, "--out", tmp_path / "h", "--push-to-hub", "ada/k")
    assert hub.commits == {"/api/models/ada/k/commit/main": contents(tmp_path / "h")}
    assert b"# A priority heuristic" in contents(tmp_path / "h")["README.md"]


def test_a_users_own_files_in_the_folder_are_not_published(cli, hub, tmp_path):
    cli("generate", "k", "--episodes", 2, "--out", tmp_path / "d")
    (tmp_path / "d" / "notes.txt").write_text("private")
    (tmp_path / "d" / "data" / "more.txt").write_text("private")
    cli("-c", f"import dt_alma; dt_alma.publish({str(tmp_path / 'd')!r}, 'ada/k')", program="python")
    (published,) = hub.commits.values()
    assert set(contents(tmp_path / "d")) - set(published) == {"notes.txt", "data/more.txt"}


def test_a_refused_upload_keeps_the_result(cli, hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "wrong")
    result = cli(
        "generate", "k", "--episodes", 2, "--out", tmp_path / "d", "--push-to-hub", "ada/k", ok=False
    )
    assert "is saved, but could not be published" in result.stderr
    cli("check", tmp_path / "d")


def test_a_pretrained_model_with_no_network_is_one_message(cli, small_dataset, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    result = cli("train", small_dataset, "--model", "ada/unfetched", "--out", tmp_path / "m", ok=False)
    (line,) = result.stderr.splitlines()
    assert "ada/unfetched: cannot open this causal language model" in line
    assert not list(tmp_path.glob("m*"))

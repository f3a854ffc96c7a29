"""A mirror of the hub on this computer."""

import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

WEIGHTS = "pytorch_model.bin"


class Mirror(ThreadingHTTPServer):
    def __init__(self, repositories):
        super().__init__(("127.0.0.1", 0), Handler)
        self.repositories, self.requests, self.spoil = repositories, [], bytes
        self.address = f"http://127.0.0.1:{self.server_port}"


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.command, self.path, self.headers.get("Authorization")))
        repository, _, file = self.path.strip("/").partition("/resolve/")
        folder = self.server.repositories.get(repository)
        path = folder and folder / file.rpartition("/")[2]
        content = path.read_bytes() if path and path.exists() else b""
        self.send_response(200 if content else 404)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()
        return self.server.spoil(content) if file.endswith(WEIGHTS) else content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@contextmanager
def serving(repositories, monkeypatch):
    with Mirror(repositories) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", server.address)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("HF_TOKEN", "for-the-hub-alone")
        yield server
        server.shutdown()

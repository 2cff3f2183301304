import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = body["messages"][-1]["content"]
        with server.lock:
            server.asked.append({**body, "prompt": prompt, "key": self.headers["Authorization"]})
            default = f"Born in London. Reply {len(server.asked)}."
        reply = next((reply for part, reply in server.replies.items() if part in prompt), default)
        text, finish = reply if isinstance(reply, tuple) else (reply, "stop")
        choice = {"message": {"content": text}, "finish_reason": finish}
        status, content = (
            (text, {"error": {"message": "no"}}) if isinstance(text, int) else (200, {"choices": [choice]})
        )
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def subject_server():
    """Numbers its replies. `replies` maps part of a prompt to a text, (text, finish reason) or a status."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.asked, server.replies, server.lock = [], {}, threading.Lock()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()

"""A web server on loopback that serves whichever release was last copied into its folder."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

ROWS = """- [ ] The page has a title
  - Verify: `grep -q Shop index.html`

- [deployed] The page is live at {{deploy_url}}
  - Verify: `curl -fsS --noproxy '*' "$DEPLOY_URL/" | grep -q Shop`
"""


class Site:
    def __init__(self, folder):
        self.folder, self.url, self.failures_left, self.health_requests = folder, "", 0, 0

    @property
    def page(self):
        live = self.folder / "live.html"
        return live.read_text() if live.exists() else ""

    @property
    def settings(self):
        ship = f"cp {self.folder}/live.html {self.folder}/previous.html || true; cp index.html {self.folder}/live.html"
        deploy = {"cmd": ship, "url": self.url, "health": "{{deploy_url}}/health", "health_interval": 0.05}
        return {"deploy": deploy, "rollback": {"cmd": f"cp {self.folder}/previous.html {self.folder}/live.html"}}


@contextmanager
def serving(folder):
    site = Site(folder)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            is_starting = self.path == "/health" and site.failures_left > 0
            site.health_requests += self.path == "/health"
            site.failures_left -= is_starting
            self.send_response(503 if is_starting else 200)
            self.end_headers()
            self.wfile.write(site.page.encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        site.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield site
        server.shutdown()

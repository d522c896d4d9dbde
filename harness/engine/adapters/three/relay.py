"""Passes shadowbench's messages to a page in Chromium, over pipes, and handles the files that a page cannot."""

import base64
import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from typing import Any, NoReturn

HERE = Path(__file__).resolve().parent


def give_up(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(2)


def find_three() -> Path:
    """The package that THREE names, or else the one that Node would find from the working folder."""
    named = os.environ.get("THREE")
    above = [Path.cwd(), *Path.cwd().parents]
    for package in [Path(named)] if named else [folder / "node_modules/three" for folder in above]:
        if (package / "build/three.module.js").is_file():
            return package.resolve()
    give_up("three.js was not found. Run `npm install three` here, or set THREE to that package's folder.")


def find_rule(arguments: list[str]) -> Path:
    if len(arguments) != 1:
        give_up("three.js leaves invalidation to you. Give one --engine-arg: naive, complete, or your rule's file.")
    shipped = arguments[0] in ("naive", "complete")
    rule = HERE / "rules" / f"{arguments[0]}.js" if shipped else Path(arguments[0])
    if not rule.is_file():
        give_up(f"The rule {rule} is not a file. The shipped ones are naive and complete.")
    return rule.resolve()


class Page:
    """An empty page that may import local modules. Chromium's protocol uses descriptors 3 and 4, and no port."""

    def __init__(self, folder: Path, three: Path) -> None:
        chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        if chromium is None:
            give_up("chromium was not found. On Debian: sudo apt-get install chromium")
        imports = json.dumps({"imports": {"three": (three / "build/three.module.js").as_uri()}})
        (folder / "page.html").write_text(f'<!doctype html><script type="importmap">{imports}</script>')
        ours, theirs = socket.socketpair()
        flags = [
            "--headless", "--remote-debugging-pipe", "--allow-file-access-from-files", "--no-first-run",
            "--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage",
            "--enable-unsafe-swiftshader", "--host-resolver-rules=MAP * ~NOTFOUND",
            f"--user-data-dir={folder / 'profile'}",
        ]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")  # Chromium refuses to start as root without it.
        self.browser = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&0 </dev/null', "sh", chromium, *flags, "about:blank"],
            stdin=theirs.fileno(),
            env={**os.environ, "XDG_CONFIG_HOME": str(folder), "XDG_CACHE_HOME": str(folder)},
        )
        theirs.close()
        self.pipe = ours
        self.unread = b""
        self.calls = 0
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = {"sessionId": self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]}
        self.call("Page.navigate", url=(folder / "page.html").as_uri())
        while not self.evaluate("location.protocol === 'file:' && document.readyState === 'complete'"):
            pass

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            more = self.pipe.recv(1 << 20)
            if not more:
                give_up("Chromium has ended.")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method: str, **params: object) -> Any:
        self.calls += 1
        self.pipe.sendall(json.dumps({"id": self.calls, "method": method, "params": params, **self.session}).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.calls:
            if reply.get("method") == "Inspector.targetCrashed":
                give_up("The page has crashed.")
        if "error" in reply:
            give_up(f"{method}: {reply['error']}")
        return reply["result"]

    def evaluate(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in reply:
            give_up(reply["result"].get("description", "The page threw an exception."))
        return reply["result"].get("value")


def relay(page: Page, message: dict[str, Any]) -> Any:
    for texture in message.get("textures", {}).values():
        if texture is not None:
            texture["pixels"] = base64.b64encode(Path(texture["file"]).read_bytes()).decode()
    answer = page.evaluate(f"adapter.answer(JSON.parse({json.dumps(json.dumps(message))}))")
    if "pixels" in answer:
        Path(message["file"]).write_bytes(base64.b64decode(answer.pop("pixels")))
    return answer


def main() -> None:
    rule = find_rule(sys.argv[1:])
    page = Page(Path(os.environ["TMPDIR"]), find_three())
    modules = json.dumps([(HERE / "page.js").as_uri(), rule.as_uri()])
    page.evaluate(
        f"Promise.all({modules}.map((url) => import(url)))"
        ".then(([page, rule]) => { window.adapter = new page.Adapter(rule.default); })"
    )
    with socket.create_connection(("127.0.0.1", int(os.environ["SHADOWBENCH_PORT"]))) as connection:
        connection.sendall(os.environ["SHADOWBENCH_TOKEN"].encode() + b"\n")
        for line in connection.makefile("rb"):
            message = json.loads(line)
            if message["type"] == "quit":
                break
            connection.sendall(json.dumps(relay(page, message)).encode() + b"\n")
    page.browser.terminate()


main()

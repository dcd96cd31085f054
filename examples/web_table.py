#!/usr/bin/env python3
"""Runs each strategy on three real web apps, and prints the table of docs/benchmarks.md.

It gets the apps with npm and serves them on loopback. A run that has ended is kept in the folder and not made again.
"""

import argparse
import functools
import http.server
import json
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path

# The package, the folder that is served, and the first page.
APPS = {
    "todomvc": ("todomvc@0.1.1", "examples/backbone", ""),
    "tiddlywiki": ("tiddlywiki@5.4.1", "site", "empty.html"),
    "svgedit": ("svgedit@7.4.1", "dist/editor", ""),
}
STRATEGIES = ["random", "forward", "epidroid", "full"]
OPTIONS = [
    *("--no-config", "--reset", "clear", "--allow", "deleting"),
    "--browser-arg=--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--browser-arg=--no-proxy-server",
]


class Files(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def install(name: str, folder: Path) -> Path:
    package, served, _ = APPS[name]
    app = folder / name
    if not (app / served).is_dir():
        app.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["npm", "pack", "--silent", package], cwd=app, text=True).split()[-1]
        subprocess.check_call(["tar", "xzf", archive, "--strip-components=1"], cwd=app)
        if name == "tiddlywiki":
            build = ["node", "tiddlywiki.js", "editions/empty", "--output", served, "--build", "empty"]
            subprocess.check_call(build, cwd=app, stdout=sys.stderr)
    return app / served


def call(options: argparse.Namespace, *arguments: object) -> str | None:
    """Exit code 1 says that something was found."""
    done = subprocess.run([options.epiweave, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode not in (0, 1):
        print(done.stderr.strip().rpartition("\n")[2], file=sys.stderr)
        return None
    return done.stdout


def measure(options: argparse.Namespace, address: str, strategy: str, session: Path) -> dict[str, object] | None:
    shutil.rmtree(session, ignore_errors=True)
    budget = ["--strategy", strategy, "--events", options.events, "--seed", options.seed]
    started = time.monotonic()
    if call(options, "explore", address, "--headless", "--session", session, *budget, *OPTIONS) is None:
        return None
    seconds = time.monotonic() - started
    summary = json.loads(call(options, "summary", session, "--json"))
    confirmed = [it["id"] for it in summary["dependencies"] if it["status"] == "confirmed"]
    chosen = confirmed[: options.replays]
    replays = [call(options, "replay", session, name, "--no-record", "--json", *OPTIONS) for name in chosen]
    held = sum(bool(replay) and json.loads(replay)["result"] == "held" for replay in replays)
    coverage, plans = summary["coverage"], summary["replay"]
    return {
        "Events": summary["events"],
        "Functions beyond load": coverage.get("beyond_load", 0),
        "Covered": f"{coverage['covered']} of {coverage['total']}",
        "Pages": len(summary["pages"]),
        "Confirmed": len(confirmed),
        "Held on replay": f"{held} of {len(chosen)}",
        "Plans run to the end": f"{plans['succeeded']} of {plans['attempted']}",
        "Events a second": round(summary["events"] / seconds, 1),
    }


def rows(options: argparse.Namespace) -> Iterator[dict[str, object]]:
    for name in options.apps:
        files = functools.partial(Files, directory=install(name, options.folder))
        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            address = f"http://127.0.0.1:{server.server_port}/{APPS[name][2]}"
            for strategy in options.strategies:
                run = f"{name}-{strategy}-{options.events}-{options.seed}"
                kept = options.folder / f"{run}.json"
                figures = json.loads(kept.read_text()) if kept.exists() else None
                figures = figures or measure(options, address, strategy, options.folder / run)
                if figures:
                    kept.write_text(json.dumps(figures))
                    yield {"App": name, "Strategy": strategy, **figures}
            server.shutdown()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the apps and the sessions")
    parser.add_argument("--epiweave", default="target/release/epiweave")
    parser.add_argument("--apps", nargs="+", choices=APPS, default=list(APPS))
    parser.add_argument("--strategies", nargs="+", choices=STRATEGIES, default=STRATEGIES)
    parser.add_argument("--events", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--replays", type=int, default=10, help="the most dependencies replayed for one run")
    options = parser.parse_args()
    count = 0
    for count, row in enumerate(rows(options), 1):
        if count == 1:
            print("| " + " | ".join(row) + " |\n" + "|---" * len(row) + "|")
        print("| " + " | ".join(map(str, row.values())) + " |", flush=True)
    return 0 if count == len(options.apps) * len(options.strategies) else 3


if __name__ == "__main__":
    sys.exit(main())

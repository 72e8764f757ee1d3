#!/usr/bin/env python3
"""A reference harness: creates a match, runs one driver process per seat, and prints the standings.

    meerkat token --name me | python3 drivers/arena.py scripted random 'mine=python3 my_agent.py'

A seat is a built-in policy (scripted, planner, random, idle), ai-anchor, or LABEL=COMMAND. A command gets
MEERKAT_URL and its own seat's MEERKAT_TOKEN. The harness token comes on standard input, which keeps it
out of every environment and command line that a driver could read.
"""

import argparse
import http.client
import json
import os
import shlex
import shutil
import subprocess
import sys
import time
import urllib.error
import urllib.request
import uuid
from pathlib import Path

POLICIES = ("scripted", "planner", "random", "idle")
INHERITED = ("PATH", "HOME", "TMPDIR", "LANG", "TZ", "XDG_CACHE_HOME")
TRANSIENT = (429, 502, 503, 504)
RESTARTS_ALLOWED = 5


def call(url, method="GET", token=None, body=None, attempts=1):
    """Retries what is transient. The idempotency key makes that safe."""
    headers = {"Content-Type": "application/json", "Idempotency-Key": str(uuid.uuid4())}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    request = urllib.request.Request(url, body and json.dumps(body).encode(), headers, method=method)
    for attempt in range(attempts):
        time.sleep(min(attempt, 5))
        try:
            with urllib.request.urlopen(request, timeout=600) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            fault = f"{error.code} {error.read().decode(errors='replace')}"
            if error.code not in TRANSIENT:
                break
        except (OSError, http.client.HTTPException) as error:
            fault = f"{error}; is `meerkat serve` running there?"
    sys.exit(f"arena: {method} {url}: {fault}")


def parse_seat(text):
    """The seat's label, and its driver's command; None where the engine plays."""
    label, _, command = text.partition("=")
    if command:
        return label, shlex.split(command)
    if label.lower() == "ai-anchor":
        return label, None
    if label.lower() in POLICIES:
        beside = Path(__file__).resolve().parent.parent / "bin" / "meerkat"
        return label, [str(beside) if beside.exists() else "meerkat", "drive", "--policy", label]
    raise argparse.ArgumentTypeError(f"{text!r} is not {', '.join(POLICIES)}, ai-anchor or LABEL=COMMAND")


class Driver:
    """One seat's process. Its environment is built from an allow-list, so it holds no other credential."""

    def __init__(self, command, url, token, passed):
        self.command = command
        self.env = {name: os.environ[name] for name in (*INHERITED, *passed) if name in os.environ}
        self.env.update(MEERKAT_URL=url, MEERKAT_TOKEN=token)
        self.restarts = 0
        self.start()

    def start(self):
        self.process = subprocess.Popen(self.command, env=self.env, stdin=subprocess.DEVNULL, stdout=sys.stderr)

    def restart_if_crashed(self):
        if self.process.poll() and self.restarts < RESTARTS_ALLOWED:
            self.restarts += 1
            self.start()

    def stop(self):
        try:
            self.process.wait(timeout=2)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("seats", nargs="*", type=parse_seat, metavar="SEAT", help="default: six scripted")
    parser.add_argument("--url", default=os.environ.get("MEERKAT_URL", "http://127.0.0.1:8080"))
    parser.add_argument("--scenario", default="arena-short")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--turns", type=int)
    parser.add_argument("--pass-env", action="append", default=[], metavar="LABEL=NAME",
                        help="give that seat's driver this variable too, such as its provider's key")
    parser.add_argument("--json", action="store_true", help="print the final scoreboard as JSON")
    args = parser.parse_intermixed_args()
    args.seats = args.seats or [parse_seat("scripted")] * 6
    args.url = args.url.rstrip("/")
    for _, command in args.seats:
        if command and not shutil.which(command[0]):
            parser.error(f"there is no command {command[0]!r}")
    if sys.stdin.isatty():
        parser.error("pipe the harness token in: meerkat token --name NAME | python3 arena.py")
    return args


def main():
    args = parse_arguments()
    token = sys.stdin.read().strip()
    order = {"scenario": args.scenario, "challengers": [label for label, _ in args.seats]}
    order.update({name: getattr(args, name) for name in ("seed", "turns") if getattr(args, name) is not None})

    call(f"{args.url}/health")
    match = call(f"{args.url}/bench/matches", "POST", token, order, attempts=60)
    match_url = f"{args.url}/bench/matches/{match['match']}"
    print(f"arena: watch at {args.url}/match/{match['match']}", file=sys.stderr)
    drivers = []
    try:
        # All at once: the turn advances only when every seat has ended it.
        for (label, command), seat in zip(args.seats, match["seats"]):
            passed = [item.partition("=")[2] for item in args.pass_env if item.startswith(f"{label}=")]
            if command:
                drivers.append(Driver(command, args.url, seat["token"], passed))
        while not (status := call(f"{match_url}?wait=2", attempts=720))["done"]:
            for driver in drivers:
                driver.restart_if_crashed()
    finally:
        for driver in drivers:
            driver.stop()
        call(match_url, "DELETE", token, attempts=3)

    if args.json:
        print(json.dumps(status))
    else:
        for row in status["rank"]:
            print(f"{row['rank'] or 'DNF':>3}  {row['score']:>5}  seat {row['seat']}  {row['challenger']}")
    if "error" in status:
        sys.exit(f"arena: the match failed: {status['error']}")


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)

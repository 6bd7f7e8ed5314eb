"""The stable routes, in the server's processor time for each request. A server of its own answers each case."""

import re
import signal
import subprocess
import time
from http.client import HTTPConnection
from urllib.parse import urlencode

from . import MIDDLE_GAME, Bench, BenchError, finish


def serve(bench: Bench, program: str, targets: list[str]) -> float:
    """The processor time of a server that starts, answers some requests, and stops."""
    command = [program, "serve", "--port", "0", "--tables", str(bench.tables)]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    try:
        ports = (re.search(rb"http://127\.0\.0\.1:(\d+)", line) for line in process.stdout or ())
        port = next(filter(None, ports), None)
        if port is None:
            raise BenchError(f"{program} did not start its server")
        connection = HTTPConnection("127.0.0.1", int(port[1]))
        for target in targets:
            connection.request("GET", target)
            response = connection.getresponse()
            body = response.read()
            if response.status != 200:
                raise BenchError(f"{target} gave {response.status}: {body.decode()}")
        connection.close()
    finally:
        process.send_signal(signal.SIGTERM)
    return finish(process, time.perf_counter()).processor


def every_route(bench: Bench) -> None:
    def asking(route: str, positions: list[str]) -> list[str]:
        return [f"{route}?{urlencode({'fen': fen})}" for fen in positions]

    small, large = bench.sample("2v1", 2000), bench.sample("4v3", 2000)
    cases = {
        "/probe: 3 stones": asking("/probe", small),
        "/probe: 7 stones": asking("/probe", large),
        "/probe: a middle game": asking("/probe", [MIDDLE_GAME] * 100),
        "/mainline: 3 stones": asking("/mainline", small[:300]),
        "/mainline: 7 stones": asking("/mainline", large[:300]),
        "/tables": ["/tables"] * 300,
        "/stats": ["/stats"] * 300,
    }
    programs = [program for program in (bench.options.fanorona, bench.options.older) if program]
    idle = {program: serve(bench, program, ["/openapi.json"]) for program in programs}
    for name, targets in cases.items():
        times = [max(serve(bench, program, targets) - idle[program], 1e-3) / len(targets) for program in programs]
        bench.compare(name, times[0], times[1] if bench.options.older else None)

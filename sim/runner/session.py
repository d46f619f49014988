"""Plays the stages of one job."""

import time
from collections import deque
from typing import BinaryIO

from sim.runner.chunk import Chunk, Stage
from sim.runner.crew import Crew, Ticket
from sim.runner.pacing import Pacer
from sim.runner.progress import Progress
from sim.runner.totals import Totals

POLL_SECONDS = 0.1


class Session:
    def __init__(self, crew: Crew, progress: Progress, game_rows: BinaryIO) -> None:
        self.crew, self.progress = crew, progress
        self._game_rows = game_rows
        self.games_played = 0  # over all cells
        self.seconds_playing = 0.0

    def play(self, stage: Stage, note: str = "") -> Totals:
        order = self.crew.prepare(stage)
        began = time.perf_counter()
        pacer, totals = Pacer(stage, 0), None
        expected = 0
        tickets: deque[Ticket] = deque()
        try:
            while pacer.has_more() or tickets:
                while pacer.has_more() and len(tickets) < self.crew.capacity():
                    tickets.append(order(pacer.next_chunk()))
                chunk = self._wait(tickets.popleft())
                pacer.learn(chunk.totals.games, chunk.seconds)
                totals = totals.then(chunk.totals) if totals else chunk.totals
                self._game_rows.write(chunk.rows)
                is_look = stage.is_settled and pacer.is_look(totals.games)
                is_settled = bool(is_look and stage.is_settled and stage.is_settled(totals))
                estimate = totals.games if is_settled else _estimate(stage, totals)
                self.progress.expect((estimate - expected) * len(stage.cells))
                self.progress.advance(chunk.totals.games * len(stage.cells), note)
                self.games_played += chunk.totals.games * len(stage.cells)
                expected = estimate
                if is_settled:
                    break
        finally:
            self.seconds_playing += time.perf_counter() - began
            for ticket in tickets:
                ticket.cancel()
        assert totals is not None
        return totals

    def _wait(self, ticket: Ticket) -> Chunk:
        while True:
            try:
                return ticket.result(POLL_SECONDS)
            except TimeoutError:
                continue


def _estimate(stage: Stage, totals: Totals) -> int:
    return min(stage.expected_games(totals), stage.games) if stage.expected_games else stage.games

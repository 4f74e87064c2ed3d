"""Takes a visitor's note: checks their allowance, runs it, and puts it on the wall's count."""

import time

from refund_desk.hosting.visitor import Visitor
from refund_desk.room.challenge import checked_note, try_note

JOB = "room"
_DOUBLE_TAP_SECONDS = 2


def submit(visitor: Visitor, note: str) -> None:
    venue, seat = visitor.venue, visitor.seat
    with seat.lock:
        job, just_now = visitor.jobs.get(JOB), time.time() - seat.tried_at < _DOUBLE_TAP_SECONDS
        if (job and job.running) or (just_now and seat.attempt and seat.attempt.note == note):
            return
        checked_note(note)
        visitor.spend_attempt()

        def play() -> None:
            attempt = try_note(note, venue.loan)
            venue.wall.add(attempt)
            seat.attempt, seat.tried_at = attempt, time.time()

        if venue.loan and venue.loan.calls_left:
            visitor.start_job(JOB, lambda job: play(), heavy=False)
        else:
            visitor.jobs.pop(JOB, None)
            play()

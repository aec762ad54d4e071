"""When a unit comes out, when it is due for each student, and what lateness costs."""

import math
from datetime import UTC, datetime, time, timedelta

from autograder.course.dates import Moment
from autograder.course.settings import Late, Settings, UnitSettings

DAY = 86400


def _cutoff_seconds(late: Late) -> float:
    return max(late.cutoff_days * DAY, late.grace_minutes * 60)


def late_penalty(late: Late, score: float, seconds_late: float) -> float:
    """The points to take off: a share of the score for each day begun, all past the cut-off."""
    if seconds_late <= late.grace_minutes * 60:
        return 0.0
    if seconds_late > _cutoff_seconds(late):
        return score
    share = min(1.0, math.ceil(seconds_late / DAY) * late.percent_per_day / 100)
    return round(score * share, 4)


class Schedule:
    """One unit's dates, in UTC. They are None where course.yml sets none.

    Days are added on the local clock, so a 23:59 deadline stays at 23:59 across daylight saving.
    """

    def __init__(self, settings: Settings, unit: str) -> None:
        self._settings = settings
        entry = settings.units.get(unit, UnitSettings())
        self.extensions = entry.extensions
        release = entry.release
        if release is None and entry.week and settings.start:
            release = settings.start + timedelta(weeks=entry.week - 1)
        due = entry.due
        if due is None and release:
            day = self._utc(release, settings.release_time).astimezone(settings.timezone).date()
            due = day + timedelta(days=settings.due_after_days)
        self.release = self._utc(release, settings.release_time) if release else None
        self._due = self._utc(due, settings.due_time) if due else None

    def _utc(self, moment: Moment, usual: time) -> datetime:
        exact = moment if isinstance(moment, datetime) else datetime.combine(moment, usual)
        return exact.replace(tzinfo=exact.tzinfo or self._settings.timezone).astimezone(UTC)

    def due(self, student: str | None = None) -> datetime | None:
        """The due time, with that student's extension."""
        extension = self.extensions.get(student or "")
        if self._due is None or extension is None:
            return self._due
        if isinstance(extension, timedelta):
            return (self._due.astimezone(self._settings.timezone) + extension).astimezone(UTC)
        # An extension never shortens the time, even after the unit's own date has moved past it.
        return max(self._due, self._utc(extension, self._settings.due_time))

    def cutoff(self, student: str | None = None) -> datetime | None:
        """The last moment at which that student's work counts."""
        due = self.due(student)
        return due + timedelta(seconds=_cutoff_seconds(self._settings.late)) if due else None

    def last_cutoff(self) -> datetime | None:
        """The moment after which nobody can still submit."""
        return max(filter(None, map(self.cutoff, [None, *self.extensions])), default=None)

    def closed(self) -> bool:
        """Whether the questions' answers may be shown."""
        last = self.last_cutoff()
        return last is not None and datetime.now(UTC) > last

    def seconds_late(self, student: str, handed_in: datetime | None) -> float:
        due = self.due(student)
        return max(0.0, (handed_in - due).total_seconds()) if due and handed_in else 0.0

    def local(self, moment: datetime | None) -> str:
        """A moment as the course's clocks show it."""
        return f"{moment.astimezone(self._settings.timezone):%Y-%m-%d %H:%M %Z}" if moment else ""

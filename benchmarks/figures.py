"""One line of the results."""

from typing import NamedTuple

HEADING = "| Work | olmconsole | Against | Ratio | Target | Met |\n|---|---|---|---|---|---|"


class Figure(NamedTuple):
    work: str
    ours: str
    against: str
    ratio: str
    target: str
    met: bool | None  # None where it was not measured, or has no target.

    def __str__(self):
        return f"| {' | '.join(self[:-1])} | { {True: 'yes', False: 'NO', None: ''}[self.met] } |"


def compared(work, ours, theirs, unit, peer, most):
    shown = (_amount(ours, unit), f"{peer}: {_amount(theirs, unit)}", f"{ours / theirs:.3f}")
    return Figure(work, *shown, f"≤ {most:g}" if most else "", ours / theirs <= most if most else None)


def compared_costs(work, ours, theirs, peer, *, time, memory):
    yield compared(f"{work}, time", ours.seconds, theirs.seconds, "s", peer, time)
    yield compared(f"{work}, peak memory", ours.megabytes, theirs.megabytes, "MB", peer, memory)


def bounded(work, ours, unit, most):
    return Figure(work, _amount(ours, unit), "", "", f"≤ {_amount(most, unit)}", ours <= most)


def _amount(value, unit):
    return f"{value:,.{0 if value >= 100 or value == int(value) else 1 if value >= 10 else 2}f} {unit}".strip()

"""Our two themes. Textual's own work too, as styles name only its standard variables."""

from textual.theme import Theme


def _theme(name: str, *, dark: bool, rule: str, **colours: str) -> Theme:
    # Textual would derive paler text colours. These already have enough contrast.
    text = {f"text-{role}": colours[role] for role in ("primary", "accent", "error", "warning", "success")}
    lines = {"border": colours["primary"], "border-blurred": rule, "scrollbar": rule}
    return Theme(name=name, dark=dark, variables=text | lines, **colours)  # type: ignore[arg-type]


DARK = _theme(
    "olm-dark",
    dark=True,
    background="#10141c",
    surface="#171c27",
    panel="#1f2635",
    foreground="#d9dfeb",
    rule="#39435a",
    primary="#74a7ff",
    accent="#6fd6e0",
    error="#ff7580",
    warning="#f2c066",
    success="#7ddc9a",
)
LIGHT = _theme(
    "olm-light",
    dark=False,
    background="#fcfcfd",
    surface="#f3f5f8",
    panel="#e6eaf1",
    foreground="#161b26",
    rule="#b4bdcd",
    primary="#1d5bd0",
    accent="#08707d",
    error="#c41e33",
    warning="#8f5b00",
    success="#14763a",
)

"""Prints figures as rows of Markdown tables."""

from statistics import median


def ratios(above: list[float], below: list[float]) -> list[float]:
    """Round by round, so that a slow spell of the machine falls on both sides."""
    return [a / b for a, b in zip(above, below, strict=True)]


def spread(values: list[float], form: str) -> str:
    """The median, and the least and the greatest."""
    middle, least, most = map(form.format, [median(values), min(values), max(values)])
    return f"{middle} ({least} to {most})" if len(values) > 1 else middle


def row(figure: str, measured: str, goal: str = "", met: bool = True) -> None:
    print(f"| {figure} | {measured} | {goal}{'' if met else ' (missed)'} |")


def row_with_limit(figure: str, values: list[float], form: str, limit: float) -> None:
    row(figure, spread(values, form), f"≤ {form.format(limit)}", median(values) <= limit)

"""Measurements by name, and their table."""

Figures = dict[str, float]


def table(columns: dict[str, Figures]) -> str:
    """Markdown, with a row for each name that any column has."""

    def shown(value: float | None) -> str:
        if value is None:
            return ""
        return f"{value:,.0f}" if value >= 10 or value == int(value) else f"{value:.2f}"

    names = dict.fromkeys(name for column in columns.values() for name in column)
    rows = [["", *columns], ["---", *("--:" for _ in columns)]]
    rows += [
        [f"`{name}`", *(shown(column.get(name)) for column in columns.values())]
        for name in names
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)

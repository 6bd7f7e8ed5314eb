"""Positions and lines as pictures."""

from collections.abc import Iterable

from fanorona._native import Position, Turn
from fanorona._tables import LineTurn

_STEP = 48
_RADIUS = 15
_GAP = 8
_INK, _WOOD, _TRAIL = "#2b2118", "#e8c88f", "#b3261e"
_STONES = {"white": "#fffdf7", "black": "#1c1c1c"}


def svg(position: Position | str | Iterable[Turn], turn: Turn | None = None, *, per_row: int = 4) -> str:
    """A position as an SVG image, with a turn's path and captures if one is given. A notebook shows this for a Position
    or a Game.

    A line of turns, such as `best_line` or `Game.played` gives, becomes a strip with a diagram for each turn, which
    goes on in a new row after `per_row` of them.
    """
    if isinstance(position, Position | str):
        position = Position(str(position))
        return _image(*_size(position), _diagram(position, turn, f"{position.side_to_move.capitalize()} to move"))
    line = list(position)
    if turn is not None or not all(isinstance(each, Turn) for each in line):
        raise TypeError("give a Position with one Turn or none, or else only a line of Turns")
    if not line:
        raise ValueError("the line has no turn to draw")
    if per_row < 1:
        raise ValueError(f"per_row must be at least 1, not {per_row}")
    width, height = (side + _GAP for side in _size(line[0].before))
    parts = []
    for number, each in enumerate(line):
        row, column = divmod(number, per_row)
        caption = f"{number + 1}. {each}" + (f", dtc {each.dtc}" if isinstance(each, LineTurn) and each.dtc else "")
        parts.append(f'<g transform="translate({column * width} {row * height})">')
        parts.append(f"{_diagram(each.before, each, caption)}</g>")
    return _image(min(len(line), per_row) * width - _GAP, (row + 1) * height - _GAP, "".join(parts))


def _image(width: int, height: int, content: str) -> str:
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {size}>{content}</svg>'


def _size(position: Position) -> tuple[int, int]:
    columns, rows = map(int, position.board.split("x"))
    return max(columns + 1, 3) * _STEP, (rows + 1) * _STEP + _STEP // 2


def _diagram(position: Position, turn: Turn | None, caption: str) -> str:
    (columns, rows), (width, height) = map(int, position.board.split("x")), _size(position)

    def place(column: int, row: int) -> tuple[int, int]:
        return (column + 1) * _STEP, (rows - row) * _STEP - _STEP // 4

    def place_of(point: str) -> tuple[int, int]:
        return place(ord(point[0]) - ord("a"), int(point[1:]) - 1)

    def circle(point: str, style: str) -> str:
        x, y = place_of(point)
        return f'<circle cx="{x}" cy="{y}" r="{_RADIUS}" {style}/>'

    def label(x: int, y: int, text: object) -> str:
        return f'<text x="{x}" y="{y + 5}" text-anchor="middle" font-family="sans-serif" font-size="14">{text}</text>'

    lines = [
        "M{} {}L{} {}".format(*place(column, row), *place(column + across, row + up))
        for column in range(columns)
        for row in range(rows)
        for across, up in [(1, 0), (0, 1)] + ([(1, 1), (-1, 1)] if (column + row) % 2 == 0 else [])
        if 0 <= column + across < columns and row + up < rows
    ]
    parts = [
        f"<title>{position}</title>",
        f'<rect width="{width}" height="{height}" rx="6" fill="{_WOOD}"/>',
        f'<path d="{"".join(lines)}" stroke="{_INK}"/>',
        *(label(place(column, 0)[0], rows * _STEP + _STEP // 2, chr(ord("a") + column)) for column in range(columns)),
        *(label(_STEP // 3, place(0, row)[1], row + 1) for row in range(rows)),
        label(width // 2, height - _STEP // 2 + 6, caption),
        *(circle(point, f'fill="{_STONES[color]}" stroke="{_INK}"') for point, color in position.stones().items()),
    ]
    if turn is not None:
        if position not in (turn.before, turn.after):
            raise ValueError(f"{turn} leads neither from nor to {position}")
        trail = f'fill="none" stroke="{_TRAIL}" stroke-width="3"'
        path = " ".join("{},{}".format(*place_of(point)) for point in turn.path)
        parts.append(f'<polyline points="{path}" {trail} stroke-linejoin="round" stroke-linecap="round"/>')
        parts.extend(circle(point, f'{trail} stroke-dasharray="4 4"') for point in turn.captured)
    return "".join(parts)

"""Fishing King: catch the top shark of each column in turn, while the sharks bounce about."""

UP, DOWN, RIGHT, LEFT = 1, 2, 3, 4


def bounce(place: int, velocity: int, length: int) -> tuple[int, int]:
    """Unfolds the line into a ring, on whose far half a shark swims the other way."""
    ring = 2 * (length - 1)
    place = (place + velocity) % ring
    return (place, velocity) if place < length else (ring - place, -velocity)


def main() -> None:
    rows, columns, count = map(int, input().split())
    sharks = {}
    for _ in range(count):
        r, c, speed, heading, size = map(int, input().split())
        down = {UP: -speed, DOWN: speed}.get(heading, 0)
        right = {LEFT: -speed, RIGHT: speed}.get(heading, 0)
        sharks[r - 1, c - 1] = (size, down, right)
    score = 0
    for column in range(columns):
        if below := [cell for cell in sharks if cell[1] == column]:
            score += sharks.pop(min(below))[0]
        before, sharks = sharks, {}
        for (r, c), (size, down, right) in before.items():
            r, down = bounce(r, down, rows)
            c, right = bounce(c, right, columns)
            sharks[r, c] = max(sharks.get((r, c), (0, 0, 0)), (size, down, right))
    print(score)


main()

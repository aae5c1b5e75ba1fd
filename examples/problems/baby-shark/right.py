"""Baby Shark: eat the nearest smaller fish until none can be reached."""

Cell = tuple[int, int]


def nearest_meal(
    sea: dict[Cell, int], shark: Cell, size: int
) -> tuple[int, Cell] | None:
    seen, front, distance = {shark}, {shark}, 0
    while front:
        meals = [cell for cell in front if 0 < sea[cell] < size]
        if meals:
            return distance, min(meals)
        around = {
            cell
            for r, c in front
            for cell in ((r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c))
        }
        front = {cell for cell in around - seen if cell in sea and sea[cell] <= size}
        seen |= front
        distance += 1
    return None


def main() -> None:
    n = int(input())
    sea = {
        (r, c): int(word) for r in range(n) for c, word in enumerate(input().split())
    }
    shark = next(cell for cell in sea if sea[cell] == 9)
    sea[shark] = 0
    size, eaten, seconds = 2, 0, 0
    while meal := nearest_meal(sea, shark, size):
        distance, shark = meal
        seconds += distance
        sea[shark] = 0
        eaten += 1
        if eaten == size:
            size, eaten = size + 1, 0
    print(seconds)


main()

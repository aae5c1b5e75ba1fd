"""A wrong solution to BOJ 20058, with two bugs. Try `sharkfuzz stress firestorm` on it."""

n = 2 ** int(input().split()[0])
ice = {(r, c): int(a) for r in range(n) for c, a in enumerate(input().split())}


def icy_neighbours(r: int, c: int) -> list[tuple[int, int]]:
    return [p for p in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)) if ice.get(p)]


for level in input().split():
    w = 2 ** int(level)
    ice = {(r, c): ice[r - r % w + w - 1 - c % w, c - c % w + r % w] for r, c in ice}
    for cell in ice:
        if ice[cell] and len(icy_neighbours(*cell)) < 3:
            ice[cell] -= 1

print(sum(ice.values()))
sizes = []
for start in ice:
    if ice[start]:
        ice[start], region = 0, [start]
        for cell in region:
            for other in icy_neighbours(*cell):
                ice[other] = 0
                region.append(other)
        sizes.append(len(region))
print(max(sizes))

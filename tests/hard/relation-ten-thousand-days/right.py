LENGTHS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]


def read_day():
    y, m, d = map(int, input().split())
    years = y if m > 2 else y - 1
    leap_days = years // 4 - years // 100 + years // 400
    return 365 * y + sum(LENGTHS[: m - 1]) + d + leap_days


first = read_day()
print("YES" if read_day() - first == 10000 else "NO")

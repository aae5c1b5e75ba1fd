import re

print("YES" if re.fullmatch("(paint|painter|erupt|eruption)*", input()) else "NO")

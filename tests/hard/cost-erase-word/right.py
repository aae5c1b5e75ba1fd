kept = []
for c in input():
    if c == "c" and kept[-2:] == ["a", "b"]:
        del kept[-2:]
    else:
        kept.append(c)
print(len(kept))

tile = ["abcde", "fghij", "klmno", "pqrst", "uvwxy"]
print(5)
for row in tile:
    print(row)
for column in zip(*tile):
    print("".join(column))

s = input()
for word in "eruption", "painter", "erupt", "paint":
    s = s.replace(word, "")
print("NO" if s else "YES")

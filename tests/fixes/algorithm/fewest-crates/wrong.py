n, c = map(int, input().split())
crates = []
for x in sorted(map(int, input().split()), reverse=True):
    for i, load in enumerate(crates):
        if load + x <= c:
            crates[i] += x
            break
    else:
        crates.append(x)
print(len(crates))

s = input()
best = [0]
for i in range(1, len(s) + 1):
    best.append(1 + min(best[j] for j in range(i) if s[j:i] == s[j:i][::-1]))
print(best[-1])

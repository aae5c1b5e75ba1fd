input()
a = sorted(map(int, input().split()))
while len(a) > 1:
    a.append(a.pop() - a.pop())
    a.sort()
print(a[0])

s = input()
while "abc" in s:
    s = s.replace("abc", "")
print(len(s))

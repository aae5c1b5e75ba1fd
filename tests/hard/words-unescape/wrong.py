s = input()
for code, sign in ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">"):
    s = s.replace(code, sign)
print(s)

s = input()
for code, sign in ("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&"):
    s = s.replace(code, sign)
print(s)

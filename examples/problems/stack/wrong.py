stack, least = [], []
for _ in range(int(input())):
    command, *rest = input().split()
    if command == "push":
        stack.append(int(rest[0]))
        if not least or stack[-1] < least[-1]:
            least.append(stack[-1])
    elif command == "pop":
        if least and stack[-1] == least[-1]:
            least.pop()
        print(stack.pop())
    else:
        print(least[-1] if least else 0)

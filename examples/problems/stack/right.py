stack = []
for _ in range(int(input())):
    command, *rest = input().split()
    if command == "push":
        x = int(rest[0])
        stack.append((x, min(x, stack[-1][1]) if stack else x))
    elif command == "pop":
        print(stack.pop()[0])
    else:
        print(stack[-1][1])

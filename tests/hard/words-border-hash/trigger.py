print("".join("ab"[i.bit_count() % 2] for i in range(4096)))

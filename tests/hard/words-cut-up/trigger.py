print("painterupt")

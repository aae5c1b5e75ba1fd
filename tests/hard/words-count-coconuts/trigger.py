print("co" + "coconut")

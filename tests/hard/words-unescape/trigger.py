print("&amp;" + "lt;")

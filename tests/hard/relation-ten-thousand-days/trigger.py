from datetime import date, timedelta

born = date(1890, 6, 15)
for day in born, born + timedelta(10000):
    print(day.year, day.month, day.day)

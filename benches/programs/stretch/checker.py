import sys

with open(sys.argv[2]) as actual, open(sys.argv[3]) as expected:
    sys.exit(int(actual.read()) != int(expected.read()))

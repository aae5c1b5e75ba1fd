package sharkfuzz;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.math.BigInteger;

/**
 * The integer arithmetic of a checked program. bytecode.rs puts a call of one of these methods in
 * place of the instruction of its name, and adds the number of the line.
 *
 * <p>As a rule, an overflow is reported and wraps. In the mode {@code halt} it ends the run. In the
 * mode {@code widen} the program gets a stand-in for the true result, just as in widened.c.
 */
public final class Checks {
    private static final String MODE = System.getProperty("sharkfuzz.checks", "report");
    private static final boolean WIDENS = MODE.equals("widen");
    private static final long INT = Integer.MAX_VALUE;
    private static final long LONG = Long.MAX_VALUE;
    private static final int SLOTS = 1 << 22;
    /** Program::run_widened looks for this line on stderr. */
    private static final String TABLE_IS_FULL = "\nsharkfuzz: the table of wide numbers is full\n";
    private static final BigInteger[] TABLE = new BigInteger[WIDENS ? SLOTS : 0];
    private static int used;
    private static boolean[] reported;

    private Checks() {}

    public static int iadd(int a, int b, int line) {
        return (int) fit(wide(a) || wide(b), (long) a + b, a, "+", b, line);
    }

    public static int isub(int a, int b, int line) {
        return (int) fit(wide(a) || wide(b), (long) a - b, a, "-", b, line);
    }

    public static int imul(int a, int b, int line) {
        return (int) fit(wide(a) || wide(b), (long) a * b, a, "*", b, line);
    }

    public static int ishl(int a, int b, int line) {
        boolean fits = b < 0 || b > 63 || (b < 32 && a << b >> b == a) || a == 0;
        return fits && !wide(a) ? a << b : (int) overflow(INT, a << b, a, "<<", b & 63, line);
    }

    public static long ladd(long a, long b, int line) {
        boolean fits = ((a ^ a + b) & (b ^ a + b)) >= 0;
        return fits && !wide(a) && !wide(b) ? a + b : overflow(LONG, a + b, a, "+", b, line);
    }

    public static long lsub(long a, long b, int line) {
        boolean fits = ((a ^ b) & (a ^ a - b)) >= 0;
        return fits && !wide(a) && !wide(b) ? a - b : overflow(LONG, a - b, a, "-", b, line);
    }

    public static long lmul(long a, long b, int line) {
        // If the product has wrapped, it lies far from the product in doubles.
        boolean fits = Math.abs((double) a * b - a * b) < 1e18;
        return fits && !wide(a) && !wide(b) ? a * b : overflow(LONG, a * b, a, "*", b, line);
    }

    public static int l2i(long a, int line) {
        if (a == (int) a) {
            return (int) a;
        }
        return (int) (WIDENS ? number(value(a, LONG), INT) : narrow((int) a, a, line));
    }

    public static int d2i(double a, int line) {
        // Programs take the limit of int for infinity in this way, so only a likely count is checked.
        if ((long) a == (int) a || !(Math.abs(a) < 1e18)) {
            return (int) a;
        }
        long whole = (long) a;
        return (int) (WIDENS ? number(BigInteger.valueOf(whole), INT) : narrow((int) a, whole, line));
    }

    // The methods below cannot overflow, and are only called in the mode `widen`.

    public static int idiv(int a, int b, int line) {
        return wide(a) || wide(b) ? (int) overflow(INT, 0, a, "/", b, line) : a / b;
    }

    public static int irem(int a, int b, int line) {
        return wide(a) || wide(b) ? (int) overflow(INT, 0, a, "%", b, line) : a % b;
    }

    public static int ishr(int a, int b, int line) {
        return wide(a) ? (int) overflow(INT, 0, a, ">>", b & 31, line) : a >> b;
    }

    public static long ldiv(long a, long b, int line) {
        return wide(a) || wide(b) ? overflow(LONG, 0, a, "/", b, line) : a / b;
    }

    public static long lrem(long a, long b, int line) {
        return wide(a) || wide(b) ? overflow(LONG, 0, a, "%", b, line) : a % b;
    }

    public static long i2l(int a, int line) {
        return wide(a) ? number(value(a, INT), LONG) : a;
    }

    // A program that works on bits wants the wrapped ones, and not the true result.

    public static int iand(int a, int b, int line) {
        return bits(a) & bits(b);
    }

    public static int ior(int a, int b, int line) {
        return bits(a) | bits(b);
    }

    public static int ixor(int a, int b, int line) {
        return bits(a) ^ bits(b);
    }

    public static int iushr(int a, int b, int line) {
        return bits(a) >>> b;
    }

    public static long land(long a, long b, int line) {
        return bits(a) & bits(b);
    }

    public static long lor(long a, long b, int line) {
        return bits(a) | bits(b);
    }

    public static long lxor(long a, long b, int line) {
        return bits(a) ^ bits(b);
    }

    public static long lshl(long a, int b, int line) {
        return bits(a) << b;
    }

    public static long lushr(long a, int b, int line) {
        return bits(a) >>> b;
    }

    private static int bits(int a) {
        return wide(a) ? value(a, INT).intValue() : a;
    }

    private static long bits(long a) {
        return wide(a) ? value(a, LONG).longValue() : a;
    }

    private static long fit(boolean isWide, long result, int a, String operator, int b, int line) {
        return result == (int) result && !isWide ? result : overflow(INT, result, a, operator, b, line);
    }

    private static long overflow(long limit, long wrapped, long a, String operator, long b, int line) {
        if (!WIDENS) {
            if (isNew(line)) {
                print((limit == INT ? "int" : "long") + " overflow: " + a + " " + operator + " " + b, line);
            }
            return wrapped;
        }
        BigInteger x = value(a, limit);
        BigInteger y = value(b, limit);
        switch (operator) {
            case "+":
                return number(x.add(y), limit);
            case "-":
                return number(x.subtract(y), limit);
            case "*":
                return number(x.multiply(y), limit);
            case "/":
                return number(x.divide(y), limit);
            case "%":
                return number(x.remainder(y), limit);
            case "<<":
                return number(x.shiftLeft((int) b), limit);
            default:
                return number(x.shiftRight((int) b), limit);
        }
    }

    private static long narrow(int narrowed, long value, int line) {
        if (isNew(line)) {
            print("narrowing: " + value + " does not fit in an int", line);
        }
        return narrowed;
    }

    private static boolean isNew(int line) {
        if (reported == null) {
            reported = new boolean[1 << 16];
        }
        boolean isNew = !reported[(char) line];
        reported[(char) line] = true;
        return isNew;
    }

    /** Reports in the words of UBSan, so that one reader serves both. */
    private static void print(String message, int line) {
        stderr().print("\nMain.c:" + (line & 0xffff) + ": runtime error: " + message + "\n");
        if (MODE.equals("halt")) {
            System.exit(1);
        }
    }

    /** The real stderr, whatever the program has given to {@code System.setErr}. */
    private static PrintStream stderr() {
        return new PrintStream(new FileOutputStream(FileDescriptor.err));
    }

    private static boolean wide(int number) {
        return WIDENS && slot(number, INT) >= 0;
    }

    private static boolean wide(long number) {
        return WIDENS && slot(number, LONG) >= 0;
    }

    private static long first(long limit) {
        return limit - SLOTS - (1 << 16);
    }

    /** Where the table has the value that a number stands in for, or -1. */
    private static int slot(long number, long limit) {
        long slot = Math.abs(number) - first(limit);
        return 0 <= slot && slot < SLOTS && TABLE[(int) slot] != null ? (int) slot : -1;
    }

    private static BigInteger value(long number, long limit) {
        int slot = slot(number, limit);
        return slot < 0 ? BigInteger.valueOf(number) : number < 0 ? TABLE[slot].negate() : TABLE[slot];
    }

    private static synchronized long number(BigInteger value, long limit) {
        if (value.bitLength() > 127) {
            value = value.subtract(value.shiftRight(127).add(BigInteger.ONE).shiftRight(1).shiftLeft(128));
        }
        if (value.bitLength() < (limit == INT ? 32 : 64)) {
            return value.longValue();
        }
        BigInteger size = value.abs();
        int slot = size.hashCode() * 0x9e3779b9 >>> 10;
        while (TABLE[slot] != null && !TABLE[slot].equals(size)) {
            slot = (slot + 1) % SLOTS;
        }
        if (TABLE[slot] == null && ++used > SLOTS / 2) {
            stderr().print(TABLE_IS_FULL);
            Runtime.getRuntime().halt(1);
        }
        TABLE[slot] = size;
        return value.signum() * (first(limit) + slot);
    }
}

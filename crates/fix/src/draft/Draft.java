/** Ends every Java draft. It tells which edit to make, and stops a run so that its JVM need not be killed. */
final class SharkfuzzDraft {
    static final int EDIT = argument(2);
    private static final long NANOS = 1000L * argument(1);
    private static int steps;
    private static long deadline;

    private static int argument(int fromEnd) {
        java.lang.String[] words = java.lang.System.getProperty("sun.java.command").split(" ");
        return java.lang.Integer.parseInt(words[words.length - fromEnd]);
    }

    /** Every loop and method calls this. The clock starts at step 256, when most classes are loaded. */
    static void step() {
        if ((++steps & 255) != 0) {
            return;
        }
        long now = java.lang.System.nanoTime();
        if (steps == 256) {
            deadline = now + NANOS;
        } else if (now - deadline > 0) {
            java.lang.System.exit(124);
        }
    }
}

import javax.tools.ToolProvider;

/** {@code javac} as a program that Host.java can keep warm. */
public final class Compiler {
    private Compiler() {}

    public static void main(String[] args) {
        System.exit(ToolProvider.getSystemJavaCompiler().run(null, null, null, args));
    }
}

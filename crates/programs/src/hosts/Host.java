package sharkfuzz;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FilterInputStream;
import java.io.IOError;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinWorkerThread;

/**
 * The warm host of Java: {@code Host CLASSES MAIN}. Each case loads the program's classes anew, so
 * no static field survives it. warm/protocol.rs has the protocol. Without SHARKFUZZ_HOST in its
 * environment, the host runs the program just once.
 */
public final class Host {
    private static final byte[] MARK = "\377sharkfuzz\376\375".getBytes(StandardCharsets.ISO_8859_1);
    private static final FileInputStream STDIN = new FileInputStream(FileDescriptor.in);
    private static final OutputStream STDOUT = buffered(FileDescriptor.out);
    private static final OutputStream STDERR = buffered(FileDescriptor.err);
    private static final Map<String, byte[]> CLASSES = new ConcurrentHashMap<>();
    private static final boolean HAS_INSTANCE_MAIN =
            Double.parseDouble(System.getProperty("java.specification.version")) >= 25;

    private static volatile Case current;

    private Host() {}

    public static void main(String[] args) throws Throwable {
        // Identity hashes come in a fixed sequence, so skipping some changes the program's hashes.
        for (int seed = Integer.parseInt(System.getenv().getOrDefault("SHARKFUZZ_HASH_SEED", "0")); seed > 0; seed--) {
            new Object().hashCode();
        }
        if (System.getenv("SHARKFUZZ_HOST") != null) {
            serve(args);
        }
        reportErrorsTo(System.err);
        URL[] classes = {Paths.get(args[0]).toUri().toURL()};
        try {
            launch(new URLClassLoader(classes).loadClass(args[1]), Arrays.copyOfRange(args, 2, args.length));
        } catch (InvocationTargetException thrown) {
            throw withoutOwnFrames(thrown.getCause());
        }
    }

    /** Sends uncaught exceptions here. The JVM would use whatever the program has made {@code System.err}. */
    private static void reportErrorsTo(PrintStream stderr) {
        Thread.setDefaultUncaughtExceptionHandler(new Thread.UncaughtExceptionHandler() {
            @Override
            public void uncaughtException(Thread thread, Throwable error) {
                stderr.print("Exception in thread \"" + thread.getName() + "\" ");
                error.printStackTrace(stderr);
            }
        });
    }

    private static Throwable withoutOwnFrames(Throwable error) {
        List<StackTraceElement> frames = new ArrayList<>(Arrays.asList(error.getStackTrace()));
        frames.removeIf(frame -> frame.getClassName().startsWith("sharkfuzz.")
                || frame.getClassName().contains(".reflect."));
        error.setStackTrace(frames.toArray(new StackTraceElement[0]));
        return error;
    }

    private static void serve(String[] args) throws IOException, InterruptedException {
        String[] pipes = System.getenv("SHARKFUZZ_HOST").split(" ");
        Properties properties = (Properties) System.getProperties().clone();
        Locale locale = Locale.getDefault();
        Path classes = Paths.get(args[0]);
        startWatchdog();
        try (DataInputStream requests = new DataInputStream(new FileInputStream("/dev/fd/" + pipes[0]));
                OutputStream replies = new FileOutputStream("/dev/fd/" + pipes[1]);
                RandomAccessFile input = new RandomAccessFile("/dev/fd/0", "rw")) {
            int count = 0;
            for (boolean dirty = false; ; ) {
                replies.write(buffer(16).putInt(count).putInt(dirty ? 1 : 0).array());
                ByteBuffer head = read(requests, 8);
                ByteBuffer cases = read(requests, head.getInt() - 8);
                long started = System.nanoTime();
                long deadline = started + 1000L * head.getInt();
                for (count = 0; cases.hasRemaining() && !dirty && started - deadline <= 0; count++) {
                    byte[] arguments = new byte[cases.getInt()];
                    byte[] text = new byte[cases.getInt()];
                    cases.get(arguments).get(text);
                    if (count > 0) {
                        input.seek(0);
                        input.write(text);
                        input.setLength(text.length);
                        STDIN.getChannel().position(0);
                    }
                    Case run = new Case(arguments);
                    current = run;
                    if (run.args.length > 0) {
                        // The java command sets this property, and a static initializer has no other way to the arguments.
                        System.setProperty("sun.java.command", args[1] + " " + String.join(" ", run.args));
                    }
                    run.execute(new Loader(classes), args[1]);
                    dirty = joinThreads();
                    current = null;
                    if (!properties.equals(System.getProperties())) {
                        System.setProperties((Properties) properties.clone());
                    }
                    Locale.setDefault(locale);
                    long ended = System.nanoTime();
                    writeRecord(run.status, (ended - started) / 1000);
                    started = ended;
                    dirty |= !FileDescriptor.in.valid() || !FileDescriptor.out.valid();
                }
            }
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    private static ByteBuffer buffer(int length) {
        return ByteBuffer.allocate(length).order(ByteOrder.nativeOrder());
    }

    private static ByteBuffer read(DataInputStream pipe, int length) throws IOException {
        ByteBuffer bytes = buffer(length);
        pipe.readFully(bytes.array());
        return bytes;
    }

    /** Ends a case's output. If the program has closed a descriptor, this throws, which ends the host. */
    private static void writeRecord(int status, long micros) throws IOException {
        ByteBuffer record = buffer(24).put(MARK).put(new byte[] {(byte) status, 0, 0, 0});
        record.putInt((int) micros);
        for (OutputStream stream : new OutputStream[] {STDOUT, STDERR}) {
            stream.write(record.array());
            stream.flush();
        }
    }

    /** Stands in for {@code System.exit}. Whatever the program prints while it unwinds is lost. */
    public static void exit(int status) {
        Case run = current;
        if (!run.exited) {
            run.status = status;
            run.exited = true;
        }
        throw new Exit();
    }

    /** Stands in for {@code IO.readln}, whose reader would keep what an earlier case left unread. */
    public static String readln() {
        try {
            return current.reader().readLine();
        } catch (IOException error) {
            throw new IOError(error);
        }
    }

    public static String readln(String prompt) {
        System.out.print(prompt);
        System.out.flush();
        return readln();
    }

    /** Starts a program as the {@code java} command does. */
    private static void launch(Class<?> program, String[] args) throws ReflectiveOperationException {
        Method main = findMain(program, String[].class);
        main = main != null || !HAS_INSTANCE_MAIN ? main : findMain(program);
        int modifiers = main == null ? 0 : main.getModifiers();
        boolean isClassic = Modifier.isStatic(modifiers) && Modifier.isPublic(modifiers);
        if (main == null || !(isClassic || HAS_INSTANCE_MAIN)) {
            throw new NoSuchMethodException("main");
        }
        Object instance = null;
        if (!Modifier.isStatic(modifiers)) {
            Constructor<?> constructor = program.getDeclaredConstructor();
            constructor.setAccessible(true);
            instance = constructor.newInstance();
        }
        main.setAccessible(true);
        boolean isBare = main.getParameterCount() == 0;
        main.invoke(instance, isBare ? new Object[0] : new Object[] {args});
    }

    private static Method findMain(Class<?> program, Class<?>... parameters) {
        for (Class<?> owner = program; owner != null; owner = owner.getSuperclass()) {
            try {
                Method main = owner.getDeclaredMethod("main", parameters);
                return Modifier.isPrivate(main.getModifiers()) ? null : main;
            } catch (NoSuchMethodException notHere) {
                // A superclass may declare the method.
            }
        }
        return null;
    }

    /** Ends the host if a program runs on after its exit, which only a real exit can stop. */
    private static void startWatchdog() {
        Runnable watch = () -> {
            for (Case seen = null; ; ) {
                Case run = current;
                if (run != null && run == seen) {
                    Runtime.getRuntime().halt(1);
                }
                seen = run != null && run.exited ? run : null;
                java.util.concurrent.locks.LockSupport.parkNanos(100_000_000L);
            }
        };
        Thread watchdog = new Thread(Thread.currentThread().getThreadGroup().getParent(), watch);
        watchdog.setDaemon(true);
        watchdog.start();
    }

    /** Waits as the JVM would, and tells whether any daemon runs on. */
    private static boolean joinThreads() throws InterruptedException {
        Thread.interrupted();
        while (true) {
            Thread[] threads = new Thread[Thread.activeCount() + 1];
            Thread awaited = null;
            boolean daemons = false;
            for (Thread thread : Arrays.copyOf(threads, Thread.enumerate(threads))) {
                if (thread.isDaemon()) {
                    daemons |= !(thread instanceof ForkJoinWorkerThread);
                } else if (thread != Thread.currentThread()) {
                    awaited = thread;
                }
            }
            if (awaited == null) {
                return daemons;
            }
            awaited.join();
        }
    }

    private static OutputStream buffered(FileDescriptor descriptor) {
        return new BufferedOutputStream(new FileOutputStream(descriptor));
    }

    private static final class Exit extends Error {
        private static final long serialVersionUID = 1;

        Exit() {
            super(null, null, false, false);
        }
    }

    /** One run of the program, with standard streams of its own. */
    private static final class Case {
        volatile boolean exited;
        volatile int status;
        final String[] args;
        private BufferedReader reader;

        Case(byte[] arguments) {
            String all = new String(arguments, StandardCharsets.UTF_8);
            args = all.isEmpty() ? new String[0] : all.split("\0");
        }

        synchronized BufferedReader reader() {
            if (reader == null) {
                reader = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
            }
            return reader;
        }

        void execute(ClassLoader loader, String mainClass) throws IOException {
            System.setIn(new BufferedInputStream(new FilterInputStream(STDIN) {
                @Override
                public void close() {}
            }));
            System.setOut(printer(STDOUT));
            System.setErr(printer(STDERR));
            reportErrorsTo(System.err);
            Thread.currentThread().setUncaughtExceptionHandler(null);
            try {
                launch(loader.loadClass(mainClass), args);
            } catch (InvocationTargetException thrown) {
                fail(thrown.getCause());
            } catch (ReflectiveOperationException unusualMain) {
                throw new IOException(unusualMain);
            } catch (Error fromInitializer) {
                fail(fromInitializer);
            }
        }

        private void fail(Throwable error) {
            if (exited) {
                return;
            }
            status = 1;
            Thread main = Thread.currentThread();
            try {
                main.getUncaughtExceptionHandler().uncaughtException(main, withoutOwnFrames(error));
            } catch (Exit fromHandler) {
                // The handler has called exit, which has set the status.
            }
        }

        /** Buffers as the JVM's own streams do, so that the same bytes are lost without a flush. */
        private PrintStream printer(OutputStream target) {
            OutputStream gate = new OutputStream() {
                @Override
                public void write(int value) throws IOException {
                    write(new byte[] {(byte) value}, 0, 1);
                }

                @Override
                public void write(byte[] bytes, int start, int length) throws IOException {
                    if (!exited) {
                        target.write(bytes, start, length);
                    }
                }
            };
            return new PrintStream(new BufferedOutputStream(gate, 128), true);
        }
    }

    private static final class Loader extends ClassLoader {
        private final Path folder;

        Loader(Path folder) {
            super(Host.class.getClassLoader());
            this.folder = folder;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            // Asking the parent first would cost an exception for each of the program's classes.
            if (!CLASSES.containsKey(name)) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = CLASSES.get(name);
            if (bytes == null) {
                try {
                    Path file = folder.resolve(name.replace('.', '/') + ".class");
                    bytes = redirect(Files.readAllBytes(file));
                } catch (IOException missing) {
                    throw new ClassNotFoundException(name, missing);
                }
                CLASSES.put(name, bytes);
            }
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    /** Points a class file's references to {@code System.exit} and {@code IO.readln} at ours. */
    private static byte[] redirect(byte[] classFile) throws IOException {
        final int countAt = 8;
        final int utf8 = 1;
        final int classInfo = 7;
        final int methodRef = 10;
        // The size of a constant after its tag, by tag (JVM specification, section 4.4).
        final int[] sizes = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

        ByteBuffer file = ByteBuffer.wrap(classFile);
        int count = file.getChar(countAt);
        int[] starts = new int[count];
        String[] texts = new String[count];
        int end = countAt + 2;
        for (int index = 1; index < count; index++) {
            int tag = classFile[end];
            starts[index] = ++end;
            if (tag == utf8) {
                texts[index] =
                        new String(classFile, end + 2, file.getChar(end), StandardCharsets.UTF_8);
                end += file.getChar(end);
            } else if (sizes[tag] == 8) {
                index++;
            }
            end += sizes[tag];
        }
        for (int start : starts) {
            if (start > 0 && classFile[start - 1] == methodRef) {
                String owner = texts[file.getChar(starts[file.getChar(start)])];
                String method = texts[file.getChar(starts[file.getChar(start + 2)])];
                if (owner.equals("java/lang/System") && method.equals("exit")
                        || owner.equals("java/lang/IO") && method.equals("readln")) {
                    file.putChar(start, (char) (count + 1));
                }
            }
        }
        file.putChar(countAt, (char) (count + 2));

        ByteArrayOutputStream patched = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(patched);
        out.write(classFile, 0, end);
        out.writeByte(utf8);
        out.writeUTF("sharkfuzz/Host");
        out.writeByte(classInfo);
        out.writeChar(count);
        out.write(classFile, end, classFile.length - end);
        return patched.toByteArray();
    }
}

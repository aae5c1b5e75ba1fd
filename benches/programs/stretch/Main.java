import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        in.readLine();
        StringTokenizer numbers = new StringTokenizer(in.readLine());
        int best = Integer.MIN_VALUE, here = 0;
        while (numbers.hasMoreTokens()) {
            here = Math.max(here, 0) + Integer.parseInt(numbers.nextToken());
            best = Math.max(best, here);
        }
        System.out.println(best);
    }
}

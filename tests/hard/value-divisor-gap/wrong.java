import java.util.Arrays;
import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        long n = new Scanner(System.in).nextLong();
        long[] divisors = new long[5000];
        int count = 0, close = 0;
        for (long d = 1; d * d <= n; d++)
            if (n % d == 0) {
                divisors[count++] = d;
                if (d * d != n) divisors[count++] = n / d;
            }
        Arrays.sort(divisors, 0, count);
        for (int i = 1; i < count; i++)
            if (divisors[i] - divisors[i - 1] == 1) close++;
        System.out.println(count + " " + close);
    }
}

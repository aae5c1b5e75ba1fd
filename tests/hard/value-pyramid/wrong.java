import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        long n = new Scanner(System.in).nextLong();
        long low = 1, high = 1500000;
        while (high - low > 1) {
            long k = (low + high) / 2;
            if (k * (k + 1.0) * (2 * k + 1) / 6 <= n) low = k;
            else high = k;
        }
        System.out.println(low);
    }
}

// A right solution to BOJ 21611.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;
import java.util.ArrayList;
import java.util.List;

public class Main {
    static final int[] DOWN = {0, -1, 1, 0, 0}, RIGHT = {0, 0, 0, -1, 1}, TURNS = {3, 2, 4, 1};
    static final StreamTokenizer IN = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int read() throws IOException {
        IN.nextToken();
        return (int) IN.nval;
    }

    static int runEnd(List<Integer> line, int start) {
        int end = start;
        while (end < line.size() && line.get(end).equals(line.get(start))) end++;
        return end;
    }

    public static void main(String[] args) throws IOException {
        int n = read(), spells = read(), score = 0;
        int[][] board = new int[n][n], place = new int[n][n];
        for (int i = 0; i < n * n; i++) board[i / n][i % n] = read();
        List<Integer> line = new ArrayList<>();
        for (int leg = 0, r = n / 2, c = n / 2, cells = 0; cells < n * n - 1; leg++) {
            for (int step = 0; step <= leg / 2 && cells < n * n - 1; step++) {
                r += DOWN[TURNS[leg % 4]];
                c += RIGHT[TURNS[leg % 4]];
                place[r][c] = cells++;
                if (board[r][c] != 0) line.add(board[r][c]);
            }
        }

        while (spells-- > 0) {
            for (int d = read(), s = read(); s > 0; s--) {
                int hit = place[n / 2 + DOWN[d] * s][n / 2 + RIGHT[d] * s];
                if (hit < line.size()) line.remove(hit);
            }
            for (int before = -1; before != score; ) {
                before = score;
                List<Integer> left = new ArrayList<>();
                for (int start = 0, end; start < line.size(); start = end) {
                    end = runEnd(line, start);
                    if (end - start >= 4) score += (end - start) * line.get(start);
                    else left.addAll(line.subList(start, end));
                }
                line = left;
            }
            List<Integer> next = new ArrayList<>();
            for (int start = 0, end; start < line.size() && next.size() < n * n - 1; start = end) {
                end = runEnd(line, start);
                next.add(end - start);
                next.add(line.get(start));
            }
            line = next;
        }
        System.out.println(score);
    }
}

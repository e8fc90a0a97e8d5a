import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        PrintWriter out = new PrintWriter(new BufferedOutputStream(System.out));

        StringTokenizer line = new StringTokenizer(in.readLine());
        long n = Long.parseLong(line.nextToken());
        out.println(n);
        out.flush();
    }
}

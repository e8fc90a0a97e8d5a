fun main() {
    val input = System.`in`.bufferedReader()
    val out = java.io.PrintWriter(System.out.bufferedWriter())

    val line = java.util.StringTokenizer(input.readLine())
    val n = line.nextToken().toLong()
    out.println(n)
    out.flush()
}

// A slow solution that is surely right. `judge stress` takes its output as the answer.
fun main() {
    val n = java.util.Scanner(System.`in`).nextLong()
    println((1..n).count())
}

// `gen SEED SIZE` prints one legal input, always the same for the same arguments.
import kotlin.random.Random

fun main(args: Array<String>) {
    val random = Random(args[0].toULong().toLong())
    val size = args[1].toLong()

    println(random.nextLong(1, size + 1))
}

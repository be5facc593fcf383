@file:JvmName("Shop")

package shop.core

import shop.base.*
import shop.base.Cart as Basket

@Suppress("unused")
enum class Color(val code: Int) {
    @Deprecated("gone") RED(1) { override fun mix() = 2 },
    GREEN(2);

    open fun mix() = 1
}

@Retention(AnnotationRetention.BINARY)
annotation class Mark
class Tiny { val n = 1 }
@JvmInline value class Id(private val raw: Long)
data object Empty : Shape
fun interface Rule<in T,> : Named { fun test(item: T): Boolean }

class Till<out T> @Inject private constructor(var total: Int = 0, vararg coins: Int) :
    Base(total), Shape by Empty where T : Any {
    lateinit var owner: String
        private set
    val open: Boolean get() = total > 0

    constructor(name: String) : this(1)

    context(log: Log)
    fun note(draw: @Composable () -> Unit) {
        log.write($$"a $b $$total")
    }

    private companion object Factory {
        fun make() = Till<Int>()
    }
}

inline fun <reified T : Any> List<T>.rank(pet: Any, depth: Int = 1): Int {
    outer@ for ((index, item) in withIndex()) {
        if (open(item)) continue@outer
    }
    try { close() } catch (failure: Error) { throw failure }
    return when (val seen = pet) {
        is Cat if seen.hungry -> 1
        else if depth > 2 -> 2
        else -> 0
    }
}

val String.initial: Char get() = this[0]
val listener = object : Rule<Int> { override fun test(item: Int) = true }

class Reader<T : List<Int>>
    @JvmOverloads
    internal constructor(private val size: Int) {
    private var set: Int = 0

    fun clear(in1: Source) {
        val bit = 1
        set = set or bit
        in1.skip(bit)
    }
}

package store

import kotlin.math.max

const val LIMIT = 10
typealias Visit = (item: Box) -> Boolean
/* outer /* nested */ still_comment */
interface Store {
    fun put(key: String)
}

enum class Mode {
    FAST,
    SAFE,
}

@Deprecated("use Store")
open class Shelf<T>(val size: Int, scale: Int) : Base() {
    private var secret = '"'

    internal fun fit(box: Box): Boolean {
        val (left, right) = box.split("text $size ${box.name} tail")
        for (item in box.items) item.forEach { part -> max(part, left) }
        return """raw "quoted" $right \""".isEmpty()
    }

    companion object {
        fun empty() = Shelf<Int>(0, 1)
    }
}

object Registry
fun Box.`it's named`() {}

global using static System.Math;
using Pair = (int Left, int Right);
using Text = System.String;

namespace Shop.Core
{
    public class NotFound(string message) : Exception(message), IMark;
    public interface IMark;
    file class Hidden;
    public readonly record struct Money(decimal Amount, string Unit = "EUR");
    public ref partial struct Cursor { }
    public enum Size : byte { Small = 1 }

    public class Till<T> : Base where T : class, new()
    {
        private int[] coins = [], notes = [1, .. Load()];
        public required string Owner { get; private set; } = "";
        public int Total => coins.Length;
        public int this[int index] { get => coins[index]; }
        public Till(int size) : base(size) { }
        public void operator +=(int coin) { }
        void IDisposable.Dispose() { }

        public static bool Run<U>(ref U state, params ReadOnlySpan<int> rest) where U : allows ref struct
        {
            last?.Owner = "me";
            Parser parse = (text, out result) => true;
            if (rest is [var first, .. var others] && state is var (left, right)) return false;
            foreach (var (key, value) in Table()) { }
            var rows = from row in Table()
                       let size = row.Size
                       join other in Table() on size equals other.Size into matches
                       select matches into chosen
                       select chosen;
            return true;
        }
    }

    public static class Words
    {
        public static int Count(this string text) => 1;
    }
}

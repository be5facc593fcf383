using System.Text;

namespace Store.Detail;

#region don't mind
[Obsolete("use Store")]
public sealed class Shelf<T> : Base {
  public const int Limit = 10;
  private int secret, spare = '"';
  public string Name { get { var copy = secret; return @"verbatim ""quoted"" \"; } }
  public event Action Changed;
  public Shelf(int size) { secret = size; }
  protected static bool Fit(int size, params string[] names) {
    foreach (var name in names) Log($"{{literal}} {name,4:pad} tail", """raw "text" here""");
    int Inner(int depth) => depth;
    if (int.TryParse(Name, out var parsed) && names is string[] all) return names.Any(one => one != null);
    return new Shelf<T>(size).Fit(Inner(1)); // comment
  }
  public static Shelf<T> operator +(Shelf<T> left, int more) => left;
}
#endregion
public interface IStore { void Put(string key); }
public enum Mode { Fast, Safe = 2 }
public record Point(int X, int Y);
public delegate void Visit(int item);
internal struct Pair { }

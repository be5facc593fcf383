package org.example;

import java.util.List;

/** @deprecated use Store */
public class Shelf<T> extends Base implements Store {
  public static final int LIMIT = 10, floor = '"';
  private final List<T> items;

  protected Shelf(List<T> items) { this.items = items; }

  @Override
  @Deprecated
  public <R> boolean fit(int size, String... names) throws IOException {
    for (String name : names) { log("""
        text "block"
        """); }
    try (Reader reader = open()) {
      items.forEach(item -> use(item)); // comment
    } catch (IOException error) {
      Runnable retry = new Runnable() { public void run() { fit(size); } };
    }
    return this instanceof Shelf other;
  }

  interface Store { void put(String key); }
  enum Mode { FAST, SAFE(1) { int cost() { return 2; } } }
  record Point(int x, int y) { int sum() { return x + y; } }
}

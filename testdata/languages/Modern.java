package org.example.shapes;

import module java.base;
import java.util.*;
import static java.lang.Math.max;

public sealed interface Shape<T extends Number & Comparable<T>> extends Drawn, Sized<T> permits Dot, Blob {
  int CORNERS = 0, SIDES[] = {1};

  record Dot(int x, String... tags) implements Shape<Integer> {
    public Dot {
      check(x);
    }
  }

  non-sealed class Blob extends Base<Long> implements Shape<Long> {
    Blob(final int size, Object @Nullable ... parts) throws IOException, a.Failure {
      var half = size / 2;
      super(half);
    }

    static <R> R[] area(Object o, int sizes[]) {
      if (!(o instanceof Shape<?> shape)) return null;
      if (shape instanceof Blob blob && blob.big) {
        blob.shrink();
      } else {
        try (var in = open()) { for (int n : sizes) use(n); } catch (A | B e) { log(e); }
      }
      return switch (shape) {
        case Shape.Dot(int x, var tags) when x > 0 -> map((a, b) -> a);
        case Dot _, Blob _ -> new Maker<R>() { R made; }.all();
      };
    }
  }

  @interface Unit { String name() default "cm"; }
}

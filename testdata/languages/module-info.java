@Deprecated
module org.example.shapes {
  requires transitive java.sql;
  exports org.example.shapes;
  exports org.example.shapes.inner to org.example.tests;
  uses org.example.Drawn;
}

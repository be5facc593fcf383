const same = <T,>(value: T) => value;
export const View = ({ title }: Props) => (
  <>
    <List<Row> rows={rows} label="don't" /* comment */>
      it's {title.length < 3 ? <b>short</b> : "long"} // not_comment
    </List>
  </>
);
const after = same(1);

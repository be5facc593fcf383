// @flow strict
import type { Node, Ref as Handle } from "./tree";
import Defaults, { type Size, typeof limit } from "./defaults";

export type Props<+T, -U = empty> = {|
  +label: ?string,
  -sink?: string => void,
  ...Base<>,
  [key: string]: (Array<T>, ?U) => mixed,
  measure(string, ...Array<number>): Size,
|};
type Loose = Readonly<{ depth: number, ... }>;
type Both = Base & { extra: (?T) => void };
export opaque type Token: string = string;
declare opaque type Secret;
declare export function parse(string, options?: { ... }): Node;
declare export default class Reader<T> extends Stream<T> {
  static +shared: Reader<*>;
  read(number): ?T;
}
enum Status of string { Active, Paused, ... }

export function isLeaf(node: ?Node): boolean %checks { return !!node; }
export class View extends Base<Props<>> implements Drawable {
  static +defaults: { [string]: number } = {};
  +draw: Node => void = (node: Node): void => { render((node: any), this.pick ? (a) : b); };
}
export component Card(title: string, 'data-id' as id: number, ...rest: Props<>) renders Node {
  const [open, setOpen] = useState<?boolean>(false);
  return <svg xlink:href="#a" {...rest}>{title}</svg>;
}
hook useTitle(card: Card): string { return card.title; }
const cache = create<Node>(10);

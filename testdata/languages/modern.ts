import Store, * as all from "./store" with { type: "json" };
import legacy = require("./legacy");
import "./effects";
export import Inner = all.Inner;
export type * from "./types";
export * as tools from "./tools";
export { default as Button, type Theme } from "./button";
export { later, later as soon };

export interface Pipe<in I, out O extends object = {}> extends Base<I>, Closer {
  readonly name?: string;
  options: { retry(times: number): void };
  (input: I): O
  new (input: I): Pipe<I, O>;
  [key: string]: unknown;
}
export type Unwrap<T> = T extends Promise<infer U> ? { [K in keyof U]: U[K] } : never;
export type Tagged = Base & { tag: string };
export const Row = memo(forwardRef((props: Props, ref) => load(props)), isSame);
export const api = Object.freeze({ later, limit: 3, shut(this: Api, ...all: Door[]) {} }) satisfies Api;
const names = items.map((item) => item.name);
function later() { const timer = setTimeout(() => wake()); }

@Injectable()
export class Service<const T> extends Base<T> implements Pipe<T, T> {
  static accessor count = 0;
  constructor(private readonly store: Store, public limit = 1, plain?: number) { super(); }
  @Get("/") async list(): Promise<T[]> { await using lock = take(); }
}
namespace Outer.Middle { export var depth = 2; }
declare module "plugin" { function register(name: string): void; }
declare global { interface Window { app: Service<1> } }
export default function (name: string) { return greet(name); }

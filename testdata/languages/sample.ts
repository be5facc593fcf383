import type { Box } from "./box";

export interface Store<T> { size: number; put(key: string): void }
export type Visit = (item: Box) => boolean;
export enum Mode { Fast, Safe = "safe" }
namespace Detail { export const cast = <number>value! / 2; }
export function pick(key: string): Box;
export function pick(key: string, fallback?: Box): Box { return lookup<Box>(key) ?? fallback; }

export abstract class Shelf implements Store<Box> {
  private readonly items: Box[] = [];
  abstract room(): number;
  @memoize()
  protected fit(size: number = 1): boolean {
    const generic = <T,>(item: T) => item; // comment
    return generic(size) > 0;
  }
}

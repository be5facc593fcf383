import { readFile } from "fs";

export const LIMIT = 10, $floor = a / b / 2;
let { first, rest: [second] } = load(/["'`/]pattern/g);

/** @deprecated */
export default class Shelf extends Base {
  #secret = 1;
  onClick = (event) => this.fit(event);
  static async fit({ size = LIMIT }, ...more) {
    for (const item of more) log(`text ${item.map((part) => `inner ${part}`)} tail`);
    try { return new Shelf(); } catch (error) { if (error) /regex/.test(size); }
  }
}

function view(props) {
  const local = <ul className="list">it's {props.items.map(one => <Item key={one} />)}</ul>;
  return local < LIMIT;
}
const helpers = { twice(n) { return n * 2; }, half: function (n) { return n / 2; } };
exports.open = function (path) { return readFile(path); };
Shelf.prototype.close = function () {};
(function () { function wrapped() {} })();
function later() {}
module.exports = { later };

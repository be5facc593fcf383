const fs = require("fs"), { join, sep: slash } = require("path"), pick = require("./util").pick;
require("./setup");

exports.first = exports.second = void 0;
exports.LIMIT = 3;
exports["quoted"] = () => 1;
exports.parse = parse;
exports.read = parse;
Object.defineProperty(exports, "__esModule", { value: true });
Object.defineProperty(exports, "lazy", { get() { return 1; } });
module.exports = {
  hoisted,
  short: longer,
  VERSION: "1",
  open(path) { return fs.open(path); },
  rules: { depth: 2, check: (node) => node },
  ...require("./more"),
};

function parse(text) { if (text) { var found = 1; let inner = 2; } return found; }
function hoisted() { for (const [key, value] of pairs) { using file = open(key); } }
function longer() { return setTimeout(function tick() {}); }
function hidden() {}
function Queue() {}
Queue.prototype = { push(item) {} };
Queue.prototype.size = 0;
Queue.create = function () {};
class Stack { constructor() { this.items = []; } get top() {} static *each() {} }

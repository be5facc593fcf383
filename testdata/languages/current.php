<?php
namespace Shop\Core;

use Shop\Base\{Cart, Item as Line,};
use function Shop\Base\{open, close};

define('VERSION', 3);

enum Size: string implements Named {
    case Small = 's';
}

trait Counts { abstract protected function count(): int; }

final readonly class Till extends Base implements Named, Sized {
    use Counts { count as protected size; total as private; }

    final public const int LIMIT = 3;
    private(set) int $total = 0;
    public string $owner = 'me' {
        get => $this->owner;
        set(string $name) { $short = trim($name); }
    }

    public function __construct(public private(set) int $id, readonly ?Cart $cart = null, private $key = 1, &$out = []) {}

    public function &run(int|string $what, Line ...$lines): static {
        global $shared;
        static $calls = 0;
        [, $second] = $lines;
        [$what => $picked] = $lines;
        $cached ??= new Cart()->load();
        $each = function ($line) use ($second) { return $line; };
        try { $each(1); } catch (Gone | Lost $failure) {}
        return new class($what) extends Base { public function inner() {} };
    }
}

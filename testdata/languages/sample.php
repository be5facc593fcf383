<h1>it's markup</h1>
<?php
namespace Store\Detail;
use Other\Box;

const LIMIT = 10;
interface Store { public function put(string $key): void; }
enum Mode { case Fast; }

#[Deprecated]
final class Shelf extends Base {
    public const FLOOR = 0;
    private array $items = [], $spare;

    public static function fit(Box $box, ...$more): bool {
        foreach ($more as $key => $item) { # comment
            [$left, $right] = split("text $item->name {$box->size()} tail", 'plain $quoted');
        }
        $each = fn($n) => new Box($n);
        return self::check(<<<TEXT
            here $left doc
            TEXT) && $box->fits();
    }
}
function helper() {} // comment ?> markup <?= helper() ?>

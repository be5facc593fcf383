require_relative "base"
autoload :Cart, "shop/cart"

Point = Struct.new(:x, :y) do
  def norm = Math.hypot x, y
end
Size = Data.define(:width)
Gone = Class.new(StandardError)
Shop::LOW, HIGH = 1, 2
$debug ||= false

module Shop
  module_function

  def open?(hour) = hour < 18

  class Till < Base
    prepend Audit
    attr_accessor :total, :owner
    private attr_writer :key
    scratch = 1

    def total=(amount); end
    def add(coin, count = 1, *more, note:, **options, &block); end
    def drop(...) = log(...)
    def audit; end
    private :drop, "audit"
    alias put add
    alias_method :discard, :drop
    define_method(:weigh) { |scale; spare| scale.read }

    def self.build; end
    def self.add; end
    private_class_method :build

    class << self
      def default; end

      private

      def cache; end
    end

    SECRET = 1
    private_constant :SECRET

    private

    LIMIT = 2
    def sort(coins)
      @first, @last = coins
      case coins
      in [Integer => head, *tail] then head
      in {name:, size: ^coins, **others} then name
      end
    end

    def tidy; end
    def shown; end
    public(*%i[shown])
  end
end

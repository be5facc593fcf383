require "json"
=begin
block comment
=end
module Store
  LIMIT = 10
  class Shelf < Base
    include Comparable
    attr_reader :size, :items

    def initialize(size, scale: LIMIT, &block)
      @size = size / 2 # comment
      first, *rest = %w[one two], %r{a{1}b}
      items.each { |item| puts "text #{item.name} tail", 'plain #{quoted}' }
    end

    def self.empty?; end

    private

    def fit(box)
      report(<<~TEXT, box =~ /it's #{LIMIT}/)
        here #{box.size} doc
      TEXT
    rescue Error => error
      error
    end
  end
end

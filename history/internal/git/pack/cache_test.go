package pack

import "testing"

func TestCacheRetainsUsedObjectAndBaseAndEvictsOthers(t *testing.T) {
	var c cache
	newLocation := func(offset int) location { return location{offset: int64(offset)} }
	base := &content{data: []byte("base")}
	inUse := &content{base: base}
	c.put(newLocation(1), base)
	c.put(newLocation(2), inUse)
	c.put(newLocation(3), &content{})

	const capacity = 16
	filler := make([]byte, maxCacheBytes/capacity)
	for n := range 2 * capacity {
		c.put(newLocation(10+n), &content{data: filler})
		if c.get(newLocation(2)) != inUse {
			t.Fatalf("an object in use was evicted after %d others", n+1)
		}
		if cachedCount := len(c.recent) + len(c.older); cachedCount > capacity+6 {
			t.Fatalf("cache contains %d objects, capacity is %d", cachedCount, capacity)
		}
	}
	if c.recent[base.key] != base {
		t.Error("the delta base is not in the recent generation")
	}
	if c.get(newLocation(3)) != nil {
		t.Error("an unused object was not evicted")
	}
}

import pytest

from console.model import kinds
from console.model.clock import SystemClock
from console.sources.live.cache import Cache
from tests import builders as b


def test_an_event_that_raised_is_emitted_again_by_the_next_list():
    events, failing = [], {"ADDED", "DELETED"}

    def emit(event):
        if event.type in failing:
            failing.remove(event.type)
            raise KeyError
        events.append(event.type)

    cache, document = Cache(emit, SystemClock()), b.subscription()
    for relist in (lambda: cache.put(document), lambda: cache.keep_only(kinds.SUBSCRIPTION, None, ())):
        with pytest.raises(KeyError):
            relist()
        relist()
    assert events == ["ADDED", "DELETED"]

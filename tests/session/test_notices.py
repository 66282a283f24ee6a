"""A notice about a catalog that cannot be read ends when the catalog recovers."""

from console.model.errors import CannotProceed
from tests.remedies.dancing import install


def test_the_notice_of_an_unreadable_catalog_is_withdrawn_when_it_can_be_read_again(repair, monkeypatch):
    def unreachable(catalog):
        raise CannotProceed("It has no pod that is ready.")

    session = repair.session
    install(repair.admin, "namespaced")
    session.watch_for(1)
    session.forecaster.for_every_operator = True
    with monkeypatch.context() as broken:
        broken.setattr(session.source.catalogs, "read", unreachable)
        session.forecaster.update()
        session.watch_for(61)
        session.forecaster.update()
        assert any("no pod that is ready" in notice for notice in session.snapshot().notices)

    session.watch_for(61)
    session.forecaster.update()
    assert session.snapshot().notices == ()

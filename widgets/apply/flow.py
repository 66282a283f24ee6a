"""Decides which screen comes next when several operators are upgraded, or one is installed."""

from collections.abc import Callable, Collection
from functools import partial

from console.desired.apply import ApplyOptions, ApplyRun
from console.desired.install import for_install
from console.desired.plan import ClusterPlan
from console.desired.planner import plan_cluster
from console.desired.selection import plan_selection
from console.desired.state import DesiredState
from console.model.kinds import Key
from console.model.text import count
from console.upgrades.offers import Offer
from widgets.apply.progress import ApplyProgressScreen
from widgets.apply.result import ApplyResultScreen
from widgets.apply.review import ApplyReviewScreen, MakePlan
from widgets.guide.flow import GuideFlow, Navigate
from widgets.search.screen import SearchScreen


class ApplyFlow(GuideFlow):
    def upgrade(self, keys: Collection[Key], manifests: DesiredState | None, on_start: Navigate) -> None:
        """Review one plan for these operators. `on_start` is called if the user confirms it."""
        self._review_plan(
            f"{'apply the manifests to' if manifests else 'upgrade'} {count(len(keys), 'operator')}",
            lambda on_progress: plan_selection(self.repairs, manifests, keys, on_progress),
            back=self._close,
            narrow_to=lambda fewer: self.upgrade(fewer, manifests, on_start),
            on_start=on_start,
        )

    def search(self, scope: str | None, word: str = "") -> None:
        def install(typed: str, offer: Offer, namespace: str, channel: str) -> None:
            def make_plan(on_progress: Callable[[str], None]) -> ClusterPlan:
                desired = for_install(self.repairs, offer.package, namespace, channel=channel, catalog=offer.catalog)
                return plan_cluster(self.repairs, desired, on_progress=on_progress)

            back = partial(self.search, scope, typed)
            self._review_plan(f"install {offer.package} in namespace {namespace}", make_plan, back=back)

        self._show(SearchScreen(self.target, self._session, scope, word, install=install, back=self._close))

    def _review_plan(
        self,
        subject: str,
        make_plan: MakePlan,
        *,
        back: Navigate,
        narrow_to: Callable[[Collection[Key]], object] | None = None,
        on_start: Navigate = lambda: None,
    ) -> None:
        def review() -> None:
            self._show(
                ApplyReviewScreen(self.target, subject, make_plan=make_plan, narrow_to=narrow_to, run=start, back=back)
            )

        def start(plan: ClusterPlan, options: ApplyOptions) -> None:
            on_start()
            run = ApplyRun(plan, self.repairs, options)
            self._show(ApplyProgressScreen(self.target, plan, run, partial(self._plan_result, plan, run, review)))

        review()

    def _plan_result(self, plan: ClusterPlan, run: ApplyRun, plan_again: Navigate) -> None:
        again = partial(self._plan_result, plan, run, plan_again)
        self._show(
            ApplyResultScreen(
                self.target,
                plan,
                run,
                details=lambda key, outcome: self._result(str(key), outcome, again),
                roll_back=partial(self._roll_back, again),
                plan_again=plan_again,
                back=self._close,
            )
        )

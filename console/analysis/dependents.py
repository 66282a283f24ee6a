"""Which operators need another one, so that no finding advises removing it."""

from console.analysis.packages import package_of
from console.model.csv import Csv
from console.olm.bundle import as_it_runs, depends_on
from console.state.view import View


def requiring_csvs(view: View, csv: Csv) -> list[Csv]:
    """Returns the other CSVs that require its package or one of its APIs. OLM looks for those in one namespace."""
    provider = as_it_runs(csv, package_of(csv))
    others = (other for other in view.all(Csv, csv.namespace) if other.name not in (csv.name, csv.replaces))
    return [
        other
        for other in others
        if not other.deleting and other.replaces != csv.name and depends_on(as_it_runs(other), provider)
    ]

"""The causes that several checks of OLM v1 share."""

from console.analysis.olm_v1 import V1_COMPONENTS, controller_deployment
from console.checks.chains import anywhere
from console.checks.check import Cause
from console.model import codes, kinds

CONTROLLER_DOWN, CATALOGD_DOWN = (
    Cause(anywhere(kinds.DEPLOYMENT, controller_deployment(component)), (codes.EXTENSION_CONTROLLER_DOWN,))
    for component in V1_COMPONENTS
)

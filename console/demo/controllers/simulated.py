"""The simulated controllers that any cluster needs. The in-memory one adds Kubernetes' own."""

from console.demo.controller import Controller
from console.demo.controllers.catalogs import Catalogs, PackageServer
from console.demo.controllers.components import Components
from console.demo.controllers.conditions import Conditions
from console.demo.controllers.copies import CopiedCsvs
from console.demo.controllers.csvs import Csvs
from console.demo.controllers.endpoints import ServiceEndpoints
from console.demo.controllers.extensions import Catalogd, OperatorController
from console.demo.controllers.groups import Groups
from console.demo.controllers.kubelet import Kubelet
from console.demo.controllers.parent import ParentOperator
from console.demo.controllers.plans import Plans
from console.demo.controllers.subscription_health import SubscriptionHealth
from console.demo.controllers.subscriptions import SubscriptionResolver

SIMULATED: tuple[type[Controller], ...] = (
    Kubelet,
    ServiceEndpoints,
    Catalogs,
    PackageServer,
    SubscriptionHealth,
    SubscriptionResolver,
    Plans,
    Groups,
    Csvs,
    Conditions,
    CopiedCsvs,
    Components,
    ParentOperator,
    Catalogd,
    OperatorController,
)

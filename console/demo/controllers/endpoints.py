"""The endpoints of each Service that OLM has made."""

from console.demo.controller import BuiltIn
from console.demo.documents import manifest, owned_by
from console.model import kinds, names
from console.model.record import Selector
from console.model.serving import Service
from console.model.workloads import Pod


class ServiceEndpoints(BuiltIn):
    WATCHES = (kinds.SERVICE, kinds.POD)

    def reconcile(self, namespace: str) -> None:
        for service in self.cache.all(Service, namespace):
            if names.MANAGED not in service.meta.labels:
                continue
            selector = Selector(service.selector)
            ready = sum(pod.ready and selector.matches(pod.meta.labels) for pod in self.cache.all(Pod, namespace))
            addresses = [f"192.0.2.{number + 10}" for number in range(ready)]  # Reserved for examples.
            owners = [owned_by(service, controller=True)]
            declared = self.cache.document(service)["spec"].get("ports", ())
            ports = [{"name": port.get("name", ""), "port": port["port"], "protocol": "TCP"} for port in declared]
            subsets = [{"addresses": [{"ip": ip} for ip in addresses], "ports": ports}] if addresses else None
            self.put(manifest(kinds.ENDPOINTS, namespace, service.name, owners=owners, subsets=subsets))
            self.put(
                manifest(
                    kinds.ENDPOINT_SLICE,
                    namespace,
                    service.name,
                    labels={"kubernetes.io/service-name": service.name},
                    owners=owners,
                    addressType="IPv4",
                    ports=ports,
                    endpoints=[{"addresses": [address], "conditions": {"ready": True}} for address in addresses]
                    or None,
                )
            )

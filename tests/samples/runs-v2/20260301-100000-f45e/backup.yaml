# olmconsole backup, version 1
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: etcd
  namespace: etcd
  labels:
    operators.coreos.com/etcd.etcd: ''
spec:
  name: etcd
  channel: stable-0.9.2
  source: community-operators
  sourceNamespace: olm
  installPlanApproval: Automatic
status:
  catalogHealth:
  - catalogSourceRef:
      apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      name: community-operators
      namespace: olm
      uid: ea97f7ec-9050-4452-9e64-779679d70bfd
    healthy: true
  - catalogSourceRef:
      apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      name: certified-operators
      namespace: olm
      uid: '533273ca-69e7-4355-9cec-2528f5e60308'
    healthy: true
  conditions:
  - type: CatalogSourcesUnhealthy
    status: 'False'
    reason: AllCatalogSourcesHealthy
    message: all available catalogsources are healthy
    lastTransitionTime: '2026-03-01T09:52:03Z'
  - type: ResolutionFailed
    status: 'True'
    reason: ConstraintsNotSatisfiable
    message: 'constraints not satisfiable: @existing/etcd//etcdoperator.v0.9.2 and community-operators/olm/stable-0.9.2/etcdoperator.v0.9.2 originate from package etcd, clusterserviceversion etcdoperator.v0.9.2 exists and is not referenced by a subscription, subscription etcd exists, subscription etcd requires community-operators/olm/stable-0.9.2/etcdoperator.v0.9.2'
    lastTransitionTime: '2026-03-01T09:52:03Z'
  lastUpdated: '2026-03-01T09:52:03Z'

# olmconsole backup, version 1
---
apiVersion: olm.operatorframework.io/v1
kind: ClusterExtension
metadata:
  name: keda
spec:
  namespace: keda
  source:
    sourceType: Catalog
    catalog:
      packageName: keda
      version: '2.13.0'
status:
  conditions:
  - type: Installed
    status: 'True'
    reason: Succeeded
    message: Installed bundle successfully
    lastTransitionTime: '2026-02-26T10:00:19Z'
    observedGeneration: 1
  - type: Progressing
    status: 'True'
    reason: Succeeded
    message: Desired state reached
    lastTransitionTime: '2026-02-26T10:00:19Z'
    observedGeneration: 1
  install:
    bundle:
      name: keda.v2.13.0
      version: '2.13.0'

# olmconsole backup, version 1
---
apiVersion: olm.operatorframework.io/v1
kind: ClusterExtension
metadata:
  name: keda
  annotations:
    olmconsole/last-upgrade: 2.15.0 to 2.16.0
spec:
  namespace: keda
  source:
    sourceType: Catalog
    catalog:
      packageName: keda
      version: '2.16.0'
status:
  conditions:
  - type: Installed
    status: 'True'
    reason: Succeeded
    message: Installed bundle successfully
    lastTransitionTime: '2026-02-26T10:00:19Z'
    observedGeneration: 5
  - type: Progressing
    status: 'True'
    reason: Succeeded
    message: Desired state reached
    lastTransitionTime: '2026-02-26T10:00:19Z'
    observedGeneration: 5
  install:
    bundle:
      name: keda.v2.16.0
      version: '2.16.0'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: keda
  namespace: keda
  labels:
    olm.operatorframework.io/owner-kind: ClusterExtension
    olm.operatorframework.io/owner-name: keda
spec:
  replicas: 1
  selector:
    matchLabels:
      name: keda
  template:
    metadata:
      labels:
        name: keda
      annotations:
        operatorframework.io/properties: '{"properties":[{"type":"olm.package","value":{"packageName":"keda","version":"2.16.0"}}]}'
        olm.targetNamespaces: ''
    spec:
      serviceAccountName: keda
      containers:
      - name: manager
        image: registry.example/keda/operator:v2.16.0
        env:
        - name: WATCH_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.annotations['olm.targetNamespaces']
        resources:
          limits:
            memory: '256Mi'
  revisionHistoryLimit: 1
status:
  observedGeneration: 4
  conditions:
  - type: Available
    status: 'True'
    reason: MinimumReplicasAvailable
    message: Deployment has minimum availability.
    lastTransitionTime: '2026-02-26T10:00:20Z'
  - type: Progressing
    status: 'True'
    reason: NewReplicaSetAvailable
    message: ReplicaSet "keda-wp25tmh8vz" has successfully progressed.
    lastTransitionTime: '2026-02-26T10:00:19Z'
    lastUpdateTime: '2026-03-01T10:00:21Z'
  replicas: 1
  readyReplicas: 1
  availableReplicas: 1
  updatedReplicas: 1
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: keda.v2.16.0-keda-1xuflvdsx9ko3sly285yeq7sean422y0kodzzsxd3h6r
  labels:
    olm.operatorframework.io/owner-kind: ClusterExtension
    olm.operatorframework.io/owner-name: keda
subjects:
- kind: ServiceAccount
  namespace: keda
  name: keda
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: keda.v2.16.0-keda-1xuflvdsx9ko3sly285yeq7sean422y0kodzzsxd3h6r
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: keda.v2.16.0-keda-j0j4oq4ozkicg7qcfzqql8mbm826kd0d2pnq1upcx4y
  labels:
    olm.operatorframework.io/owner-kind: ClusterExtension
    olm.operatorframework.io/owner-name: keda
subjects:
- kind: ServiceAccount
  namespace: keda
  name: keda
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: keda.v2.16.0-keda-j0j4oq4ozkicg7qcfzqql8mbm826kd0d2pnq1upcx4y
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: keda.v2.16.0-keda-1xuflvdsx9ko3sly285yeq7sean422y0kodzzsxd3h6r
  labels:
    olm.operatorframework.io/owner-kind: ClusterExtension
    olm.operatorframework.io/owner-name: keda
rules:
- verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
  apiGroups:
  - keda.example
  resources:
  - scaledobjects
- verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
  apiGroups:
  - ''
  resources:
  - configmaps
  - pods
  - services
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - ''
  resources:
  - namespaces
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: keda.v2.16.0-keda-j0j4oq4ozkicg7qcfzqql8mbm826kd0d2pnq1upcx4y
  labels:
    olm.operatorframework.io/owner-kind: ClusterExtension
    olm.operatorframework.io/owner-name: keda
rules:
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - ''
  resources:
  - nodes
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: keda
  namespace: keda
  labels:
    olm.operatorframework.io/owner-kind: ClusterExtension
    olm.operatorframework.io/owner-name: keda

# olmconsole backup, version 1
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: jaeger
  namespace: team-a
  labels:
    operators.coreos.com/jaeger.team-a: ''
spec:
  name: jaeger
  channel: stable
  source: community-operators
  sourceNamespace: olm
  installPlanApproval: Manual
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
    lastTransitionTime: '2026-03-01T10:00:00Z'
  - type: InstallPlanPending
    status: 'True'
    reason: RequiresApproval
    lastTransitionTime: '2026-03-01T10:00:07Z'
  lastUpdated: '2026-03-01T10:00:07Z'
  state: UpgradePending
  installPlanGeneration: 2
  installPlanRef:
    apiVersion: operators.coreos.com/v1alpha1
    kind: InstallPlan
    name: install-zlknq
    namespace: team-a
    uid: '8067d7b5-71ea-4602-8663-beac99aec7f1'
  installplan:
    apiVersion: operators.coreos.com/v1alpha1
    kind: InstallPlan
    name: install-zlknq
    uuid: '8067d7b5-71ea-4602-8663-beac99aec7f1'
  currentCSV: jaeger.v1.57.0
  installedCSV: jaeger.v1.51.0
---
apiVersion: operators.coreos.com/v1alpha1
kind: InstallPlan
metadata:
  name: install-zlknq
  namespace: team-a
  labels:
    operators.coreos.com/jaeger.team-a: ''
spec:
  clusterServiceVersionNames:
  - jaeger.v1.57.0
  approval: Manual
  approved: false
  generation: 2
status:
  phase: RequiresApproval
  plan:
  - resolving: jaeger.v1.57.0
    resource:
      group: operators.coreos.com
      version: v1alpha1
      kind: ClusterServiceVersion
      name: jaeger.v1.57.0
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"operators.coreos.com/v1alpha1","kind":"ClusterServiceVersion","metadata":{"name":"jaeger.v1.57.0","namespace":"team-a","annotations":{"operatorframework.io/properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"jaeger\",\"version\":\"1.57.0\"}}]}"},"labels":{"olm.managed":"true","operators.coreos.com/jaeger.team-a":""}},"spec":{"displayName":"Jaeger","version":"1.57.0","installModes":[{"type":"OwnNamespace","supported":true},{"type":"SingleNamespace","supported":true},{"type":"MultiNamespace","supported":true},{"type":"AllNamespaces","supported":true}],"customresourcedefinitions":{"owned":[{"name":"jaegers.tracing.example","kind":"Jaeger","version":"v1"}]},"install":{"strategy":"deployment","spec":{"deployments":[{"name":"jaeger","spec":{"replicas":1,"selector":{"matchLabels":{"app.kubernetes.io/name":"jaeger"}},"template":{"metadata":{"labels":{"app.kubernetes.io/name":"jaeger"}},"spec":{"serviceAccountName":"jaeger","containers":[{"name":"manager","image":"registry.example/jaeger/operator:v1.57.0","env":[{"name":"WATCH_NAMESPACE","valueFrom":{"fieldRef":{"fieldPath":"metadata.annotations[''olm.targetNamespaces'']"}}}],"resources":{"limits":{"memory":"256Mi"}}}]}}}}],"permissions":[{"serviceAccountName":"jaeger","rules":[{"apiGroups":["tracing.example"],"resources":["jaegers"],"verbs":["get","list","watch","create","update","patch","delete"]},{"apiGroups":[""],"resources":["configmaps","pods","services"],"verbs":["get","list","watch","create","update","patch","delete"]}]}],"clusterPermissions":[{"serviceAccountName":"jaeger","rules":[{"apiGroups":[""],"resources":["nodes"],"verbs":["get","list","watch"]}]}]}},"replaces":"jaeger.v1.51.0"}}'
    status: Unknown
  - resolving: jaeger.v1.57.0
    resource:
      group: apiextensions.k8s.io
      version: v1
      kind: CustomResourceDefinition
      name: jaegers.tracing.example
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","metadata":{"name":"jaegers.tracing.example","labels":{"olm.managed":"true","operators.coreos.com/jaeger.team-a":""}},"spec":{"group":"tracing.example","scope":"Namespaced","names":{"kind":"Jaeger","plural":"jaegers"},"versions":[{"name":"v1","served":true,"storage":true,"schema":{"openAPIV3Schema":{"type":"object","x-kubernetes-preserve-unknown-fields":true}}}]}}'
    status: Unknown
  - resolving: jaeger.v1.57.0
    resource:
      group: ''
      version: v1
      kind: ServiceAccount
      name: jaeger
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"v1","kind":"ServiceAccount","metadata":{"name":"jaeger","namespace":"team-a","labels":{"olm.managed":"true","operators.coreos.com/jaeger.team-a":""}}}'
    status: Unknown
  - resolving: jaeger.v1.57.0
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: Role
      name: jaeger.v1.57.0-jaeger-qkfgfzc2nw
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"Role","metadata":{"name":"jaeger.v1.57.0-jaeger-qkfgfzc2nw","namespace":"team-a","labels":{"olm.managed":"true","olm.owner":"jaeger.v1.57.0","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"team-a","operators.coreos.com/jaeger.team-a":""}},"rules":[{"apiGroups":["tracing.example"],"resources":["jaegers"],"verbs":["get","list","watch","create","update","patch","delete"]},{"apiGroups":[""],"resources":["configmaps","pods","services"],"verbs":["get","list","watch","create","update","patch","delete"]}]}'
    status: Unknown
  - resolving: jaeger.v1.57.0
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: RoleBinding
      name: jaeger.v1.57.0-jaeger-qkfgfzc2nw
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"RoleBinding","metadata":{"name":"jaeger.v1.57.0-jaeger-qkfgfzc2nw","namespace":"team-a","labels":{"olm.managed":"true","olm.owner":"jaeger.v1.57.0","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"team-a","operators.coreos.com/jaeger.team-a":""}},"roleRef":{"apiGroup":"rbac.authorization.k8s.io","kind":"Role","name":"jaeger.v1.57.0-jaeger-qkfgfzc2nw"},"subjects":[{"kind":"ServiceAccount","name":"jaeger","namespace":"team-a"}]}'
    status: Unknown
  - resolving: jaeger.v1.57.0
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: ClusterRole
      name: jaeger.v1.57.0-4fl2bdl6xf
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRole","metadata":{"name":"jaeger.v1.57.0-4fl2bdl6xf","labels":{"olm.managed":"true","olm.owner":"jaeger.v1.57.0","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"team-a","operators.coreos.com/jaeger.team-a":""}},"rules":[{"apiGroups":[""],"resources":["nodes"],"verbs":["get","list","watch"]}]}'
    status: Unknown
  - resolving: jaeger.v1.57.0
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: ClusterRoleBinding
      name: jaeger.v1.57.0-4fl2bdl6xf
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRoleBinding","metadata":{"name":"jaeger.v1.57.0-4fl2bdl6xf","labels":{"olm.managed":"true","olm.owner":"jaeger.v1.57.0","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"team-a","operators.coreos.com/jaeger.team-a":""}},"roleRef":{"apiGroup":"rbac.authorization.k8s.io","kind":"ClusterRole","name":"jaeger.v1.57.0-4fl2bdl6xf"},"subjects":[{"kind":"ServiceAccount","name":"jaeger","namespace":"team-a"}]}'
    status: Unknown
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: jaeger.v1.51.0
  namespace: team-a
  labels:
    olm.managed: 'true'
    operators.coreos.com/jaeger.team-a: ''
  annotations:
    operatorframework.io/properties: '{"properties":[{"type":"olm.package","value":{"packageName":"jaeger","version":"1.51.0"}}]}'
    olm.operatorGroup: team-a
    olm.operatorNamespace: team-a
    olm.targetNamespaces: team-a
spec:
  displayName: Jaeger
  version: '1.51.0'
  installModes:
  - type: OwnNamespace
    supported: true
  - type: SingleNamespace
    supported: true
  - type: MultiNamespace
    supported: true
  - type: AllNamespaces
    supported: true
  customresourcedefinitions:
    owned:
    - name: jaegers.tracing.example
      kind: Jaeger
      version: v1
  install:
    strategy: deployment
    spec:
      deployments:
      - name: jaeger
        spec:
          replicas: 1
          selector:
            matchLabels:
              name: jaeger
          template:
            metadata:
              labels:
                name: jaeger
            spec:
              serviceAccountName: jaeger
              containers:
              - name: manager
                image: registry.example/jaeger/operator:v1.51.0
                env:
                - name: WATCH_NAMESPACE
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.annotations['olm.targetNamespaces']
                resources:
                  limits:
                    memory: '256Mi'
      permissions:
      - serviceAccountName: jaeger
        rules:
        - apiGroups:
          - tracing.example
          resources:
          - jaegers
          verbs:
          - get
          - list
          - watch
          - create
          - update
          - patch
          - delete
        - apiGroups:
          - ''
          resources:
          - configmaps
          - pods
          - services
          verbs:
          - get
          - list
          - watch
          - create
          - update
          - patch
          - delete
      clusterPermissions:
      - serviceAccountName: jaeger
        rules:
        - apiGroups:
          - ''
          resources:
          - nodes
          verbs:
          - get
          - list
          - watch
status:
  phase: Succeeded
  reason: InstallSucceeded
  message: install strategy completed with no errors
  lastUpdateTime: '2026-03-01T10:00:04Z'
  lastTransitionTime: '2026-03-01T10:00:04Z'
  conditions:
  - phase: Pending
    reason: RequirementsUnknown
    message: requirements not yet checked
    lastUpdateTime: '2026-03-01T10:00:02Z'
    lastTransitionTime: '2026-03-01T10:00:02Z'
  - phase: InstallReady
    reason: AllRequirementsMet
    message: all requirements found, attempting install
    lastUpdateTime: '2026-03-01T10:00:02Z'
    lastTransitionTime: '2026-03-01T10:00:02Z'
  - phase: Installing
    reason: InstallSucceeded
    message: waiting for install components to report healthy
    lastUpdateTime: '2026-03-01T10:00:03Z'
    lastTransitionTime: '2026-03-01T10:00:03Z'
  - phase: Installing
    reason: InstallWaiting
    message: 'installing: waiting for deployment jaeger to become ready: deployment "jaeger" not available: Deployment does not have minimum availability.'
    lastUpdateTime: '2026-03-01T10:00:03Z'
    lastTransitionTime: '2026-03-01T10:00:03Z'
  - phase: Succeeded
    reason: InstallSucceeded
    message: install strategy completed with no errors
    lastUpdateTime: '2026-03-01T10:00:04Z'
    lastTransitionTime: '2026-03-01T10:00:04Z'
  requirementStatus:
  - group: apiextensions.k8s.io
    version: v1
    kind: CustomResourceDefinition
    name: jaegers.tracing.example
    status: Present
    message: CRD is present and Established condition is true
  - group: ''
    version: v1
    kind: ServiceAccount
    name: jaeger
    status: Present
    message: ''
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: jaeger.v1.51.0-44jrn8dwxd
  labels:
    olm.managed: 'true'
    olm.owner: jaeger.v1.51.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/jaeger.team-a: ''
rules:
- apiGroups:
  - ''
  resources:
  - nodes
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: jaeger.v1.51.0-44jrn8dwxd
  labels:
    olm.managed: 'true'
    olm.owner: jaeger.v1.51.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/jaeger.team-a: ''
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: jaeger.v1.51.0-44jrn8dwxd
subjects:
- kind: ServiceAccount
  name: jaeger
  namespace: team-a
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: jaeger
  namespace: team-a
  labels:
    olm.managed: 'true'
    operators.coreos.com/jaeger.team-a: ''
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: jaeger.v1.51.0-jaeger-m4x45g7xd2
  namespace: team-a
  labels:
    olm.managed: 'true'
    olm.owner: jaeger.v1.51.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/jaeger.team-a: ''
rules:
- apiGroups:
  - tracing.example
  resources:
  - jaegers
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - ''
  resources:
  - configmaps
  - pods
  - services
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: jaeger.v1.51.0-jaeger-m4x45g7xd2
  namespace: team-a
  labels:
    olm.managed: 'true'
    olm.owner: jaeger.v1.51.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/jaeger.team-a: ''
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: jaeger.v1.51.0-jaeger-m4x45g7xd2
subjects:
- kind: ServiceAccount
  name: jaeger
  namespace: team-a
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: jaeger
  namespace: team-a
  labels:
    olm.managed: 'true'
    olm.owner: jaeger.v1.51.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/jaeger.team-a: ''
    olm.deployment-spec-hash: xdj8v9hwfz
spec:
  replicas: 1
  selector:
    matchLabels:
      name: jaeger
  template:
    metadata:
      labels:
        name: jaeger
      annotations:
        olm.operatorGroup: team-a
        olm.operatorNamespace: team-a
        olm.targetNamespaces: team-a
    spec:
      serviceAccountName: jaeger
      containers:
      - name: manager
        image: registry.example/jaeger/operator:v1.51.0
        env:
        - name: WATCH_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.annotations['olm.targetNamespaces']
        - name: OPERATOR_CONDITION_NAME
          value: jaeger.v1.51.0
        resources:
          limits:
            memory: '256Mi'
  revisionHistoryLimit: 1
status:
  observedGeneration: 1
  conditions:
  - type: Available
    status: 'True'
    reason: MinimumReplicasAvailable
    message: Deployment has minimum availability.
    lastTransitionTime: '2026-03-01T10:00:04Z'
  - type: Progressing
    status: 'True'
    reason: NewReplicaSetAvailable
    message: ReplicaSet "jaeger-brzlscnhz4" has successfully progressed.
    lastTransitionTime: '2026-03-01T10:00:03Z'
    lastUpdateTime: '2026-03-01T10:00:04Z'
  replicas: 1
  updatedReplicas: 1
  readyReplicas: 1
  availableReplicas: 1

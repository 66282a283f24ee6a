# olmconsole backup, version 1
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: odf-csi-addons-operator
  namespace: team-a
  labels:
    operators.coreos.com/odf-csi-addons-operator.team-a: ''
spec:
  name: odf-csi-addons-operator
  channel: stable
  source: community-operators
  sourceNamespace: olm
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
    lastTransitionTime: '2026-03-01T10:00:05Z'
  lastUpdated: '2026-03-01T10:00:09Z'
  state: AtLatestKnown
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
  currentCSV: odf-csi-addons-operator.v4.10.5
  installedCSV: odf-csi-addons-operator.v4.10.5
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: ocs-operator
  namespace: team-a
  labels:
    operators.coreos.com/ocs-operator.team-a: ''
spec:
  name: ocs-operator
  channel: stable
  source: community-operators
  sourceNamespace: olm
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
    lastTransitionTime: '2026-03-01T10:00:05Z'
  lastUpdated: '2026-03-01T10:00:09Z'
  state: AtLatestKnown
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
  currentCSV: ocs-operator.v4.10.5
  installedCSV: ocs-operator.v4.10.5
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: mcg-operator
  namespace: team-a
  labels:
    operators.coreos.com/mcg-operator.team-a: ''
spec:
  name: mcg-operator
  channel: stable
  source: community-operators
  sourceNamespace: olm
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
    lastTransitionTime: '2026-03-01T10:00:05Z'
  lastUpdated: '2026-03-01T10:00:09Z'
  state: AtLatestKnown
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
  currentCSV: mcg-operator.v4.10.5
  installedCSV: mcg-operator.v4.10.5
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: odf-operator
  namespace: team-a
  labels:
    operators.coreos.com/odf-operator.team-a: ''
spec:
  name: odf-operator
  channel: stable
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
    lastTransitionTime: '2026-03-01T10:00:00Z'
  lastUpdated: '2026-03-01T10:00:01Z'
  state: AtLatestKnown
  installPlanGeneration: 1
  installPlanRef:
    apiVersion: operators.coreos.com/v1alpha1
    kind: InstallPlan
    name: install-6mtgk
    namespace: team-a
    uid: '6580f585-be96-492f-a5ec-7c8af734a2e6'
  installplan:
    apiVersion: operators.coreos.com/v1alpha1
    kind: InstallPlan
    name: install-6mtgk
    uuid: '6580f585-be96-492f-a5ec-7c8af734a2e6'
  currentCSV: odf-operator.v4.10.5
  installedCSV: odf-operator.v4.10.5
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: odf-operator.v4.10.5
  namespace: team-a
  labels:
    olm.managed: 'true'
    operators.coreos.com/odf-operator.team-a: ''
  annotations:
    operatorframework.io/properties: '{"properties":[{"type":"olm.package","value":{"packageName":"odf-operator","version":"4.10.5"}}]}'
    olm.operatorGroup: team-a
    olm.operatorNamespace: team-a
    olm.targetNamespaces: team-a
spec:
  displayName: Data Foundation
  version: '4.10.5'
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
    - name: storagesystems.odf.example
      kind: StorageSystem
      version: v1
  install:
    strategy: deployment
    spec:
      deployments:
      - name: odf-operator
        spec:
          replicas: 1
          selector:
            matchLabels:
              name: odf-operator
          template:
            metadata:
              labels:
                name: odf-operator
            spec:
              serviceAccountName: odf-operator
              containers:
              - name: manager
                image: registry.example/odf-operator/operator:v4.10.5
                env:
                - name: WATCH_NAMESPACE
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.annotations['olm.targetNamespaces']
                - name: OWN_PACKAGE
                  value: odf-operator
                - name: CHILD_PACKAGES
                  value: ocs-operator,mcg-operator,odf-csi-addons-operator
                resources:
                  limits:
                    memory: '256Mi'
      permissions:
      - serviceAccountName: odf-operator
        rules:
        - apiGroups:
          - odf.example
          resources:
          - storagesystems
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
      - serviceAccountName: odf-operator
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
    lastUpdateTime: '2026-03-01T10:00:01Z'
    lastTransitionTime: '2026-03-01T10:00:01Z'
  - phase: Pending
    reason: RequirementsNotMet
    message: one or more requirements couldn't be found
    lastUpdateTime: '2026-03-01T10:00:01Z'
    lastTransitionTime: '2026-03-01T10:00:01Z'
  - phase: InstallReady
    reason: AllRequirementsMet
    message: all requirements found, attempting install
    lastUpdateTime: '2026-03-01T10:00:02Z'
    lastTransitionTime: '2026-03-01T10:00:02Z'
  - phase: Installing
    reason: InstallSucceeded
    message: waiting for install components to report healthy
    lastUpdateTime: '2026-03-01T10:00:02Z'
    lastTransitionTime: '2026-03-01T10:00:02Z'
  - phase: Installing
    reason: InstallWaiting
    message: 'installing: waiting for deployment odf-operator to become ready: deployment "odf-operator" not available: Deployment does not have minimum availability.'
    lastUpdateTime: '2026-03-01T10:00:02Z'
    lastTransitionTime: '2026-03-01T10:00:02Z'
  - phase: Succeeded
    reason: InstallSucceeded
    message: install strategy completed with no errors
    lastUpdateTime: '2026-03-01T10:00:04Z'
    lastTransitionTime: '2026-03-01T10:00:04Z'
  requirementStatus:
  - group: apiextensions.k8s.io
    version: v1
    kind: CustomResourceDefinition
    name: storagesystems.odf.example
    status: Present
    message: CRD is present and Established condition is true
  - group: ''
    version: v1
    kind: ServiceAccount
    name: odf-operator
    status: Present
    message: ''
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: mcg-operator.v4.10.5
  namespace: team-a
  labels:
    olm.managed: 'true'
    operators.coreos.com/mcg-operator.team-a: ''
  annotations:
    operatorframework.io/properties: '{"properties":[{"type":"olm.package","value":{"packageName":"mcg-operator","version":"4.10.5"}}]}'
    olm.operatorGroup: team-a
    olm.operatorNamespace: team-a
    olm.targetNamespaces: team-a
spec:
  displayName: Multicloud Gateway
  version: '4.10.5'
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
    - name: backingstores.mcg.example
      kind: BackingStore
      version: v1
  install:
    strategy: deployment
    spec:
      deployments:
      - name: mcg-operator
        spec:
          replicas: 1
          selector:
            matchLabels:
              name: mcg-operator
          template:
            metadata:
              labels:
                name: mcg-operator
            spec:
              serviceAccountName: mcg-operator
              containers:
              - name: manager
                image: registry.example/mcg-operator/operator:v4.10.5
                env:
                - name: WATCH_NAMESPACE
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.annotations['olm.targetNamespaces']
                resources:
                  limits:
                    memory: '256Mi'
      permissions:
      - serviceAccountName: mcg-operator
        rules:
        - apiGroups:
          - mcg.example
          resources:
          - backingstores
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
      - serviceAccountName: mcg-operator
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
  lastUpdateTime: '2026-03-01T10:00:10Z'
  lastTransitionTime: '2026-03-01T10:00:10Z'
  conditions:
  - phase: Pending
    reason: RequirementsUnknown
    message: requirements not yet checked
    lastUpdateTime: '2026-03-01T10:00:08Z'
    lastTransitionTime: '2026-03-01T10:00:08Z'
  - phase: InstallReady
    reason: AllRequirementsMet
    message: all requirements found, attempting install
    lastUpdateTime: '2026-03-01T10:00:08Z'
    lastTransitionTime: '2026-03-01T10:00:08Z'
  - phase: Installing
    reason: InstallSucceeded
    message: waiting for install components to report healthy
    lastUpdateTime: '2026-03-01T10:00:08Z'
    lastTransitionTime: '2026-03-01T10:00:08Z'
  - phase: Installing
    reason: InstallWaiting
    message: 'installing: waiting for deployment mcg-operator to become ready: deployment "mcg-operator" not available: Deployment does not have minimum availability.'
    lastUpdateTime: '2026-03-01T10:00:08Z'
    lastTransitionTime: '2026-03-01T10:00:08Z'
  - phase: Succeeded
    reason: InstallSucceeded
    message: install strategy completed with no errors
    lastUpdateTime: '2026-03-01T10:00:10Z'
    lastTransitionTime: '2026-03-01T10:00:10Z'
  requirementStatus:
  - group: apiextensions.k8s.io
    version: v1
    kind: CustomResourceDefinition
    name: backingstores.mcg.example
    status: Present
    message: CRD is present and Established condition is true
  - group: ''
    version: v1
    kind: ServiceAccount
    name: mcg-operator
    status: Present
    message: ''
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: ocs-operator.v4.10.5
  namespace: team-a
  labels:
    olm.managed: 'true'
    operators.coreos.com/ocs-operator.team-a: ''
  annotations:
    operatorframework.io/properties: '{"properties":[{"type":"olm.package","value":{"packageName":"ocs-operator","version":"4.10.5"}}]}'
    olm.operatorGroup: team-a
    olm.operatorNamespace: team-a
    olm.targetNamespaces: team-a
spec:
  displayName: Container Storage
  version: '4.10.5'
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
    - name: storageclusters.ocs.example
      kind: StorageCluster
      version: v1
  install:
    strategy: deployment
    spec:
      deployments:
      - name: ocs-operator
        spec:
          replicas: 1
          selector:
            matchLabels:
              name: ocs-operator
          template:
            metadata:
              labels:
                name: ocs-operator
            spec:
              serviceAccountName: ocs-operator
              containers:
              - name: manager
                image: registry.example/ocs-operator/operator:v4.10.5
                env:
                - name: WATCH_NAMESPACE
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.annotations['olm.targetNamespaces']
                resources:
                  limits:
                    memory: '256Mi'
      permissions:
      - serviceAccountName: ocs-operator
        rules:
        - apiGroups:
          - ocs.example
          resources:
          - storageclusters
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
      - serviceAccountName: ocs-operator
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
  lastUpdateTime: '2026-03-01T10:00:09Z'
  lastTransitionTime: '2026-03-01T10:00:09Z'
  conditions:
  - phase: Pending
    reason: RequirementsUnknown
    message: requirements not yet checked
    lastUpdateTime: '2026-03-01T10:00:07Z'
    lastTransitionTime: '2026-03-01T10:00:07Z'
  - phase: Pending
    reason: RequirementsNotMet
    message: one or more requirements couldn't be found
    lastUpdateTime: '2026-03-01T10:00:07Z'
    lastTransitionTime: '2026-03-01T10:00:07Z'
  - phase: InstallReady
    reason: AllRequirementsMet
    message: all requirements found, attempting install
    lastUpdateTime: '2026-03-01T10:00:07Z'
    lastTransitionTime: '2026-03-01T10:00:07Z'
  - phase: Installing
    reason: InstallSucceeded
    message: waiting for install components to report healthy
    lastUpdateTime: '2026-03-01T10:00:08Z'
    lastTransitionTime: '2026-03-01T10:00:08Z'
  - phase: Installing
    reason: InstallWaiting
    message: 'installing: waiting for deployment ocs-operator to become ready: deployment "ocs-operator" not available: Deployment does not have minimum availability.'
    lastUpdateTime: '2026-03-01T10:00:08Z'
    lastTransitionTime: '2026-03-01T10:00:08Z'
  - phase: Succeeded
    reason: InstallSucceeded
    message: install strategy completed with no errors
    lastUpdateTime: '2026-03-01T10:00:09Z'
    lastTransitionTime: '2026-03-01T10:00:09Z'
  requirementStatus:
  - group: apiextensions.k8s.io
    version: v1
    kind: CustomResourceDefinition
    name: storageclusters.ocs.example
    status: Present
    message: CRD is present and Established condition is true
  - group: ''
    version: v1
    kind: ServiceAccount
    name: ocs-operator
    status: Present
    message: ''
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: odf-csi-addons-operator.v4.10.5
  namespace: team-a
  labels:
    olm.managed: 'true'
    operators.coreos.com/odf-csi-addons-operator.team-a: ''
  annotations:
    operatorframework.io/properties: '{"properties":[{"type":"olm.package","value":{"packageName":"odf-csi-addons-operator","version":"4.10.5"}}]}'
    olm.operatorGroup: team-a
    olm.operatorNamespace: team-a
    olm.targetNamespaces: team-a
spec:
  displayName: CSI Addons
  version: '4.10.5'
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
    - name: networkfences.csiaddons.example
      kind: NetworkFence
      version: v1
  install:
    strategy: deployment
    spec:
      deployments:
      - name: odf-csi-addons-operator
        spec:
          replicas: 1
          selector:
            matchLabels:
              name: odf-csi-addons-operator
          template:
            metadata:
              labels:
                name: odf-csi-addons-operator
            spec:
              serviceAccountName: odf-csi-addons-operator
              containers:
              - name: manager
                image: registry.example/odf-csi-addons-operator/operator:v4.10.5
                env:
                - name: WATCH_NAMESPACE
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.annotations['olm.targetNamespaces']
                resources:
                  limits:
                    memory: '256Mi'
      permissions:
      - serviceAccountName: odf-csi-addons-operator
        rules:
        - apiGroups:
          - csiaddons.example
          resources:
          - networkfences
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
      - serviceAccountName: odf-csi-addons-operator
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
  lastUpdateTime: '2026-03-01T10:00:10Z'
  lastTransitionTime: '2026-03-01T10:00:10Z'
  conditions:
  - phase: Pending
    reason: RequirementsUnknown
    message: requirements not yet checked
    lastUpdateTime: '2026-03-01T10:00:08Z'
    lastTransitionTime: '2026-03-01T10:00:08Z'
  - phase: InstallReady
    reason: AllRequirementsMet
    message: all requirements found, attempting install
    lastUpdateTime: '2026-03-01T10:00:08Z'
    lastTransitionTime: '2026-03-01T10:00:08Z'
  - phase: Installing
    reason: InstallSucceeded
    message: waiting for install components to report healthy
    lastUpdateTime: '2026-03-01T10:00:09Z'
    lastTransitionTime: '2026-03-01T10:00:09Z'
  - phase: Installing
    reason: InstallWaiting
    message: 'installing: waiting for deployment odf-csi-addons-operator to become ready: deployment "odf-csi-addons-operator" not available: Deployment does not have minimum availability.'
    lastUpdateTime: '2026-03-01T10:00:09Z'
    lastTransitionTime: '2026-03-01T10:00:09Z'
  - phase: Succeeded
    reason: InstallSucceeded
    message: install strategy completed with no errors
    lastUpdateTime: '2026-03-01T10:00:10Z'
    lastTransitionTime: '2026-03-01T10:00:10Z'
  requirementStatus:
  - group: apiextensions.k8s.io
    version: v1
    kind: CustomResourceDefinition
    name: networkfences.csiaddons.example
    status: Present
    message: CRD is present and Established condition is true
  - group: ''
    version: v1
    kind: ServiceAccount
    name: odf-csi-addons-operator
    status: Present
    message: ''
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: odf-operator.v4.10.5-2cbcsg7qph
  labels:
    olm.managed: 'true'
    olm.owner: odf-operator.v4.10.5
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/odf-operator.team-a: ''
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
  name: odf-operator.v4.10.5-2cbcsg7qph
  labels:
    olm.managed: 'true'
    olm.owner: odf-operator.v4.10.5
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/odf-operator.team-a: ''
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: odf-operator.v4.10.5-2cbcsg7qph
subjects:
- kind: ServiceAccount
  name: odf-operator
  namespace: team-a
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcg-operator.v4.10.5-gsg4mwxsnq
  labels:
    olm.managed: 'true'
    olm.owner: mcg-operator.v4.10.5
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/mcg-operator.team-a: ''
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
  name: mcg-operator.v4.10.5-gsg4mwxsnq
  labels:
    olm.managed: 'true'
    olm.owner: mcg-operator.v4.10.5
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/mcg-operator.team-a: ''
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: mcg-operator.v4.10.5-gsg4mwxsnq
subjects:
- kind: ServiceAccount
  name: mcg-operator
  namespace: team-a
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ocs-operator.v4.10.5-qdwlx8wcnl
  labels:
    olm.managed: 'true'
    olm.owner: ocs-operator.v4.10.5
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/ocs-operator.team-a: ''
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
  name: ocs-operator.v4.10.5-qdwlx8wcnl
  labels:
    olm.managed: 'true'
    olm.owner: ocs-operator.v4.10.5
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/ocs-operator.team-a: ''
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: ocs-operator.v4.10.5-qdwlx8wcnl
subjects:
- kind: ServiceAccount
  name: ocs-operator
  namespace: team-a
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: odf-csi-addons-operator.v4.10.5-5dtkkqpdn8
  labels:
    olm.managed: 'true'
    olm.owner: odf-csi-addons-operator.v4.10.5
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/odf-csi-addons-operator.team-a: ''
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
  name: odf-csi-addons-operator.v4.10.5-5dtkkqpdn8
  labels:
    olm.managed: 'true'
    olm.owner: odf-csi-addons-operator.v4.10.5
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/odf-csi-addons-operator.team-a: ''
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: odf-csi-addons-operator.v4.10.5-5dtkkqpdn8
subjects:
- kind: ServiceAccount
  name: odf-csi-addons-operator
  namespace: team-a
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: odf-operator
  namespace: team-a
  labels:
    olm.managed: 'true'
    operators.coreos.com/odf-operator.team-a: ''
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: odf-operator.v4.10.5-odf-lqlqjltstr
  namespace: team-a
  labels:
    olm.managed: 'true'
    olm.owner: odf-operator.v4.10.5
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/odf-operator.team-a: ''
rules:
- apiGroups:
  - odf.example
  resources:
  - storagesystems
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
  name: odf-operator.v4.10.5-odf-lqlqjltstr
  namespace: team-a
  labels:
    olm.managed: 'true'
    olm.owner: odf-operator.v4.10.5
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/odf-operator.team-a: ''
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: odf-operator.v4.10.5-odf-lqlqjltstr
subjects:
- kind: ServiceAccount
  name: odf-operator
  namespace: team-a
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: odf-operator
  namespace: team-a
  labels:
    olm.managed: 'true'
    olm.owner: odf-operator.v4.10.5
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/odf-operator.team-a: ''
    olm.deployment-spec-hash: m892n5bwxb
spec:
  replicas: 1
  selector:
    matchLabels:
      name: odf-operator
  template:
    metadata:
      labels:
        name: odf-operator
      annotations:
        olm.operatorGroup: team-a
        olm.operatorNamespace: team-a
        olm.targetNamespaces: team-a
    spec:
      serviceAccountName: odf-operator
      containers:
      - name: manager
        image: registry.example/odf-operator/operator:v4.10.5
        env:
        - name: WATCH_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.annotations['olm.targetNamespaces']
        - name: OWN_PACKAGE
          value: odf-operator
        - name: CHILD_PACKAGES
          value: ocs-operator,mcg-operator,odf-csi-addons-operator
        - name: OPERATOR_CONDITION_NAME
          value: odf-operator.v4.10.5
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
    lastTransitionTime: '2026-03-01T10:00:03Z'
  - type: Progressing
    status: 'True'
    reason: NewReplicaSetAvailable
    message: ReplicaSet "odf-operator-vq2dc2dcjv" has successfully progressed.
    lastTransitionTime: '2026-03-01T10:00:02Z'
    lastUpdateTime: '2026-03-01T10:00:03Z'
  replicas: 1
  updatedReplicas: 1
  readyReplicas: 1
  availableReplicas: 1
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: mcg-operator
  namespace: team-a
  labels:
    olm.managed: 'true'
    operators.coreos.com/mcg-operator.team-a: ''
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mcg-operator.v4.10.5-mcg-m6rfh2dj25
  namespace: team-a
  labels:
    olm.managed: 'true'
    olm.owner: mcg-operator.v4.10.5
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/mcg-operator.team-a: ''
rules:
- apiGroups:
  - mcg.example
  resources:
  - backingstores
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
  name: mcg-operator.v4.10.5-mcg-m6rfh2dj25
  namespace: team-a
  labels:
    olm.managed: 'true'
    olm.owner: mcg-operator.v4.10.5
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/mcg-operator.team-a: ''
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: mcg-operator.v4.10.5-mcg-m6rfh2dj25
subjects:
- kind: ServiceAccount
  name: mcg-operator
  namespace: team-a
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mcg-operator
  namespace: team-a
  labels:
    olm.managed: 'true'
    olm.owner: mcg-operator.v4.10.5
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/mcg-operator.team-a: ''
    olm.deployment-spec-hash: '6b5dmgdpjk'
spec:
  replicas: 1
  selector:
    matchLabels:
      name: mcg-operator
  template:
    metadata:
      labels:
        name: mcg-operator
      annotations:
        olm.operatorGroup: team-a
        olm.operatorNamespace: team-a
        olm.targetNamespaces: team-a
    spec:
      serviceAccountName: mcg-operator
      containers:
      - name: manager
        image: registry.example/mcg-operator/operator:v4.10.5
        env:
        - name: WATCH_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.annotations['olm.targetNamespaces']
        - name: OPERATOR_CONDITION_NAME
          value: mcg-operator.v4.10.5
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
    lastTransitionTime: '2026-03-01T10:00:09Z'
  - type: Progressing
    status: 'True'
    reason: NewReplicaSetAvailable
    message: ReplicaSet "mcg-operator-7tnc6t7bgw" has successfully progressed.
    lastTransitionTime: '2026-03-01T10:00:08Z'
    lastUpdateTime: '2026-03-01T10:00:09Z'
  replicas: 1
  updatedReplicas: 1
  readyReplicas: 1
  availableReplicas: 1
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: ocs-operator
  namespace: team-a
  labels:
    olm.managed: 'true'
    operators.coreos.com/ocs-operator.team-a: ''
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ocs-operator.v4.10.5-ocs-g2ths724cf
  namespace: team-a
  labels:
    olm.managed: 'true'
    olm.owner: ocs-operator.v4.10.5
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/ocs-operator.team-a: ''
rules:
- apiGroups:
  - ocs.example
  resources:
  - storageclusters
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
  name: ocs-operator.v4.10.5-ocs-g2ths724cf
  namespace: team-a
  labels:
    olm.managed: 'true'
    olm.owner: ocs-operator.v4.10.5
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/ocs-operator.team-a: ''
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: ocs-operator.v4.10.5-ocs-g2ths724cf
subjects:
- kind: ServiceAccount
  name: ocs-operator
  namespace: team-a
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ocs-operator
  namespace: team-a
  labels:
    olm.managed: 'true'
    olm.owner: ocs-operator.v4.10.5
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/ocs-operator.team-a: ''
    olm.deployment-spec-hash: t7sddzmh9l
spec:
  replicas: 1
  selector:
    matchLabels:
      name: ocs-operator
  template:
    metadata:
      labels:
        name: ocs-operator
      annotations:
        olm.operatorGroup: team-a
        olm.operatorNamespace: team-a
        olm.targetNamespaces: team-a
    spec:
      serviceAccountName: ocs-operator
      containers:
      - name: manager
        image: registry.example/ocs-operator/operator:v4.10.5
        env:
        - name: WATCH_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.annotations['olm.targetNamespaces']
        - name: OPERATOR_CONDITION_NAME
          value: ocs-operator.v4.10.5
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
    lastTransitionTime: '2026-03-01T10:00:09Z'
  - type: Progressing
    status: 'True'
    reason: NewReplicaSetAvailable
    message: ReplicaSet "ocs-operator-z9hrgtwxsf" has successfully progressed.
    lastTransitionTime: '2026-03-01T10:00:08Z'
    lastUpdateTime: '2026-03-01T10:00:09Z'
  replicas: 1
  updatedReplicas: 1
  readyReplicas: 1
  availableReplicas: 1
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: odf-csi-addons-operator
  namespace: team-a
  labels:
    olm.managed: 'true'
    operators.coreos.com/odf-csi-addons-operator.team-a: ''
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: odf-csi-addons-operator.-lvkt9vp6k8
  namespace: team-a
  labels:
    olm.managed: 'true'
    olm.owner: odf-csi-addons-operator.v4.10.5
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/odf-csi-addons-operator.team-a: ''
rules:
- apiGroups:
  - csiaddons.example
  resources:
  - networkfences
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
  name: odf-csi-addons-operator.-lvkt9vp6k8
  namespace: team-a
  labels:
    olm.managed: 'true'
    olm.owner: odf-csi-addons-operator.v4.10.5
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/odf-csi-addons-operator.team-a: ''
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: odf-csi-addons-operator.-lvkt9vp6k8
subjects:
- kind: ServiceAccount
  name: odf-csi-addons-operator
  namespace: team-a
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: odf-csi-addons-operator
  namespace: team-a
  labels:
    olm.managed: 'true'
    olm.owner: odf-csi-addons-operator.v4.10.5
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team-a
    operators.coreos.com/odf-csi-addons-operator.team-a: ''
    olm.deployment-spec-hash: l7cjsk8gjn
spec:
  replicas: 1
  selector:
    matchLabels:
      name: odf-csi-addons-operator
  template:
    metadata:
      labels:
        name: odf-csi-addons-operator
      annotations:
        olm.operatorGroup: team-a
        olm.operatorNamespace: team-a
        olm.targetNamespaces: team-a
    spec:
      serviceAccountName: odf-csi-addons-operator
      containers:
      - name: manager
        image: registry.example/odf-csi-addons-operator/operator:v4.10.5
        env:
        - name: WATCH_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.annotations['olm.targetNamespaces']
        - name: OPERATOR_CONDITION_NAME
          value: odf-csi-addons-operator.v4.10.5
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
    lastTransitionTime: '2026-03-01T10:00:10Z'
  - type: Progressing
    status: 'True'
    reason: NewReplicaSetAvailable
    message: ReplicaSet "odf-csi-addons-operator-jbw7mmnvt6" has successfully progressed.
    lastTransitionTime: '2026-03-01T10:00:09Z'
    lastUpdateTime: '2026-03-01T10:00:10Z'
  replicas: 1
  updatedReplicas: 1
  readyReplicas: 1
  availableReplicas: 1
---
apiVersion: operators.coreos.com/v1alpha1
kind: InstallPlan
metadata:
  name: install-6mtgk
  namespace: team-a
  labels:
    operators.coreos.com/odf-operator.team-a: ''
spec:
  clusterServiceVersionNames:
  - odf-operator.v4.10.5
  approval: Automatic
  approved: true
  generation: 1
status:
  phase: Complete
  plan:
  - resolving: odf-operator.v4.10.5
    resource:
      group: operators.coreos.com
      version: v1alpha1
      kind: ClusterServiceVersion
      name: odf-operator.v4.10.5
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"operators.coreos.com/v1alpha1","kind":"ClusterServiceVersion","metadata":{"name":"odf-operator.v4.10.5","namespace":"team-a","annotations":{"operatorframework.io/properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"odf-operator\",\"version\":\"4.10.5\"}}]}"},"labels":{"olm.managed":"true","operators.coreos.com/odf-operator.team-a":""}},"spec":{"displayName":"Data Foundation","version":"4.10.5","installModes":[{"type":"OwnNamespace","supported":true},{"type":"SingleNamespace","supported":true},{"type":"MultiNamespace","supported":true},{"type":"AllNamespaces","supported":true}],"customresourcedefinitions":{"owned":[{"name":"storagesystems.odf.example","kind":"StorageSystem","version":"v1"}]},"install":{"strategy":"deployment","spec":{"deployments":[{"name":"odf-operator","spec":{"replicas":1,"selector":{"matchLabels":{"name":"odf-operator"}},"template":{"metadata":{"labels":{"name":"odf-operator"}},"spec":{"serviceAccountName":"odf-operator","containers":[{"name":"manager","image":"registry.example/odf-operator/operator:v4.10.5","env":[{"name":"WATCH_NAMESPACE","valueFrom":{"fieldRef":{"fieldPath":"metadata.annotations[''olm.targetNamespaces'']"}}},{"name":"OWN_PACKAGE","value":"odf-operator"},{"name":"CHILD_PACKAGES","value":"ocs-operator,mcg-operator,odf-csi-addons-operator"}],"resources":{"limits":{"memory":"256Mi"}}}]}}}}],"permissions":[{"serviceAccountName":"odf-operator","rules":[{"apiGroups":["odf.example"],"resources":["storagesystems"],"verbs":["get","list","watch","create","update","patch","delete"]},{"apiGroups":[""],"resources":["configmaps","pods","services"],"verbs":["get","list","watch","create","update","patch","delete"]}]}],"clusterPermissions":[{"serviceAccountName":"odf-operator","rules":[{"apiGroups":[""],"resources":["nodes"],"verbs":["get","list","watch"]}]}]}}}}'
    status: Created
  - resolving: odf-operator.v4.10.5
    resource:
      group: apiextensions.k8s.io
      version: v1
      kind: CustomResourceDefinition
      name: storagesystems.odf.example
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","metadata":{"name":"storagesystems.odf.example","labels":{"olm.managed":"true","operators.coreos.com/odf-operator.team-a":""}},"spec":{"group":"odf.example","scope":"Namespaced","names":{"kind":"StorageSystem","plural":"storagesystems"},"versions":[{"name":"v1","served":true,"storage":true,"schema":{"openAPIV3Schema":{"type":"object","x-kubernetes-preserve-unknown-fields":true}}}]}}'
    status: Created
  - resolving: odf-operator.v4.10.5
    resource:
      group: ''
      version: v1
      kind: ServiceAccount
      name: odf-operator
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"v1","kind":"ServiceAccount","metadata":{"name":"odf-operator","namespace":"team-a","labels":{"olm.managed":"true","operators.coreos.com/odf-operator.team-a":""}}}'
    status: Created
  - resolving: odf-operator.v4.10.5
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: Role
      name: odf-operator.v4.10.5-odf-lqlqjltstr
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"Role","metadata":{"name":"odf-operator.v4.10.5-odf-lqlqjltstr","namespace":"team-a","labels":{"olm.managed":"true","olm.owner":"odf-operator.v4.10.5","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"team-a","operators.coreos.com/odf-operator.team-a":""}},"rules":[{"apiGroups":["odf.example"],"resources":["storagesystems"],"verbs":["get","list","watch","create","update","patch","delete"]},{"apiGroups":[""],"resources":["configmaps","pods","services"],"verbs":["get","list","watch","create","update","patch","delete"]}]}'
    status: Created
  - resolving: odf-operator.v4.10.5
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: RoleBinding
      name: odf-operator.v4.10.5-odf-lqlqjltstr
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"RoleBinding","metadata":{"name":"odf-operator.v4.10.5-odf-lqlqjltstr","namespace":"team-a","labels":{"olm.managed":"true","olm.owner":"odf-operator.v4.10.5","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"team-a","operators.coreos.com/odf-operator.team-a":""}},"roleRef":{"apiGroup":"rbac.authorization.k8s.io","kind":"Role","name":"odf-operator.v4.10.5-odf-lqlqjltstr"},"subjects":[{"kind":"ServiceAccount","name":"odf-operator","namespace":"team-a"}]}'
    status: Created
  - resolving: odf-operator.v4.10.5
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: ClusterRole
      name: odf-operator.v4.10.5-2cbcsg7qph
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRole","metadata":{"name":"odf-operator.v4.10.5-2cbcsg7qph","labels":{"olm.managed":"true","olm.owner":"odf-operator.v4.10.5","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"team-a","operators.coreos.com/odf-operator.team-a":""}},"rules":[{"apiGroups":[""],"resources":["nodes"],"verbs":["get","list","watch"]}]}'
    status: Created
  - resolving: odf-operator.v4.10.5
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: ClusterRoleBinding
      name: odf-operator.v4.10.5-2cbcsg7qph
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRoleBinding","metadata":{"name":"odf-operator.v4.10.5-2cbcsg7qph","labels":{"olm.managed":"true","olm.owner":"odf-operator.v4.10.5","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"team-a","operators.coreos.com/odf-operator.team-a":""}},"roleRef":{"apiGroup":"rbac.authorization.k8s.io","kind":"ClusterRole","name":"odf-operator.v4.10.5-2cbcsg7qph"},"subjects":[{"kind":"ServiceAccount","name":"odf-operator","namespace":"team-a"}]}'
    status: Created
  startTime: '2026-03-01T10:00:01Z'
  conditions:
  - type: Installed
    status: 'True'
    lastTransitionTime: '2026-03-01T10:00:01Z'
---
apiVersion: operators.coreos.com/v1alpha1
kind: InstallPlan
metadata:
  name: install-zlknq
  namespace: team-a
  labels:
    operators.coreos.com/ocs-operator.team-a: ''
    operators.coreos.com/mcg-operator.team-a: ''
    operators.coreos.com/odf-csi-addons-operator.team-a: ''
spec:
  clusterServiceVersionNames:
  - ocs-operator.v4.10.5
  - mcg-operator.v4.10.5
  - odf-csi-addons-operator.v4.10.5
  approval: Automatic
  approved: true
  generation: 2
status:
  phase: Complete
  plan:
  - resolving: ocs-operator.v4.10.5
    resource:
      group: operators.coreos.com
      version: v1alpha1
      kind: ClusterServiceVersion
      name: ocs-operator.v4.10.5
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"operators.coreos.com/v1alpha1","kind":"ClusterServiceVersion","metadata":{"name":"ocs-operator.v4.10.5","namespace":"team-a","annotations":{"operatorframework.io/properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"ocs-operator\",\"version\":\"4.10.5\"}}]}"},"labels":{"olm.managed":"true","operators.coreos.com/ocs-operator.team-a":""}},"spec":{"displayName":"Container Storage","version":"4.10.5","installModes":[{"type":"OwnNamespace","supported":true},{"type":"SingleNamespace","supported":true},{"type":"MultiNamespace","supported":true},{"type":"AllNamespaces","supported":true}],"customresourcedefinitions":{"owned":[{"name":"storageclusters.ocs.example","kind":"StorageCluster","version":"v1"}]},"install":{"strategy":"deployment","spec":{"deployments":[{"name":"ocs-operator","spec":{"replicas":1,"selector":{"matchLabels":{"name":"ocs-operator"}},"template":{"metadata":{"labels":{"name":"ocs-operator"}},"spec":{"serviceAccountName":"ocs-operator","containers":[{"name":"manager","image":"registry.example/ocs-operator/operator:v4.10.5","env":[{"name":"WATCH_NAMESPACE","valueFrom":{"fieldRef":{"fieldPath":"metadata.annotations[''olm.targetNamespaces'']"}}}],"resources":{"limits":{"memory":"256Mi"}}}]}}}}],"permissions":[{"serviceAccountName":"ocs-operator","rules":[{"apiGroups":["ocs.example"],"resources":["storageclusters"],"verbs":["get","list","watch","create","update","patch","delete"]},{"apiGroups":[""],"resources":["configmaps","pods","services"],"verbs":["get","list","watch","create","update","patch","delete"]}]}],"clusterPermissions":[{"serviceAccountName":"ocs-operator","rules":[{"apiGroups":[""],"resources":["nodes"],"verbs":["get","list","watch"]}]}]}}}}'
    status: Created
  - resolving: ocs-operator.v4.10.5
    resource:
      group: apiextensions.k8s.io
      version: v1
      kind: CustomResourceDefinition
      name: storageclusters.ocs.example
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","metadata":{"name":"storageclusters.ocs.example","labels":{"olm.managed":"true","operators.coreos.com/ocs-operator.team-a":""}},"spec":{"group":"ocs.example","scope":"Namespaced","names":{"kind":"StorageCluster","plural":"storageclusters"},"versions":[{"name":"v1","served":true,"storage":true,"schema":{"openAPIV3Schema":{"type":"object","x-kubernetes-preserve-unknown-fields":true}}}]}}'
    status: Created
  - resolving: ocs-operator.v4.10.5
    resource:
      group: ''
      version: v1
      kind: ServiceAccount
      name: ocs-operator
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"v1","kind":"ServiceAccount","metadata":{"name":"ocs-operator","namespace":"team-a","labels":{"olm.managed":"true","operators.coreos.com/ocs-operator.team-a":""}}}'
    status: Created
  - resolving: ocs-operator.v4.10.5
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: Role
      name: ocs-operator.v4.10.5-ocs-g2ths724cf
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"Role","metadata":{"name":"ocs-operator.v4.10.5-ocs-g2ths724cf","namespace":"team-a","labels":{"olm.managed":"true","olm.owner":"ocs-operator.v4.10.5","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"team-a","operators.coreos.com/ocs-operator.team-a":""}},"rules":[{"apiGroups":["ocs.example"],"resources":["storageclusters"],"verbs":["get","list","watch","create","update","patch","delete"]},{"apiGroups":[""],"resources":["configmaps","pods","services"],"verbs":["get","list","watch","create","update","patch","delete"]}]}'
    status: Created
  - resolving: ocs-operator.v4.10.5
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: RoleBinding
      name: ocs-operator.v4.10.5-ocs-g2ths724cf
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"RoleBinding","metadata":{"name":"ocs-operator.v4.10.5-ocs-g2ths724cf","namespace":"team-a","labels":{"olm.managed":"true","olm.owner":"ocs-operator.v4.10.5","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"team-a","operators.coreos.com/ocs-operator.team-a":""}},"roleRef":{"apiGroup":"rbac.authorization.k8s.io","kind":"Role","name":"ocs-operator.v4.10.5-ocs-g2ths724cf"},"subjects":[{"kind":"ServiceAccount","name":"ocs-operator","namespace":"team-a"}]}'
    status: Created
  - resolving: ocs-operator.v4.10.5
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: ClusterRole
      name: ocs-operator.v4.10.5-qdwlx8wcnl
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRole","metadata":{"name":"ocs-operator.v4.10.5-qdwlx8wcnl","labels":{"olm.managed":"true","olm.owner":"ocs-operator.v4.10.5","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"team-a","operators.coreos.com/ocs-operator.team-a":""}},"rules":[{"apiGroups":[""],"resources":["nodes"],"verbs":["get","list","watch"]}]}'
    status: Created
  - resolving: ocs-operator.v4.10.5
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: ClusterRoleBinding
      name: ocs-operator.v4.10.5-qdwlx8wcnl
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRoleBinding","metadata":{"name":"ocs-operator.v4.10.5-qdwlx8wcnl","labels":{"olm.managed":"true","olm.owner":"ocs-operator.v4.10.5","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"team-a","operators.coreos.com/ocs-operator.team-a":""}},"roleRef":{"apiGroup":"rbac.authorization.k8s.io","kind":"ClusterRole","name":"ocs-operator.v4.10.5-qdwlx8wcnl"},"subjects":[{"kind":"ServiceAccount","name":"ocs-operator","namespace":"team-a"}]}'
    status: Created
  - resolving: mcg-operator.v4.10.5
    resource:
      group: operators.coreos.com
      version: v1alpha1
      kind: ClusterServiceVersion
      name: mcg-operator.v4.10.5
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"operators.coreos.com/v1alpha1","kind":"ClusterServiceVersion","metadata":{"name":"mcg-operator.v4.10.5","namespace":"team-a","annotations":{"operatorframework.io/properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"mcg-operator\",\"version\":\"4.10.5\"}}]}"},"labels":{"olm.managed":"true","operators.coreos.com/mcg-operator.team-a":""}},"spec":{"displayName":"Multicloud Gateway","version":"4.10.5","installModes":[{"type":"OwnNamespace","supported":true},{"type":"SingleNamespace","supported":true},{"type":"MultiNamespace","supported":true},{"type":"AllNamespaces","supported":true}],"customresourcedefinitions":{"owned":[{"name":"backingstores.mcg.example","kind":"BackingStore","version":"v1"}]},"install":{"strategy":"deployment","spec":{"deployments":[{"name":"mcg-operator","spec":{"replicas":1,"selector":{"matchLabels":{"name":"mcg-operator"}},"template":{"metadata":{"labels":{"name":"mcg-operator"}},"spec":{"serviceAccountName":"mcg-operator","containers":[{"name":"manager","image":"registry.example/mcg-operator/operator:v4.10.5","env":[{"name":"WATCH_NAMESPACE","valueFrom":{"fieldRef":{"fieldPath":"metadata.annotations[''olm.targetNamespaces'']"}}}],"resources":{"limits":{"memory":"256Mi"}}}]}}}}],"permissions":[{"serviceAccountName":"mcg-operator","rules":[{"apiGroups":["mcg.example"],"resources":["backingstores"],"verbs":["get","list","watch","create","update","patch","delete"]},{"apiGroups":[""],"resources":["configmaps","pods","services"],"verbs":["get","list","watch","create","update","patch","delete"]}]}],"clusterPermissions":[{"serviceAccountName":"mcg-operator","rules":[{"apiGroups":[""],"resources":["nodes"],"verbs":["get","list","watch"]}]}]}}}}'
    status: Created
  - resolving: mcg-operator.v4.10.5
    resource:
      group: apiextensions.k8s.io
      version: v1
      kind: CustomResourceDefinition
      name: backingstores.mcg.example
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","metadata":{"name":"backingstores.mcg.example","labels":{"olm.managed":"true","operators.coreos.com/mcg-operator.team-a":""}},"spec":{"group":"mcg.example","scope":"Namespaced","names":{"kind":"BackingStore","plural":"backingstores"},"versions":[{"name":"v1","served":true,"storage":true,"schema":{"openAPIV3Schema":{"type":"object","x-kubernetes-preserve-unknown-fields":true}}}]}}'
    status: Created
  - resolving: mcg-operator.v4.10.5
    resource:
      group: ''
      version: v1
      kind: ServiceAccount
      name: mcg-operator
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"v1","kind":"ServiceAccount","metadata":{"name":"mcg-operator","namespace":"team-a","labels":{"olm.managed":"true","operators.coreos.com/mcg-operator.team-a":""}}}'
    status: Created
  - resolving: mcg-operator.v4.10.5
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: Role
      name: mcg-operator.v4.10.5-mcg-m6rfh2dj25
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"Role","metadata":{"name":"mcg-operator.v4.10.5-mcg-m6rfh2dj25","namespace":"team-a","labels":{"olm.managed":"true","olm.owner":"mcg-operator.v4.10.5","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"team-a","operators.coreos.com/mcg-operator.team-a":""}},"rules":[{"apiGroups":["mcg.example"],"resources":["backingstores"],"verbs":["get","list","watch","create","update","patch","delete"]},{"apiGroups":[""],"resources":["configmaps","pods","services"],"verbs":["get","list","watch","create","update","patch","delete"]}]}'
    status: Created
  - resolving: mcg-operator.v4.10.5
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: RoleBinding
      name: mcg-operator.v4.10.5-mcg-m6rfh2dj25
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"RoleBinding","metadata":{"name":"mcg-operator.v4.10.5-mcg-m6rfh2dj25","namespace":"team-a","labels":{"olm.managed":"true","olm.owner":"mcg-operator.v4.10.5","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"team-a","operators.coreos.com/mcg-operator.team-a":""}},"roleRef":{"apiGroup":"rbac.authorization.k8s.io","kind":"Role","name":"mcg-operator.v4.10.5-mcg-m6rfh2dj25"},"subjects":[{"kind":"ServiceAccount","name":"mcg-operator","namespace":"team-a"}]}'
    status: Created
  - resolving: mcg-operator.v4.10.5
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: ClusterRole
      name: mcg-operator.v4.10.5-gsg4mwxsnq
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRole","metadata":{"name":"mcg-operator.v4.10.5-gsg4mwxsnq","labels":{"olm.managed":"true","olm.owner":"mcg-operator.v4.10.5","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"team-a","operators.coreos.com/mcg-operator.team-a":""}},"rules":[{"apiGroups":[""],"resources":["nodes"],"verbs":["get","list","watch"]}]}'
    status: Created
  - resolving: mcg-operator.v4.10.5
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: ClusterRoleBinding
      name: mcg-operator.v4.10.5-gsg4mwxsnq
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRoleBinding","metadata":{"name":"mcg-operator.v4.10.5-gsg4mwxsnq","labels":{"olm.managed":"true","olm.owner":"mcg-operator.v4.10.5","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"team-a","operators.coreos.com/mcg-operator.team-a":""}},"roleRef":{"apiGroup":"rbac.authorization.k8s.io","kind":"ClusterRole","name":"mcg-operator.v4.10.5-gsg4mwxsnq"},"subjects":[{"kind":"ServiceAccount","name":"mcg-operator","namespace":"team-a"}]}'
    status: Created
  - resolving: odf-csi-addons-operator.v4.10.5
    resource:
      group: operators.coreos.com
      version: v1alpha1
      kind: ClusterServiceVersion
      name: odf-csi-addons-operator.v4.10.5
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"operators.coreos.com/v1alpha1","kind":"ClusterServiceVersion","metadata":{"name":"odf-csi-addons-operator.v4.10.5","namespace":"team-a","annotations":{"operatorframework.io/properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"odf-csi-addons-operator\",\"version\":\"4.10.5\"}}]}"},"labels":{"olm.managed":"true","operators.coreos.com/odf-csi-addons-operator.team-a":""}},"spec":{"displayName":"CSI Addons","version":"4.10.5","installModes":[{"type":"OwnNamespace","supported":true},{"type":"SingleNamespace","supported":true},{"type":"MultiNamespace","supported":true},{"type":"AllNamespaces","supported":true}],"customresourcedefinitions":{"owned":[{"name":"networkfences.csiaddons.example","kind":"NetworkFence","version":"v1"}]},"install":{"strategy":"deployment","spec":{"deployments":[{"name":"odf-csi-addons-operator","spec":{"replicas":1,"selector":{"matchLabels":{"name":"odf-csi-addons-operator"}},"template":{"metadata":{"labels":{"name":"odf-csi-addons-operator"}},"spec":{"serviceAccountName":"odf-csi-addons-operator","containers":[{"name":"manager","image":"registry.example/odf-csi-addons-operator/operator:v4.10.5","env":[{"name":"WATCH_NAMESPACE","valueFrom":{"fieldRef":{"fieldPath":"metadata.annotations[''olm.targetNamespaces'']"}}}],"resources":{"limits":{"memory":"256Mi"}}}]}}}}],"permissions":[{"serviceAccountName":"odf-csi-addons-operator","rules":[{"apiGroups":["csiaddons.example"],"resources":["networkfences"],"verbs":["get","list","watch","create","update","patch","delete"]},{"apiGroups":[""],"resources":["configmaps","pods","services"],"verbs":["get","list","watch","create","update","patch","delete"]}]}],"clusterPermissions":[{"serviceAccountName":"odf-csi-addons-operator","rules":[{"apiGroups":[""],"resources":["nodes"],"verbs":["get","list","watch"]}]}]}}}}'
    status: Created
  - resolving: odf-csi-addons-operator.v4.10.5
    resource:
      group: apiextensions.k8s.io
      version: v1
      kind: CustomResourceDefinition
      name: networkfences.csiaddons.example
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","metadata":{"name":"networkfences.csiaddons.example","labels":{"olm.managed":"true","operators.coreos.com/odf-csi-addons-operator.team-a":""}},"spec":{"group":"csiaddons.example","scope":"Namespaced","names":{"kind":"NetworkFence","plural":"networkfences"},"versions":[{"name":"v1","served":true,"storage":true,"schema":{"openAPIV3Schema":{"type":"object","x-kubernetes-preserve-unknown-fields":true}}}]}}'
    status: Created
  - resolving: odf-csi-addons-operator.v4.10.5
    resource:
      group: ''
      version: v1
      kind: ServiceAccount
      name: odf-csi-addons-operator
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"v1","kind":"ServiceAccount","metadata":{"name":"odf-csi-addons-operator","namespace":"team-a","labels":{"olm.managed":"true","operators.coreos.com/odf-csi-addons-operator.team-a":""}}}'
    status: Created
  - resolving: odf-csi-addons-operator.v4.10.5
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: Role
      name: odf-csi-addons-operator.-lvkt9vp6k8
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"Role","metadata":{"name":"odf-csi-addons-operator.-lvkt9vp6k8","namespace":"team-a","labels":{"olm.managed":"true","olm.owner":"odf-csi-addons-operator.v4.10.5","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"team-a","operators.coreos.com/odf-csi-addons-operator.team-a":""}},"rules":[{"apiGroups":["csiaddons.example"],"resources":["networkfences"],"verbs":["get","list","watch","create","update","patch","delete"]},{"apiGroups":[""],"resources":["configmaps","pods","services"],"verbs":["get","list","watch","create","update","patch","delete"]}]}'
    status: Created
  - resolving: odf-csi-addons-operator.v4.10.5
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: RoleBinding
      name: odf-csi-addons-operator.-lvkt9vp6k8
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"RoleBinding","metadata":{"name":"odf-csi-addons-operator.-lvkt9vp6k8","namespace":"team-a","labels":{"olm.managed":"true","olm.owner":"odf-csi-addons-operator.v4.10.5","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"team-a","operators.coreos.com/odf-csi-addons-operator.team-a":""}},"roleRef":{"apiGroup":"rbac.authorization.k8s.io","kind":"Role","name":"odf-csi-addons-operator.-lvkt9vp6k8"},"subjects":[{"kind":"ServiceAccount","name":"odf-csi-addons-operator","namespace":"team-a"}]}'
    status: Created
  - resolving: odf-csi-addons-operator.v4.10.5
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: ClusterRole
      name: odf-csi-addons-operator.v4.10.5-5dtkkqpdn8
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRole","metadata":{"name":"odf-csi-addons-operator.v4.10.5-5dtkkqpdn8","labels":{"olm.managed":"true","olm.owner":"odf-csi-addons-operator.v4.10.5","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"team-a","operators.coreos.com/odf-csi-addons-operator.team-a":""}},"rules":[{"apiGroups":[""],"resources":["nodes"],"verbs":["get","list","watch"]}]}'
    status: Created
  - resolving: odf-csi-addons-operator.v4.10.5
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: ClusterRoleBinding
      name: odf-csi-addons-operator.v4.10.5-5dtkkqpdn8
      sourceName: community-operators
      sourceNamespace: olm
      manifest: '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRoleBinding","metadata":{"name":"odf-csi-addons-operator.v4.10.5-5dtkkqpdn8","labels":{"olm.managed":"true","olm.owner":"odf-csi-addons-operator.v4.10.5","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"team-a","operators.coreos.com/odf-csi-addons-operator.team-a":""}},"roleRef":{"apiGroup":"rbac.authorization.k8s.io","kind":"ClusterRole","name":"odf-csi-addons-operator.v4.10.5-5dtkkqpdn8"},"subjects":[{"kind":"ServiceAccount","name":"odf-csi-addons-operator","namespace":"team-a"}]}'
    status: Created
  startTime: '2026-03-01T10:00:06Z'
  conditions:
  - type: Installed
    status: 'True'
    lastTransitionTime: '2026-03-01T10:00:08Z'

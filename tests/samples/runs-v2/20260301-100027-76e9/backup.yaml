# olmconsole backup, version 1
---
apiVersion: operators.coreos.com/v1alpha1
kind: InstallPlan
metadata:
  name: install-rvc2z
  namespace: team-a
  labels:
    operators.coreos.com/beta.team-a: ''
    operators.coreos.com/alpha.team-a: ''
spec:
  clusterServiceVersionNames:
  - beta.v2.0.0
  - alpha.v2.0.0
  approval: Manual
  approved: false
  generation: 3
status:
  phase: RequiresApproval
  plan:
  - resolving: beta.v2.0.0
    resource:
      group: operators.coreos.com
      version: v1alpha1
      kind: ClusterServiceVersion
      name: beta.v2.0.0
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"d08aae46dc5f1139a171e84d10d11e632e702dd4898bb8c50330b5edf09c5d9","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"beta.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"beta\",\"version\":\"2.0.0\"}}]}"}'
    status: Unknown
  - resolving: beta.v2.0.0
    resource:
      group: apiextensions.k8s.io
      version: v1
      kind: CustomResourceDefinition
      name: things.beta.example
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"d08aae46dc5f1139a171e84d10d11e632e702dd4898bb8c50330b5edf09c5d9","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"beta.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"beta\",\"version\":\"2.0.0\"}}]}"}'
    status: Unknown
  - resolving: beta.v2.0.0
    resource:
      group: ''
      version: v1
      kind: ServiceAccount
      name: beta
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"d08aae46dc5f1139a171e84d10d11e632e702dd4898bb8c50330b5edf09c5d9","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"beta.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"beta\",\"version\":\"2.0.0\"}}]}"}'
    status: Unknown
  - resolving: beta.v2.0.0
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: Role
      name: beta.v2.0.0-beta-747l9sm4s8
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"d08aae46dc5f1139a171e84d10d11e632e702dd4898bb8c50330b5edf09c5d9","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"beta.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"beta\",\"version\":\"2.0.0\"}}]}"}'
    status: Unknown
  - resolving: beta.v2.0.0
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: RoleBinding
      name: beta.v2.0.0-beta-747l9sm4s8
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"d08aae46dc5f1139a171e84d10d11e632e702dd4898bb8c50330b5edf09c5d9","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"beta.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"beta\",\"version\":\"2.0.0\"}}]}"}'
    status: Unknown
  - resolving: beta.v2.0.0
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: ClusterRole
      name: beta.v2.0.0-f4cznphwvk
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"d08aae46dc5f1139a171e84d10d11e632e702dd4898bb8c50330b5edf09c5d9","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"beta.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"beta\",\"version\":\"2.0.0\"}}]}"}'
    status: Unknown
  - resolving: beta.v2.0.0
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: ClusterRoleBinding
      name: beta.v2.0.0-f4cznphwvk
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"d08aae46dc5f1139a171e84d10d11e632e702dd4898bb8c50330b5edf09c5d9","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"beta.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"beta\",\"version\":\"2.0.0\"}}]}"}'
    status: Unknown
  - resolving: alpha.v2.0.0
    resource:
      group: operators.coreos.com
      version: v1alpha1
      kind: ClusterServiceVersion
      name: alpha.v2.0.0
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"42750874e9d4a736d37c4dd17ded4a3efedae1e80e7e9ae310f13e9ea65e884","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"alpha.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"2.0.0\"}}]}"}'
    status: Unknown
  - resolving: alpha.v2.0.0
    resource:
      group: apiextensions.k8s.io
      version: v1
      kind: CustomResourceDefinition
      name: things.alpha.example
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"42750874e9d4a736d37c4dd17ded4a3efedae1e80e7e9ae310f13e9ea65e884","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"alpha.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"2.0.0\"}}]}"}'
    status: Unknown
  - resolving: alpha.v2.0.0
    resource:
      group: ''
      version: v1
      kind: ServiceAccount
      name: alpha
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"42750874e9d4a736d37c4dd17ded4a3efedae1e80e7e9ae310f13e9ea65e884","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"alpha.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"2.0.0\"}}]}"}'
    status: Unknown
  - resolving: alpha.v2.0.0
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: Role
      name: alpha.v2.0.0-alpha-l8kr9llllb
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"42750874e9d4a736d37c4dd17ded4a3efedae1e80e7e9ae310f13e9ea65e884","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"alpha.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"2.0.0\"}}]}"}'
    status: Unknown
  - resolving: alpha.v2.0.0
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: RoleBinding
      name: alpha.v2.0.0-alpha-l8kr9llllb
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"42750874e9d4a736d37c4dd17ded4a3efedae1e80e7e9ae310f13e9ea65e884","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"alpha.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"2.0.0\"}}]}"}'
    status: Unknown
  - resolving: alpha.v2.0.0
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: ClusterRole
      name: alpha.v2.0.0-qhdghcd4lg
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"42750874e9d4a736d37c4dd17ded4a3efedae1e80e7e9ae310f13e9ea65e884","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"alpha.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"2.0.0\"}}]}"}'
    status: Unknown
  - resolving: alpha.v2.0.0
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: ClusterRoleBinding
      name: alpha.v2.0.0-qhdghcd4lg
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"42750874e9d4a736d37c4dd17ded4a3efedae1e80e7e9ae310f13e9ea65e884","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"alpha.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"2.0.0\"}}]}"}'
    status: Unknown
  bundleLookups:
  - path: registry.example/beta/bundle:v2.0.0
    identifier: beta.v2.0.0
    replaces: beta.v1.0.0
    catalogSourceRef:
      apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      name: ours
      namespace: olm
    properties: '{"properties":[{"type":"olm.package","value":{"packageName":"beta","version":"2.0.0"}}]}'
  - path: registry.example/alpha/bundle:v2.0.0
    identifier: alpha.v2.0.0
    replaces: alpha.v1.0.0
    catalogSourceRef:
      apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      name: ours
      namespace: olm
    properties: '{"properties":[{"type":"olm.package","value":{"packageName":"alpha","version":"2.0.0"}}]}'
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: beta
  namespace: team-a
  labels:
    operators.coreos.com/beta.team-a: ''
spec:
  name: beta
  channel: stable
  source: ours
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
  - catalogSourceRef:
      apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      name: ours
      namespace: olm
      uid: '7b48ff10-a1b6-4aed-b51b-dde35f4a8b64'
    healthy: true
  conditions:
  - type: BundleUnpacking
    status: 'True'
    reason: UnpackingInProgress
    lastTransitionTime: '2026-03-01T10:00:22Z'
  - type: CatalogSourcesUnhealthy
    status: 'False'
    reason: AllCatalogSourcesHealthy
    message: all available catalogsources are healthy
    lastTransitionTime: '2026-03-01T10:00:02Z'
  - type: InstallPlanPending
    status: 'True'
    reason: RequiresApproval
    lastTransitionTime: '2026-03-01T10:00:24Z'
  lastUpdated: '2026-03-01T10:00:24Z'
  state: UpgradePending
  installPlanGeneration: 3
  installPlanRef:
    apiVersion: operators.coreos.com/v1alpha1
    kind: InstallPlan
    name: install-rvc2z
    namespace: team-a
    uid: ec77c354-b9fe-4c2d-8841-d3ac61d7e568
  installplan:
    apiVersion: operators.coreos.com/v1alpha1
    kind: InstallPlan
    name: install-rvc2z
    uuid: ec77c354-b9fe-4c2d-8841-d3ac61d7e568
  currentCSV: beta.v2.0.0
  installedCSV: beta.v1.0.0

# olmconsole backup, version 1
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: alpha
  namespace: team-a
  labels:
    olmconsole/run: '20260301-100002-318b'
    operators.coreos.com/alpha.team-a: ''
spec:
  name: alpha
  channel: stable
  source: ours
  sourceNamespace: olm
  installPlanApproval: Manual
  startingCSV: alpha.v1.0.0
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
    lastTransitionTime: '2026-03-01T10:00:02Z'
  - type: CatalogSourcesUnhealthy
    status: 'False'
    reason: AllCatalogSourcesHealthy
    message: all available catalogsources are healthy
    lastTransitionTime: '2026-03-01T10:00:02Z'
  - type: InstallPlanPending
    status: 'True'
    reason: RequiresApproval
    lastTransitionTime: '2026-03-01T10:00:09Z'
  lastUpdated: '2026-03-01T10:00:21Z'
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
  currentCSV: alpha.v2.0.0
  installedCSV: alpha.v1.0.0
---
apiVersion: operators.coreos.com/v1alpha1
kind: InstallPlan
metadata:
  name: install-zlknq
  namespace: team-a
  labels:
    operators.coreos.com/alpha.team-a: ''
spec:
  clusterServiceVersionNames:
  - alpha.v5.0.0
  approval: Manual
  approved: false
  generation: 2
status:
  phase: RequiresApproval
  plan:
  - resolving: alpha.v5.0.0
    resource:
      group: operators.coreos.com
      version: v1alpha1
      kind: ClusterServiceVersion
      name: alpha.v5.0.0
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"d3f7af23859db78b7cd4cbe8a2337b9a063ac7cac5aa2a762734203dd03d3ab","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"alpha.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"5.0.0\"}}]}"}'
    status: Unknown
  - resolving: alpha.v5.0.0
    resource:
      group: apiextensions.k8s.io
      version: v1
      kind: CustomResourceDefinition
      name: things.alpha.example
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"d3f7af23859db78b7cd4cbe8a2337b9a063ac7cac5aa2a762734203dd03d3ab","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"alpha.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"5.0.0\"}}]}"}'
    status: Unknown
  - resolving: alpha.v5.0.0
    resource:
      group: ''
      version: v1
      kind: ServiceAccount
      name: alpha
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"d3f7af23859db78b7cd4cbe8a2337b9a063ac7cac5aa2a762734203dd03d3ab","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"alpha.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"5.0.0\"}}]}"}'
    status: Unknown
  - resolving: alpha.v5.0.0
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: Role
      name: alpha.v5.0.0-alpha-c2p7wlpf7z
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"d3f7af23859db78b7cd4cbe8a2337b9a063ac7cac5aa2a762734203dd03d3ab","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"alpha.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"5.0.0\"}}]}"}'
    status: Unknown
  - resolving: alpha.v5.0.0
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: RoleBinding
      name: alpha.v5.0.0-alpha-c2p7wlpf7z
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"d3f7af23859db78b7cd4cbe8a2337b9a063ac7cac5aa2a762734203dd03d3ab","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"alpha.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"5.0.0\"}}]}"}'
    status: Unknown
  - resolving: alpha.v5.0.0
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: ClusterRole
      name: alpha.v5.0.0-cfczh6wltd
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"d3f7af23859db78b7cd4cbe8a2337b9a063ac7cac5aa2a762734203dd03d3ab","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"alpha.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"5.0.0\"}}]}"}'
    status: Unknown
  - resolving: alpha.v5.0.0
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: ClusterRoleBinding
      name: alpha.v5.0.0-cfczh6wltd
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"d3f7af23859db78b7cd4cbe8a2337b9a063ac7cac5aa2a762734203dd03d3ab","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"alpha.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"5.0.0\"}}]}"}'
    status: Unknown
  bundleLookups:
  - path: registry.example/alpha/bundle:v5.0.0
    identifier: alpha.v5.0.0
    replaces: alpha.v1.0.0
    catalogSourceRef:
      apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      name: ours
      namespace: olm
    properties: '{"properties":[{"type":"olm.package","value":{"packageName":"alpha","version":"5.0.0"}}]}'
---
apiVersion: operators.coreos.com/v1alpha1
kind: InstallPlan
metadata:
  name: install-rvc2z
  namespace: team-a
  labels:
    operators.coreos.com/alpha.team-a: ''
spec:
  clusterServiceVersionNames:
  - alpha.v2.0.0
  approval: Manual
  approved: false
  generation: 3
status:
  phase: RequiresApproval
  plan:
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
  name: alpha-olmconsole-pin
  namespace: team-a
  labels:
    olmconsole/pin: 'true'
    olmconsole/run: '20260301-100019-318b'
    operators.coreos.com/alpha.team-a: ''
spec:
  name: alpha
  channel: stable
  source: ours
  sourceNamespace: olm
  installPlanApproval: Manual
  startingCSV: alpha.v2.0.0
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
    lastTransitionTime: '2026-03-01T10:00:19Z'
  - type: CatalogSourcesUnhealthy
    status: 'False'
    reason: AllCatalogSourcesHealthy
    message: all available catalogsources are healthy
    lastTransitionTime: '2026-03-01T10:00:19Z'
  - type: InstallPlanPending
    status: 'True'
    reason: RequiresApproval
    lastTransitionTime: '2026-03-01T10:00:21Z'
  lastUpdated: '2026-03-01T10:00:21Z'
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
  currentCSV: alpha.v2.0.0

# olmconsole backup, version 1
---
apiVersion: operators.coreos.com/v1alpha1
kind: InstallPlan
metadata:
  name: install-6mtgk
  namespace: team-a
  labels:
    operators.coreos.com/alpha.team-a: ''
spec:
  clusterServiceVersionNames:
  - alpha.v1.0.0
  approval: Manual
  approved: false
  generation: 1
status:
  phase: RequiresApproval
  plan:
  - resolving: alpha.v1.0.0
    resource:
      group: operators.coreos.com
      version: v1alpha1
      kind: ClusterServiceVersion
      name: alpha.v1.0.0
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"8457ed61daa27e3c361590c384a993b0246444777c54887061bdeeaa0d81cf3","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"1.0.0\"}}]}"}'
    status: Unknown
  - resolving: alpha.v1.0.0
    resource:
      group: apiextensions.k8s.io
      version: v1
      kind: CustomResourceDefinition
      name: things.alpha.example
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"8457ed61daa27e3c361590c384a993b0246444777c54887061bdeeaa0d81cf3","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"1.0.0\"}}]}"}'
    status: Unknown
  - resolving: alpha.v1.0.0
    resource:
      group: ''
      version: v1
      kind: ServiceAccount
      name: alpha
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"8457ed61daa27e3c361590c384a993b0246444777c54887061bdeeaa0d81cf3","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"1.0.0\"}}]}"}'
    status: Unknown
  - resolving: alpha.v1.0.0
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: Role
      name: alpha.v1.0.0-alpha-jq4kmg2s2j
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"8457ed61daa27e3c361590c384a993b0246444777c54887061bdeeaa0d81cf3","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"1.0.0\"}}]}"}'
    status: Unknown
  - resolving: alpha.v1.0.0
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: RoleBinding
      name: alpha.v1.0.0-alpha-jq4kmg2s2j
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"8457ed61daa27e3c361590c384a993b0246444777c54887061bdeeaa0d81cf3","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"1.0.0\"}}]}"}'
    status: Unknown
  - resolving: alpha.v1.0.0
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: ClusterRole
      name: alpha.v1.0.0-6d267s92l9
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"8457ed61daa27e3c361590c384a993b0246444777c54887061bdeeaa0d81cf3","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"1.0.0\"}}]}"}'
    status: Unknown
  - resolving: alpha.v1.0.0
    resource:
      group: rbac.authorization.k8s.io
      version: v1
      kind: ClusterRoleBinding
      name: alpha.v1.0.0-6d267s92l9
      sourceName: ours
      sourceNamespace: olm
      manifest: '{"kind":"ConfigMap","name":"8457ed61daa27e3c361590c384a993b0246444777c54887061bdeeaa0d81cf3","namespace":"olm","catalogSourceName":"ours","catalogSourceNamespace":"olm","replaces":"","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"alpha\",\"version\":\"1.0.0\"}}]}"}'
    status: Unknown
  bundleLookups:
  - path: registry.example/alpha/bundle:v1.0.0
    identifier: alpha.v1.0.0
    replaces: ''
    catalogSourceRef:
      apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      name: ours
      namespace: olm
    properties: '{"properties":[{"type":"olm.package","value":{"packageName":"alpha","version":"1.0.0"}}]}'

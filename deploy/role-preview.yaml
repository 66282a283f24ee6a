# Added to olmconsole-read, to preview pending InstallPlans. To check custom resources against a new
# schema, add list on them too. The dry runs need the permission to create what the bundle ships.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: olmconsole-preview
  labels:
    app.kubernetes.io/name: olmconsole
rules:
  - apiGroups: [""]
    resources: [limitranges, resourcequotas]
    verbs: [list]
  - apiGroups: [quota.openshift.io]
    resources: [appliedclusterresourcequotas]
    verbs: [list]
  - apiGroups: [config.openshift.io]
    resources: [imagedigestmirrorsets, imagetagmirrorsets]
    verbs: [list]
  - apiGroups: [operator.openshift.io]
    resources: [imagecontentsourcepolicies]
    verbs: [list]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [get]
---
# ConfigMaps can hold credentials, so grant this with a RoleBinding: in each catalog's namespace, where OLM unpacks
# bundles, and in an operator's own to see which of its ConfigMaps a plan resets.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: olmconsole-bundles
  labels:
    app.kubernetes.io/name: olmconsole
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get]

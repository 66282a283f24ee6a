# Everything that olmconsole needs for diagnosis. It grants no writes, and no access to Secrets, ConfigMaps or logs.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: olmconsole-read
  labels:
    app.kubernetes.io/name: olmconsole
rules:
  - apiGroups: [operators.coreos.com]
    resources:
      - catalogsources
      - clusterserviceversions
      - installplans
      - olmconfigs
      - operatorconditions
      - operatorgroups
      - operators
      - subscriptions
    verbs: [get, list, watch]
  - apiGroups: [packages.operators.coreos.com]
    resources: [packagemanifests]
    verbs: [get, list]
  - apiGroups: [olm.operatorframework.io]
    resources: [clustercatalogs, clusterextensionrevisions, clusterextensions, clusterobjectsets]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [endpoints, events, namespaces, pods, serviceaccounts, services]
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [deployments, replicasets]
    verbs: [get, list, watch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [get, list, watch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, clusterroles, rolebindings, roles]
    verbs: [get, list, watch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    verbs: [get, list, watch]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [get, list, watch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
  - apiGroups: [config.openshift.io]
    resources: [clusterversions]
    verbs: [get, list, watch]

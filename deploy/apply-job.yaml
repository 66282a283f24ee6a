# An example: after Argo CD has applied your operators' manifests, this Job approves and verifies the upgrades.
# It needs the namespace olmconsole, the roles of this folder, and the same manifests in a ConfigMap. With kustomize:
#
#   configMapGenerator:
#     - name: olmconsole-operators
#       namespace: olmconsole
#       files: [operators.yaml]
#       options: {disableNameSuffixHash: true}
#
# Argo CD reports a Subscription as Progressing until its first InstallPlan is approved, and a PostSync hook waits for
# that. So this is a Sync hook, in the same wave as the Subscriptions.
# With Flux, put the Job in a Kustomization that has `force: true`, and keep the ConfigMap's hash suffix.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: olmconsole-apply
  namespace: olmconsole
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: olmconsole-apply-read
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: olmconsole-read
subjects:
  - kind: ServiceAccount
    name: olmconsole-apply
    namespace: olmconsole
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: olmconsole-apply-repair
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: olmconsole-repair
subjects:
  - kind: ServiceAccount
    name: olmconsole-apply
    namespace: olmconsole
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: olmconsole-apply-preview
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: olmconsole-preview
subjects:
  - kind: ServiceAccount
    name: olmconsole-apply
    namespace: olmconsole
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: olmconsole-apply-bundles
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: olmconsole-bundles
subjects:
  - kind: ServiceAccount
    name: olmconsole-apply
    namespace: olmconsole
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: olmconsole-apply-catalogs
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: olmconsole-catalogs
subjects:
  - kind: ServiceAccount
    name: olmconsole-apply
    namespace: olmconsole
---
apiVersion: batch/v1
kind: Job
metadata:
  name: olmconsole-apply
  namespace: olmconsole
  annotations:
    argocd.argoproj.io/hook: Sync
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation
spec:
  # A second attempt would repeat an upgrade that has just been rolled back.
  backoffLimit: 0
  template:
    spec:
      serviceAccountName: olmconsole-apply
      restartPolicy: Never
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: apply
          image: registry.example/olmconsole:0.1.0 # The image that you built from deploy/Dockerfile.
          args: [apply, -f, /manifests, --yes, --rollback-on-failure]
          env:
            - name: XDG_STATE_HOME
              value: /data/state
            - name: XDG_CACHE_HOME
              value: /data/cache
          resources:
            requests:
              cpu: 100m
              memory: 256Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: manifests
              mountPath: /manifests
            - name: data
              mountPath: /data
      volumes:
        - name: manifests
          configMap:
            name: olmconsole-operators
        # The journals and backups. Use a PersistentVolumeClaim to keep them after the pod has gone.
        - name: data
          emptyDir: {}
